package booking

import (
	"context"
	"fmt"
	"slices"

	"shangmen/internal/base/money"
	"shangmen/internal/domain/ledger"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/domain/review"
)

// These are all the ledger entries of an order's life. Money passes through prepaid:
// it stays there until the order ends, or until it is promised back.

func (s *step) post(ctx context.Context, source string, lines ...ledger.Line) error {
	return ledger.Post(ctx, s.tx, ledger.Entry{City: s.CityID, Order: s.ID, Source: ledger.Source(source), Lines: lines})
}

func (s *step) postPayment(ctx context.Context, trade payment.Trade) error {
	return s.post(ctx, "trade:"+trade.ID.String(),
		ledger.Into(trade.Channel, trade.Holder, trade.AmountFen),
		ledger.Credit(ledger.Prepaid, trade.AmountFen))
}

func (s *step) postSale(ctx context.Context, trade payment.Trade) error {
	return s.post(ctx, "trade:"+trade.ID.String(), append(s.withSeller(trade.AmountFen, s.SourceFeeFen), ledger.Credit(ledger.Prepaid, trade.AmountFen))...)
}

func (s *step) postRefundOwed(ctx context.Context, refund payment.Refund) error {
	return s.post(ctx, "refund_owed:"+refund.ID.String(),
		ledger.Debit(ledger.Prepaid, refund.AmountFen),
		ledger.Credit(ledger.RefundOwed, refund.AmountFen))
}

func (s *step) postRefunded(ctx context.Context, refund payment.Refund, trade payment.Trade) error {
	from := []ledger.Line{ledger.Into(refund.Channel, "", -refund.AmountFen)}
	if refund.Channel == payment.Seller {
		fee, err := s.feeReturned(ctx, refund, trade)
		if err != nil {
			return err
		}
		from = s.withSeller(-refund.AmountFen, -fee)
	}
	return s.post(ctx, "refund:"+refund.ID.String(), slices.Insert(from, 0, ledger.Debit(ledger.RefundOwed, refund.AmountFen))...)
}

// postDrawn moves the worth of a visit from the pack to the order, or if negative back again.
func (s *step) postDrawn(ctx context.Context, worth money.Fen) error {
	source := "draw:"
	if worth < 0 {
		source = "undraw:"
	}
	return s.post(ctx, source+s.ID.String(),
		ledger.Debit(ledger.Packs, worth).Of(s.PackID.String()),
		ledger.Credit(ledger.Prepaid, worth))
}

// postCompensation follows c into its present status.
func (s *step) postCompensation(ctx context.Context, c review.Compensation) error {
	source := fmt.Sprintf("compensation_%s:%s", c.Status, c.ID)
	switch c.Status {
	case review.CompensationPaid:
		return s.post(ctx, source, ledger.Debit(ledger.CompensationOwed, c.AmountFen), ledger.Into(c.Channel, "", -c.AmountFen))
	case review.CompensationVoid:
		c.AmountFen, c.ProviderFen = -c.AmountFen, -c.ProviderFen
	}
	return s.post(ctx, source,
		ledger.Debit(ledger.Compensation, c.AmountFen-c.ProviderFen),
		ledger.Earned(c.ProviderID, ledger.CompensationCut, -c.ProviderFen),
		ledger.Credit(ledger.CompensationOwed, c.AmountFen))
}

// outcome is where the money of an ended order came from, and who earned it.
type outcome struct {
	paid, owing, discount, bonus, earned money.Fen
	earnings                             []order.Share
}

func outcomeOf(s order.State) outcome {
	if !s.Status.Ended() {
		return outcome{}
	}
	o := outcome{paid: s.HeldFen(), owing: s.OwingFen(), earned: s.EarnedFen(), earnings: s.Earnings()}
	if len(o.earnings) > 0 {
		o.bonus = s.BonusStanding(s.Job.BonusFen)
	}
	if s.Job.Status == order.JobFinished {
		o.discount = s.Standing(s.DiscountFen)
	}
	return o
}

func (o outcome) revenue() money.Fen { return o.paid + o.owing + o.discount + o.bonus - o.earned }

// postOutcome posts the difference that an event made to the outcome. That one rule
// covers completion, a fee, payment after service and a later refund.
func (s *step) postOutcome(ctx context.Context) error {
	was, is := s.posted, outcomeOf(s.State)
	s.posted = is
	lines := []ledger.Line{
		ledger.Debit(ledger.Prepaid, is.paid-was.paid),
		ledger.Debit(ledger.Receivable, is.owing-was.owing),
		ledger.Debit(ledger.Discount, is.discount-was.discount),
		ledger.Debit(ledger.Bonus, is.bonus-was.bonus),
	}
	for i, share := range is.earnings {
		// Who earns never changes once an order has ended.
		if len(was.earnings) > 0 {
			lines = append(lines, ledger.Earned(share.Provider, ledger.RefundCut, share.Pay-was.earnings[i].Pay))
			continue
		}
		bonus, extras := s.BonusStanding(s.BonusOf(share.Provider)), s.Standing(share.Extras)
		lines = append(lines,
			ledger.Earned(share.Provider, ledger.SharePay, share.Pay-bonus-extras),
			ledger.Earned(share.Provider, ledger.BonusPay, bonus),
			ledger.Earned(share.Provider, ledger.ExtrasPay, extras))
	}
	return s.post(ctx, fmt.Sprintf("outcome:%s:%d", s.ID, s.Version), append(lines, ledger.Credit(ledger.Revenue, is.revenue()-was.revenue()))...)
}
