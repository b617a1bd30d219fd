package booking

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/base/wage"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/once"
)

// MaxFollowUps is how many one order may have, not counting those called off.
const MaxFollowUps = 5

// Why a free order cannot follow another.
var (
	ErrNothingToFollow  = fault.Define(fault.Conflict, "nothing_to_follow", "A redo or a return visit follows a job that has been started or finished.")
	ErrReturnByDesk     = fault.Define(fault.Conflict, "return_by_desk", "Only the office can book this. Please contact us.")
	ErrTooManyFollowUps = fault.Define(fault.Conflict, "too_many_follow_ups", "An order can have at most {{.max}} redos and return visits.")
)

var bookedFollowUp = journal.Define("order.follow_up")

type followUp struct {
	kind      order.FollowUp
	first     id.Order
	allowance money.Fen
	reason    string
}

// FollowUp is a free order for the same service at the same address.
type FollowUp struct {
	Kind          order.FollowUp
	Start, Latest clock.Instant
	// Quantity is the first order's unless given, and never more.
	Quantity int64
	// Reason is shown to whoever goes, as the order's notes.
	Reason string
	// These are for staff alone. The first provider goes, unpaid, unless SomeoneElse is set. Anyone else is
	// paid Allowance, which unless given is the provider's share of the listed price.
	SomeoneElse    bool
	Allowance      *money.Fen
	BeyondCapacity bool
}

// BookFollowUp has staff book a redo or a return visit, or a provider their own return.
func (s *Service) BookFollowUp(ctx context.Context, who actor.Actor, first id.Order, f FollowUp, key once.Key) (order.State, error) {
	if err := fault.RequireText("reason", f.Reason, order.MaxNoteChars); err != nil {
		return order.State{}, err
	}
	r, address, err := s.followUpRequest(ctx, who, first, f)
	if err != nil {
		return order.State{}, err
	}
	return s.place(ctx, who, r, address, key)
}

// SlotsToFollowUp lists the times on a day at which f could be booked.
func (s *Service) SlotsToFollowUp(ctx context.Context, who actor.Actor, first id.Order, f FollowUp, day string) (Slots, error) {
	r, address, err := s.followUpRequest(ctx, who, first, f)
	if err != nil {
		return Slots{}, err
	}
	return onDay(day)(s.searchFor(ctx, who, r, address))
}

// CheckFollowable refuses any follow-up of an order by who. A provider may book one for as long as they can reach the customer.
func CheckFollowable(s order.State, who actor.Actor, now clock.Instant) error {
	switch err := who.Require(slices.Concat(Stewards, actor.Providers)...); {
	case err != nil:
		return err
	case s.Job.Status != order.JobStarted && s.Job.Status != order.JobFinished:
		return ErrNothingToFollow
	case who.Is(actor.Providers...) && (who.Provider != s.Job.ProviderID || s.FollowUp != "" || !s.ShowsContact(now)):
		return ErrReturnByDesk
	default:
		return nil
	}
}

func (s *Service) followUpRequest(ctx context.Context, who actor.Actor, wanted id.Order, f FollowUp) (r StaffRequest, at account.Address, err error) {
	first, err := s.visible(ctx, who, wanted)
	err = cmp.Or(err, CheckFollowable(first, who, s.db.Now()), fault.CheckChoice("kind", f.Kind, order.Redo, order.ReturnVisit))
	if err == nil && who.Is(actor.Providers...) && (f.Kind != order.ReturnVisit || f.SomeoneElse || f.Allowance != nil || f.BeyondCapacity) {
		err = ErrReturnByDesk
	}
	if err != nil {
		return r, at, err
	}
	lines, linesErr := order.Lines(ctx, s.db.Reader(), wanted)
	contact, contactErr := order.LoadContact(ctx, s.db.Reader(), wanted)
	city, cityErr := s.catalog.City(ctx, first.CityID)
	if err := cmp.Or(linesErr, contactErr, cityErr); err != nil {
		return r, at, err
	}
	quantity := cmp.Or(f.Quantity, lines[0].Quantity)
	if err := fault.CheckRange("quantity", quantity, 1, lines[0].Quantity); err != nil {
		return r, at, err
	}
	allowance := *cmp.Or(f.Allowance, new(lines[0].UnitPriceFen.Times(quantity).Percent(AllowancePercent(first.Order, city.Settings))))
	r = StaffRequest{
		Request:  Request{Service: first.ServiceID, Address: first.AddressID, Start: f.Start, Latest: f.Latest, Quantity: quantity, Notes: f.Reason},
		Customer: first.CustomerID, Terms: order.InAdvance, BeyondCapacity: f.BeyondCapacity,
		followUp: followUp{f.Kind, wanted, allowance, f.Reason},
	}
	if !f.SomeoneElse {
		r.Provider = first.Job.ProviderID
	}
	// The order's own address stands, whatever has become of the one in the customer's book.
	at = account.Address{
		ID: first.AddressID, CityID: first.CityID, Name: contact.Name, Phone: contact.Phone, Area: first.Area, Detail: contact.Detail, Lng: first.Lng, Lat: first.Lat,
		Accuracy: first.Accuracy,
	}
	return r, at, fault.CheckRange("allowance_fen", int64(allowance), 0, int64(catalog.MaxPrice))
}

// checkRoomToFollow runs in the customer's turn, so that two at once cannot both pass.
func (s *step) checkRoomToFollow(ctx context.Context) error {
	earlier, err := order.FollowUps(ctx, s.tx, s.FollowsID)
	if err == nil && len(slices.DeleteFunc(earlier, func(o order.Order) bool { return o.Status == order.Closed })) >= MaxFollowUps {
		return ErrTooManyFollowUps.With("max", strconv.Itoa(MaxFollowUps))
	}
	return err
}

// AllowancePercent is the part of the listed price that pays someone else for a follow-up, unless staff name a sum.
func AllowancePercent(first order.Order, settings catalog.Settings) int {
	return settings.Wage(first.CategoryID, wage.Rate{}).Percent
}
