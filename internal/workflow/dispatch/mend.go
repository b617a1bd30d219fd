package dispatch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/engine/hold"
	"shangmen/internal/infra/db"
)

// holdIndex is the board's account of holds, and of what may need mending. The board's lock covers it.
type holdIndex struct {
	holders map[id.Order][]id.Provider
	// changed are the providers read since the last mending.
	changed map[id.Provider]bool
	// doubtful are orders that may lack a hold, with whether one has been looked for in vain.
	doubtful map[id.Order]bool
}

func newHoldIndex(providers map[id.Provider]*fit.Provider, open map[id.Order]*ticket) holdIndex {
	x := holdIndex{map[id.Order][]id.Provider{}, map[id.Provider]bool{}, map[id.Order]bool{}}
	for _, p := range providers {
		x.replaceProvider(nil, p)
	}
	for _, t := range open {
		x.replaceTicket(t)
	}
	return x
}

func (x holdIndex) replaceProvider(old, p *fit.Provider) {
	if x.changed[p.ID] = true; old != nil {
		for _, h := range old.Held {
			x.holders[h.Order] = slices.DeleteFunc(x.holders[h.Order], func(holder id.Provider) bool { return holder == p.ID })
			if len(x.holders[h.Order]) == 0 {
				delete(x.holders, h.Order)
			}
			if !slices.ContainsFunc(p.Held, func(kept fit.Entry) bool { return kept.ID == h.ID }) {
				x.doubtful[h.Order] = false
			}
		}
	}
	for _, h := range p.Held {
		x.holders[h.Order] = append(x.holders[h.Order], p.ID)
	}
}

func (x holdIndex) replaceTicket(t *ticket) {
	if x.doubtful[t.work.ID] = false; !t.open() {
		delete(x.doubtful, t.work.ID)
	}
}

// holding lists who holds time for an order.
func (b *board) holding(o id.Order) []id.Provider {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.Sorted(slices.Values(b.holds.holders[o]))
}

func (b *board) handsHeld(o id.Order) (hands int) {
	for _, holder := range b.holds.holders[o] {
		for _, h := range b.providers[holder].Held {
			if h.Order == o {
				hands += h.Hands
			}
		}
	}
	return hands
}

// takeChanged lists the providers read since it was last called.
func (b *board) takeChanged() (changed []*fit.Provider) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range slices.Sorted(maps.Keys(b.holds.changed)) {
		changed = append(changed, b.providers[p])
	}
	b.holds.changed = map[id.Provider]bool{}
	return changed
}

// takeUnheld lists the waiting orders that lack a hold: those that are new to that, and the rest.
func (b *board) takeUnheld() (fresh, tried []*ticket) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for o, looked := range b.holds.doubtful {
		switch t := b.open[o]; {
		case t == nil || b.handsHeld(o) >= t.work.Crew:
			delete(b.holds.doubtful, o)
		case looked:
			tried = append(tried, t)
		default:
			fresh, b.holds.doubtful[o] = append(fresh, t), true
		}
	}
	return fresh, tried
}

// mendHolds is each round's look at the boards in use.
func (s *Service) mendHolds(ctx context.Context) (failures error) {
	boards := s.boards.list()
	for _, cityID := range slices.Sorted(maps.Keys(boards)) {
		city, err := s.catalog.City(ctx, cityID)
		if err == nil && !city.Settings.BeyondCapacity {
			err = s.mend(ctx, Diary{city, boards[cityID]})
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// mend moves the holds that a change of hours, skills or anything else has broken, and finds one for each
// waiting order that has none, or else puts it on the desk. It looks only at what has changed since the last time.
func (s *Service) mend(ctx context.Context, d Diary) (err error) {
	b := d.board
	b.mending.Lock()
	defer b.mending.Unlock()
	if err := b.ready(ctx); err != nil {
		return err // a board that has never loaded has nothing to refresh
	}
	if err := cmp.Or(b.refreshOrders(ctx), b.refreshProviders(ctx)); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			// What was taken off the lists comes back with the next reading.
			b.markCity()
		}
	}()
	changed := b.takeChanged()
	for _, p := range changed {
		if len(p.Held) > 0 && len(d.sheet(0, s.db.Now()).Mend(p.ID).Moves) > 0 {
			if err := cmp.Or(s.mendProvider(ctx, d, p.ID), b.refreshProviders(ctx)); err != nil {
				return err
			}
		}
	}
	unheld, tried := b.takeUnheld()
	for _, t := range tried {
		if s.anyFits(d, t, changed) {
			unheld = append(unheld, t)
		}
	}
	slices.SortFunc(unheld, func(x, y *ticket) int {
		return cmp.Or(cmp.Compare(x.enteredAt, y.enteredAt), cmp.Compare(x.work.ID, y.work.ID))
	})
	for _, t := range unheld {
		if now := s.db.Now(); unwatched(t.desk, t.poolAt, now) || d.sheet(t.work.ID, now).PlaceWithAnyone(t.work, 0).Possible() {
			if err := cmp.Or(s.mendOrder(ctx, d, t.work.ID), b.refreshProviders(ctx)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) anyFits(d Diary, t *ticket, providers []*fit.Provider) bool {
	if len(providers) == 0 {
		return false
	}
	anyPart := t.work
	anyPart.Crew = 1
	need, now := d.city.Rules().Uncapped().Need(anyPart), s.db.Now()
	return slices.ContainsFunc(providers, func(p *fit.Provider) bool { return need.Check(p, now, fit.AnyDistance).Reason == fit.Fits })
}

func (s *Service) mendProvider(ctx context.Context, d Diary, p id.Provider) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		sit := d.sitOn(tx, 0)
		plan, err := sit.decide(ctx, func() hold.Plan { return sit.Mend(p) })
		if err != nil {
			return err
		}
		return sit.carryOut(ctx, plan, 0)
	})
}

func (s *Service) mendOrder(ctx context.Context, d Diary, o id.Order) error {
	_, err := s.onOrder(ctx, actor.Platform, o, func(t *turn) error {
		held, err := provider.LoadHolding(ctx, t.tx, o)
		if t.board = d.board; err != nil || !t.waiting() || held.Hands >= t.CrewSize {
			return err
		}
		free, err := t.keepTime(ctx, Wish{})
		// One that has just lost its job goes to the desk when the engine has tried.
		if err != nil || free || t.wait.Asked.Hurry || !unwatched(t.wait.Desk, t.wait.PoolAt, t.tx.Now) {
			return err
		}
		return cmp.Or(t.toDesk(ctx, Uncovered), t.save(ctx))
	})
	return err
}

// unwatched reports whether neither the desk nor the engine has a waiting order in hand yet.
func unwatched(desk DeskReason, poolAt, now clock.Instant) bool {
	return desk == NotAtDesk && now < poolAt
}
