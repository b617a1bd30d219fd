package sheet

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"

	"shangmen/internal/base/clock"
)

// The years that a file's times may fall in; any other is a slip of the hand.
const (
	firstYear = 2000
	lastYear  = 2090
)

// Time returns a date with its time of day.
func (r *Row) Time(key string) clock.Instant {
	cell, f := r.cell(key)
	if cell == "" {
		return 0
	}
	zone := r.table.zone
	if f.note == "utc" || f.note == "gmt" {
		zone = time.UTC
	}
	var moment time.Time
	var err error
	switch days, counted := dayCount(cell); {
	case !counted:
		moment, err = readTime(cell, zone)
	case r.table.worksheet != nil:
		moment, err = r.table.worksheet.readDayCount(days, f.index, zone)
	default: // CSV has rounded the count, and does not say which day is day 0
		err = ErrDayCount
	}
	if err == nil && (moment.Year() < firstYear || moment.Year() > lastYear) {
		err = ErrYear.With("min", strconv.Itoa(firstYear)).With("max", strconv.Itoa(lastYear))
	}
	if err != nil {
		r.Refuse(key, err)
		return 0
	}
	return clock.At(moment)
}

// dayCount reads a date as a workbook stores it.
func dayCount(cell string) (float64, bool) {
	days, err := strconv.ParseFloat(cell, 64)
	return days, err == nil && days >= 1e4 && days < 1e5
}

func (w *worksheet) readDayCount(days float64, index int, zone *time.Location) (time.Time, error) {
	// A whole number of days is midnight only if the cell shows a time.
	if days == float64(int(days)) && !strings.ContainsAny(w.shown(index), ":时点") {
		return time.Time{}, ErrNoTimeOfDay
	}
	wall, err := excelize.ExcelDateToTime(days, w.date1904)
	if err != nil {
		return time.Time{}, ErrNotTime
	}
	return place(wall.Round(time.Second), zone)
}

// place finds the moment when clocks in zone read wall, unless they skip it.
func place(wall time.Time, zone *time.Location) (time.Time, error) {
	year, month, day := wall.Date()
	moment := time.Date(year, month, day, wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
	if moment.Hour() != wall.Hour() {
		return time.Time{}, ErrNotTime
	}
	return moment, nil
}

var (
	numericDate = regexp.MustCompile(`^(\d{1,4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,4}) ?[日号]?`)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)`)
	namedDate   = regexp.MustCompile(`^(?:(\d{1,2})[ -]([A-Z]{3})[A-Z]*\.?|([A-Z]{3})[A-Z]*\.? (\d{1,2})),?[ -](\d{4})`)
	weekday     = regexp.MustCompile(`^\(?(?:星期|周)[一二三四五六日天]\)? ?`)
	offset      = regexp.MustCompile(` ?(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])(\d{1,2}):?(\d\d)?)$`)
	timeOfDay   = regexp.MustCompile(`^(上午|早上|下午|晚上)? ?(\d{1,2})(?:[:时点](\d{1,2})分?(?::?(\d\d(?:[.,]\d+)?)秒?)?|([时点]半?))? ?(AM|PM)?$`)
	isoDivider  = regexp.MustCompile(`\dT\d`)
	compactTime = regexp.MustCompile(`^(\d\d)(\d\d)(\d\d)?$`)
)

// plain gives text one width, one case and single spaces.
func plain(text string) string {
	return strings.ToUpper(strings.Join(strings.Fields(norm.NFKC.String(text)), " "))
}

func readTime(text string, zone *time.Location) (time.Time, error) {
	if wall, err := time.Parse(clock.Layout, text); err == nil {
		return place(wall, zone)
	}
	date, rest, err := readDate(plain(text))
	if err != nil {
		return time.Time{}, err
	}
	if rest = weekday.ReplaceAllString(strings.TrimLeft(rest, " ,T"), ""); rest == "" {
		return time.Time{}, ErrNoTimeOfDay
	}
	if parts := offset.FindStringSubmatch(rest); parts != nil {
		hours, minutes := atoi(parts[2]), atoi(parts[3])
		// 09:00-11:00 is a span of time, not a clock far west of Greenwich.
		span := parts[1] == "-" && !isoDivider.MatchString(plain(text)) && strings.Count(rest, ":") < 3
		if span || hours > 14 || minutes > 59 {
			return time.Time{}, ErrNotTime
		}
		east := hours*3600 + minutes*60
		if parts[1] == "-" {
			east = -east
		}
		rest, zone = strings.TrimSuffix(rest, parts[0]), time.FixedZone("", east)
	}
	sinceMidnight, ok := readTimeOfDay(rest)
	if !ok {
		return time.Time{}, ErrNotTime
	}
	return place(date.Add(sinceMidnight), zone)
}

// readDate reads the date that text starts with, as midnight UTC.
func readDate(text string) (date time.Time, rest string, err error) {
	var year, month, day int
	parts := numericDate.FindStringSubmatch(text)
	if parts == nil {
		parts = compactDate.FindStringSubmatch(text)
	}
	if parts != nil {
		first, second, third := atoi(parts[1]), atoi(parts[2]), atoi(parts[3])
		switch yearLast := len(parts[3]) == 4; {
		case len(parts[1]) == 4:
			year, month, day = first, second, third
		case yearLast && (first > 12 || first == second):
			year, month, day = third, second, first
		case yearLast && second > 12:
			year, month, day = third, first, second
		default:
			return date, "", ErrAmbiguousDate
		}
	} else if parts = namedDate.FindStringSubmatch(text); parts != nil {
		if named, err := time.Parse("Jan", parts[2]+parts[3]); err == nil {
			year, month, day = atoi(parts[5]), int(named.Month()), atoi(parts[1]+parts[4])
		}
	}
	date = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if int(date.Month()) != month || date.Day() != day {
		return date, "", ErrNotTime
	}
	return date, text[len(parts[0]):], nil
}

// readTimeOfDay accepts 00:00 to 24:00.
func readTimeOfDay(text string) (time.Duration, bool) {
	parts := timeOfDay.FindStringSubmatch(compactTime.ReplaceAllString(text, "$1:$2$3"))
	if parts == nil {
		return 0, false
	}
	half, hour, minute, oClock := parts[1]+parts[6], atoi(parts[2]), atoi(parts[3]), parts[5]
	seconds, _ := strconv.ParseFloat(strings.Replace(parts[4], ",", ".", 1), 64)
	if strings.HasSuffix(oClock, "半") {
		minute = 30
	}
	switch half {
	case "":
		if parts[3] == "" && oClock == "" {
			return 0, false
		}
	case "AM", "上午", "早上":
		if hour > 12 {
			return 0, false
		}
		// 上午12点 is noon, but with seconds it is how Windows writes midnight.
		if half == "AM" || parts[4] != "" {
			hour %= 12
		}
	default:
		if hour < 12 || hour == 12 && half == "晚上" {
			hour += 12
		}
	}
	since := time.Duration(hour*60+minute)*time.Minute + time.Duration(seconds*1000+0.5)*time.Millisecond
	return since, minute < 60 && seconds < 60 && since <= 24*time.Hour
}

var (
	spanOfHours = regexp.MustCompile(`^(.+?) ?(?:[-~–—−〜至到]+|TO) ?(?:次日)?(.+)$`)
	// twelveHourSpan ends at a time that does not say its half of the day, and does not start on the 24-hour clock.
	twelveHourSpan = regexp.MustCompile(`^(?:\D|0?\d\D|1[0-2]).*(?:[-~–—−〜至到]|TO) ?[1-9][\d:点时分半]*$`)
	bareTime       = regexp.MustCompile(`^[1-9][\d:]*$`)
	bareHours      = regexp.MustCompile(`^(\d{1,2}) ?[-~] ?(\d{1,2})[点时]?$`)
)

// Hours returns a daily span such as 08:00-18:00, in minutes from 0 to 1439. It
// runs past midnight if it closes no later than it opens, so all day is 0 and 0.
func (r *Row) Hours(key string) (opens, closes clock.Minutes) {
	cell, _ := r.cell(key)
	opens, closes, ok := ParseHours(cell)
	if !ok {
		r.Refuse(key, ErrNotHours)
	}
	return opens, closes
}

// ParseHours is Row.Hours for a part of a cell.
func ParseHours(cell string) (opens, closes clock.Minutes, ok bool) {
	if cell = plain(cell); cell == "" || cell == "全天" {
		return 0, 0, true
	}
	// 8-18 is clear; 9-5 could end in the afternoon or the next morning.
	if parts := bareHours.FindStringSubmatch(cell); parts != nil && atoi(parts[1]) < atoi(parts[2]) {
		cell = parts[1] + ":00-" + parts[2] + ":00"
	}
	if parts := spanOfHours.FindStringSubmatch(cell); parts != nil {
		from, fromOK := readTimeOfDay(parts[1])
		until, untilOK := readTimeOfDay(parts[2])
		if strings.HasSuffix(parts[2], "PM") && bareTime.MatchString(parts[1]) && from+12*time.Hour < until {
			from += 12 * time.Hour // as in 1:00-5:00 PM
		}
		// Like 9-5, 8:30-5:30 may be on the 12-hour clock.
		if fromOK && untilOK && (until >= from || until+12*time.Hour <= from || !twelveHourSpan.MatchString(cell)) {
			return clock.Minutes(from/time.Minute) % 1440, clock.Minutes(until/time.Minute) % 1440, true
		}
	}
	return 0, 0, false
}

// atoi reads digits that a pattern has matched; none at all are 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
