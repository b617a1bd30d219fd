package page

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"shangmen/internal/base/actor"
	"shangmen/internal/infra/locale"
)

//go:embed templates/*.html
var templates embed.FS

// View is a page's template, tied to the type of its data.
type View[Data any] struct {
	// parsed runs on first use, so that commands which serve no pages never pay for them.
	parsed func() (map[locale.Language]*template.Template, error)
}

// Define declares a view from files in the folder "templates": the page's own
// file first, then any that it shares. The page defines "title" and "content",
// and may define "live", "actions" and "back".
func Define[Data any](files fs.FS, names ...string) View[Data] {
	return View[Data]{parsed: sync.OnceValues(func() (map[locale.Language]*template.Template, error) {
		return parse(files, names)
	})}
}

func parse(files fs.FS, names []string) (map[locale.Language]*template.Template, error) {
	parsed := map[locale.Language]*template.Template{}
	for _, language := range locale.Languages {
		set, err := template.New("").Funcs(functions(language)).ParseFS(templates, "templates/layouts.html", "templates/components.html")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if _, err := set.ParseFS(files, "templates/"+name); err != nil {
				return nil, err
			}
		}
		parsed[language] = set
	}
	return parsed, nil
}

// Render answers with the page in its audience's layout, or with only its "live"
// part when that is what the browser is pulling. A refused form sets the status.
func (v View[Data]) Render(r *Request, data Data) error {
	if r.WantsPart() {
		return v.write(r, http.StatusOK, "live", data)
	}
	return v.RenderIn(r, r.Audience().Layout, data)
}

// WantsPart reports whether the browser is pulling a page's live part.
func (r *Request) WantsPart() bool { return r.Header.Get(partHeader) != "" }

// RenderIn answers with the whole page, in a layout other than its audience's.
func (v View[Data]) RenderIn(r *Request, layout Layout, data Data) error {
	framed, err := r.frame(data)
	if err != nil {
		return err
	}
	status := http.StatusOK
	if r.Form.refusal != nil {
		status = r.Form.refusal.Kind.Status()
	}
	return v.write(r, status, string(layout), framed)
}

// HTML draws the view's "content" alone, for placing inside another page.
func (v View[Data]) HTML(r *Request, data Data) (template.HTML, error) {
	var out bytes.Buffer
	err := v.drawFor(r, &out, "content", data)
	return template.HTML(out.String()), err //nolint:gosec // html/template has escaped it
}

// In is HTML where there is no request.
func (v View[Data]) In(language locale.Language, data Data) (template.HTML, error) {
	drawn, err := v.draw(language, "content", data)
	return template.HTML(drawn), err //nolint:gosec // html/template has escaped it
}

func (v View[Data]) draw(language locale.Language, name string, data any) ([]byte, error) {
	var out bytes.Buffer
	err := v.drawOver(&out, language, name, data)
	return out.Bytes(), err
}

func (v View[Data]) drawOver(out *bytes.Buffer, language locale.Language, name string, data any) error {
	parsed, err := v.parsed()
	if err != nil {
		return err
	}
	out.Reset()
	return parsed[language].ExecuteTemplate(out, name, data)
}

func (v View[Data]) drawFor(r *Request, out *bytes.Buffer, name string, data any) error {
	err := v.drawOver(out, r.Language, name, data)
	if err == nil && r.Form.refusedLabel != "" {
		// The problem heads the form, so it was drawn before its field's label was known.
		return v.drawOver(out, r.Language, name, data)
	}
	return err
}

// A buffer that a page has grown past largestSpare is not kept for the next.
const largestSpare = 128 << 10

var spareBuffers = sync.Pool{New: func() any { return &bytes.Buffer{} }}

// write draws in full before it sends, so that a failure never leaves half a page.
func (v View[Data]) write(r *Request, status int, name string, data any) error {
	out := spareBuffers.Get().(*bytes.Buffer)
	if err := v.drawFor(r, out, name, data); err != nil {
		return err
	}
	err := r.send(status, out.Bytes())
	if out.Cap() <= largestSpare {
		spareBuffers.Put(out)
	}
	return err
}

func (r *Request) send(status int, drawn []byte) error {
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.Header().Set("Content-Length", strconv.Itoa(len(drawn)))
	r.w.Header().Set("Content-Language", r.Language.Tag())
	r.w.WriteHeader(status)
	_, _ = r.w.Write(drawn) // a failed write means that the browser has gone
	return nil
}

// frame is the data of a layout.
type frame struct {
	View            any
	Language, Other locale.Language
	Audience        Audience
	Here            string
	Banner          template.HTML
	Notice          *Notice
	Menu            menu
	User            string
	Role            actor.Role
	SignOut         string
}

// here is an address at which the page can be fetched again. For a form that was posted to an address
// of its own, such as an order's "cancel", that is the nearest page above it.
func (r *Request) here() string {
	route, posted := strings.CutPrefix(r.Pattern, http.MethodPost+" ")
	if _, isPage := r.section.pages[route]; isPage || !posted {
		return r.URL.RequestURI()
	}
	for address := r.URL.EscapedPath(); route != "/"; route, address = path.Dir(route), path.Dir(address) {
		if _, isPage := r.section.pages[route]; isPage {
			return address
		}
	}
	return r.Audience().Home
}

func (r *Request) plainFrame(view any) (f frame, err error) {
	next := (slices.Index(locale.Languages, r.Language) + 1) % len(locale.Languages)
	f = frame{View: view, Language: r.Language, Other: locale.Languages[next], Audience: r.Audience(), Here: r.here()}
	if banner := r.section.site.config.Banner; banner != nil {
		f.Banner, err = banner(r)
	}
	return f, err
}

func (r *Request) frame(view any) (frame, error) {
	f, err := r.plainFrame(view)
	if err != nil {
		return f, err
	}
	f.Notice = r.takeNotice()
	f.Menu.Links, f.Menu.Current = r.section.linksFor(r.Actor), current(r.section.links, r.URL.Path)
	if f.Menu.Count, err = r.count(); err != nil {
		return f, err
	}
	if r.Actor.Role != actor.Anonymous {
		f.Role, f.SignOut = r.Actor.Role, r.Audience().SignOutPath()
		f.User, err = r.section.site.config.Name(r.Context(), r.Actor)
	}
	return f, err
}
