package roster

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
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
	"shangmen/internal/workflow/booking"
)

const (
	// A series is shown with its visits since shownSince, and visitsShown more than it has booked.
	shownSince  = 35 * 24 * time.Hour
	visitsShown = 8
)

// Why one visit cannot be changed.
var (
	ErrNoSuchVisit = fault.Define(fault.NotFound, "no_such_visit", "This series has no visit to come at that time.")
	ErrVisitIsOff  = fault.Define(fault.Conflict, "visit_is_off", "This visit has been skipped, or falls in a pause.")
)

var (
	skippedVisit  = journal.Define("series.skip")
	restoredVisit = journal.Define("series.restore")
)

// VisitStatus is where one time of a series stands.
type VisitStatus string

// A visit is planned until it becomes an order, and skipped if that is called off.
const (
	VisitPlanned VisitStatus = "planned"
	VisitBooked  VisitStatus = "booked"
	VisitSkipped VisitStatus = "skipped"
	VisitPaused  VisitStatus = "paused"
)

// VisitStatuses lists them.
var VisitStatuses = []VisitStatus{VisitPlanned, VisitBooked, VisitSkipped, VisitPaused}

// Visit is one time of a series.
type Visit struct {
	// Planned is its time in the pattern, which names it even once it has moved.
	Planned clock.Instant
	Status  VisitStatus
	// Order is zero until it has one.
	Order order.State
	// Crew names who goes.
	Crew []string
}

func loadVisit(ctx context.Context, q db.Querier, row listVisitsRow) (v Visit, err error) {
	if v = (Visit{Planned: row.PlannedAt, Status: VisitSkipped}); row.OrderID == 0 {
		return v, nil
	}
	v.Order, err = order.Load(ctx, q, row.OrderID)
	if calledOff := v.Order.Status.Ended() && v.Order.Job.ID == 0; !calledOff {
		v.Status = VisitBooked
	}
	return v, err
}

func (s Series) unrecorded(at clock.Instant) Visit {
	if s.wants(at) {
		return Visit{Planned: at, Status: VisitPlanned}
	}
	return Visit{Planned: at, Status: VisitPaused}
}

// visit finds one by its planned time: one that is recorded, or one of the pattern's that is still to come.
func (s *Service) visit(ctx context.Context, who actor.Actor, wanted id.Series, planned clock.Instant) (series Series, city catalog.City, v Visit, err error) {
	if series, city, err = s.visible(ctx, who, wanted, Keepers); err != nil {
		return series, city, v, err
	}
	rows, err := New(s.db.Reader()).listVisits(ctx, listVisitsParams{CityID: series.CityID, SeriesID: series.ID, PlannedAt: planned})
	switch now := s.db.Now(); {
	case err != nil:
	case len(rows) > 0 && rows[0].PlannedAt == planned:
		v, err = loadVisit(ctx, s.db.Reader(), rows[0])
	case series.Status == Ended:
		err = ErrSeriesEnded
	case planned <= now || checkNotFarOff("planned", planned, now) != nil || !slices.Contains(series.upcoming(planned-1, city.Zone, 1), planned):
		err = ErrNoSuchVisit
	default:
		v = series.unrecorded(planned)
	}
	return series, city, v, err
}

func (s Series) recordDeed(ctx context.Context, tx *db.Tx, who actor.Actor, action journal.Action, at clock.Instant, zone *time.Location) error {
	return action.Record(ctx, tx, who, journal.Deed{City: s.CityID, Subject: int64(s.ID), Person: s.CustomerID, Detail: at.In(zone).Format(clock.Layout)})
}

// Skip leaves one visit out, calling its order off if it has one. Fee is as for booking.Cancellation.
// Skipping again changes nothing.
func (s *Service) Skip(ctx context.Context, who actor.Actor, wanted id.Series, planned clock.Instant, fee money.Fen) (Detail, error) {
	series, city, v, err := s.visit(ctx, who, wanted, planned)
	switch {
	case err != nil, v.Status == VisitSkipped:
	case v.Order.Status == order.Unpaid:
		err = s.booking.DropVisit(ctx, who, v.Order.ID, func(tx *db.Tx, _ order.State) (bool, error) {
			return true, series.recordDeed(ctx, tx, who, skippedVisit, planned, city.Zone)
		})
	case v.Order.ID != 0 && !booking.CustomerMayCancel(v.Order.Status):
		err = order.ErrWrongState.With("status", string(v.Order.Status))
	case v.Order.ID != 0:
		cancellation := booking.Cancellation{Fee: fee}
		if who.Is(actor.Staff...) {
			cancellation.Reason = planned.In(city.Zone).Format(clock.Layout)
		}
		_, err = s.booking.Cancel(ctx, who, v.Order.ID, cancellation)
	default:
		err = s.db.Write(ctx, func(tx *db.Tx) error {
			return cmp.Or(series.recordVisit(ctx, tx, planned, 0), series.recordDeed(ctx, tx, who, skippedVisit, planned, city.Zone))
		})
	}
	if errors.Is(err, errUnwanted) {
		// It became an order just now.
		return s.Skip(ctx, who, wanted, planned, fee)
	}
	if err != nil {
		return Detail{}, err
	}
	return s.Get(ctx, who, wanted)
}

// Restore undoes Skip. A visit within 14 days is booked again at once, if anyone is free.
func (s *Service) Restore(ctx context.Context, who actor.Actor, wanted id.Series, planned clock.Instant) (Detail, error) {
	series, city, v, err := s.visit(ctx, who, wanted, planned)
	forget := func(tx *db.Tx) error {
		return cmp.Or(
			New(tx).deleteVisit(ctx, deleteVisitParams{CityID: series.CityID, SeriesID: series.ID, PlannedAt: planned, OrderID: v.Order.ID}),
			series.recordDeed(ctx, tx, who, restoredVisit, planned, city.Zone),
		)
	}
	switch {
	case err != nil, v.Status != VisitSkipped:
	case series.Status == Ended:
		err = ErrSeriesEnded
	case planned > s.db.Now().Add(BookedAhead) || planned >= booking.NoticeFor(city, who, s.db.Now()).TooFar || !series.wants(planned):
		err = s.db.Write(ctx, func(tx *db.Tx) error {
			return cmp.Or(forget(tx), seriesTask.Schedule(ctx, tx, series.CityID, series.ID, tx.Now))
		})
	default:
		_, err = s.booking.PlaceVisit(ctx, who, series.request(planned, false), booking.Visit{Series: series.ID, Record: func(tx *db.Tx, o id.Order) error {
			return cmp.Or(forget(tx), series.recordWanted(ctx, tx, planned, planned, o))
		}})
	}
	if err != nil && !errors.Is(err, errUnwanted) {
		return Detail{}, err
	}
	return s.Get(ctx, who, wanted)
}

// MoveVisit reschedules one visit, and leaves the rest as they are. One that is not yet an order becomes one now.
func (s *Service) MoveVisit(ctx context.Context, who actor.Actor, wanted id.Series, planned clock.Instant, m booking.Move) (order.State, error) {
	series, _, v, err := s.visit(ctx, who, wanted, planned)
	switch {
	case err != nil:
		return order.State{}, err
	case v.Status == VisitBooked:
		return s.booking.Reschedule(ctx, who, v.Order.ID, m)
	case v.Status != VisitPlanned || !series.wants(m.Start):
		return order.State{}, ErrVisitIsOff
	}
	state, err := s.booking.PlaceMovedVisit(ctx, who, series.request(planned, false), series.visitAt(ctx, planned, m.Start), m)
	if errors.Is(err, errUnwanted) {
		return s.MoveVisit(ctx, who, wanted, planned, m)
	}
	return state, err
}

// SlotsForVisit lists the times on a day to which a visit could be moved.
func (s *Service) SlotsForVisit(ctx context.Context, who actor.Actor, wanted id.Series, planned clock.Instant, day string) (booking.Slots, error) {
	series, city, v, err := s.visit(ctx, who, wanted, planned)
	switch {
	case err != nil:
		return booking.Slots{}, err
	case v.Status == VisitBooked:
		return s.booking.SlotsToMove(ctx, who, v.Order.ID, day)
	case v.Status != VisitPlanned:
		return booking.Slots{}, ErrVisitIsOff
	}
	return s.booking.SlotsForVisit(ctx, who, series.request(planned, false), series.ID, cmp.Or(day, planned.In(city.Zone).Format(time.DateOnly)))
}
