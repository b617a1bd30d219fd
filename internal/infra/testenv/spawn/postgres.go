package spawn

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// Postgres is a server on a new folder, which goes when it stops.
type Postgres struct {
	server *Server
	// base is a URL that lacks only the database.
	base string
}

// FindPostgres looks on PATH, and then where Debian puts the programs.
func FindPostgres() (initdb, server string, err error) {
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	for _, name := range append([]string{"initdb"}, debian...) {
		if initdb, err = exec.LookPath(name); err != nil {
			continue
		}
		if initdb, err = filepath.EvalSymlinks(initdb); err == nil {
			// Client-only packages ship initdb without the server.
			server, err = exec.LookPath(filepath.Join(filepath.Dir(initdb), "postgres"))
		}
		return initdb, server, err
	}
	return "", "", errors.New("PostgreSQL's initdb is not on PATH")
}

// StartPostgres keeps its data under parent, or else the temporary folder. Options are further arguments for postgres.
func StartPostgres(parent string, options ...string) (p *Postgres, err error) {
	initdb, program, err := FindPostgres()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "shangmen-postgres-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p, _ = nil, os.RemoveAll(dir)
		}
	}()
	owner, err := Unprivileged(dir)
	if err != nil {
		return nil, err
	}
	// The password also tells this server from another that took its port. It is checked by
	// MD5, because SCRAM is slow by design and every connection would pay.
	password := rand.Text()
	if err := os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o644); err != nil {
		return nil, err
	}
	create := exec.Command(initdb, "--pgdata=data", "--username=shangmen", "--auth=md5", "--pwfile=password",
		"--encoding=UTF8", "--locale=C", "--no-sync")
	create.Dir, create.SysProcAttr = dir, owner
	if output, err := create.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, output)
	}
	p = &Postgres{}
	return p, OnFreePort(func(port string) (err error) {
		run := exec.Command(program, "-D", "data", "-p", port, "--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--max_connections=300", "--jit=off")
		run.Args, run.SysProcAttr = append(run.Args, options...), owner
		p.base = "postgres://shangmen:" + password + "@127.0.0.1:" + port + "/"
		p.server, err = Start(run, dir, func() error { return p.Administer("SELECT 1") })
		return err
	})
}

// URL is the address of one of its databases.
func (p *Postgres) URL(database string) string { return p.base + database + "?sslmode=disable" }

// Administer runs a statement such as CREATE DATABASE.
func (p *Postgres) Administer(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, p.URL("postgres"))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	_, err = conn.Exec(ctx, statement)
	return err
}

// Copy creates a database from a template.
func (p *Postgres) Copy(template, name string) error {
	major, err := os.ReadFile(filepath.Join(p.server.Dir, "data", "PG_VERSION"))
	if err != nil {
		return err
	}
	statement := "CREATE DATABASE " + name + " TEMPLATE " + template
	// From version 15, the default sends each page through the log, which takes five times as long.
	if version, _ := strconv.Atoi(strings.TrimSpace(string(major))); version >= 15 {
		statement += " STRATEGY FILE_COPY"
	}
	return p.Administer(statement)
}

// Stop ends the server and removes its data.
func (p *Postgres) Stop() {
	p.server.Stop()
	_ = os.RemoveAll(p.server.Dir)
}
