package order_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/workflow/booking"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestEachStateAllowsOnlyItsOwnActions(t *testing.T) {
	moves := []order.Action{
		order.Place, order.PlaceSettled, order.Pay, order.Assign, order.AssignAgency, order.Staff,
		order.Start, order.Finish, order.GiveBack, order.Cancel, order.Close,
	}
	for _, c := range []struct {
		status order.Status
		job    order.JobStatus
		want   []order.Action
	}{
		{order.Unpaid, "", []order.Action{order.Pay, order.Cancel}},
		{order.Dispatching, "", []order.Action{order.Assign, order.AssignAgency, order.Close}},
		{order.Assigned, order.JobUnstaffed, []order.Action{order.Staff, order.GiveBack, order.Close}},
		{order.Assigned, order.JobScheduled, []order.Action{order.Staff, order.Start, order.GiveBack, order.Close}},
		{order.InService, order.JobStarted, []order.Action{order.Finish, order.Close}},
		{order.Completed, order.JobFinished, []order.Action{order.Close}},
		{order.Cancelled, "", nil},
		{order.Closed, "", nil},
		{order.Closed, order.JobFinished, nil},
	} {
		state := order.State{Order: order.Order{Status: c.status}, Job: order.Job{Status: c.job}}
		got := slices.DeleteFunc(slices.Clone(moves), func(a order.Action) bool { return !state.Can(a) })
		if !slices.Equal(got, c.want) || !state.Can(order.ConfirmRefund) {
			t.Errorf("%s with job %q allows %v, want %v and a refund", c.status, c.job, got, c.want)
		}
	}
}

func TestAChangeToAStaleOrWrongStateWritesNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Book(w.Customer(0), w.At("12:00"), 1)
		stale := w.Order(o)
		current := w.Grab(w.Worker("甲", 0), o)
		apply := func(s order.State, action order.Action) (order.State, error) {
			return db.WriteValue(t.Context(), w.DB, func(tx *db.Tx) (order.State, error) {
				return order.Apply(t.Context(), tx, s, order.Change{Action: action, Who: actor.Platform})
			})
		}
		if _, err := apply(stale, order.Close); !errors.Is(err, db.ErrRetry) {
			t.Errorf("a stale change gave %v", err)
		}
		// Here its event fails too, in the same trip to the database.
		err := w.DB.Write(t.Context(), func(tx *db.Tx) error {
			return tx.Pipeline(t.Context(), func() error {
				_, err := order.Apply(t.Context(), tx, stale, order.Change{Action: order.Close, Who: actor.Platform})
				return err
			})
		})
		if !errors.Is(err, db.ErrRetry) {
			t.Errorf("in a pipeline it gave %v", err)
		}
		w.Refused(order.ErrWrongState.With("status", "assigned"))(apply(current, order.Finish))
		if got := w.Order(o); !reflect.DeepEqual(got, current) || len(w.Events(o)) != 3 {
			t.Errorf("the order is now %+v", got)
		}
	})
}

func TestADrawnNumberThatIsTakenAsksForAnother(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		c := w.Customer(0)
		twin := w.Order(w.Place(c, w.At("12:00"), 1)).Order
		w.Write(func(ctx context.Context, tx *db.Tx) error {
			if _, err := order.Create(ctx, tx, twin, nil, order.Contact{}, c.Actor); !errors.Is(err, db.ErrRetry) {
				t.Errorf("got %v", err)
			}
			return nil
		})
	})
}

func TestEventsSayWhoWhenAndWhyAndHoldNothingPersonal(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		c, worker := w.Customer(0), w.Worker("甲", 0)
		o := w.Book(c, w.At("12:00"), 1)
		w.Advance(w.At("06:30"))
		w.Grab(worker, o)
		w.Done(w.Booking.Cancel(t.Context(), c.Actor, o, booking.Cancellation{Reason: "有事"}))
		timeline, err := w.Orders.Timeline(t.Context(), c.Actor, o)
		if err != nil || len(timeline) != 4 {
			t.Fatalf("%+v, %v", timeline, err)
		}
		if h := timeline[2]; h.ActorName != "甲" || h.Event.ActorRole != actor.Worker || h.Event.HappenedAt != w.At("06:30") ||
			h.Event.Snapshot.Status != order.Assigned || h.Event.Snapshot.Job.Provider != worker.Provider {
			t.Errorf("the grab is %+v", h)
		}
		if e := timeline[3].Event; e.Note != "有事" || e.Cause != order.Requested || e.Snapshot.Job.Status != order.JobCancelled {
			t.Errorf("the call-off is %+v", e)
		}
		for _, personal := range []string{apptest.Phone, apptest.Door, "测试客户"} {
			if dbtest.Int(t, w.DB, "SELECT count(*) FROM events WHERE snapshot LIKE $1", "%"+personal+"%") > 0 {
				t.Errorf("a snapshot holds %s", personal)
			}
		}
	})
}

func TestAnOrderIsShownToItsCustomerItsProviderAndItsCitysStaff(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, c, worker, staff := t.Context(), w.Customer(0), w.Worker("甲", 0), w.Account(actor.Support, "客服")
		o := w.Book(c, w.At("08:00"), 2, func(r *booking.Request) { r.Notes = "有猫" })
		w.Refused(fault.ErrNotFound)(w.Orders.Get(ctx, worker, o))
		w.Grab(worker, o)
		for _, who := range []actor.Actor{c.Actor, worker, staff} {
			d, err := w.Orders.Get(ctx, who, o)
			if err != nil || d.Contact.Detail != apptest.Door || d.Contact.Notes != "有猫" || d.ProviderName != "甲" ||
				len(d.Crew) != 1 || len(d.Lines) != 1 || d.Lines[0].Quantity != 2 || d.Lines[0].UnitPriceFen != apptest.Price {
				t.Errorf("%s sees %+v, %v", who.Role, d, err)
			}
		}
		staff.Cities = []id.City{w.City.ID + 1}
		for _, who := range []actor.Actor{w.Customer(0).Actor, staff} {
			w.Refused(fault.ErrNotFound)(w.Orders.Get(ctx, who, o))
			w.Refused(fault.ErrNotFound)(w.Orders.Timeline(ctx, who, o))
		}
		w.Refused(fault.ErrNotFound)(w.Orders.Get(ctx, w.Worker("乙", 0), o))
		w.Refused(fault.ErrForbidden)(w.Orders.Timeline(ctx, worker, o))
		// Someone who is not signed in cannot tell which numbers are in use.
		for _, number := range []id.Order{o, o + 1} {
			w.Refused(fault.ErrUnauthenticated)(w.Orders.Get(ctx, actor.Actor{}, number))
			w.Refused(fault.ErrUnauthenticated)(w.Orders.Timeline(ctx, actor.Actor{}, number))
		}
	})
}

func TestAProviderLosesTheContactADayAfterTheJob(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		c, worker := w.Customer(0), w.Worker("甲", 0)
		o := w.Book(c, w.At("08:00"), 1)
		w.Grab(worker, o)
		w.Serve(worker, o)
		seesPhone := func(who actor.Actor) bool {
			d, err := w.Orders.Get(t.Context(), who, o)
			w.Must(err)
			return d.Contact.Phone == apptest.Phone
		}
		w.Clock.Advance(24*time.Hour - time.Minute)
		before := seesPhone(worker)
		w.Clock.Advance(time.Minute)
		if !before || seesPhone(worker) || !seesPhone(c.Actor) {
			t.Errorf("the worker saw it: %v, sees it: %v; the customer sees it: %v", before, seesPhone(worker), seesPhone(c.Actor))
		}
	})
}

func TestListsPageThroughOnesOwnOrdersAndJobs(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		c, worker := w.Customer(0), w.Worker("甲", 0)
		w.Grab(w.Worker("乙", 0), w.Book(w.Customer(0), w.At("20:00"), 1))
		var o [6]id.Order
		for _, i := range []int{3, 0, 5, 1, 4, 2} {
			o[i] = w.Book(c, w.At("08:00").Add(time.Duration(i)*time.Hour), 1)
			w.Grab(worker, o[i])
		}
		w.Serve(worker, o[0])
		w.Serve(worker, o[1])
		w.Clock.Advance(time.Minute)
		w.Done(w.Booking.Cancel(t.Context(), c.Actor, o[4], booking.Cancellation{}))

		type list func(context.Context, actor.Actor, paging.Request) (paging.Page[order.State], error)
		expect := func(read list, who, stranger actor.Actor, want ...id.Order) {
			t.Helper()
			var got []id.Order
			for request := (paging.Request{Limit: 2}); len(got) <= len(want); {
				page, err := read(t.Context(), who, request)
				w.Must(err)
				for _, s := range page.Items {
					got = append(got, s.ID)
				}
				if request.Cursor = page.Next; page.Next == "" {
					break
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			w.Refused(fault.ErrForbidden)(read(t.Context(), stranger, paging.Request{}))
		}
		mine := func(ctx context.Context, who actor.Actor, request paging.Request) (paging.Page[order.State], error) {
			return w.Orders.Mine(ctx, who, order.Shelf{}, request)
		}
		expect(mine, c.Actor, worker, o[5], o[4], o[3], o[2], o[1], o[0])
		expect(w.Orders.LiveJobs, worker, c.Actor, o[2], o[3], o[5])
		expect(w.Orders.EndedJobs, worker, c.Actor, o[4], o[1], o[0])
	})
}
