// Package console is the staff's pages, for a desk: the live dispatch board.
package console

import (
	"cmp"
	"embed"
	"slices"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
)

//go:embed templates/*.html
var templates embed.FS

// StartPath is the set-up page, to which the board leads a new firm.
const StartPath = "/console/start"

type pages struct{ *app.App }

// Mount adds the pages to site.
func Mount(site *page.Site, a *app.App) {
	p, staff := pages{a}, page.Only(actor.Staff...)
	section := site.Section(page.Console, page.Link{Path: "/console", Label: "board.title", Icon: "map", Alone: true})
	section.Get("/console", staff, p.showBoard)
	section.Get("/console/clock", staff, p.showClock)
	section.Stream("/console/events", staff, p.watchCity)
}

// AskedCity is the city of the order that the address names, or else the city it names, or else the first.
func AskedCity(r *page.Request, cities []catalog.City) (id.City, error) {
	covered := func(city id.City) bool {
		return slices.ContainsFunc(cities, func(c catalog.City) bool { return c.ID == city })
	}
	if o, err := id.Parse[id.Order](r.Query("order")); err == nil && covered(id.CityOf(o)) {
		return id.CityOf(o), nil
	}
	city, err := id.Parse[id.City](cmp.Or(r.Query("city"), cities[0].ID.String()))
	if err != nil || !covered(city) {
		return 0, fault.ErrNotFound
	}
	return city, nil
}

var noCityPage = page.Define[bool](templates, "no_city.html")

// ShowNoCity stands in for a page that needs a city, and says how to get one.
func ShowNoCity(r *page.Request) error { return noCityPage.Render(r, r.Actor.Is(actor.Admin)) }

// InCity finds the city that the address asks for.
func InCity(a *app.App, show func(r *page.Request, cities []catalog.City, asked id.City) error) page.Handler {
	return func(r *page.Request) error {
		cities, err := a.Catalog.StaffCities(r.Context(), r.Actor)
		if err != nil {
			return err
		}
		if len(cities) == 0 {
			return ShowNoCity(r)
		}
		city, err := AskedCity(r, cities)
		if err != nil {
			return err
		}
		return show(r, cities, city)
	}
}

// staffCity reads the city that a part of the board belongs to.
func staffCity(r *page.Request) (id.City, error) {
	city, err := id.Parse[id.City](r.Query("city"))
	if err != nil {
		return 0, fault.ErrNotFound
	}
	return city, r.Actor.RequireStaffIn(city, actor.Staff...)
}

var clockPart = page.Define[orderview.Words](templates, "clock.html")

// showClock keeps the city's time moving while nothing else does.
func (p pages) showClock(r *page.Request) error {
	city, err := staffCity(r)
	if err != nil {
		return err
	}
	words, err := orderview.In(r, p.App, city)
	if err != nil {
		return err
	}
	return clockPart.Render(r, words)
}

func (p pages) watchCity(r *page.Request, changed func()) (stop func(), err error) {
	city, err := staffCity(r)
	if err != nil {
		return nil, err
	}
	return orderview.Interest{
		Orders:    func(n order.Notice) bool { return id.CityOf(n.Order) == city },
		Providers: func(ref provider.Ref) bool { return ref.City == city },
	}.Watch(p.App, changed), nil
}
