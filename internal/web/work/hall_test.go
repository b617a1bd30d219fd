package work_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/workflow/dispatch"
)

func card(o id.Order) string { return "#order-" + o.String() }

func expectListed(b *browsertest.Browser, orders ...id.Order) {
	cards := make([]string, len(orders))
	for i, o := range orders {
		cards[i] = card(o)
	}
	b.Wait(`[...document.querySelectorAll("[id^=order-]")].map(e => "#" + e.id).join() === "` + strings.Join(cards, ",") + `"`)
}

func expectNothingPersonal(t *testing.T, b *browsertest.Browser) {
	t.Helper()
	html := browsertest.Eval[string](b, "document.documentElement.outerHTML")
	for _, secret := range []string{apptest.Door, apptest.Phone, "测试客户"} {
		if strings.Contains(html, secret) {
			t.Errorf("%s holds %s", b.Path(), secret)
		}
	}
}

// seeOffer waits until the countdown runs and the answers can be pressed.
func seeOffer(b *browsertest.Browser, offered dispatch.Proposal, texts ...string) {
	b.See("#offer-"+offered.Offer.String(), texts...)
	b.Wait(`/^[01]:\d\d$/.test(document.querySelector(".offer [role=timer]").textContent)`)
	b.Wait(`getComputedStyle(document.querySelector(".offer-answers")).pointerEvents !== "none"`)
}

func handOver(w *webtest.World, how catalog.Handover) {
	w.Configure(func(s *catalog.Settings) { s.Mode, s.Handover = catalog.Auto, how })
}

func TestAWorkerSortsAndFiltersTheHallAndGrabs(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	soon, near := w.Book(w.TheCustomer, w.At("07:30"), 1), w.Book(w.Customer(2.5), w.At("10:00"), 2)
	w.Clock.Advance(time.Minute)
	far := w.Book(w.Customer(6), w.At("14:00"), 3)
	b := w.Enter(page.Worker, browsertest.Phone)
	b.See("#tab-instant[aria-current]", "即时单", "1")
	expectListed(b, soon)
	b.Follow("#tab-reserved")
	expectListed(b, near, far)
	b.See(card(near), "日常保洁", "¥80", "今天 10:00", apptest.Area, "离家 0.5 公里")
	expectNothingPersonal(t, b)
	b.Screenshot("hall-worker")

	filter := func(field, value string) {
		b.Click("#filters summary")
		b.Fill(field, value)
		b.Screenshot("hall-worker-filters")
		b.Follow("#apply")
	}
	filter("#field-sort", "newest")
	expectListed(b, far, near)
	filter("#field-within_km", "3")
	expectListed(b, near)
	b.See("#filters summary", "最新发布", "3 公里内")
	filter("#field-q", "滨江")
	b.See(".empty", "没有符合条件的订单")
	b.Follow("#clear")
	expectListed(b, far, near)

	b.Wait(webtest.Connected)
	browsertest.Eval[bool](b, "window.stayed = true")
	w.Grab(w.TheAgency, far)
	expectListed(b, near)
	b.Wait("window.stayed")
	b.Confirm(card(near) + " button")
	b.See("main", "抢单成功", apptest.Door, apptest.Phone)
	if job := w.Expect(near, order.Assigned).Job; job.ProviderID != w.TheWorker.Provider {
		t.Errorf("the job is %+v", job)
	}

	b.Visit("/worker")
	b.Wait(webtest.Connected)
	w.Must(w.Dispatch.Suspend(t.Context(), w.Dispatcher, w.TheWorker.Provider, w.At("09:00"), "多次迟到"))
	b.See("#blocked", "今天 09:00")
	b.Gone("#share")
	b.Screenshot("hall-worker-blocked")
	b.Follow("#see-conduct")
	b.See("#conduct", "今天 09:00")
	b.Screenshot("hall-worker-conduct")
}

func TestAWorkerSharesTheirPositionRejectsOneOfferAndAcceptsAnother(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	handOver(w, catalog.ByOffer)
	b := w.Enter(page.Worker, browsertest.Phone)
	b.Wait(webtest.Connected)
	b.See("#share input:enabled")
	b.Wait(`navigator.geolocation.getCurrentPosition = (_, failed) => failed({code: 1, PERMISSION_DENIED: 1})`)
	b.Click("#share input")
	b.See("#share:not(:has(:checked))", "无法定位")
	b.Wait(`navigator.geolocation.getCurrentPosition = (found) => found({coords: {longitude: 120.16, latitude: 30.276}})`)
	b.Click("#share input")
	b.See("#share:has(:checked)", "06:00 已更新")
	if n := dbtest.Int(t, w.DB, "SELECT count(*) FROM providers WHERE seen_lng BETWEEN 120.164 AND 120.166"); n != 1 {
		t.Error("the position was not kept in GCJ-02")
	}

	unwanted := w.Book(w.TheCustomer, w.At("07:30"), 1)
	seeOffer(b, w.Offer(w.TheWorker), "有一单派给您", "¥40", "今天 07:30", apptest.Area)
	expectNothingPersonal(t, b)
	b.Screenshot("offer-worker")
	b.Click("#share input")
	b.Click("#reject summary")
	b.Screenshot("offer-worker-reject")
	b.Follow(`#reject [value="bad_time"]`)
	b.See("main", "已拒绝")
	b.Gone(".offer")
	if n := dbtest.Int(t, w.DB, "SELECT count(*) FROM offers WHERE order_id = $1 AND reason = 'bad_time'", unwanted); n != 1 {
		t.Error("the reason was not kept")
	}

	b.Follow("#language")
	b.Visit("/worker/jobs")
	b.Wait(webtest.Connected)
	wanted := w.Book(w.TheCustomer, w.At("08:00"), 2)
	seeOffer(b, w.Offer(w.TheWorker), "An offer for you", "¥80")
	b.Screenshot("offer-worker-en")
	b.Follow("#accept")
	b.See("main", "The job is yours", apptest.Door)
	if job := w.Expect(wanted, order.Assigned).Job; job.ProviderID != w.TheWorker.Provider {
		t.Errorf("the job is %+v", job)
	}
}

func TestAJobAssignedOutrightAppearsAmongTheWorkersJobs(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	handOver(w, catalog.Outright)
	b := w.Enter(page.Worker, browsertest.Phone)
	b.Visit("/worker/jobs")
	b.See(".empty", "还没有服务单")
	b.See("main", "去抢单")
	b.Wait(webtest.Connected)
	o := w.Book(w.TheCustomer, w.At("07:30"), 1)
	w.Advance(w.Clock.Now())
	job := "#job-" + w.Expect(o, order.Assigned).Job.ID.String()
	b.See(job, "今天 07:30", "¥40")
	b.Gone(".offer")
	b.Follow(job)
	b.See("#job", apptest.Door)
}

func TestAnAgencyGrabsAndAcceptsAnOffer(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	neighbour := w.Customer(-5)
	near, far := w.Book(neighbour, w.At("10:00"), 2), w.Book(w.TheCustomer, w.At("14:00"), 3)
	b := w.Enter(page.Agency, browsertest.Desk)
	b.See("#tab-reserved[aria-current]", "2") // the tab that has orders
	expectListed(b, near, far)
	b.Wait(webtest.Connected)

	handOver(w, catalog.ByOffer)
	offered := w.Book(neighbour, w.At("07:30"), 1)
	seeOffer(b, w.Offer(w.TheAgency), "¥40")
	expectNothingPersonal(t, b)
	b.Screenshot("hall-agency")
	b.Follow("#accept")
	b.See("#job", apptest.Door)

	b.Visit("/agency")
	b.Fill("#field-within_km", "3")
	b.Follow("#apply")
	expectListed(b, near)
	b.Confirm(card(near) + " button")
	for _, o := range []id.Order{offered, near} {
		if job := w.Expect(o, order.Assigned).Job; job.ProviderID != w.TheAgency.Provider {
			t.Errorf("the job is %+v", job)
		}
	}
	w.Must(w.Dispatch.Suspend(t.Context(), w.Dispatcher, w.TheAgency.Provider, w.At("09:00"), "多次迟到"))
	b.Visit("/agency")
	b.See(".notice", "今天 09:00")
	b.Screenshot("hall-agency-blocked")
}

func TestARefusedAnswerLeadsBackOnlyToTheProvidersOwnPages(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	handOver(w, catalog.ByOffer)
	o := w.Book(w.TheCustomer, w.At("07:30"), 1)
	offered := w.Offer(w.TheWorker)
	w.Clock.AdvanceTo(offered.ExpiresAt)
	for back, want := range map[string]string{
		"/worker/jobs?show=week": "/worker/jobs?show=week", "": "/worker", "/worker/../console": "/worker", "//elsewhere.invalid/": "/worker",
	} {
		got := w.Post(w.TheWorker, "/worker/offers/"+offered.Offer.String()+"/accept", url.Values{"back": {back}})
		if got.Location != want {
			t.Errorf("from %q, got %d to %q", back, got.Status, got.Location)
		}
	}
	w.Expect(o, order.Dispatching)
}

func TestAFreezeWithNoEndNamesNoDate(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.Write(func(ctx context.Context, tx *db.Tx) error {
		locked, err := provider.Lock(ctx, tx, provider.Ref{City: w.TheWorker.City, ID: w.TheWorker.Provider})
		if err != nil {
			return err
		}
		return locked.Suspend(ctx, tx, provider.UntilLifted)
	})
	for _, path := range []string{"/worker", "/worker/jobs/ratings"} {
		w.Get(w.TheWorker, path).Expect(t, http.StatusOK, "平台已暂停您接单")
	}
}

func TestTheHallRefusesABadFilter(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	for _, query := range []string{"tab=soon", "sort=best", "within_km=near", "within_km=NaN", "service_id=x", "after=x"} {
		for home, who := range map[string]actor.Actor{"/worker": w.TheWorker, "/agency": w.TheAgency} {
			if got := w.Get(who, home+"?"+query); got.Status != http.StatusUnprocessableEntity {
				t.Errorf("%s?%s gave %d", home, query, got.Status)
			}
		}
	}
}

func TestACardThatIsKeptReadyFollowsItsReaderAndTheDay(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.Book(w.TheCustomer, w.At("15:00").Add(24*time.Hour), 2)
	w.Get(w.TheWorker, "/worker").Expect(t, http.StatusOK, "明天 15:00", " 1 公里", `name="back" value="/worker"`)
	w.Get(w.Worker("乙", 4), "/worker").Expect(t, http.StatusOK, " 3 公里")
	w.Get(w.TheWorker, "/worker?sort=newest").Expect(t, http.StatusOK, `name="back" value="/worker?sort=newest"`)
	w.Clock.Advance(24 * time.Hour)
	w.Get(w.TheWorker, "/worker").Expect(t, http.StatusOK, "今天 15:00")
}

func TestFiltersThatAreKeptReadyFollowTheirReader(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	windows, _ := w.AddService("擦窗", 50*money.Yuan)
	glazier := w.Worker("乙", 1, func(p *provider.NewProvider) { p.Skills = []id.Item{windows} })
	for who, skill := range map[*actor.Actor]string{&w.TheWorker: "日常保洁", &glazier: "擦窗"} {
		w.Get(*who, "/worker").Expect(t, http.StatusOK, ">"+skill+"</option>")
	}
	for _, keyword := range []string{"滨江", "西湖"} {
		w.Get(glazier, "/worker?q="+url.QueryEscape(keyword)).Expect(t, http.StatusOK, `name="q" value="`+keyword+`"`)
	}
}
