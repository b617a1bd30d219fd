package customer

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/roster"
)

type seriesView struct {
	regular
	Path, Address string
	// Each is the size of a visit, and empty if that goes without saying, or the service is no longer listed.
	Each         string
	Coming, Past []visit
	Workers      []page.Option
	Form         *page.Form
	// DaysToPay is set for a customer who pays by the month.
	DaysToPay int64
}

type visit struct {
	roster.Visit
	Path, When, Who string
	Badge           page.Badge
	// Was is the planned time of one that has moved.
	Was                          string
	MaySkip, MayMove, MayRestore bool
	Fee                          money.Fen
	// SkipQuestion is asked first. ToPay is what the customer should pay now.
	SkipQuestion string
	ToPay        money.Fen
	start        clock.Instant
}

var seriesPage = page.Define[seriesView](templates, "series.html")

func (p pages) loadSeries(r *page.Request) (view seriesView, err error) {
	wanted, err := page.PathID[id.Series](r, "series")
	if err != nil {
		return view, err
	}
	view = seriesView{Path: seriesPath(wanted), Form: r.Form}
	view.regular, err = p.loadRegular(r, wanted)
	return view, err
}

func (s seriesView) visit(r *page.Request, v roster.Visit) visit {
	shown := visit{Visit: v, Path: s.Path + "/visits/" + strconv.FormatInt(int64(v.Planned), 10), start: startOf(v), When: s.Moment(v.Planned)}
	shown.Badge = page.Badge{Tone: page.Neutral, Text: s.Text(orderview.Key("regulars.visit", v.Status))}
	switch v.Status {
	case roster.VisitBooked:
		shown.When, shown.Who, shown.Badge = s.When(v.Order), strings.Join(v.Crew, " · "), s.Status(v.Order.Status)
		shown.MaySkip, shown.Fee = booking.CustomerMayCancel(v.Order.Status), booking.LateFee(v.Order, s.City.Settings, s.Now)
		shown.MayMove = booking.CheckMovable(v.Order, s.City, r.Actor, s.Now) == nil
		if v.Order.EarliestAt != v.Planned {
			shown.Was = s.Moment(v.Planned)
		}
		if v.Order.Job.Status == order.JobInVain {
			shown.Badge = s.JobStatus(order.JobInVain)
		}
	case roster.VisitPlanned:
		shown.MaySkip, shown.MayMove = true, v.Planned < booking.NoticeFor(s.City, r.Actor, s.Now).TooFar
	case roster.VisitSkipped:
		shown.MayRestore = s.Series.Status != roster.Ended && v.Planned > booking.NoticeFor(s.City, r.Actor, s.Now).TooSoon
	}
	return shown
}

// addSums says what a visit asks for, and what skipping it would cost. One that is paid after service asks for nothing before it.
func (p pages) addSums(r *page.Request, w orderview.Words, v *visit) error {
	v.SkipQuestion = w.Text("regulars.confirm_skip", "when", v.When)
	if v.Status != roster.VisitBooked {
		return nil
	}
	owed, err := v.Order.Owed(r.Context(), p.DB.Reader())
	if v.Order.Terms == order.InAdvance || v.Order.Status.Ended() {
		v.ToPay = owed.ToCollect
	}
	v.SkipQuestion = askToCallOff(w, v.SkipQuestion, v.Order.Order, owed, v.Fee)
	return err
}

func (p pages) showSeries(r *page.Request) error {
	view, err := p.loadSeries(r)
	if err != nil {
		return err
	}
	today, _ := view.Now.Day(view.Zone)
	for _, v := range view.Series.Visits {
		shown := view.visit(r, v)
		if err := p.addSums(r, view.Words, &shown); err != nil {
			return err
		}
		if shown.start >= today {
			view.Coming = append(view.Coming, shown)
		} else {
			view.Past = append([]visit{shown}, view.Past...)
		}
	}
	addresses, addressErr := p.Accounts.Addresses(r.Context(), r.Actor)
	view.Workers, err = p.workerOptions(r, view.City.ID)
	if err := cmp.Or(addressErr, err); err != nil {
		return err
	}
	for _, address := range addresses {
		if address.ID == view.Series.AddressID {
			view.Address = addressOption(address).Label
		}
	}
	switch listing, err := p.Catalog.Listing(r.Context(), view.Series.ServiceID); {
	case err == nil && listing.Unit == catalog.PerVisit && view.Series.Quantity == 1:
	case err == nil:
		view.Each = measure(r.Language, view.Series.Quantity, listing.Unit)
	case !errors.Is(err, fault.ErrNotFound):
		return err
	}
	if view.DaysToPay, err = order.DaysToPay(r.Context(), p.DB.Reader(), view.Series.CustomerID); err != nil {
		return err
	}
	r.Form.Default("provider_id", offered(view.Workers, view.Series.ProviderID.String()))
	return seriesPage.Render(r, view)
}
