package onboarding

import (
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/web/page"
)

// WholeAgency takes time off for all of an agency. It must be chosen like any of its people, so that
// a slip cannot take all its jobs away.
const WholeAgency = "all"

// WordTimeOff says when time off is, in days if it runs from midnight to midnight.
func WordTimeOff(w page.Wording, from, until clock.Instant) string {
	first, _ := from.Day(w.Zone)
	last, end := (until - 1).Day(w.Zone)
	switch {
	case from != first || until != end:
		return w.Span(from, until)
	case first == last:
		return w.Text("work.off.all_day", "day", w.Day(first))
	default:
		return w.Text("work.off.several_days", "first", w.Day(first), "last", w.Day(last))
	}
}

// TimeOn reads a field that holds a time of day, as that time on day.
func TimeOn(day clock.Instant, zone *time.Location, form *page.Form, name string) clock.Instant {
	date := day.In(zone)
	return clock.At(time.Date(date.Year(), date.Month(), date.Day(), 0, int(form.WallTime(name)), 0, 0, zone))
}
