// Package worker is a worker's pages, for a phone: large type and one action a screen.
package worker

import (
	"embed"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/web/page"
	"shangmen/internal/web/work"
)

//go:embed templates/*.html
var templates embed.FS

var views = work.Views{
	Hall:   page.Define[work.Hall](templates, "hall.html"),
	Jobs:   page.Define[work.Jobs](templates, "jobs.html"),
	Job:    page.Define[work.Job](templates, "job.html"),
	Leaves: page.Define[work.Leaves](templates, "time_off.html"),
}

var (
	controlsPart = page.Define[work.Controls](templates, "controls.html")
	cardPart     = page.Define[work.Card](templates, "card.html")
)

// Mount adds the pages to site.
func Mount(site *page.Site, a *app.App) {
	views := views
	views.Phone = work.NewPhoneHall(controlsPart, cardPart)
	section := work.Mount(site, a, page.Worker, views)
	section.Post("/worker/hall/position", page.Only(actor.Worker), sharePosition(a))
}
