// Package figures measures dispatch from its stored decisions and offers. It writes nothing.
package figures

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
	"shangmen/internal/infra/cache"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/heavy"
)

// The limits of one report.
const (
	MaxDays        = 92
	MaxAssignments = 250_000
	MaxDistricts   = 30

	defaultDays      = 7
	maxDistrictChars = 200
)

// Why a report is refused.
var (
	ErrNotADay  = fault.Define(fault.Invalid, "malformed_day", "Give a date such as 2027-03-05.")
	ErrBadRange = fault.Define(fault.Invalid, "bad_day_span", "Choose from 1 to {{.max}} days, the first no later than the last.")
	ErrTooMany  = fault.Define(fault.Invalid, "too_many_assignments", "These days hold more than {{.max}} assignments. Choose fewer days, or one city.")
)

// Service holds the use cases of figures.
type Service struct {
	db      *db.DB
	catalog *catalog.Service
	usual   cache.Cache[stretch, Share]
	// most is MaxAssignments.
	most int
}

// NewService returns figures on database.
func NewService(database *db.DB, cities *catalog.Service) *Service {
	return &Service{db: database, catalog: cities, usual: cache.New[stretch, Share](cachedCities, usualLife, nil), most: MaxAssignments}
}

// Query chooses what a report covers. Zero values narrow nothing.
type Query struct {
	City     id.City
	Category id.Category
	District string
	// First and Last are dates such as 2027-03-05, both included, and each city reads them
	// in its own zone. Last is today unless given, and First makes it a week.
	First, Last string
}

// Report is dispatch over some days.
type Report struct {
	First, Last string
	Total       Figures
	// Days has every day of the range, in order, and no offers.
	Days []Day
	// These three have the busiest first. Cities has all that the report covers.
	Cities     []City
	Categories []Category
	Districts  []District
	// Rest sums the districts past MaxDistricts, which RestCount counts.
	Rest      Figures
	RestCount int
}

// Day is one date's part of a report.
type Day struct {
	Date string
	Figures
}

// City is one city's part, with its alarm as it stands now, whatever the query.
type City struct {
	catalog.City
	Figures
	Alarm Alarm
}

// Category is one category's part.
type Category struct {
	ID   id.Category
	Name string
	Figures
}

// District is one district's part. Its name is empty for orders with no area.
type District struct {
	City id.City
	Name string
	Figures
}

// Report measures dispatch in one of who's cities, or all of them.
func (s *Service) Report(ctx context.Context, who actor.Actor, query Query) (report Report, err error) {
	err = heavy.Reports.Do(ctx, func() (err error) {
		report, err = s.report(ctx, who, query)
		return err
	})
	return report, err
}

func (s *Service) report(ctx context.Context, who actor.Actor, query Query) (Report, error) {
	if err := cmp.Or(who.RequireStaff(actor.Staff...), fault.CheckText("district", query.District, maxDistrictChars)); err != nil {
		return Report{}, err
	}
	cities, err := s.catalog.CitiesAsked(ctx, who, query.City)
	if err != nil {
		return Report{}, err
	}
	categories, err := catalog.LoadCategories(ctx, s.db.Reader())
	if err != nil {
		return Report{}, err
	}
	if query.Category != 0 && !slices.ContainsFunc(categories, func(c catalog.Category) bool { return c.ID == query.Category }) {
		return Report{}, fault.ErrUnknown.On("category_id")
	}
	zone := time.UTC
	if len(cities) > 0 {
		zone = cities[0].Zone
	}
	dates, err := query.dates(s.db.Now().In(zone))
	if err != nil {
		return Report{}, err
	}
	c := newCensus(query, dates, s.most)
	for _, city := range cities {
		alarm, err := s.alarm(ctx, city)
		if err == nil {
			err = c.count(ctx, New(s.db.Reader()), city, alarm)
		}
		if err != nil {
			return Report{}, err
		}
	}
	return c.report(categories), nil
}

// ParseDate reads a day as its midnight in UTC.
func ParseDate(field, text string) (time.Time, error) {
	from, _, ok := clock.ParseDay(text, time.UTC)
	if !ok {
		return time.Time{}, ErrNotADay.On(field)
	}
	return from.In(time.UTC), nil
}

// dates lists the days asked for, each as its midnight in UTC.
func (q Query) dates(now time.Time) (dates []time.Time, err error) {
	last, err := ParseDate("last_day", cmp.Or(q.Last, now.Format(time.DateOnly)))
	if err != nil {
		return nil, err
	}
	first := last.AddDate(0, 0, 1-defaultDays)
	if q.First != "" {
		if first, err = ParseDate("first_day", q.First); err != nil {
			return nil, err
		}
	}
	if first.After(last) || !first.AddDate(0, 0, MaxDays).After(last) {
		return nil, ErrBadRange.On("first_day").With("max", strconv.Itoa(MaxDays))
	}
	for day := first; !day.After(last); day = day.AddDate(0, 0, 1) {
		dates = append(dates, day)
	}
	return dates, nil
}

// midnight is when a date, or one some days on from it, begins in zone.
func midnight(date time.Time, later int, zone *time.Location) clock.Instant {
	return clock.At(time.Date(date.Year(), date.Month(), date.Day()+later, 0, 0, 0, 0, zone))
}
