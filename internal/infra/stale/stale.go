// Package stale notes that something which counts at a past time has changed, so that
// whatever was summed for that time is summed again.
package stale

import (
	"context"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
)

// Settling is how long a time must be past before its sums may be kept. Anything in the
// first half of that needs no mark, and the second half allows for a slow commit or clock.
const Settling = time.Hour

// Span is some time, with both ends.
type Span struct{ FromAt, ThroughAt clock.Instant }

// Mark notes a span. It adds a row and locks none, so writers never wait for each other here.
func Mark(ctx context.Context, tx *db.Tx, city id.City, from, through clock.Instant) error {
	if tx.Now.Sub(from) < Settling/2 {
		return nil
	}
	return New(tx).insertMark(ctx, insertMarkParams{CityID: city, ID: id.Next[int64](tx.IDs), FromAt: from, ThroughAt: through})
}

// Pending lists a city's marks.
func Pending(ctx context.Context, q db.Querier, city id.City) ([]Span, error) {
	return spans(New(q).listMarks(ctx, city))
}

// Take removes and returns some of a city's marks.
func Take(ctx context.Context, tx *db.Tx, city id.City, most int64) ([]Span, error) {
	return spans(New(tx).takeMarks(ctx, takeMarksParams{CityID: city, Most: most}))
}

func spans[Row listMarksRow | takeMarksRow](rows []Row, err error) ([]Span, error) {
	all := make([]Span, len(rows))
	for i, row := range rows {
		all[i] = Span(row)
	}
	return all, err
}
