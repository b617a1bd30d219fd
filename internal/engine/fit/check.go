package fit

import (
	"math"
	"slices"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
)

// Reason names the filter that dropped a provider.
type Reason string

// The filters. Fits means that none did.
const (
	Fits          Reason = ""
	OtherCity     Reason = "other_city"
	Frozen        Reason = "frozen"
	NotCertified  Reason = "not_certified"
	Expired       Reason = "certificate_expired"
	Suspended     Reason = "penalty_freeze"
	Blocked       Reason = "blocked"
	TooFewHands   Reason = "too_few_hands"
	OnLeave       Reason = "on_leave"
	Declined      Reason = "declined"
	NoArea        Reason = "no_area"
	NotAccepting  Reason = "not_accepting"
	LacksSkill    Reason = "lacks_skill"
	OutsideRadius Reason = "outside_radius"
	AtCap         Reason = "at_cap"
	PastExpiry    Reason = "past_expiry"
	OffHours      Reason = "off_hours"
	DailyLimit    Reason = "daily_limit"
	Clash         Reason = "clash"
	TooLate       Reason = "too_late"
	TooFar        Reason = "too_far"
)

// KeepsHold is for someone who fits, but whose time is held for a booking that nobody else could take.
const KeepsHold Reason = "keeps_hold"

// The engine also passes over these, among those who fit.
const (
	MissedOffer Reason = "missed_offer"
	HoldsOffer  Reason = "holds_offer"
)

// Reasons lists the filters in the order in which they apply.
var Reasons = []Reason{
	OtherCity, Frozen, NotCertified, Expired, Suspended, LacksSkill, NoArea, Blocked, TooFewHands, Declined, OutsideRadius, NotAccepting, AtCap,
	PastExpiry, OffHours, OnLeave, DailyLimit, Clash, TooLate, TooFar, KeepsHold, MissedOffer, HoldsOffer,
}

// AnyDistance puts no limit on the trip to the job.
const AnyDistance = geo.Km(math.MaxFloat64)

// OpeningIdle is the idle time counted before a day's first job.
const OpeningIdle = 30 * time.Minute

// Verdict is the answer for one provider.
type Verdict struct {
	Reason Reason
	// Start is the earliest that works.
	Start clock.Instant
	// Trip is the distance from the day's previous job, or else from home. A fresh position
	// replaces either, unless a job comes between.
	Trip     geo.Km
	FromSeen bool
	// Idle is the wait since the day's previous job, or else OpeningIdle.
	Idle time.Duration
	// JobsThatDay and Booked count jobs on the day of Start, finished ones too.
	JobsThatDay int
	Booked      time.Duration
	// Usual is set for the customer's usual provider.
	Usual bool
	// ClashesWith is what stands in the way, when the reason is Clash, OnLeave or KeepsHold.
	ClashesWith *Entry
}

// Check finds the earliest start at which p, given the job now, could do it with a
// trip of at most reach. Failing that, it gives the reason of the start that got
// through the most filters.
func (n *Need) Check(p *Provider, now clock.Instant, reach geo.Km) Verdict {
	switch barred := p.barred(now); {
	case p.City != n.City:
		return Verdict{Reason: OtherCity}
	case barred != Fits:
		return Verdict{Reason: barred}
	case !slices.Contains(p.Skills, n.Skill):
		return Verdict{Reason: LacksSkill}
	case p.NoArea:
		return Verdict{Reason: NoArea}
	case slices.Contains(n.Blocked, p.ID):
		return Verdict{Reason: Blocked}
	case n.Crew > max(1, p.Hands), n.InCrew && p.Agency:
		return Verdict{Reason: TooFewHands}
	case slices.Contains(n.Declined, p.ID):
		return Verdict{Reason: Declined}
	}
	fromHome := p.Home.DistanceTo(n.Place)
	if p.Radius > 0 && fromHome > p.Radius {
		return Verdict{Reason: OutsideRadius}
	}
	// Someone who wants no new orders still keeps their own regulars.
	if blocked := n.Rules.Blocks(p); blocked != Fits && (!n.Regular || (blocked != AtCap && n.Wanted != p.ID)) {
		return Verdict{Reason: blocked}
	}
	var best Verdict
	var busyUntil clock.Instant
	for _, s := range n.starts {
		if s.at < busyUntil {
			continue
		}
		verdict := n.checkStart(p, s, fromHome, now, reach)
		if verdict.Reason == Fits {
			return verdict
		}
		if slices.Index(Reasons, verdict.Reason) > slices.Index(Reasons, best.Reason) {
			best = verdict
		}
		if verdict.Reason == Clash {
			busyUntil = verdict.ClashesWith.End
		}
	}
	return best
}

func (n *Need) checkStart(p *Provider, s start, fromHome geo.Km, now clock.Instant, reach geo.Km) Verdict {
	if p.ExpiresAt != 0 && s.end > p.ExpiresAt {
		return Verdict{Reason: PastExpiry}
	}
	if !p.Hours.covers(s.onWall[0]) || !p.Hours.covers(s.onWall[1]) {
		return Verdict{Reason: OffHours}
	}
	if leave := p.Away(s.at, s.end); leave != nil {
		return Verdict{Reason: OnLeave, ClashesWith: leave}
	}
	thatDay := p.Between(s.dayFrom, s.dayUntil)
	if p.DailyLimit > 0 && len(thatDay) >= p.DailyLimit {
		return Verdict{Reason: DailyLimit}
	}
	v := Verdict{Start: s.at, Trip: fromHome, Idle: OpeningIdle, JobsThatDay: len(thatDay), Usual: n.Usual != 0 && n.Usual == p.ID}
	// An agency has many people, so its jobs may overlap.
	if !p.Agency {
		v.FromSeen = now >= s.dayFrom && n.Rules.Sees(p, now)
		next := p.startingBefore(s.at)
		if next > 0 {
			previous := &p.Calendar[next-1]
			onward, inTime := n.reachable(previous.Place, n.Place, s.at.Sub(previous.End))
			if !inTime {
				return Verdict{Reason: Clash, ClashesWith: previous}
			}
			if previous.Start >= s.dayFrom {
				v.Trip, v.Idle = onward, s.at.Sub(previous.End)
			}
			v.FromSeen = v.FromSeen && previous.End <= p.SeenAt
		}
		if next < len(p.Calendar) {
			following := &p.Calendar[next]
			if _, inTime := n.reachable(n.Place, following.Place, following.Start.Sub(s.end)); !inTime {
				return Verdict{Reason: Clash, ClashesWith: following}
			}
		}
	}
	if v.FromSeen {
		v.Trip = p.Seen.DistanceTo(n.Place)
	}
	// Nobody sets out before being given the job.
	if Travel(v.Trip, n.Rules.Speed) > s.at.Sub(now) {
		return Verdict{Reason: TooLate}
	}
	if v.Trip > reach {
		return Verdict{Reason: TooFar}
	}
	for i := range thatDay {
		v.Booked += thatDay[i].End.Sub(thatDay[i].Start)
	}
	return v
}

// Obstacle is Check for a job that p already has and that is to last longer: only time off
// and the next job stand in its way. The job itself must not be on p's calendar.
func (n *Need) Obstacle(p *Provider) Verdict {
	s := n.starts[0]
	if leave := p.Away(s.at, s.end); leave != nil {
		return Verdict{Reason: OnLeave, ClashesWith: leave}
	}
	if next := p.startingBefore(s.at); !p.Agency && next < len(p.Calendar) {
		following := &p.Calendar[next]
		if _, inTime := n.reachable(n.Place, following.Place, following.Start.Sub(s.end)); !inTime {
			return Verdict{Reason: Clash, ClashesWith: following}
		}
	}
	return Verdict{Start: s.at}
}

func (n *Need) reachable(from, to geo.Point, within time.Duration) (geo.Km, bool) {
	if within < 0 {
		return 0, false
	}
	distance := from.DistanceTo(to)
	return distance, Travel(distance, n.Rules.Speed) <= within
}
