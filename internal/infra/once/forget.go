package once

import (
	"context"

	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
)

// Forget deletes the keys that an account has used.
func Forget(ctx context.Context, tx *db.Tx, account id.Account) error {
	return New(tx).forgetKeys(ctx, account)
}
