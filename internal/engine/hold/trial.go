package hold

import (
	"maps"
	"slices"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/engine/fit"
)

// Move takes a hold to another provider or time. With nobody to go to, it drops one that was
// no promise any more.
type Move struct {
	Hold     fit.Entry
	From, To id.Provider
	Start    clock.Instant
}

// trial is a sheet with changes that may yet be thrown away.
type trial struct {
	*Sheet
	changed map[id.Provider]*fit.Provider
	moves   []Move
}

func (s *Sheet) try() *trial { return &trial{Sheet: s, changed: map[id.Provider]*fit.Provider{}} }

func (t *trial) fork() *trial {
	return &trial{t.Sheet, maps.Clone(t.changed), slices.Clip(t.moves)}
}

func (t *trial) provider(wanted id.Provider) *fit.Provider {
	if p := t.changed[wanted]; p != nil {
		return p
	}
	return t.Provider(wanted)
}

// displaced is a hold that has been lifted off a calendar.
type displaced struct {
	hold fit.Entry
	from id.Provider
	// promised is false if it was broken already.
	promised bool
}

// enter adds e to a calendar, and lifts off the holds that it breaks.
func (t *trial) enter(before *fit.Provider, e fit.Entry) (lifted []displaced) {
	p := new(*before)
	if e.Kind == fit.HoldEntry {
		p.Held = fit.Inserted(p.Held, e)
	} else if p.Calendar = fit.Inserted(p.Calendar, e); e.Counted {
		p.LiveJobs++
	}
	t.changed[p.ID] = p
	// Where either of two could make way, it is the one that may move.
	for _, pinned := range []bool{false, true} {
		for _, h := range before.Held {
			if pinned != (h.Work.Wanted == p.ID) {
				continue
			}
			near := h.Overlaps(e.Start.Add(-bearing), e.End.Add(bearing))
			if (near && !t.hasRoom(p, &h, 0)) || (!near && !t.underCap(p, &h)) {
				p.Held = without(p.Held, h)
				lifted = append(lifted, displaced{h, p.ID, (pinned || !t.Yielding) && t.Keeps(before, h)})
			}
		}
	}
	return lifted
}

func without(held []fit.Entry, h fit.Entry) []fit.Entry {
	return slices.DeleteFunc(slices.Clone(held), func(other fit.Entry) bool { return other.Order == h.Order })
}

// resettle finds each lifted hold a new place. It returns the first promise that it cannot keep.
func (t *trial) resettle(lifted []displaced) (stuck *displaced) {
	for i, d := range lifted {
		move := Move{Hold: d.hold, From: d.from}
		if move.To, move.Start = t.relocate(d); move.To == 0 && d.promised {
			return &lifted[i]
		}
		t.moves = append(t.moves, move)
	}
	return nil
}

func (t *trial) relocate(d displaced) (to id.Provider, start clock.Instant) {
	work := *d.hold.Work
	need := t.Rules.Uncapped().Need(work)
	for start := range need.Starts() {
		h, one := holdFor(work, start), need.At(start)
		h.ID = d.hold.ID
		if t.keep(d.from, h, one, 0, fit.AnyDistance) {
			return d.from, start
		}
		// A customer who asked for someone keeps them, for as long as they can come.
		if work.Wanted == d.from && d.promised {
			continue
		}
		for p := range t.candidates(work, start) {
			if t.keep(p, h, one, 0, t.reach()) {
				return p, start
			}
		}
	}
	return 0, 0
}

func (s *Sheet) reach() geo.Km { return slices.Max(s.Steps) }

func holdFor(work fit.Order, start clock.Instant) fit.Entry {
	h := work.Entry(start)
	h.Kind, h.Work = fit.HoldEntry, &work
	return h
}

// keep puts a hold on a provider, if that is a promise and breaks no other.
func (t *trial) keep(wanted id.Provider, h fit.Entry, need *fit.Need, ready clock.Instant, reach geo.Km) bool {
	p := t.provider(wanted)
	if p == nil || inCrew(p, h) || !t.promises(p, h, need, ready, reach) {
		return false
	}
	if len(t.enter(p, h)) > 0 {
		t.changed[wanted] = p
		return false
	}
	return true
}

// inCrew reports whether p already holds a place in the same order's crew.
func inCrew(p *fit.Provider, h fit.Entry) bool {
	return slices.ContainsFunc(p.Held, func(other fit.Entry) bool { return other.Order == h.Order })
}

// push is keep for a provider whose other holds are in the way, and can all be moved.
func (t *trial) push(p *fit.Provider, h fit.Entry, ready clock.Instant) bool {
	attempt := t.fork()
	lifted := attempt.enter(p, h)
	if !attempt.hasRoom(attempt.changed[p.ID], &h, ready) || attempt.resettle(lifted) != nil {
		return false
	}
	*t = *attempt
	return true
}
