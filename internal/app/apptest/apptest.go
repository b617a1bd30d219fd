// Package apptest gives tests a real App with one city, one service and a clock to move.
package apptest

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/infra/blob"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
)

// Price is that of one unit of the service, which takes an hour.
const Price = 50 * money.Yuan

// Centre is the middle of the city.
var Centre = geo.Point{Lng: 120.155, Lat: 30.274}

// Opening is when a world's clock starts.
var Opening = clock.At(time.Date(2027, 3, 4, 22, 0, 0, 0, time.UTC))

// World is an App whose clock starts at 06:00 on Friday 5 March 2027, city time.
// Nothing happens by itself unless the test calls Advance, Settle or Background.
type World struct {
	*app.App
	T       testing.TB
	Config  app.Config
	Clock   *clock.Manual
	City    catalog.City
	Item    id.Item
	Service id.Service

	// corrupt is shared by the world's nodes.
	corrupt *bool
}

// Each runs test in a new world on each database. The package's TestMain must call testenv.Main.
func Each(t *testing.T, test func(t *testing.T, w *World)) {
	dbtest.Each(t, func(t *testing.T, config db.Config) { test(t, Open(t, app.Config{DB: config})) })
}

// New returns a world on SQLite.
func New(t testing.TB) *World { return Open(t, app.Config{DB: dbtest.SQLite(t)}) }

// Open returns a world on an empty database. Unless config says otherwise it is a demo,
// and so has the sandbox channel. It is audited when the test ends.
func Open(t testing.TB, config app.Config) *World {
	t.Helper()
	w := open(t, config)
	w.found("杭州", "日常保洁")
	return w
}

// Reopen returns the world of a database that has one, as seen from its first city.
func Reopen(t testing.TB, config app.Config) *World {
	t.Helper()
	w := open(t, config)
	cities, err := w.Catalog.Cities(t.Context())
	w.Must(err)
	w.City = cities[0]
	return w
}

func open(t testing.TB, config app.Config) *World {
	t.Helper()
	w := &World{T: t, Clock: clock.NewManual(Opening)}
	if given, manual := config.DB.Clock.(*clock.Manual); manual {
		w.Clock = given
	}
	if config.Purpose == "" {
		config.Purpose = app.Demo
	}
	if config.Files == nil {
		config.Files = blob.Folder(t.TempDir())
	}
	config.DB.Clock = w.Clock
	if config.Log == nil {
		config.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	}
	w.Config = config
	w.connect()
	w.corrupt = new(false)
	t.Cleanup(func() {
		if !*w.corrupt {
			w.Audit()
		}
	})
	return w
}

// OtherCity returns the same node as seen from a new city, which has its own service.
func (w *World) OtherCity(name string) *World {
	w.T.Helper()
	other := *w
	other.found(name, name+"保洁")
	return &other
}

// Settings are a new city's, except that a test need not add workers before it books, nor
// count reminders among its messages. Honest puts the first right.
func Settings() catalog.Settings {
	s := catalog.DefaultSettings()
	s.BeyondCapacity, s.FirstReminderMinutes, s.LastReminderMinutes = true, 0, 0
	return s
}

// Honest has the city take only the bookings that someone can staff.
func (w *World) Honest() {
	w.T.Helper()
	w.Configure(func(s *catalog.Settings) { s.BeyondCapacity = false })
}

func (w *World) found(city, service string) {
	w.T.Helper()
	w.Write(func(ctx context.Context, tx *db.Tx) (err error) {
		w.City, err = catalog.CreateCity(ctx, tx, catalog.NewCity{
			Name: city, Centre: Centre, Status: catalog.Enabled, Settings: Settings(),
		})
		return err
	})
	w.Item, w.Service = w.AddService(service, Price)
}

func (w *World) connect() {
	w.T.Helper()
	node, err := app.Open(w.T.Context(), w.Config)
	w.Must(err)
	w.App = node
	w.T.Cleanup(func() { w.Must(node.Close()) })
}

// Node returns a second node on the same database, clock and Redis, if there is one.
// Without Redis, the two hear nothing of each other's changes.
func (w *World) Node() *World {
	other := *w
	other.connect()
	return &other
}

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// Write commits work.
func (w *World) Write(work func(ctx context.Context, tx *db.Tx) error) {
	w.T.Helper()
	w.Must(w.DB.Write(w.T.Context(), func(tx *db.Tx) error { return work(w.T.Context(), tx) }))
}

// Configure edits the city's settings.
func (w *World) Configure(edit func(*catalog.Settings)) {
	w.T.Helper()
	edit(&w.City.Settings)
	w.Done(w.Catalog.Amend(w.T.Context(), actor.Platform, w.City.ID, func(stored *catalog.Settings) error {
		*stored = w.City.Settings
		return nil
	}))
}

// At reads a time such as "09:30" on the first day.
func (w *World) At(wall string) clock.Instant {
	w.T.Helper()
	at, err := time.ParseInLocation(clock.Layout, "2027-03-05 "+wall, w.City.Zone)
	w.Must(err)
	return clock.At(at)
}

// Advance moves the clock to target, stopping on the way for everything that falls due.
func (w *World) Advance(target clock.Instant) {
	w.T.Helper()
	for {
		next, err := w.Settle(w.T.Context())
		w.Must(err)
		if w.Clock.Now() >= target {
			return
		}
		w.Clock.AdvanceTo(min(next, target))
	}
}

// Background runs the sweeper and automatic dispatch as a server would, until the test ends.
func (w *World) Background() {
	var running sync.WaitGroup
	running.Go(func() { w.Run(w.T.Context()) })
	w.T.Cleanup(running.Wait)
}
