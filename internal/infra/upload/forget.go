package upload

import (
	"context"

	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
)

// Held is a file that is about an account, or that it has sent and nothing has yet kept.
type Held = listHeldUploadsRow

// HeldBy lists up to most of an account's files that come after one.
func HeldBy(ctx context.Context, q db.Querier, account id.Account, after id.Upload, most int64) ([]Held, error) {
	return New(q).listHeldUploads(ctx, listHeldUploadsParams{AccountID: account, ID: after, Most: most})
}

// Forget drops up to most of an account's files, and counts them.
func Forget(ctx context.Context, tx *db.Tx, account id.Account, most int64) (int64, error) {
	held, err := HeldBy(ctx, tx, account, 0, most)
	for i := 0; err == nil && i < len(held); i++ {
		err = Drop(ctx, tx, held[i].ID)
	}
	return int64(len(held)), err
}
