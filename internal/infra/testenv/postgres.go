package testenv

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"shangmen/internal/infra/testenv/spawn"
)

// postgres is the one server that a test binary's tests share.
var postgres struct {
	once      sync.Once
	err       error
	server    *spawn.Postgres
	databases atomic.Int64
}

// PostgresURL creates an empty database that lasts as long as the test.
func PostgresURL(t testing.TB) string {
	t.Helper()
	needPostgres(t)
	return copyDatabase(t, "template0")
}

// PostgresTemplate is a database that is prepared once and copied for each test.
type PostgresTemplate struct {
	// Prepare fills an empty database, and disconnects.
	Prepare func(url string) error

	once sync.Once
	name string
	err  error
}

// URL creates a copy that lasts as long as the test.
func (p *PostgresTemplate) URL(t testing.TB) string {
	t.Helper()
	needPostgres(t)
	p.once.Do(func() {
		if p.name, p.err = createDatabase("template0"); p.err == nil {
			p.err = p.Prepare(postgres.server.URL(p.name))
		}
	})
	if p.err != nil {
		t.Fatal(p.err)
	}
	return copyDatabase(t, p.name)
}

func postgresPrograms(t testing.TB) (initdb, server string) {
	t.Helper()
	initdb, server, err := spawn.FindPostgres()
	if err != nil {
		Missing(t, err.Error())
	}
	return initdb, server
}

func needPostgres(t testing.TB) {
	t.Helper()
	postgresPrograms(t)
	postgres.once.Do(func() {
		postgres.server, postgres.err = spawn.StartPostgres("", "--fsync=off", "--full_page_writes=off", "--wal_level=minimal", "--max_wal_senders=0")
	})
	if postgres.err != nil {
		t.Fatal(postgres.err)
	}
}

func createDatabase(template string) (name string, err error) {
	name = fmt.Sprintf("test_%d", postgres.databases.Add(1))
	return name, postgres.server.Copy(template, name)
}

func copyDatabase(t testing.TB, template string) string {
	t.Helper()
	name, err := createDatabase(template)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := postgres.server.Administer("DROP DATABASE " + name + " WITH (FORCE)"); err != nil {
			t.Error(err)
		}
	})
	return postgres.server.URL(name)
}

func stopPostgres() {
	if postgres.server != nil {
		postgres.server.Stop()
	}
}
