package providers

import (
	"strconv"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/onboarding"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/dispatch"
)

type conductView struct {
	onboarding.Subject
	dispatch.Conduct
	MayRule bool
}

// Blocked reports whether the freeze is that of a shared device.
func (v conductView) Blocked() bool { return v.SuspendedUntil == provider.UntilLifted }

// HalfLife is in days.
func (v conductView) HalfLife() string {
	return strconv.FormatFloat(v.City.Settings.Weights.HalfLifeDays, 'f', -1, 64)
}

// Left is what remains of one penalty.
func (v conductView) Left(p provider.Penalty) float64 {
	return fit.Demerits{Lates: 1, At: p.CreatedAt}.Decayed(v.Now, v.City.Settings.Weights.HalfLife()).Lates
}

var conductPage = page.Define[conductView](templates, "conduct.html", "record.html")

func (p pages) conduct(r *page.Request, s onboarding.Subject) (view conductView, err error) {
	r.Form.Default("until", s.Now.Add(24*time.Hour).In(s.Zone).Format(page.LocalTime))
	view = conductView{Subject: s, MayRule: r.Actor.Is(dispatch.Marshals...)}
	view.Conduct, err = p.Dispatch.Conduct(r.Context(), r.Actor, s.Provider.ID)
	return view, err
}

// showConduct is the record on a page of its own, where a refused form comes back to.
func (p pages) showConduct(r *page.Request, s onboarding.Subject) error {
	view, err := p.conduct(r, s)
	if err != nil {
		return err
	}
	return conductPage.Render(r, view)
}

func (p pages) suspend(r *page.Request, s onboarding.Subject) error {
	// An instant of 0 would lift the freeze, rather than be refused as past.
	return p.rule(r, s, max(r.Form.Instant("until", s.Zone), 1), "record.imposed")
}

func (p pages) resume(r *page.Request, s onboarding.Subject) error {
	return p.rule(r, s, 0, "record.lifted")
}

func (p pages) rule(r *page.Request, s onboarding.Subject, until clock.Instant, done locale.Key) error {
	err := r.Form.Err()
	if err == nil {
		err = p.Dispatch.Suspend(r.Context(), r.Actor, s.Provider.ID, until, r.Form.Text("reason"))
	}
	switch {
	case err == nil:
		return r.Done(s.Base+"/conduct", done)
	case r.Form.Refuse(err):
		return p.showConduct(r, s)
	default:
		return err
	}
}
