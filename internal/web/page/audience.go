package page

import (
	"slices"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/infra/locale"
)

// Layout is the frame around a page.
type Layout string

// The layouts.
const (
	Desk  Layout = "desk"  // sidebar and dense content
	Phone Layout = "phone" // large type and bottom tabs
	Plain Layout = "plain" // no navigation: entrances and failures
)

// Audience is one kind of user's part of the site. Each has a session of its own,
// so that one browser can be signed in to all of them at once.
type Audience struct {
	Name   string
	Home   string
	Layout Layout
	Roles  []actor.Role
}

// The audiences. Public has no session.
var (
	Console  = Audience{Name: "console", Home: "/console", Layout: Desk, Roles: actor.Staff}
	Agency   = Audience{Name: "agency", Home: "/agency", Layout: Desk, Roles: []actor.Role{actor.Agency}}
	Worker   = Audience{Name: "worker", Home: "/worker", Layout: Phone, Roles: []actor.Role{actor.Worker}}
	Customer = Audience{Name: "customer", Home: "/", Layout: Phone, Roles: []actor.Role{actor.Customer}}
	Public   = Audience{Name: "public", Home: "/", Layout: Plain}
)

// SessionCookie names the cookie that holds the audience's token.
func (a Audience) SessionCookie() string { return "shangmen_" + a.Name }

// Rule says who may use a route. The zero rule cannot be registered.
type Rule struct {
	anyone bool
	roles  []actor.Role
}

// Anyone admits visitors who have not signed in.
var Anyone = Rule{anyone: true}

// Only admits the given roles.
func Only(roles ...actor.Role) Rule { return Rule{roles: roles} }

// Admits reports whether the rule lets role in.
func (r Rule) Admits(role actor.Role) bool { return r.anyone || slices.Contains(r.roles, role) }

// Link is an entry in an audience's navigation.
type Link struct {
	Path  string
	Label locale.Key
	Icon  string
	// WholeFirm hides the link from staff who are limited to cities.
	WholeFirm bool
	// Also is another path whose pages belong under the link.
	Also string
	// Alone keeps the pages below Path from belonging under the link.
	Alone bool
	// Setup is for a page that is seldom needed. A sidebar folds these away, to fit a laptop's screen.
	Setup bool
}

// menu is some links, as a layout draws them.
type menu struct {
	Links []Link
	// Current is the path of the link that the page lies under.
	Current string
	Count   count
}

// Part keeps the links that are for setup, or the others.
func (m menu) Part(setup bool) menu {
	m.Links = slices.DeleteFunc(slices.Clone(m.Links), func(link Link) bool { return link.Setup != setup })
	return m
}

// HasCurrent reports whether the page lies under one of the links.
func (m menu) HasCurrent() bool {
	return slices.ContainsFunc(m.Links, func(link Link) bool { return link.Path == m.Current })
}

// current picks the link that path lies under, preferring the longest.
func current(links []Link, path string) (best string) {
	for _, link := range links {
		under := path == link.Path || (!link.Alone && strings.HasPrefix(path, strings.TrimSuffix(link.Path, "/")+"/")) ||
			(link.Also != "" && strings.HasPrefix(path+"/", link.Also+"/"))
		if under && len(link.Path) > len(best) {
			best = link.Path
		}
	}
	return best
}
