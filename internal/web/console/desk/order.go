package desk

import (
	"cmp"
	"html/template"
	"net/url"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/dispatch"
)

// usualHold is how much longer the form proposes to keep an order open.
const usualHold = time.Hour

type orderView struct {
	words
	Order   order.Detail
	Waiting dispatch.Waiting
	// Offer is zero unless one is open.
	Offer     dispatch.Offer
	OfferedTo string
	// Why has what is yet to be acknowledged, and whether the offer has arrived.
	Why    dispatch.Explanation
	Photos []orderview.Album
	Trail  template.HTML
	// Customer is nil for staff who may not look customers up.
	Customer *background

	// MayAct is set when the reader can give or move the order.
	MayAct     bool
	Keyword    string
	Candidates []candidate
	// Staffing is nil unless the order takes several people. Candidates are then agencies alone.
	Staffing *crewView
	Form     *page.Form
	// Here is the page's address, to which its forms post.
	Here string
}

var orderPage = page.Define[orderView](templates, "order.html", "candidates.html", "crew.html", "customer.html", "parts.html")

func (p pages) showOrder(r *page.Request) error {
	wanted, err := page.PathID[id.Order](r, "order")
	if err != nil {
		return err
	}
	view := orderView{Form: r.Form, Keyword: r.Query("q"), Here: r.Href()}
	if view.Order, err = p.Orders.Get(r.Context(), r.Actor, wanted); err != nil {
		return err
	}
	explanation, explainErr := p.Dispatch.Explain(r.Context(), r.Actor, wanted)
	view.words, err = p.words(r, view.Order.CityID)
	if err := cmp.Or(explainErr, err); err != nil {
		return err
	}
	view.Why, view.Waiting, view.Offer = explanation, explanation.Waiting, explanation.Offer(explanation.Waiting.OfferID)
	view.OfferedTo, view.Photos = explanation.Names[view.Offer.ProviderID], view.Albums(page.Console, view.Order)
	view.MayAct = orderview.DeskFor(r.Actor, view.Order.State) != ""

	var trailErr, customerErr error
	view.Trail, trailErr = view.words.Trail(r, explanation)
	view.Customer, customerErr = p.background(r, view.Order.Order)
	if view.MayAct {
		err = p.addCandidates(r, &view)
	}
	if err == nil && view.MayAct && view.Order.CrewSize > 1 {
		err = p.addCrew(r, &view)
	}
	if err := cmp.Or(trailErr, customerErr, err); err != nil {
		return err
	}
	r.Form.Default("until", view.localTime(max(view.Closes(), view.Now).Add(usualHold)))
	return orderPage.Render(r, view)
}

// IsWaiting reports whether the order has yet to find a provider.
func (v orderView) IsWaiting() bool { return v.Order.Status == order.Dispatching }

// Closes is when a waiting order will be called off.
func (v orderView) Closes() clock.Instant { return max(v.Order.LatestAt, v.Order.OpenUntilAt) }

// DayOf is the address of the day board with one provider's row, on the order's day.
func (v orderView) DayOf(c candidate) string {
	return dayPath + "?" + url.Values{
		"city": {v.City.ID.String()}, "day": {v.date(v.Order.StartAt())}, "q": {cmp.Or(c.Phone, c.Name)}, "idle": {"on"}, "provider": {c.Provider.String()},
	}.Encode()
}

func (w words) localTime(at clock.Instant) string { return at.In(w.Zone).Format(page.LocalTime) }

func (w words) date(at clock.Instant) string { return at.In(w.Zone).Format(time.DateOnly) }

// moveIn reads what a form says of all its orders.
func moveIn(f *page.Form, w words) dispatch.Move {
	m := dispatch.Move{Action: cmp.Or(dispatch.Action(f.Text("action")), dispatch.DoOffer), Override: f.Ticked("override"), Reason: f.Text("reason")}
	if m.Action == dispatch.DoHold {
		m.Until = f.Instant("until", w.Zone)
	}
	return m
}

func (p pages) act(r *page.Request) error {
	wanted, err := page.PathID[id.Order](r, "order")
	if err != nil {
		return err
	}
	w, err := p.words(r, id.CityOf(wanted))
	if err != nil {
		return err
	}
	if sentCrew(r.Form) {
		return p.actOnCrew(r, w, wanted)
	}
	m := moveIn(r.Form, w)
	m.Order, m.Provider, m.From = wanted, page.OptionalID[id.Provider](r.Form, "provider_id"), page.OptionalID[id.Provider](r.Form, "from_provider_id")
	if err = r.Form.Err(); err == nil {
		_, err = p.Dispatch.Act(r.Context(), r.Actor, m)
	}
	return r.Conclude(err, p.showOrder, w.Path(wanted), orderview.Key("desk.done", m.Action))
}
