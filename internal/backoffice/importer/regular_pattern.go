package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/infra/sheet"
	"shangmen/internal/workflow/roster"
)

// Refusals of how often a regular is served.
var (
	ErrNotPattern = fault.Define(fault.Invalid, "import_not_pattern",
		"Say on which days, such as: weekly Mon, Wed 09:00; fortnightly Sat 14:00; monthly 15th 09:00; monthly 1st Sat 09:00.")
	ErrVisitCount = fault.Define(fault.Invalid, "import_visit_count", "The number of visits is not the number of days that are named. Name each day.")
	ErrTwoRhythms = fault.Define(fault.Invalid, "import_two_rhythms", "These days do not all come in the same weeks. Give each its own row.")
	ErrWhichWeeks = fault.Define(fault.Invalid, "import_which_weeks", "Odd and even weeks can be counted in more than one way. Give the date of any one visit as the first day.")
)

// rhythm is one pattern of a row, which has several if its days differ in their times.
type rhythm struct {
	roster.Pattern
	// length is 0 unless the time is a span.
	length clock.Minutes
	vague  bool
}

const weekdayDigits, everyDay = "日一二三四五六", "每天"

// rewrites bring the ways to write a pattern down to one, in this order.
var rewrites = func() (steps []func(string) string) {
	pairs := []string{
		`EVERY (OTHER|2|TWO)( WEEKS?)?|FORTNIGHTLY|BI-?WEEKLY`, "隔周 ", `MONTHLY|EVERY MONTH|每个月`, "每月", `DAILY|EVERY DAY|每[天日]`, everyDay,
		`WEEKDAYS|工作日`, "周一至周五", `WEEKENDS?|周末`, "周六周日", `WEEKLY|EVERY( WEEK)?|\b(AT|ON)\b|固定`, " ", `\bAND\b`, "、",
		`个?(星期|礼拜)`, "周", `\(([一二三四五六日天][、,一二三四五六日天]*)\)`, " 周$1 ", `周天`, "周日", `月底`, "月31号", `\bLAST\b ?`, "最后一个",
	}
	for day, digit := range []rune(weekdayDigits) {
		pairs = append(pairs, `\b`+strings.ToUpper(dayNames[day])+`[A-Z]*\b\.?`, "周"+string(digit))
	}
	pairs = append(pairs, `(\d)(?:ST|ND|RD|TH) ?周`, "第${1}个周", `(\d)(?:ST|ND|RD|TH)`, "${1}号", ` TO 周`, "至周")
	for i := 0; i < len(pairs); i += 2 {
		from := regexp.MustCompile(pairs[i])
		steps = append(steps, func(text string) string { return from.ReplaceAllString(text, pairs[i+1]) })
	}
	return steps
}()

var (
	visitCount    = regexp.MustCompile(`([一二两三四五六七1-7]) ?次`)
	everyOther    = regexp.MustCompile(`每[两二2]个?周|每?隔一?个?周|^2周|两个?周|每?[单双]周`)
	everyWeek     = regexp.MustCompile(`每个?(?:周|星期|礼拜)[一二三四五六日天1-7]|(?:^|[^-A-Z])WEEKLY`)
	daysInDigits  = regexp.MustCompile(`周[1-7](?:[、,/]?[1-7])*(?:$|[^\d:点时.~-])`)
	bareDays      = regexp.MustCompile(`^[一二三四五六日天1-7](?:[、,/ ]?[一二三四五六日天1-7])*$`)
	toDayNames    = strings.NewReplacer("1", "一", "2", "二", "3", "三", "4", "四", "5", "五", "6", "六", "7", "日", "天", "日")
	runOfDays     = regexp.MustCompile(`周[一二三四五六日](?:[ 、,/和及]*每?周?[一二三四五六日]| ?[至到~-] ?周?[一二三四五六日])*`)
	daysOfMonth   = regexp.MustCompile(`^((?:\d{1,2}[号日]?[ 、,和]+)*\d{1,2})[号日](.*)$`)
	weekOfMonth   = regexp.MustCompile(`^(?:第([一二三四1-4])|最后一)[个周]?的?周([一二三四五六日])(.*)$`)
	onlyFrequency = regexp.MustCompile(`^(?:一周|[每周 、,;:/()])*`)
	wholeNumber   = regexp.MustCompile(`\d+`)
)

func dayNumber(digit string) int {
	return slices.Index([]rune(weekdayDigits+"七"), []rune(strings.Replace(digit, "两", "二", 1))[0])
}

// parseRhythms reads such as 每周一三 9:00, 隔周六上午 or 周一 9点；周四 14点, from cells that say how often, on which days and
// when. The first day, which may be zero, gives the weekday if they do not.
func parseRhythms(often, days, hours string, first time.Time) ([]rhythm, error) {
	if days = sheet.TimeInDigits(days); bareDays.MatchString(days) {
		days = "周" + toDayNames.Replace(days)
	}
	text, visits := sheet.TimeInDigits(often+" "+days+" "+hours), 0
	saysWeekly := everyWeek.MatchString(text)
	for _, rewrite := range rewrites {
		text = rewrite(text)
	}
	if parts := visitCount.FindStringSubmatch(text); parts != nil {
		if visits, _ = strconv.Atoi(parts[1]); visits == 0 {
			visits = dayNumber(parts[1])
		}
		text = strings.Replace(text, parts[0], " ", 1)
	}
	if text = daysInDigits.ReplaceAllStringFunc(text, toDayNames.Replace); runOfDays.MatchString(text) {
		text = strings.ReplaceAll(text, everyDay, " ") // each of the days that are named
	}
	text = strings.ReplaceAll(text, everyDay, "周一至周日")
	var rhythms []rhythm
	var err error
	switch before, month, monthly := strings.Cut(text, "每月"); {
	case monthly && strings.TrimSpace(before) == "":
		rhythms, err = parseMonthly(trimMarks(month))
	case strings.Contains(text, "单周") && first.IsZero():
		err = ErrWhichWeeks
	case everyOther.MatchString(text) && mixesWeeks(text, saysWeekly):
		err = ErrTwoRhythms
	case everyOther.MatchString(text):
		rhythms, err = parseWeekly(roster.Fortnightly, everyOther.ReplaceAllString(text, "周"), first)
	default:
		rhythms, err = parseWeekly(roster.Weekly, text, first)
	}
	named := 0
	for _, r := range rhythms {
		named += max(1, len(r.Weekdays))
	}
	if err == nil && visits != 0 && visits != named {
		err = ErrVisitCount
	}
	return rhythms, err
}

// mixesWeeks reports whether the fortnight in text is plainly not that of all its days.
func mixesWeeks(text string, saysWeekly bool) bool {
	runs := runOfDays.FindAllStringIndex(text, -1)
	return strings.Contains(text, "单周") && strings.Contains(text, "双周") || len(runs) > 1 && (saysWeekly || runs[0][0] < everyOther.FindStringIndex(text)[0])
}

func trimMarks(text string) string { return strings.Trim(text, " 、,;:/()的每") }

func parseWeekly(frequency roster.Frequency, text string, first time.Time) (rhythms []rhythm, err error) {
	runs := runOfDays.FindAllStringIndex(text, -1)
	lead := len(onlyFrequency.FindString(text))
	if len(runs) == 0 && !first.IsZero() && strings.Contains(text[:lead], "周") {
		r, err := timed(roster.Pattern{Frequency: frequency, Weekdays: []time.Weekday{first.Weekday()}}, text[lead:])
		return []rhythm{r}, err
	}
	if len(runs) == 0 || runs[0][0] > lead {
		return nil, ErrNotPattern
	}
	for i, run := range append(runs, []int{len(text)})[1:] {
		r, err := timed(roster.Pattern{Frequency: frequency, Weekdays: weekdaysIn(text[runs[i][0]:runs[i][1]])}, text[runs[i][1]:run[0]])
		if err != nil {
			return nil, err
		}
		alike := slices.IndexFunc(rhythms, func(other rhythm) bool { return other.Minute == r.Minute && other.length == r.length })
		if alike < 0 {
			alike, rhythms = len(rhythms), append(rhythms, r)
		}
		days := slices.Concat(rhythms[alike].Weekdays, r.Weekdays)
		slices.SortFunc(days, func(a, b time.Weekday) int { return int((a+6)%7 - (b+6)%7) })
		rhythms[alike].Weekdays = slices.Compact(days)
	}
	return rhythms, nil
}

func weekdaysIn(run string) (days []time.Weekday) {
	through := false
	for _, r := range run {
		switch day := dayNumber(string(r)); {
		case day < 0:
			through = through || strings.ContainsRune("至到~-", r)
		case through:
			days, through = append(days, daysBetween(dayNames[days[len(days)-1]], dayNames[day])...), false
		default:
			days = append(days, time.Weekday(day))
		}
	}
	return days
}

func parseMonthly(text string) (rhythms []rhythm, err error) {
	if parts := weekOfMonth.FindStringSubmatch(text); parts != nil {
		p := roster.Pattern{Frequency: roster.Monthly, Week: roster.LastWeek, Weekdays: weekdaysIn(parts[2])}
		if parts[1] != "" {
			p.Week = dayNumber(toDayNames.Replace(parts[1]))
		}
		r, err := timed(p, parts[3])
		return []rhythm{r}, err
	}
	parts := daysOfMonth.FindStringSubmatch(text)
	if parts == nil {
		return nil, ErrNotPattern
	}
	for _, digits := range slices.Compact(wholeNumber.FindAllString(parts[1], -1)) {
		day, _ := strconv.Atoi(digits)
		if day < 1 || day > 31 {
			return nil, ErrNotPattern
		}
		r, err := timed(roster.Pattern{Frequency: roster.Monthly, MonthDay: day}, parts[2])
		if err != nil {
			return nil, err
		}
		rhythms = append(rhythms, r)
	}
	return rhythms, nil
}

func timed(p roster.Pattern, hours string) (rhythm, error) {
	span, err := sheet.ParseSpan(trimMarks(hours))
	r := rhythm{Pattern: p, vague: span.Vague}
	if r.Minute = span.From; span.Until != 0 && !span.Vague {
		r.length = span.Until - span.From
	}
	return r, err
}

var (
	weekOrdinals    = map[int]string{1: "1st", 2: "2nd", 3: "3rd", 4: "4th", roster.LastWeek: "last"}
	chinesePatterns = strings.NewReplacer(
		"weekly ", "每", "fortnightly ", "隔", "monthly ", "每月", "1st ", "第一个", "2nd ", "第二个", "3rd ", "第三个", "4th ", "第四个", "last ", "最后一个", ", ", "、", "; ", "；",
	)
)

// patternText writes a pattern as parseRhythms reads it.
func patternText(p roster.Pattern) string {
	var days []string
	for _, day := range p.Weekdays {
		days = append(days, day.String()[:3])
	}
	on := strings.Join(days, ", ")
	if p.MonthDay != 0 {
		on = strconv.Itoa(p.MonthDay) + "日"
	} else if p.Week != 0 {
		on = weekOrdinals[p.Week] + " " + on
	}
	return fmt.Sprintf("%s %s %s", p.Frequency, on, sheet.WallTime(p.Minute))
}
