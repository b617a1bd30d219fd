package page

import (
	"errors"
	"net/http"

	"shangmen/internal/base/fault"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/limit"
	"shangmen/internal/infra/locale"
)

type failureView struct {
	Status     int
	Title      locale.Key
	Help, Home string
}

var failurePage = Define[failureView](templates, "failure.html")

// OutOfReach reports whether err refuses a whole record, whose form therefore cannot be shown again.
func OutOfReach(err error) bool {
	return errors.Is(err, fault.ErrForbidden) || errors.Is(err, fault.ErrNotFound)
}

// fail answers a request whose handler returned err.
func (r *Request) fail(err error) {
	if r.Context().Err() != nil {
		return // nobody is listening
	}
	view := failureView{
		Status: http.StatusInternalServerError, Home: r.Audience().Home,
		Title: "page.failure.internal", Help: r.Language.Text("page.failure.internal_help"),
	}
	refusal, refused := fault.From(err)
	if !refused {
		r.section.site.config.Log.ErrorContext(r.Context(), "a request failed", "route", r.Pattern, "error", err)
		refusal, refused = db.ErrOutage, db.IsOutage(err)
	}
	if wait := limit.Wait(refusal); wait != "" {
		r.w.Header().Set("Retry-After", wait)
	}
	switch {
	case !refused:
	case refusal.Kind == fault.Unauthenticated && !r.fromScript():
		_ = r.askToSignIn()
		return
	case refusal.Kind == fault.NotFound:
		view.Status, view.Title, view.Help = http.StatusNotFound, "page.failure.not_found", r.Language.Explain(refusal)
	default:
		view.Status, view.Title, view.Help = refusal.Kind.Status(), "page.failure.refused", r.Language.Explain(refusal)
	}
	if r.fromScript() || r.showFailure(view) != nil {
		http.Error(r.w, view.Help, view.Status)
	}
}

// showFailure uses the plain frame, which needs no database: that may be what failed.
func (r *Request) showFailure(view failureView) error {
	framed, err := r.plainFrame(view)
	if err != nil {
		return err
	}
	return failurePage.write(r, view.Status, string(Plain), framed)
}
