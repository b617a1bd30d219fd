package desk

import (
	"cmp"
	"html/template"
	"net/url"
	"slices"
	"strconv"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/plan"
	"shangmen/internal/web/dayview"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/web/planreport"
	"shangmen/internal/workflow/dispatch"
)

type planView struct {
	cityView
	dispatch.Draft
	Form *page.Form
	// Here is where the forms post, and Close is this page with no line picked.
	Here, Close, Keyword string
	// Waiting is how many orders a first plan would have.
	Waiting  int
	Measures []planreport.Row
	Drawing  template.HTML
	Paging   page.Paging
	Picked   *pickedLine
	Overtook []namedLine
}

type namedLine struct {
	dispatch.DraftLine
	Name string
}

type pickedLine struct {
	namedLine
	Why    string
	Choice page.Field
}

var planPage = page.Define[planView](templates, "plan.html", "parts.html")

func (p pages) showPlan(r *page.Request, in cityView) (err error) {
	view := planView{cityView: in, Form: r.Form, Here: r.Href(), Close: r.Href("order", ""), Keyword: r.Query("q")}
	if view.Draft, err = p.Dispatch.Draft(r.Context(), r.Actor, in.City.ID, r.Query("day")); err != nil {
		return err
	}
	if view.ID == 0 {
		day, err := p.Dispatch.Day(r.Context(), r.Actor, in.City.ID, dispatch.DayQuery{Day: view.Day}, paging.Request{Limit: 1})
		if view.Waiting = day.UnassignedCount; err != nil {
			return err
		}
		return planPage.Render(r, view)
	}
	view.Measures = planreport.Compare(r.Language, view.Summary, view.Nearest)
	if err := cmp.Or(p.drawPlan(r, &view), p.pickLine(r, &view)); err != nil {
		return err
	}
	if view.Overtook, err = p.named(r, in.City.ID, view.Stale()...); err != nil {
		return err
	}
	return planPage.Render(r, view)
}

// drawPlan has each line's bar pick it, until the plan is applied.
func (p pages) drawPlan(r *page.Request, view *planView) error {
	day, err := p.Dispatch.Preview(r.Context(), r.Actor, view.City.ID, view.Draft, view.Keyword, paging.Request{Cursor: r.Cursor(), Limit: dayRows})
	if err != nil {
		return err
	}
	lines := make(map[string]dispatch.DraftLine, len(view.Lines))
	for _, line := range view.Lines {
		lines[line.Order.String()] = line
	}
	mark := func(stops []dayview.Stop) {
		for i, stop := range stops {
			line, planned := lines[stop.Key]
			if !planned || stop.Tone != page.Waiting {
				continue
			}
			standing := view.Kind(line)
			stops[i].Tone, stops[i].Detail, stops[i].Selected = standing.Tone, line.Area+" · "+standing.Text, stop.Key == r.Query("order")
			if view.AppliedAt == 0 {
				stops[i].Href = r.Href("order", stop.Key)
			}
		}
	}
	drawn := view.drawable(r, day)
	mark(drawn.Unassigned)
	for i, row := range drawn.Rows {
		mark(row.Stops)
		// The plan's own place for an order stands in for its hold.
		drawn.Rows[i].Held = slices.DeleteFunc(row.Held, func(held dayview.Stop) bool { return lines[held.Key].Provider != 0 })
	}
	view.Paging = r.Paging(day.Next)
	view.Drawing, err = dayview.Draw(view.Wording, drawn)
	return err
}

// Kind says what a line is.
func (v planView) Kind(line dispatch.DraftLine) page.Badge {
	switch {
	case line.Stale != "":
		return page.Badge{Tone: page.Bad, Text: v.Text(orderview.Key("filter", line.Stale))}
	case line.Provider == 0:
		return page.Badge{Tone: page.Waiting, Text: v.Text("plan.left_out")}
	case line.Pinned:
		return page.Badge{Tone: page.Active, Text: v.Text("plan.pinned")}
	default:
		return page.Badge{Tone: page.Good, Text: v.Text("plan.proposed")}
	}
}

func (p pages) named(r *page.Request, city id.City, lines ...dispatch.DraftLine) (named []namedLine, err error) {
	var providers []id.Provider
	for _, line := range lines {
		providers = append(providers, line.Provider)
	}
	names, err := provider.Names(r.Context(), p.DB.Reader(), city, providers)
	for _, line := range lines {
		named = append(named, namedLine{line, names[line.Provider]})
	}
	return named, err
}

func (p pages) pickLine(r *page.Request, view *planView) error {
	wanted, _ := id.Parse[id.Order](r.Query("order")) // one that is not in the plan picks nothing
	line := view.Line(wanted)
	if line == nil || view.AppliedAt != 0 {
		return nil
	}
	named, err := p.named(r, view.City.ID, *line)
	if err != nil {
		return err
	}
	view.Picked = &pickedLine{namedLine: named[0]}
	var options []page.Option
	if line.Provider == 0 {
		view.Picked.Why = planreport.WhyLeftOut(r.Language, line.Dropped)
	} else {
		options = []page.Option{{Value: line.Provider.String(), Label: named[0].Name}}
	}
	if !view.MayAct {
		return nil
	}
	prospects, err := p.Dispatch.Prospects(r.Context(), r.Actor, wanted, "")
	if _, overtaken := fault.From(err); err != nil && !overtaken {
		return err
	}
	for _, prospect := range prospects {
		if c := view.candidate(prospect); c.willing() && c.Provider != line.Provider {
			options = append(options, page.Option{Value: c.Provider.String(), Label: c.Name + " · " + view.Km(c.Trip)})
		}
	}
	view.Picked.Choice = r.Form.Field("provider_id").Among(options)
	return nil
}

// Window is the earliest and the latest start that the form for a pin allows.
func (v planView) Window() [2]string {
	return [2]string{v.localTime(v.Picked.Earliest), v.localTime(v.Picked.Latest)}
}

func (p pages) actOnPlan(r *page.Request, in cityView) error {
	action := r.Form.Text("action")
	draft, err := p.changePlan(r, in, action)
	if r.Form.Refuse(err) {
		return p.showPlan(r, in)
	}
	if err != nil {
		return err
	}
	address := url.Values{"city": {in.City.ID.String()}, "day": {draft.Day}}
	if action == "pin" || action == "unpin" {
		address = r.URL.Query()
		address.Set("day", draft.Day)
	}
	return r.Done(planPath+"?"+address.Encode(), orderview.Key("plan.done", action), "applied", strconv.Itoa(draft.Summary.Served-len(draft.Stale())))
}

// changePlan takes the day from the form, since tomorrow may have moved on since the page was drawn.
func (p pages) changePlan(r *page.Request, in cityView, action string) (dispatch.Draft, error) {
	ctx, city, day := r.Context(), in.City.ID, r.Form.Text("day")
	if err := fault.CheckChoice("action", action, "plan", "pin", "unpin", "apply"); err != nil {
		return dispatch.Draft{}, err
	}
	if action == "plan" {
		return p.Dispatch.PlanDay(ctx, r.Actor, city, day)
	}
	if action == "apply" {
		seen := page.FormID[id.Draft](r.Form, "plan_id")
		if err := r.Form.Err(); err != nil {
			return dispatch.Draft{}, err
		}
		return p.Dispatch.Apply(ctx, r.Actor, city, day, seen)
	}
	wanted, start := page.FormID[id.Order](r.Form, "order_id"), clock.Instant(0)
	if r.Form.Text("start") != "" {
		start = r.Form.Instant("start", in.Zone)
	}
	to := plan.Visit{Provider: page.OptionalID[id.Provider](r.Form, "provider_id"), Start: start}
	switch err := r.Form.Err(); {
	case err != nil:
		return dispatch.Draft{}, err
	case action == "pin":
		return p.Dispatch.Pin(ctx, r.Actor, city, day, wanted, to)
	default:
		return p.Dispatch.Unpin(ctx, r.Actor, city, day, wanted)
	}
}
