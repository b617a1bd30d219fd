package dispatch_test

import (
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/workflow/dispatch"
)

func TestABoardThatFailedToLoadIsLoadedBeforeItIsMended(t *testing.T) {
	first := apptest.New(t)
	first.Honest()
	worker, w := first.Worker("甲", 0), first.Node()
	dbtest.Exec(t, w.DB, "ALTER TABLE dispatch_queue RENAME TO hidden")
	if _, err := w.Dispatch.Hall(t.Context(), worker, dispatch.HallQuery{}); err == nil {
		t.Fatal("the board loaded")
	}
	w.Must(w.Dispatch.ReportPosition(t.Context(), worker, w.City.Centre))
	if err := w.Dispatch.MendHolds(t.Context()); err == nil {
		t.Error("a board that cannot load was mended")
	}
	dbtest.Exec(t, w.DB, "ALTER TABLE hidden RENAME TO dispatch_queue")
	w.Must(w.Dispatch.MendHolds(t.Context()))
	w.Grab(worker, w.Book(w.Customer(0), w.At("12:00"), 1))
}
