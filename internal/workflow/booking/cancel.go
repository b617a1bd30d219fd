package booking

import (
	"cmp"
	"context"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/coupon"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/journal"
	"shangmen/internal/workflow/dispatch"
)

// ErrFeeNotAccepted refuses to charge a fee that the customer has not been shown.
var ErrFeeNotAccepted = fault.Define(fault.Conflict, "fee_not_accepted", "Cancelling now costs ¥{{.yuan}}. Confirm again to accept that.")

var calledOffByStaff = journal.Define("order.cancel")

// CustomerMayCancel reports whether an order in status can still be called off by its customer.
func CustomerMayCancel(status order.Status) bool {
	return status == order.Unpaid || status == order.Dispatching || status == order.Assigned
}

// StaffMayCancel reports whether an order has yet to be called off.
func StaffMayCancel(s order.State) bool { return s.Can(order.Cancel) || s.Can(order.Close) }

// MostKept is the highest fee that staff may name. An unpaid order was never agreed, so it bears none.
func MostKept(o order.Order) money.Fen {
	if o.Status == order.Unpaid {
		return 0
	}
	return o.DueFen()
}

// LateFee is what it costs a customer to cancel now. There is none until someone has
// set time aside for the job, nor once that someone is late.
func LateFee(s order.State, settings catalog.Settings, now clock.Instant) money.Fen {
	if s.Status != order.Assigned || now > s.Job.StartAt || s.Job.StartAt.Sub(now) >= settings.LateCancelMinutes.Duration() {
		return 0
	}
	return min(settings.LateCancelFen, s.DueFen())
}

// ComesBack is the money that is refunded when an order is called off for a fee, and whether its pack gets a visit back.
func ComesBack(o order.Order, fee money.Fen) (refund money.Fen, visit bool) {
	refund, visit = o.HeldFen()-fee, fee < o.DrawnFen
	if visit {
		refund -= o.DrawnFen
	}
	return max(0, refund), visit
}

// Cancellation says why an order is called off.
type Cancellation struct {
	// Reason is required of staff.
	Reason string
	// Fee is, from a customer, the most that they accept; from staff, what to keep.
	Fee money.Fen
}

// Cancel calls an order off and refunds all but any fee. A customer may until the job
// starts. Staff may until some days after it is done.
// Cancelling again changes nothing.
func (s *Service) Cancel(ctx context.Context, who actor.Actor, wanted id.Order, c Cancellation) (order.State, error) {
	err := cmp.Or(who.Require(append([]actor.Role{actor.Customer}, actor.Staff...)...), fault.CheckText("reason", c.Reason, order.MaxNoteChars))
	if who.Is(actor.Staff...) {
		err = cmp.Or(err, fault.RequireText("reason", c.Reason, order.MaxNoteChars))
	}
	if err != nil {
		return order.State{}, err
	}
	return s.onOrder(ctx, who, wanted, func(o *step) error {
		switch {
		case o.calledOff():
			return nil
		case who.Is(actor.Customer):
			return o.cancelForCustomer(ctx, c)
		default:
			return o.cancelForStaff(ctx, c)
		}
	})
}

func (s *step) calledOff() bool { return s.Status == order.Cancelled || s.Status == order.Closed }

func (s *step) callingOff() order.Action {
	if s.Status == order.Unpaid {
		return order.Cancel
	}
	return order.Close
}

func (s *step) cancelForCustomer(ctx context.Context, c Cancellation) error {
	if !CustomerMayCancel(s.Status) {
		return order.ErrWrongState.With("status", string(s.Status))
	}
	fee := LateFee(s.State, s.city.Settings, s.tx.Now)
	if fee > 0 && fee > c.Fee {
		return ErrFeeNotAccepted.On("fee_fen").With("yuan", fee.String())
	}
	return s.callOff(ctx, order.Requested, notify.CalledOff, c.Reason, fee)
}

func (s *step) cancelForStaff(ctx context.Context, c Cancellation) error {
	err := cmp.Or(s.Allow(s.callingOff()), s.stillOpenToChange(s.DueFen()-c.Fee), fault.CheckRange("fee_fen", int64(c.Fee), 0, int64(MostKept(s.Order))))
	if err == nil {
		err = s.callOff(ctx, order.ByStaff, notify.CalledOff, c.Reason, c.Fee)
	}
	if err != nil {
		return err
	}
	return s.record(ctx, calledOffByStaff, c.Reason)
}

// callOff ends an order, leaving only fee due, and returns its coupon, its voucher or its pack's visit.
func (s *step) callOff(ctx context.Context, cause order.Cause, kind notify.Kind, note string, fee money.Fen) error {
	// What a seller took is not for the firm to promise back.
	if err := s.undoSale(ctx, fee); err != nil {
		return err
	}
	back, _ := ComesBack(s.Order, fee)
	return inTurn(
		// Those concerned are told while the order still names its provider.
		func() error { return s.tell(ctx, kind, back) },
		func() error { return s.end(ctx, order.Change{Action: s.callingOff(), Cause: cause, Note: note}, fee) },
	)
}

func (s *step) end(ctx context.Context, change order.Change, fee money.Fen) error {
	return inTurn(
		func() error { return s.waive(ctx, s.DueFen()-fee) },
		func() error { return coupon.Return(ctx, s.tx, s.ID) },
		func() error { return s.withdraw(ctx) },
		func() error { return s.change(ctx, change) },
	)
}

// withdraw frees whatever time the order has: its hold, its place in dispatch, or its live job.
func (s *step) withdraw(ctx context.Context) (err error) {
	switch {
	case s.Status == order.Unpaid:
		_, err = provider.ReleaseHolds(ctx, s.tx, s.ID)
	case s.Status == order.Dispatching:
		err = dispatch.Leave(ctx, s.tx, s.Order)
	case s.Job.Status.Live():
		err = dispatch.Vacate(ctx, s.tx, &s.State)
	}
	return err
}
