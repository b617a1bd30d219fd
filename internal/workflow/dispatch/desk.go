package dispatch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/journal"
)

const (
	// MaxMoves is the most that one bulk action may hold.
	MaxMoves = 200
	// longestHold is how far past its latest start an order can be held open.
	longestHold = 24 * time.Hour
)

// Why the desk cannot act.
var (
	ErrNotHeld     = fault.Define(fault.Conflict, "not_held", "The desk is not holding this order back.")
	ErrOtherHolder = fault.Define(fault.Conflict, "other_holder", "This job has changed hands. Look at the order again.")
	ErrBadHold     = fault.Define(fault.Invalid, "bad_hold", "Give a time after {{.from}} and no later than {{.until}}.")
)

// Dispatchers may act on the desk.
var Dispatchers = []actor.Role{actor.Admin, actor.Dispatcher}

// Action is something that a dispatcher does with an order.
type Action string

// The actions.
const (
	// DoOffer asks a provider, who has the usual time to answer.
	DoOffer Action = "offer"
	// DoAssign gives a waiting order to a provider outright.
	DoAssign Action = "assign"
	// DoReassign moves a job that has not started to another provider, or changes nothing.
	DoReassign Action = "reassign"
	// DoWithdraw takes back a job or an offer, and keeps the order on the desk.
	DoWithdraw Action = "withdraw"
	// DoHold keeps an order on the desk, and open past its start.
	DoHold Action = "hold"
	// DoRelease hands an order that the desk holds to the hall and the engine.
	DoRelease Action = "release"
)

// Actions lists them, the default first.
var Actions = []Action{DoOffer, DoAssign, DoReassign, DoWithdraw, DoHold, DoRelease}

var actions = map[Action]struct {
	do     func(*turn, context.Context, Move) error
	logged journal.Action
}{
	DoOffer:    {(*turn).offerByHand, journal.Define("order.offer")},
	DoAssign:   {(*turn).assignByHand, journal.Define("order.assign")},
	DoReassign: {(*turn).reassign, journal.Define("order.reassign")},
	DoWithdraw: {(*turn).withdraw, journal.Define("order.withdraw")},
	DoHold:     {(*turn).hold, journal.Define("order.hold")},
	DoRelease:  {(*turn).releaseByHand, journal.Define("order.release")},
}

// NamesProvider reports whether the action needs someone to give the order to.
func (a Action) NamesProvider() bool { return a == DoOffer || a == DoAssign || a == DoReassign }

// Move is one action on one order. The cap, which is there to stop hoarding, never applies to it.
type Move struct {
	// Action is DoOffer if left out.
	Action   Action
	Order    id.Order
	Provider id.Provider
	// Crew, for an order that takes several people, names the firm's workers in place of Provider, the
	// lead first. Their pay adds up to the job's, or is all left out for equal parts. It cannot be offered.
	Crew []order.Share
	// From, if set, is who the dispatcher believes to have the job. Anyone else keeps it.
	From id.Provider
	// Override sets the provider's preferences aside: see fit.Need.Override.
	Override bool
	// Until is for DoHold.
	Until  clock.Instant
	Reason string
}

func (m Move) claim() claim {
	return claim{provider: m.Provider, crew: m.Crew, via: order.ViaDesk, reach: fit.AnyDistance, override: m.Override, note: m.Reason}
}

// Act carries out a dispatcher's move. Assigning an order again to its provider changes nothing.
func (s *Service) Act(ctx context.Context, who actor.Actor, m Move) (order.State, error) {
	if len(m.Crew) > 0 {
		m.Action, m.Provider = cmp.Or(m.Action, DoAssign), m.Crew[0].Provider
	}
	m.Action = cmp.Or(m.Action, DoOffer)
	err := cmp.Or(
		who.RequireStaffIn(id.CityOf(m.Order), actor.Dispatcher),
		fault.CheckChoice("action", m.Action, Actions...), fault.RequireText("reason", m.Reason, order.MaxNoteChars),
	)
	if len(m.Crew) > 0 {
		err = cmp.Or(err, fault.CheckChoice("action", m.Action, DoAssign, DoReassign), fault.CheckRange("crew", len(m.Crew), 2, catalog.MaxCrew))
	}
	if err == nil && m.Action.NamesProvider() && m.Provider == 0 {
		err = fault.ErrRequired.On("provider_id")
	}
	if err != nil {
		return order.State{}, err
	}
	state, err := s.onDiary(ctx, who, m.Order, func(t *turn) error {
		action := actions[m.Action]
		if err := action.do(t, ctx, m); err != nil {
			return fault.NotFoundAt("provider_id", err)
		}
		return action.logged.Record(ctx, t.tx, who, journal.Deed{City: t.CityID, Subject: int64(t.ID), Detail: m.Reason})
	})
	return s.orHeld(ctx, m.Order, m.Provider, state, err)
}

// Assign is Act for the commonest move.
func (s *Service) Assign(ctx context.Context, who actor.Actor, wanted id.Order, to id.Provider, reason string) (order.State, error) {
	return s.Act(ctx, who, Move{Action: DoAssign, Order: wanted, Provider: to, Reason: reason})
}

// Result is what came of one move among many. Err is nil if it was made.
type Result struct {
	Move  Move
	State order.State
	Err   error
}

// ActOnMany makes each move in turn. One that fails does not stop or undo the others.
func (s *Service) ActOnMany(ctx context.Context, who actor.Actor, moves []Move) ([]Result, error) {
	if err := cmp.Or(who.RequireStaff(actor.Dispatcher), fault.CheckRange("moves", len(moves), 1, MaxMoves)); err != nil {
		return nil, err
	}
	results := make([]Result, len(moves))
	for i, m := range moves {
		state, err := s.Act(ctx, who, m)
		if _, refusal := fault.From(err); err != nil && !refusal {
			s.log.Error("a move in a bulk action", "order", m.Order, "error", err)
		}
		results[i] = Result{Move: m, State: state, Err: err}
	}
	return results, nil
}

func (t *turn) offerByHand(ctx context.Context, m Move) error {
	if err := t.stillOpen(m.Provider); err != nil {
		return err
	}
	return t.offer(ctx, m.claim())
}

func (t *turn) assignByHand(ctx context.Context, m Move) error {
	if err := t.stillOpen(m.Provider); errors.Is(err, errHeld) && !t.hasCrew(m.Crew) {
		return ErrTaken
	} else if err != nil {
		return err
	}
	return t.give(ctx, m.claim())
}

func (t *turn) reassign(ctx context.Context, m Move) error {
	if errors.Is(t.stillOpen(m.Provider), errHeld) && t.hasCrew(m.Crew) {
		return errHeld
	}
	if err := t.Allow(order.GiveBack); err != nil {
		return err
	}
	// Two jobs that change hands in opposite directions must take their locks in one order.
	if _, err := provider.Lock(ctx, t.tx, provider.Ref{City: t.CityID, ID: slices.Min(append(m.claim().people(), t.Providers()...))}); err != nil {
		return err
	}
	if err := t.takeFrom(ctx, m); err != nil {
		return err
	}
	c := m.claim()
	c.handedOn = true
	return t.give(ctx, c)
}

func (t *turn) withdraw(ctx context.Context, m Move) error {
	var err error
	switch {
	case !t.waiting():
		err = t.takeFrom(ctx, m)
	case m.From != 0:
		err = ErrOtherHolder
	default:
		if _, err = t.endOffer(ctx, Withdrawn, ""); err == nil {
			err = t.step(ctx, Pulled, m.Reason, StepDetail{})
		}
	}
	if err != nil {
		return err
	}
	t.park(PulledBack)
	if err := t.holdAgain(ctx); err != nil {
		return err
	}
	return t.save(ctx)
}

// takeFrom is takeBack on a dispatcher's word.
func (t *turn) takeFrom(ctx context.Context, m Move) error {
	if err := t.Allow(order.GiveBack); err != nil {
		return err
	}
	if m.From != 0 && m.From != t.Job.ProviderID {
		return ErrOtherHolder
	}
	had := t.State
	err := t.takeBack(ctx, had.Job.ProviderID, order.ByStaff, m.Reason)
	if err == nil && had.Job.Late(t.tx.Now) {
		err = Penalise(ctx, t.tx, t.city, had, had.Job.ProviderID, provider.LateStart)
	}
	if err != nil {
		return err
	}
	// Those of a crew who stay on have not had it taken from them.
	staying := slices.DeleteFunc(m.claim().people(), func(p id.Provider) bool { return !slices.Contains(had.Providers(), p) })
	t.wait.Asked.Declined = slices.DeleteFunc(t.wait.Asked.Declined, func(p id.Provider) bool { return slices.Contains(staying, p) })
	return t.tellOfLoss(ctx, had, notify.TakenBack, staying)
}

func (t *turn) releaseByHand(ctx context.Context, m Move) error {
	switch {
	case !t.wait.Desk.Exclusive():
		return ErrNotHeld
	case t.wait.Desk == ForReview && t.wait.Mode == catalog.Manual:
		t.park(ByRule)
	default:
		if t.release(); t.wait.Urgent {
			t.park(ShortOfTime)
		}
	}
	if err := t.step(ctx, Released, m.Reason, StepDetail{Desk: t.wait.Desk}); err != nil {
		return err
	}
	return t.save(ctx)
}
