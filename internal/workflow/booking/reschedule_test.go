package booking_test

import (
	"context"
	"reflect"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/domain/review"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
)

func move(w *apptest.World, who actor.Actor, o id.Order, to clock.Instant) (order.State, error) {
	return w.Booking.Reschedule(w.T.Context(), who, o, booking.Move{Start: to})
}

func TestAMoveKeepsTheWorkerIfFreeAndOtherwiseDispatchesAgainOrChangesNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		first, second, c := w.Worker("甲", 0, working(8, 18)), w.Worker("乙", 1, working(14, 16)), w.Customer(0)
		o := w.Book(c, w.At("10:00"), 2)
		job := w.Grab(first, o).Job
		w.Grab(first, w.Book(w.Customer(0), w.At("14:00"), 4))

		slots, err := w.Booking.SlotsToMove(t.Context(), c.Actor, o, "")
		if got := clockTimes(w, slots.Free); err != nil || got != "08:00 08:30 09:00 09:30 10:00 10:30 11:00 11:30 12:00 14:00" || !slots.Free[8].SamePeople || slots.Free[9].SamePeople {
			t.Fatalf("it could move to %+v, %v", slots.Free, err)
		}
		for range 2 {
			if moved, err := move(w, c.Actor, o, w.At("11:00")); err != nil || moved.Job.ID != job.ID || moved.Job.StartAt != w.At("11:00") || moved.Job.PayFen != job.PayFen {
				t.Fatalf("%+v, %v", moved, err)
			}
		}
		before := w.Order(o)
		w.Refused(booking.ErrSlotFull.On("start").With("times", "2027-03-05 11:30, 2027-03-05 12:00, 2027-03-05 14:00"))(move(w, c.Actor, o, w.At("13:00")))
		if after := w.Order(o); !reflect.DeepEqual(after, before) {
			t.Fatalf("a refused move left %+v", after)
		}

		w.Done(move(w, c.Actor, o, w.At("14:00")))
		w.Expect(o, order.Dispatching)
		expectHolder(w, o, second)
		w.Heard(first, o, "moved taken_back")
		// Having lost it to a move is no bar to having it again.
		w.Done(move(w, w.Account(actor.Support, "客服"), o, w.At("09:00")))
		w.Grab(first, o)
		w.Heard(c.Actor, o, "assigned moved assigned")
		expectStory(w, o, "place pay assign:grab reschedule give_back:moved reschedule reschedule assign:grab")
	})
}

func TestWhoMayMoveAnOrderUntilWhen(t *testing.T) {
	w := apptest.New(t)
	worker, c, staff := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Dispatcher, "调度")
	o := w.Book(c, w.At("10:00"), 1)
	w.Grab(worker, o)
	w.Refused(fault.ErrNotFound)(move(w, w.Customer(0).Actor, o, w.At("11:00")))
	w.Refused(fault.ErrForbidden)(move(w, worker, o, w.At("11:00")))
	w.Refused(fault.ErrForbidden)(move(w, w.Account(actor.Finance, "财务"), o, w.At("11:00")))
	w.Refused(booking.ErrTooSoon.On("start"))(move(w, c.Actor, o, w.At("06:30")))
	w.Refused(booking.ErrTooFar.On("start"))(move(w, c.Actor, o, w.On(40, "10:00")))
	w.Advance(w.At("08:00"))
	w.Done(move(w, c.Actor, o, w.At("09:30")))
	w.Refused(dispatch.ErrPastCutOff.With("until", "2027-03-05 07:30"))(move(w, c.Actor, o, w.At("15:00")))

	w.Advance(w.At("10:00"))
	if late := w.Order(o); late.Alarm != order.NotStarted {
		t.Fatalf("%+v", late)
	}
	if moved, err := move(w, staff, o, w.At("10:30")); err != nil || moved.Alarm != order.NoAlarm || moved.Job.ProviderID != worker.Provider {
		t.Fatalf("%+v, %v", moved, err)
	}
	w.Done(w.Booking.Start(t.Context(), worker, o, booking.Report{}))
	w.Refused(order.ErrWrongState)(move(w, staff, o, w.At("15:00")))
}

func TestMovingAWaitingOrderWithdrawsItsOfferAndMovingAnUnpaidOneBuysNoTime(t *testing.T) {
	w := apptest.New(t)
	w.Configure(func(s *catalog.Settings) { s.Mode, s.Handover, s.PoolLeadMinutes = catalog.Auto, catalog.ByOffer, 300 })
	worker, c := w.Worker("甲", 0), w.Customer(0)
	o, unpaid := w.Book(c, w.At("10:00"), 1), w.Place(c, w.At("12:00"), 1)
	offer := w.Offer(worker)
	w.Done(move(w, c.Actor, o, w.At("16:00")))
	w.Refused(dispatch.ErrOfferClosed)(w.Dispatch.Accept(t.Context(), worker, offer.Offer))
	w.Advance(w.At("06:10"))
	w.Done(move(w, c.Actor, unpaid, w.At("18:00")))
	w.Advance(w.At("06:15"))
	w.Expect(unpaid, order.Cancelled)
	w.Advance(w.At("11:00"))
	w.Done(w.Dispatch.Accept(t.Context(), worker, w.Offer(worker).Offer))
	w.Done(move(w, c.Actor, o, w.At("17:00")))
}

func TestADearerTimeCostsTheDifferenceOnce(t *testing.T) {
	w := apptest.New(t)
	dbtest.Exec(t, w.DB, `UPDATE services SET surcharges = '[{"name":"夜间","from_hour":19,"until_hour":23,"amount_fen":2000}]'`)
	worker, c := w.Worker("甲", 0), w.Customer(0)
	o := w.Book(c, w.At("12:00"), 1)
	w.Grab(worker, o)
	w.Refused(booking.ErrDearerTime.On("surcharge_fen").With("yuan", "20.00"))(move(w, c.Actor, o, w.At("20:00")))
	w.Done(w.Booking.Reschedule(t.Context(), c.Actor, o, booking.Move{Start: w.At("20:00"), Surcharge: 5000}))
	w.Done(move(w, c.Actor, o, w.At("12:00")))
	if s, err := move(w, c.Actor, o, w.At("21:00")); err != nil || s.OwingFen() != 2000 || s.Job.PayFen != 5600 {
		t.Fatalf("%+v, %v", s, err)
	}
	w.Done(w.Booking.Pay(t.Context(), c.Actor, o, payment.InSandbox))
	w.Serve(worker, o)
	expectMoney(w, o, 7000, 0, 0)
}

func TestAMoveIsPricedFromTheOrdersOwnTimeAndPrice(t *testing.T) {
	w := apptest.New(t)
	c := w.Customer(0)
	evening, noon := w.Book(c, w.At("20:00"), 1), w.Book(c, w.At("12:00"), 1)
	dbtest.Exec(t, w.DB, `UPDATE services SET price_fen = 7000, surcharges = '[{"name":"夜间","from_hour":19,"until_hour":23,"percent":20}]'`)
	w.Done(move(w, c.Actor, evening, w.At("21:00")))
	w.Refused(booking.ErrDearerTime.On("surcharge_fen").With("yuan", "10.00"))(move(w, c.Actor, noon, w.At("20:00")))
}

func TestACrewThatCannotFollowAMoveIsNotCreditedWithItsSurcharge(t *testing.T) {
	w := apptest.New(t)
	lead, mate, c := w.Worker("甲", 0), w.Worker("乙", 1, working(8, 18)), w.Customer(0)
	o := w.Book(c, w.At("12:00"), 1, apptest.Of(w.AddCrewService(2, lead, mate)))
	dbtest.Exec(t, w.DB, `UPDATE services SET surcharges = '[{"name":"夜间","from_hour":19,"until_hour":23,"amount_fen":2000}]'`)
	crew := []order.Share{{Provider: lead.Provider}, {Provider: mate.Provider}}
	w.Done(w.Dispatch.Act(t.Context(), w.Account(actor.Dispatcher, "调度"), dispatch.Move{Order: o, Crew: crew, Reason: "班组"}))
	w.Done(w.Booking.Reschedule(t.Context(), c.Actor, o, booking.Move{Start: w.At("20:00"), Surcharge: 2000}))
	w.Expect(o, order.Dispatching)
	if parts := dbtest.Int(t, w.DB, "SELECT sum(pay_fen) FROM crews"); parts != 4000 {
		t.Errorf("the parts of a job that paid 4000 come to %d", parts)
	}
}

func TestAWorkerBlockedPastTheCutOffDoesNotFollowAMove(t *testing.T) {
	w := apptest.New(t)
	blocked, c, staff := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Support, "客服")
	o := w.Book(c, w.At("10:00"), 1)
	w.Grab(blocked, o)
	w.Advance(w.At("09:00"))
	w.Must(w.Roster.SetStance(t.Context(), c.Actor, 0, blocked.Provider, review.Blocked))
	w.Advance(w.At("09:01"))
	w.Expect(o, order.Assigned)
	if slots, err := w.Booking.SlotsToMove(t.Context(), staff, o, ""); err != nil || slots.Free[0].SamePeople {
		t.Errorf("%+v, %v", slots.Free[0], err)
	}
	w.Done(move(w, staff, o, w.On(3, "10:00")))
	w.Expect(o, order.Dispatching)
}

func TestCorrectingAnAddressKeepsTheWorkerWhoCanStillCome(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		worker, c, staff := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Support, "客服")
		o := w.Book(c, w.At("10:00"), 1)
		w.Grab(worker, o)
		w.Grab(worker, w.Book(c, w.At("11:30"), 1))
		correct := func(east geo.Km, detail string) (order.State, error) {
			var address id.Address
			w.Write(func(ctx context.Context, tx *db.Tx) (err error) {
				address, err = account.CreateAddress(ctx, tx, c.Account, account.NewAddress{City: w.City.ID, Area: "滨江区", Detail: detail, Place: apptest.Centre.Offset(east, 0)})
				return err
			})
			return w.Booking.Readdress(t.Context(), staff, o, booking.Correction{Address: address})
		}
		w.Advance(w.At("09:55"))
		w.Done(correct(0, "602 室"))
		w.Done(correct(5, "1 号"))
		if shown, err := w.Orders.Get(t.Context(), worker, o); err != nil || shown.Contact.Detail != "1 号" || shown.Area != "滨江区" {
			t.Fatalf("%+v, %v", shown, err)
		}
		// From there, the next job could not be reached.
		w.Refused(booking.ErrSlotFull.On("address_id"))(correct(8, "2 号"))
		other := w.Worker("乙", 8)
		w.Done(correct(8, "2 号"))
		if w.Advance(w.At("09:56")); w.Order(o).Job.ProviderID != other.Provider {
			t.Errorf("%+v", w.Order(o))
		}
		w.Heard(worker, o, "readdressed readdressed taken_back")
		w.Refused(fault.ErrForbidden)(w.Booking.Readdress(t.Context(), c.Actor, o, booking.Correction{Address: c.Address}))
	})
}

func TestCustomerAndWorkerAreRemindedOfTheTimeAsItStands(t *testing.T) {
	w := apptest.New(t)
	w.Configure(func(s *catalog.Settings) { s.FirstReminderMinutes, s.LastReminderMinutes = 1440, 60 })
	worker, c := w.Worker("甲", 0), w.Customer(0)
	o, today, cancelled := w.Book(c, w.On(2, "10:00"), 1), w.Book(c, w.At("12:00"), 1), w.Book(c, w.On(2, "15:00"), 1)
	w.Grab(worker, o)
	w.Done(w.Booking.Cancel(t.Context(), c.Actor, cancelled, booking.Cancellation{}))
	w.Advance(w.On(1, "09:59"))
	w.Heard(c.Actor, today, "assigned reminder")
	w.Heard(worker, o, "")
	w.Advance(w.On(1, "10:00"))
	w.Heard(worker, o, "reminder")
	w.Done(move(w, c.Actor, o, w.On(3, "10:00")))
	w.Advance(w.On(2, "09:59"))
	w.Heard(worker, o, "reminder moved")
	w.Advance(w.On(3, "09:00"))
	w.Must(w.Booking.Remind(t.Context(), o))
	w.Heard(worker, o, "reminder moved reminder reminder")
	w.Heard(c.Actor, o, "assigned reminder reminder reminder")
	w.Heard(c.Actor, cancelled, "refunded")
}

func TestTheLastReminderFollowsAJobWithinItsWindow(t *testing.T) {
	w := apptest.New(t)
	w.Configure(func(s *catalog.Settings) { s.FirstReminderMinutes, s.LastReminderMinutes = 0, 60 })
	worker, c := w.Worker("甲", 0, working(15, 18)), w.Customer(0)
	o := w.Book(c, w.At("07:00"), 1, func(r *booking.Request) { r.Latest = w.At("17:00") })
	w.Grab(worker, o)
	w.Advance(w.At("13:59"))
	w.Heard(worker, o, "")
	w.Advance(w.At("14:00"))
	w.Heard(worker, o, "reminder")
}

func TestAMoveLeavesWithTheDeskAnOrderThatItWithdrew(t *testing.T) {
	w := apptest.New(t)
	worker, c := w.Worker("甲", 0), w.Customer(0)
	o := w.Book(c, w.At("12:00"), 2)
	w.Done(w.Dispatch.Act(t.Context(), w.Account(actor.Dispatcher, "调度"), dispatch.Move{Order: o, Action: dispatch.DoWithdraw, Reason: "先核实地址"}))
	w.Done(move(w, c.Actor, o, w.At("13:00")))
	w.Advance(w.At("12:00"))
	if _, err := w.Dispatch.Grab(t.Context(), worker, o); err == nil {
		t.Error("it went back to the hall")
	}
	w.Expect(o, order.Dispatching)
}
