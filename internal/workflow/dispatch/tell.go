package dispatch

import (
	"cmp"
	"context"
	"slices"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
)

func happening(by actor.Actor, s order.State, kind notify.Kind, amount money.Fen) notify.Happening {
	return notify.Happening{
		Kind: kind, By: by, Order: s.ID, Customer: s.CustomerID, Provider: s.Job.ProviderID,
		ServiceName: s.ServiceName, StartAt: s.StartAt(), Amount: amount,
	}
}

// Tell lets those whom an order concerns know what happened to it, and keeps the call list in step.
func Tell(ctx context.Context, tx *db.Tx, by actor.Actor, s order.State, kind notify.Kind, amount money.Fen) error {
	h := happening(by, s, kind, amount)
	for _, p := range append([]id.Provider{s.Job.ProviderID}, s.Assistants()...) {
		if h.Provider = p; kind == notify.Assigned {
			h.Amount = s.PayStandingOf(p)
		}
		if err := notify.Tell(ctx, tx, h); err != nil {
			return err
		}
		h.Only = notify.Provider
	}
	return rebrief(ctx, tx, by, s, kind)
}

// tellOfLoss tells the customer, and those who had the job unless they are staying.
func (t *turn) tellOfLoss(ctx context.Context, had order.State, kind notify.Kind, staying []id.Provider) error {
	h := happening(t.who, had, kind, 0)
	h.Provider = 0
	if err := notify.Tell(ctx, t.tx, h); err != nil {
		return err
	}
	return t.tellLosers(ctx, had, kind, staying)
}

func (t *turn) tellLosers(ctx context.Context, had order.State, kind notify.Kind, staying []id.Provider) (err error) {
	h := happening(t.who, had, kind, 0)
	for _, p := range had.Providers() {
		if h.Provider, h.Only = p, notify.Provider; err == nil && !slices.Contains(staying, p) {
			err = cmp.Or(notify.Tell(ctx, t.tx, h), tidings{State: had, kind: JobTakenBack}.brief(ctx, t.tx, p))
		}
	}
	return err
}
