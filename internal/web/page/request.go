package page

import (
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/locale"
)

const languageLifetime = 365 * 24 * time.Hour

// Request is one visit, already admitted by its route's rule.
type Request struct {
	*http.Request
	Actor    actor.Actor
	Language locale.Language
	// Form holds what was posted. On a GET it is empty, ready for defaults.
	Form *Form

	w       http.ResponseWriter
	section *Section
	// query is the address's, once it has been asked for.
	query url.Values
	// recount is set while a stream owes its page the navigation's count.
	recount atomic.Bool
}

// Audience is whose part of the site was asked for.
func (r *Request) Audience() Audience { return r.section.audience }

// Query returns one parameter of the address, without surrounding space.
func (r *Request) Query(name string) string {
	if r.query == nil {
		r.query = r.URL.Query()
	}
	return strings.TrimSpace(r.query.Get(name))
}

// PathID reads an id out of the path. What cannot be an id names nothing.
func PathID[ID ~int64](r *Request, name string) (ID, error) {
	parsed, err := id.Parse[ID](r.PathValue(name))
	if err != nil {
		return 0, fault.ErrNotFound
	}
	return parsed, nil
}

// Href is the page's own address with some parameters changed, given as name,
// value, name, value. An empty value removes its parameter.
func (r *Request) Href(pairs ...string) string {
	query := r.URL.Query()
	for i := 0; i+1 < len(pairs); i += 2 {
		query.Del(pairs[i])
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: r.URL.Path, RawQuery: query.Encode()}).String()
}

// Redirect sends the browser on to a page of this site.
func (r *Request) Redirect(to string) error {
	http.Redirect(r.w, r.Request, to, http.StatusSeeOther)
	return nil
}

// setCookie keeps value for lifetime: zero means until the browser closes, and
// a negative one removes the cookie.
func (r *Request) setCookie(name, value string, lifetime time.Duration) {
	// Secure would lock out plain HTTP on a private network. A forged header harms only its sender.
	secure := r.section.site.config.HTTPS || r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https"
	http.SetCookie(r.w, &http.Cookie{ //nolint:gosec // see above
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode,
	})
}

func switchLanguage(r *Request) error {
	chosen := r.Form.Text("language")
	if err := fault.CheckChoice("language", locale.Language(chosen), locale.Languages...); err != nil {
		return err
	}
	r.setCookie(locale.Cookie, chosen, languageLifetime)
	return r.Redirect(localPath(r.Form.Text("back")))
}

// localPath keeps a redirect on this site, whatever address was submitted.
func localPath(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "/"
	}
	return (&url.URL{Path: "/" + strings.TrimLeft(parsed.Path, "/"), RawQuery: parsed.RawQuery}).String()
}
