package booking

import (
	"context"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/pack"
	"shangmen/internal/infra/db"
)

// visitPaidAhead is how long before its start an unpaid visit lapses. Its customer is reminded as long again before that.
const visitPaidAhead = 24 * time.Hour

// Visit ties an order to a series.
type Visit struct {
	Series id.Series
	// First takes nobody but the wanted provider.
	First bool
	// Record runs first in the transaction that places the order, and may refuse.
	Record func(*db.Tx, id.Order) error

	// A visit that is placed by a move is priced at the time planned, as it would have been had it been an order already.
	planned clock.Instant
	move    Move
}

// PlaceVisit books a visit of a series, for a caller who has authorised who. It draws on the customer's
// oldest pack that fits, and goes to someone else if the wanted provider is not free.
func (s *Service) PlaceVisit(ctx context.Context, who actor.Actor, r StaffRequest, v Visit) (order.State, error) {
	r.visit = v
	return s.placeAtAddress(ctx, who, r, "")
}

// PlaceMovedVisit is PlaceVisit and then Reschedule, all or nothing.
func (s *Service) PlaceMovedVisit(ctx context.Context, who actor.Actor, r StaffRequest, v Visit, m Move) (order.State, error) {
	if err := m.check(who); err != nil {
		return order.State{}, err
	}
	v.planned, v.move = r.Start, m
	r.Start, r.Latest, r.BeyondCapacity = m.Start, m.Latest, m.BeyondCapacity
	return s.PlaceVisit(ctx, who, r, v)
}

// SlotsForVisit lists the times on a day to which PlaceMovedVisit would move r, for a caller who has authorised who.
func (s *Service) SlotsForVisit(ctx context.Context, who actor.Actor, r StaffRequest, series id.Series, day string) (Slots, error) {
	address, err := s.addressFor(ctx, who, r.Customer, r.Address)
	if err != nil {
		return Slots{}, err
	}
	r.visit = Visit{Series: series, planned: r.Start}
	return onDay(day)(s.searchFor(ctx, who, r, address))
}

func (s *step) beginVisit(ctx context.Context, r StaffRequest) (id.Pack, error) {
	if err := r.visit.Record(s.tx, s.ID); err != nil {
		return 0, err
	}
	packs, err := pack.Usable(ctx, s.tx, s.CustomerID, s.ServiceID, r.Quantity)
	if len(packs) == 0 {
		return 0, err
	}
	return packs[0].ID, err
}

// visitPrice is the price agreed for a series, if there is one and no pack pays, with what a move has added.
func (r StaffRequest) visitPrice(moved money.Fen) *money.Fen {
	if r.Price == nil || r.Pack != 0 {
		return nil
	}
	return new(*r.Price + moved)
}

// chargeMovedVisit adds to the lines of an order that is not yet stored what its new time costs.
func (s *step) chargeMovedVisit(ctx context.Context, m Move, listing catalog.Listing, lines []order.Line) ([]order.Line, error) {
	line, err := m.accept(s.who, surchargeBeyond(lines, listing, s.city)(m.Start))
	if err != nil {
		return nil, err
	}
	if line.AmountFen > 0 {
		s.adjust(line.Kind, line.AmountFen)
		lines = append(lines, line)
	}
	return lines, s.recordMove(ctx, m)
}

// MayDrop reports whether a visit can be called off for nothing. One whose start has passed may have been done without being reported.
func MayDrop(s order.State, settings catalog.Settings, now clock.Instant) bool {
	return CustomerMayCancel(s.Status) && LateFee(s, settings, now) == 0 && (s.Status != order.Assigned || now < s.Job.StartAt)
}

// DropVisit calls off a visit that its series no longer wants, if it may. Confirm runs first, under
// the order's lock, and says whether it still should be. The caller has authorised who.
func (s *Service) DropVisit(ctx context.Context, who actor.Actor, wanted id.Order, confirm func(*db.Tx, order.State) (bool, error)) error {
	_, err := s.onOrder(ctx, who, wanted, func(o *step) error {
		if !MayDrop(o.State, o.city.Settings, o.tx.Now) {
			return nil
		}
		if drop, err := confirm(o.tx, o.State); err != nil || !drop {
			return err
		}
		return o.callOff(ctx, order.SeriesStopped, notify.CalledOff, "", 0)
	})
	return err
}
