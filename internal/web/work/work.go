// Package work is what the pages of workers and agencies share: the hall, offers, their jobs,
// the buttons that move a job on, and time off. Each audience draws them in its own templates.
package work

import (
	"embed"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/web/onboarding"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
)

//go:embed templates/*.html
var templates embed.FS

// Views are one audience's templates.
type Views struct {
	Hall   page.View[Hall]
	Jobs   page.View[Jobs]
	Job    page.View[Job]
	Leaves page.View[Leaves]
	// Phone is nil for a hall that is a table.
	Phone *PhoneHall
}

type pages struct {
	*app.App
	views Views
	tabs  page.PartStock[hallTabBar, hallTabBar]
}

// Mount adds the hall and the jobs under an audience's home, and returns its section.
func Mount(site *page.Site, a *app.App, audience page.Audience, views Views) *page.Section {
	p, home, rule := pages{a, views, page.NewPartStock[hallTabBar](tabsPart)}, audience.Home, page.Only(audience.Roles...)
	section := site.Section(audience,
		page.Link{Path: home, Label: "work.link.hall", Icon: "bolt"},
		page.Link{Path: home + "/jobs", Label: "work.link.jobs", Icon: "list"},
		page.Link{Path: timeOffPath(audience), Label: "work.off.title", Icon: "calendar"},
	)
	section.Get(home, rule, onboarding.InCity(p.showHall))
	section.Get(home+"/jobs", rule, onboarding.InCity(p.showJobs))
	section.Get(home+"/jobs/{order}", rule, p.showJob)
	section.Post(home+"/jobs/acknowledge", rule, p.acknowledge)
	section.Post(home+"/hall/{order}/grab", rule, p.grab)
	section.Post(home+"/offers/{offer}/accept", rule, p.accept)
	section.Post(home+"/offers/{offer}/reject", rule, p.reject)
	section.PostFiles(home+"/jobs/{order}/start", rule, p.report(a.Booking.Start, "work.started"))
	section.PostFiles(home+"/jobs/{order}/finish", rule, p.report(a.Booking.Finish, "work.finished"))
	section.Get(home+"/jobs/{order}/give-back", rule, p.onJob(p.showGiveBack))
	section.Post(home+"/jobs/{order}/give-back", rule, p.giveBack)
	section.Get(home+"/jobs/{order}/nobody-home", rule, p.onJob(p.showNobodyHome))
	section.PostFiles(home+"/jobs/{order}/nobody-home", rule, p.onJob(p.reportNobodyHome))
	section.Get(home+"/jobs/{order}/extras", rule, p.onJob(p.showProposal))
	section.Post(home+"/jobs/{order}/extras", rule, p.onJob(p.propose))
	section.Post(home+"/jobs/{order}/extras/{extra}/withdraw", rule, p.onJob(p.withdrawExtra))
	section.Get(home+"/jobs/{order}/return", rule, p.onJob(p.showReturn))
	section.Post(home+"/jobs/{order}/return", rule, p.onJob(p.bookReturn))
	section.Post(home+"/jobs/{order}/receipts", rule, p.receive)
	section.Post(home+"/jobs/{order}/claims", rule, p.claim)
	section.Get(home+"/jobs/{order}/pay-code", rule, p.sendPayCode)
	section.Get(home+"/jobs/ratings", rule, onboarding.InCity(p.showRatings))
	section.Get(orderview.PhotoRoute(audience), rule, orderview.ServePhoto(a))
	section.Stream(home+"/hall/events", rule, p.watchHall)
	section.Stream(home+"/jobs/events", rule, p.watchJobs)
	if rule.Admits(actor.Agency) {
		section.Post(home+"/jobs/{order}/staff", rule, p.onJob(p.staff))
	}
	p.mountTimeOff(section, timeOffPath(audience), rule)
	return section
}

func jobPath(r *page.Request, o id.Order) string { return r.Audience().Home + "/jobs/" + o.String() }

func (p pages) watchJobs(r *page.Request, changed func()) (stop func(), err error) {
	return orderview.Interest{
		Orders: func(n order.Notice) bool { return n.Provider != 0 && n.Provider == r.Actor.Provider },
		// Making or ending an offer, and a penalty, each change their provider.
		Providers: func(ref provider.Ref) bool { return ref.ID == r.Actor.Provider },
	}.Watch(p.App, changed), nil
}
