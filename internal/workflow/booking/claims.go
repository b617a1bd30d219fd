package booking

import (
	"context"
	"slices"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/infra/db"
)

// claimAfterEnd is for how long someone who paid, and did not say so before the order was called off, still can.
const claimAfterEnd = 7 * 24 * time.Hour

// Claimants may say that an order was paid to a collection code.
var Claimants = slices.Concat([]actor.Role{actor.Customer}, actor.Providers, payment.Cashiers)

// Claim takes their word for it until staff decide. Meanwhile the order does not expire, and nothing reaches the ledger.
func (s *Service) Claim(ctx context.Context, who actor.Actor, wanted id.Order, n payment.NewClaim) (payment.Claim, error) {
	if err := who.Require(Claimants...); err != nil {
		return payment.Claim{}, err
	}
	return s.payments.Claim(ctx, who, billOf(wanted), n)
}

// ClaimByLink is Claim for whoever has the order's link.
func (s *Service) ClaimByLink(ctx context.Context, link order.PayLink, n payment.NewClaim) (payment.Claim, error) {
	if err := link.Check(ctx, s.db.Reader()); err != nil {
		return payment.Claim{}, err
	}
	return s.payments.Claim(ctx, actor.Platform, billOf(link.Order), n)
}

// ByCode shows how an order, which the caller may see, stands with its city's collection codes.
func (s *Service) ByCode(ctx context.Context, o order.Order) (payment.ByCode, error) {
	amount, err := claimable(ctx, s.db.Reader(), o, s.db.Now())
	if err != nil {
		return payment.ByCode{}, err
	}
	return billOf(o.ID).ByCode(ctx, s.db.Reader(), amount)
}

// claimable is what the order owes, or what it did if it was lately called off before it was paid for.
func claimable(ctx context.Context, q db.Querier, o order.Order, now clock.Instant) (money.Fen, error) {
	unpaid := o.Status == order.Cancelled || (o.Status == order.Closed && o.PaidFen == 0)
	switch {
	case !unpaid || o.OwingFen() != 0 || now >= o.EndedAt.Add(claimAfterEnd):
		return o.OwingFen(), nil
	case o.PackID == 0:
		return max(0, o.PayableFen-o.PaidFen), nil
	default:
		lines, err := order.Lines(ctx, q, o.ID)
		return max(0, surchargesIn(lines)-o.PaidFen), err // the pack paid for the rest
	}
}

// Claimable implements payment.ClaimBooks, as do the next two.
func (s *step) Claimable(ctx context.Context) (payment.Demand, error) {
	amount, err := claimable(ctx, s.tx, s.Order, s.tx.Now)
	if err == nil && amount == 0 {
		err = ErrNothingOwing
	}
	return payment.Demand{Amount: amount, Description: s.ServiceName}, err
}

func (s *step) Claimed(ctx context.Context, c payment.Claim) error {
	if c.Status == payment.ClaimWaiting {
		return inTurn(func() error { return s.apply(ctx, order.ClaimPayment, "", "") }, func() error { return s.tell(ctx, notify.PaymentClaimed, c.AmountFen) })
	}
	if s.Alarm == order.Unconfirmed {
		// Its deadline raises this again if another claim still waits.
		s.Alarm = order.NoAlarm
	}
	if c.Status == payment.ClaimRejected {
		s.allowTimeToPay()
		return inTurn(func() error { return s.apply(ctx, order.RejectClaim, "", c.Reason) }, func() error { return s.tell(ctx, notify.ClaimRejected, c.AmountFen) })
	}
	trade, err := c.Record(ctx, s.tx, c.ReceivedFen)
	if err != nil {
		return err
	}
	return s.receive(ctx, trade, "")
}

func (s *step) Overdue(ctx context.Context, c payment.Claim) error {
	return s.tell(ctx, notify.ClaimOverdue, c.AmountFen)
}

// allowTimeToPay starts an unpaid order's time afresh, since its customer has spent it waiting for staff.
func (s *step) allowTimeToPay() {
	if s.Status == order.Unpaid {
		s.PayByAt = max(s.PayByAt, payBy(s.Order, s.city, s.tx.Now))
	}
}

// waitForStaff puts an alarm in place of the deadline of an order that is said to have been paid, and reports whether it is.
func (s *step) waitForStaff(ctx context.Context) (bool, error) {
	waiting, err := s.bill().Waiting(ctx, s.tx)
	if err != nil || len(waiting) == 0 || s.Alarm == order.Unconfirmed {
		return len(waiting) > 0, err
	}
	s.who = actor.Platform
	return true, s.raise(ctx, order.Unconfirmed)
}
