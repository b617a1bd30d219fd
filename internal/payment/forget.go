package payment

import (
	"cmp"
	"context"

	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
)

// Forget erases which WeChat user paid the bill, and what finance noted of its refunds.
func (b Bill) Forget(ctx context.Context, tx *db.Tx) error {
	refunds, err := b.Refunds(ctx, tx)
	for _, r := range refunds {
		err = cmp.Or(err, journal.ForgetSubject(ctx, tx, int64(r.ID)))
	}
	return cmp.Or(err, New(tx).forgetPayers(ctx, forgetPayersParams{CityID: b.City, Client: b.Client, Reference: b.Reference}))
}
