// Package agency is an agency's pages, for a desk: the hall, its jobs, who goes on each, and who is away.
package agency

import (
	"embed"

	"shangmen/internal/app"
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

// Mount adds the pages to site.
func Mount(site *page.Site, a *app.App) { work.Mount(site, a, page.Agency, views) }
