// Package billing follows what customers owe, and their invoices.
package billing

import (
	"shangmen/internal/booking"
	"shangmen/internal/catalog"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/task"
)

// Parts are what the service stands on.
type Parts struct {
	DB      *db.DB
	Catalog *catalog.Service
	Booking *booking.Service
	Tasks   *task.Sweeper
}

// Service holds the use cases.
type Service struct{ parts Parts }

// NewService returns them.
func NewService(parts Parts) *Service { return &Service{parts} }
