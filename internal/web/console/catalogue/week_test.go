package catalogue_test

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"shangmen/internal/base/actor"
	"shangmen/internal/web"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
)

func TestTheWeeksSettingsAreSaved(t *testing.T) {
	w := webtest.New(t)
	admin, path := w.Account(actor.Admin, "管理员"), "/console/cities/"+w.City.ID.String()+"/settings"
	form := url.Values{"mode": {"manual"}, "handover": {"offer"}, "strategy": {string(w.City.Settings.Strategy)}, "beyond_capacity": {"false"}}
	for _, input := range regexp.MustCompile(`value="([^"]*)"[^>]* id="field-(\w+)"`).FindAllStringSubmatch(w.Get(admin, path).Body, -1) {
		form.Set(input[2], input[1])
	}
	form.Set("nobody_home_fen", "12.5")
	form.Set("parts_share_percent", "101")
	w.Post(admin, path, form).Expect(t, http.StatusUnprocessableEntity, "配件分成（%）：", `value="false" selected`)
	form.Set("parts_share_percent", "80")
	w.Post(admin, path, form).Expect(t, http.StatusSeeOther)
	if got, err := w.Catalog.City(t.Context(), w.City.ID); err != nil || got.Settings.BeyondCapacity || got.Settings.NobodyHomeFen != 1250 || got.Settings.PartsSharePercent != 80 {
		t.Errorf("got %+v: %v", got.Settings, err)
	}
}

func TestAnItemKeepsItsCrewAndCallOut(t *testing.T) {
	w := webtest.New(t)
	admin, path := w.Account(actor.Admin, "管理员"), "/console/catalogue/items/"+w.Item.String()
	w.Mount(web.Options{Demo: &web.Demo{Customer: w.TheCustomer.Account, Worker: w.TheWorker.Account, Agency: w.TheAgency.Account, Staff: admin.Account}})
	b := w.Enter(page.Console, browsertest.Desk)
	b.Visit(path)
	b.Fill("#field-crew_size", "21")
	b.Click("#field-call_out")
	b.Follow("#item button")
	b.See("#help-crew_size", "20")
	b.Fill("#field-crew_size", "3")
	b.Follow("#item button")
	b.Visit(path)
	b.Screenshot("item-crew")
	b.Follow("#item button")
	b.See("#item-"+w.Item.String(), "3 人同时上门", "上门费")
	b.Visit("/console/cities/" + w.City.ID.String() + "/settings")
	b.Click("#field-last_reminder_minutes")
	b.Screenshot("city-settings-week")
}
