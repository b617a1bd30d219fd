package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
)

// YearlessDays is how far from today, either way, a date may lie that leaves its year out.
const YearlessDays = 120

// Refusals of a day.
var (
	ErrNotDay   = fault.Define(fault.Invalid, "cell_not_day", "Give a date that exists, such as 2027-03-05.")
	ErrNoYear   = fault.Define(fault.Invalid, "cell_no_year", "This date has no year, and is more than {{.days}} days from today. Add the year, as in 2027-03-05.")
	ErrLostZero = fault.Define(fault.Invalid, "cell_lost_zero", "A spreadsheet drops the last 0 of a date such as 3.10, so this could be either of two days. Write it as 2027-03-10.")
	ErrWeekday  = fault.Define(fault.Invalid, "cell_wrong_weekday", "{{.date}} does not fall on that day of the week. Correct the date or the weekday.")
	ErrTwoTimes = fault.Define(fault.Invalid, "cell_two_times", "This disagrees with the date or time in another column of the row.")
)

// Day is a date of the calendar.
type Day struct {
	// Midnight begins it, in the file's zone.
	Midnight time.Time
	// Yearless is set if the year was left out, and taken to be the nearest.
	Yearless bool
}

// Appointment is when some work is to be done.
type Appointment struct {
	// Start is 0 if only the day could be read. End is 0 unless the row gives it.
	Start, End clock.Instant
	Day
	// Vague is as for a Span.
	Vague bool
}

var (
	anyWeekday   = regexp.MustCompile(`\(?(?:(?:星期|周|礼拜)([一二三四五六日天])|\b(SUN|MON|TUE|WED|THU|FRI|SAT)(?:[A-Z]*DAY|S|RS?)?\b\.?)\)?,?`)
	weekdayNames = []string{"日天SUN", "一MON", "二TUE", "三WED", "四THU", "五FRI", "六SAT"}
	shortYear    = regexp.MustCompile(`^\d\d年`)
	yearlessDate = regexp.MustCompile(`^(\d{1,2}) ?([-/.月]) ?(\d{1,2}) ?[日号]?`)
	zoned        = regexp.MustCompile(`\dT\d.*[-Z]|\+|UTC|GMT|\dZ$`)
	justMidnight = regexp.MustCompile(`^0?0:00(:00(\.0+)?)?$`)
)

// Now is the time at which the file is being read.
func (r *Row) Now() clock.Instant { return r.table.now }

// Written returns a cell as text, with the dates and times that a workbook stores as numbers written out.
func (r *Row) Written(key string) string {
	cell, f := r.cell(key)
	number, err := strconv.ParseFloat(cell, 64)
	w := r.table.worksheet
	if w == nil || err != nil {
		return cell
	}
	if _, counted := dayCount(cell); counted {
		if wall, err := excelize.ExcelDateToTime(number, w.date1904); err == nil {
			return strings.TrimSuffix(wall.Round(time.Minute).Format(clock.Layout), " 00:00")
		}
	}
	shown := w.shown(f.index)
	if number > 0 && number < 1 && strings.ContainsAny(shown, ":分点") {
		// As typed, 2:00 may have been meant for the afternoon.
		return strings.TrimPrefix(WallTime(clock.Minutes(number*float64(2*halfDay)+0.5)), "0")
	}
	if number >= 1 && number < 100 && strings.Contains(shown, ".") {
		return shown
	}
	return cell
}

// Day returns a date, and passes over any time of day. It is zero for an empty cell.
func (r *Row) Day(key string) Day {
	if !r.Has(key) {
		return Day{}
	}
	day, rest, err := r.splitDay(r.Written(key))
	if _, notSpan := ParseSpan(rest); err == nil && rest != "" && notSpan != nil {
		err = ErrNotDay
	}
	if r.Refuse(key, err); err != nil {
		return Day{}
	}
	return day
}

// splitDay reads the date that text starts with, and checks any weekday beside it.
func (r *Row) splitDay(text string) (day Day, rest string, err error) {
	if _, counted := dayCount(text); counted {
		return day, "", ErrDayCount
	}
	text = plain(text)
	if zoned.MatchString(text) {
		moment, err := readTime(text, r.table.zone)
		if err != nil {
			return day, "", err
		}
		text = moment.In(r.table.zone).Format(clock.Layout)
	}
	weekday := anyWeekday.FindStringSubmatch(text)
	if text = strings.TrimSpace(anyWeekday.ReplaceAllString(text, " ")); shortYear.MatchString(text) {
		text = "20" + text
	}
	date, rest, err := readDate(text)
	if parts := yearlessDate.FindStringSubmatch(text); parts != nil && !numericDate.MatchString(text) {
		date, err = r.nearestYear(parts)
		day.Yearless, rest = true, text[len(parts[0]):]
	}
	switch {
	case ErrNotTime.Is(err):
		err = ErrNotDay
	case err != nil:
	case date.Year() < firstYear || date.Year() > lastYear:
		err = ErrYear.With("min", strconv.Itoa(firstYear)).With("max", strconv.Itoa(lastYear))
	case weekday != nil && !strings.Contains(weekdayNames[date.Weekday()], weekday[1]+weekday[2]):
		err = ErrWeekday.With("date", date.Format(time.DateOnly))
	}
	day.Midnight = time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, r.table.zone)
	if rest = strings.TrimLeft(rest, " ,T"); justMidnight.MatchString(rest) {
		rest = ""
	}
	return day, rest, err
}

// nearestYear completes a match of yearlessDate, which has the month first.
func (r *Row) nearestYear(parts []string) (time.Time, error) {
	month, day, today := time.Month(atoi(parts[1])), atoi(parts[3]), r.table.now.In(r.table.zone)
	if parts[2] == "." && slices.Contains([]string{"1", "2", "3"}, parts[3]) && strings.HasSuffix(strings.TrimSpace(parts[0]), parts[3]) {
		return time.Time{}, ErrLostZero
	}
	err := ErrNotDay
	for year := today.Year() - 1; year <= today.Year()+1; year++ {
		date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
		if date.Month() != month || date.Day() != day {
			continue
		}
		if err = ErrNoYear.With("days", strconv.Itoa(YearlessDays)); date.Sub(today).Abs() <= YearlessDays*24*time.Hour {
			return date, nil
		}
	}
	return time.Time{}, err
}

// Appointment reads a day and a time, from a column each or from either alone, and an end that may have a column
// of its own. A day that is over needs no time.
func (r *Row) Appointment(dayKey, timeKey, endKey string) (a Appointment) {
	if !r.Has(dayKey) && !r.Has(timeKey) {
		r.Refuse(r.titled(dayKey, timeKey), fault.ErrRequired)
		return a
	}
	var hours string
	var err error
	if r.Has(dayKey) {
		if a.Day, hours, err = r.splitDay(r.Written(dayKey)); err != nil {
			r.Refuse(dayKey, err)
			return Appointment{}
		}
	}
	blamed, otherDay := dayKey, false
	switch _, notSpan := ParseSpan(hours); {
	case r.Has(timeKey) && hours != "" && ErrNotSpan.Is(notSpan):
		err = ErrNotDay // what follows the date may move it, add another or cancel it
		otherDay = strings.ContainsAny(hours, "0123456789")
	case r.Has(timeKey):
		blamed = timeKey
		hours, err = r.addTime(&a.Day, hours, r.Written(timeKey))
	case hours == "":
		blamed, err = r.titled(timeKey, dayKey), ErrNoTimeOfDay
	}
	if !otherDay && !a.Midnight.IsZero() && clock.At(a.Midnight.AddDate(0, 0, 1)) <= r.table.now {
		_ = a.setHours(hours)
		return a
	}
	if err == nil {
		err = a.setHours(hours)
	}
	if err == nil && r.Has(endKey) {
		blamed, err = endKey, r.addEnd(&a, hours, r.Written(endKey))
	}
	if r.Refuse(blamed, err); err != nil {
		return Appointment{}
	}
	return a
}

// titled is key if the file has that column, and otherwise the other.
func (r *Row) titled(key, other string) string {
	if r.Title(key) != "" {
		return key
	}
	return other
}

// addTime returns the hours that the time's own cell gives. The day's cell may have given some too.
func (r *Row) addTime(day *Day, earlier, cell string) (hours string, err error) {
	hours = cell
	if _, notSpan := ParseSpan(cell); day.Midnight.IsZero() || ErrNotSpan.Is(notSpan) {
		own, rest, err := r.splitDay(cell)
		switch {
		// Beside a date, 9.30 is a time that is misspelt.
		case (err != nil || own.Yearless && rest == "" && strings.Contains(cell, ".")) && !day.Midnight.IsZero():
			return "", notSpan
		case err != nil:
			return "", err
		case day.Midnight.IsZero():
			*day = own
		case !day.Midnight.Equal(own.Midnight):
			return "", ErrTwoTimes
		}
		hours = cmp.Or(rest, earlier)
	}
	if hours == "" {
		return "", ErrNoTimeOfDay
	}
	first, firstErr := ParseSpan(earlier)
	if second, err := ParseSpan(hours); firstErr == nil && err == nil && !first.Vague && first.From != second.From {
		return "", ErrTwoTimes
	}
	if first.Vague && markedTime.MatchString(hours) && hours[0] <= '9' {
		return earlier + hours, nil
	}
	return hours, nil
}

func (r *Row) addEnd(a *Appointment, hours, cell string) error {
	day, rest, err := r.splitDay(cell)
	if _, _, timeAlone := readMarkedTime(timeWords.Replace(TimeInDigits(cell))); timeAlone {
		day, rest, err = Day{}, cell, nil
	}
	if err != nil || a.Vague {
		return ErrNotSpan
	}
	given := a.End
	if given != 0 {
		hours = a.Start.In(r.table.zone).Format("15:04")
	}
	if err := a.setHours(hours + "-" + rest); err != nil {
		return err
	}
	if endsOn, _ := a.End.Day(r.table.zone); (given != 0 && given != a.End) || (!day.Midnight.IsZero() && clock.At(day.Midnight) != endsOn) {
		return ErrTwoTimes
	}
	return nil
}

func (a *Appointment) setHours(hours string) error {
	span, err := ParseSpan(hours)
	if err != nil {
		return err
	}
	wall := time.Date(a.Midnight.Year(), a.Midnight.Month(), a.Midnight.Day(), 0, int(span.From), 0, 0, time.UTC)
	start, err := place(wall, a.Midnight.Location())
	if err != nil {
		return err
	}
	if a.Start, a.Vague = clock.At(start), span.Vague; span.Until != 0 {
		a.End = a.Start.Add((span.Until - span.From).Duration())
	}
	return nil
}
