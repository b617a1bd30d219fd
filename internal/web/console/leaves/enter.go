package leaves

import (
	"cmp"
	"html/template"
	"slices"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/provider"
	"shangmen/internal/web/onboarding"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/roster"
)

type formView struct {
	words
	Provider provider.Profile
	Form     *page.Form
	MayAct   bool
	Kinds    []page.Option
	// Members is empty for a worker.
	Members []page.Option
	Leaves  []roster.Leave
}

type previewView struct {
	formView
	Leave roster.Leave
	Count int
	Jobs  template.HTML
	// Carried are the fields that the confirmation sends again.
	Carried []string
}

var (
	formPage    = page.Define[formView](templates, "form.html")
	previewPage = page.Define[previewView](templates, "preview.html", "parts.html")
)

func (p pages) form(r *page.Request, s onboarding.Subject) (view formView, err error) {
	view = formView{words: words{s.Words}, Provider: s.Provider, Form: r.Form, MayAct: r.Actor.Is(booking.Stewards...)}
	for _, kind := range provider.LeaveKinds {
		view.Kinds = append(view.Kinds, page.Option{Value: string(kind), Label: s.Text(orderview.Key("desk.leave.kind", kind))})
	}
	members, membersErr := p.Enrol.Members(r.Context(), r.Actor, s.Provider.ID)
	for _, m := range members {
		view.Members = append(view.Members, page.Option{Value: m.ID.String(), Label: m.Name})
	}
	if s.Provider.Kind == provider.Agency {
		view.Members = append(view.Members, page.Option{Value: onboarding.WholeAgency, Label: s.Text("desk.leave.whole_agency")})
	}
	view.Leaves, err = p.Roster.LeavesOf(r.Context(), r.Actor, s.Provider.ID)
	return view, cmp.Or(membersErr, err)
}

func (p pages) showForm(r *page.Request, s onboarding.Subject) error {
	today := s.Now.In(s.Zone).Format(time.DateOnly)
	day, kind := max(r.Query("day"), today), provider.TimeOff
	if day == today {
		kind = provider.Sick
	}
	r.Form.Default("kind", string(kind))
	r.Form.Default("from", day)
	r.Form.Default("until", day)
	view, err := p.form(r, s)
	if err != nil {
		return err
	}
	return formPage.Render(r, view)
}

func timeOffIn(f *page.Form, s onboarding.Subject) roster.TimeOff {
	t := roster.TimeOff{Provider: s.Provider.ID, Kind: provider.LeaveKind(f.Text("kind")), Note: f.Text("note")}
	if s.Provider.Kind == provider.Agency && f.Text("member_id") != onboarding.WholeAgency {
		t.Member = page.FormID[id.Member](f, "member_id")
	}
	t.From, _ = dayAndTime(f, "from", s.Zone)
	_, t.Until = dayAndTime(f, "until", s.Zone)
	return t
}

// dayAndTime reads a day's two midnights or, if the field beside it has a time, that moment twice.
func dayAndTime(f *page.Form, name string, zone *time.Location) (from, until clock.Instant) {
	if from, until = f.Day(name, zone); f.Text(name+"_time") == "" {
		return from, until
	}
	at := onboarding.TimeOn(from, zone, f, name+"_time")
	return at, at
}

// enter shows the jobs affected, and changes nothing until that page is confirmed.
func (p pages) enter(r *page.Request, s onboarding.Subject) error {
	wanted, step := timeOffIn(r.Form, s), r.Form.Text("step")
	if r.Form.Err() != nil || step == "change" {
		return p.showForm(r, s)
	}
	next := p.preview
	if step == "confirm" {
		next = p.confirm
	}
	err := next(r, s, wanted)
	if r.Form.Refuse(err) {
		return p.showForm(r, s)
	}
	return err
}

func (p pages) preview(r *page.Request, s onboarding.Subject, wanted roster.TimeOff) error {
	jobs, err := p.Roster.PreviewLeave(r.Context(), r.Actor, wanted)
	if err != nil {
		return err
	}
	view := previewView{Count: len(jobs), Carried: []string{"kind", "member_id", "from", "from_time", "until", "until_time", "note"}}
	if view.formView, err = p.form(r, s); err != nil {
		return err
	}
	view.Leave = roster.Leave{ProviderName: s.Provider.Name, Leave: provider.Leave{
		ProviderID: wanted.Provider, MemberID: wanted.Member, Kind: wanted.Kind, StartAt: wanted.From, EndAt: wanted.Until, Note: wanted.Note,
	}}
	if i := slices.IndexFunc(view.Members, func(m page.Option) bool { return m.Value == wanted.Member.String() }); i >= 0 {
		view.Leave.MemberName = view.Members[i].Label
	}
	if view.Jobs, err = Jobs(s.Words, jobs); err != nil {
		return err
	}
	return previewPage.Render(r, view)
}

func (p pages) confirm(r *page.Request, _ onboarding.Subject, wanted roster.TimeOff) error {
	absence, err := p.Roster.EnterLeave(r.Context(), r.Actor, wanted)
	if err != nil {
		return err
	}
	return r.Done(words{}.Path(absence.ID), "desk.leave.entered")
}
