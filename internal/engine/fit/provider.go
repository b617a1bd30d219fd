// Package fit decides whether a provider can take an order, and when. It is pure,
// and the hall, the engine and the claim all ask it, so they cannot disagree.
package fit

import (
	"slices"
	"sort"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/wage"
)

// Provider is a worker or an agency, as far as dispatch cares.
type Provider struct {
	ID     id.Provider
	City   id.City
	Agency bool
	Home   geo.Point
	// Radius is how far from home they work; 0 is no limit.
	Radius    geo.Km
	Skills    []id.Item
	Hours     Hours
	Accepting bool
	// Frozen, Uncertified and NoArea each keep every order away.
	Frozen, Uncertified, NoArea bool
	// ExpiresAt is when the certificate runs out; 0 is never.
	ExpiresAt clock.Instant
	// DailyLimit is the most jobs in one day; 0 is no limit.
	DailyLimit int
	Rating     float64
	Rate       wage.Rate
	// Hands is how many people an agency lists.
	Hands int
	// LiveJobs counts jobs taken and not yet finished or cancelled, other than regular visits.
	LiveJobs  int
	LastJobAt clock.Instant
	// Seen is where a worker last said that they were, at SeenAt.
	Seen   geo.Point
	SeenAt clock.Instant
	// SuspendedUntil is when a penalty freeze ends.
	SuspendedUntil clock.Instant
	Demerits       Demerits
	// Offered is set while an offer waits for their answer.
	Offered bool
	// Calendar has the jobs, Held the holds and Leave the time off, each sorted by start.
	Calendar, Held, Leave []Entry
}

// Unready gives the first thing, if there is one, that must be put right before p takes any order.
func (p *Provider) Unready(now clock.Instant) Reason {
	switch barred := p.barred(now); {
	case barred != Fits:
		return barred
	case len(p.Skills) == 0:
		return LacksSkill
	case p.NoArea:
		return NoArea
	case !p.Accepting:
		return NotAccepting
	default:
		return Fits
	}
}

// barred is what only staff can put right.
func (p *Provider) barred(now clock.Instant) Reason {
	switch {
	case p.Frozen:
		return Frozen
	case p.Uncertified:
		return NotCertified
	case p.ExpiresAt != 0 && now >= p.ExpiresAt:
		return Expired
	case now < p.SuspendedUntil:
		return Suspended
	default:
		return Fits
	}
}

// EntryKind says what occupies a stretch of a calendar.
type EntryKind string

// A job as planned, time kept for an order that has no job yet, and time off.
const (
	JobEntry   EntryKind = "job"
	HoldEntry  EntryKind = "hold"
	LeaveEntry EntryKind = "leave"
)

// Entry is a stretch of time that a provider has promised, at a place.
type Entry struct {
	ID         id.Calendar
	Kind       EntryKind
	Order      id.Order
	Start, End clock.Instant
	Place      geo.Point
	// Hands is how many of an agency's people it takes. Leave with none is the whole provider's.
	Hands int
	// Counted is set for a job among LiveJobs, and for a hold that will become one.
	Counted bool
	// Work is what a hold is for.
	Work *Order
}

// Overlaps reports whether any of the entry lies between two times.
func (e *Entry) Overlaps(from, until clock.Instant) bool { return e.Start < until && from < e.End }

// Entry is the order's job, if it starts then.
func (o Order) Entry(start clock.Instant) Entry {
	return Entry{
		Kind: JobEntry, Order: o.ID, Start: start, End: start.Add(o.Minutes.Duration()), Place: o.Place,
		Hands: max(1, o.Crew), Counted: !o.Regular,
	}
}

// Inserted is a copy of entries, which are sorted by start, with one more.
func Inserted(entries []Entry, e Entry) []Entry {
	at := sort.Search(len(entries), func(i int) bool { return entries[i].Start >= e.Start })
	return slices.Concat(entries[:at], []Entry{e}, entries[at:])
}

// Away finds time off of the whole provider between two times, or is nil.
func (p *Provider) Away(from, until clock.Instant) *Entry {
	for i := range p.Leave {
		if leave := &p.Leave[i]; leave.Hands == 0 && leave.Overlaps(from, until) {
			return leave
		}
	}
	return nil
}

// Holds reports whether the provider has the job for an order. Time that is only held for it does not count.
func (p *Provider) Holds(order id.Order) bool {
	return slices.ContainsFunc(p.Calendar, func(e Entry) bool { return e.Kind == JobEntry && e.Order == order })
}

// With is a copy of the provider that has one more job.
func (p *Provider) With(o Order, start clock.Instant) *Provider {
	booked := *p
	booked.Calendar = Inserted(p.Calendar, o.Entry(start))
	return &booked
}

// AtWork reports whether a worker is, as planned, in the middle of a job.
func (p *Provider) AtWork(now clock.Instant) bool {
	begun := p.startingBefore(now + 1)
	return !p.Agency && begun > 0 && p.Calendar[begun-1].End > now
}

// Between is the entries that start from one time up to another.
func (p *Provider) Between(from, until clock.Instant) []Entry {
	return p.Calendar[p.startingBefore(from):p.startingBefore(until)]
}

// startingBefore counts the entries that start before at.
func (p *Provider) startingBefore(at clock.Instant) int {
	return sort.Search(len(p.Calendar), func(i int) bool { return p.Calendar[i].Start >= at })
}
