// Package webhooks is the console's pages for webhook endpoints and their delivery log.
package webhooks

import (
	"embed"
	"strconv"
	"sync"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/infra/locale"
	"shangmen/internal/infra/webhook"
	"shangmen/internal/web/page"
)

const (
	listPath      = "/console/webhooks"
	newPath       = listPath + "/new"
	endpointsPath = listPath + "/endpoints/"
	logPath       = listPath + "/deliveries"
)

//go:embed templates/*.html
var templates embed.FS

type pages struct{ *app.App }

// Mount adds the pages to site.
func Mount(site *page.Site, a *app.App) {
	p, admins, one := pages{a}, page.Only(actor.Admin), endpointsPath+"{endpoint}"
	section := site.Section(page.Console, page.Link{Path: listPath, Label: "webhooks.title", Icon: "bolt", WholeFirm: true, Setup: true})
	section.Get(listPath, admins, p.showEndpoints)
	section.Get(newPath, admins, p.showNew)
	section.Post(newPath, admins, p.create)
	section.Get(one, admins, p.showEndpoint)
	section.Post(one, admins, p.edit)
	section.Post(one+"/enable", admins, step(a.Webhooks.Enable, "webhooks.enabled"))
	section.Post(one+"/disable", admins, step(a.Webhooks.Disable, "webhooks.disabled"))
	section.Post(one+"/delete", admins, p.remove)
	section.Post(one+"/test", admins, p.sendTest)
	section.Post(one+"/secret", admins, p.rotate)
	section.Get(one+"/secret", admins, p.showEndpoint) // a secret is not shown twice
	section.Get(logPath, admins, p.showLog)
	section.Get(logPath+"/{delivery}", admins, p.showDelivery)
	section.Post(logPath+"/{delivery}/redeliver", admins, p.redeliver)
	section.Stream(listPath+"/events", admins, p.watch)
}

func (p pages) watch(r *page.Request, changed func()) (stop func(), err error) {
	if err := webhook.Authorise(r.Actor); err != nil {
		return nil, err
	}
	return webhook.Changed.Subscribe(p.DB.Bus(), func(id.Endpoint) { changed() }), nil
}

// Endpoints belong to no city, so their times are in the default zone.
var zone = sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(clock.DefaultZone) })

// words is what every page here needs to put records into words.
type words struct {
	page.Wording
	Audiences []page.Option
	Tabs      []page.Tab
}

func (p pages) words(r *page.Request) (words, error) {
	if err := webhook.Authorise(r.Actor); err != nil {
		return words{}, err
	}
	in, err := zone()
	if err != nil {
		return words{}, err
	}
	audiences, err := p.audiences(r)
	return words{Wording: page.Wording{Language: r.Language, Zone: in, Now: p.DB.Now()}, Audiences: audiences, Tabs: []page.Tab{
		{Label: r.Language.Text("webhooks.endpoints"), Href: listPath, Current: r.URL.Path == listPath},
		{Label: r.Language.Text("webhooks.log"), Href: logPath, Current: r.URL.Path == logPath},
	}}, err
}

// Audience names one as the form does, or else as it is stored.
func (w words) Audience(a webhook.Audience) string {
	for _, option := range w.Audiences {
		if option.Value == string(a) {
			return option.Label
		}
	}
	return string(a)
}

// Types are the choices of an endpoint.
func (words) Types() []page.Option {
	options := make([]page.Option, len(webhook.Types))
	for i, kind := range webhook.Types {
		options[i] = page.Option{Value: string(kind), Label: string(kind)}
	}
	return options
}

// Exactly writes a moment to the second, since attempts can be seconds apart.
func (w words) Exactly(at clock.Instant) string { return w.Moment(at) + at.In(w.Zone).Format(":05") }

// Health is an endpoint's state in a word or two.
func (w words) Health(e webhook.Endpoint) page.Badge {
	switch {
	case e.Status == webhook.Gone:
		return page.Badge{Tone: page.Bad, Text: w.Text("webhooks.endpoint.gone")}
	case e.Status == webhook.Disabled:
		return page.Badge{Tone: page.Neutral, Text: w.Text("webhooks.endpoint.disabled")}
	case e.FailingSinceAt != 0:
		return page.Badge{Tone: page.Waiting, Text: w.Text("webhooks.endpoint.failing")}
	default:
		return page.Badge{Tone: page.Good, Text: w.Text("webhooks.endpoint.enabled")}
	}
}

var statusTones = map[webhook.Status]page.Tone{webhook.Pending: page.Waiting, webhook.Delivered: page.Good, webhook.Failed: page.Bad}

// Progress is a delivery's status.
func (w words) Progress(s webhook.Status) page.Badge {
	return page.Badge{Tone: statusTones[s], Text: w.Text(locale.Key("webhooks.status." + s))}
}

// Result says how an attempt ended.
func (w words) Result(outcome webhook.Outcome, status int64) string {
	return w.Text(locale.Key("webhooks.outcome."+outcome), "status", strconv.FormatInt(status, 10))
}
