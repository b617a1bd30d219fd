package demo

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/install"
)

// Speed is how many times faster than life a demo runs, unless it is still.
const Speed = 30

const (
	// Nothing happens at night, so the clock jumps from closing to the next opening.
	dayOpens, dayLasts = 7 * time.Hour, 15 * time.Hour
	// A new demo has already played its morning when the first visitor arrives.
	rehearsed, rehearsalStep = 6*time.Hour + 30*time.Minute, 2 * time.Minute

	// A pace that no node has confirmed for this long belongs to a demo that was stopped.
	confirmEvery, abandonedAfter = time.Second, 5 * time.Second
)

// zone is clock.DefaultZone, which has no daylight saving.
var zone = time.FixedZone(clock.DefaultZone, 8*60*60)

// pace ties the city's time to real time. It is stored, so that all nodes agree.
type pace struct {
	CityAt clock.Instant `json:"city_at"`
	// RealAt is zero while the clock is held at CityAt.
	RealAt      clock.Instant `json:"real_at"`
	ConfirmedAt clock.Instant `json:"confirmed_at"`
}

const paceFact install.Fact[pace] = "demo_pace"

func (p pace) cityTime(realNow clock.Instant) clock.Instant {
	if p.RealAt == 0 {
		return p.CityAt
	}
	midnight, _ := p.CityAt.Day(zone)
	open := p.CityAt.Sub(midnight) - dayOpens + Speed*max(0, realNow.Sub(p.RealAt))
	return midnight.Add(open/dayLasts*24*time.Hour + dayOpens + open%dayLasts)
}

// fastClock is the business clock of a demo that is not still.
type fastClock struct{ pace atomic.Pointer[pace] }

func (c *fastClock) Now() clock.Instant {
	if p := c.pace.Load(); p != nil {
		return p.cityTime(clock.Real{}.Now())
	}
	return clock.Real{}.Now()
}

// resume joins the nodes that are running, or else goes on from where the last one
// stopped. It reports whether this is the first time that the clock has run.
func (c *fastClock) resume(ctx context.Context, database *db.DB) (first bool, err error) {
	p, err := db.WriteValue(ctx, database, func(tx *db.Tx) (pace, error) {
		now := clock.Real{}.Now()
		p, err := paceFact.Establish(ctx, tx, pace{})
		if err != nil {
			return p, err
		}
		_, wasStill, err := castFact.Get(ctx, tx)
		if err != nil {
			return p, err
		}
		today, tomorrow := now.Day(zone)
		switch first = p.CityAt == 0; {
		case first && wasStill:
			p = pace{CityAt: tomorrow.Add(dayOpens + rehearsed), RealAt: now}
		case first:
			p = pace{CityAt: today.Add(dayOpens + rehearsed), RealAt: now}
		case now.Sub(p.ConfirmedAt) > abandonedAfter:
			p = pace{CityAt: p.cityTime(p.ConfirmedAt.Add(abandonedAfter)), RealAt: now}
		}
		p.ConfirmedAt = now
		return p, paceFact.Set(ctx, tx, p)
	})
	c.pace.Store(&p)
	return first, err
}

// hold stops this node's clock at a time.
func (c *fastClock) hold(at clock.Instant) { c.pace.Store(&pace{CityAt: at}) }

// rehearse winds the clock back to opening time, prepares, and plays each step up to the present.
func (c *fastClock) rehearse(ctx context.Context, database *db.DB, prepare, play func() error) error {
	running := c.pace.Load()
	c.hold(running.CityAt.Add(-rehearsed))
	if err := prepare(); err != nil {
		return err
	}
	for at := running.CityAt.Add(-rehearsed); at < running.CityAt; at = at.Add(rehearsalStep) {
		c.hold(at)
		if err := play(); err != nil {
			return err
		}
	}
	c.pace.Store(running)
	return c.confirm(ctx, database)
}

// confirm notes that a node is still running, and adopts the stored pace.
func (c *fastClock) confirm(ctx context.Context, database *db.DB) error {
	p, err := db.WriteValue(ctx, database, func(tx *db.Tx) (pace, error) {
		p, err := paceFact.Establish(ctx, tx, *c.pace.Load())
		if err != nil {
			return p, err
		}
		p.ConfirmedAt = clock.Real{}.Now()
		return p, paceFact.Set(ctx, tx, p)
	})
	if err == nil {
		c.pace.Store(&p)
	}
	return err
}

// requireRealTime refuses data whose orders were made on the fast clock.
func requireRealTime(ctx context.Context, database *db.DB) error {
	_, ran, err := paceFact.Get(ctx, database.Reader())
	if ran {
		return errors.New("this demo has run on a fast clock, and --still needs the real one: choose another --data folder or --database")
	}
	return err
}

// Onlooker is the clock of a command that reads an installation: the real one, until it follows a demo's.
type Onlooker struct{ fastClock }

// Follow holds the clock at the city's time, if the database is a demo's that is not still.
func (c *Onlooker) Follow(ctx context.Context, database *db.DB) error {
	p, fast, err := paceFact.Get(ctx, database.Reader())
	if fast {
		c.hold(p.cityTime(min(clock.Real{}.Now(), p.ConfirmedAt.Add(abandonedAfter))))
	}
	return err
}
