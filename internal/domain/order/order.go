// Package order holds orders and their jobs: the table of states, the one function
// that moves through it, and the events that it leaves.
package order

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/bus"
	"shangmen/internal/infra/db"
)

// Changed announces every event on an order.
const Changed bus.Topic[Notice] = "order"

// Notice says which order changed, and whom that concerns.
type Notice struct {
	Order    id.Order    `json:"order"`
	Customer id.Account  `json:"customer"`
	Provider id.Provider `json:"provider"`
	// Dispatch is set when the order is, or just was, waiting for a provider.
	Dispatch bool `json:"dispatch"`
}

// Via says who decided that a job went to its provider.
type Via string

// The deciders.
const (
	ViaGrab Via = "grab"
	ViaAuto Via = "auto"
	ViaDesk Via = "desk"
)

// LineKind says what a line of an order charges for.
type LineKind string

// The service that was booked, and what its date or hour adds.
const (
	ServiceLine   LineKind = "service"
	SurchargeLine LineKind = "surcharge"
	// NegotiatedLine brings the total to a price that staff agreed.
	NegotiatedLine LineKind = "negotiated"
	// PackLine brings the service to the worth of a pack's visit, and FollowUpLine to nothing.
	PackLine     LineKind = "pack"
	FollowUpLine LineKind = "follow_up"
	// LabourLine and PartLine were approved on site.
	LabourLine LineKind = "labour"
	PartLine   LineKind = "part"
)

// FollowUp says why a free order follows another.
type FollowUp string

// A redo puts right work that was not good enough. A return visit finishes work that could not be, say for want of a part.
const (
	Redo        FollowUp = "redo"
	ReturnVisit FollowUp = "return_visit"
)

// State is an order with its job. The job is zero unless it is live or finished.
type State struct {
	Order
	Job Job
	// Shares is empty unless the job is done by a crew of the firm's workers. Its lead comes first.
	Shares []Share
}

// Can reports whether the table of states allows action now.
func (s State) Can(action Action) bool {
	_, allowed := s.stage().after(action)
	return allowed
}

// Allow is Can as a refusal.
func (s State) Allow(action Action) error {
	if s.Can(action) {
		return nil
	}
	return ErrWrongState.With("status", string(s.Status))
}

func (s State) stage() stage { return stage{s.Status, s.Job.Status} }

// Place is where the work is.
func (o Order) Place() geo.Point { return geo.Point{Lng: o.Lng, Lat: o.Lat} }

// Work is the order as dispatch sees it.
func (o Order) Work() fit.Order {
	return fit.Order{
		ID: o.ID, City: o.CityID, Skill: o.ItemID, Place: o.Place(),
		Earliest: o.EarliestAt, Latest: o.LatestAt, OpenUntil: o.OpenUntilAt, Minutes: o.Minutes,
		Wanted: o.WantedID, Crew: int(o.CrewSize), Regular: o.SeriesID != 0,
	}
}

// StartAt is the job's planned start, or before there is a job the earliest that it could be.
func (s State) StartAt() clock.Instant { return max(s.EarliestAt, s.Job.StartAt) }

// Load reads an order and its job.
func Load(ctx context.Context, q db.Querier, order id.Order) (State, error) {
	o, err := db.Found(New(q).getOrder(ctx, getOrderParams{CityID: id.CityOf(order), ID: order}))
	if err != nil {
		return State{}, err
	}
	return withJob(ctx, q, o)
}

// Lock is Load, and keeps others from changing either until tx ends. It is the
// first lock that any transaction takes. An order in history comes back to the working tables.
func Lock(ctx context.Context, tx *db.Tx, order id.Order) (State, error) {
	o, err := lockRow(ctx, tx, order)
	if errors.Is(err, sql.ErrNoRows) {
		if err = restore(ctx, tx, order); err == nil {
			o, err = db.Found(lockRow(ctx, tx, order))
		}
	}
	if err != nil {
		return State{}, err
	}
	return withJob(ctx, tx, Order(o))
}

func lockRow(ctx context.Context, tx *db.Tx, order id.Order) (workingOrder, error) {
	if tx.LocksRows() {
		return New(tx).lockOrder(ctx, lockOrderParams{CityID: id.CityOf(order), ID: order})
	}
	return New(tx).getWorkingOrder(ctx, getWorkingOrderParams{CityID: id.CityOf(order), ID: order})
}

// LockAll is Lock for several of a city's orders. It leaves out any that are in history.
func LockAll(ctx context.Context, tx *db.Tx, city id.City, orders []id.Order) (states map[id.Order]State, err error) {
	var rows []workingOrder
	if tx.LocksRows() {
		rows, err = New(tx).lockOrders(ctx, lockOrdersParams{CityID: city, Ids: db.List(orders)})
	} else {
		rows, err = New(tx).listWorkingOrders(ctx, listWorkingOrdersParams{CityID: city, Ids: db.List(orders)})
	}
	states = make(map[id.Order]State, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		states[rows[i].ID], err = withJob(ctx, tx, Order(rows[i]))
	}
	return states, err
}

func withJob(ctx context.Context, q db.Querier, o Order) (state State, err error) {
	state.Order = o
	if o.JobID != 0 {
		state.Job, err = New(q).getJob(ctx, getJobParams{CityID: o.CityID, ID: o.JobID})
	}
	if err == nil {
		err = state.loadShares(ctx, q)
	}
	return state, err
}

// Twin finds an order that still stands and was placed since a moment ago for the same
// customer, service, address and time as o, with the same quantity and coupon. It returns 0 if there is none.
func Twin(ctx context.Context, q db.Querier, o Order, quantity int64, coupon id.Coupon, since clock.Instant) (id.Order, error) {
	twins, err := New(q).listTwins(ctx, listTwinsParams{
		CustomerID: o.CustomerID, EarliestAt: o.EarliestAt, LatestAt: o.LatestAt, ServiceID: o.ServiceID, AddressID: o.AddressID,
		ExternalID: o.ExternalID, PackID: o.PackID, WantedID: o.WantedID, SeriesID: o.SeriesID, FollowsID: o.FollowsID, Voucher: o.Voucher,
		CityID: o.CityID, Since: since,
	})
	for _, twin := range twins {
		used, couponErr := New(q).getCouponOfOrder(ctx, twin)
		lines, err := Lines(ctx, q, twin)
		if err := cmp.Or(couponErr, err); err != nil {
			return 0, err
		}
		if id.Coupon(used) == coupon && lines[0].Quantity == quantity {
			return twin, nil
		}
	}
	return 0, err
}

// Lines reads what an order charges for.
func Lines(ctx context.Context, q db.Querier, o id.Order) ([]Line, error) {
	return New(q).listLines(ctx, listLinesParams{CityID: id.CityOf(o), OrderID: o})
}

// FollowUps lists the free orders that follow one, oldest first.
func FollowUps(ctx context.Context, q db.Querier, first id.Order) ([]Order, error) {
	return New(q).listFollowUps(ctx, listFollowUpsParams{CityID: id.CityOf(first), FollowsID: first})
}
