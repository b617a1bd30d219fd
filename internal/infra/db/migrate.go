package db

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// jsonEachVersion is the one migration that differs between the databases: it gives
// PostgreSQL the json_each function that SQLite has built in. See List.
const jsonEachVersion = 2

const createJSONEach = `CREATE FUNCTION json_each(list TEXT) RETURNS TABLE (value TEXT)
LANGUAGE sql IMMUTABLE AS $$ SELECT json_array_elements_text(list::json) $$`

// ErrEmpty is how Open refuses under Config.Existing.
var ErrEmpty = errors.New("it holds no installation")

var findInstallation = map[goose.Dialect]string{
	goose.DialectPostgres: "SELECT to_regclass('installation') IS NOT NULL",
	goose.DialectSQLite3:  "SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'installation'",
}

func migrate(ctx context.Context, config Config, dialect goose.Dialect, pool *sql.DB, options ...goose.ProviderOption) error {
	if config.Existing {
		var found bool
		if err := pool.QueryRowContext(ctx, findInstallation[dialect]).Scan(&found); err != nil || !found {
			return cmp.Or(err, ErrEmpty)
		}
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	jsonEach := goose.NewGoMigration(jsonEachVersion, &goose.GoFunc{
		RunTx: func(ctx context.Context, tx *sql.Tx) (err error) {
			if dialect == goose.DialectPostgres {
				_, err = tx.ExecContext(ctx, createJSONEach)
			}
			return err
		},
	}, nil)
	migrator, err := goose.NewProvider(dialect, pool, files, append(options, goose.WithGoMigrations(jsonEach))...)
	if err != nil {
		return err
	}
	if _, err := migrator.UpTo(ctx, cmp.Or(config.Format, math.MaxInt64)); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	stored, known, err := migrator.GetVersions(ctx)
	if err == nil && stored > known {
		err = fmt.Errorf("its format is %d and this program knows up to %d: use a newer release", stored, known)
	}
	return err
}
