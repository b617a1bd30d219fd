package page

import (
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
)

// LocalTime is the layout of an input of the type datetime-local.
const LocalTime = "2006-01-02T15:04"

// ErrUnreadableTime refuses a date or a time that does not exist.
var ErrUnreadableTime = fault.Define(fault.Invalid, "unreadable_time", "Choose it from the calendar.")

var errNotWallTime = fault.Define(fault.Invalid, "not_a_wall_time", "Give a time of day, such as 18:30.")

// WallTime reads a time of day, as minutes after midnight; if there is none, the form is refused.
func (f *Form) WallTime(name string) clock.Minutes {
	wall, err := time.Parse("15:04", f.Text(name))
	if err != nil {
		f.Refuse(errNotWallTime.On(name))
	}
	return clock.Minutes(wall.Hour()*60 + wall.Minute())
}

// Day reads a date, as its bounds [from, until); if there is none, the form is refused.
func (f *Form) Day(name string, zone *time.Location) (from, until clock.Instant) {
	from, until, ok := clock.ParseDay(f.Text(name), zone)
	if !ok {
		f.refuseField(name, ErrUnreadableTime)
	}
	return from, until
}

// Instant reads a time in the layout LocalTime; if there is none, the form is refused.
func (f *Form) Instant(name string, zone *time.Location) clock.Instant {
	at, err := time.ParseInLocation(LocalTime, f.Text(name), zone)
	if err != nil {
		f.refuseField(name, ErrUnreadableTime)
		return 0
	}
	return clock.At(at)
}
