package roster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
	"shangmen/internal/workflow/booking"
)

// errRepeat means that the series being asked for has just been made.
var errRepeat = errors.New("the series exists")

// NewSeries asks for regular visits.
type NewSeries struct {
	// Customer and BeyondCapacity are for staff to give. Terms, unless given, are the city's usual ones.
	Customer       id.Account
	Terms          order.Terms
	BeyondCapacity bool

	Service  id.Service
	Address  id.Address
	Quantity int64
	Notes    string
	Pattern  Pattern
	// FirstDay and LastDay, such as 2027-03-05, bound it. Without them it begins as soon as it can, and does not end.
	FirstDay, LastDay string
	// Provider, if left out, is whoever is best placed to come every time.
	Provider id.Provider
}

func (n NewSeries) draft(who actor.Actor, search booking.Search, city catalog.City, now clock.Instant) (s Series, err error) {
	s = Series{
		CityID: city.ID, CustomerID: n.Customer, ServiceID: n.Service, ServiceName: search.Listing.Name, AddressID: n.Address, Quantity: n.Quantity,
		Notes: n.Notes, ProviderID: n.Provider, Terms: cmp.Or(n.Terms, order.InAdvance), Status: Active,
	}
	s.Pattern, err = n.Pattern.checked()
	err = cmp.Or(err, fault.CheckText("notes", n.Notes, order.MaxNoteChars), fault.CheckChoice("terms", s.Terms, order.InAdvance, order.AfterService))
	if err == nil && who.Is(actor.Customer) && n.BeyondCapacity {
		err = fault.ErrForbidden.On("beyond_capacity")
	}
	after := search.TooSoon
	if err == nil && n.FirstDay != "" {
		var first clock.Instant
		first, _, err = boundsOf("first_day", n.FirstDay, city.Zone)
		after, err = max(after, first-1), cmp.Or(err, checkNotFarOff("first_day", first, now))
	}
	if err != nil {
		return s, err
	}
	if s.FirstAt = s.Pattern.first(after, city.Zone); n.LastDay != "" {
		if _, s.UntilAt, err = boundsOf("last_day", n.LastDay, city.Zone); err != nil || s.UntilAt <= s.FirstAt {
			return s, cmp.Or[error](err, ErrNoVisits.On("last_day"))
		}
	}
	return s, nil
}

// Begin starts a series, if someone is free for its first visit, and books those of the next 14 days.
// Asking for the same again within a day returns the same series.
func (s *Service) Begin(ctx context.Context, who actor.Actor, n NewSeries) (Detail, error) {
	if who.Is(actor.Customer) {
		n.Customer = who.Account
	}
	if err := who.Require(Keepers...); err != nil {
		return Detail{}, err
	}
	search, err := s.booking.Search(ctx, who, booking.SlotQuery{
		Customer: n.Customer, Service: n.Service, Address: n.Address, Quantity: n.Quantity, Provider: n.Provider, Regular: true,
	})
	if err != nil {
		return Detail{}, err
	}
	city, err := s.catalog.City(ctx, search.Listing.CityID)
	if err != nil {
		return Detail{}, err
	}
	if n.Terms, err = s.termsFor(ctx, city, n); err != nil {
		return Detail{}, err
	}
	series, err := n.draft(who, search, city, s.db.Now())
	if err != nil {
		return Detail{}, err
	}
	if err = series.findTwin(ctx, s.db.Reader(), s.db.Now()); err == nil {
		err = s.create(ctx, who, &series, search, city, n.BeyondCapacity)
	}
	if errors.Is(err, booking.ErrSlotFull) && errors.Is(series.findTwin(ctx, s.db.Reader(), s.db.Now()), errRepeat) {
		// The request that it repeats has taken the slot.
		err = nil
	}
	if err != nil && !errors.Is(err, errRepeat) {
		return Detail{}, err
	}
	return s.tendAndShow(ctx, who, series.ID)
}

// termsFor keeps a customer's monthly terms out of their series, which would go on giving credit after finance had ended them.
func (s *Service) termsFor(ctx context.Context, city catalog.City, n NewSeries) (order.Terms, error) {
	own, ownErr := order.UsualTerms(ctx, s.db.Reader(), n.Customer)
	ways, err := s.booking.WaysToPay(ctx, city)
	if n.Terms == "" || (n.Terms == order.AfterService && own == order.AfterService) {
		n.Terms = ways.Usual()
	}
	return n.Terms, cmp.Or(ownErr, err)
}

// findTwin refuses a series that the customer has, or has no room for. With errRepeat it takes on the twin's id.
func (s *Series) findTwin(ctx context.Context, q db.Querier, now clock.Instant) error {
	all, err := New(q).listSeriesOf(ctx, s.CustomerID)
	all = slices.DeleteFunc(all, func(other Series) bool { return other.Status == Ended })
	i := slices.IndexFunc(all, func(other Series) bool {
		return other.ServiceID == s.ServiceID && other.AddressID == s.AddressID && other.Pattern.equal(s.Pattern) && other.sharesDaysWith(*s)
	})
	switch {
	case err != nil:
		return err
	case i >= 0 && all[i].Status == Active && all[i].Quantity == s.Quantity && all[i].UntilAt == s.UntilAt && now.Sub(all[i].CreatedAt) < repeatWithin:
		s.ID = all[i].ID
		return errRepeat
	case i >= 0:
		return ErrSeriesExists
	case len(all) >= MaxSeries:
		return ErrTooManySeries.With("max", strconv.Itoa(MaxSeries))
	default:
		return nil
	}
}

func (s Series) sharesDaysWith(other Series) bool {
	return s.FirstAt < cmp.Or(other.UntilAt, clock.Never) && other.FirstAt < cmp.Or(s.UntilAt, clock.Never)
}

// create stores the series together with its first visit, so that two cannot both have the last free time.
func (s *Service) create(ctx context.Context, who actor.Actor, series *Series, search booking.Search, city catalog.City, beyondCapacity bool) error {
	if free, _ := search.At(series.FirstAt); !free && !beyondCapacity {
		return search.Full(series.FirstAt)
	}
	askedFor := series.ProviderID != 0
	if !askedFor {
		series.ProviderID = search.Regular(series.upcoming(0, city.Zone, visitsWeighed))
	}
	series.ID = id.Next[id.Series](s.db.IDs())
	store := func(tx *db.Tx) error {
		series.CreatedAt, series.ActiveAt = tx.Now, tx.Now
		if err := cmp.Or(account.TakeTurn(ctx, tx, series.CustomerID), series.findTwin(ctx, tx, tx.Now)); err != nil {
			return err
		}
		if err := s.booking.CheckTerms(ctx, tx, who, city, series.Terms); err != nil {
			return err
		}
		return series.save(ctx, tx, who, beganSeries, fmt.Sprintf("%s %s %s", series.ServiceName, series.Pattern.Frequency, series.Terms))
	}
	if series.FirstAt > s.db.Now().Add(BookedAhead) || series.FirstAt >= search.TooFar {
		return s.db.Write(ctx, store)
	}
	_, err := s.booking.PlaceVisit(ctx, who, series.request(series.FirstAt, beyondCapacity), booking.Visit{
		Series: series.ID, First: askedFor,
		Record: func(tx *db.Tx, o id.Order) error {
			if err := store(tx); err != nil {
				return err
			}
			return series.recordVisit(ctx, tx, series.FirstAt, o)
		},
	})
	return err
}
