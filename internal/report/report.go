// Package report measures the business, from daily roll-ups and today's rows.
package report

import (
	"context"
	"log/slog"

	"shangmen/internal/catalog"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/task"
)

// Parts are what the service stands on.
type Parts struct {
	DB      *db.DB
	Catalog *catalog.Service
	Tasks   *task.Sweeper
	Log     *slog.Logger
}

// Service holds the use cases.
type Service struct{ parts Parts }

// NewService returns them.
func NewService(parts Parts) *Service { return &Service{parts} }

// Run keeps the roll-ups until ctx ends.
func (s *Service) Run(context.Context) {}
