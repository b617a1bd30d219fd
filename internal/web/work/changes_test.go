package work_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/domain/provider"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/roster"
)

func begin(w *webtest.World, who actor.Actor, o id.Order) {
	w.Advance(w.Order(o).Job.StartAt)
	w.Done(w.Booking.Start(w.T.Context(), who, o, booking.Report{}))
}

func lastExtra(w *webtest.World, o id.Order) order.Extra {
	extras, err := w.Order(o).Extras(w.T.Context(), w.DB.Reader())
	w.Must(err)
	return extras[len(extras)-1]
}

func TestExtrasGoFromProposalToPaid(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	job, next := w.Book(w.TheCustomer, w.At("09:00"), 2), w.Book(w.TheCustomer, w.At("12:00"), 1)
	w.Grab(w.TheWorker, job)
	w.Grab(w.TheWorker, next)
	begin(w, w.TheWorker, job)
	part := func(n, field string) string { return `[name="parts[` + n + `].` + field + `"]` }
	approve := func() {
		w.Done(w.Booking.AnswerExtra(t.Context(), w.TheCustomer.Actor, job, lastExtra(w, job).ID, order.ExtraApproved))
	}

	b := w.Enter(page.Worker, browsertest.Phone)
	b.Visit("/worker/jobs/" + job.String())
	b.Gone("#collect")
	b.ScreenshotInEachLanguage("extras-job")
	b.Follow("#propose")
	b.See("#field-minutes", "30 分钟 · ¥25", "2 小时 · ¥100")
	b.ScreenshotInEachLanguage("extras-form")
	b.Fill("#field-minutes", "120")
	b.Follow("#add-part")
	b.Fill(part("0", "name"), "除油剂")
	b.Fill(part("0", "unit_price_fen"), "12.5")
	b.Fill(part("0", "quantity"), "2")
	b.Follow("#add-part")
	b.Fill(part("1", "name"), "滤网")
	b.Follow("#propose")
	b.See("#part-2 .field-error")
	b.Screenshot("extras-parts")
	b.Fill(part("1", "unit_price_fen"), "30")
	b.Follow("#propose")
	b.See("#help-minutes", next.String(), "12:00", "时间冲突")
	b.Screenshot("extras-clash")
	b.Fill("#field-minutes", "30")
	b.Follow("#propose")
	b.See("#extras", "等客户确认", "¥80", "加时 30 分钟", "除油剂 × 2", "滤网 × 1")
	b.ScreenshotInEachLanguage("extras-waiting")

	b.Wait(webtest.Connected)
	approve()
	b.See("#extras", "客户已同意")
	b.See("#collect", "¥80")
	b.See("#job", "09:00–11:30", "¥155")
	b.ScreenshotInEachLanguage("extras-owing")
	b.Click("#collect-now summary")
	b.Follow("#offer-link")
	b.Wait(webtest.Connected)
	w.Post(actor.Actor{}, strings.TrimPrefix(b.Text("#pay-link"), w.URL), url.Values{"channel": {"sandbox"}}).Expect(t, http.StatusSeeOther)
	b.See("#settled", "已结清")
	b.Gone("#collect")

	quote := func(yuan string) {
		b.Follow("#propose")
		b.Fill("#field-labour_fen", yuan)
		b.Follow("#propose")
	}
	quote("200")
	b.Confirm("#withdraw")
	b.See("#extras", "已撤回", "¥200")
	quote("20")
	approve()
	b.See("#collect", "¥20")
	b.Click("#collect-now summary")
	b.Confirm("#receive button")
	b.See("#settled")
	b.ScreenshotInEachLanguage("extras-paid")
	if got := w.Order(job); got.PaidFen != 200*money.Yuan || got.OwingFen() != 0 {
		t.Errorf("%s is paid and %s owing", got.PaidFen, got.OwingFen())
	}
}

func TestACallOutIsQuotedOnceAndBlankPartsAreDropped(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.EditItem("日常保洁", func(i *catalog.NewItem) { i.CallOut = true })
	job := w.Book(w.TheCustomer, w.At("09:00"), 1)
	w.Grab(w.TheWorker, job)
	path := "/worker/jobs/" + job.String() + "/extras"
	w.Get(w.TheWorker, path).Expect(t, http.StatusSeeOther)
	begin(w, w.TheWorker, job)

	w.Get(w.TheWorker, path).Expect(t, http.StatusOK, "工费报价", ">30 分钟</option>")
	w.Post(w.TheWorker, path, url.Values{"minutes": {"0"}}).Expect(t, http.StatusUnprocessableEntity, "请填写加时、工费或配件")
	form := url.Values{"key": {"k"}, "minutes": {"60"}, "parts[0].quantity": {"1"}, "parts[1].name": {"阀门"}, "parts[1].quantity": {"0"}, "parts[1].unit_price_fen": {"45"}}
	w.Post(w.TheWorker, path, form).Expect(t, http.StatusUnprocessableEntity, `id="help-parts[0].quantity" class="field-error"`, `value="阀门"`)
	form.Set("parts[1].quantity", "1")
	w.Post(w.TheWorker, path, form).Expect(t, http.StatusUnprocessableEntity, `id="help-labour_fen" class="field-error"`)
	form.Set("labour_fen", "120")
	for range 2 {
		w.Post(w.TheWorker, path, form).Expect(t, http.StatusSeeOther)
	}
	extras, err := w.Order(job).Extras(t.Context(), w.DB.Reader())
	if w.Must(err); len(extras) != 1 || len(extras[0].Parts) != 1 || extras[0].Total() != 165*money.Yuan {
		t.Errorf("the proposals are %v", extras)
	}
}

func TestAWorkerGivesBackFindsNobodyHomeAndBooksAReturn(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	vain, half, unwanted := w.Book(w.TheCustomer, w.At("07:30"), 1), w.Book(w.TheCustomer, w.At("10:00"), 2), w.Book(w.TheCustomer, w.At("15:00"), 1)
	for _, o := range []id.Order{vain, half, unwanted} {
		w.Grab(w.TheWorker, o)
	}
	b := w.Enter(page.Worker, browsertest.Phone)
	b.Visit("/worker/jobs/" + unwanted.String())
	b.See("#give-back", "今天 13:00 前可退", "还可免责退单 2 次")
	b.ScreenshotInEachLanguage("give-job")
	b.Follow("#give-back")
	b.ScreenshotInEachLanguage("give-form")
	b.Click(`[value="too_far"]`)
	b.Confirm("#give-back button")
	b.See(".notice", "已退单")
	w.Expect(unwanted, order.Dispatching)

	w.Advance(w.At("07:35"))
	b.Visit("/worker/jobs/" + vain.String())
	b.See("#give-back-closed", "只能由客服处理")
	b.See("#nobody-home:not([href])", "07:45")
	b.ScreenshotInEachLanguage("nobody-wait")
	w.Advance(w.At("07:45"))
	b.Visit("/worker/jobs/" + vain.String())
	b.Follow("#nobody-home")
	b.See("#nobody-home", "¥30", "¥24")
	b.ScreenshotInEachLanguage("nobody-form")
	choosePhoto(b)
	b.Confirm("#nobody-home button")
	b.See("#in-vain", "¥30", "¥24")
	seePicture(b, "#photos-start")
	b.ScreenshotInEachLanguage("nobody-done")

	begin(w, w.TheWorker, half)
	b.Visit("/worker/jobs/" + half.String())
	b.Follow("#return")
	b.ScreenshotInEachLanguage("return-form")
	b.Fill("#field-reason", "等配件")
	b.Fill("#field-quantity", "1")
	b.Click(`[name="show_day"][value="2027-03-06"]`)
	b.Click(`[value="2027-03-06T09:00"]`)
	b.Follow("#book")
	b.See("#job", "二次上门 · 明天 09:00")
	w.Advance(w.Clock.Now())
	b.See(`[id^="follow-up"] a`)
	b.ScreenshotInEachLanguage("return-booked")
	b.Follow(`[id^="follow-up"] a`)
	b.See("#job", "明天 09:00–10:00", "二次上门", "等配件", half.String())
	b.ScreenshotInEachLanguage("return-job")
	b.Visit("/worker/jobs?show=week")
	b.See(".day-head", "2 单 · ¥104")
	b.ScreenshotInEachLanguage("return-week")
}

func TestGivingBackWarnsOfAPenaltyAndAfterTheCutOffIsForTheDesk(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.Configure(func(s *catalog.Settings) { s.FreeGiveBacks = 0 })
	soon, later := w.Book(w.TheCustomer, w.At("07:30"), 1), w.Book(w.TheCustomer, w.At("15:00"), 1)
	w.Grab(w.TheAgency, soon)
	w.Grab(w.TheAgency, later)
	path, excuse := "/agency/jobs/"+later.String()+"/give-back", url.Values{"reason": {"bad_time"}}
	w.Get(w.TheAgency, path).Expect(t, http.StatusOK, "这次退单会记一次违规")
	w.Post(w.TheAgency, path, url.Values{"note": {"排不开"}}).Expect(t, http.StatusUnprocessableEntity, `id="help-reason" class="field-error"`, `value="排不开"`)
	for range 2 {
		if got := w.Post(w.TheAgency, path, excuse); got.Location != "/agency/jobs" {
			t.Errorf("giving back gave %d and led to %q", got.Status, got.Location)
		}
	}
	w.Get(w.TheAgency, "/agency/jobs/ratings").Expect(t, http.StatusOK, "退单过多")
	if got := w.Post(w.TheAgency, "/agency/jobs/"+soon.String()+"/give-back", excuse); got.Location != "/agency/jobs/"+soon.String() {
		t.Errorf("giving back late led to %q", got.Location)
	}
	w.Expect(soon, order.Assigned)
	w.Post(w.Dispatcher, orderview.DeskPath(soon), url.Values{
		"action": {"withdraw"}, "reason": {"机构来电"}, "from_provider_id": {w.TheAgency.Provider.String()},
	}).Expect(t, http.StatusSeeOther)
	w.Expect(soon, order.Dispatching)
}

func TestARegularVisitIsMarked(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.Weekly(w.TheCustomer, time.Monday, 9*60, 2)
	shelf, err := w.Orders.Mine(t.Context(), w.TheCustomer.Actor, order.Shelf{}, paging.Request{})
	w.Must(err)
	visit := shelf.Items[0].ID
	w.Done(w.Booking.Pay(t.Context(), w.TheCustomer.Actor, visit, payment.InSandbox))
	w.Advance(w.Clock.Now())
	for _, path := range []string{"/worker/jobs", "/worker/jobs/" + visit.String()} {
		w.Get(w.TheWorker, path).Expect(t, http.StatusOK, ">定期服务<")
	}
}

func TestEachOfACrewSeesTheirOwnPayAndDamageAndTypedTextAsText(t *testing.T) {
	t.Parallel()
	const markup = `"><script>x()</script><u>`
	w := webtest.New(t)
	lead, hand := w.Worker(markup, 1), w.TheWorker
	deep := w.Book(w.TheCustomer, w.At("09:00"), 3, apptest.Of(w.AddCrewService(2, lead, hand)))
	w.Done(w.Dispatch.Act(t.Context(), w.Dispatcher, dispatch.Move{
		Action: dispatch.DoAssign, Order: deep, Reason: "组班",
		Crew: []order.Share{{Provider: lead.Provider, Pay: 70 * money.Yuan}, {Provider: hand.Provider, Pay: 50 * money.Yuan}},
	}))
	begin(w, lead, deep)
	w.Done(w.Booking.Propose(t.Context(), lead, deep, booking.Proposal{Parts: order.Parts{{Name: markup, Quantity: 1, UnitPrice: money.Yuan}}, Note: markup}, ""))
	w.Done(w.Booking.Compensate(t.Context(), w.Account(actor.Admin, "管理员"), deep, booking.Damage{
		Amount: 90 * money.Yuan, ProviderPart: 15 * money.Yuan, Provider: hand.Provider, Reason: markup,
	}, ""))
	path := "/worker/jobs/" + deep.String()
	w.Get(hand, "/worker").Expect(t, http.StatusOK, `id="next-job"`, path)
	for _, address := range []string{path, "/worker/jobs", "/worker/jobs?show=today"} {
		for who, pay := range map[*actor.Actor]string{&lead: "¥70", &hand: "¥50"} {
			got := w.Get(*who, address)
			if got.Expect(t, http.StatusOK, pay, "2 人班组"); strings.Contains(got.Body, "¥120") {
				t.Errorf("%s shows the whole crew's pay", address)
			}
		}
	}
	if got := w.Get(lead, path).Body; !strings.Contains(got, "这一单由您带队") || strings.Contains(got, "损坏赔偿") {
		t.Error("the lead is not told that they lead, or is shown another's damage")
	}
	w.Get(hand, path+"/extras").Expect(t, http.StatusSeeOther)

	b := w.Enter(page.Worker, browsertest.Phone)
	b.Visit(path)
	b.See("main", "您是这一单的组员", "组长", "−¥15")
	b.Gone("#propose, #withdraw, #return")
	b.ScreenshotInEachLanguage("hand-job")

	member := w.World.Member(w.TheAgency, markup)
	off := roster.TimeOff{Kind: provider.TimeOff, From: w.On(1, "00:00"), Until: w.On(2, "00:00"), Note: markup}
	own, err := w.Roster.EnterLeave(t.Context(), hand, off)
	w.Must(err)
	off.Member = member
	members, err := w.Roster.EnterLeave(t.Context(), w.TheAgency, off)
	w.Must(err)
	b.Follow("#as-agency")
	for _, address := range []string{
		path, "/worker/time-off", "/worker/time-off/" + own.ID.String(), "/agency/time-off", "/agency/time-off/" + members.ID.String(),
		"/agency/time-off/new", "/agency/time-off/preview?kind=sick&from=2027-03-09&member_id=" + member.String(),
	} {
		b.Visit(address)
		if !browsertest.Eval[bool](b, `document.querySelector("main").textContent.includes("<script>x()") && !document.querySelector("body script, u")`) {
			t.Errorf("%s does not keep typed text as text", address)
		}
	}
}
