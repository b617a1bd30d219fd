package report

import (
	"context"
	"encoding/json"

	"shangmen/internal/base/clock"
	"shangmen/internal/catalog"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/stale"
)

// reading adds one city to a sheet, from one snapshot.
type reading struct {
	*sheet
	q    db.Querier
	city catalog.City
	// rolled has the days whose roll-ups will do, and recorded those whose availability is on record.
	rolled   map[Day]bool
	recorded map[Day]availability
}

func (sh *sheet) read(ctx context.Context, q db.Querier, city catalog.City) error {
	r := reading{sheet: sh, q: q, city: city, rolled: map[Day]bool{}, recorded: map[Day]availability{}}
	began, err := firstDay(ctx, q, city, sh.now)
	if err == nil {
		err = r.findRolledDays(ctx)
	}
	if err != nil {
		return err
	}
	sh.Running = sh.Running || DayOf(sh.now, city.Zone) <= sh.days.last
	if err := r.addPeriod(ctx, run{max(sh.days.first, began), sh.days.last}, sh.now); err != nil {
		return err
	}
	asFarIn := clock.At(sh.now.In(city.Zone).AddDate(0, 0, -int(sh.days.length())))
	return r.addPeriod(ctx, run{max(sh.previous.first, began), sh.previous.last}, asFarIn)
}

// addPeriod adds some days, but nothing after a moment.
func (r *reading) addPeriod(ctx context.Context, period run, through clock.Instant) error {
	if partial := DayOf(through, r.city.Zone); partial <= period.last {
		period.last = partial
		delete(r.rolled, partial)
	}
	if err := r.addRollups(ctx, period); err != nil {
		return err
	}
	return r.addLive(ctx, period, through+1)
}

func (r *reading) findRolledDays(ctx context.Context) error {
	days, err := New(r.q).listRolledDays(ctx, listRolledDaysParams{CityID: r.city.ID, FirstDay: int64(r.previous.first), LastDay: int64(r.days.last)})
	if err != nil {
		return err
	}
	for _, day := range days {
		var available availability
		if err := json.Unmarshal([]byte(day.Available), &available); err != nil {
			return err
		}
		r.recorded[Day(day.Day)], r.rolled[Day(day.Day)] = available, !day.Stale && day.Zone == r.city.Zone.String()
		r.Rebuilding += int(one(day.Wanted))
	}
	marks, err := stale.Pending(ctx, r.q, r.city.ID)
	for marked := range daysOf(marks, r.city.Zone) {
		for day := marked.first; day <= marked.last; day++ {
			delete(r.rolled, day)
		}
	}
	return err
}

func (r *reading) addRollups(ctx context.Context, period run) error {
	for day := period.first; day <= period.last; day++ {
		if r.rolled[day] {
			r.addAvailable(day, r.recorded[day])
		}
	}
	wanted := listRollupsParams{CityID: r.city.ID, FirstDay: int64(period.first), LastDay: int64(period.last), Category: int64(r.category)}
	if r.by == ByDay {
		return r.addDaily(ctx, wanted)
	}
	return r.addHourly(ctx, listHourlyRollupsParams(wanted))
}

func (r *reading) addDaily(ctx context.Context, wanted listRollupsParams) error {
	rows, err := New(r.q).listRollups(ctx, wanted)
	for _, row := range rows {
		var sums packed
		if err := json.Unmarshal([]byte(row.Sums), &sums); err != nil {
			return err
		}
		if r.rolled[Day(row.Day)] {
			r.add(Day(row.Day), 0, row.CategoryID, sums)
		}
	}
	return err
}

func (r *reading) addHourly(ctx context.Context, wanted listHourlyRollupsParams) error {
	rows, err := New(r.q).listHourlyRollups(ctx, wanted)
	for _, row := range rows {
		if !r.rolled[Day(row.Day)] {
			continue
		}
		var hours map[int]packed
		if err := json.Unmarshal([]byte(row.Sums), &hours); err != nil {
			return err
		}
		for hour, sums := range hours {
			r.add(Day(row.Day), hour, row.CategoryID, sums)
		}
	}
	return err
}

// addLive counts from their rows the days that have no roll-up that will do.
func (r *reading) addLive(ctx context.Context, period run, until clock.Instant) error {
	var workers *workforce
	for _, days := range period.batches(func(day Day) bool { return !r.rolled[day] }) {
		tallies, err := count(ctx, r.q, r.city, days, until)
		if err != nil {
			return err
		}
		for _, t := range tallies {
			for category, hours := range t.byCategory {
				for hour, sums := range hours {
					r.add(t.day, hour, category, sums.pack())
				}
			}
			available, recorded := r.recorded[t.day]
			if !recorded && workers == nil {
				if workers, err = loadWorkforce(ctx, r.q, r.city, run{t.day, period.last}.span(r.city.Zone)); err != nil {
					return err
				}
			}
			if !recorded {
				available = workers.on(t)
			} else if t.day == DayOf(until-1, r.city.Zone) {
				available = available.before((until - 1).In(r.city.Zone))
			}
			r.addAvailable(t.day, available)
		}
	}
	return nil
}
