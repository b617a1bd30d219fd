package roster_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/roster"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func sick(w *apptest.World, day int) roster.TimeOff {
	return roster.TimeOff{Kind: provider.Sick, From: w.On(day, "00:00"), Until: w.On(day+1, "00:00")}
}

func expectOutcomes(w *apptest.World, jobs []roster.Affected, want string) {
	w.T.Helper()
	var got []string
	for _, job := range jobs {
		got = append(got, fmt.Sprint(job.Outcome, job.Crew))
	}
	if strings.Join(got, " ") != want {
		w.T.Fatalf("the outcomes are %v, want %s", got, want)
	}
}

func taken(w *apptest.World, who actor.Actor, c apptest.Customer, day int, start string) id.Order {
	w.T.Helper()
	return w.Grab(who, w.Book(c, w.On(day, start), 1)).ID
}

func TestASickDayFindsReplacementsTellsCustomersAndPutsTheRestOnTheDesk(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		ill, c, desk, ctx := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Dispatcher, "调度"), t.Context()
		mornings := w.Worker("乙", 1, func(p *provider.NewProvider) { p.Hours = fit.Daily(8*60, 12*60) })
		morning, afternoon, after := taken(w, ill, c, 1, "09:00"), taken(w, ill, c, 1, "15:00"), taken(w, ill, c, 2, "09:00")
		held := w.Book(c, w.On(1, "11:00"), 1)
		off := sick(w, 1)
		off.Provider = ill.Provider

		preview, err := w.Roster.PreviewLeave(ctx, desk, off)
		w.Must(err)
		expectOutcomes(w, preview, "still_theirs[] still_theirs[]")
		var absence roster.Absence
		for range 2 {
			absence, err = w.Roster.EnterLeave(ctx, desk, off)
			w.Must(err)
			expectOutcomes(w, absence.Jobs, "replaced[乙] on_desk[]")
		}
		w.Heard(c.Actor, morning, "assigned released assigned")
		w.Heard(c.Actor, afternoon, "assigned released")
		w.Heard(ill, morning, "released")
		w.Heard(desk, afternoon, "at_desk")
		if holders := w.Holders(held); len(holders) != 1 || holders[0] != mornings.Provider || w.Order(after).Job.ProviderID != ill.Provider {
			t.Errorf("the waiting order is held by %v", holders)
		}
		own, err := w.Roster.Absence(ctx, ill, absence.ID)
		w.Must(err)
		expectOutcomes(w, own.Jobs, "replaced[] on_desk[]")
		w.Refused(fault.ErrNotFound)(w.Roster.Absence(ctx, mornings, absence.ID))
		w.Refused(dispatch.ErrNotEligible.With("reason", "on_leave"))(w.Dispatch.Act(ctx, desk, dispatch.Move{Action: dispatch.DoAssign, Order: afternoon, Provider: ill.Provider, Override: true, Reason: "再问问"}))

		w.Must(w.Roster.CancelLeave(ctx, ill, absence.ID))
		w.Grab(ill, afternoon)
	})
}

func TestWhoMayTakeWhatTimeOff(t *testing.T) {
	w := apptest.New(t)
	worker, other, c, ctx := w.Worker("甲", 0), w.Worker("乙", 0), w.Customer(0), t.Context()
	soon := taken(w, worker, c, 0, "07:30")
	for want, edit := range map[*fault.Error]func(*roster.TimeOff){
		roster.ErrLeaveTooLate.On("from").With("order", soon.String()): func(t *roster.TimeOff) { t.Kind = provider.TimeOff },
		roster.ErrBadLeave.On("until"):                                 func(t *roster.TimeOff) { t.Until = w.At("05:00") },
		roster.ErrBadLeave.On("from"):                                  func(t *roster.TimeOff) { t.From = w.On(400, "00:00") },
		fault.ErrUnknown.On("provider_id"):                             func(t *roster.TimeOff) { t.Provider = other.Provider },
		fault.ErrUnknown.On("member_id"):                               func(t *roster.TimeOff) { t.Member = 7 },
		fault.ErrNotAChoice.On("kind"):                                 func(t *roster.TimeOff) { t.Kind = "" },
	} {
		off := sick(w, 0)
		edit(&off)
		w.Refused(want)(w.Roster.EnterLeave(ctx, worker, off))
	}
	w.Refused(fault.ErrForbidden)(w.Roster.EnterLeave(ctx, c.Actor, sick(w, 0)))
	elsewhere, off := w.Account(actor.Support, "客服"), sick(w, 0)
	elsewhere.Cities, off.Provider = []id.City{w.OtherCity("宁波").City.ID}, worker.Provider
	w.Refused(fault.ErrUnknown.On("provider_id"))(w.Roster.EnterLeave(ctx, elsewhere, off))
	w.Expect(soon, order.Assigned)
}

func TestInACityThatAsksFirstAReplacementIsOfferedTheJob(t *testing.T) {
	w := apptest.New(t)
	w.Configure(func(s *catalog.Settings) { s.Handover = catalog.ByOffer })
	ill, first, second := w.Worker("甲", 0), w.Worker("乙", 1), w.Worker("丙", 2)
	o := taken(w, ill, w.Customer(0), 3, "09:00")
	absence, err := w.Roster.EnterLeave(t.Context(), ill, sick(w, 3))
	w.Must(err)
	expectOutcomes(w, absence.Jobs, "searching[]")
	w.Must(w.Dispatch.Reject(t.Context(), first, w.Offer(first).Offer, "too_far"))
	w.Done(w.Dispatch.Accept(t.Context(), second, w.Offer(second).Offer))
	w.Expect(o, order.Assigned)
}

func TestFreezingAProviderReleasesEveryJobThatHasNotStarted(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		frozen, other, c := w.Worker("甲", 0), w.Worker("乙", 1), w.Customer(0)
		started, later := taken(w, frozen, c, 0, "07:30"), taken(w, frozen, c, 20, "09:00")
		w.Done(w.Booking.Start(t.Context(), frozen, started, booking.Report{}))
		w.Done(w.Accounts.Freeze(t.Context(), w.Account(actor.Admin, "管理员"), frozen.Account, "投诉"))
		w.Advance(w.Clock.Now())
		if w.Expect(later, order.Assigned).Job.ProviderID != other.Provider || w.Expect(started, order.InService).Job.ProviderID != frozen.Provider {
			t.Errorf("%+v", w.Order(later))
		}
		w.Heard(c.Actor, later, "assigned released assigned")
	})
}

func TestAClaimThatWasUnderWayDuringAFreezeIsReleasedToo(t *testing.T) {
	w := apptest.Open(t, app.Config{DB: dbtest.Postgres(t)})
	frozen, admin, ctx := w.Worker("甲", 0), w.Account(actor.Admin, "管理员"), t.Context()
	o := w.Book(w.Customer(0), w.On(1, "09:00"), 1)
	w.Advance(w.Clock.Now())
	var running errgroup.Group
	// Each call goes on until it ends or waits for a lock.
	run := func(waiting int64, call func() error) {
		var ended atomic.Bool
		running.Go(func() error { defer ended.Store(true); return call() })
		const waiters = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
		for !ended.Load() && dbtest.Int(t, w.DB, waiters) < waiting {
			time.Sleep(5 * time.Millisecond)
		}
	}
	w.Write(func(_ context.Context, tx *db.Tx) error {
		// A claim's last step is to leave the queue.
		_, err := tx.ExecContext(ctx, "UPDATE dispatch_queue SET bonus_fen = bonus_fen")
		run(1, func() error { _, err := w.Dispatch.Grab(ctx, frozen, o); return err })
		w.Done(w.Accounts.Freeze(ctx, admin, frozen.Account, "投诉"))
		run(2, func() error { _, err := w.Settle(ctx); return err })
		return err
	})
	w.Must(running.Wait())
	w.Expect(o, order.Dispatching)
}

func TestAnOrderWhoseHeldTimeIsLostGoesOnTheDeskAtOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		worker, c, desk := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Dispatcher, "调度")
		lost, kept := w.Book(c, w.On(3, "09:00"), 1), w.Book(c, w.On(4, "09:00"), 1)
		w.Done(w.Roster.EnterLeave(t.Context(), worker, sick(w, 3)))
		w.Heard(desk, lost, "at_desk")
		w.Advance(w.On(1, "00:00"))
		w.Heard(desk, lost, "at_desk")
		w.Heard(desk, kept, "")
	})
}

func TestAnAgencysSickPersonIsReplacedFromItsOwnList(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		agency, ill := w.Agency("机构", 0)
		spare, c, ctx := w.Member(agency, "替班"), w.Customer(0), t.Context()
		covered, uncovered := taken(w, agency, c, 1, "09:00"), taken(w, agency, c, 1, "15:00")
		for o, member := range map[id.Order]id.Member{covered: ill, uncovered: ill, taken(w, agency, c, 1, "15:00"): spare} {
			w.Done(w.Booking.Staff(ctx, agency, o, member))
		}
		off := sick(w, 1)
		off.Member = ill
		absence, err := w.Roster.EnterLeave(ctx, agency, off)
		w.Must(err)
		expectOutcomes(w, absence.Jobs, "replaced[替班] for_agency[]")
		w.Heard(c.Actor, covered, "assigned staffed staffed")
		w.Heard(agency, uncovered, "unstaffed")
		w.Refused(booking.ErrMemberAway.On("member_id"))(w.Booking.Staff(ctx, agency, uncovered, ill))

		// A job that moves into someone's time off is staffed again too.
		moved := taken(w, agency, c, 2, "12:00")
		w.Done(w.Booking.Staff(ctx, agency, moved, ill))
		w.Done(w.Booking.Reschedule(ctx, c.Actor, moved, booking.Move{Start: w.On(1, "12:00")}))
		w.Advance(w.Clock.Now())
		absence, err = w.Roster.Absence(ctx, agency, absence.ID)
		w.Must(err)
		expectOutcomes(w, absence.Jobs, "replaced[替班] replaced[替班] for_agency[]")
	})
}

func TestSomeoneWhoLeavesAnAgencyTakesTheirTimeOffAlong(t *testing.T) {
	w := apptest.New(t)
	w.Honest()
	agency, away := w.Agency("甲", 0)
	w.Member(agency, "留下的")
	w.Done(w.Roster.EnterLeave(t.Context(), agency, roster.TimeOff{Member: away, Kind: provider.TimeOff, From: w.On(1, "00:00"), Until: w.On(9, "00:00")}))
	w.Must(w.Enrol.RemoveMember(t.Context(), agency, agency.Provider, away))
	w.Grab(agency, w.Book(w.Customer(0), w.On(2, "09:00"), 1))
}

func TestADaysPlanKeepsClearOfTimeOff(t *testing.T) {
	w := apptest.New(t)
	w.Configure(func(s *catalog.Settings) { s.Mode = catalog.Manual })
	worker, c, desk := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Dispatcher, "调度")
	w.Done(w.Roster.EnterLeave(t.Context(), worker, roster.TimeOff{Kind: provider.TimeOff, From: w.On(1, "09:30"), Until: w.On(1, "12:00")}))
	w.Book(c, w.On(1, "09:00"), 1, func(r *booking.Request) { r.Latest = w.On(1, "12:00") })
	draft, err := w.Dispatch.PlanDay(t.Context(), desk, w.City.ID, "2027-03-06")
	if err != nil || draft.Lines[0].Start != w.On(1, "12:00") {
		t.Errorf("%+v, %v", draft.Lines, err)
	}
}
