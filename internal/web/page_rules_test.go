package web_test

import (
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"testing"

	"shangmen/internal/base/actor"
	"shangmen/internal/infra/journal"
)

// checkSecurityTabs holds each security page to marking the link that leads to it. The console's has none.
func checkSecurityTabs(t *testing.T, pages []sight) {
	want := map[string]string{"/security": "/me", "/worker/security": "/worker/profile", "/agency/security": "/agency/profile", "/console/security": ""}
	got := map[string]string{}
	for _, s := range pages {
		if _, listed := want[s.address]; !listed || s.status != http.StatusOK {
			continue
		}
		got[s.address] = ""
		for link := range s.all("a") {
			if link.attribute("aria-current") == "page" {
				got[s.address] = link.attribute("href")
			}
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("the security pages mark %v", got)
	}
}

// programsWord matches a detail that has a word with an underscore, or a name=value.
var programsWord = regexp.MustCompile(`log-detail">[^<]*[a-z][_=][^<]*`)

func checkAuditLog(t *testing.T, busy *tour) {
	admin := busy.Account(actor.Admin, "管理员")
	for _, action := range journal.Actions() {
		if raw := programsWord.FindString(busy.get(admin, "/console/audit-log?action="+string(action)).whole); raw != "" {
			t.Errorf("%s is shown as %s", action, raw)
		}
	}
}

var (
	stepShown      = regexp.MustCompile(`(?s)id="step-\w+".*?<b>(.*?)</b>`)
	stepDocumented = regexp.MustCompile(`(?m)^\| \d+ \| (.*?)(?: \(can wait\))? \|`)
)

func checkSteps(t *testing.T, firm *tour) {
	manual, err := os.ReadFile("../../docs/getting-started.md")
	firm.Must(err)
	shown := stepShown.FindAllStringSubmatch(firm.get(firm.Account(actor.Admin, "管理员"), "/console/start").whole, -1)
	documented := stepDocumented.FindAllStringSubmatch(string(manual), -1)
	if len(shown) == 0 || !slices.EqualFunc(shown, documented, func(a, b []string) bool { return a[1] == b[1] }) {
		t.Errorf("the page's %d steps are not the manual's %q", len(shown), documented)
	}
}
