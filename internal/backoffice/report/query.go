package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/workflow/dispatch/figures"
)

const (
	// MaxDays is the longest range.
	MaxDays     = 365
	defaultDays = 30
)

// ErrNotYet refuses a range that has not begun.
var ErrNotYet = fault.Define(fault.Invalid, "range_in_future", "Begin today or earlier.")

// Grain is how a range is divided.
type Grain string

// ByHourOfDay adds up the same hour of every day, and so has 24 points.
const (
	ByDay       Grain = "day"
	ByHour      Grain = "hour"
	ByHourOfDay Grain = "hour_of_day"
)

// Grains lists them.
var Grains = []Grain{ByDay, ByHour, ByHourOfDay}

// Query chooses what a dashboard covers. Zero values narrow nothing.
type Query struct {
	City     id.City
	Category id.Category
	// From and Through are dates such as 2027-03-05, both included. Through is today unless it
	// is earlier, and From makes it 30 days unless given.
	From, Through string
	// By is ByDay unless given.
	By Grain
}

// scope is a query that has been checked.
type scope struct {
	cities     []catalog.City
	categories []catalog.Category
	category   id.Category
	days       run
	by         Grain
	now        clock.Instant
}

func (s *Service) scope(ctx context.Context, who actor.Actor, query Query) (sc scope, err error) {
	sc = scope{category: query.Category, by: cmp.Or(query.By, ByDay), now: s.db.Now()}
	if err := cmp.Or(who.RequireStaff(Readers...), fault.CheckChoice("by", sc.by, Grains...)); err != nil {
		return sc, err
	}
	if sc.cities, err = s.catalog.CitiesAsked(ctx, who, query.City); err != nil {
		return sc, err
	}
	if sc.categories, err = catalog.LoadCategories(ctx, s.db.Reader()); err != nil {
		return sc, err
	}
	if sc.category != 0 && !slices.ContainsFunc(sc.categories, func(c catalog.Category) bool { return c.ID == sc.category }) {
		return sc, fault.ErrUnknown.On("category_id")
	}
	sc.days.first, sc.days.last, err = query.Days(Today(sc.now, sc.cities))
	return sc, err
}

// Today is the date in the easternmost of some cities.
func Today(now clock.Instant, cities []catalog.City) Day {
	if len(cities) == 0 {
		return DayOf(now, time.UTC)
	}
	var today Day
	for _, city := range cities {
		today = max(today, DayOf(now, city.Zone))
	}
	return today
}

// Days checks the query's dates, and fills in those that are missing.
func (q Query) Days(today Day) (from, through Day, err error) {
	if through, err = parseDay("through", q.Through, today); err != nil {
		return 0, 0, err
	}
	through = min(through, today)
	from, err = parseDay("from", q.From, through-defaultDays+1)
	switch {
	case err != nil:
	case from > today:
		err = ErrNotYet.On("from")
	case from > through || through-from >= MaxDays:
		err = figures.ErrBadRange.On("from").With("max", strconv.Itoa(MaxDays))
	}
	return from, through, err
}

func parseDay(field, text string, otherwise Day) (Day, error) {
	if text == "" {
		return otherwise, nil
	}
	date, err := figures.ParseDate(field, text)
	return DayOf(clock.At(date), time.UTC), err
}
