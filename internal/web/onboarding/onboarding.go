// Package onboarding takes workers and agencies through the steps to their first order.
// The console mounts the same forms, for staff to fill in on a provider's behalf.
package onboarding

import (
	"embed"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/engine/fit"
	"shangmen/internal/web/page"
)

//go:embed templates/*.html
var templates embed.FS

// ConsolePath is where staff find providers.
const ConsolePath = "/console/providers"

type pages struct{ *app.App }

// Mount adds the pages of workers and agencies to site.
func Mount(site *page.Site, a *app.App) {
	p := pages{a}
	site.Section(page.Worker, page.Link{Path: "/worker/profile", Label: "profile.me", Icon: "user", Also: page.Worker.SecurityPath()})
	site.Section(page.Agency,
		page.Link{Path: "/agency/profile/members", Label: "members.title", Icon: "users"},
		page.Link{Path: "/agency/profile", Label: "profile.agency", Icon: "building", Also: page.Agency.SecurityPath()},
	)
	for _, audience := range []page.Audience{page.Worker, page.Agency} {
		section, base, own := site.Section(audience), profilePath(audience), page.Only(audience.Roles...)
		section.Get(base, own, p.showOwn)
		section.Post(base, own, p.join)
		p.mountForms(section, base, own, own)
	}
	p.mountMembers(site.Section(page.Agency), profilePath(page.Agency), page.Only(actor.Agency), page.Only(actor.Agency))
}

// MountForStaff adds each provider's page, and its forms, to the console.
func MountForStaff(section *page.Section, a *app.App) {
	p, base := pages{a}, ConsolePath+"/{provider}"
	staff, support, finance := page.Only(actor.Staff...), page.Only(actor.Admin, actor.Support), page.Only(actor.Admin, actor.Finance)
	section.Get(base, staff, p.on(p.showProfile))
	section.Post(base+"/bank/reveal", finance, p.on(p.revealBank))
	p.mountForms(section, base, support, finance)
	p.mountMembers(section, base, staff, support)
}

func (p pages) mountForms(section *page.Section, base string, keepers, payers page.Rule) {
	section.Get(base+"/city", keepers, p.on(p.showCity))
	section.Post(base+"/city", keepers, p.on(p.saveCity))
	section.Get(base+"/certification", keepers, p.on(p.showCertification))
	section.PostFiles(base+"/certification", keepers, p.on(p.submit))
	section.Get(base+"/skills", keepers, p.on(p.showSkills))
	section.Post(base+"/skills", keepers, p.on(p.saveSkills))
	section.Get(base+"/area", keepers, p.on(p.showArea))
	section.Post(base+"/area", keepers, p.on(p.saveArea))
	section.Get(base+"/hours", keepers, p.on(p.showHours))
	section.Post(base+"/hours", keepers, p.on(p.saveHours))
	section.Post(base+"/accepting", keepers, p.on(p.switchAccepting))
	section.Get(base+"/bank", payers, p.on(p.showBank))
	section.PostFiles(base+"/bank", payers, p.on(p.saveBank))
}

func profilePath(audience page.Audience) string { return audience.Home + "/profile" }

// InCity sends a provider who has yet to choose a city to do that first.
func InCity(handle page.Handler) page.Handler {
	return func(r *page.Request) error {
		if r.Actor.Is(actor.Providers...) && r.Actor.Provider == 0 {
			return r.Redirect(profilePath(r.Audience()))
		}
		return handle(r)
	}
}

var remedies = map[fit.Reason]string{
	fit.NotCertified: "/certification", fit.Expired: "/certification", fit.LacksSkill: "/skills", fit.NoArea: "/area", fit.NotAccepting: "",
}

// Remedy is the page on which a provider can clear what blocks its hall, or empty if there is none.
// While its documents are in review, that is the list of the other steps.
func Remedy(r *page.Request, blocked fit.Reason, inReview bool) string {
	if inReview {
		return profilePath(r.Audience())
	}
	if step, isStep := remedies[blocked]; isStep {
		return profilePath(r.Audience()) + step
	}
	return ""
}
