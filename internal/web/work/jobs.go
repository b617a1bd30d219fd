package work

import (
	"cmp"
	"html/template"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
)

const (
	weekDays     = 7
	agendaLength = 100
)

// Jobs is a page of a provider's jobs: those to do, a day's, a week's, or those that have ended.
type Jobs struct {
	orderview.Words
	Offer, News template.HTML
	Tabs        []page.Tab
	Items       []order.State
	Paging      page.Paging
	// Week is set on that tab alone.
	Week *Week
	// Crews names who goes on each of an agency's jobs.
	Crews  map[id.Job][]string
	byDay  bool
	reader id.Provider
}

// Pay is the reader's own for a job.
func (j Jobs) Pay(s order.State) money.Fen { return s.PayStandingOf(j.reader) }

// Marks say what sets a job apart.
func (j Jobs) Marks(s order.State) []page.Badge { return marks(j.Words, s.Order) }

// Week names seven days, and links to those on either side.
type Week struct{ Title, Earlier, Later string }

// Heading stands above a day's jobs.
type Heading struct {
	Date string
	// Total is empty for a day that may go on over another page.
	Total string
}

// Heading is nil unless the jobs are listed by day, and this one is its day's first.
func (j Jobs) Heading(i int) *Heading {
	from, until := j.Items[i].Job.StartAt.Day(j.Zone)
	if !j.byDay || (i > 0 && j.Items[i-1].Job.StartAt >= from) {
		return nil
	}
	var pay money.Fen
	end := i
	for ; end < len(j.Items) && j.Items[end].Job.StartAt < until; end++ {
		pay += j.Pay(j.Items[end])
	}
	heading := &Heading{Date: j.Date(from)}
	if (i > 0 || j.Paging.First == "") && (end < len(j.Items) || j.Paging.Next == "") {
		heading.Total = j.Count("work.day_total", end-i, "pay", page.Yuan(pay))
	}
	return heading
}

func (p pages) showJobs(r *page.Request) error {
	words, err := orderview.In(r, p.App, r.Actor.City)
	if err != nil {
		return err
	}
	showing := r.Query("show")
	view := Jobs{Words: words, byDay: showing == "today" || showing == "week", reader: r.Actor.Provider}
	var jobs paging.Page[order.State]
	switch showing {
	case "today":
		from, until := words.Now.Day(words.Zone)
		jobs, err = p.Orders.JobsBetween(r.Context(), r.Actor, from, until, paging.Request{Cursor: r.Cursor(), Limit: agendaLength})
	case "week":
		view.Week, jobs, err = p.week(r, words)
	case "ended":
		jobs, err = p.Orders.EndedJobs(r.Context(), r.Actor, paging.Request{Cursor: r.Cursor()})
	default:
		showing = ""
		jobs, err = p.Orders.LiveJobs(r.Context(), r.Actor, paging.Request{Cursor: r.Cursor()})
	}
	if err != nil {
		return err
	}
	if r.Actor.Is(actor.Agency) {
		if view.Crews, err = p.crews(r, jobs.Items); err != nil {
			return err
		}
	}
	if view.Offer, err = p.offer(r, words); err != nil {
		return err
	}
	if view.News, err = p.news(r, words); err != nil {
		return err
	}
	tab := func(show, label string) page.Tab {
		return page.Tab{Label: label, Href: r.Href("show", show, "after", "", "from", ""), Current: show == showing}
	}
	view.Items, view.Paging, view.Tabs = jobs.Items, r.Paging(jobs.Next), []page.Tab{
		tab("", words.Text("work.live_jobs")), tab("today", words.Text("work.today")),
		tab("week", words.Text("work.week")), tab("ended", words.Text("work.ended_jobs")),
	}
	return p.views.Jobs.Render(r, view)
}

func (p pages) crews(r *page.Request, listed []order.State) (map[id.Job][]string, error) {
	jobs := make([]id.Job, len(listed))
	for i, s := range listed {
		jobs[i] = s.Job.ID
	}
	return order.MemberNames(r.Context(), p.DB.Reader(), r.Actor.City, jobs)
}

// week reads seven days from the one in the address, or from today.
func (p pages) week(r *page.Request, words orderview.Words) (*Week, paging.Page[order.State], error) {
	from, _, ok := clock.ParseDay(cmp.Or(r.Query("from"), words.Now.In(words.Zone).Format(time.DateOnly)), words.Zone)
	if !ok {
		return nil, paging.Page[order.State]{}, fault.ErrNotFound
	}
	first := from.In(words.Zone)
	day := func(n int) clock.Instant { return clock.At(first.AddDate(0, 0, n)) }
	href := func(n int) string { return r.Href("from", first.AddDate(0, 0, n).Format(time.DateOnly), "after", "") }
	jobs, err := p.Orders.JobsBetween(r.Context(), r.Actor, day(0), day(weekDays), paging.Request{Cursor: r.Cursor(), Limit: agendaLength})
	return &Week{Title: words.Date(day(0)) + " – " + words.Date(day(weekDays-1)), Earlier: href(-weekDays), Later: href(weekDays)}, jobs, err
}
