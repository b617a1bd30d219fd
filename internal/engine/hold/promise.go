package hold

import (
	"slices"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/engine/fit"
)

// bearing is how far apart two entries can lie and still share a day, or a trip.
const bearing = 26 * time.Hour

// givenAt is when the engine will have given out an order that it can have from ready.
func (s *Sheet) givenAt(start, ready clock.Instant) clock.Instant {
	return max(s.now, ready, start.Add(-s.Lead)).Add(s.Answer)
}

// Keeps reports whether the engine could still give p the order that h is for.
func (s *Sheet) Keeps(p *fit.Provider, h fit.Entry) bool {
	return s.promises(p, h, s.Rules.Uncapped().Need(h.Work.At(h.Start)), 0, fit.AnyDistance)
}

// promises is Keeps for a hold that may be new. The need has its one start, and no cap.
func (s *Sheet) promises(p *fit.Provider, h fit.Entry, need *fit.Need, ready clock.Instant, reach geo.Km) bool {
	return need.Check(p, s.givenAt(h.Start, ready), reach).Reason == fit.Fits && s.hasRoom(p, &h, ready)
}

// hasRoom is the part of a promise that other entries on the calendar can break.
func (s *Sheet) hasRoom(p *fit.Provider, h *fit.Entry, ready clock.Instant) bool {
	given := s.givenAt(h.Start, ready)
	if !s.underCap(p, h) {
		return false
	}
	midnight, next := h.Start.Day(s.Rules.Zone)
	thatDay := 0
	for _, entries := range [][]fit.Entry{p.Calendar, p.Held} {
		for i := range entries {
			e := &entries[i]
			if e.Order == h.Order || !e.Overlaps(h.Start.Add(-bearing), h.End.Add(bearing)) {
				continue
			}
			sameDay := e.Start >= midnight && e.Start < next
			if sameDay {
				thatDay++
			}
			if p.Agency {
				continue
			}
			// Any earlier entry of the day may turn out to be the one that the worker sets out from.
			trip := s.travel(e.Place, h.Place)
			if e.Overlaps(h.Start.Add(-trip), h.End.Add(trip)) || (sameDay && e.Start < h.Start && given.Add(trip) > h.Start) {
				return false
			}
		}
	}
	if p.Agency {
		return withinLimit(p, thatDay) && HandsFree(p, h) >= h.Hands
	}
	return withinLimit(p, thatDay) && (!s.Rules.Sees(p, max(s.now, h.Start.Add(-s.Lead))) || given.Add(s.travel(p.Seen, h.Place)) <= h.Start)
}

func withinLimit(p *fit.Provider, others int) bool { return p.DailyLimit == 0 || others < p.DailyLimit }

func (s *Sheet) travel(from, to geo.Point) time.Duration {
	return fit.Travel(from.DistanceTo(to), s.Rules.Speed)
}

// underCap counts the jobs that p will have when the hold's order joins automatic dispatch,
// if work goes as planned. Later holds wait their turn, and so do not count.
func (s *Sheet) underCap(p *fit.Provider, h *fit.Entry) bool {
	limit, live := s.Rules.CapFor(p), p.LiveJobs
	if limit == 0 || !h.Counted || live+len(p.Held) < limit {
		return true
	}
	pooled := max(s.now, h.Start.Add(-s.Lead))
	for i := range p.Calendar {
		if job := &p.Calendar[i]; job.Counted && job.End < pooled {
			live--
		}
	}
	for i := range p.Held {
		if other := &p.Held[i]; other.Counted && other.Order != h.Order && other.Start <= h.Start && other.End >= pooled {
			live++
		}
	}
	return live < limit
}

// HandsFree is the fewest of an agency's people that are free at any moment of an entry, its own order aside.
func HandsFree(p *fit.Provider, during *fit.Entry) int {
	var busy []*fit.Entry
	for _, entries := range [][]fit.Entry{p.Calendar, p.Held, p.Leave} {
		for i := range entries {
			if e := &entries[i]; (e.Kind == fit.LeaveEntry || e.Order != during.Order) && e.Overlaps(during.Start, during.End) {
				busy = append(busy, e)
			}
		}
	}
	type turn struct {
		at    clock.Instant
		hands int
	}
	turns := make([]turn, 0, 2*len(busy))
	for _, e := range busy {
		turns = append(turns, turn{e.Start, e.Hands}, turn{e.End, -e.Hands})
	}
	slices.SortFunc(turns, func(a, b turn) int {
		if a.at != b.at {
			return int(a.at - b.at)
		}
		return a.hands - b.hands
	})
	var now, most int
	for _, t := range turns {
		now += t.hands
		most = max(most, now)
	}
	return p.Hands - most
}
