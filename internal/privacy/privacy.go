// Package privacy gives customers their data, and forgets them.
package privacy

import (
	"shangmen/internal/account"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/limit"
	"shangmen/internal/infra/task"
	"shangmen/internal/infra/upload"
	"shangmen/internal/order"
)

// Parts are what the service stands on.
type Parts struct {
	DB       *db.DB
	Accounts *account.Service
	Orders   *order.Service
	Uploads  *upload.Service
	Tasks    *task.Sweeper
	Limits   limit.Limiter
}

// Service holds the use cases.
type Service struct{ parts Parts }

// NewService returns them.
func NewService(parts Parts) *Service { return &Service{parts} }
