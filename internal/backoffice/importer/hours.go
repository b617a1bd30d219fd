package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/sheet"
)

const maxHoursChars = 500

// ErrNotWeek refuses working hours that cannot be read.
var ErrNotWeek = fault.Define(fault.Invalid, "import_not_week", "Write hours on the 24-hour clock, such as 08:00-18:00, or Mon-Fri 08:00-18:00; Sat 09:00-12:00.")

var (
	// englishDays brings every way to name days down to one.
	englishDays = strings.NewReplacer(
		"周一", "mon", "周二", "tue", "周三", "wed", "周四", "thu", "周五", "fri", "周六", "sat", "周日", "sun", "周天", "sun",
		"星期一", "mon", "星期二", "tue", "星期三", "wed", "星期四", "thu", "星期五", "fri", "星期六", "sat", "星期日", "sun", "星期天", "sun",
		"monday", "mon", "tuesday", "tue", "wednesday", "wed", "thursday", "thu", "friday", "fri", "saturday", "sat", "sunday", "sun",
		"工作日", "mon-fri", "weekdays", "mon-fri", "周末", "sat-sun", "weekends", "sat-sun", "每天", "daily", "每日", "daily",
	)
	chineseDays = strings.NewReplacer("Mon", "周一", "Tue", "周二", "Wed", "周三", "Thu", "周四", "Fri", "周五", "Sat", "周六", "Sun", "周日")

	dayNames    = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	leadingDays = regexp.MustCompile(`^[ ,、]*(sun|mon|tue|wed|thu|fri|sat)(?: ?(?:[-~–—〜至到]|to) ?(sun|mon|tue|wed|thu|fri|sat))?:?`)
	daysOff     = regexp.MustCompile(`\(?每?((?:(?:sun|mon|tue|wed|thu|fri|sat)[-、]?)+) ?(?:休息?|off)\)?`)
	// Beside days that are named, daily means each of them.
	dailyBesideDays = regexp.MustCompile(`(sun|mon|tue|wed|thu|fri|sat)[ ,:]*daily|daily[ ,:]*(sun|mon|tue|wed|thu|fri|sat)`)
	// morningToEvening is 早8晚6, and nextSpan a space between two spans.
	morningToEvening = regexp.MustCompile(`早上?([\d:点半]+)晚`)
	nextSpan         = regexp.MustCompile(`([-~至到][\d:点半]+) +([^ap ])`)
)

// parseWeek reads stretches such as "周一至周五 08:00-12:00、14:00-18:00；周六 9-12". Hours
// that name no days are for the days named last, or else for every day but those off, as in 周日休.
func parseWeek(text string) (week fit.Hours, ok bool) {
	text = englishDays.Replace(strings.ToLower(norm.NFKC.String(text)))
	text = strings.ReplaceAll(dailyBesideDays.ReplaceAllString(text, "$1$2"), "daily", "mon-sun")
	text = nextSpan.ReplaceAllString(morningToEvening.ReplaceAllString(text, "上午$1-下午"), "$1,$2")
	var off []time.Weekday
	text = daysOff.ReplaceAllStringFunc(text, func(rest string) string {
		named, _ := cutDays(daysOff.FindStringSubmatch(rest)[1])
		off = append(off, named...)
		return ";"
	})
	days := daysBetween("mon", "sun")
	var named []time.Weekday
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";,、|\n", r) }) {
		leading, part := cutDays(part)
		if named = append(named, leading...); strings.TrimSpace(part) == "" {
			continue
		}
		opens, closes, ok := parseShift(part)
		if !ok {
			return nil, false
		}
		if named != nil {
			days, named = named, nil
		}
		for _, day := range days {
			week = append(week, fit.Shift{Day: day, Opens: opens, Closes: closes})
		}
	}
	week = slices.DeleteFunc(week, func(s fit.Shift) bool { return slices.Contains(off, s.Day) })
	return tidyWeek(week), len(week) > 0 && named == nil
}

// cutDays takes the days off the start of text.
func cutDays(text string) (days []time.Weekday, rest string) {
	for found := leadingDays.FindStringSubmatch(text); found != nil; found = leadingDays.FindStringSubmatch(text) {
		days, text = append(days, daysBetween(found[1], cmp.Or(found[2], found[1]))...), text[len(found[0]):]
	}
	return days, text
}

// parseShift also reads hours as a diary has them, in which 8:30-5:30 ends in the afternoon.
func parseShift(text string) (opens, closes clock.Minutes, ok bool) {
	span, err := sheet.ParseSpan(text)
	if opens, closes, ok = sheet.ParseHours(text); ok {
		// 1:30-5:30 may be either half of the day.
		return opens, closes, !sheet.ErrSmallHours.Is(err) || closes >= fit.DayMinutes/2
	}
	return span.From, span.Until, err == nil && !span.Vague && span.Until != 0
}

func daysBetween(first, last string) (days []time.Weekday) {
	for day := slices.Index(dayNames, first); ; day = (day + 1) % len(dayNames) {
		if days = append(days, time.Weekday(day)); dayNames[day] == last {
			return days
		}
	}
}

// tidyWeek gives a week one form, however it was written: round the clock is no hours at all.
func tidyWeek(week fit.Hours) fit.Hours {
	week = slices.Clone(week)
	for i := range week {
		week[i].Closes %= fit.DayMinutes
	}
	slices.SortFunc(week, func(a, b fit.Shift) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Opens, b.Opens), cmp.Compare(a.Closes, b.Closes))
	})
	if week = slices.Compact(week); slices.Equal(week, fit.Daily(0, 0)) {
		return nil
	}
	return week
}

// weekText writes a week as parseWeek reads it, joining neighbouring days that are alike.
func weekText(week fit.Hours) string {
	const days = 7
	var spans [days]string // from Monday
	for _, s := range tidyWeek(week) {
		day, closes := (s.Day+days-1)%days, cmp.Or(s.Closes, fit.DayMinutes)
		if spans[day] != "" {
			spans[day] += ", "
		}
		spans[day] += fmt.Sprintf("%02d:%02d-%02d:%02d", s.Opens/60, s.Opens%60, closes/60, closes%60)
	}
	name := func(day int) string { return time.Weekday((day + 1) % days).String()[:3] }
	var parts []string
	for first, last := 0, 0; first < days; first = last + 1 {
		for last = first; last+1 < days && spans[last+1] == spans[first]; {
			last++
		}
		switch {
		case last-first+1 == days:
			return cmp.Or(spans[first], anyValue)
		case spans[first] == "":
		case first == last:
			parts = append(parts, name(first)+" "+spans[first])
		default:
			parts = append(parts, name(first)+"-"+name(last)+" "+spans[first])
		}
	}
	return strings.Join(parts, "; ")
}
