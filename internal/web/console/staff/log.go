package staff

import (
	"time"

	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/page"
)

const logPath = "/console/audit-log"

type logView struct {
	words
	Items    []journal.Entry
	Paging   page.Paging
	Filtered bool
	// By narrows the page to one member's deeds, and Everyone widens it again.
	By       func(id.Account) string
	Everyone string
}

var logPage = page.Define[logView](templates, "log.html")

// ActionOptions lists every action, in words.
func (v logView) ActionOptions() (options []page.Option) {
	for _, action := range journal.Actions() {
		options = append(options, page.Option{Value: string(action), Label: v.Text(locale.Key("journal." + action))})
	}
	return options
}

// Detail is an entry's, in the reader's language.
func (v logView) Detail(e journal.Entry) string { return wordDetail(v.Language, e.Action, e.Detail) }

func (p pages) showLog(r *page.Request) error {
	w, err := p.words(r)
	if err != nil {
		return err
	}
	query := readFilters(r, w.Zone)
	view := logView{words: w, Filtered: query != journal.Query{}, By: func(a id.Account) string { return r.Href("by_id", a.String(), "after", "") }}
	if query.By != 0 {
		view.Everyone = r.Href("by_id", "", "after", "")
	}
	if r.Form.Err() == nil {
		found, err := journal.Search(r.Context(), p.DB.Reader(), r.Actor, query, paging.Request{Cursor: r.Cursor(), Limit: pageSize})
		if err != nil && !r.Form.Refuse(err) {
			return err
		}
		view.Items, view.Paging = found.Items, r.Paging(found.Next)
	}
	return logPage.Render(r, view)
}

// readFilters leaves what it cannot read as the form's refusal.
func readFilters(r *page.Request, zone *time.Location) journal.Query {
	for _, name := range []string{"q", "action", "city_id", "by_id", "first_day", "last_day"} {
		r.Form.Default(name, r.Query(name))
	}
	query := journal.Query{Keyword: r.Query("q"), Action: journal.Action(r.Query("action"))}
	if r.Query("city_id") != "" {
		query.City = page.FormID[id.City](r.Form, "city_id")
	}
	if r.Query("by_id") != "" {
		query.By = page.FormID[id.Account](r.Form, "by_id")
	}
	if r.Query("first_day") != "" {
		query.Since, _ = r.Form.Day("first_day", zone)
	}
	if r.Query("last_day") != "" {
		_, query.Until = r.Form.Day("last_day", zone)
	}
	return query
}
