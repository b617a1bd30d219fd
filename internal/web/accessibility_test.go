package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shangmen/internal/domain/order"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
)

// notPages matches the routes that send only a file, a stream or part of a page, that lead elsewhere, or that repeat another's page.
var notPages = regexp.MustCompile(`/(events|\{file\}|file|clock|enter|book|wechat|wechat/return|hand-over|bulk/links|billing/customers|key|secret)$`)

func TestEveryPageAndForm(t *testing.T) {
	t.Parallel()
	tours := []*tour{tourBusyFirm(t), tourNewFirm(t), tourBareFirm(t)}
	var pages []sight
	answered := map[string]bool{}
	for _, tour := range tours {
		pages = append(pages, tour.pages...)
		maps.Copy(answered, tour.answered)
	}
	for _, route := range tours[0].site.Routes() {
		if route.Method == http.MethodGet && !answered["GET "+route.Path] && !notPages.MatchString(route.Path) {
			t.Errorf("no tour reaches %s, so nothing checks it", route.Path)
		}
	}
	t.Logf("the tours saw %d pages", len(pages))
	t.Run("asks before money moves", func(t *testing.T) { checkMoneyForms(t, pages) })
	t.Run("marks where the reader is", func(t *testing.T) { checkSecurityTabs(t, pages) })
	t.Run("words the audit log", func(t *testing.T) { checkAuditLog(t, tours[0]) })
	t.Run("has the manual's steps", func(t *testing.T) { checkSteps(t, tours[1]) })
	t.Run("is accessible", func(t *testing.T) { checkAccessibility(t, tours[0].site, distinct(pages)) })
}

// distinct keeps the first page of each route, and any other with a kind of element that none before it had.
func distinct(pages []sight) []sight {
	seen := map[string]bool{}
	return slices.DeleteFunc(pages, func(s sight) bool {
		known := len(seen)
		if s.status == http.StatusOK {
			seen[s.route] = true
		}
		for e := range s.all() {
			seen[e.Data+"."+e.attribute("class")] = true
		}
		return len(seen) == known
	})
}

// dropRepeats keeps two of any rows, links or choices that differ only in their words, since
// axe-core's time goes with the number of elements.
const dropRepeats = `[...document.body.querySelectorAll(":has(> :nth-child(3)):not(tr, dl)")].reverse().every(parent => {
	const met = new Map();
	for (const child of [...parent.children]) {
		const shape = child.outerHTML.replace(/(?<! class)="[^"]+"/g, "").replace(/>[^<]*[^<\s][^<]*/g, ">words");
		if (met.set(shape, (met.get(shape) ?? 0) + 1).get(shape) > 2) child.remove();
	}
	return true;
})`

var notInNames = regexp.MustCompile(`\W+`)

func checkAccessibility(t *testing.T, site *page.Site, pages []sight) {
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	b := browsertest.Open(t, server.URL, browsertest.Desk)
	b.Visit("/welcome")
	for i, s := range pages {
		name := fmt.Sprintf("tour-%03d%s", i, notInNames.ReplaceAllString(strings.TrimLeft(s.route, "GETPOS"), "-"))
		sizes := []browsertest.Size{browsertest.Phone, browsertest.Desk}
		if strings.Contains(s.whole, `<body class="phone">`) {
			sizes = sizes[:1]
		}
		b.Show(s.whole)
		for _, size := range sizes {
			b.Resize(size)
			if browsertest.Eval[bool](b, `[document.documentElement, document.querySelector("main")].some(e => e.scrollWidth > e.clientWidth)`) {
				t.Errorf("%s is wider than a screen of %d pixels", s, size.Width)
			}
			b.Screenshot(fmt.Sprint(name, size.Width))
		}
		browsertest.Eval[bool](b, dropRepeats)
		b.CheckAccessibility(s.String())
	}
	t.Logf("checked %d pages", len(pages))
}

// The tour runs no script, and is not of the demo.
func TestWhatScriptsAndTheDemoAddIsAccessible(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	o := w.Book(w.TheCustomer, w.At("12:00"), 1)
	b := browsertest.Open(t, w.URL, browsertest.Desk)
	b.Visit("/welcome")
	b.CheckAccessibility("the demo's entrance")
	b.Follow("#enter-console")
	b.Click(row(o))
	b.See(".panel", o.String())
	b.CheckAccessibility("the board with an order open")
	b.Visit("/console/orders/" + o.String() + "/cancel")
	b.Fill("#field-yuan", "12.5")
	b.Fill("#field-reason", "客户改期")
	b.Click("#submit")
	b.See("#confirm", "已付的 ¥50", "保留的取消费", "¥12.5", "客户改期")
	b.CheckAccessibility("a question")
	b.Press("\r") // the safe answer has the focus
	b.Wait(`!document.querySelector("#confirm[open]") && document.activeElement.id === "submit"`)
	w.Expect(o, order.Dispatching)

	b.Resize(browsertest.Phone)
	b.Click("#menu summary")
	b.CheckAccessibility("the menu on a phone")
	b.Follow(`.sidebar [href="/console/desk"]`)

	b.Show(`<html lang="en"><title>Faults</title><main><h1>Faults</h1><input><button></button><p class="sidebar muted"><span class="muted">Dim</span></p></main>`)
	var broken []string
	for _, v := range b.Violations() {
		broken = append(broken, v.Rule)
	}
	for _, rule := range []string{"label", "button-name", "color-contrast"} {
		if !slices.Contains(broken, rule) {
			t.Errorf("a page that breaks %s is found to break only %q", rule, broken)
		}
	}
}
