package task

import (
	"context"
	"time"

	"shangmen/internal/infra/db"
)

// Every does named work at each interval of real time, on one node at a time, until ctx ends.
func Every(ctx context.Context, database *db.DB, name string, interval time.Duration, work func(context.Context) error, failed func(error)) {
	leases, tick := NewLeases(database, 2*interval), time.NewTicker(interval)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		held, err := leases.Hold(ctx, name)
		if held {
			err = work(ctx)
		}
		if err != nil && ctx.Err() == nil {
			failed(err)
		}
	}
}
