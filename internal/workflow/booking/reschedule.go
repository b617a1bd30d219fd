package booking

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
	"shangmen/internal/workflow/dispatch"
)

// ErrDearerTime refuses to charge a surcharge that whoever asks has not been shown.
var ErrDearerTime = fault.Define(fault.Conflict, "surcharge_not_accepted", "That time costs ¥{{.yuan}} more. Confirm again to accept that.")

var (
	rescheduledByStaff = journal.Define("order.reschedule")
	readdressedByStaff = journal.Define("order.readdress")
)

// Move is a new time for an order.
type Move struct {
	// A zero Latest fixes the time.
	Start, Latest clock.Instant
	// Surcharge is, from a customer, the most that they accept; from staff, the most to charge.
	Surcharge money.Fen
	// Unpriced refuses staff a dearer time as it would a customer, since they have not seen its price.
	Unpriced bool
	Reason   string
	// BeyondCapacity lets staff move it even if nobody is free.
	BeyondCapacity bool
}

func (m Move) check(who actor.Actor) error {
	err := cmp.Or(who.Require(append([]actor.Role{actor.Customer}, Stewards...)...), fault.CheckText("reason", m.Reason, order.MaxNoteChars),
		fault.CheckRange("surcharge_fen", int64(m.Surcharge), 0, int64(catalog.MaxPrice)))
	if err == nil && m.BeyondCapacity && who.Is(actor.Customer) {
		return fault.ErrForbidden.On("beyond_capacity")
	}
	return err
}

// accept is as much of what the new time costs as is to be charged.
func (m Move) accept(who actor.Actor, cost order.Line) (order.Line, error) {
	if (m.Unpriced || who.Is(actor.Customer)) && cost.AmountFen > m.Surcharge {
		return cost, ErrDearerTime.On("surcharge_fen").With("yuan", cost.AmountFen.String())
	}
	return lump(cost.Kind, cost.Name, min(cost.AmountFen, m.Surcharge)), nil
}

func (s *step) recordMove(ctx context.Context, m Move) error {
	return s.record(ctx, rescheduledByStaff, m.Start.In(s.city.Zone).Format(clock.Layout)+" "+m.Reason)
}

// CheckMovable refuses a move of the order, by who, at any new time. A customer may until the cut-off,
// and staff until the job starts.
func CheckMovable(s order.State, city catalog.City, who actor.Actor, now clock.Instant) error {
	err := cmp.Or(who.Require(append([]actor.Role{actor.Customer}, Stewards...)...), s.Allow(order.Reschedule))
	if err == nil && who.Is(actor.Customer) && s.Status != order.Unpaid {
		err = dispatch.CheckCutOff(s, city, now)
	}
	return err
}

// Reschedule moves an order, with its provider if they are free. If nobody is, nothing changes.
// Moving it to where it is changes nothing.
func (s *Service) Reschedule(ctx context.Context, who actor.Actor, wanted id.Order, m Move) (order.State, error) {
	if err := m.check(who); err != nil {
		return order.State{}, err
	}
	return s.replanning(ctx, who, wanted, m.Start, func(o *step, diary dispatch.Diary) error {
		if o.Can(order.Reschedule) && o.EarliestAt == m.Start && o.LatestAt == cmp.Or(m.Latest, m.Start) {
			return nil
		}
		if err := cmp.Or(CheckMovable(o.State, o.city, who, o.tx.Now), NoticeFor(o.city, who, o.tx.Now).check(m.Start, m.Latest)); err != nil {
			return err
		}
		was := o.State
		o.EarliestAt, o.LatestAt, o.OpenUntilAt, o.Alarm = m.Start, max(m.Start, m.Latest), 0, order.NoAlarm
		if o.Status == order.Unpaid {
			// Moving buys no more time to pay, except that a visit's is tied to its day.
			if by := payBy(o.Order, o.city, o.tx.Now); by < o.PayByAt || o.SeriesID != 0 {
				o.PayByAt = by
			}
		}
		return inTurn(
			func() error { return o.chargeForTime(ctx, was.Order, m) },
			func() error {
				return o.replan(ctx, diary, was, order.Change{Action: order.Reschedule, Note: m.Reason}, m.BeyondCapacity, notify.Moved)
			},
			func() error { return o.MarkReminded(ctx, o.tx) },
			func() error { return o.scheduleReminder(ctx) },
			func() error { return o.recordMove(ctx, m) },
		)
	})
}

// replanning is onOrder with a diary. Where nobody is free, it suggests times near start, if that is set.
func (s *Service) replanning(ctx context.Context, who actor.Actor, wanted id.Order, start clock.Instant, work func(*step, dispatch.Diary) error) (order.State, error) {
	diary, err := s.dispatch.Diary(ctx, id.CityOf(wanted))
	if err != nil {
		return order.State{}, err
	}
	state, err := s.onOrder(ctx, who, wanted, func(o *step) error { return work(o, diary) })
	if !errors.Is(err, ErrSlotFull) {
		return state, err
	}
	if start == 0 {
		return state, ErrSlotFull.On("address_id").With("nearest", "").With("times", "")
	}
	search, err := s.searchToMove(ctx, who, wanted)
	if err != nil {
		return state, err
	}
	return state, search.Full(start)
}

// replan takes the order from was to what the step has made of it, and tells those who still have to do with it.
func (s *step) replan(ctx context.Context, diary dispatch.Diary, was order.State, change order.Change, beyondCapacity bool, kind notify.Kind) (err error) {
	var free bool
	change.Who = s.who
	if s.State, free, err = diary.Replan(ctx, s.tx, was, s.State, change, wishToMove(s.Order)); err != nil {
		return err
	}
	if !free && !beyondCapacity {
		return ErrSlotFull
	}
	told := s.State
	if s.Job.ID != was.Job.ID {
		// A new provider has heard that the job is theirs, and never knew it otherwise.
		told.Job.ProviderID, told.Shares = 0, nil
	} else if s.Job.Status == order.JobScheduled && s.Job.StartAt != was.Job.StartAt {
		// An agency's person may have time off then.
		err = account.CoverTask.Schedule(ctx, s.tx, s.CityID, s.Job.ProviderID, s.tx.Now)
	}
	return cmp.Or(err, dispatch.Tell(ctx, s.tx, s.who, told, kind, 0))
}

func wishToMove(o order.Order) dispatch.Wish {
	if o.Status == order.Unpaid && o.SeriesID == 0 {
		return dispatch.Wish{Ready: o.PayByAt}
	}
	return dispatch.Wish{}
}

// dearer prices other starts for an order: what their surcharges come to beyond those that it bears, or its present start would.
// A cheaper time changes nothing, and nor does any for a free follow-up or a service no longer listed.
func dearer(ctx context.Context, q db.Querier, o order.Order, city catalog.City) (func(clock.Instant) order.Line, error) {
	lines, err := order.Lines(ctx, q, o.ID)
	if err != nil {
		return nil, err
	}
	listing, err := catalog.LoadListing(ctx, q, o.ServiceID)
	if errors.Is(err, fault.ErrNotFound) || o.FollowUp != "" {
		return func(clock.Instant) order.Line { return order.Line{} }, nil
	}
	listing.PriceFen = lines[0].UnitPriceFen // the list may have changed since
	present := listing.Quote(lines[0].Quantity, o.EarliestAt.In(city.Zone))
	return surchargeAbove(max(surchargesIn(lines), present.Total-present.Base), lines[0].Quantity, listing, city), err
}

func surchargesIn(lines []order.Line) (sum money.Fen) {
	for _, line := range lines {
		if line.Kind == order.SurchargeLine {
			sum += line.AmountFen
		}
	}
	return sum
}

func surchargeBeyond(lines []order.Line, listing catalog.Listing, city catalog.City) func(clock.Instant) order.Line {
	return surchargeAbove(surchargesIn(lines), lines[0].Quantity, listing, city)
}

func surchargeAbove(borne money.Fen, quantity int64, listing catalog.Listing, city catalog.City) func(clock.Instant) order.Line {
	return func(start clock.Instant) order.Line {
		quote := listing.Quote(quantity, start.In(city.Zone))
		var names []string
		for _, extra := range quote.Extras {
			names = append(names, extra.Name)
		}
		return lump(order.SurchargeLine, strings.Join(names, " + "), max(0, quote.Total-quote.Base-borne))
	}
}

func (s *step) chargeForTime(ctx context.Context, was order.Order, m Move) error {
	price, err := dearer(ctx, s.tx, was, s.city)
	if err != nil {
		return err
	}
	line, err := m.accept(s.who, price(m.Start))
	if err != nil || line.AmountFen == 0 {
		return err
	}
	s.paySurcharge(line.AmountFen)
	return s.charge(ctx, line)
}

// SlotsToMove lists the times on a day to which who could move an order.
func (s *Service) SlotsToMove(ctx context.Context, who actor.Actor, wanted id.Order, day string) (Slots, error) {
	return onDay(day)(s.searchToMove(ctx, who, wanted))
}

func (s *Service) searchToMove(ctx context.Context, who actor.Actor, wanted id.Order) (Search, error) {
	state, err := s.visible(ctx, who, wanted)
	if err != nil {
		return Search{}, err
	}
	city, err := s.catalog.City(ctx, state.CityID)
	if err := cmp.Or(err, CheckMovable(state, city, who, s.db.Now())); err != nil {
		return Search{}, err
	}
	price, err := dearer(ctx, s.db.Reader(), state.Order, city)
	if err != nil {
		return Search{}, err
	}
	search, err := s.search(ctx, who, city, state, wishToMove(state.Order))
	search.surcharge = func(start clock.Instant) money.Fen { return price(start).AmountFen }
	return search, err
}
