// Package export writes workbooks of what staff see.
package export

import (
	"log/slog"

	"shangmen/internal/catalog"
	"shangmen/internal/enrol"
	"shangmen/internal/infra/blob"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/limit"
	"shangmen/internal/infra/task"
	"shangmen/internal/order"
	"shangmen/internal/payout"
	"shangmen/internal/report"
)

// Parts are what the service stands on.
type Parts struct {
	DB      *db.DB
	Catalog *catalog.Service
	Orders  *order.Service
	Enrol   *enrol.Service
	Pay     *payout.Service
	Reports *report.Service
	Files   blob.Store
	Tasks   *task.Sweeper
	Limits  limit.Limiter
	Log     *slog.Logger
}

// Service holds the use cases.
type Service struct{ parts Parts }

// NewService returns them.
func NewService(parts Parts) *Service { return &Service{parts} }
