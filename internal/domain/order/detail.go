package order

import (
	"context"
	"slices"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/upload"
)

// contactKeptFor is how long after a job its provider can still reach the customer.
const contactKeptFor = 24 * time.Hour

// Service shows orders to those who may see them.
type Service struct {
	db      *db.DB
	uploads *upload.Service
}

// NewService returns the orders of database.
func NewService(database *db.DB, uploads *upload.Service) *Service {
	return &Service{db: database, uploads: uploads}
}

// Authorise admits the order's customer, the providers of its job and its city's
// staff. Anyone else is told that there is no such order.
func (s State) Authorise(who actor.Actor) error {
	switch {
	case who.Role == actor.Anonymous:
		return fault.ErrUnauthenticated
	case who.Is(actor.Customer) && who.Account == s.CustomerID,
		who.Is(actor.Providers...) && slices.Contains(s.Providers(), who.Provider),
		who.RequireStaffIn(s.CityID, actor.Staff...) == nil:
		return nil
	default:
		return fault.ErrNotFound
	}
}

// ShowsContact reports whether the job's providers may still see whom and where it is for: until a day after it.
// One that is left unfinished counts as over when it was due to be, and no later start or finish reopens it.
func (s State) ShowsContact(now clock.Instant) bool {
	until := s.Job.EndAt.Add(contactKeptFor)
	if started := s.Job.StartedAt; started != 0 && started < until {
		until = max(until, started.Add(s.Minutes.Duration()+contactKeptFor))
	}
	if ended := s.Job.EndedAt; ended != 0 && ended < until {
		until = ended.Add(contactKeptFor)
	}
	return now < until
}

// Detail is everything on an order's page.
type Detail struct {
	State
	Lines []Line
	// Contact and Photos are zero for a provider, unless ShowsContact.
	Contact      Contact
	Photos       []Photo
	ProviderName string
	Crew         []Person
	Extras       []Extra
	// FollowUps are the redos and return visits that were booked after it.
	FollowUps []Order
}

// Person is someone who goes on a job.
type Person struct {
	ProviderID id.Provider
	MemberID   id.Member
	Name       string
	Phone      string
}

// Get shows one order.
func (s *Service) Get(ctx context.Context, who actor.Actor, order id.Order) (Detail, error) {
	if who.Role == actor.Anonymous {
		return Detail{}, fault.ErrUnauthenticated
	}
	var d Detail
	err := s.db.Snapshot(ctx, func(q db.Querier) (err error) {
		if d.State, err = Load(ctx, q, order); err != nil {
			return err
		}
		if err := d.Authorise(who); err != nil {
			return err
		}
		if d.Lines, err = New(q).listLines(ctx, listLinesParams{CityID: d.CityID, OrderID: order}); err != nil {
			return err
		}
		if !who.Is(actor.Providers...) || d.ShowsContact(s.db.Now()) {
			if d.Contact, err = New(q).getContact(ctx, getContactParams{CityID: d.CityID, OrderID: order}); err != nil {
				return err
			}
			if err := d.loadPhotos(ctx, q, who); err != nil {
				return err
			}
		}
		if d.Extras, err = d.State.Extras(ctx, q); err != nil {
			return err
		}
		if d.FollowUps, err = FollowUps(ctx, q, order); err != nil {
			return err
		}
		return d.loadPeople(ctx, q)
	})
	if err != nil {
		return Detail{}, err
	}
	return d, nil
}

func (d *Detail) loadPeople(ctx context.Context, q db.Querier) (err error) {
	if d.Job.ID == 0 {
		return nil
	}
	if d.ProviderName, err = New(q).getProviderName(ctx, getProviderNameParams{CityID: d.CityID, ID: d.Job.ProviderID}); err != nil {
		return err
	}
	d.Crew, err = d.People(ctx, q)
	return err
}

// People lists who goes on the job, with its lead first.
func (s State) People(ctx context.Context, q db.Querier) (people []Person, err error) {
	crew, err := New(q).listCrew(ctx, listCrewParams{CityID: s.CityID, JobID: s.Job.ID})
	for _, row := range crew {
		people = append(people, Person(row))
	}
	return people, err
}

// MemberNames names the agencies' people who go on each of a city's jobs.
func MemberNames(ctx context.Context, q db.Querier, city id.City, jobs []id.Job) (map[id.Job][]string, error) {
	rows, err := New(q).listCrewNames(ctx, listCrewNamesParams{CityID: city, Ids: db.List(jobs)})
	names := map[id.Job][]string{}
	for _, row := range rows {
		names[row.JobID] = append(names[row.JobID], row.Name)
	}
	return names, err
}

// Happening is an event with the present name of whoever caused it.
type Happening struct {
	Event     Event
	ActorName string
}

// Timeline shows an order's events, oldest first, to its customer or to staff.
func (s *Service) Timeline(ctx context.Context, who actor.Actor, order id.Order) ([]Happening, error) {
	if err := who.RequireStaff(append([]actor.Role{actor.Customer}, actor.Staff...)...); err != nil {
		return nil, err
	}
	state, err := Load(ctx, s.db.Reader(), order)
	if err != nil {
		return nil, err
	}
	if err := state.Authorise(who); err != nil {
		return nil, err
	}
	rows, err := New(s.db.Reader()).listEvents(ctx, listEventsParams{CityID: state.CityID, OrderID: order})
	timeline := make([]Happening, len(rows))
	for i, row := range rows {
		timeline[i] = Happening(row)
	}
	return timeline, err
}
