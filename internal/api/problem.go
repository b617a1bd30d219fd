package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"golang.org/x/text/language"

	"shangmen/internal/base/fault"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/limit"
	"shangmen/internal/infra/locale"
	"shangmen/internal/workflow/booking"
)

const problemType = "application/problem+json"

var (
	errNoRoute     = fault.Define(fault.NotFound, "no_such_route", "The API has no such path. See /api/v1/openapi.json.")
	errWrongMethod = fault.Define(fault.Invalid, "method_not_allowed", "This path does not take that method. See the Allow header.")
	errInternal    = fault.Define(fault.Unavailable, "internal_error", "Something went wrong on our side. Try again later.")
)

// HTTP has a status of its own for each of these.
var statusOfCode = map[fault.Code]int{
	errMalformedJSON.Code: http.StatusBadRequest,
	errWrongMethod.Code:   http.StatusMethodNotAllowed,
	errBodyUnread.Code:    http.StatusRequestTimeout,
	errNotJSON.Code:       http.StatusUnsupportedMediaType,
	errInternal.Code:      http.StatusInternalServerError,
}

// Problem is the body of every error, after RFC 9457.
type Problem struct {
	Title   string            `json:"title" doc:"The name of the HTTP status."`
	Status  int               `json:"status"`
	Code    fault.Code        `json:"code" doc:"The stable name of the error, for programs."`
	Field   string            `json:"field,omitzero" doc:"The field, parameter or header at fault."`
	Detail  string            `json:"detail" doc:"A sentence for people, in the language of Accept-Language."`
	Params  map[string]string `json:"params,omitzero" doc:"The values behind the sentence."`
	Nearest []time.Time       `json:"nearest,omitzero" doc:"With slot_full: up to 3 free times near the one that was asked for, earliest first."`
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (*Problem) ContentType(string) string { return problemType }

func newProblem(refusal *fault.Error, l locale.Language) *Problem {
	status := cmp.Or(statusOfCode[refusal.Code], refusal.Kind.Status())
	return &Problem{
		Title: http.StatusText(status), Status: status, Code: refusal.Code, Field: refusal.Field,
		Detail: l.Refusal(refusal), Params: refusal.Params, Nearest: nearestIn(refusal),
	}
}

// nearestIn is nil for any refusal but that of a full time.
func nearestIn(refusal *fault.Error) []time.Time {
	if refusal.Code != booking.ErrSlotFull.Code {
		return nil
	}
	nearest := []time.Time{}
	for text := range strings.SplitSeq(refusal.Params["nearest"], ",") {
		if start, err := time.Parse(time.RFC3339, text); err == nil {
			nearest = append(nearest, start)
		}
	}
	return nearest
}

// refusalIn finds what the caller may be told of err. Anything else is only logged.
func (a *API) refusalIn(r *http.Request, err error) *fault.Error {
	if refusal, ok := fault.From(err); ok {
		return refusal
	}
	if r.Context().Err() == nil || !errors.Is(err, context.Canceled) {
		a.app.Log.ErrorContext(r.Context(), "a request failed", "route", r.Pattern, "error", err)
	}
	if db.IsOutage(err) {
		return db.ErrOutage
	}
	return errInternal
}

// Every reply shares these header values, which spares an allocation each.
var (
	problemHeader   = []string{problemType}
	challengeHeader = []string{"Bearer"}
)

// Refuse answers with err, outside huma.
func (a *API) Refuse(w http.ResponseWriter, r *http.Request, err error) {
	said := wording{a.refusalIn(r, err), languageOf(r)}
	problem, stocked := a.problems[said]
	if !stocked {
		problem = said.encode()
	}
	w.Header()["Content-Type"] = problemHeader
	if problem.status == http.StatusUnauthorized {
		w.Header()["Www-Authenticate"] = challengeHeader
	}
	if wait := limit.Wait(said.refusal); wait != "" {
		w.Header().Set("Retry-After", wait)
	}
	w.WriteHeader(problem.status)
	_, _ = w.Write(problem.body)
}

type wording struct {
	refusal  *fault.Error
	language locale.Language
}

type encodedProblem struct {
	status int
	body   []byte
}

func (w wording) encode() encodedProblem {
	problem := newProblem(w.refusal, w.language)
	body, _ := json.Marshal(problem) // nothing in it can fail to encode
	return encodedProblem{problem.Status, append(body, '\n')}
}

// stockProblems holds the refusals that never vary, ready to send: all but one of
// the workers who grab an order get the same one.
type stockProblems map[wording]encodedProblem

func newStockProblems() stockProblems {
	stock := stockProblems{}
	for _, refusal := range fault.Defined() {
		if strings.Contains(refusal.Template, "{{") {
			continue
		}
		for _, l := range locale.Languages {
			stock[wording{refusal, l}] = wording{refusal, l}.encode()
		}
	}
	return stock
}

// Unlike a page, a reply is in English unless the caller prefers Chinese.
var (
	languages = []locale.Language{locale.English, locale.Chinese}
	matcher   = language.NewMatcher([]language.Tag{language.English, language.Chinese})
)

func languageOf(r *http.Request) locale.Language {
	accepted := r.Header.Get("Accept-Language")
	if accepted == "" {
		return locale.English
	}
	_, best := language.MatchStrings(matcher, accepted)
	return languages[best]
}
