// Package reconcile sets each day's bill from each payment channel beside the ledger,
// and lists where they differ.
package reconcile

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/pay"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/task"
)

const (
	day = 24 * time.Hour
	// A day's bill is ready by this long after the day began, and is kept for about keptFor.
	readyAfter, keptFor = day + 10*time.Hour + 30*time.Minute, 85 * day
	holdsUpFor          = 4 * day
	lookEvery           = 10 * time.Minute
)

// ErrDayNotOver refuses a day that has no bill yet.
var ErrDayNotOver = fault.Define(fault.Invalid, "day_not_over", "Choose a day that has ended.")

var checkedAgain = journal.Define("bill.check")

// Service holds the use cases of reconciliation.
type Service struct {
	db       *db.DB
	payments *payment.Service
	log      *slog.Logger
}

// NewService returns reconciliation on database.
func NewService(database *db.DB, payments *payment.Service, log *slog.Logger) *Service {
	return &Service{db: database, payments: payments, log: log}
}

// Run keeps up with the bills, on one node at a time, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	task.Every(ctx, s.db, "reconcile", lookEvery, s.CatchUp, func(err error) { s.log.Warn("a channel's bill could not be reconciled", "error", err) })
}

// CatchUp checks every bill that is ready and has not been checked.
func (s *Service) CatchUp(ctx context.Context) (failures error) {
	for _, channel := range s.payments.Channels().Names() {
		if err := s.catchUp(ctx, channel); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, pay.ErrBillNotReady) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// catchUp goes oldest first and stops for some days at a failure, since a refund may be in an earlier
// bill than the day that it is confirmed.
func (s *Service) catchUp(ctx context.Context, channel payment.ChannelName) error {
	first, err := New(s.db.Reader()).firstPayment(ctx, channel)
	if err != nil || first == 0 {
		return err
	}
	now := s.db.Now()
	from, _ := max(clock.Instant(first), now.Add(-keptFor)).Day(pay.Beijing)
	checked, err := New(s.db.Reader()).listCheckedDays(ctx, listCheckedDaysParams{Channel: channel, DayAt: from})
	for ; err == nil && from.Add(readyAfter) <= now; from = from.Add(day) {
		if !slices.Contains(checked, from) {
			err = s.check(ctx, channel, from, nil)
		}
		if err != nil && now.Sub(from) > holdsUpFor && !errors.Is(err, errors.ErrUnsupported) {
			s.log.Error("a bill cannot be read, so later days go ahead of it", "channel", channel, "day", from.In(pay.Beijing), "error", err)
			err = nil
		}
	}
	return err
}

// A bill covers every city.
func requireFinance(who actor.Actor) error {
	if err := who.RequireStaff(actor.Finance); err != nil || len(who.Cities) == 0 {
		return err
	}
	return fault.ErrForbidden
}

// Summary is one bill's totals, and how many of its lines differ.
type Summary listReconciliationsRow

// Summaries lists for finance the bills of a number of days up to one, newest first.
func (s *Service) Summaries(ctx context.Context, who actor.Actor, until clock.Instant, days int) ([]Summary, error) {
	if err := cmp.Or(requireFinance(who), fault.CheckRange("days", days, 1, 366)); err != nil {
		return nil, err
	}
	until, _ = until.Day(pay.Beijing)
	rows, err := New(s.db.Reader()).listReconciliations(ctx, listReconciliationsParams{Since: until.Add(-time.Duration(days-1) * day), Until: until})
	summaries := make([]Summary, len(rows))
	for i, row := range rows {
		summaries[i] = Summary(row)
	}
	return summaries, err
}

// Report is one bill's totals and differences.
type Report struct {
	Reconciliation
	Differences []Difference
}

// Report shows finance the bill of the day in Beijing that holds at.
func (s *Service) Report(ctx context.Context, who actor.Actor, channel payment.ChannelName, at clock.Instant) (r Report, err error) {
	if err := requireFinance(who); err != nil {
		return r, err
	}
	from, _ := at.Day(pay.Beijing)
	err = s.db.Snapshot(ctx, func(q db.Querier) (err error) {
		if r.Reconciliation, err = db.Found(New(q).getReconciliation(ctx, getReconciliationParams{DayAt: from, Channel: channel})); err == nil {
			r.Differences, err = New(q).listDifferences(ctx, listDifferencesParams{DayAt: from, Channel: channel})
		}
		return err
	})
	return r, err
}

// Check has finance fetch and compare a day's bill now, as after mending a difference.
func (s *Service) Check(ctx context.Context, who actor.Actor, channel payment.ChannelName, at clock.Instant) (Report, error) {
	if err := requireFinance(who); err != nil {
		return Report{}, err
	}
	from, until := at.Day(pay.Beijing)
	if until > s.db.Now() {
		return Report{}, ErrDayNotOver.On("day")
	}
	err := s.check(ctx, channel, from, func(tx *db.Tx) error {
		return checkedAgain.Record(ctx, tx, who, journal.Deed{Detail: string(channel) + " " + from.In(pay.Beijing).Format(time.DateOnly)})
	})
	if errors.Is(err, errors.ErrUnsupported) {
		err = payment.ErrUnknownChannel.On("channel")
	}
	if err != nil {
		return Report{}, err
	}
	return s.Report(ctx, who, channel, from)
}
