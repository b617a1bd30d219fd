package dispatch

import (
	"context"

	"shangmen/internal/base/actor"
)

// Glance says which of a provider's own affairs are worth reading: an offer, news and live jobs.
// A no is certain, and a yes is not.
type Glance struct{ Offer, News, Jobs bool }

// Glance takes one query, for a page that a whole audience fetches at once.
func (s *Service) Glance(ctx context.Context, who actor.Actor) (Glance, error) {
	if err := who.Require(actor.Providers...); err != nil {
		return Glance{}, err
	}
	row, err := New(s.db.Reader()).getGlance(ctx, getGlanceParams{CityID: who.City, ProviderID: who.Provider})
	return Glance(row), err
}
