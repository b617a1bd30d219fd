package dashboard_test

import (
	"net/http"
	"strings"
	"testing"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/report"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/web"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/workflow/booking"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const hostile = `"><script>x()</script><u>`

// trading returns a site at noon on 8 March. One order was served on each of the two days before last, and two on
// the last. The latest, in a category of its own, was refunded in part today.
func trading(t *testing.T) (*webtest.World, actor.Actor) {
	config := dbtest.SQLite(t)
	config.Scratch = true
	w := webtest.Of(t, apptest.Open(t, app.Config{DB: config}))
	finance := w.Account(actor.Finance, "财务")
	item, repair := w.AddService(hostile, 1000*money.Yuan)
	w.EditProvider(w.TheWorker, func(p *provider.NewProvider) { p.Skills = append(p.Skills, item) })
	var o id.Order
	for i, service := range []id.Service{w.Service, w.Service, w.Service, repair} {
		o = w.Book(w.TheCustomer, w.On(min(i, 2), []string{"09:00", "15:00"}[i%2]), 2, apptest.Of(service))
		w.Grab(w.TheWorker, o)
		w.Serve(w.TheWorker, o)
		w.Done(w.Booking.Rate(t.Context(), w.TheCustomer.Actor, o, int64(5-i), ""))
	}
	w.Advance(w.On(3, "12:00"))
	w.Must(w.Reports.CatchUp(t.Context()))
	w.Done(w.Booking.Refund(t.Context(), finance, o, booking.Part{Amount: 1990, Reason: "迟到"}, ""))
	w.Advance(w.Clock.Now())
	return w, finance
}

func TestThePageSaysWhenThereIsNothingOrTheQueryIsBad(t *testing.T) {
	w := webtest.New(t)
	finance := w.Account(actor.Finance, "财务")
	w.Get(finance, "/console/dashboard").Expect(t, http.StatusOK, "都没有订单或收支", `value="2027-02-04"`, "from=2027-02-01&amp;through=2027-02-28")
	w.Get(finance, "/console/dashboard?from=2020-01-01").Expect(t, http.StatusUnprocessableEntity, "开始日期：请选择 1 至 365 天", "2020-01-01")
	w.Get(finance, "/console/dashboard?city_id=x").Expect(t, http.StatusUnprocessableEntity, "城市")
	w.Get(finance, "/console/dashboard?by=week").Expect(t, http.StatusUnprocessableEntity)
	w.Get(w.Dispatcher, "/console/dashboard").Expect(t, http.StatusForbidden)
}

func TestEveryFigureCanBeChartedAtEveryGrain(t *testing.T) {
	w, finance := trading(t)
	for query, texts := range map[string][]string{
		"from=2027-03-08&money=net_money_in":      {"<title>2027-03-08 12:00：−¥19.90", `y="99.01%" height="0.99%"`, "by=hour&amp;first_day=2027-03-08"},
		"from=2027-03-07&through=2027-03-07":      {"¥2,080.10", "▲ 1980.1%", "<title>2027-03-07 17:00：¥1,980.10（上期 ¥100.00）"},
		"from=2027-03-05&by=hour&workers=worked":  {"<title>2027-03-06 15:00：1.0 小时", ">03-07<"},
		"from=2026-03-09&by=hour&orders=nonsense": {"把每天的同一小时相加", "<title>11:00：¥200.00", "by=hour_of_day&amp;first_day=2026-03-09"},
		"from=2026-03-09&ratings=low_ratings":     {"<title>2027-03-07：1（上期 0）"},
	} {
		got := w.Get(finance, "/console/dashboard?"+query)
		got.Expect(t, http.StatusOK, texts...)
		if strings.Contains(got.Body, "NaN") || strings.Contains(got.Body, "Inf%") {
			t.Errorf("%s has a number that is none", query)
		}
	}
	body := w.Get(finance, "/console/dashboard").Body
	for _, figure := range report.Figures {
		if !strings.Contains(body, `id="figure-`+string(figure.Name)+`"`) {
			t.Errorf("the page lacks %s", figure.Name)
		}
	}
}

func TestTheOwnerReadsNarrowsAndRebuilds(t *testing.T) {
	w, finance := trading(t)
	w.AddCity(hostile)
	w.Mount(web.Options{Demo: &web.Demo{Staff: finance.Account}})
	b := w.Enter(page.Console, browsertest.Size{Width: 1440, Height: 1900})
	b.Follow(`.sidebar a[href="/console/dashboard"]`)
	b.See("#headline", "¥2,280.10", "75%", "3.50")
	b.See("#cities", "杭州", hostile)
	b.Click("#figure-refunds summary")
	b.See("#figure-refunds", "¥19.90", "已从营业额中减去")
	b.Follow("#figure-refunds a")
	b.Follow("#dashboard .tabs a:nth-child(3)")
	b.Click("#numbers summary")
	b.See("#numbers", "售后退款", "2027-03-07", "¥19.90")
	b.ScreenshotInEachLanguage("dashboard")

	b.Follow("#categories a")
	b.See("#categories", hostile)
	b.See("#headline", "¥1,980.10")
	b.Click("#rebuild summary")
	b.Confirm("#rebuild button")
	b.See("main", "已开始重算", "还有 3 天等待重算", "¥1,980.10")
	b.Resize(browsertest.Phone)
	b.Screenshot("dashboard-phone")

	b.Follow("#language")
	b.AsPrinted()
	// A real year's sums are wider than these.
	browsertest.Eval[bool](b, `[...document.querySelectorAll(".dashboard-table td")].filter(e => e.innerText[0] === "¥").every(e => e.innerText = "¥12,345,678.90")`)
	b.Screenshot("dashboard-printed")
	if browsertest.Eval[bool](b, `[...document.querySelectorAll(".dashboard-table .table-frame")].some(e => e.scrollWidth > e.clientWidth)`) {
		t.Error("on paper, a table loses its last columns")
	}
}
