package demo

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/booking"
	"shangmen/internal/infra/task"
	"shangmen/internal/order"
	"shangmen/internal/payment"
	"shangmen/internal/sim/town"
)

const (
	ordersPerWorkerAndDay = 2.6
	// Demand stops growing at this many workers, so that a large demo stays light.
	busiestWorkers = 500
	// mostWatched is how many orders of one status are looked at in a step.
	mostWatched = 2000
	// A visitor may be signed in as the first worker, and has this long to do a job by hand.
	visitorsTurn = 2 * time.Hour
	// playedPrefix starts the external id of orders whose customers are played.
	playedPrefix = "generated-"
)

// activity plays the city's people. It remembers nothing about an order, so any node
// can take it up at any moment.
type activity struct {
	*app.App
	cast      cast
	clock     *fastClock
	leases    *task.Leases
	providers map[id.Provider]actor.Actor
	// arrivedBy is the time up to which customers have booked.
	arrivedBy clock.Instant
}

func newActivity(node *app.App, c cast, fast *fastClock) *activity {
	a := &activity{App: node, cast: c, clock: fast, leases: task.NewLeases(node.DB, abandonedAfter), providers: map[id.Provider]actor.Actor{}}
	for _, w := range c.Workers {
		a.providers[w.Provider] = actor.Actor{Role: actor.Worker, Account: w.Account, Provider: w.Provider, City: c.City}
	}
	a.providers[c.Agency.Provider] = actor.Actor{Role: actor.Agency, Account: c.Agency.Account, Provider: c.Agency.Provider, City: c.City}
	return a
}

func (a *activity) run(ctx context.Context) {
	tick := time.NewTicker(confirmEvery)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		err := a.clock.confirm(ctx, a.DB)
		held, leaseErr := a.leases.Hold(ctx, "demo")
		if held {
			err = errors.Join(err, a.step(ctx))
		}
		if err = errors.Join(err, leaseErr); err != nil && ctx.Err() == nil {
			a.Log.Error("playing the demo's people", "error", err)
		}
	}
}

// step has everyone do what they would by now. People shrug off refusals.
func (a *activity) step(ctx context.Context) error {
	now := a.DB.Now()
	// A night or a pause brings no backlog.
	elapsed := min(now.Sub(a.arrivedBy), rehearsalStep)
	a.arrivedBy = now
	expected := ordersPerWorkerAndDay * float64(min(len(a.cast.Workers), busiestWorkers)) * float64(elapsed) / float64(dayLasts)
	for at := mathrand.ExpFloat64(); at < expected; at += mathrand.ExpFloat64() {
		if err := town.Shrug(a.book(ctx, now)); err != nil {
			return err
		}
	}
	for _, status := range []order.Status{order.InService, order.Assigned, order.Dispatching, order.Unpaid} {
		group, err := order.LoadGroup(ctx, a.DB.Reader(), a.cast.City, status, 0, mostWatched)
		for i := 0; err == nil && i < len(group.Orders); i++ {
			err = town.Shrug(a.attend(ctx, group.Orders[i], now))
		}
		if err != nil {
			return err
		}
	}
	return a.dispatch(ctx, now)
}

func (a *activity) book(ctx context.Context, now clock.Instant) error {
	const halfHour = 30 * time.Minute
	random := mathrand.New(mathrand.NewPCG(mathrand.Uint64(), 0))
	trade, quantity := town.Demand(random)
	length, window := town.Trades[trade].UnitMinutes*clock.Minutes(quantity), town.Window(random)

	// Most want someone within hours, as soon as the time to pay allows. What no longer fits today goes to tomorrow morning.
	today, tomorrow := now.Day(zone)
	start := today.Add(now.Sub(today).Truncate(halfHour) + time.Duration(6+int(4*random.ExpFloat64()))*halfHour)
	if start.Add((length + window).Duration()) > today.Add(workCloses*time.Minute) {
		start = tomorrow.Add(workOpens*time.Minute + time.Duration(random.IntN(6))*halfHour)
	}
	customer := a.cast.Customers[random.IntN(len(a.cast.Customers))]
	_, err := a.Booking.Place(ctx, actor.Actor{Role: actor.Customer, Account: customer.Account}, booking.Request{
		Service: a.cast.Services[trade], Address: customer.Address, Quantity: quantity,
		Start: start, Latest: start.Add(window.Duration()), ExternalID: playedPrefix + rand.Text(),
	}, "")
	return err
}

// fate is how an order's people will behave. It follows from the order's number.
type fate struct {
	pays, cancels, grabbed      bool
	payAfter, decideAfter, late time.Duration
	// stars is 0 for a customer who does not rate.
	stars int64
}

func fateOf(o id.Order) fate {
	random := mathrand.New(mathrand.NewPCG(4, uint64(o)))
	f := fate{
		pays: random.IntN(100) < 97, cancels: random.IntN(100) < 3, grabbed: random.IntN(100) < 55,
		payAfter: time.Duration(1+random.IntN(6)) * time.Minute, decideAfter: time.Duration(15+random.IntN(45)) * time.Minute,
	}
	if random.IntN(100) < 3 {
		f.late = 25 * time.Minute
	}
	f.stars = []int64{0, 0, 3, 4, 4, 5, 5, 5, 5, 5}[random.IntN(10)]
	return f
}

// attend moves one order on. A visitor's own order is never paid or cancelled for them.
func (a *activity) attend(ctx context.Context, o order.Summary, now clock.Instant) (err error) {
	f, age, played := fateOf(o.ID), now.Sub(o.CreatedAt), strings.HasPrefix(o.ExternalID, playedPrefix)
	customer := actor.Actor{Role: actor.Customer, Account: o.CustomerID}
	doer := a.providers[o.Provider]
	if o.Provider == a.cast.Workers[0].Provider {
		f.late = visitorsTurn
	}
	switch {
	case o.Status == order.Unpaid && played && f.pays && age >= f.payAfter:
		_, err = a.Booking.Pay(ctx, customer, o.ID, payment.InSandbox)
	case o.Status == order.Dispatching && played && f.cancels && age >= f.decideAfter:
		_, err = a.Booking.Cancel(ctx, customer, o.ID, booking.Cancellation{Reason: "临时有事（示例）"})
	case o.Status == order.Dispatching && f.grabbed && age >= f.decideAfter:
		_, err = a.Dispatch.Grab(ctx, a.passerBy(o), o.ID)
	case o.Status == order.Assigned && now >= o.StartAt.Add(f.late):
		if _, err = a.Booking.Start(ctx, doer, o.ID, booking.Report{}); errors.Is(err, booking.ErrUnstaffed) {
			_, err = a.Booking.Staff(ctx, doer, o.ID, a.someMembers(int(o.CrewSize))...)
		}
	case o.Status == order.InService && now >= o.StartAt.Add(o.Minutes.Duration()+f.late):
		if _, err = a.Booking.Finish(ctx, doer, o.ID, booking.Report{}); err == nil && played && f.stars > 0 {
			_, err = a.Booking.Rate(ctx, customer, o.ID, f.stars, "")
		}
	}
	return err
}

func (a *activity) someMembers(n int) []id.Member {
	members := slices.Clone(a.cast.Members)
	mathrand.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return members[:min(n, len(members))]
}

// passerBy is the nearest of a few providers who happen to be looking at the hall.
func (a *activity) passerBy(o order.Summary) actor.Actor {
	looking := []performer{a.cast.Agency}
	if mathrand.IntN(20) > 0 {
		looking = make([]performer, 8)
		for i := range looking {
			looking[i] = a.cast.Workers[mathrand.IntN(len(a.cast.Workers))]
		}
	}
	return a.providers[slices.MinFunc(looking, func(x, y performer) int {
		return cmp.Compare(x.Home.DistanceTo(o.Place()), y.Home.DistanceTo(o.Place()))
	}).Provider]
}
