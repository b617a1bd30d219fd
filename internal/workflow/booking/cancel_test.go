package booking_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/workflow/booking"
)

// orderIn makes an order in status without moving the clock.
func orderIn(w *apptest.World, status order.Status, c apptest.Customer, provider actor.Actor) id.Order {
	ctx, start := w.T.Context(), w.At("07:00")
	o := w.Place(c, start, 1)
	if status != order.Unpaid && status != order.Cancelled {
		w.Done(w.Booking.Pay(ctx, c.Actor, o, payment.InSandbox))
	}
	steps := map[order.Status]int{order.Assigned: 1, order.InService: 2, order.Completed: 3}[status]
	if steps >= 1 {
		w.Grab(provider, o)
	}
	if steps >= 2 {
		w.Done(w.Booking.Start(ctx, provider, o, booking.Report{}))
	}
	if steps >= 3 {
		w.Done(w.Booking.Finish(ctx, provider, o, booking.Report{}))
	}
	if status == order.Cancelled || status == order.Closed {
		w.Done(w.Booking.Cancel(ctx, c.Actor, o, booking.Cancellation{}))
	}
	w.Expect(o, status)
	return o
}

func TestCancellingEveryStateByEveryRole(t *testing.T) {
	// Each row follows order.Statuses. An order already called off stays as it is.
	const wrong = "wrong_state"
	same := func(outcome string) []string { return slices.Repeat([]string{outcome}, len(order.Statuses)) }
	staff := []string{"cancelled", "closed", "closed", "closed", "closed", "cancelled", "closed"}
	table := map[string][]string{
		"customer":   {"cancelled", "closed", "closed", wrong, wrong, "cancelled", "closed"},
		"admin":      staff,
		"dispatcher": staff,
		"support":    staff,
		"finance":    staff,
		"worker":     same("forbidden"), "agency": same("forbidden"), "anonymous": same("unauthenticated"),
		"another customer": same("not_found"), "another city's staff": same("not_found"),
	}
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		c := w.Customer(0)
		agency, _ := w.Agency("家政", 0)
		people := map[string]actor.Actor{"customer": c.Actor, "agency": agency, "another customer": w.Customer(0).Actor}
		for _, role := range actor.Staff {
			people[string(role)] = w.Account(role, "员工")
		}
		people["another city's staff"] = actor.Actor{Role: actor.Admin, Account: people["admin"].Account, Cities: []id.City{w.City.ID + 1}}
		for role, outcomes := range table {
			for i, status := range order.Statuses {
				people["worker"] = w.Worker("甲", 0)
				o := orderIn(w, status, c, people["worker"])
				before := w.Order(o)
				_, err := w.Booking.Cancel(t.Context(), people[role], o, booking.Cancellation{Reason: "有事"})
				after := w.Order(o)
				got := string(after.Status)
				if refusal, refused := fault.From(err); refused {
					got = string(refusal.Code)
				}
				if got != outcomes[i] {
					t.Errorf("%s cancelling %s: %s (%v), want %s", role, status, got, err, outcomes[i])
				}
				if after.Status == before.Status {
					if !reflect.DeepEqual(after, before) {
						t.Errorf("%s cancelling %s changed the order", role, status)
					}
					continue
				}
				timeline, err := w.Orders.Timeline(t.Context(), actor.Platform, o)
				w.Must(err)
				last := timeline[len(timeline)-1].Event
				if after.RefundOwedFen != before.PaidFen || last.AccountID != people[role].Account || last.Note != "有事" {
					t.Errorf("%s cancelling %s left %+v by %+v", role, status, after, last)
				}
			}
		}
	})
}

func TestStaffMayCloseACompletedOrderForFifteenDays(t *testing.T) {
	eachTill(t, func(t *testing.T, w till) {
		inTime, tooLate := orderIn(w.World, order.Completed, w.c, w.Worker("甲", 0)), orderIn(w.World, order.Completed, w.c, w.Worker("乙", 0))
		w.Clock.Advance(15 * 24 * time.Hour)
		w.Refused(fault.ErrRequired.On("reason"))(w.Booking.Cancel(t.Context(), w.support, inTime, booking.Cancellation{}))
		w.Done(w.Booking.Cancel(t.Context(), w.support, inTime, booking.Cancellation{Reason: "返工"}))
		w.Clock.Advance(time.Second)
		w.Refused(booking.ErrSettledTooLong)(w.Booking.Cancel(t.Context(), w.support, tooLate, booking.Cancellation{Reason: "返工"}))
		w.Refused(booking.ErrSettledTooLong)(w.Booking.Refund(t.Context(), w.support, tooLate, booking.Part{Amount: 1, Reason: "返工"}, ""))
	})
}

func TestALateFeeIsChargedOnlyOnceItIsAccepted(t *testing.T) {
	eachTill(t, func(t *testing.T, w till) {
		w.Configure(func(s *catalog.Settings) { s.LateCancelFen, s.PoolLeadMinutes = 2000, 1 })
		early, late, untaken := w.paid(1), w.paid(1), w.paid(1)
		w.Grab(w.Worker("甲", 0), early)
		w.Grab(w.Worker("乙", 0), late)
		w.Advance(w.At("07:00"))
		w.Done(w.Booking.Cancel(t.Context(), w.c.Actor, early, booking.Cancellation{}))
		w.Advance(w.At("07:01"))
		w.Done(w.Booking.Cancel(t.Context(), w.c.Actor, untaken, booking.Cancellation{}))
		w.Refused(booking.ErrFeeNotAccepted.On("fee_fen"))(w.Booking.Cancel(t.Context(), w.c.Actor, late, booking.Cancellation{Fee: 1999}))
		w.Done(w.Booking.Cancel(t.Context(), w.c.Actor, late, booking.Cancellation{Fee: 9999}))
		w.Advance(w.Clock.Now())
		w.expectBooks(w.firm, 3*apptest.Price, 3*apptest.Price-2000)
		expectBalances(w.World, map[string]money.Fen{"revenue": -2000, "prepaid": 0})
	})
}

func TestTheSameBookingTwiceInTenSecondsIsOneOrder(t *testing.T) {
	eachTill(t, func(t *testing.T, w till) {
		r := booking.Request{Service: w.Service, Address: w.c.Address, Start: w.At("09:00"), Quantity: 1}
		place := func(int) error {
			_, err := w.Booking.Place(t.Context(), w.c.Actor, r, "")
			return err
		}
		expect := func(want int64) {
			t.Helper()
			if got := dbtest.Int(t, w.DB, "SELECT count(*) FROM orders"); got != want {
				t.Fatalf("%d orders, want %d", got, want)
			}
		}
		w.Must(errors.Join(apptest.AtOnce(12, place)...))
		w.Clock.Advance(10 * time.Second)
		twin, err := w.Booking.Place(t.Context(), w.c.Actor, r, "another-key")
		w.Must(err)
		expect(1)
		w.Done(w.Booking.Cancel(t.Context(), w.c.Actor, twin.ID, booking.Cancellation{}))
		w.Must(place(0))
		expect(2)
		w.Clock.Advance(11 * time.Second)
		w.Must(place(0))
		expect(3)
		r.Quantity++
		w.Must(place(0))
		expect(4)
	})
}

func TestStaffStartAndFinishAJobAtItsRealTimes(t *testing.T) {
	eachTill(t, func(t *testing.T, w till) {
		ctx, worker, o := t.Context(), w.Worker("甲", 0), w.paid(1)
		w.Grab(worker, o)
		w.Advance(w.At("12:00"))
		w.Refused(fault.ErrRequired.On("reason"))(w.Booking.Start(ctx, w.support, o, booking.Report{At: w.At("09:05")}))
		w.Refused(fault.ErrForbidden.On("at"))(w.Booking.Start(ctx, worker, o, booking.Report{At: w.At("09:05")}))
		w.Refused(booking.ErrBadRealTime.On("at"))(w.Booking.Start(ctx, w.support, o, booking.Report{At: w.At("12:01"), Note: "没电"}))
		w.Done(w.Booking.Start(ctx, w.support, o, booking.Report{At: w.At("09:05"), Note: "没电"}))
		w.Refused(booking.ErrBadRealTime.On("at"))(w.Booking.Finish(ctx, w.support, o, booking.Report{At: w.At("09:04"), Note: "没电"}))
		w.Done(w.Booking.Finish(ctx, w.support, o, booking.Report{At: w.At("10:10"), Note: "没电"}))
		if state := w.Order(o); state.Job.StartedAt != w.At("09:05") || state.Job.EndedAt != w.At("10:10") || state.Alarm != order.NoAlarm {
			t.Errorf("it ended as %+v", state)
		}
	})
}

func TestAnAgencyIsWarnedOfAClashAndMayGoAhead(t *testing.T) {
	eachTill(t, func(t *testing.T, w till) {
		agency, member := w.Agency("家政", 0)
		first, far, near := w.paid(1), w.Book(w.Customer(5), w.At("10:00"), 1), w.Book(w.c, w.At("10:00"), 1)
		for _, o := range []id.Order{first, far, near} {
			w.Grab(agency, o)
		}
		w.Done(w.Booking.Staff(t.Context(), agency, first, member))
		for o, want := range map[id.Order]int{first: 0, far: 1, near: 0} {
			if clashes, err := w.Booking.Clashes(t.Context(), agency, o); err != nil || len(clashes[member]) != want {
				t.Errorf("clashes %+v, want %d: %v", clashes, want, err)
			}
		}
		w.Done(w.Booking.Staff(t.Context(), agency, far, member))
	})
}
