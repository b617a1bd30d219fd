package booking

import (
	"cmp"
	"context"
	"slices"

	"shangmen/internal/base/money"
	"shangmen/internal/base/wage"
	"shangmen/internal/domain/order"
)

// charge adds lines to the order. The caller applies the event.
func (s *step) charge(ctx context.Context, lines ...order.Line) error {
	return cmp.Or(s.Charge(ctx, s.tx, lines), s.bill().Abandon(ctx, s.tx))
}

// paySurcharge adds to the job's pay, if there is a job, its part of a higher price.
func (s *step) paySurcharge(price money.Fen) {
	s.raisePay(price, func(worker *order.Share, part money.Fen, _ int64) { worker.Pay += worker.Wage.Surcharge(part) })
}

// payExtra adds what was approved on site. Parts are the lead's alone.
func (s *step) payExtra(e order.Extra) {
	s.raisePay(e.LabourFen, func(worker *order.Share, part money.Fen, people int64) {
		more := worker.Wage.Extra(part, e.Minutes, people)
		if worker.Provider == s.Job.ProviderID {
			more += e.Parts.Total().Percent(worker.Wage.PartsPercent)
		}
		worker.Pay, worker.Extras = worker.Pay+more, worker.Extras+more
	})
}

// raisePay calls raise for each who is paid, with their part of a price and the number of people
// whom they stand for. A crew's parts are in proportion to its pay before any extras.
func (s *step) raisePay(price money.Fen, raise func(worker *order.Share, part money.Fen, people int64)) {
	if s.Job.ID == 0 {
		return
	}
	paid, parts := slices.Clone(s.Payees()), s.SplitAsTaken(price)
	s.Job.PayFen, s.Job.ExtrasFen = 0, 0
	for i, part := range parts {
		// A job from before terms were kept goes by the city's.
		paid[i].Wage = cmp.Or(paid[i].Wage, s.city.Settings.Wage(s.CategoryID, wage.Rate{}))
		raise(&paid[i], part.Pay, s.CrewSize/int64(len(paid)))
		s.Job.PayFen, s.Job.ExtrasFen = s.Job.PayFen+paid[i].Pay, s.Job.ExtrasFen+paid[i].Extras
	}
	if len(s.Shares) > 0 {
		s.Shares = paid
	}
}
