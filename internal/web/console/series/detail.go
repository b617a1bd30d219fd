package series

import (
	"errors"
	"html/template"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/console/staffform"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/roster"
)

// subject is the series that the address names.
type subject struct {
	row
	Visits []visit
	// Address is zero once it has left the customer's book.
	Address account.Address
	// Unit is empty once the service has been deleted.
	Unit          catalog.Unit
	SeesCustomers bool
	Form          *page.Form
}

func (p pages) load(r *page.Request) (s subject, err error) {
	var detail roster.Detail
	wanted, err := page.PathID[id.Series](r, "series")
	if err == nil {
		detail, err = p.Roster.Get(r.Context(), r.Actor, wanted)
	}
	if err == nil {
		s.row, err = rowOf(r, p.App, detail.Summary)
	}
	if err != nil {
		return s, err
	}
	s.SeesCustomers, s.Form = r.Actor.Is(account.CustomerViewers...), r.Form
	for _, v := range detail.Visits {
		s.Visits = append(s.Visits, visit{v, s.row})
	}
	offering, err := p.Catalog.Offering(r.Context(), r.Actor, s.ServiceID)
	if err != nil && !errors.Is(err, fault.ErrNotFound) {
		return s, err
	}
	s.Unit = offering.Item.Unit
	if s.Address, err = account.LoadAddress(r.Context(), p.DB.Reader(), s.CustomerID, s.AddressID); errors.Is(err, fault.ErrNotFound) {
		return s, nil
	}
	return s, err
}

// LastDay is the last on which it may have a visit.
func (s subject) LastDay() string { return s.Words.Date(s.UntilAt - 1) }

// AskToStop follows a question with the most that would be refunded.
func (s subject) AskToStop(question locale.Key) string {
	visits := make([]roster.Visit, len(s.Visits))
	for i, v := range s.Visits {
		visits[i] = v.Visit
	}
	return s.Words.AskToStop(question, visits)
}

type seriesView struct {
	subject
	MayChange bool
	Providers template.HTML
}

var seriesPage = page.Define[seriesView](templates, "series.html", "parts.html")

func (p pages) showSeries(r *page.Request) error {
	s, err := p.load(r)
	if err != nil {
		return err
	}
	view := seriesView{subject: s, MayChange: r.Actor.Is(booking.Stewards...) && s.Status != roster.Ended}
	r.Form.Default("provider_id", s.ProviderID.String())
	if view.MayChange {
		if view.Providers, err = staffform.Provider(r, p.App, s.CustomerID, s.CityID); err != nil {
			return err
		}
	}
	return seriesPage.Render(r, view)
}

// change handles one of the forms on a series' page.
func (p pages) change(done locale.Key, do func(*page.Request, subject) (roster.Detail, error)) page.Handler {
	return func(r *page.Request) error {
		s, err := p.load(r)
		if err != nil {
			return err
		}
		if _, err = do(r, s); r.Form.Refuse(err) {
			return p.showSeries(r)
		}
		if err != nil {
			return err
		}
		return r.Done(s.Path(), done)
	}
}

func (p pages) pause(r *page.Request, s subject) (roster.Detail, error) {
	return p.Roster.Pause(r.Context(), r.Actor, s.ID, r.Form.Text("resume_day"))
}

func (p pages) resume(r *page.Request, s subject) (roster.Detail, error) {
	return p.Roster.Resume(r.Context(), r.Actor, s.ID)
}

func (p pages) end(r *page.Request, s subject) (roster.Detail, error) {
	return p.Roster.End(r.Context(), r.Actor, s.ID)
}

func (p pages) handOn(r *page.Request, s subject) (roster.Detail, error) {
	to, err := staffform.ReadProvider(r, p.App, s.CityID)
	if err != nil {
		return roster.Detail{}, err
	}
	return p.Roster.HandOn(r.Context(), r.Actor, s.ID, to)
}
