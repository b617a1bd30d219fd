package export

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
)

// Forget handles account.ErasedTask: it cancels each workbook of orders that could name the customer.
func (s *Service) Forget(ctx context.Context, customer id.Account) error {
	q := s.parts.DB.Reader()
	cities, citiesErr := New(q).listCitiesOfCustomer(ctx, customer)
	jobs, err := New(q).listLiveJobs(ctx)
	if err := cmp.Or(citiesErr, err); err != nil {
		return err
	}
	for _, wanted := range jobs {
		job, err := loadJob(ctx, q, wanted)
		if err == nil && job.Request.Kind == Orders && slices.ContainsFunc(cities, job.covers) {
			err = s.parts.DB.Write(ctx, func(tx *db.Tx) error {
				db.Announce(tx, Changed, job.Owner)
				return cmp.Or(New(tx).cancelJob(ctx, cancelJobParams{ID: wanted, ExpiresAt: tx.Now}), removeTask.Schedule(ctx, tx, 0, wanted, tx.Now))
			})
		}
		if err != nil && !errors.Is(err, fault.ErrNotFound) {
			return err
		}
	}
	return nil
}

func (j Job) covers(city id.City) bool { return len(j.cities) == 0 || slices.Contains(j.cities, city) }
