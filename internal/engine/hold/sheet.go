// Package hold decides where time is kept for orders that have no job yet. It is pure, and
// listing a slot, booking it and claiming a job all ask it, so they cannot disagree.
//
// A hold is a promise that the engine could give its order to that provider. Taking
// one hold off a calendar never breaks another, and adding any entry is allowed only
// together with moves for every hold that it would break.
package hold

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/engine/fit"
)

// Policy is what a city's settings say of when, and from how far, the engine gives out work.
type Policy struct {
	Rules fit.Rules
	// Steps are the distances through which its search widens.
	Steps []geo.Km
	// Lead is how long before its start an order joins automatic dispatch.
	Lead time.Duration
	// Answer is the time that a provider may take over an offer.
	Answer time.Duration
	// Yielding drops a hold that cannot be moved, unless its customer asked for that provider.
	Yielding bool
}

// Directory finds a city's providers. What it returns is never changed.
type Directory struct {
	// Find returns nil for one who is not known.
	Find func(id.Provider) *fit.Provider
	// Near lists those who could set out for need from within a distance.
	Near func(need *fit.Need, within geo.Km) []*fit.Provider
}

// Sheet is a working copy of a city's calendars, for deciding about one order. That order's
// own job and holds are left out of it.
type Sheet struct {
	Policy
	now       clock.Instant
	subject   id.Order
	directory Directory
	known     map[id.Provider]*fit.Provider
	rings     map[ring][]id.Provider
}

// ring is one step of a search around a place, on one day.
type ring struct {
	place    geo.Point
	skill    id.Item
	midnight clock.Instant
	within   geo.Km
}

// NewSheet begins a decision about subject, which is 0 for an order that is not yet placed.
func NewSheet(policy Policy, directory Directory, subject id.Order, now clock.Instant) *Sheet {
	return &Sheet{Policy: policy, now: now, subject: subject, directory: directory, known: map[id.Provider]*fit.Provider{}, rings: map[ring][]id.Provider{}}
}

// Know replaces what the directory says of a provider.
func (s *Sheet) Know(p *fit.Provider) {
	own := func(e fit.Entry) bool { return e.Order == s.subject }
	job := slices.IndexFunc(p.Calendar, own)
	if job >= 0 || slices.ContainsFunc(p.Held, own) {
		if p = new(*p); job >= 0 && p.Calendar[job].Counted {
			p.LiveJobs--
		}
		p.Calendar, p.Held = slices.DeleteFunc(slices.Clone(p.Calendar), own), slices.DeleteFunc(slices.Clone(p.Held), own)
	}
	s.known[p.ID] = p
}

// Provider is one as the sheet has them, or nil.
func (s *Sheet) Provider(wanted id.Provider) *fit.Provider {
	if s.known[wanted] == nil {
		if p := s.directory.Find(wanted); p != nil {
			s.Know(p)
		}
	}
	return s.known[wanted]
}

// candidates lists who might hold work on the day of start, nearest ring first. Within a ring
// specialists come first, which keeps all-rounders free for what only they can do.
func (s *Sheet) candidates(work fit.Order, start clock.Instant) iter.Seq[id.Provider] {
	return func(yield func(id.Provider) bool) {
		midnight, next := start.Day(s.Rules.Zone)
		for step, within := range s.Steps {
			key := ring{work.Place, work.Skill, midnight, within}
			if _, searched := s.rings[key]; !searched {
				s.rings[key] = s.search(key, next, s.Steps[:step])
			}
			for _, p := range s.rings[key] {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func (s *Sheet) search(r ring, nextMidnight clock.Instant, nearer []geo.Km) []id.Provider {
	seen := map[id.Provider]bool{}
	for _, within := range nearer {
		for _, p := range s.rings[ring{r.place, r.skill, r.midnight, within}] {
			seen[p] = true
		}
	}
	type ranked struct {
		id     id.Provider
		skills int
		km     geo.Km
	}
	var found []ranked
	wholeDay := fit.Order{Place: r.place, Earliest: r.midnight, Latest: nextMidnight}
	for _, p := range s.directory.Near(s.Rules.Need(wholeDay), r.within) {
		if !seen[p.ID] && slices.Contains(p.Skills, r.skill) {
			found = append(found, ranked{p.ID, len(p.Skills), p.Home.DistanceTo(r.place)})
		}
	}
	slices.SortFunc(found, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.skills, b.skills), cmp.Compare(a.km, b.km), cmp.Compare(a.id, b.id))
	})
	ids := make([]id.Provider, len(found))
	for i, p := range found {
		ids[i] = p.id
	}
	return ids
}
