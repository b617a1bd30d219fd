package work

import (
	"html/template"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
)

type nobodyHomeView struct {
	errand
	From clock.Instant
	// Pay is the reader's part of Fee.
	Fee, Pay   money.Fen
	KeptPhotos template.HTML
}

var nobodyHomePage = page.Define[nobodyHomeView](templates, "nobody_home.html", "errand.html")

func (p pages) showNobodyHome(r *page.Request, e errand) (err error) {
	if err := e.Order.Allow(order.FindNobody); err != nil {
		return r.Refused(e.Path, err)
	}
	closed := e.Order.State
	view := nobodyHomeView{errand: e, From: booking.NobodyHomeFrom(closed, e.City.Settings), Fee: booking.NobodyHomeFee(closed, e.City.Settings)}
	closed.Status, closed.WaivedFen = order.Closed, closed.PayableFen-view.Fee
	view.Pay = closed.PayStandingOf(r.Actor.Provider)
	if view.KeptPhotos, err = orderview.KeptPhotos(r); err != nil {
		return err
	}
	return nobodyHomePage.Render(r, view)
}

func (p pages) reportNobodyHome(r *page.Request, e errand) error {
	photos, err := orderview.TakePhotos(r, p.Uploads)
	if err == nil {
		_, err = p.Booking.NobodyHome(r.Context(), r.Actor, e.Order.ID, booking.Report{Photos: photos, Note: r.Form.Text("note")}, nil)
	}
	return e.conclude(r, err, "work.nobody.done", p.showNobodyHome)
}
