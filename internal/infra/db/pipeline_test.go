package db_test

import (
	"errors"
	"log/slog"
	"testing"

	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
)

const insertPiped = "INSERT INTO piped (n) VALUES ($1)"

func withPiped(t *testing.T, test func(*testing.T, *db.DB)) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database := dbtest.Open(t, config)
		dbtest.Exec(t, database, "CREATE TABLE piped (n BIGINT PRIMARY KEY)")
		test(t, database)
	})
}

func TestAPipelineSeesItsOwnWritesInOrder(t *testing.T) {
	withPiped(t, func(t *testing.T, database *db.DB) {
		ctx := t.Context()
		var counted, changed int64
		err := database.Write(ctx, func(tx *db.Tx) error {
			return tx.Pipeline(ctx, func() error {
				n := new(int64(1))
				_, first := tx.ExecContext(ctx, insertPiped, n)
				*n = 2
				_, second := tx.ExecContext(ctx, insertPiped, n)
				read := tx.QueryRowContext(ctx, "SELECT sum(n) FROM piped").Scan(&counted)
				result, err := tx.ExecContext(ctx, "UPDATE piped SET n = n + 10")
				if err == nil {
					changed, err = result.RowsAffected()
				}
				_, last := tx.ExecContext(ctx, insertPiped, 100)
				return errors.Join(first, second, read, err, last)
			})
		})
		if sum := dbtest.Int(t, database, "SELECT sum(n) FROM piped"); err != nil || counted != 3 || changed != 2 || sum != 123 {
			t.Errorf("counted %d, changed %d, stored %d: %v", counted, changed, sum, err)
		}
	})
}

func TestAPipelineReportsTheWriteThatFailedWhateverFollowsIt(t *testing.T) {
	withPiped(t, func(t *testing.T, database *db.DB) {
		ctx := t.Context()
		for name, next := range map[string]func(*db.Tx) error{
			"nothing": func(*db.Tx) error { return nil },
			"a read":  func(tx *db.Tx) error { return tx.QueryRowContext(ctx, "SELECT 1").Scan(new(int)) },
		} {
			err := database.Write(ctx, func(tx *db.Tx) error {
				return tx.Pipeline(ctx, func() error {
					for range 2 {
						if _, err := tx.ExecContext(ctx, insertPiped, 1); err != nil {
							return err
						}
					}
					return next(tx)
				})
			})
			if rows := dbtest.Int(t, database, "SELECT count(*) FROM piped"); !db.IsUniqueViolation(err) || rows != 0 {
				t.Errorf("followed by %s: %d rows, %v", name, rows, err)
			}
		}
	})
}

func TestPostgresLearnsOfATableThatHasGrown(t *testing.T) {
	t.Parallel()
	database := dbtest.Open(t, dbtest.Postgres(t))
	dbtest.Exec(t, database, `CREATE TABLE "Young one" (n BIGINT) WITH (autovacuum_enabled = false)`)
	dbtest.Exec(t, database, `INSERT INTO "Young one" SELECT generate_series(1, 500)`)
	go database.KeepStatistics(t.Context(), slog.New(slog.DiscardHandler))
	testenv.Eventually(t, "it has been analysed", func() bool {
		return dbtest.Int(t, database, "SELECT CAST(reltuples AS BIGINT) FROM pg_class WHERE relname = 'Young one'") == 500
	})
}

func TestAWriteThatMustChangeARowUndoesItsPipelineIfItDoesNot(t *testing.T) {
	withPiped(t, func(t *testing.T, database *db.DB) {
		ctx, unchanged := t.Context(), errors.New("unchanged")
		raise := func(n int) error {
			return database.Write(ctx, func(tx *db.Tx) error {
				return tx.Pipeline(ctx, func() error {
					result, err := tx.ExecContext(ctx, "UPDATE piped SET n = n + 1 WHERE n = $1", n)
					if err == nil {
						err = db.MustChange(result, func() error { return unchanged })
					}
					if err == nil {
						_, err = tx.ExecContext(ctx, insertPiped, 100*n)
					}
					return err
				})
			})
		}
		dbtest.Exec(t, database, insertPiped, 1)
		missed, hit := raise(5), raise(1)
		if sum := dbtest.Int(t, database, "SELECT sum(n) FROM piped"); !errors.Is(missed, unchanged) || hit != nil || sum != 102 {
			t.Errorf("a miss gave %v and a hit %v, and the rows sum to %d", missed, hit, sum)
		}
	})
}
