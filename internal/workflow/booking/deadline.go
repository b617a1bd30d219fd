package booking

import (
	"context"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/install"
	"shangmen/internal/workflow/dispatch"
)

// An overdue order whose channel is not answering asks again this often, for this long.
const remindChannelEvery, waitForChannel = 5 * time.Minute, 2 * time.Hour

// RestoredAt is when the data was last restored from a backup.
const RestoredAt install.Fact[clock.Instant] = "restored_at"

// MeetDeadline handles order.DeadlineTask: it does what an overdue order needs.
func (s *Service) MeetDeadline(ctx context.Context, wanted id.Order) error {
	_, err := s.onOrder(ctx, actor.Platform, wanted, func(o *step) error {
		if o.tx.Now < o.Deadline() {
			// The order has moved on, or this node's clock is behind. It must keep a deadline.
			return o.ScheduleDeadline(ctx, o.tx)
		}
		switch o.Status {
		case order.Unpaid:
			return o.expire(ctx)
		case order.Dispatching:
			return o.giveUp(ctx)
		case order.Assigned:
			return inTurn(func() error { return o.raise(ctx, order.NotStarted) }, func() error { return o.tell(ctx, notify.NotStarted, 0) })
		case order.InService:
			return inTurn(func() error { return o.raise(ctx, order.NotFinished) }, func() error { return o.tell(ctx, notify.NotFinished, 0) })
		default:
			return o.chase(ctx)
		}
	})
	return err
}

// giveUp refunds an order that nobody has taken. One that fell due between a backup and its
// restoring may have been served or refunded since, so staff come first.
func (s *step) giveUp(ctx context.Context) error {
	restored, _, err := RestoredAt.Get(ctx, s.tx)
	switch {
	case err != nil:
	case s.Deadline() < restored && restored <= s.tx.Now:
		s.State, err = dispatch.HoldAfterRestore(ctx, s.tx, s.city, s.State)
	default:
		err = s.callOff(ctx, order.NobodyFound, notify.NobodyFound, "", 0)
	}
	return err
}

// expire cancels an overdue order, but only once its channel has been asked. A
// deadline never waits for the network: the channel's answer comes back as Paid or Closed.
func (s *step) expire(ctx context.Context) error {
	if waits, err := s.waitForStaff(ctx); waits || err != nil {
		return err
	}
	open, err := s.bill().OpenTrades(ctx, s.tx)
	if err == nil && (len(open) == 0 || s.tx.Now >= s.PayByAt.Add(waitForChannel)) {
		s.who = actor.Platform
		return s.callOff(ctx, order.PaymentTimeout, notify.Expired, "", 0)
	}
	for i := 0; err == nil && i < len(open); i++ {
		err = open[i].Hurry(ctx, s.tx)
	}
	if err != nil {
		return err
	}
	return order.DeadlineTask.Schedule(ctx, s.tx, s.CityID, s.ID, s.tx.Now.Add(remindChannelEvery))
}

// chase alerts staff to an ended order that is unpaid. One on a monthly bill waits until that
// is due, and its customer hears of the bill and not of each order.
func (s *step) chase(ctx context.Context) error {
	if waits, err := s.waitForStaff(ctx); waits || err != nil {
		return err
	}
	days, err := order.DaysToPay(ctx, s.tx, s.CustomerID)
	switch due := order.BillDue(s.EndedAt, days); {
	case err != nil:
		return err
	case days == 0:
		return inTurn(func() error { return s.raise(ctx, order.Owing) }, func() error { return s.tell(ctx, notify.PaymentDue, s.OwingFen()) })
	case s.tx.Now < due:
		return order.DeadlineTask.Schedule(ctx, s.tx, s.CityID, s.ID, due)
	default:
		return s.raise(ctx, order.Owing)
	}
}

func (s *step) raise(ctx context.Context, alarm order.Alarm) error {
	s.Alarm = alarm
	return s.apply(ctx, order.RaiseAlarm, order.Cause(alarm), "")
}
