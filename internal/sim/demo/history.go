package demo

import (
	"context"
	"math/rand/v2"
	"time"

	"shangmen/internal/base/clock"
)

const (
	// Whatever the date, this has two pay days with some work before each.
	historyDays = 65
	// Every start is on a half hour, and nobody minds waiting that long to be paid.
	historyStep = 30 * time.Minute
	// The firm grows between these many workers, and the rest join today: playing all of them for two months would take minutes.
	firstWorkers, lastWorkers = 5, 10
	customersPerWorker        = 12
)

// weekdayDemand is each day's bookings against the average, from Sunday.
var weekdayDemand = [7]float64{1.05, 0.75, 0.8, 0.85, 0.95, 1.2, 1.4}

// playHistory runs a small firm through the days before today, by the same use cases as the live city.
// It leaves the clock held at today's opening.
func (d *Demo) playHistory(ctx context.Context, fast *fastClock) error {
	today, _ := fast.Now().Day(zone)
	for day := range historyDays {
		midnight := today.Add(time.Duration(day-historyDays) * 24 * time.Hour)
		fast.hold(midnight.Add(dayOpens))
		workers := firstWorkers + (lastWorkers-firstWorkers+1)*day/historyDays
		if err := d.grow(ctx, min(workers, d.workers), min(workers*customersPerWorker, d.customers), false); err != nil {
			return err
		}
		if err := d.playPastDay(ctx, fast, midnight, day == 0); err != nil {
			return err
		}
	}
	fast.hold(today.Add(dayOpens))
	return d.putPastAway(ctx)
}

func (d *Demo) playPastDay(ctx context.Context, fast *fastClock, midnight clock.Instant, first bool) error {
	people := newActivity(d.App, d.cast, fast)
	people.unwatched, people.longestStep = true, historyStep
	people.demand *= weekdayDemand[midnight.In(zone).Weekday()] * (0.7 + 0.2*rand.Float64())
	if err := people.keepBooks(ctx, first); err != nil {
		return err
	}
	for at := midnight.Add(dayOpens); at <= midnight.Add(dayOpens+dayLasts); at = at.Add(historyStep) {
		fast.hold(at)
		if err := people.stepAndSettle(ctx); err != nil {
			return err
		}
	}
	return nil
}
