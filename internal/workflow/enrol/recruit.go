package enrol

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/phone"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
)

const maxNameChars = 50

// Why a provider cannot be brought into a city.
var (
	ErrOtherCity    = fault.Define(fault.Conflict, "phone_in_other_city", "This phone number belongs to a worker or agency in {{.city}}.")
	ErrCityDisabled = fault.Define(fault.Conflict, "city_not_recruiting", "{{.city}} is disabled, and takes no new workers or agencies.")
	ErrSettled      = fault.Define(fault.Conflict, "city_settled", "The city cannot change once there are documents, a bank account, staff, jobs or regular customers in it.")
	ErrHasAccount   = fault.Define(fault.Conflict, "password_not_settable",
		"This phone number has already signed in. Add it without a password, then set one on its account.")
	ErrLapsed = fault.Define(fault.Conflict, "certificate_lapsed",
		"This worker's certificate expired or was revoked or rejected, so it must be renewed on their own page.")
)

var (
	added = journal.Define("provider.add")
	moved = journal.Define("provider.move")
)

// Recruit describes a worker or agency that staff bring in. Only Name and Phone are required.
type Recruit struct {
	Name, Phone string
	Terms
	// Certified vouches for someone who was checked in person. False never revokes.
	Certified bool
}

func (r Recruit) checked() (_ Recruit, err error) {
	r.Name = strings.TrimSpace(r.Name)
	r.Phone, err = phone.Mobile("phone", r.Phone)
	return r, cmp.Or(fault.RequireText("name", r.Name, maxNameChars), err)
}

// Saved is the outcome of SaveWorker. Changed is also true of a worker who was Created.
type Saved struct {
	Provider         id.Provider
	Created, Changed bool
}

// FindWorker reads a city's worker by phone. It refuses with fault.ErrNotFound if there
// is none, and with ErrOtherCity if the phone's worker is elsewhere.
func FindWorker(ctx context.Context, q db.Querier, city id.City, typedPhone string) (provider.Profile, error) {
	mobile, err := phone.Mobile("phone", typedPhone)
	if err != nil {
		return provider.Profile{}, err
	}
	owner, err := account.FindByPhone(ctx, q, actor.Worker, mobile)
	if err != nil {
		return provider.Profile{}, err
	}
	ref, err := providerIn(ctx, q, city, owner)
	if err != nil {
		return provider.Profile{}, err
	}
	return provider.LoadProfile(ctx, q, ref)
}

func providerIn(ctx context.Context, q db.Querier, city id.City, owner id.Account) (provider.Ref, error) {
	ref, cityName, err := provider.OfAccount(ctx, q, owner)
	if err == nil && ref.City != city {
		return provider.Ref{}, ErrOtherCity.On("phone").With("city", cityName)
	}
	return ref, err
}

// SaveWorker has staff add a worker to a city, or update the one who has that phone.
// It journals what it changes. After a refusal, tx must be rolled back.
func SaveWorker(ctx context.Context, tx *db.Tx, who actor.Actor, city catalog.City, r Recruit) (Saved, error) {
	r, err := r.checked()
	if err := cmp.Or(who.RequireStaffIn(city.ID, actor.Support), err); err != nil {
		return Saved{}, err
	}
	known, err := FindWorker(ctx, tx, city.ID, r.Phone)
	if errors.Is(err, fault.ErrNotFound) {
		created, err := recruit(ctx, tx, who, city, provider.Worker, r, "")
		return Saved{Provider: created, Created: true, Changed: true}, err
	}
	if err != nil {
		return Saved{}, err
	}
	h, changed, err := amend(ctx, tx, who, city, known.Ref(), Edit{Name: &r.Name, Terms: r.Terms})
	if err != nil || !r.Certified || h.Checklist(tx.Now).Certification {
		return Saved{Provider: known.ID, Changed: changed}, err
	}
	// An old spreadsheet must not undo what a reviewer or the calendar decided since.
	history, err := provider.LoadHistory(ctx, tx, h.Ref())
	if err != nil {
		return Saved{}, err
	}
	for _, entry := range history {
		if entry.Status == provider.Approved || entry.Status == provider.Revoked || entry.Status == provider.Rejected {
			return Saved{}, ErrLapsed.On("certified")
		}
	}
	return Saved{Provider: known.ID, Changed: true}, h.certify(ctx, "", 0)
}

// Add has staff bring in a worker or an agency. With a password, they can sign in without SMS.
func (s *Service) Add(ctx context.Context, who actor.Actor, in id.City, kind provider.Kind, r Recruit, password string) (provider.Profile, error) {
	r, err := r.checked()
	if err := cmp.Or(who.RequireStaffIn(in, actor.Support), fault.CheckChoice("kind", kind, provider.Worker, provider.Agency), err); err != nil {
		return provider.Profile{}, err
	}
	city, err := s.catalog.City(ctx, in)
	if err != nil {
		return provider.Profile{}, fault.NotFoundAt("city_id", err)
	}
	var hash account.PasswordHash
	if password != "" {
		if hash, err = account.HashPassword(ctx, password); err != nil {
			return provider.Profile{}, err
		}
	}
	return db.WriteValue(ctx, s.db, func(tx *db.Tx) (provider.Profile, error) {
		created, err := recruit(ctx, tx, who, city, kind, r, hash)
		if err != nil {
			return provider.Profile{}, err
		}
		return provider.LoadProfile(ctx, tx, provider.Ref{City: in, ID: created})
	})
}

func recruit(ctx context.Context, tx *db.Tx, who actor.Actor, city catalog.City, kind provider.Kind, r Recruit, password account.PasswordHash) (id.Provider, error) {
	owner, err := freeAccount(ctx, tx, city.ID, account.NewAccount{Role: actor.Role(kind), Name: r.Name, Phone: r.Phone, Password: password})
	if err != nil {
		return 0, err
	}
	p := newcomer(city, owner, kind)
	given, err := r.applyTo(ctx, tx, who, city, &p)
	if err != nil {
		return 0, err
	}
	h, err := settle(ctx, tx, who, city, p)
	if err == nil {
		err = h.record(ctx, added, append(changes{string(kind)}, given...).String())
	}
	if err == nil && r.Certified {
		err = h.certify(ctx, "", 0)
	}
	return h.ID, err
}

// freeAccount makes the account, or takes over one that has signed in and chosen no city.
func freeAccount(ctx context.Context, tx *db.Tx, city id.City, a account.NewAccount) (id.Account, error) {
	owner, err := account.FindByPhone(ctx, tx, a.Role, a.Phone)
	if errors.Is(err, fault.ErrNotFound) {
		return account.Create(ctx, tx, a)
	}
	if err == nil {
		// This locks the account, against its owner choosing a city at the same moment.
		err = account.SetName(ctx, tx, owner, a.Name)
	}
	if err != nil {
		return 0, err
	}
	switch _, err := providerIn(ctx, tx, city, owner); {
	case err == nil:
		return 0, account.ErrPhoneTaken.On("phone")
	case !errors.Is(err, fault.ErrNotFound):
		return 0, err
	case a.Password != "":
		return 0, ErrHasAccount.On("password")
	default:
		return owner, nil
	}
}

func newcomer(city catalog.City, owner id.Account, kind provider.Kind) provider.NewProvider {
	return provider.NewProvider{City: city.ID, Account: owner, Kind: kind, Home: city.Centre, Rating: NewcomerRating, NoArea: true, Uncertified: true}
}

// settle gives an account its provider.
func settle(ctx context.Context, tx *db.Tx, who actor.Actor, city catalog.City, p provider.NewProvider) (held, error) {
	if city.Status == catalog.Disabled {
		return held{}, ErrCityDisabled.On("city_id").With("city", city.Name)
	}
	created, err := provider.Create(ctx, tx, p)
	if err != nil {
		return held{}, err
	}
	db.Announce(tx, account.Changed, account.Notice{Account: p.Account, City: p.City, Provider: created})
	return hold(ctx, tx, who, provider.Ref{City: p.City, ID: created})
}
