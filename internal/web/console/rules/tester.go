package rules

import (
	"time"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/dispatch/routing"
)

// tester is the form beside the table, and its result. The sample is in the address, so it can be shared.
type tester struct {
	Form               *page.Form
	Cities, Categories []page.Option
	// Trial is nil until a sample is tried.
	Trial      *routing.Trial
	Badge      page.Badge
	Then, Pool string
}

var sampleFields = []string{"order", "city_id", "category_id", "value_fen", "start", "booked_at", "complained"}

// test runs the sample in the address, if there is one. A new sample starts in the city first.
func (p pages) test(r *page.Request, cities []catalog.City, first catalog.City) (tester, error) {
	categories, err := p.Catalog.Categories(r.Context(), r.Actor)
	if err != nil {
		return tester{}, err
	}
	t := tester{Form: r.Form, Cities: cityOptions(cities), Categories: categoryOptions(categories)}
	for _, name := range sampleFields {
		if r.URL.Query().Has(name) {
			r.Form.Default(name, r.Query(name))
		}
	}
	var trial routing.Trial
	switch {
	case r.URL.Query().Has("order"):
		trial, err = p.tryOrder(r)
	case r.URL.Query().Has("city_id"):
		trial, err = p.trySample(r, cities)
	}
	if err != nil && !r.Form.Refuse(err) {
		return tester{}, err
	}
	if err == nil && trial.City.ID != 0 {
		t.show(page.Wording{Language: r.Language, Zone: trial.City.Zone, Now: p.DB.Now()}, trial)
	}

	_, tomorrow := p.DB.Now().Day(first.Zone)
	r.Form.Defaults(map[string]string{
		"city_id": first.ID.String(), "value_fen": "100", "start": tomorrow.Add(10 * time.Hour).In(first.Zone).Format(page.LocalTime),
	})
	if len(categories) > 0 {
		r.Form.Default("category_id", categories[0].ID.String())
	}
	return t, nil
}

func (p pages) trySample(r *page.Request, cities []catalog.City) (routing.Trial, error) {
	form := r.Form
	city, err := cityAmong(cities, form.Text("city_id"))
	if err != nil {
		return routing.Trial{}, fault.NotFoundAt("city_id", err)
	}
	facts := routing.Facts{
		Category: page.FormID[id.Category](form, "category_id"), Value: form.Yuan("value_fen"),
		Complained: form.Ticked("complained"), Start: form.Instant("start", city.Zone),
	}
	if form.Text("booked_at") != "" {
		facts.BookedAt = form.Instant("booked_at", city.Zone)
	}
	if err := form.Err(); err != nil {
		return routing.Trial{}, err
	}
	return p.Routing.Try(r.Context(), r.Actor, city.ID, facts)
}

// tryOrder also copies the order's facts into the sample, ready to be varied.
func (p pages) tryOrder(r *page.Request) (routing.Trial, error) {
	wanted := page.FormID[id.Order](r.Form, "order")
	if err := r.Form.Err(); err != nil {
		return routing.Trial{}, err
	}
	trial, err := p.Routing.TryOrder(r.Context(), r.Actor, wanted)
	if page.OutOfReach(err) {
		return trial, fault.ErrNotFound.On("order")
	}
	if err != nil {
		return trial, err
	}
	f, zone := trial.Facts, trial.City.Zone
	r.Form.Defaults(map[string]string{
		"city_id": trial.City.ID.String(), "category_id": f.Category.String(), "value_fen": page.TypedYuan(f.Value), "complained": ticked(f.Complained),
		"start": f.Start.In(zone).Format(page.LocalTime), "booked_at": f.BookedAt.In(zone).Format(page.LocalTime),
	})
	return trial, nil
}

func (t *tester) show(w page.Wording, trial routing.Trial) {
	route := trial.Route
	t.Trial, t.Badge = &trial, modeBadge(w.Language, route.Mode)
	when, pool := w.Text("routing.when.at", "time", w.Moment(route.PoolAt)), locale.Key("routing.pool.at")
	if route.PoolAt == trial.Facts.BookedAt {
		when, pool = w.Text("routing.when.now"), "routing.pool.now"
	}
	if route.Review || route.Mode == catalog.Manual {
		pool += "_if_released"
	}
	t.Then, t.Pool = sayRoute(w.Language, route.Mode, route.Handover, route.Review, when), w.Text(pool, "time", w.Moment(route.PoolAt))
}
