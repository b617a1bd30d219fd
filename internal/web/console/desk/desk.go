// Package desk is where dispatchers work: the queue, an order with its candidates, bulk actions, the day board and its plan.
package desk

import (
	"cmp"
	"embed"
	"html/template"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/web/console"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/web/reviewform"
	"shangmen/internal/workflow/dispatch"
)

const (
	queuePath = "/console/desk"
	dayPath   = queuePath + "/day"
	planPath  = queuePath + "/plan"
	bulkPath  = queuePath + "/bulk"
	orderPath = queuePath + "/orders/{order}"
)

//go:embed templates/*.html
var templates embed.FS

type pages struct{ *app.App }

// Mount adds the pages to site. They are live through the board's stream of a city's changes.
func Mount(site *page.Site, a *app.App) {
	p, staff, dispatchers := pages{a}, page.Only(actor.Staff...), page.Only(dispatch.Dispatchers...)
	section := site.Section(page.Console, page.Link{Path: queuePath, Label: "desk.title", Icon: "bolt"})
	section.Get(queuePath, staff, p.inCity(p.showQueue))
	section.Get(dayPath, staff, p.inCity(p.showDay))
	section.Get(planPath, staff, p.inCity(p.showPlan))
	section.Post(planPath, dispatchers, p.inCity(p.actOnPlan))
	section.Get(orderPath, staff, p.showOrder)
	section.Post(orderPath, dispatchers, p.act)
	section.Get(bulkPath, dispatchers, p.showBulk)
	section.Post(bulkPath, dispatchers, p.actOnMany)
}

// words speaks of one city's desk.
type words struct{ reviewform.Words }

func (p pages) words(r *page.Request, city id.City) (words, error) {
	w, err := reviewform.In(r, p.App, city)
	return words{w}, err
}

// Queue is the address of the city's queue.
func (w words) Queue() string { return queuePath + "?city=" + w.City.ID.String() }

// Path is the address of an order's page.
func (words) Path(o id.Order) string { return orderview.DeskPath(o) }

// Seconds is how long a countdown has to run.
func (w words) Seconds(until clock.Instant) int { return w.Now.SecondsUntil(until) }

// Left is how long there is until a time, or how long ago it was.
func (w words) Left(until clock.Instant) string {
	minutes := clock.Minutes(until.Sub(w.Now) / time.Minute)
	if until < w.Now {
		return w.Text("desk.overdue", "length", w.TimeLeft(-minutes))
	}
	return w.Text("desk.left", "length", w.TimeLeft(minutes))
}

// People says how many an order takes, or nothing if that is one.
func (w words) People(size int64) string {
	if size <= 1 {
		return ""
	}
	return w.Count("desk.crew.size", int(size))
}

// Seeker says who is looking for a waiting order's provider.
func (w words) Seeker(desk dispatch.DeskReason, inHall bool) page.Badge {
	switch {
	case desk != dispatch.NotAtDesk:
		return page.Badge{Tone: deskTones[desk], Text: w.Text(orderview.Key("desk.why", desk))}
	case inHall:
		return page.Badge{Tone: page.Neutral, Text: w.Text("desk.in_hall")}
	default:
		return page.Badge{Tone: page.Neutral, Text: w.Text("desk.with_engine")}
	}
}

var deskTones = map[dispatch.DeskReason]page.Tone{
	dispatch.ByRule: page.Planned, dispatch.ForReview: page.Active, dispatch.Exhausted: page.Waiting,
	dispatch.ShortOfTime: page.Bad, dispatch.PulledBack: page.Waiting, dispatch.HeldOpen: page.Active,
	dispatch.Uncovered: page.Bad, dispatch.NeedsCrew: page.Planned, dispatch.Unreached: page.Waiting, dispatch.Hindered: page.Bad,
}

// cityView is what the queue, the day board and the plan share.
type cityView struct {
	words
	Cities []catalog.City
	MayAct bool
	// Kept has the parameters that a switch of city keeps.
	Kept map[string]string
	Tabs []page.Tab
	// Calls leads to the call list, if anyone is on it.
	Calls template.HTML
}

func (p pages) inCity(show func(*page.Request, cityView) error) page.Handler {
	return console.InCity(p.App, func(r *page.Request, cities []catalog.City, city id.City) error {
		w, wordsErr := p.words(r, city)
		calls, err := orderview.CallCount(r, p.App, city)
		if err := cmp.Or(wordsErr, err); err != nil {
			return err
		}
		onQueue, all := r.URL.Path == queuePath, r.Query("show") == showAll
		return show(r, cityView{
			words: w, Calls: calls, Cities: cities, MayAct: r.Actor.Is(dispatch.Dispatchers...), Kept: map[string]string{"show": r.Query("show"), "day": r.Query("day")},
			Tabs: []page.Tab{
				{Label: w.Text("desk.tab.queue"), Href: w.Queue(), Current: onQueue && !all},
				{Label: w.Text("desk.tab.all"), Href: w.Queue() + "&show=" + showAll, Current: onQueue && all},
				{Label: w.Text("dayboard.title"), Href: dayPath + "?city=" + city.String(), Current: r.URL.Path == dayPath},
				{Label: w.Text("plan.title"), Href: planPath + "?city=" + city.String(), Current: r.URL.Path == planPath},
			},
		})
	})
}
