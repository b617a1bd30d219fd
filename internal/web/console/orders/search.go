package orders

import (
	"cmp"
	"net/url"
	"time"

	"shangmen/internal/backoffice/export"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/console/exports"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
)

var filters = []string{"number", "phone", "provider", "city_id", "status", "alarm", "first_day", "last_day", "source", "voucher"}

type searchView struct {
	Form                     *page.Form
	Cities, Statuses, Alarms []page.Option
	Sellers                  []page.Option
	Rows                     []searchRow
	Filtered, MayBook        bool
	Paging                   page.Paging
	Export                   string
}

// searchRow has words of its own, since each city keeps its own time.
type searchRow struct {
	order.Match
	Words orderview.Words
}

var searchPage = page.Define[searchView](templates, "search.html")

func cityOptions(cities []catalog.City) (options []page.Option) {
	for _, city := range cities {
		options = append(options, page.Option{Value: city.ID.String(), Label: city.Name})
	}
	return options
}

func (p pages) showSearch(r *page.Request) error {
	cities, citiesErr := p.Catalog.StaffCities(r.Context(), r.Actor)
	search, err := readSearch(r, cities)
	if err := cmp.Or(citiesErr, err); err != nil {
		return err
	}
	view := searchView{
		Form: r.Form, Cities: cityOptions(cities), Statuses: page.Options(r.Language, "status.", order.Statuses...), Alarms: page.Options(r.Language, "alarm.", order.SearchAlarms...),
		Filtered: search != order.Search{}, MayBook: r.Actor.Is(booking.Stewards...),
	}
	sellers, err := order.Sellers(r.Context(), p.DB.Reader())
	if err != nil {
		return err
	}
	for _, name := range sellers {
		view.Sellers = append(view.Sellers, page.Option{Value: name, Label: name})
	}
	if r.Form.Err() != nil {
		return searchPage.Render(r, view)
	}
	found, err := p.Orders.Search(r.Context(), r.Actor, search, paging.Request{Cursor: r.Cursor()})
	if err != nil && !r.Form.Refuse(err) {
		return err
	}
	for _, match := range found.Items {
		words, err := orderview.In(r, p.App, match.CityID)
		if err != nil {
			return err
		}
		view.Rows = append(view.Rows, searchRow{match, words})
	}
	asked := url.Values{}
	for _, name := range filters {
		asked.Set(name, r.Query(name))
	}
	view.Paging, view.Export = r.Paging(found.Next), exports.Link(export.Orders, asked)
	return searchPage.Render(r, view)
}

// readSearch leaves what it cannot read as the form's refusal. Days are those of the
// chosen city, or else of the default zone.
func readSearch(r *page.Request, cities []catalog.City) (order.Search, error) {
	for _, name := range filters {
		r.Form.Default(name, r.Query(name))
	}
	search := order.Search{Phone: r.Query("phone"), ProviderKeyword: r.Query("provider"), Status: order.Status(r.Query("status")), Alarm: order.Alarm(r.Query("alarm"))}
	search.Source, search.Voucher = r.Query("source"), r.Query("voucher")
	if r.Query("number") != "" {
		search.Number = page.FormID[id.Order](r.Form, "number")
	}
	if r.Query("city_id") != "" {
		search.City = page.FormID[id.City](r.Form, "city_id")
	}
	zone, err := time.LoadLocation(clock.DefaultZone)
	if err != nil {
		return search, err
	}
	for _, city := range cities {
		if city.ID == search.City {
			zone = city.Zone
		}
	}
	if r.Query("first_day") != "" {
		search.Since, _ = r.Form.Day("first_day", zone)
	}
	if r.Query("last_day") != "" {
		_, search.Until = r.Form.Day("last_day", zone)
	}
	return search, nil
}
