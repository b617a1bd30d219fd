package work

import (
	"net/url"
	"time"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/provider"
	"shangmen/internal/web/onboarding"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/roster"
)

const partOfDay = "part"

// leaveFields travel in the address from the form to its preview. The note may be private, and does not.
var leaveFields = []string{"span", "member_id", "kind", "day", "from", "until"}

// DayAhead writes today, or a later day, as a date input does.
func (t TimeOff) DayAhead(days int) string {
	return t.Now.In(t.Zone).AddDate(0, 0, days).Format(time.DateOnly)
}

// Part reports whether the form is for part of a day, whose from and until are then times and not dates.
func (t TimeOff) Part() bool { return t.Form.Text("span") == partOfDay }

func (t TimeOff) takeQuery(r *page.Request) {
	for _, name := range leaveFields {
		if value := r.Query(name); value != "" {
			t.Form.Default(name, value)
		}
	}
}

func (t TimeOff) read() (roster.TimeOff, error) {
	form := t.Form
	wish := roster.TimeOff{Kind: provider.LeaveKind(form.Text("kind"))}
	if t.Agency && form.Text("member_id") != onboarding.WholeAgency {
		// Nobody closes a whole agency by leaving this blank.
		if wish.Member = page.FormID[id.Member](form, "member_id"); wish.Member == 0 {
			form.Refuse(fault.ErrRequired.On("member_id"))
		}
	}
	if t.Part() {
		day, _ := form.Day("day", t.Zone)
		wish.From, wish.Until = onboarding.TimeOn(day, t.Zone, form, "from"), onboarding.TimeOn(day, t.Zone, form, "until")
		return wish, form.Err()
	}
	if wish.From, wish.Until = form.Day("from", t.Zone); form.Text("until") != "" {
		_, wish.Until = form.Day("until", t.Zone)
	}
	return wish, form.Err()
}

type leaveFormView struct {
	TimeOff
	Tabs  []page.Tab
	Kinds []page.Option
}

var leaveFormPage = page.Define[leaveFormView](templates, "leave_form.html")

func (p pages) showLeaveForm(r *page.Request, t TimeOff) error {
	t.takeQuery(r)
	t.Form.Default("kind", string(provider.TimeOff))
	if t.Part() {
		t.Form.Default("day", t.DayAhead(1))
	} else {
		t.Form.Default("from", t.DayAhead(1))
	}
	tab := func(span, label string) page.Tab {
		query := url.Values{"span": {span}, "member_id": {t.Form.Text("member_id")}}
		return page.Tab{Label: label, Href: t.Base + "/new?" + query.Encode(), Current: t.Part() == (span == partOfDay)}
	}
	view := leaveFormView{TimeOff: t, Tabs: []page.Tab{tab("days", t.Text("work.off.days")), tab(partOfDay, t.Text("work.off.part"))}}
	for _, kind := range provider.LeaveKinds {
		view.Kinds = append(view.Kinds, page.Option{Value: string(kind), Label: t.Kind(kind).Text})
	}
	return leaveFormPage.Render(r, view)
}

type leavePreviewView struct {
	TimeOff
	Wish roster.TimeOff
	// Person is whom an agency chose.
	Person string
	Jobs   []roster.Affected
	Asked  url.Values
	// Change is the form, filled in.
	Change string
}

var leavePreviewPage = page.Define[leavePreviewView](templates, "leave_preview.html")

func (p pages) previewLeave(r *page.Request, t TimeOff) error {
	t.takeQuery(r)
	return p.showPreview(r, t, nil)
}

// showPreview shows with it why the time off could not be entered, if that has been tried.
func (p pages) showPreview(r *page.Request, t TimeOff, refusal error) (err error) {
	view := leavePreviewView{TimeOff: t, Asked: url.Values{}}
	if view.Wish, err = t.read(); err == nil {
		view.Jobs, err = p.Roster.PreviewLeave(r.Context(), r.Actor, view.Wish)
	}
	if r.Form.Refuse(err) {
		return p.showLeaveForm(r, t)
	}
	if err != nil {
		return err
	}
	r.Form.Refuse(refusal)
	for _, name := range leaveFields {
		if value := r.Form.Text(name); value != "" {
			view.Asked.Set(name, value)
		}
	}
	view.Change = t.Base + "/new?" + view.Asked.Encode()
	for _, person := range t.People {
		if person.Value == r.Form.Text("member_id") {
			view.Person = person.Label
		}
	}
	return leavePreviewPage.Render(r, view)
}

func (p pages) enterLeave(r *page.Request, t TimeOff) error {
	wish, err := t.read()
	if err != nil {
		return p.showLeaveForm(r, t)
	}
	wish.Note = r.Form.Text("note")
	absence, err := p.Roster.EnterLeave(r.Context(), r.Actor, wish)
	switch refusal, refused := fault.From(err); {
	case err == nil:
		return r.Done(t.Base+"/"+absence.ID.String(), "work.off.entered")
	case !refused:
		return err
	case refusal.Field == "note":
		return p.showPreview(r, t, refusal)
	default:
		// The preview has no other field.
		return p.showPreview(r, t, refusal.On(""))
	}
}
