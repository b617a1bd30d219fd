package demo_test

import (
	"path/filepath"
	"testing"

	"shangmen/internal/app"
	"shangmen/internal/infra/db"
	"shangmen/internal/sim/demo"
)

// BenchmarkOpen compares a new demo, with its history and morning, to a still one.
func BenchmarkOpen(b *testing.B) {
	for name, still := range map[string]bool{"live": false, "still": true} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				d, err := demo.Open(b.Context(), demo.Config{Still: still, App: app.Config{DB: db.Config{File: filepath.Join(b.TempDir(), "demo.db")}}})
				if err != nil {
					b.Fatal(err)
				}
				if err := d.Close(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
