package desk_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/workflow/booking"
)

func row(o id.Order) string { return "#order-" + o.String() }

func candidate(who actor.Actor) string { return "#candidate-" + who.Provider.String() }

func offerTo(w *webtest.World, who actor.Actor) id.Offer {
	w.T.Helper()
	proposal, err := w.Dispatch.Proposal(w.T.Context(), who)
	if w.Must(err); proposal.Offer == 0 {
		w.T.Fatal("no offer is open")
	}
	return proposal.Offer
}

// expectInOrder checks that the trail holds each sentence, after the one before.
func expectInOrder(t *testing.T, b *browsertest.Browser, sentences ...string) {
	t.Helper()
	b.See("#trail", sentences[len(sentences)-1])
	whole := browsertest.Eval[string](b, `document.querySelector("#trail").textContent`)
	rest := whole
	for _, sentence := range sentences {
		var found bool
		if _, rest, found = strings.Cut(rest, sentence); !found {
			t.Fatalf("the trail lacks, or misplaces, %q:\n%s", sentence, strings.Join(strings.Fields(whole), " "))
		}
	}
}

func TestAManualOrderGoesFromBookingToAnAcceptedOffer(t *testing.T) {
	t.Parallel()
	w := manual(t)
	unskilled := w.Worker("没技能", 1, func(p *provider.NewProvider) { p.Skills = nil })
	w.Worker("休息中", 1.5, func(p *provider.NewProvider) { p.Accepting = false })
	b := w.Enter(page.Console, browsertest.Desk)
	b.Follow("#as-customer")
	b.Follow("#service-" + w.Service.String())
	b.Fill("#field-notes", "家里有猫")
	b.Follow("#book button")
	o, err := id.Parse[id.Order](path.Base(b.Path()))
	w.Must(err)
	b.Follow("#pay button")

	b.Visit("/console/desk")
	b.See(row(o), "人工派单", "还剩 4 小时")
	b.Press("j\r")
	b.See("#order", "家里有猫", "人工派单")
	b.See(candidate(w.TheWorker), "可以接单", "1 公里", "距离 −0.100")
	b.See("#candidates", "需忽略偏好", "暂停接单")
	b.Gone(candidate(unskilled))
	b.Screenshot("desk-order")

	b.Click("#find input")
	b.Press("没技能\r")
	b.See(candidate(unskilled), "不能接单", "需要其他技能")
	b.Follow(".card-head a")
	b.Click("#field-reason")
	b.Press("客户点名\r") // Enter makes an offer, to the best candidate
	b.See(".desk-offer", "正在等待 测试阿姨 应答")
	b.Wait(`/^[01]:\d\d$/.test(document.querySelector(".desk-offer [data-countdown]").textContent)`)
	b.Screenshot("desk-offer")

	w.Done(w.Dispatch.Accept(t.Context(), w.TheWorker, offerTo(w, w.TheWorker)))
	b.See("#order", "待服务", "测试阿姨")
	b.See("#reassign")
	expectInOrder(t, b, "没有命中任何规则", "由人工派单", "转到调度台", "测试调度 向 测试阿姨 发出邀约", "原因：客户点名", "测试阿姨 接受了邀约")
	b.Visit("/console/orders/" + o.String())
	b.See("#timeline", "测试阿姨 接单", "接受了调度员的邀约")
	b.See("#trail", "测试阿姨 接受了邀约")
	b.Screenshot("office-order")
}

func TestAnOrderEscalatesThroughEveryStepToTheDesk(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.Configure(func(s *catalog.Settings) { s.Mode, s.Handover = catalog.Auto, catalog.ByOffer })
	near, silent := w.Worker("Near", 21), w.Worker("Silent", 24)
	far := w.Worker("Far", 30, func(p *provider.NewProvider) { p.Radius = 5 })
	o := w.Book(w.Customer(20), w.At("08:00"), 1)
	b := w.Enter(page.Console, browsertest.Desk)
	b.Follow("#language")
	b.Visit("/console/desk")
	b.See("#queue", "Nothing needs a dispatcher")

	w.Advance(w.At("06:00"))
	w.Must(w.Dispatch.Reject(t.Context(), near, offerTo(w, near), "too_far"))
	for at := w.At("06:00"); at <= w.At("06:30"); at = at.Add(time.Minute) {
		w.Advance(at)
		w.Done(w.Dispatch.Proposal(t.Context(), silent)) // sees each offer, and lets it pass
	}
	b.See(row(o), "Nobody found", "Still in the hall", "bonus ¥20")
	w.Advance(w.At("06:31"))
	b.Follow(row(o) + " a")
	b.See(candidate(near), "Too far away", "Needs an override", "Declined this order")
	b.See(candidate(far), "Needs an override", "Outside own area")

	b.Click(candidate(far) + " input")
	b.Fill("#field-reason", "Agreed by phone")
	b.Follow("#assign")
	b.See(".notice.bad", "it lies outside the service area")
	b.Wait(webtest.Connected) // what was typed and chosen outlives a refresh
	b.Screenshot("desk-refused")
	b.Click("#field-override")
	b.Follow("#assign")
	expectInOrder(t, b,
		"No rule matched", "It goes to automatic dispatch at once. Whoever is chosen will be asked first.",
		"Automatic dispatch offered it to Near, to start today 08:00 for ¥40, with 60 seconds to answer.",
		"Within 3 km there was 1 provider, and 1 could take it.", "version 1 of the city's weights", "Near scored 0.105 (rating +0.180",
		"Near rejected the offer. Reason: Too far away.",
		"offered it to Silent", "Dropped: Declined this order (1).", "The search widened. Within 5 km there were 2 providers, and 1 could take it.",
		"The nearest of those dropped: Near (Declined this order).",
		"Silent did not answer the offer in time.",
		"found nobody", "Within 8 km", "Missed its offer (1)", "the bonus rose to ¥5.",
		"entered the hall with a bonus of ¥10.", "the bonus rose to ¥15.", "the bonus rose to ¥20.",
		"the bonus can rise no further, so it went to the desk.",
		"测试调度 assigned it to Far. This overrode: Outside own area. Reason: Agreed by phone",
	)
	b.Screenshot("desk-escalated")
	if job := w.Expect(o, order.Assigned).Job; job.ProviderID != far.Provider || job.BonusFen != 2000 {
		t.Errorf("the job is %+v", job)
	}
}

func TestFiveOrdersAreAssignedInBulkAndTheCancelledOneIsNamed(t *testing.T) {
	t.Parallel()
	w := manual(t)
	var orders []id.Order
	for i := range 5 {
		w.Worker(fmt.Sprint("师傅", i), geo.Km(i))
		orders = append(orders, w.Book(w.Customer(geo.Km(i)-1.5), w.At(fmt.Sprintf("%02d:00", 7+i*i)), 2))
	}
	w.Advance(w.At("06:40"))
	b := w.Enter(page.Console, browsertest.Desk)
	b.Visit("/console/desk")
	b.See("tbody tr.alarmed:first-child", orders[0].String(), "还剩 20 分钟")
	b.See("#alarms", "1 个告警")
	b.Click("#shortcuts")
	b.Visit("/console/desk")
	b.Wait(`document.getElementById("shortcuts").ariaPressed === "false"`)
	b.Press("jx*")
	b.Gone("tr :checked, tr :focus")
	b.Click("#shortcuts")
	b.Press("jx")
	b.See("tr:has(:checked)", orders[0].String())
	b.Screenshot("desk-queue")
	b.Press("*")
	b.Follow("#bulk-assign")
	b.Fill("#field-reason", "早会排单")
	b.Screenshot("desk-bulk")

	gone := orders[3]
	w.Done(w.Booking.Cancel(t.Context(), w.Account(actor.Support, "客服"), gone, booking.Cancellation{Reason: "客户来电"}))
	b.Follow("#go")
	b.See("#result", "4 张成功，1 张失败")
	b.See(row(gone), gone.String(), "已关闭", "已被接走或已取消")
	b.Screenshot("desk-result")
	for _, o := range orders {
		if o != gone {
			w.Expect(o, order.Assigned)
			b.See(row(o), "已指派")
		}
	}
}

func TestADispatcherMovesAWorkersDayToOthers(t *testing.T) {
	t.Parallel()
	w := manual(t)
	other := w.Worker("李师傅", -2)
	first, second := assigned(w, w.TheWorker, "09:00", 1), assigned(w, w.TheWorker, "13:00", 4)
	assigned(w, w.TheAgency, "10:00", -3)
	assigned(w, w.TheAgency, "11:00", -5)
	waiting := w.Book(w.TheCustomer, w.At("16:00"), 2)
	w.Advance(w.At("08:20"))
	b := w.Enter(page.Console, browsertest.Desk)
	b.Visit("/console/desk/day")
	line := "#row-" + w.TheWorker.Provider.String()
	b.See(line, "测试阿姨", "2 单 · 4 小时")
	b.See("#unassigned #bar-" + waiting.String())
	b.Gone("#row-" + other.Provider.String())
	b.Click(line + " > a")
	b.See("#map .focused", "测试阿姨")
	b.Screenshot("desk-day")

	b.Follow("#move-all")
	for _, o := range []id.Order{first, second} {
		b.Fill(row(o)+" select", other.Provider.String())
	}
	b.Fill("#field-reason", "请病假")
	b.Follow("#go")
	b.See("#result", "2 张订单全部成功", "李师傅")
	b.Visit("/console/desk/day")
	b.See("#row-"+other.Provider.String(), "2 单")
	b.Gone(line)
	b.Follow("#day-after")
	b.See("#gantt", "没有可显示的服务单")
}
