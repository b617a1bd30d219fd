package work

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/web/onboarding"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/dispatch/routing"
)

var hallTabs = [...]routing.Timing{routing.Instant, routing.Reserved}

// Hall is a page of the orders that a provider could grab.
type Hall struct {
	orderview.Words
	dispatch.Hall
	Paging page.Paging
	// Here is where a refused grab leads back to.
	Here string
	// Offer, News and Tabs are drawn alike for every audience.
	Offer, News, Tabs template.HTML
	// Controls and Cards are a phone's.
	Controls template.HTML
	Cards    []template.HTML
	Filters  Filters
	// Remedy is the page of the step that blocks the hall, if a step does.
	Remedy string
	// InReview is set if that step is now the office's.
	InReview bool
	// NextJob is a worker's, who lands here on opening the site. It is nil for none.
	NextJob     *order.State
	FrozenUntil clock.Instant
	OnDuty      bool
}

// WhyBlocked says why the provider can take no order at all.
func (h Hall) WhyBlocked() string {
	if h.Blocked == fit.Suspended {
		return wordFreeze(h.Words, cmp.Or(h.FrozenUntil, h.Now))
	}
	if h.InReview {
		return h.Text("work.blocked.in_review")
	}
	return h.Text(orderview.Key("work.blocked", h.Blocked))
}

// RemedyLabel says what is done at Remedy.
func (h Hall) RemedyLabel() string {
	if h.InReview {
		return h.Text("work.remedy.in_review")
	}
	return h.Text(orderview.Key("work.remedy", h.Blocked))
}

func wordFreeze(words orderview.Words, until clock.Instant) string {
	if until == provider.UntilLifted {
		return words.Text("work.blocked_until_lifted")
	}
	return words.Text("work.blocked.penalty_freeze", "until", words.Moment(until))
}

type hallTab struct {
	page.Tab
	Timing routing.Timing
	// Count is empty for none.
	Count string
}

type hallTabBar [len(hallTabs)]hallTab

var tabsPart = page.Define[hallTabBar](templates, "tabs.html")

func (p pages) showHall(r *page.Request) error {
	query, err := readHallQuery(r)
	if err != nil {
		return err
	}
	view := Hall{Here: here(r)}
	if view.Words, err = orderview.In(r, p.App, r.Actor.City); err != nil {
		return err
	}
	offered, err := p.addOwnAffairs(r, &view)
	if err != nil {
		return err
	}
	if err := p.fillHall(r, &view, query, offered); err != nil {
		return err
	}
	if err := cmp.Or(p.offerFilters(r, &view, query), p.addStanding(r, &view)); err != nil {
		return err
	}
	if p.views.Phone != nil {
		if err := p.views.Phone.draw(r, &view); err != nil {
			return err
		}
	}
	return p.views.Hall.Render(r, view)
}

// addOwnAffairs finds what the provider should see to before any new order.
func (p pages) addOwnAffairs(r *page.Request, view *Hall) (offered id.Order, err error) {
	has, err := p.Dispatch.Glance(r.Context(), r.Actor)
	var proposal dispatch.Proposal
	if err == nil && has.Offer {
		proposal, err = p.Dispatch.Proposal(r.Context(), r.Actor)
	}
	if err == nil {
		view.Offer, err = drawOffer(r, view.Words, proposal)
	}
	if err == nil && has.News {
		view.News, err = p.news(r, view.Words)
	}
	if err != nil || !has.Jobs || !r.Actor.Is(actor.Worker) {
		return proposal.Order, err
	}
	jobs, err := p.Orders.LiveJobs(r.Context(), r.Actor, paging.Request{Limit: 1})
	if len(jobs.Items) > 0 {
		view.NextJob = &jobs.Items[0]
	}
	return proposal.Order, err
}

// addStanding finds what there is to say of whatever blocks the hall.
func (p pages) addStanding(r *page.Request, view *Hall) error {
	view.OnDuty = view.Blocked == fit.Fits || view.Blocked == fit.AtCap
	if view.Blocked == fit.NotCertified || view.Blocked == fit.Expired {
		own, err := p.Enrol.Get(r.Context(), r.Actor, r.Actor.Provider)
		if err != nil {
			return err
		}
		view.InReview = own.Pending != 0
	}
	view.Remedy = onboarding.Remedy(r, view.Blocked, view.InReview)
	if view.Blocked != fit.Suspended {
		return nil
	}
	conduct, err := p.Dispatch.Conduct(r.Context(), r.Actor, r.Actor.Provider)
	view.FrozenUntil = conduct.SuspendedUntil
	return err
}

// fillHall lists one tab and counts both. The order on offer stands above them, and is left out.
func (p pages) fillHall(r *page.Request, view *Hall, query dispatch.HallQuery, offered id.Order) (err error) {
	read := func(tab routing.Timing, cursor string) (dispatch.Hall, error) {
		narrowed := query
		narrowed.Timing, narrowed.Request = tab, paging.Request{Cursor: cursor}
		hall, err := p.Dispatch.Hall(r.Context(), r.Actor, narrowed)
		hall.Items = slices.DeleteFunc(hall.Items, func(i dispatch.HallItem) bool { return i.Order == offered })
		return hall, err
	}
	firsts := map[routing.Timing]dispatch.Hall{}
	for _, tab := range hallTabs {
		if firsts[tab], err = read(tab, ""); err != nil {
			return err
		}
	}
	open := cmp.Or(query.Timing, openingTab(firsts, routing.Timing(r.Showing())))
	if view.Hall = firsts[open]; r.Cursor() != "" {
		if view.Hall, err = read(open, r.Cursor()); err != nil {
			return err
		}
	}
	if view.Paging = r.Paging(view.Next); view.Next != "" {
		view.Paging.Next = r.Href("tab", string(open), "after", view.Next)
	}
	if query.Timing != routing.AnyTiming || len(view.Items) > 0 {
		view.Filters.Tab = open
	}

	var tabs hallTabBar
	for i, tab := range hallTabs {
		link := page.Tab{Label: view.Text(orderview.Key("hall.tab", tab)), Href: r.Href("tab", string(tab), "after", ""), Current: tab == open}
		tabs[i] = hallTab{Tab: link, Timing: tab, Count: countOf(firsts[tab])}
	}
	view.Tabs, err = p.tabs.HTML(r, tabs, func(bar hallTabBar) hallTabBar { return bar })
	return err
}

// openingTab is one that has orders. A list that someone is reading does not give way to the other.
func openingTab(firsts map[routing.Timing]dispatch.Hall, showing routing.Timing) routing.Timing {
	for _, tab := range append([]routing.Timing{showing}, hallTabs[:]...) {
		if len(firsts[tab].Items) > 0 {
			return tab
		}
	}
	if slices.Contains(hallTabs[:], showing) {
		return showing
	}
	return routing.Instant
}

func countOf(first dispatch.Hall) string {
	switch count := strconv.Itoa(len(first.Items)); {
	case len(first.Items) == 0:
		return ""
	case first.Next != "":
		return count + "+"
	default:
		return count
	}
}

func (p pages) grab(r *page.Request) error {
	wanted, err := page.PathID[id.Order](r, "order")
	if err != nil {
		return err
	}
	if _, err := p.Dispatch.Grab(r.Context(), r.Actor, wanted); err != nil {
		return r.Refused(r.Back(), err)
	}
	return r.Done(jobPath(r, wanted), "work.grabbed")
}

func (p pages) watchHall(r *page.Request, changed func()) (stop func(), err error) {
	return p.Dispatch.WatchHall(r.Context(), r.Actor, changed)
}
