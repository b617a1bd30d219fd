package dispatch

import (
	"context"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/order"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/db"
)

// Resync is what Run does each minute.
func (s *Service) Resync(ctx context.Context) error { return s.boards.resync(ctx) }

// MendHolds is what Run does in each round.
func (s *Service) MendHolds(ctx context.Context) error { return s.mendHolds(ctx) }

// GrabTogether makes the one transaction that grabs share when they happen to come at the same moment.
func (s *Service) GrabTogether(ctx context.Context, who []actor.Actor, orders []id.Order) error {
	var grabs []*grabbing
	for i, o := range orders {
		city, b, t, err := s.find(ctx, o)
		if err == nil {
			err = b.refreshProviders(ctx)
		}
		if err != nil {
			return err
		}
		grabs = append(grabs, &grabbing{proposed: proposed{claim{provider: who[i].Provider, via: order.ViaGrab, reach: fit.AnyDistance}, b, city, t, who[i]}})
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		_, err := giveAll(ctx, tx, grabs)
		return err
	})
}

// HasTold reports whether a city's onlookers have been woken for every change so far.
func (s *Service) HasTold(city id.City) bool {
	s.onlookers.mu.RLock()
	defer s.onlookers.mu.RUnlock()
	return !s.onlookers.byCity[city].comparing
}
