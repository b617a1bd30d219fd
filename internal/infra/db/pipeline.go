package db

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// Pipeline spares work the wait for each of its writes. On PostgreSQL they are sent together, ahead of
// the next statement whose answer is needed, so a write's error may come from a later one, or from
// Pipeline. Work must therefore not go on after any error from the database.
func (tx *Tx) Pipeline(ctx context.Context, work func() error) error {
	remote, worthwhile := tx.Querier.(*remoteTx)
	if !worthwhile || remote.pending != nil {
		return work()
	}
	remote.pending, remote.failure = &pgx.Batch{}, nil
	defer func() { remote.pending = nil }()
	err := work()
	return cmp.Or(remote.flush(ctx), err)
}

// remoteTx is a PostgreSQL connection inside a transaction.
type remoteTx struct {
	*sql.Conn
	// pending is nil outside a Pipeline, and failure is the first within one.
	pending *pgx.Batch
	failure error
}

func (r *remoteTx) flush(ctx context.Context) error {
	if r.pending == nil {
		return nil
	}
	if writes := r.pending; writes.Len() > 0 && r.failure == nil {
		r.pending = &pgx.Batch{}
		r.failure = r.Raw(func(conn any) error { return conn.(*stdlib.Conn).Conn().SendBatch(ctx, writes).Close() })
	}
	return r.failure
}

func (r *remoteTx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if r.pending == nil {
		return r.Conn.ExecContext(ctx, query, args...)
	}
	// What an argument stands for is settled now, and not when it is sent.
	values := make([]any, len(args))
	for i, arg := range args {
		var err error
		if values[i], err = driver.DefaultParameterConverter.ConvertValue(arg); err != nil {
			return nil, err
		}
	}
	result := &pendingResult{await: func() error { return r.flush(ctx) }}
	r.pending.Queue(query, values...).Exec(func(done pgconn.CommandTag) error {
		result.affected, result.answered = done.RowsAffected(), true
		if result.affected == 0 && result.unchanged != nil {
			return result.unchanged()
		}
		return nil
	})
	return result, nil
}

func (r *remoteTx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := r.flush(ctx); err != nil {
		return nil, err
	}
	return r.Conn.QueryContext(ctx, query, args...)
}

func (r *remoteTx) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	_ = r.flush(ctx) // only database/sql can build a Row that holds an error, and Pipeline returns this one
	return r.Conn.QueryRowContext(ctx, query, args...)
}

// pendingResult is that of a write which may not have been sent yet.
type pendingResult struct {
	await    func() error
	answered bool
	affected int64
	// unchanged, if set, gives the error for having changed no row.
	unchanged func() error
}

// MustChange fails with unchanged if a write changed no row. In a Pipeline it does not wait to
// learn that, and the error comes as the write's own would.
func MustChange(result sql.Result, unchanged func() error) error {
	if pending, piped := result.(*pendingResult); piped && !pending.answered {
		pending.unchanged = unchanged
		return nil
	}
	affected, err := result.RowsAffected()
	if err == nil && affected == 0 {
		return unchanged()
	}
	return err
}

func (p *pendingResult) RowsAffected() (int64, error) {
	err := p.await()
	return p.affected, err
}

func (*pendingResult) LastInsertId() (int64, error) { return 0, errors.ErrUnsupported }
