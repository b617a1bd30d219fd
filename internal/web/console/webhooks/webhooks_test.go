package webhooks_test

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/gateway/standin"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/locale"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/infra/webhook"
	"shangmen/internal/web"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func world(t *testing.T) (*webtest.World, actor.Actor) {
	w := webtest.Of(t, apptest.Open(t, app.Config{DB: dbtest.SQLite(t), WebhookNetworks: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}))
	admin := w.Account(actor.Admin, "测试管理员")
	w.Mount(web.Options{Demo: &web.Demo{Customer: w.TheCustomer.Account, Worker: w.TheWorker.Account, Agency: w.TheAgency.Account, Staff: admin.Account}})
	return w, admin
}

func TestEveryOutcomeHasWords(t *testing.T) {
	for _, outcome := range webhook.Outcomes {
		if key := locale.Key("webhooks.outcome." + outcome); !locale.Chinese.Has(key) {
			t.Errorf("%s is missing", key)
		}
	}
}

func TestReloadingTheSecretAddsNoSecondEndpoint(t *testing.T) {
	w, admin := world(t)
	form := url.Values{"url": {"http://127.0.0.1/<i>"}, "audience": {"orders"}, "key": {"once"}}
	for range 2 {
		w.Post(admin, "/console/webhooks/new", form).Expect(t, http.StatusOK, "whsec_", "&lt;i&gt;")
	}
	endpoints, err := w.Webhooks.Endpoints(t.Context(), admin)
	if err != nil || len(endpoints) != 1 {
		t.Fatalf("there are %d endpoints (%v)", len(endpoints), err)
	}
	if again := w.Get(admin, "/console/webhooks/endpoints/"+endpoints[0].ID.String()+"/secret"); again.Status != http.StatusOK || strings.Contains(again.Body, "whsec_") {
		t.Errorf("coming back gave status %d, or showed the secret", again.Status)
	}
}

func TestAnAdministratorSetsUpAndMendsAnEndpoint(t *testing.T) {
	w, _ := world(t)
	receiver := standin.Start(t, http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) { _, _ = reply.Write([]byte("<b>ok</b>")) }))
	receiver.SetDown(true)
	b := w.Enter(page.Console, browsertest.Desk)
	// A laptop of 768 pixels has this much left inside its browser.
	b.Resize(browsertest.Size{Width: 1366, Height: 640})
	b.Wait(`(bar => bar.scrollHeight === bar.clientHeight)(document.querySelector(".sidebar"))`)
	b.Click("#setup summary")
	b.Follow(`.sidebar a[href="/console/webhooks"]`)
	b.Wait(`document.querySelector("#setup[open] [aria-current]").getBoundingClientRect().bottom <= innerHeight + 1`)
	b.Resize(browsertest.Desk)
	b.See(".empty", "还没有接收端")
	b.Screenshot("webhooks-empty")

	b.Follow("#add")
	b.Fill("#field-url", "ftp://127.0.0.1/hooks")
	b.Click(`[value="order.paid"]`)
	b.Follow("#endpoint button")
	b.See("#help-url", "http 或 https")
	b.Screenshot("webhooks-new")
	b.Fill("#field-url", receiver.URL()+"/hooks")
	b.Follow("#endpoint button")
	first := b.Text("#secret")
	b.Screenshot("webhooks-secret")
	b.Follow("#kept")
	b.Wait(`document.querySelector('[value="order.paid"]').checked`)

	b.Follow("#test")
	b.Wait(webtest.Connected)
	w.Advance(w.DB.Now())
	b.See("#attempts", "HTTP 503")
	receiver.SetDown(false)
	b.Follow("#redeliver")
	w.Advance(w.DB.Now())
	b.See("#attempts", "HTTP 200", "<b>ok</b>")
	b.Screenshot("webhooks-delivery")

	b.Follow("#to-endpoint")
	b.Confirm("#rotate")
	if second := b.Text("#secret"); second == first || !strings.HasPrefix(second, "whsec_") {
		t.Errorf("the secret went from %s to %s", first, second)
	}
	b.Follow("#kept")
	b.Click(`[value="refund.succeeded"]`)
	b.Follow("#endpoint button")
	b.Confirm("#disable")
	b.Follow("#enable")
	b.See("#standing", "已启用", "旧密钥有效至")
	b.Screenshot("webhooks-endpoint")

	receiver.SetDown(true)
	b.Follow("#test")
	w.Advance(w.DB.Now())
	b.Visit("/console/webhooks/deliveries")
	b.Screenshot("webhooks-log")
	b.Fill("#filters [name=status]", "delivered")
	b.Follow("#filters button")
	b.Wait(`document.querySelectorAll("tbody tr").length === 1`)
	b.Visit("/console/webhooks")
	b.Follow("#language")
	b.See("tbody tr", "order.paid, refund.succeeded", "Failing")
	b.Screenshot("webhooks-list-en")
	b.Follow("[data-row]")
	b.Resize(browsertest.Phone)
	b.See("#standing", "Failing since")
	b.Screenshot("webhooks-endpoint-phone")
	b.Confirm("#delete")
	b.See(".empty", "No endpoints yet")
}
