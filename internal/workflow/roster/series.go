package roster

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
)

const (
	// MaxSeries is how many one customer may have that have not ended.
	MaxSeries = 20
	// MaxDaysOff bounds how far off a series may begin, a pause end, or a visit be skipped.
	MaxDaysOff = 366
	// visitsWeighed is how many of a series' visits bear on who is chosen for it.
	visitsWeighed = 6
	// repeatWithin is how soon asking for the same series again is taken for a repeat.
	repeatWithin = 24 * time.Hour
)

// Status is where a series stands.
type Status string

// The statuses.
const (
	Active Status = "active"
	Paused Status = "paused"
	Ended  Status = "ended"
)

// Statuses lists them.
var Statuses = []Status{Active, Paused, Ended}

// Why a series is refused.
var (
	ErrTooManySeries = fault.Define(fault.Conflict, "too_many_series", "A customer can have at most {{.max}} series.")
	ErrSeriesExists  = fault.Define(fault.Conflict, "series_exists", "There is already a series for this service, address and time.")
	ErrNoVisits      = fault.Define(fault.Invalid, "series_without_visits", "No visit falls between the first and the last day.")
	ErrTooFarOff     = fault.Define(fault.Invalid, "too_far_off", "Give a day within the next {{.days}} days.")
	ErrSeriesEnded   = fault.Define(fault.Conflict, "series_ended", "This series has ended.")
)

var (
	beganSeries    = journal.Define("series.begin")
	pausedSeries   = journal.Define("series.pause")
	resumedSeries  = journal.Define("series.resume")
	endedSeries    = journal.Define("series.end")
	handedOnSeries = journal.Define("series.provider")
)

// Keepers may begin and change a customer's series.
var Keepers = append([]actor.Role{actor.Customer}, booking.Stewards...)

func boundsOf(field, day string, zone *time.Location) (from, until clock.Instant, err error) {
	from, until, ok := clock.ParseDay(day, zone)
	if !ok {
		return 0, 0, dispatch.ErrBadDay.On(field)
	}
	return from, until, nil
}

func checkNotFarOff(field string, at, now clock.Instant) error {
	if at > now.Add(MaxDaysOff*24*time.Hour) {
		return ErrTooFarOff.On(field).With("days", strconv.Itoa(MaxDaysOff))
	}
	return nil
}

// save stores a new or locked series, and leaves a task to bring its visits into line.
func (s Series) save(ctx context.Context, tx *db.Tx, who actor.Actor, action journal.Action, detail string) error {
	return cmp.Or(
		New(tx).saveSeries(ctx, saveSeriesParams(s)),
		seriesTask.Schedule(ctx, tx, s.CityID, s.ID, tx.Now.Add(followUpAfter)),
		action.Record(ctx, tx, who, journal.Deed{City: s.CityID, Subject: int64(s.ID), Person: s.CustomerID, Detail: detail}),
	)
}

func (s Series) lock(ctx context.Context, tx *db.Tx) (Series, error) {
	return New(tx).lockSeries(ctx, lockSeriesParams{CityID: s.CityID, ID: s.ID})
}

// visible reads a series for its customer, or for staff with one of roles. Anyone else is told that there is none.
func (s *Service) visible(ctx context.Context, who actor.Actor, wanted id.Series, roles []actor.Role) (Series, catalog.City, error) {
	if err := who.RequireStaff(roles...); err != nil {
		return Series{}, catalog.City{}, err
	}
	series, err := db.Found(New(s.db.Reader()).getSeries(ctx, wanted))
	if err == nil && ((who.Is(actor.Customer) && who.Account != series.CustomerID) || !who.Covers(series.CityID)) {
		err = fault.ErrNotFound
	}
	if err != nil {
		return Series{}, catalog.City{}, err
	}
	city, err := s.catalog.City(ctx, series.CityID)
	return series, city, err
}

// change edits a series that has not ended, and then brings its visits into line.
func (s *Service) change(ctx context.Context, who actor.Actor, was Series, action journal.Action, detail string, edit func(*Series, clock.Instant)) (Detail, error) {
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		series, err := was.lock(ctx, tx)
		switch {
		case err != nil, series.Status == Ended && action == endedSeries:
			return err
		case series.Status == Ended:
			return ErrSeriesEnded
		}
		edit(&series, tx.Now)
		return series.save(ctx, tx, who, action, detail)
	})
	if err != nil {
		return Detail{}, err
	}
	return s.tendAndShow(ctx, who, was.ID)
}

// Pause calls off the visits before a day, such as 2027-03-05, or without one all until Resume. One that would cost
// a fee to cancel stays.
func (s *Service) Pause(ctx context.Context, who actor.Actor, wanted id.Series, resumeDay string) (Detail, error) {
	series, city, err := s.visible(ctx, who, wanted, Keepers)
	var until clock.Instant
	if err == nil && resumeDay != "" {
		if until, _, err = boundsOf("resume_day", resumeDay, city.Zone); err == nil && until <= s.db.Now() {
			until = clock.Never
		}
		err = cmp.Or(err, checkNotFarOff("resume_day", until, s.db.Now()))
	}
	if err != nil {
		return Detail{}, err
	}
	return s.change(ctx, who, series, pausedSeries, resumeDay, func(s *Series, now clock.Instant) {
		s.Status, s.ActiveAt, s.PausedUntilAt, s.Problem = Paused, now, until, NoProblem
	})
}

// Resume books a paused series' visits again.
func (s *Service) Resume(ctx context.Context, who actor.Actor, wanted id.Series) (Detail, error) {
	series, _, err := s.visible(ctx, who, wanted, Keepers)
	if err != nil {
		return Detail{}, err
	}
	return s.change(ctx, who, series, resumedSeries, "", (*Series).resume)
}

func (s *Series) resume(now clock.Instant) {
	s.Status, s.ActiveAt, s.PausedUntilAt, s.Problem = Active, now, 0, NoProblem
}

// End is Pause for good.
func (s *Service) End(ctx context.Context, who actor.Actor, wanted id.Series) (Detail, error) {
	series, _, err := s.visible(ctx, who, wanted, Keepers)
	if err != nil {
		return Detail{}, err
	}
	return s.change(ctx, who, series, endedSeries, "", func(s *Series, _ clock.Instant) { s.Status, s.PausedUntilAt, s.Problem = Ended, 0, NoProblem })
}

// HandOn gives the visits that are not yet orders to another provider, or with none to whoever is best placed.
func (s *Service) HandOn(ctx context.Context, who actor.Actor, wanted id.Series, to id.Provider) (Detail, error) {
	series, _, err := s.visible(ctx, who, wanted, Keepers)
	if err == nil {
		err = s.booking.CheckWanted(ctx, who, series.CustomerID, series.CityID, to)
	}
	if err != nil {
		return Detail{}, err
	}
	return s.change(ctx, who, series, handedOnSeries, to.String(), func(s *Series, _ clock.Instant) { s.ProviderID = to })
}
