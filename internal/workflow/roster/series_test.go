package roster_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/billing"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/pack"
	"shangmen/internal/domain/payment"
	"shangmen/internal/domain/provider"
	"shangmen/internal/domain/review"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/roster"
)

const nine = 9 * 60

func show(w *apptest.World, series id.Series) roster.Detail {
	w.T.Helper()
	shown, err := w.Roster.Get(w.T.Context(), actor.Platform, series)
	w.Must(err)
	return shown
}

// expectVisits compares the first of a series' visits that are still to come, each as its day and status or crew.
func expectVisits(w *apptest.World, series id.Series, want string) {
	w.T.Helper()
	var got []string
	for _, v := range show(w, series).Visits {
		status := string(v.Status)
		if v.Status == roster.VisitBooked {
			status = append(v.Crew, string(v.Order.Status))[0]
		}
		if v.Planned > w.Clock.Now() && len(got) < len(strings.Fields(want)) {
			got = append(got, v.Planned.In(w.City.Zone).Format("01-02:")+status)
		}
	}
	if strings.Join(got, " ") != want {
		w.T.Fatalf("the visits are %v, want %s", got, want)
	}
}

func TestPatternsFallOnTheDaysThatPeopleMean(t *testing.T) {
	w := apptest.New(t)
	monday, friday := []time.Weekday{time.Monday}, []time.Weekday{time.Friday}
	// Today is Friday 5 March, at 06:00.
	for want, pattern := range map[string]roster.Pattern{
		"03-08 03-15 03-22 03-29": {Frequency: roster.Weekly, Weekdays: monday, Minute: nine},
		"03-05 03-12 03-19 03-26": {Frequency: roster.Weekly, Weekdays: friday, Minute: nine},
		"03-12 03-19 03-26 04-02": {Frequency: roster.Weekly, Weekdays: friday, Minute: 6*60 + 30},
		"03-07 03-11 03-14 03-18": {Frequency: roster.Weekly, Weekdays: []time.Weekday{time.Sunday, time.Thursday, time.Sunday}, Minute: nine},
		"03-08 03-22 04-05 04-19": {Frequency: roster.Fortnightly, Weekdays: monday, Minute: nine},
		"03-31 04-30 05-31 06-30": {Frequency: roster.Monthly, MonthDay: 31, Minute: nine},
		"04-01 05-01 06-01 07-01": {Frequency: roster.Monthly, MonthDay: 1, Minute: nine},
		"03-08 04-12 05-10 06-14": {Frequency: roster.Monthly, Weekdays: monday, Week: 2, Minute: nine},
		"03-26 04-30 05-28 06-25": {Frequency: roster.Monthly, Weekdays: friday, Week: roster.LastWeek, Minute: nine},
	} {
		var got []string
		for _, v := range w.Weekly(w.Customer(0), 0, 0, 1, func(n *roster.NewSeries) { n.Pattern = pattern }).Visits[:4] {
			got = append(got, v.Planned.In(w.City.Zone).Format("01-02"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v falls on %v, want %s", pattern, got, want)
		}
	}
	c := w.Customer(0)
	for want, edit := range map[*fault.Error]func(*roster.NewSeries){
		roster.ErrBadPattern.On("weekdays"):  func(n *roster.NewSeries) { n.Pattern.Weekdays = nil },
		roster.ErrBadPattern.On("month_day"): func(n *roster.NewSeries) { n.Pattern.Frequency = roster.Monthly },
		fault.ErrOutOfRange.On("weekdays"):   func(n *roster.NewSeries) { n.Pattern.Weekdays = []time.Weekday{7} },
		roster.ErrNoVisits.On("last_day"):    func(n *roster.NewSeries) { n.LastDay = "2027-03-07" },
		roster.ErrTooFarOff.On("first_day"):  func(n *roster.NewSeries) { n.FirstDay = "2029-01-01" },
		dispatch.ErrBadDay.On("first_day"):   func(n *roster.NewSeries) { n.FirstDay = "2027-02-30" },
		fault.ErrForbidden.On("terms"):       func(n *roster.NewSeries) { n.Terms = order.AfterService },
	} {
		n := roster.NewSeries{Service: w.Service, Address: c.Address, Quantity: 1, Pattern: roster.Pattern{Frequency: roster.Weekly, Weekdays: monday}}
		edit(&n)
		w.Refused(want)(w.Roster.Begin(t.Context(), c.Actor, n))
	}
}

func TestWeeklyVisitsStayAtNineAcrossAChangeOfTheClocks(t *testing.T) {
	w := apptest.New(t)
	dbtest.Exec(t, w.DB, "UPDATE cities SET zone = 'America/New_York'")
	w = w.Node()
	zone, err := time.LoadLocation("America/New_York")
	w.Must(err)
	var got []string
	for _, v := range w.Weekly(w.Customer(0), time.Monday, nine, 1).Visits[:3] {
		got = append(got, max(v.Planned, v.Order.EarliestAt).In(zone).Format("01-02 15:04 MST"))
	}
	if want := []string{"03-08 09:00 EST", "03-15 09:00 EDT", "03-22 09:00 EDT"}; !slices.Equal(got, want) {
		t.Errorf("the visits are %v", got)
	}
}

func TestVisitsBecomeOrdersFourteenDaysAheadWithTheSameWorker(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		w.Configure(func(s *catalog.Settings) { s.WorkerCap = 1 })
		// The nearer is away for the second visit, so the other is chosen.
		nearer, regular, c, ctx := w.Worker("甲", 0), w.Worker("乙", 2), w.Customer(0), t.Context()
		w.Done(w.Roster.EnterLeave(ctx, nearer, sick(w, 10)))
		bought := w.BuyPack(c, 2, 3, 27000)
		series := w.Weekly(c, time.Monday, nine, 2).ID
		if again := w.Weekly(c, time.Monday, nine, 2); again.ID != series {
			t.Fatal("a double tap made two series")
		}
		expectVisits(w, series, "03-08:乙 03-15:乙 03-22:planned")
		// Regular visits neither count against the cap nor mind it, nor the switch for new orders.
		taken(w, regular, c, 20, "15:00")
		w.EditProvider(regular, func(p *provider.NewProvider) { p.Accepting = false })
		w.Advance(w.On(3, "08:59"))
		expectVisits(w, series, "03-08:乙 03-15:乙 03-22:planned")
		w.Advance(w.On(3, "09:00"))
		expectVisits(w, series, "03-15:乙 03-22:乙 03-29:planned")

		// With the pack used up, a visit keeps the worker's time until the day before.
		w.Advance(w.On(10, "09:00"))
		expectVisits(w, series, "03-22:乙 03-29:unpaid")
		unpaid := show(w, series).Visits[3].Order
		if left, err := pack.Load(ctx, w.DB.Reader(), bought); err != nil || left.VisitsLeft != 0 || unpaid.PayByAt != w.On(23, "09:00") || w.Holders(unpaid.ID)[0] != regular.Provider {
			t.Fatalf("%+v, %+v, %v", left, unpaid, err)
		}
		w.Advance(w.On(22, "09:00"))
		w.Heard(c.Actor, unpaid.ID, "visit_booked visit_unpaid")
		w.Done(w.Booking.Pay(ctx, c.Actor, unpaid.ID, payment.InSandbox))
		expectVisits(w, series, "03-29:乙")
	})
}

func TestOneVisitIsSkippedOrMovedAndASeriesPausedOrEnded(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		worker, c, ctx := w.Worker("甲", 0), w.Customer(0), t.Context()
		bought := w.BuyPack(c, 1, 10, 40000)
		series := w.Weekly(c, time.Monday, nine, 1).ID
		for _, day := range []int{3, 3, 17} {
			w.Done(w.Roster.Skip(ctx, c.Actor, series, w.On(day, "09:00"), 0))
		}
		w.Refused(roster.ErrNoSuchVisit)(w.Roster.Skip(ctx, c.Actor, series, w.On(4, "09:00"), 0))
		w.Refused(fault.ErrNotFound)(w.Roster.Skip(ctx, w.Customer(0).Actor, series, w.On(10, "09:00"), 0))
		for _, day := range []int{10, 24} {
			if moved, err := w.Roster.MoveVisit(ctx, c.Actor, series, w.On(day, "09:00"), booking.Move{Start: w.On(day+1, "14:00")}); err != nil ||
				moved.Job.StartAt != w.On(day+1, "14:00") || moved.Job.ProviderID != worker.Provider {
				t.Fatalf("%+v, %v", moved, err)
			}
		}
		expectVisits(w, series, "03-08:skipped 03-15:甲 03-22:skipped 03-29:甲 04-05:planned")
		w.Done(w.Roster.Restore(ctx, c.Actor, series, w.On(3, "09:00")))

		w.Done(w.Roster.Pause(ctx, c.Actor, series, "2027-03-20"))
		expectVisits(w, series, "03-08:paused 03-15:paused 03-22:skipped 03-29:甲")
		w.Done(w.Roster.Resume(ctx, c.Actor, series))
		expectVisits(w, series, "03-08:甲 03-15:甲 03-22:skipped")
		w.Done(w.Roster.Pause(ctx, c.Actor, series, "2027-04-01"))
		w.Advance(w.On(18, "09:00"))
		expectVisits(w, series, "03-29:paused 04-05:甲 04-12:planned")
		if w.Advance(w.On(27, "00:00")); show(w, series).Status != roster.Active {
			t.Error("the pause did not end by itself")
		}

		for range 2 {
			w.Done(w.Roster.End(ctx, c.Actor, series))
		}
		w.Refused(roster.ErrSeriesEnded)(w.Roster.Resume(ctx, c.Actor, series))
		w.Advance(w.On(60, "00:00"))
		if left, err := pack.Load(ctx, w.DB.Reader(), bought); err != nil || left.VisitsLeft != 10 {
			t.Errorf("%+v, %v", left, err)
		}
	})
}

func TestOfSeriesBegunAtOnceForTheLastFreeTimeOneIsAccepted(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		w.Worker("甲", 0)
		customers := []apptest.Customer{w.Customer(0), w.Customer(0), w.Customer(0)}
		outcomes := apptest.AtOnce(3, func(i int) error {
			_, err := w.Roster.Begin(t.Context(), customers[i].Actor, roster.NewSeries{
				Service: w.Service, Address: customers[i].Address, Quantity: 1, Pattern: roster.Pattern{Frequency: roster.Weekly, Weekdays: []time.Weekday{time.Monday}, Minute: nine},
			})
			return err
		})
		begun := slices.DeleteFunc(outcomes, func(err error) bool { return errors.Is(err, booking.ErrSlotFull) })
		if stored := dbtest.Int(t, w.DB, "SELECT count(*) FROM series"); len(begun) != 1 || begun[0] != nil || stored != 1 {
			t.Errorf("%d stored; beside those who found it full: %v", stored, begun)
		}
	})
}

func TestASeriesThatCannotGoOnPausesAndSaysWhy(t *testing.T) {
	for problem, cause := range map[roster.Problem]func(*apptest.World, apptest.Customer){
		roster.LeftUnpaid: func(*apptest.World, apptest.Customer) {},
		roster.NoService: func(w *apptest.World, _ apptest.Customer) {
			dbtest.Exec(w.T, w.DB, "UPDATE services SET status = 'disabled'")
		},
		roster.NoAddress: func(w *apptest.World, c apptest.Customer) {
			w.Done(w.Accounts.DeleteAddress(w.T.Context(), c.Actor, c.Address))
		},
		roster.CustomerFrozen: func(w *apptest.World, c apptest.Customer) {
			w.Done(w.Accounts.Freeze(w.T.Context(), w.Account(actor.Admin, "管理员"), c.Account, "欠款"))
		},
	} {
		t.Run(string(problem), func(t *testing.T) {
			w := apptest.New(t)
			w.Worker("甲", 0)
			c := w.Customer(0)
			series := w.Weekly(c, time.Monday, nine, 1).ID
			cause(w, c)
			w.Advance(w.On(18, "00:00"))
			if shown := show(w, series); shown.Status != roster.Paused || shown.Problem != problem {
				t.Errorf("%+v", shown.Series)
			}
			w.Heard(w.Account(actor.Support, "客服"), 0, "series_paused")
			if held := dbtest.Int(t, w.DB, "SELECT count(*) FROM calendar"); held != 0 {
				t.Errorf("%d entries are left on calendars", held)
			}
		})
	}
}

func TestAVisitThatIsNotYetAnOrderIsMovedOnTheSameTermsAsOneThatIs(t *testing.T) {
	w := apptest.New(t)
	dbtest.Exec(t, w.DB, `UPDATE services SET surcharges = '[{"name":"夜间","from_hour":19,"until_hour":23,"amount_fen":2000}]'`)
	w.Worker("甲", 0)
	c, ctx := w.Customer(0), t.Context()
	series := w.Weekly(c, time.Monday, nine, 1).ID
	moveVisit := func(who actor.Actor, day int, m booking.Move) (order.State, error) {
		m.Start = w.On(day, "20:00")
		return w.Roster.MoveVisit(ctx, who, series, w.On(day, "09:00"), m)
	}
	w.Refused(booking.ErrDearerTime.On("surcharge_fen").With("yuan", "20.00"))(moveVisit(c.Actor, 17, booking.Move{}))
	w.Refused(fault.ErrOutOfRange.On("surcharge_fen"))(moveVisit(c.Actor, 17, booking.Move{Surcharge: -1}))
	if moved, err := moveVisit(c.Actor, 17, booking.Move{Surcharge: 2000}); err != nil || moved.PayableFen != 7000 {
		t.Errorf("%+v, %v", moved, err)
	}
	if moved, err := moveVisit(w.Account(actor.Support, "客服"), 24, booking.Move{Surcharge: 500}); err != nil || moved.PayableFen != 5500 {
		t.Errorf("%+v, %v", moved, err)
	}
	if logged := dbtest.Int(t, w.DB, "SELECT count(*) FROM journal WHERE action = 'order.reschedule'"); logged != 1 {
		t.Errorf("the audit log has %d moves by staff", logged)
	}
}

func TestAVisitMovedIntoAPauseThatHasBegunStands(t *testing.T) {
	w := apptest.New(t)
	w.Worker("甲", 0)
	c, ctx := w.Customer(0), t.Context()
	w.BuyPack(c, 1, 10, 40000)
	series := w.Weekly(c, time.Monday, nine, 1).ID
	w.Done(w.Roster.Pause(ctx, c.Actor, series, "2027-03-14"))
	w.Advance(w.At("12:00"))
	moved, err := w.Roster.MoveVisit(ctx, c.Actor, series, w.On(10, "09:00"), booking.Move{Start: w.On(8, "09:00")})
	w.Must(err)
	w.Advance(w.On(7, "00:00"))
	w.Expect(moved.ID, order.Assigned)
	w.Done(w.Roster.End(ctx, c.Actor, series))
	w.Expect(moved.ID, order.Closed)
}

func TestASeriesFindsAnotherWorkerWhenItsOwnGivesUpTheSkill(t *testing.T) {
	w := apptest.New(t)
	first, second, c := w.Worker("甲", 0), w.Worker("乙", 5), w.Customer(0)
	series := w.Weekly(c, time.Monday, nine, 1).ID
	w.EditProvider(first, func(p *provider.NewProvider) { p.Skills = nil })
	w.Advance(w.On(4, "00:00"))
	if got := show(w, series).ProviderID; got != second.Provider {
		t.Errorf("the series is with %s, want %s", got, second.Provider)
	}
}

func TestAVisitThatMayHaveBeenDoneOutlastsItsSeriesAndABlock(t *testing.T) {
	w := apptest.New(t)
	worker, c, ctx := w.Worker("甲", 0), w.Customer(0), t.Context()
	w.BuyPack(c, 1, 10, 40000)
	series := w.Weekly(c, time.Monday, nine, 1).ID
	visits := show(w, series).Visits
	w.Advance(w.On(3, "18:00"))
	w.Done(w.Roster.End(ctx, c.Actor, series))
	w.Must(w.Roster.SetStance(ctx, w.Account(actor.Support, "客服"), c.Account, worker.Provider, review.Blocked))
	w.Advance(w.On(3, "20:00"))
	w.Expect(visits[0].Order.ID, order.Assigned)
	w.Expect(visits[1].Order.ID, order.Closed)
}

func TestASkippedVisitIsRestoredBeyondTheCitysHorizon(t *testing.T) {
	w := apptest.New(t)
	w.Configure(func(s *catalog.Settings) { s.HorizonDays = 7 })
	w.Worker("甲", 0)
	c := w.Customer(0)
	w.BuyPack(c, 1, 10, 40000)
	series := w.Weekly(c, time.Monday, nine, 1).ID
	w.Done(w.Roster.Skip(t.Context(), c.Actor, series, w.On(10, "09:00"), 0))
	w.Done(w.Roster.Restore(t.Context(), c.Actor, series, w.On(10, "09:00")))
	w.Advance(w.Clock.Now())
	expectVisits(w, series, "03-08:甲 03-15:甲")
}

func TestASeriesThatStaffBeganLosesItsCreditWithItsCompany(t *testing.T) {
	w := apptest.New(t)
	w.Worker("甲", 0)
	c, ctx := w.Customer(0), t.Context()
	company := billing.Company{Name: "某公司", TaxNumber: "91350100M000100Y43", DaysToPay: 30}
	w.Done(w.Billing.SaveCompany(ctx, actor.Platform, c.Account, company))
	begun, err := w.Roster.Begin(ctx, w.Account(actor.Support, "客服"), roster.NewSeries{
		Customer: c.Account, Service: w.Service, Address: c.Address, Quantity: 1, Terms: order.AfterService,
		Pattern: roster.Pattern{Frequency: roster.Weekly, Weekdays: []time.Weekday{time.Monday}, Minute: nine},
	})
	w.Must(err)
	company.DaysToPay = 0
	w.Done(w.Billing.SaveCompany(ctx, actor.Platform, c.Account, company))
	w.Advance(w.On(3, "09:30"))
	if got := fmt.Sprint(w.Rows("SELECT terms FROM orders ORDER BY earliest_at")); got != "[[after_service] [after_service] [in_advance]]" {
		t.Errorf("the visits of series %s are paid %s", begun.ID, got)
	}
}

func TestASeriesEndsOnItsLastDay(t *testing.T) {
	w := apptest.New(t)
	series := w.Weekly(w.Customer(0), time.Monday, nine, 1, func(n *roster.NewSeries) { n.FirstDay, n.LastDay = "2027-04-01", "2027-04-12" })
	expectVisits(w, series.ID, "04-05:planned 04-12:planned")
	w.Advance(w.On(50, "00:00"))
	if shown := show(w, series.ID); shown.Status != roster.Ended || len(series.Visits) != 2 || dbtest.Int(t, w.DB, "SELECT count(*) FROM orders") != 2 {
		t.Errorf("%+v", shown)
	}
}

func TestACustomerRebooksAWorkerOrNeverHasThemAgain(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		other, known, c, desk, ctx := w.Worker("甲", 0), w.Worker("乙", 3), w.Customer(0), w.Account(actor.Dispatcher, "调度"), t.Context()
		rebook := func(start clock.Instant) (order.State, error) {
			return w.Booking.Place(ctx, c.Actor, booking.Request{Service: w.Service, Address: c.Address, Start: start, Quantity: 1, Provider: known.Provider}, "")
		}
		w.Refused(booking.ErrStranger.On("provider_id"))(rebook(w.On(1, "09:00")))
		w.Refused(fault.ErrNotFound)(nil, w.Roster.SetStance(ctx, c.Actor, 0, known.Provider, review.Blocked))
		w.Serve(known, taken(w, known, c, 0, "09:00"))

		again, err := rebook(w.On(1, "09:00"))
		w.Must(err)
		// Their time is kept for this customer, although someone else could come.
		w.Refused(dispatch.ErrNotEligible.With("reason", "keeps_hold"))(w.Dispatch.Grab(ctx, known, w.Book(w.Customer(0), w.On(1, "09:00"), 1)))
		w.Refused(booking.ErrSlotFull.On("start"))(rebook(w.On(1, "09:30")))
		if paid, err := w.Booking.Pay(ctx, c.Actor, again.ID, payment.InSandbox); err != nil || paid.Job.ProviderID != known.Provider {
			t.Fatalf("%+v, %v", paid, err)
		}
		w.BuyPack(c, 1, 10, 40000)
		series := w.Weekly(c, time.Monday, nine, 1).ID
		expectVisits(w, series, "03-08:乙 03-15:乙")

		w.Must(w.Roster.SetStance(ctx, c.Actor, 0, known.Provider, review.Blocked))
		w.Advance(w.On(3, "09:00"))
		expectVisits(w, series, "03-15:甲 03-22:甲")
		later := w.Book(c, w.On(5, "09:00"), 1)
		w.Refused(dispatch.ErrNotEligible.With("reason", "blocked"))(w.Dispatch.Act(ctx, desk, dispatch.Move{Action: dispatch.DoAssign, Order: later, Provider: known.Provider, Override: true, Reason: "缺人"}))
		if shown := show(w, series); shown.ProviderID != other.Provider || w.Order(again.ID).Job.ProviderID == known.Provider {
			t.Errorf("%+v", shown.Series)
		}
		w.Must(w.Roster.SetStance(ctx, c.Actor, 0, known.Provider, review.Favourite))
		w.Grab(known, later)
	})
}
