package journal

import (
	"context"

	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
)

// ForgetSubject erases the details of what was done to a record, since a reason may say anything. Who did what, and when, stands.
func ForgetSubject(ctx context.Context, tx *db.Tx, subject int64) error {
	return New(tx).forgetSubject(ctx, subject)
}

// ForgetPerson is ForgetSubject for all that concerned an account.
func ForgetPerson(ctx context.Context, tx *db.Tx, person id.Account) error {
	return New(tx).forgetPerson(ctx, person)
}
