package work

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/dispatch/routing"
)

var hallDistances = []geo.Km{1, 3, 5, 10, 20}

// Filters is the form that sorts and narrows the hall.
type Filters struct {
	Sort, Within, Service, Keyword page.Field
	// Tab is empty while there is no reason to stay on this one.
	Tab routing.Timing
	// Chosen has the sort and each filter in force, in words.
	Chosen []string
	// Clear is the address without the filters, if any is in force.
	Clear string
}

// edition differs for any two that would be drawn differently in one language.
func (f Filters) edition() string {
	var all []byte
	add := func(text string) { all = append(binary.AppendUvarint(all, uint64(len(text))), text...) }
	add(string(f.Tab))
	add(f.Clear)
	for _, field := range []page.Field{f.Sort, f.Within, f.Service, f.Keyword} {
		add(field.Value)
		add(strconv.Itoa(len(field.Options)))
		for _, option := range field.Options {
			add(option.Value)
			add(option.Label)
		}
	}
	return string(all)
}

func readHallQuery(r *page.Request) (dispatch.HallQuery, error) {
	for _, name := range []string{"sort", "within_km", "service_id", "q"} {
		r.Form.Default(name, r.Query(name))
	}
	query := dispatch.HallQuery{
		Timing: routing.Timing(r.Query("tab")), Sort: cmp.Or(dispatch.HallSort(r.Query("sort")), dispatch.Nearest), Keyword: r.Query("q"),
	}
	if r.Query("within_km") != "" {
		query.Within = geo.Km(r.Form.Float("within_km"))
	}
	if r.Query("service_id") != "" {
		query.Service = page.FormID[id.Service](r.Form, "service_id")
	}
	return query, cmp.Or(r.Form.Err(), fault.CheckChoice("tab", cmp.Or(query.Timing, routing.Instant), hallTabs[:]...))
}

// offerFilters lists, among services, only those that the provider can do.
func (p pages) offerFilters(r *page.Request, view *Hall, query dispatch.HallQuery) error {
	// A city that has stopped selling still has its orders to serve.
	listings, err := p.Catalog.Search(r.Context(), r.Actor.City, "")
	if err != nil && !errors.Is(err, fault.ErrNotFound) {
		return err
	}

	f := &view.Filters
	f.Sort, f.Within, f.Service, f.Keyword = r.Form.Field("sort"), r.Form.Field("within_km"), r.Form.Field("service_id"), r.Form.Field("q")
	f.Sort.Value = string(query.Sort)
	for _, sort := range []dispatch.HallSort{dispatch.Nearest, dispatch.Newest} {
		f.Sort.Options = append(f.Sort.Options, page.Option{Value: string(sort), Label: view.Text(orderview.Key("hall.sort", sort))})
	}
	distances := slices.Concat([]geo.Km{0, query.Within}, hallDistances)
	slices.Sort(distances)
	for _, km := range slices.Compact(distances) {
		option := page.Option{Label: view.Text("hall.any_distance")}
		if km > 0 {
			option.Value = strconv.FormatFloat(float64(km), 'f', -1, 64)
			option.Label = view.Text("hall.within", "km", option.Value)
		}
		if f.Within.Options = append(f.Within.Options, option); km == query.Within {
			f.Within.Value = option.Value
		}
	}
	f.Service.Options = []page.Option{{Label: view.Text("hall.any_service")}}
	for _, listing := range listings {
		if slices.Contains(view.Skills, listing.ItemID) || listing.ID == query.Service {
			f.Service.Options = append(f.Service.Options, page.Option{Value: listing.ID.String(), Label: listing.Name})
		}
	}

	for _, field := range []page.Field{f.Sort, f.Within, f.Service} {
		for _, option := range field.Options {
			if option.Value != "" && option.Value == field.Value {
				f.Chosen = append(f.Chosen, option.Label)
			}
		}
	}
	if query.Keyword != "" {
		f.Chosen = append(f.Chosen, "“"+query.Keyword+"”")
	}
	if query.Within > 0 || query.Service != 0 || query.Keyword != "" {
		f.Clear = r.Href("within_km", "", "service_id", "", "q", "", "after", "")
	}
	return nil
}
