package account

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/phone"
	"shangmen/internal/gateway/amap"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/limit"
)

const (
	// MaxAddresses is how many one customer may keep.
	MaxAddresses = 20
	// cityReach is how far from a city's centre an address is believed without the map's word.
	cityReach geo.Km = 100
)

// Why an address is refused.
var (
	ErrAddressBookFull = fault.Define(fault.Conflict, "address_book_full", "You can keep at most {{.max}} addresses. Delete one first.")
	ErrAddressUnplaced = fault.Define(fault.Invalid, "address_needs_position", "We cannot look typed addresses up. Save this one while you are there, with your position.")
	ErrAddressFar      = fault.Define(fault.Invalid, "address_outside_city", "This place is not in {{.city}}. Check the city and the address.")
)

// Each lookup spends AMap's quota.
var addressLookups = limit.Rate{Count: 30, Per: time.Hour}

// AddressEntry is an address as a customer gives it. Without a place, it is looked up on the map.
type AddressEntry struct {
	City                      id.City
	Name, Phone, Area, Detail string
	Place                     *geo.Point
	// Default makes it the default. A customer's first address is that anyway.
	Default bool
}

// BookEntry is an address with its standing in the book.
type BookEntry struct {
	Address
	IsDefault bool
}

// AddressBook is Addresses with the default marked.
func (s *Service) AddressBook(ctx context.Context, who actor.Actor) ([]BookEntry, error) {
	addresses, err := s.Addresses(ctx, who)
	return asBook(addresses), err
}

func asBook(addresses []Address) []BookEntry {
	book := make([]BookEntry, len(addresses))
	for i, address := range addresses {
		book[i] = BookEntry{address, i == 0}
	}
	return book
}

// Address shows a customer one of their own.
func (s *Service) Address(ctx context.Context, who actor.Actor, address id.Address) (BookEntry, error) {
	if err := who.Require(actor.Customer); err != nil {
		return BookEntry{}, err
	}
	return loadBookEntry(ctx, s.db.Reader(), who.Account, address)
}

func loadBookEntry(ctx context.Context, q db.Querier, customer id.Account, address id.Address) (BookEntry, error) {
	addresses, err := New(q).listAddresses(ctx, customer)
	i := slices.IndexFunc(addresses, func(a Address) bool { return a.ID == address })
	if i < 0 {
		return BookEntry{}, cmp.Or[error](err, fault.ErrNotFound)
	}
	return BookEntry{addresses[i], i == 0}, nil
}

// AddAddress adds to a customer's own book.
func (s *Service) AddAddress(ctx context.Context, who actor.Actor, entry AddressEntry) (BookEntry, error) {
	if err := who.Require(actor.Customer); err != nil {
		return BookEntry{}, err
	}
	a, err := s.placeAddress(ctx, who, entry)
	if err != nil {
		return BookEntry{}, err
	}
	return s.inAddressBook(ctx, who, entry.Default, func(tx *db.Tx) (id.Address, error) {
		kept, err := New(tx).listAddresses(ctx, who.Account)
		if err != nil {
			return 0, err
		}
		if len(kept) >= MaxAddresses {
			return 0, ErrAddressBookFull.With("max", strconv.Itoa(MaxAddresses))
		}
		return CreateAddress(ctx, tx, who.Account, a)
	})
}

// EditAddress replaces one of a customer's own. It stays where it is on the map if its
// words do. Orders keep the address that they were placed with.
func (s *Service) EditAddress(ctx context.Context, who actor.Actor, address id.Address, entry AddressEntry) (BookEntry, error) {
	was, err := s.Address(ctx, who, address)
	if err != nil {
		return BookEntry{}, err
	}
	if entry.Place == nil && entry.City == was.CityID && entry.Area == was.Area && entry.Detail == was.Detail {
		entry.Place = new(was.Place())
	}
	a, err := s.placeAddress(ctx, who, entry)
	if err != nil {
		return BookEntry{}, err
	}
	return s.inAddressBook(ctx, who, entry.Default, func(tx *db.Tx) (id.Address, error) {
		return address, ownAddress(New(tx).updateAddress(ctx, updateAddressParams{
			ID: address, AccountID: who.Account, CityID: a.City, Name: a.Name, Phone: a.Phone,
			Area: a.Area, Detail: a.Detail, Lng: a.Place.Lng, Lat: a.Place.Lat,
		}))
	})
}

// PreferAddress makes one of a customer's own the default.
func (s *Service) PreferAddress(ctx context.Context, who actor.Actor, address id.Address) (BookEntry, error) {
	if err := who.Require(actor.Customer); err != nil {
		return BookEntry{}, err
	}
	return s.inAddressBook(ctx, who, true, func(*db.Tx) (id.Address, error) { return address, nil })
}

// DeleteAddress removes one of a customer's own, and returns what it was. The default
// passes to the address that was the default before, or else to the oldest.
func (s *Service) DeleteAddress(ctx context.Context, who actor.Actor, address id.Address) (BookEntry, error) {
	was, err := s.Address(ctx, who, address)
	if err != nil {
		return BookEntry{}, err
	}
	return was, s.db.Write(ctx, func(tx *db.Tx) error {
		return ownAddress(New(tx).deleteAddress(ctx, deleteAddressParams{ID: address, AccountID: who.Account}))
	})
}

// inAddressBook runs work with the customer's book locked, and returns the address that work names.
func (s *Service) inAddressBook(ctx context.Context, who actor.Actor, prefer bool, work func(*db.Tx) (id.Address, error)) (BookEntry, error) {
	return db.WriteValue(ctx, s.db, func(tx *db.Tx) (BookEntry, error) {
		if err := TakeTurn(ctx, tx, who.Account); err != nil {
			return BookEntry{}, err
		}
		address, err := work(tx)
		if err == nil && prefer {
			err = ownAddress(New(tx).preferAddress(ctx, preferAddressParams{ID: address, AccountID: who.Account}))
		}
		if err != nil {
			return BookEntry{}, err
		}
		return loadBookEntry(ctx, tx, who.Account, address)
	})
}

func ownAddress(changed int64, err error) error {
	if err == nil && changed == 0 {
		return fault.ErrNotFound
	}
	return err
}

// placeAddress checks an entry, and finds where it is.
func (s *Service) placeAddress(ctx context.Context, who actor.Actor, e AddressEntry) (NewAddress, error) {
	a := NewAddress{City: e.City, Name: strings.TrimSpace(e.Name), Area: strings.TrimSpace(e.Area), Detail: strings.TrimSpace(e.Detail)}
	city, cityErr := db.Found(New(s.db.Reader()).getAddressCity(ctx, e.City))
	mobile, phoneErr := phone.Mobile("phone", e.Phone)
	err := cmp.Or(
		fault.NotFoundAt("city_id", cityErr), fault.RequireText("area", a.Area, maxAreaChars),
		fault.RequireText("detail", a.Detail, maxDetailChars), fault.RequireText("name", a.Name, maxNameChars), phoneErr,
	)
	if err != nil {
		return a, err
	}
	a.Phone = mobile
	if e.Place == nil {
		a.Place, err = s.geocodeAddress(ctx, who, city, a.Area+a.Detail)
		return a, err
	}
	a.Place = *e.Place
	if err := a.Place.Check(); err != nil || city.reaches(a.Place) {
		return a, err
	}
	// Some cities are hundreds of kilometres across, which only the map can tell.
	there, err := s.DescribePlace(ctx, who, a.Place)
	if errors.Is(err, amap.ErrNoPlace) || (err == nil && !city.holds(there.Adcode)) {
		err = ErrAddressFar.On("city_id").With("city", city.Name)
	}
	return a, err
}

func (s *Service) geocodeAddress(ctx context.Context, who actor.Actor, city getAddressCityRow, words string) (geo.Point, error) {
	if s.outside.Maps == nil {
		return geo.Point{}, ErrAddressUnplaced.On("detail")
	}
	if err := s.outside.Limits.Take(ctx, "geocode:"+who.Account.String(), addressLookups); err != nil {
		return geo.Point{}, err
	}
	match, err := s.outside.Maps.Geocode(ctx, words, cmp.Or(city.Adcode, city.Name))
	if refusal, refused := fault.From(err); refused && refusal.Kind == fault.Invalid {
		return geo.Point{}, refusal.On("detail")
	}
	if err == nil && !city.holds(match.Adcode) && !city.reaches(match.Point) {
		err = ErrAddressFar.On("detail").With("city", city.Name)
	}
	return match.Point, err
}

func (c getAddressCityRow) reaches(place geo.Point) bool {
	return place.DistanceTo(geo.Point{Lng: c.Lng, Lat: c.Lat}) <= cityReach
}

func (c getAddressCityRow) holds(adcode string) bool {
	return c.Adcode != "" && (c.Adcode == adcode || c.Adcode == amap.Place{Adcode: adcode}.CityAdcode())
}

// DescribePlace puts a customer's GCJ-02 position into words. Without a map key there are none.
func (s *Service) DescribePlace(ctx context.Context, who actor.Actor, at geo.Point) (amap.Place, error) {
	if err := cmp.Or(who.Require(actor.Customer), at.Check()); err != nil || s.outside.Maps == nil {
		return amap.Place{}, err
	}
	if err := s.outside.Limits.Take(ctx, "geocode:"+who.Account.String(), addressLookups); err != nil {
		return amap.Place{}, err
	}
	return s.outside.Maps.Locate(ctx, at)
}

// StreetOf is a place's address without its province, city and district.
func StreetOf(p amap.Place) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(p.Address, p.Province), p.City), p.District)
}
