package dispatch

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/engine/hold"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/gate"
)

// claim is a decision to give or offer an order to a provider, not yet checked against rows.
type claim struct {
	provider id.Provider
	// crew, for a job shared among workers, has them all with the provider first. Without pay each gets what their terms give.
	crew []order.Share
	// standIn is the one of them who is new, if the crew is keeping a job at the pay that it had.
	standIn id.Provider
	via     order.Via
	// reach limits the trip to the job.
	reach geo.Km
	// start, if set, is the one that a plan needs.
	start clock.Instant
	// alsoPlanned is for the trail of a draft's line.
	alsoPlanned int
	// override sets the provider's preferences aside.
	override bool
	// rough goes with override, and sets aside the travel that is only guessed.
	rough roughPlaces
	// accepting is the offer that this claim takes up, if any. Its start and pay stand.
	accepting Offer
	// handedOn is set when the job comes straight from another provider.
	handedOn bool
	note     string
	trail    Trail
}

var (
	// errHeld means that the claim's own provider already has the job.
	errHeld = errors.New("the provider already holds this order")
	// errNotDue means that the engine was overtaken by the desk, or by an offer.
	errNotDue = errors.New("the order is not due an attempt")
)

// proposed is a claim with what it was decided on.
type proposed struct {
	claim
	board   *board
	city    catalog.City
	decided *ticket
	who     actor.Actor
}

// contend takes a claim through the gate, which spares the database all but one of
// the rivals for an order.
func (s *Service) contend(ctx context.Context, p proposed) (state order.State, err error) {
	entry := s.gate.Enter(ctx, "grab:"+p.decided.work.ID.String()+":"+strconv.FormatInt(p.decided.version, 10))
	switch {
	case entry.State == gate.Busy:
		return order.State{}, ErrBusy
	case entry.State == gate.Taken && entry.Winner == p.provider.String():
		return order.State{}, errHeld
	case entry.State == gate.Taken:
		return order.State{}, ErrTaken
	case p.via == order.ViaGrab:
		state, err = s.commitGrab(ctx, p)
	default:
		state, err = s.commit(ctx, p, (*turn).give)
	}
	if err != nil {
		s.gate.Release(ctx, entry)
		return order.State{}, err
	}
	s.gate.Settle(ctx, entry, p.provider.String())
	return state, nil
}

// commit carries out what was decided on the board, if the order is still as it was then.
func (s *Service) commit(ctx context.Context, p proposed, act func(*turn, context.Context, claim) error) (order.State, error) {
	state, err := db.WriteValue(ctx, s.db, func(tx *db.Tx) (order.State, error) {
		if p.via == order.ViaAuto {
			if err := tx.LimitLockWaits(ctx, lockPatience); err != nil {
				return order.State{}, err
			}
		}
		t, err := begin(ctx, tx, p.city, p.who, p.decided.work.ID)
		if t.board = p.board; err == nil {
			err = p.stands(t)
		}
		if err == nil {
			err = act(t, ctx, p.claim)
		}
		return t.State, err
	})
	if err != nil {
		// The board allowed what the rows did not, so it is behind.
		p.board.markOrder(p.decided.work.ID)
		p.board.markProvider(p.provider)
	}
	return state, err
}

// stands refuses unless the locked order is as it was when p was decided.
func (p *proposed) stands(t *turn) error {
	switch err := t.stillOpen(p.provider); {
	case err != nil:
		return err
	case t.Version != p.decided.version:
		return ErrBusy
	case p.via == order.ViaGrab && !t.wait.InHall:
		return notEligible(NotInHall)
	case p.via == order.ViaAuto && t.wait.AttemptAt > t.tx.Now:
		return errNotDue
	default:
		return nil
	}
}

func (t *turn) stillOpen(to id.Provider) error {
	switch {
	case t.waiting():
		return nil
	case t.Status == order.Unpaid:
		return t.Allow(order.Assign)
	case t.Job.ProviderID == to && t.Status != order.Closed:
		return errHeld
	default:
		return ErrTaken
	}
}

// match is a claim that has passed every check, under the locks of all whom it touches.
type match struct {
	*sitting
	provider *fit.Provider
	rules    fit.Rules
	plan     hold.Plan
	trail    Trail
	// bonus is what these people get on top of their share.
	bonus     money.Fen
	returning returning
}

// check trusts nothing that was decided outside the transaction, and writes nothing. The
// provider may set out at setsOut.
func (t *turn) check(ctx context.Context, c claim, lock locker, setsOut clock.Instant) (m match, err error) {
	people, work := c.people(), t.work()
	m = match{sitting: t.sit(), rules: t.rulesFor(c.via), trail: c.trail}
	err = m.lock(ctx, lock, people...)
	if db.IsLockTimeout(err) {
		return m, unfit{err, Locked}
	}
	if err == nil && len(c.crew) > 0 {
		work, err = work.OneOfCrew(), m.checkCrew(people, t.CrewSize)
	}
	if err != nil {
		return m, err
	}
	if start := cmp.Or(c.accepting.StartAt, c.start); start != 0 {
		work = work.At(start)
	}
	setAside := map[id.Provider][]fit.Reason{}
	ask := func(need *fit.Need, p *fit.Provider) (verdict fit.Verdict) {
		if c.override {
			return c.rough.check(need, p, func(need *fit.Need, p *fit.Provider) fit.Verdict {
				verdict, setAside[p.ID] = need.Override(p, setsOut)
				return verdict
			})
		}
		if verdict = need.Check(p, setsOut, c.reach); verdict.Reason == fit.Fits && c.via == order.ViaAuto && c.accepting.ID == 0 && !c.trail.Wanted {
			verdict.Reason = t.wait.Asked.passesOver(p, t.wait.BonusFen)
		}
		return verdict
	}
	if m.plan, err = m.decide(ctx, func() hold.Plan { return m.Admit(m.rules.Need(work), people, ask) }); err != nil {
		return m, err
	}
	if !m.plan.Possible() {
		return m, c.blame(m.plan.Unfit, refuse(m.plan.Verdict, m.rules, m.Provider(m.plan.Unfit)))
	}
	if m.returning, err = returningTo(ctx, t.tx, t.Order); err != nil {
		return m, err
	}
	m.bonus = t.wait.BonusFen - m.returning.unpaid(t.Order, people...)
	for _, p := range people {
		m.trail.Overridden = append(m.trail.Overridden, setAside[p]...)
	}
	if m.provider = m.Provider(c.provider); len(m.trail.Shortlist) == 0 {
		m.trail.Shortlist = []Candidate{candidateOf(t.city, m.provider, m.plan.Verdict, t.tx.Now)}
		m.trail.Shortlist[0].AlsoPlanned = c.alsoPlanned
	}
	return m, nil
}

func (t *turn) rulesFor(via order.Via) fit.Rules {
	if via == order.ViaDesk {
		return t.city.Rules().Uncapped()
	}
	return t.city.Rules()
}

// give is the one way that an order gets a job. If it refuses, it has changed nothing of the order.
func (t *turn) give(ctx context.Context, c claim) error {
	return t.tx.Pipeline(ctx, func() error {
		if err := t.award(ctx, c); err != nil {
			return err
		}
		return t.leave(ctx)
	})
}

// award is give, for a caller who sees to all that leave does.
func (t *turn) award(ctx context.Context, c claim) error {
	m, err := t.check(ctx, c, provider.LockForJob, t.tx.Now)
	if err != nil {
		return err
	}
	if c.accepting.ID != 0 {
		if _, err := t.endOffer(ctx, Accepted, ""); err != nil {
			return err
		}
	}
	job := order.Job{
		CityID: t.CityID, ID: id.Next[id.Job](t.tx.IDs), OrderID: t.ID, ProviderID: c.provider, Via: c.via, Regular: t.SeriesID != 0,
		StartAt: m.plan.Start, EndAt: m.plan.Entry.End,
		SpeedKmh: m.rules.Speed, ClaimedVersion: m.locked[c.provider].Version, ClaimedAt: t.tx.Now,
	}
	if !job.Regular {
		job.Cap = int64(m.rules.CapFor(m.provider))
	}
	if t.Shares, err = t.fixPay(c, m, &job); err != nil {
		return err
	}
	t.Job = job
	if err := t.assign(ctx, c, m); err != nil {
		return err
	}
	m.trail.Offer, m.trail.Assistants = c.accepting.ID, t.Assistants()
	return t.decide(ctx, c, Given, m.trail)
}

func (t *turn) assign(ctx context.Context, c claim, m match) (err error) {
	change := order.Change{Action: order.Assign, Who: t.who, Cause: order.Cause(c.via), Note: c.note}
	if m.provider.Agency {
		change.Action = order.AssignAgency
	}
	t.State, err = order.Apply(ctx, t.tx, t.State, change)
	if err == nil && !m.provider.Agency {
		err = t.SetWorkers(ctx, t.tx)
	}
	if err == nil {
		err = Tell(ctx, t.tx, t.who, t.State, notify.Assigned, t.Standing(t.Job.PayFen))
	}
	if err == nil {
		err = t.briefHolders(ctx, c)
	}
	if err == nil && max(t.LatestAt, t.OpenUntilAt) > t.EarliestAt && t.city.Settings.LastReminderMinutes > 0 {
		err = t.RetimeReminder(ctx, t.tx)
	}
	if err != nil {
		return err
	}
	return m.carryOut(ctx, m.plan, t.Job.ID)
}

// orHeld answers a provider who asks again for a job that they have with that job.
func (s *Service) orHeld(ctx context.Context, wanted id.Order, p id.Provider, state order.State, err error) (order.State, error) {
	if !errors.Is(err, errHeld) {
		return state, err
	}
	if state, err = order.Load(ctx, s.db.Reader(), wanted); err != nil {
		return order.State{}, err
	}
	if state.Job.ProviderID != p || state.Status == order.Closed {
		return order.State{}, ErrTaken
	}
	return state, nil
}
