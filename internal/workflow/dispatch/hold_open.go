package dispatch

import (
	"context"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
)

func (t *turn) hold(ctx context.Context, m Move) error {
	if err := t.Allow(order.HoldOpen); err != nil {
		return err
	}
	from, until := max(t.Deadline(), t.tx.Now), t.LatestAt.Add(longestHold)
	if t.OpenUntilAt > until { // it was held after a restore
		until = t.tx.Now.Add(longestHold)
	}
	if m.Until <= from || m.Until > until {
		return ErrBadHold.On("until").With("from", from.In(t.city.Zone).Format(clock.Layout)).With("until", until.In(t.city.Zone).Format(clock.Layout))
	}
	return t.keepOpen(ctx, m.Until, m.Reason)
}

// HoldAfterRestore gives staff a day to decide on a locked order that fell due while its data lay in a backup.
func HoldAfterRestore(ctx context.Context, tx *db.Tx, city catalog.City, s order.State) (order.State, error) {
	t, err := Diary{city: city}.turnOn(ctx, tx, actor.Platform, s)
	if err == nil {
		err = t.keepOpen(ctx, tx.Now.Add(longestHold), "")
	}
	return t.State, err
}

func (t *turn) keepOpen(ctx context.Context, until clock.Instant, reason string) (err error) {
	t.OpenUntilAt = until
	if t.State, err = order.Apply(ctx, t.tx, t.State, order.Change{Action: order.HoldOpen, Who: t.who, Note: reason}); err != nil {
		return err
	}
	// The start that an open offer names is the very thing in question.
	if _, err := t.endOffer(ctx, Withdrawn, ""); err != nil {
		return err
	}
	t.park(HeldOpen)
	t.resetUrgency()
	if err := t.step(ctx, Held, reason, StepDetail{Until: until}); err != nil {
		return err
	}
	return t.save(ctx)
}
