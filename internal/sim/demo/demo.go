// Package demo fills an installation with a generated city, and plays its people.
package demo

import (
	"context"
	"errors"

	"shangmen/internal/app"
	"shangmen/internal/base/id"
)

// The size of the city.
const (
	DefaultWorkers   = 200
	DefaultCustomers = 400
	MaxPeople        = 200_000
)

// Config says what kind of demo to open.
type Config struct {
	// App is opened with the demo's purpose and clock.
	App app.Config
	// Still keeps to the real clock, and nobody in the city does anything.
	Still bool
	// Workers and Customers are how many to list. Nil is as many as there already
	// are, or else the default.
	Workers, Customers *int
}

// Demo is one node of a generated city.
type Demo struct {
	*app.App
	cast cast
	// The first so many of the cast are listed in the manifest.
	workers, customers int
	// activity is nil in a still demo.
	activity *activity
}

// Open continues the demo that the database holds, or else generates one.
func Open(ctx context.Context, config Config) (*Demo, error) {
	if !config.Still && config.App.DB.URL == "" {
		// Generating takes thousands of commits, which need not each wait for the disk.
		quick := config
		quick.App.DB.Scratch = true
		d, err := open(ctx, quick)
		if err == nil {
			err = d.Close()
		}
		if err != nil {
			return nil, err
		}
	}
	return open(ctx, config)
}

func open(ctx context.Context, config Config) (*Demo, error) {
	fast := &fastClock{}
	if config.App.Purpose = app.Demo; !config.Still {
		config.App.DB.Clock = fast
	}
	node, err := app.Open(ctx, config.App)
	if err != nil {
		return nil, err
	}
	d := &Demo{App: node}
	if err := d.prepare(ctx, config, fast); err != nil {
		return nil, errors.Join(err, node.Close())
	}
	return d, nil
}

func (d *Demo) prepare(ctx context.Context, config Config, fast *fastClock) error {
	stored, populated, err := castFact.Get(ctx, d.DB.Reader())
	if err != nil {
		return err
	}
	d.cast = stored
	if d.count(config, stored); config.Still {
		if err := requireRealTime(ctx, d.DB); err != nil {
			return err
		}
		return d.populate(ctx, true)
	}
	first, err := fast.resume(ctx, d.DB)
	if err != nil {
		return err
	}
	if !first {
		return d.takeStage(ctx, fast)
	}
	return fast.rehearse(ctx, d.DB, func() error { return d.beginToday(ctx, fast, !populated) }, func() error { return d.activity.stepAndSettle(ctx) })
}

// takeStage brings everyone on.
func (d *Demo) takeStage(ctx context.Context, fast *fastClock) error {
	err := d.populate(ctx, false)
	d.activity = newActivity(d.App, d.cast, fast)
	return err
}

// beginToday does all that comes before the first morning on the fast clock.
func (d *Demo) beginToday(ctx context.Context, fast *fastClock, withHistory bool) error {
	if withHistory {
		if err := d.playHistory(ctx, fast); err != nil {
			return err
		}
	}
	if err := d.takeStage(ctx, fast); err != nil {
		return err
	}
	if err := d.addRules(ctx); err != nil {
		return err
	}
	return d.addRegulars(ctx)
}

// Play has the city's people book and work until ctx ends.
func (d *Demo) Play(ctx context.Context) {
	if d.activity != nil {
		d.activity.run(ctx)
	}
}

// Hosts are the accounts that a visitor may sign in to with one click.
type Hosts struct{ Customer, Worker, Agency, Staff id.Account }

// Hosts returns them.
func (d *Demo) Hosts() Hosts {
	return Hosts{Customer: d.cast.Customers[0].Account, Worker: d.cast.Workers[0].Account, Agency: d.cast.Agency.Account, Staff: d.cast.Operator}
}
