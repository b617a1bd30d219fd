package order

import (
	"cmp"
	"context"
	"fmt"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/stale"
)

// MaxNoteChars limits what a person may type as a reason or a note.
const MaxNoteChars = 500

// MaxExternalIDChars limits an order's id in the file or system that it came from.
const MaxExternalIDChars = 64

// ErrExists refuses a second order with one external id in a city.
var ErrExists = fault.Define(fault.Conflict, "order_exists", "There is already an order with the id {{.id}}.")

// ErrWrongState refuses an action that the table of states does not allow.
var ErrWrongState = fault.Define(fault.Conflict, "wrong_state", "This cannot be done while the order is {{.status}}.")

// Cause is why an action happened, where the action alone does not say.
type Cause string

// The causes. An assignment's cause is its Via, and an alarm's is the Alarm.
const (
	PaymentTimeout Cause = "payment_timeout"
	NobodyFound    Cause = "nobody_found"
	Requested      Cause = "requested"
	ByStaff        Cause = "by_staff"
	ForProvider    Cause = "for_provider"
	NotPayable     Cause = "not_payable"
	// OnArrival is for a position that came from the worker's phone.
	OnArrival Cause = "on_arrival"
	// SeriesStopped calls off a visit that was skipped, or whose series paused or ended.
	SeriesStopped Cause = "series_stopped"
)

// Why a job leaves its provider, beside ByStaff.
const (
	GivenBack Cause = "given_back"
	OnLeave   Cause = "on_leave"
	Frozen    Cause = "frozen"
	Blocked   Cause = "blocked"
	// Moved is for a provider who was not free at the new time or place.
	Moved Cause = "moved"
)

// Change is who did what, and why.
type Change struct {
	Action Action
	Who    actor.Actor
	Cause  Cause
	Note   string
	// At, if set, is when a job really started or finished.
	At clock.Instant
}

// Create stores a new order, whose number has been drawn, with its lines and contact.
func Create(ctx context.Context, tx *db.Tx, o Order, lines []Line, contact Contact, who actor.Actor) (State, error) {
	o.Status, o.Version, o.CreatedAt = unplaced, 0, tx.Now
	change := Change{Action: Place, Who: who}
	if o.OwingFen() == 0 || o.Terms == AfterService {
		change.Action = PlaceSettled
	}
	state, err := Apply(ctx, tx, State{Order: o}, change)
	if err != nil {
		return State{}, err
	}
	if err := o.insertLines(ctx, tx, 0, lines); err != nil {
		return State{}, err
	}
	contact.CityID, contact.OrderID = o.CityID, o.ID
	return state, New(tx).insertContact(ctx, insertContactParams(contact))
}

// Apply is the only way that an order or a job changes. It moves them through the
// table of states, writes the event and sets the next deadline, so that none of the
// three can be forgotten.
//
// The state comes from Lock. The caller first sets on it whatever else changes: the
// amounts paid, waived and refunded, the alarm, how long it is held open or may stay unpaid, a new job without a status, or the
// provider's version at which a job ends. Only an action that changes what was booked stores
// the times, place and price.
func Apply(ctx context.Context, tx *db.Tx, s State, change Change) (State, error) {
	from := s.stage()
	to, allowed := from.after(change.Action)
	if !allowed {
		return State{}, s.Allow(change.Action)
	}
	s.moveTo(to, tx.Now, cmp.Or(change.At, tx.Now))
	err := s.write(ctx, tx, from)
	if err == nil && change.Action.amends() {
		err = s.amend(ctx, tx)
	}
	if err != nil {
		return State{}, err
	}
	err = New(tx).insertEvent(ctx, insertEventParams{
		CityID: s.CityID, OrderID: s.ID, Version: s.Version, Action: change.Action, ActorRole: change.Who.Role,
		AccountID: change.Who.Account, Cause: change.Cause, Note: change.Note, HappenedAt: tx.Now, Snapshot: s.snapshot(),
	})
	if err != nil {
		return State{}, err
	}
	if err := s.emit(ctx, tx, change, from); err != nil {
		return State{}, err
	}
	if err := s.markStale(ctx, tx, from); err != nil {
		return State{}, err
	}
	s.announce(tx, from.order == Dispatching || to.order == Dispatching)
	if to.job == JobCancelled {
		s.Job, s.Shares = Job{}, nil
	}
	return s, s.ScheduleDeadline(ctx, tx)
}

// CountsAt is when figures take an order to have ended: with its job, if it had one, even if it was closed later.
func (s State) CountsAt() clock.Instant { return cmp.Or(s.Job.EndedAt, s.EndedAt) }

// markStale has the figures corrected for the time at which an ended order counts.
func (s State) markStale(ctx context.Context, tx *db.Tx, from stage) error {
	if !s.Status.Ended() {
		return nil
	}
	at := s.CountsAt()
	if (from.order == Completed) != (s.Status == Completed) {
		// This also changes which of the customer's later orders were their first and second.
		return stale.Mark(ctx, tx, s.CityID, at, tx.Now)
	}
	return stale.Mark(ctx, tx, s.CityID, at, at)
}

// Announce wakes the order's live pages for something that leaves no event.
func (s State) Announce(tx *db.Tx) { s.announce(tx, false) }

func (s State) announce(tx *db.Tx, dispatch bool) {
	db.Announce(tx, Changed, Notice{Order: s.ID, Customer: s.CustomerID, Provider: s.Job.ProviderID, Dispatch: dispatch})
	for _, assistant := range s.Assistants() {
		db.Announce(tx, Changed, Notice{Order: s.ID, Provider: assistant})
	}
}

func (s *State) moveTo(to stage, now, really clock.Instant) {
	if to.order != s.Status {
		s.Status, s.Alarm = to.order, NoAlarm
		if to.order.Ended() {
			s.EndedAt = now
		}
	}
	if to.job != s.Job.Status {
		s.Job.Status, s.JobID = to.job, s.Job.ID
		switch to.job {
		case JobStarted:
			s.Job.StartedAt = really
		case JobFinished, JobInVain:
			s.Job.EndedAt = really
		case JobCancelled:
			s.Job.EndedAt, s.JobID = now, 0
		}
	}
	if s.Alarm == Owing && s.OwingFen() == 0 {
		s.Alarm = NoAlarm
	}
	s.Version++
}

func (s State) write(ctx context.Context, tx *db.Tx, from stage) error {
	q := New(tx)
	if from.order == unplaced {
		inserted, err := q.insertOrder(ctx, insertOrderParams(s.Order))
		if db.IsUniqueViolation(err) {
			return ErrExists.On("external_id").With("id", s.ExternalID)
		}
		if err == nil && inserted == 0 {
			return db.ErrRetry
		}
		if err != nil {
			return err
		}
		return s.checkUnusedInHistory(ctx, tx)
	}
	updated, err := q.updateOrder(ctx, updateOrderParams{
		CityID: s.CityID, ID: s.ID, Version: s.Version - 1, Status: s.Status, Alarm: s.Alarm, JobID: s.JobID,
		WaivedFen: s.WaivedFen, PaidFen: s.PaidFen, RefundOwedFen: s.RefundOwedFen, RefundedFen: s.RefundedFen, EndedAt: s.EndedAt,
		OpenUntilAt: s.OpenUntilAt, DrawnFen: s.DrawnFen, PayByAt: s.PayByAt,
	})
	if err == nil {
		wanted, version := s.ID, s.Version-1
		err = db.MustChange(updated, func() error {
			return fmt.Errorf("order %s is no longer at version %d: %w", wanted, version, db.ErrRetry)
		})
	}
	switch {
	case err != nil:
		return err
	case s.Job.Status == from.job:
		return nil
	case from.job == noJob:
		return q.insertJob(ctx, insertJobParams(s.Job))
	default:
		return q.updateJob(ctx, updateJobParams{
			CityID: s.CityID, ID: s.Job.ID, Status: s.Job.Status,
			StartedAt: s.Job.StartedAt, EndedAt: s.Job.EndedAt, EndedVersion: s.Job.EndedVersion, EndCause: s.Job.EndCause,
		})
	}
}
