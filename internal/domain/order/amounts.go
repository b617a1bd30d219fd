package order

import (
	"slices"

	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/base/wage"
)

// Terms say when an order is paid.
type Terms string

// An order is paid after service if staff say so, its city lets the customer choose that, or they pay by the month.
const (
	InAdvance    Terms = "in_advance"
	AfterService Terms = "after_service"
)

// DueFen is what the customer has to pay in all, as things stand. On a closed order it
// is the cancellation fee.
func (o Order) DueFen() money.Fen { return o.PayableFen - o.WaivedFen }

// HeldFen is what the customer has paid, in money or by a visit from a pack, and is not getting back. It is never more than is due.
func (o Order) HeldFen() money.Fen { return o.PaidFen + o.DrawnFen - o.RefundOwedFen - o.RefundedFen }

// OwingFen is what the customer has yet to pay.
func (o Order) OwingFen() money.Fen { return o.DueFen() - o.HeldFen() }

// Standing is what is left of an amount that shrinks with the price, rounded down.
func (o Order) Standing(whole money.Fen) money.Fen {
	if o.Status == Closed && o.DueFen() == 0 {
		return 0
	}
	if o.WaivedFen == 0 {
		return whole
	}
	return whole.Share(int64(o.DueFen()), int64(o.PayableFen))
}

// Standing measures a trip in vain against the price before any coupon, since that goes back to the customer.
func (s State) Standing(whole money.Fen) money.Fen {
	if s.Job.Status == JobInVain && s.DiscountFen > 0 {
		return whole.Share(int64(s.DueFen()), int64(s.TotalFen))
	}
	return s.Order.Standing(whole)
}

// keepsAllowance reports whether refunds, which on a follow-up are of extras alone, leave the rest of its pay whole.
func (s State) keepsAllowance() bool { return s.FollowUp != "" && s.Status != Closed }

// PayStanding is what is left of a share's pay after any refund.
func (s State) PayStanding(share Share) money.Fen {
	if s.keepsAllowance() {
		return share.Pay - share.Extras + s.Standing(share.Extras)
	}
	return s.Standing(share.Pay)
}

// BonusStanding is the same for a bonus.
func (s State) BonusStanding(bonus money.Fen) money.Fen {
	if s.keepsAllowance() {
		return bonus
	}
	return s.Standing(bonus)
}

// Earnings is what each of an ended job's providers is owed, after any refund. A trip in vain
// earns its share of the fee.
func (s State) Earnings() (earned []Share) {
	if s.Job.Status != JobFinished && s.Job.Status != JobInVain {
		return nil
	}
	for _, share := range s.Payees() {
		share.Pay = s.PayStanding(share)
		earned = append(earned, share)
	}
	return earned
}

// EarnedFen is the sum of Earnings.
func (s State) EarnedFen() money.Fen { return TotalPay(s.Earnings()) }

// Pay is what some terms give for a price's worth of the order, done by so many people. A redo or
// return visit pays only its allowance.
func (o Order) Pay(terms wage.Terms, price money.Fen, people int64) money.Fen {
	if o.FollowUp != "" {
		return 0
	}
	return terms.Job(price, o.Minutes, people)
}

// Payees is the job's crew, or else its one provider with all of its pay.
func (s State) Payees() []Share {
	if len(s.Shares) > 0 {
		return s.Shares
	}
	return []Share{s.Job.Whole()}
}

// Whole is all of the job's pay, as one share.
func (j Job) Whole() Share { return Share{j.ProviderID, j.PayFen, j.ExtrasFen, j.Wage} }

// SplitAsTaken divides an amount among the payees, in proportion to their pay before any extras.
func (s State) SplitAsTaken(amount money.Fen) []Share {
	taken := slices.Clone(s.Payees())
	for i := range taken {
		taken[i].Pay -= taken[i].Extras
	}
	return Split(amount, taken)
}

// BonusOf is one provider's part of the job's bonus.
func (s State) BonusOf(p id.Provider) money.Fen {
	for _, share := range s.SplitAsTaken(s.Job.BonusFen) {
		if share.Provider == p {
			return share.Pay
		}
	}
	return 0
}

// ShareOf is one provider's part of the job's pay, before any refund.
func (s State) ShareOf(p id.Provider) Share {
	for _, share := range s.Shares {
		if share.Provider == p {
			return share
		}
	}
	return s.Job.Whole()
}

// PayOf is that share's amount.
func (s State) PayOf(p id.Provider) money.Fen { return s.ShareOf(p).Pay }

// PayStandingOf is what is left of it after any refund.
func (s State) PayStandingOf(p id.Provider) money.Fen { return s.PayStanding(s.ShareOf(p)) }
