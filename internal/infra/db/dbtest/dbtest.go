// Package dbtest runs a test on both databases.
package dbtest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"shangmen/internal/infra/db"
	"shangmen/internal/infra/testenv"
)

// A test binary migrates each database once, and its tests get copies.
var (
	migratedPostgres = testenv.PostgresTemplate{Prepare: func(url string) error { return migrate(db.Config{URL: url}) }}
	migratedSQLite   = sync.OnceValues(func() ([]byte, error) {
		dir, err := os.MkdirTemp("", "shangmen-sqlite-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		file := filepath.Join(dir, "template.db")
		if err := migrate(db.Config{File: file, Scratch: true}); err != nil {
			return nil, err
		}
		return os.ReadFile(file)
	})
)

func migrate(config db.Config) error {
	config.Inspect = true // leaves the first run number to the test
	database, err := db.Open(context.Background(), config)
	if err != nil {
		return err
	}
	return database.Close()
}

// SQLite describes an embedded database with empty tables. Only a benchmark's waits for the disk.
func SQLite(t testing.TB) db.Config {
	t.Helper()
	file := filepath.Join(t.TempDir(), "test.db")
	content, err := migratedSQLite()
	if err == nil {
		err = os.WriteFile(file, content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	_, timed := t.(*testing.B)
	return db.Config{File: file, Scratch: !timed}
}

// Postgres describes a PostgreSQL database with empty tables. The package's TestMain
// must call testenv.Main.
func Postgres(t testing.TB) db.Config {
	t.Helper()
	return db.Config{URL: migratedPostgres.URL(t)}
}

// Each runs test once with SQLite and once with Postgres.
func Each(t *testing.T, test func(t *testing.T, config db.Config)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// EachUnmigrated is Each with databases as a new installation finds them.
func EachUnmigrated(t *testing.T, test func(t *testing.T, config db.Config)) {
	t.Run("sqlite", func(t *testing.T) { test(t, db.Config{File: filepath.Join(t.TempDir(), "test.db")}) })
	t.Run("postgres", func(t *testing.T) { test(t, db.Config{URL: testenv.PostgresURL(t)}) })
}

// Open opens config until the test ends.
func Open(t testing.TB, config db.Config) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := database.Close(); err != nil {
			t.Error(err)
		}
	})
	return database
}

// Exec commits one statement, for a test that sets up or corrupts rows by hand.
func Exec(t testing.TB, database *db.DB, statement string, args ...any) {
	t.Helper()
	err := database.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement, args...)
		return err
	})
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}

// Int reads one number.
func Int(t testing.TB, database *db.DB, query string, args ...any) int64 {
	t.Helper()
	var n int64
	if err := database.Reader().QueryRowContext(t.Context(), query, args...).Scan(&n); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return n
}
