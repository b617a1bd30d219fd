package page

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/money"
	"shangmen/internal/infra/locale"
)

// Wording writes times and measures as someone in a city would say them just now.
type Wording struct {
	locale.Language
	Zone *time.Location
	Now  clock.Instant
}

// Clock writes the time of day, such as "09:30".
func (w Wording) Clock(at clock.Instant) string { return at.In(w.Zone).Format("15:04") }

// Date writes the date with its weekday, and the year unless it is this one.
func (w Wording) Date(at clock.Instant) string {
	day := at.In(w.Zone)
	if day.Year() != w.Now.In(w.Zone).Year() {
		return w.Language.Date(day, "format.date_with_year")
	}
	return w.Language.Date(day, "format.date")
}

// Day is Date, but says today, tomorrow or yesterday where it can.
func (w Wording) Day(at clock.Instant) string {
	from, until := at.Day(w.Zone)
	switch today, tomorrow := w.Now.Day(w.Zone); {
	case from == today:
		return w.Text("format.today")
	case from == tomorrow:
		return w.Text("format.tomorrow")
	case until == today:
		return w.Text("format.yesterday")
	default:
		return w.Date(at)
	}
}

// Moment writes a day and a time, such as "Today 09:30".
func (w Wording) Moment(at clock.Instant) string { return w.Day(at) + " " + w.Clock(at) }

// MidSentence is Moment without the capital of "Today".
func (w Wording) MidSentence(at clock.Instant) string {
	day := w.Day(at)
	if day != w.Date(at) {
		day = strings.ToLower(day)
	}
	return day + " " + w.Clock(at)
}

// Span writes a stretch of time, such as "Today 09:30–11:30", or one moment if it has no length.
func (w Wording) Span(from, until clock.Instant) string {
	switch _, midnight := from.Day(w.Zone); {
	case from == until:
		return w.Moment(from)
	case until < midnight:
		return w.Moment(from) + "–" + w.Clock(until)
	default:
		return w.Moment(from) + " – " + w.Moment(until)
	}
}

// TimeLeft is Length, but counts whole days once the hours are too many to picture.
func (w Wording) TimeLeft(length clock.Minutes) string {
	const day = 24 * 60
	if length < 2*day {
		return w.Length(length)
	}
	return w.Count("format.days", int(length/day))
}

// Km writes a distance to the nearest hundred metres.
func (w Wording) Km(distance geo.Km) string {
	return w.Text("format.km", "km", strings.TrimSuffix(strconv.FormatFloat(float64(distance), 'f', 1, 64), ".0"))
}

// Yuan writes an amount, such as "¥19.90" or "¥120".
func Yuan(amount money.Fen) string {
	if amount < 0 {
		return "−" + Yuan(-amount)
	}
	if amount < 10_000*money.Yuan {
		return "¥" + strings.TrimSuffix(amount.String(), ".00")
	}
	return strings.TrimSuffix(YuanAndFen(amount), ".00")
}

// YuanAndFen always has its thousands grouped and its fen, so that a column of amounts lines up.
func YuanAndFen(amount money.Fen) string {
	if amount < 0 {
		return "−" + YuanAndFen(-amount)
	}
	return fmt.Sprintf("¥%s.%02d", Grouped(int64(amount/money.Yuan)), int64(amount%money.Yuan))
}

// Grouped writes a count with commas between its thousands.
func Grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}
