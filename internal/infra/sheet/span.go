package sheet

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
)

const (
	halfDay clock.Minutes = 12 * 60
	// dawn is the hour before which a time may well be an afternoon's, written on the 12-hour clock.
	dawn = 6 * 60
	// dusk is the earliest start of a span that may run into the next day.
	dusk = 18 * 60
	// mostBareHours is the largest length that is taken for hours without saying so, and leastLength the shortest in minutes.
	mostBareHours, leastLength = 12, 15
)

// Refusals of a time of day, or a length of time.
var (
	ErrNotSpan    = fault.Define(fault.Invalid, "cell_not_span", "Give a time of day such as 09:30, or a span such as 09:00-12:00.")
	ErrSmallHours = fault.Define(fault.Invalid, "cell_small_hours", "This could be at night or in the afternoon. Write {{.afternoon}}, or for the night {{.night}} am.")
	ErrNotLength  = fault.Define(fault.Invalid, "cell_not_length", "Give a length of up to a day, with its unit, such as 2.5 h or 90 min.")
)

// Span is a time of day as a diary has it, in minutes since midnight.
type Span struct {
	From clock.Minutes
	// Until is 0 if no end is given, and may lie in the next day.
	Until clock.Minutes
	// Vague is set for a mere part of the day, within which the work is to start.
	Vague bool
}

var (
	partsOfDay = map[string]Span{
		"上午": {9 * 60, 11 * 60, true}, "中午": {12 * 60, 13 * 60, true}, "下午": {14 * 60, 17 * 60, true}, "晚上": {18 * 60, 20 * 60, true},
	}
	timeWords = strings.NewReplacer(
		"早上", "上午", "早晨", "上午", "早", "上午", "晚上", "晚上", "傍晚", "晚上", "晚间", "晚上", "晚", "晚上", "MORNING", "上午", "AFTERNOON", "下午", "EVENING", "晚上",
		"A.M.", "AM", "P.M.", "PM", "点钟", "点", "点整", "点", "左右", "", "开始", "",
	)
	spelledHours = regexp.MustCompile(`(十[一二]?|[一二两三四五六七八九])(点|个?半?小时)`)
	numerals     = strings.NewReplacer("十一", "11", "十二", "12", "十", "10", "一", "1", "二", "2", "两", "2", "三", "3", "四", "4", "五", "5", "六", "6", "七", "7", "八", "8", "九", "9")
	markedTime   = regexp.MustCompile(`^(凌晨|上午|中午|下午|晚上)? ?(\d.*?) ?(AM|PM)?$`)
	hoursAndMore = regexp.MustCompile(`^(\d{1,2}) ?(?::|个?小时|H) ?(\d\d?) ?(?:分钟?|MINS?|M|:00)?$`)
	hoursAndHalf = regexp.MustCompile(`^(\d{0,2})个?(半?)个?小时(半?)$`)
)

// TimeInDigits gives text one width, one case and single spaces, and spells its hours in digits: 9点 for 九点.
func TimeInDigits(text string) string {
	return spelledHours.ReplaceAllStringFunc(plain(text), numerals.Replace)
}

// ParseSpan reads a time such as 9:30 or 下午两点半, a span such as 9-12 or 上午9点到下午1点, or a part of the day such as 上午.
func ParseSpan(text string) (Span, error) {
	text = strings.TrimSpace(timeWords.Replace(TimeInDigits(text)))
	if part, vague := partsOfDay[text]; vague {
		return part, nil
	}
	opens, closes := text, ""
	if parts := spanOfHours.FindStringSubmatch(text); parts != nil {
		opens, closes = parts[1], parts[2]
	}
	from, fromMarked, ok := readMarkedTime(opens)
	until, untilMarked, ends := readMarkedTime(closes)
	if !ok || from >= 2*halfDay || (closes != "" && !ends) {
		return Span{}, ErrNotSpan
	}
	if !fromMarked && strings.HasSuffix(closes, "PM") && from+halfDay < until {
		from += halfDay
	}
	switch {
	case fromMarked || from >= dawn:
	case from == 0 && !ends:
		return Span{}, ErrNoTimeOfDay
	case opens[0] != '0':
		return Span{}, ErrSmallHours.With("afternoon", WallTime(from+halfDay)).With("night", strings.TrimPrefix(WallTime(from), "0"))
	}
	// An evening that is written as 18:00 ends on the 24-hour clock too.
	twelveHour := fromMarked && until < halfDay+60 || from < dusk && until < halfDay
	switch {
	case !ends || until > from:
	case twelveHour && !untilMarked && !strings.Contains(text, "次日") && until < from && until+halfDay > from:
		until += halfDay
	case from >= dusk && until < from:
		until += 2 * halfDay
	default:
		return Span{}, ErrNotSpan
	}
	return Span{From: from, Until: until}, nil
}

// WallTime writes a time of day as 09:30.
func WallTime(minute clock.Minutes) string { return time.Time{}.Add(minute.Duration()).Format("15:04") }

// readMarkedTime also reports whether text says which half of the day it means.
func readMarkedTime(text string) (minute clock.Minutes, marked, ok bool) {
	parts := markedTime.FindStringSubmatch(text)
	if parts == nil {
		return 0, false, false
	}
	before, digits, after := parts[1], parts[2], parts[3]
	if _, err := strconv.Atoi(digits); err == nil && len(digits) <= 2 {
		digits += "点"
	}
	half := before
	switch before {
	case "凌晨":
		half, after = "", "AM"
	case "中午", "上午":
		// 上午12点 is noon, unlike 12 AM.
		half = ""
	}
	since, ok := readTimeOfDay(half + digits + after)
	if minute = clock.Minutes(since / time.Minute); before == "中午" && minute < dawn {
		minute += halfDay
	}
	return minute, before+after != "", ok && (before != "上午" || minute < halfDay+60)
}

// SpelledHours reads whole and half hours, as in 一小时 or 1个半小时. It is 0 for anything else.
func SpelledHours(text string) (minutes clock.Minutes) {
	if parts := hoursAndHalf.FindStringSubmatch(TimeInDigits(text)); parts != nil {
		if minutes = clock.Minutes(60 * atoi(parts[1])); parts[2]+parts[3] != "" {
			minutes += 30
		}
	}
	return minutes
}

// Length returns how long some work takes: 3, 2.5小时, 两个半小时, 1:30 or 90. The column's unit must be Minutes.
func (r *Row) Length(key string) clock.Minutes {
	text := TimeInDigits(r.Written(key))
	var minutes float64
	if parts := hoursAndMore.FindStringSubmatch(text); parts != nil && atoi(parts[2]) < 60 {
		minutes = float64(60*atoi(parts[1]) + atoi(parts[2]))
	} else if spelled := SpelledHours(text); spelled != 0 {
		minutes = float64(spelled)
	} else if values, _ := readNumber(text, true); r.Has(key) && len(values) == 0 {
		r.Refuse(key, ErrNotLength)
	} else if minutes = r.Float(key, 0, float64(2*halfDay)); r.UnitOf(key) == "" && countsHours(r.Title(key), minutes) {
		minutes *= 60
	}
	if r.Has(key) && (minutes < leastLength || minutes > float64(2*halfDay)) {
		r.Refuse(key, ErrNotLength)
		return 0
	}
	return clock.Minutes(minutes + 0.5)
}

// countsHours reports whether a number with no unit is hours, going by its header or else by its size.
func countsHours(title string, number float64) bool {
	switch title = Fold(title); {
	case strings.Contains(title, "小时"), strings.Contains(title, "hour"):
		return true
	case strings.Contains(title, "分钟"), strings.Contains(title, "minute"):
		return false
	case strings.Contains(title, "工时"):
		return number <= 24
	default:
		return number <= mostBareHours
	}
}
