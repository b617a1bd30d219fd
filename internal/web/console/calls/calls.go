// Package calls is how staff reach providers without SMS: the call list, and texts to paste into WeChat.
package calls

import (
	"cmp"
	"embed"
	"net/url"
	"slices"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/web/console"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/dispatch"
)

const (
	listPath = "/console/calls"
	chatPath = "/console/chat"
)

// errNoneTicked refuses a call that is about nothing.
var errNoneTicked = fault.Define(fault.Invalid, "call_about_nothing", "Tick the jobs that the call was about.")

//go:embed templates/*.html
var templates embed.FS

type pages struct{ *app.App }

// Mount adds the pages to site. The list is live through the board's stream of a city's changes.
func Mount(site *page.Site, a *app.App) {
	p, staff, callers := pages{a}, page.Only(actor.Staff...), page.Only(dispatch.Callers...)
	section := site.Section(page.Console, page.Link{Path: listPath, Label: "calls.title", Icon: "phone", Also: chatPath})
	section.Get(listPath, callers, console.InCity(a, p.showList))
	section.Post(listPath+"/providers/{provider}", callers, p.record)
	section.Get(chatPath+"/orders/{order}", staff, p.showOrderTexts)
	section.Get(chatPath+"/day", staff, console.InCity(a, p.showDayText))
}

type listView struct {
	orderview.Words
	dispatch.CallList
	Cities []catalog.City
	// Kept has the parameters that a switch of city keeps.
	Kept map[string]string
	Tabs []page.Tab
	// Chosen is the date in the picker, and WholeDay the day whose text for the group is on offer.
	Chosen   string
	WholeDay clock.Instant
	// Everyone is set while one provider alone is listed.
	Everyone, Here string
	MayMove        bool
	Paging         page.Paging
}

var listPage = page.Define[listView](templates, "calls.html")

func (p pages) showList(r *page.Request, cities []catalog.City, city id.City) (err error) {
	query := dispatch.CallQuery{Day: r.Query("day")}
	view := listView{Cities: cities, Kept: map[string]string{"day": query.Day}, Here: r.Href(), MayMove: r.Actor.Is(dispatch.Dispatchers...)}
	if query.Provider, err = askedProvider(r); err != nil {
		return err
	}
	if view.CallList, err = p.Dispatch.Calls(r.Context(), r.Actor, city, query, paging.Request{Cursor: r.Cursor()}); err != nil {
		return err
	}
	if view.Words, err = orderview.In(r, p.App, city); err != nil {
		return err
	}
	if view.Paging = r.Paging(view.Next); query.Provider != 0 {
		view.Everyone = orderview.CallsPath(city)
	}

	today, tomorrow := view.Now.Day(view.Zone)
	tab := func(label, day string) page.Tab {
		return page.Tab{Label: label, Href: r.Href("day", day, "after", ""), Current: day == query.Day}
	}
	dayTab := func(at clock.Instant) page.Tab { return tab(view.Day(at), at.In(view.Zone).Format(time.DateOnly)) }
	view.Tabs = []page.Tab{tab(view.Text("calls.soon"), ""), dayTab(today), dayTab(tomorrow), tab(view.Text("calls.all_days"), dispatch.AllDays)}
	if view.WholeDay = tomorrow; len(view.Items) > 0 {
		view.WholeDay = max(today, view.Items[0].News[0].DueAt)
	}
	if chosen, _, ok := clock.ParseDay(query.Day, view.Zone); ok {
		view.Chosen, view.WholeDay = chosen.In(view.Zone).Format(time.DateOnly), chosen
	}
	return listPage.Render(r, view)
}

// askedProvider is 0 unless the address names one.
func askedProvider(r *page.Request) (id.Provider, error) {
	if r.Query("provider") == "" {
		return 0, nil
	}
	asked, err := id.Parse[id.Provider](r.Query("provider"))
	if err != nil {
		return 0, fault.ErrNotFound
	}
	return asked, nil
}

// Days has the midnight of each day that a call is about, for the text of that day.
func (v listView) Days(c dispatch.Callee) (days []clock.Instant) {
	const most = 3
	for _, n := range c.News {
		day, _ := n.StartAt.Day(v.Zone)
		days = append(days, day)
	}
	slices.Sort(days)
	days = slices.Compact(days)
	return days[:min(len(days), most)]
}

// AndBack has a text's page lead back here.
func (v listView) AndBack(href string) string { return href + "&back=" + url.QueryEscape(v.Here) }

// AllOf lists one provider's briefings on every day.
func (v listView) AllOf(c dispatch.Callee) string {
	return orderview.CallsPath(v.City.ID) + "&day=" + dispatch.AllDays + "&provider=" + c.Provider.String()
}

// Desk is an order's page there.
func (listView) Desk(o id.Order) string { return orderview.DeskPath(o) }

func (p pages) record(r *page.Request) error {
	to, err := page.PathID[id.Provider](r, "provider")
	if err != nil {
		return err
	}
	marks, result := orderview.MarksIn(r.Form), dispatch.CallResult(r.Form.Text("result"))
	if len(marks) == 0 {
		err = errNoneTicked
	}
	if err = cmp.Or(r.Form.Err(), err); err == nil {
		_, err = p.Dispatch.RecordCall(r.Context(), r.Actor, to, result, marks...)
	}
	if err != nil {
		return r.Refused(r.Back(), err)
	}
	return r.Done(r.Back(), orderview.Key("calls.recorded", result))
}
