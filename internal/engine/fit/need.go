package fit

import (
	"iter"
	"math"
	"sort"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
)

// Rules are the settings of a city that bear on who can take what.
type Rules struct {
	Zone  *time.Location
	Speed geo.Speed
	// Grid spaces the times at which a job may start, from midnight on the wall clock.
	Grid clock.Minutes
	// The most live jobs that one provider may hold; 0 is no cap.
	WorkerCap, AgencyCap int
	// SeenFresh is for how long a reported position counts.
	SeenFresh time.Duration
}

// Uncapped returns the rules for work that cannot be hoarding: staff assignments
// and regular visits.
func (r Rules) Uncapped() Rules {
	r.WorkerCap, r.AgencyCap = 0, 0
	return r
}

// CapFor is the cap that applies to p.
func (r Rules) CapFor(p *Provider) int {
	if p.Agency {
		return r.AgencyCap
	}
	return r.WorkerCap
}

// Blocks gives the reason, if there is one, that p can take no order at all.
func (r Rules) Blocks(p *Provider) Reason {
	if !p.Accepting {
		return NotAccepting
	}
	if limit := r.CapFor(p); limit > 0 && p.LiveJobs >= limit {
		return AtCap
	}
	return Fits
}

// Sees reports whether p's reported position still counts.
func (r Rules) Sees(p *Provider, now clock.Instant) bool {
	return p.SeenAt != 0 && p.Accepting && now.Sub(p.SeenAt) <= r.SeenFresh
}

// Travel is the time that a distance takes.
func Travel(distance geo.Km, speed geo.Speed) time.Duration {
	return time.Duration(math.Ceil(float64(distance)/float64(speed)*3_600_000)) * time.Millisecond
}

// Order is the work to be done.
type Order struct {
	ID    id.Order
	City  id.City
	Skill id.Item
	Place geo.Point
	// The job starts within [Earliest, Latest].
	Earliest, Latest clock.Instant
	// OpenUntil, if later, lets it start after its window.
	OpenUntil clock.Instant
	Minutes   clock.Minutes
	// Declined are those who have refused it, or had it taken from them.
	Declined []id.Provider
	// Blocked are those whom the customer will not have.
	Blocked []id.Provider
	// Usual is who the customer had last time, and Wanted who they asked for, if anyone.
	Usual, Wanted id.Provider
	// Crew, if above 1, is how many people it takes at once.
	Crew int
	// InCrew is set for one worker's place in a crew, which no agency can take.
	InCrew bool
	// Regular is set for a visit of a series, to which the cap does not apply.
	Regular bool
}

// LastStart is when it becomes too late to begin.
func (o Order) LastStart() clock.Instant { return max(o.Latest, o.OpenUntil) }

// At is the order with one start only.
func (o Order) At(start clock.Instant) Order {
	o.Earliest, o.Latest, o.OpenUntil = start, start, 0
	return o
}

// OneOfCrew is the order as each worker of its crew has it.
func (o Order) OneOfCrew() Order {
	o.Crew, o.InCrew = 1, true
	return o
}

// Need is an order with its possible starts worked out, ready to be checked
// against many providers.
type Need struct {
	Order
	Rules  Rules
	starts []start
}

type start struct {
	at, end           clock.Instant
	dayFrom, dayUntil clock.Instant
	// What the wall clock shows during the job. The second part is empty unless the clocks change.
	onWall [2]stretch
}

// offGridStep spaces the starts in a window that holds no point of the grid.
const offGridStep = 5 * time.Minute

// Need prepares o. A window such as 09:05–09:25, or a fixed 09:10, keeps its own times.
func (r Rules) Need(o Order) *Need {
	n := &Need{Order: o, Rules: r}
	for at := r.onGrid(o.Earliest); at <= o.Latest; at = r.onGrid(at + 1) {
		n.addStart(at)
	}
	if len(n.starts) == 0 {
		for at := o.Earliest; at < o.Latest; at = at.Add(offGridStep) {
			n.addStart(at)
		}
		n.addStart(o.Latest)
	}
	// A customer who is already waiting gains nothing from the grid.
	for at := o.Latest.Add(offGridStep); at <= o.OpenUntil; at = at.Add(offGridStep) {
		n.addStart(at)
	}
	return n
}

// Starts lists the times at which the job may start, in order.
func (n *Need) Starts() iter.Seq[clock.Instant] {
	return func(yield func(clock.Instant) bool) {
		for i := 0; i < len(n.starts) && yield(n.starts[i].at); {
			i++
		}
	}
}

// At is the need with one of its starts only: the first from start, or else the last.
func (n *Need) At(start clock.Instant) *Need {
	one, i := *n, sort.Search(len(n.starts)-1, func(i int) bool { return n.starts[i].at >= start })
	one.starts = n.starts[i : i+1]
	return &one
}

// From is the need without its starts before a time, or nil if that leaves none.
func (n *Need) From(start clock.Instant) *Need {
	i := sort.Search(len(n.starts), func(i int) bool { return n.starts[i].at >= start })
	if i == len(n.starts) {
		return nil
	}
	rest := *n
	rest.starts = n.starts[i:]
	return &rest
}

// onGrid is the first point of the grid at or after at.
func (r Rules) onGrid(at clock.Instant) clock.Instant {
	wall, step := at.In(r.Zone), r.Grid.Duration()
	shown := (minuteOfWeek(wall) % DayMinutes).Duration() + wall.Sub(wall.Truncate(time.Minute))
	next := at.Add(min((shown+step-1)/step*step, DayMinutes.Duration()) - shown)
	if change := clocksChange(wall); change <= next {
		return r.onGrid(change)
	}
	return next
}

// clocksChange is when the zone's offset next may, or clock.Never.
func clocksChange(after time.Time) clock.Instant {
	if _, change := after.ZoneBounds(); change.After(after) {
		return clock.At(change)
	}
	return clock.Never
}

func (n *Need) addStart(at clock.Instant) {
	wall := at.In(n.Rules.Zone)
	s := start{at: at, end: at.Add(n.Minutes.Duration())}
	change := min(clocksChange(wall), s.end)
	s.onWall[0] = stretchOf(wall, change.Sub(at))
	if change < s.end {
		s.onWall[1] = stretchOf(change.In(n.Rules.Zone), s.end.Sub(change))
	}
	s.dayFrom, s.dayUntil = at.Day(n.Rules.Zone)
	n.starts = append(n.starts, s)
}

// DayFrom is the midnight before the first possible start. Work that began sooner
// has no bearing on where a provider sets out from.
func (n *Need) DayFrom() clock.Instant { return n.starts[0].dayFrom }

// FirstStart is the earliest of its starts.
func (n *Need) FirstStart() clock.Instant { return n.starts[0].at }
