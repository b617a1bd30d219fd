package app_test

import (
	"os"
	"testing"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/booking"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/order"
	"shangmen/internal/payment"
)

func TestDataOfFormat24OpensWholeAndGoesOn(t *testing.T) {
	rows, err := os.ReadFile("testdata/format-24.sql")
	if err != nil {
		t.Fatal(err)
	}
	dbtest.EachUnmigrated(t, func(t *testing.T, config db.Config) {
		released := config
		released.Format, released.Scratch = 24, true
		old := dbtest.Open(t, released)
		dbtest.Exec(t, old, string(rows))
		const size = "SELECT (SELECT count(*) FROM orders) + (SELECT count(*) FROM events) + (SELECT count(*) FROM calendar) + (SELECT count(*) FROM ledger_lines)"
		before := dbtest.Int(t, old, size)

		config.Clock = clock.NewManual(apptest.Opening.Add(2 * time.Hour))
		w := apptest.Reopen(t, app.Config{DB: config, Channels: payment.Channels{"broke": payment.Sandbox{}}})
		if w.Audit(); dbtest.Int(t, w.DB, size) != before || !w.City.Settings.BeyondCapacity {
			t.Fatalf("%d rows became %d, in a city with %+v", before, dbtest.Int(t, w.DB, size), w.City.Settings)
		}

		// What providers earned before there were statements is on their first.
		const earned, owed = "SELECT sum(amount_fen) FROM earnings WHERE kind <> 'cash'", "SELECT -sum(amount_fen) FROM ledger_lines WHERE account = 'provider_payable'"
		if got, want := dbtest.Int(t, w.DB, earned), dbtest.Int(t, w.DB, owed); got != want || want == 0 {
			t.Errorf("earnings come to %d fen, and the ledger to %d", got, want)
		}

		// A job from before is moved with its worker and is reminded of, and an order that was waiting comes to be held.
		job := w.Order(id.Order(dbtest.Int(t, w.DB, "SELECT order_id FROM jobs WHERE via = 'desk' AND cap = 0 AND status = 'scheduled'")))
		customer := actor.Actor{Role: actor.Customer, Account: job.CustomerID}
		if moved, err := w.Booking.Reschedule(t.Context(), customer, job.ID, booking.Move{Start: w.At("17:00")}); err != nil || moved.Job.ID != job.Job.ID {
			t.Fatalf("%+v, %v", moved, err)
		}
		w.Honest()
		w.Done(w.Dispatch.Diary(t.Context(), w.City.ID))
		if held := dbtest.Int(t, w.DB, "SELECT count(*) FROM calendar WHERE kind = 'hold'"); held == 0 {
			t.Error("nothing is held")
		}
		w.Advance(w.At("13:00"))
		if dbtest.Int(t, w.DB, "SELECT count(*) FROM messages WHERE kind = 'reminder' AND hearer = 'provider'") == 0 {
			t.Error("nobody was reminded")
		}
		w.Expect(job.ID, order.Assigned)

		w.Clock.AdvanceTo(w.On(20, "04:00"))
		w.Done(w.Pay.Close(t.Context(), actor.Platform, w.City.ID, "2027-03-05"))
		if moved, err := w.Archive.Sweep(t.Context(), w.City.ID); err != nil || moved == 0 {
			t.Errorf("%d orders were archived: %v", moved, err)
		}
	})
}
