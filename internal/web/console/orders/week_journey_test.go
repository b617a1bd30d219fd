package orders_test

import (
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/web"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
)

// honestOffice has an administrator at a desk, in a city that takes only what it can staff.
func honestOffice(t *testing.T) (*webtest.World, *browsertest.Browser) {
	w := webtest.New(t)
	w.Honest()
	w.Mount(web.Options{Demo: &web.Demo{
		Customer: w.TheCustomer.Account, Worker: w.TheWorker.Account, Agency: w.TheAgency.Account, Staff: w.Account(actor.Admin, "测试管理员").Account,
	}})
	return w, w.Enter(page.Console, browsertest.Desk)
}

// choose is Fill for a field that the free times follow.
func choose(b *browsertest.Browser, field, value string) {
	b.Fill("#field-"+field, value)
	browsertest.Eval[bool](b, `document.getElementById("field-`+field+`").dispatchEvent(new Event("input", {bubbles: true}))`)
}

func TestStaffRescheduleAnOrderAndCorrectItsAddress(t *testing.T) {
	t.Parallel()
	w, b := honestOffice(t)
	o := w.Book(w.TheCustomer, w.At("10:00"), 2)
	b.Visit("/console/orders/" + o.String())
	b.See("#holding", "测试")
	w.Grab(w.TheWorker, o)
	b.Visit("/console/orders/" + o.String())

	b.Follow("#reschedule")
	b.Click(`[value="2027-03-06"]`)
	b.Click(`[value="2027-03-06T14:00"]`)
	b.See("#all-same")
	b.Screenshot("week-reschedule")
	b.Confirm("#submit")
	b.See(".notice", "已改期", "仍由测试阿姨上门")
	if job := w.Expect(o, order.Assigned).Job; job.StartAt != w.At("14:00").Add(24*time.Hour) {
		t.Errorf("the job is %+v", job)
	}

	b.Follow("#readdress")
	b.Fill("#field-detail", "文三路 8 号 502")
	b.Fill("#field-place", "120.16")
	b.Confirm("#submit")
	b.See("#help-place", "请填写经度")
	b.Fill("#field-place", "120.16,30.27")
	b.Screenshot("week-readdress")
	b.Confirm("#submit")
	b.See("#order", "文三路 8 号 502", "测试阿姨")
	b.Follow("#readdress")
	b.Click(`[name="address_id"][value="` + w.TheCustomer.Address.String() + `"]`)
	b.Wait(`!document.getElementById("field-detail").checkVisibility()`)
	b.Click("#submit")
	if repeated := b.Text("#confirm-answers dd"); repeated != b.Text(".choice:has(:checked) b") {
		t.Errorf("the choice is repeated as %q", repeated)
	}
	b.Follow("#confirm [value=yes]")
	b.See("#order", apptest.Door)

	for range 2 { // one for each provider
		w.Book(w.Customer(1), w.At("09:00").Add(24*time.Hour), 2)
	}
	b.Follow("#reschedule")
	b.Fill("#field-time", "09:00")
	b.Confirm("#submit")
	b.See("#help-start", "2027-03-06")
	b.See(".slot.suggested")
	b.Click("#field-beyond_capacity")
	b.Screenshot("week-reschedule-full")
	b.Confirm("#submit")
	b.See(".notice", "测试阿姨来不了")
	w.Expect(o, order.Dispatching)
}

func TestCompensationFromPromiseToPaid(t *testing.T) {
	t.Parallel()
	w, b := honestOffice(t)
	o := w.Book(w.TheCustomer, w.At("10:00"), 2)
	w.Grab(w.TheWorker, o)
	w.Serve(w.TheWorker, o)
	path := "/console/orders/" + o.String()
	b.Visit(path)
	promise := func(yuan string) {
		b.Follow("#compensate")
		for field, value := range map[string]string{"yuan": yuan, "provider_fen": "40", "reason": "打碎了花瓶"} {
			b.Fill("#field-"+field, value)
		}
		b.Screenshot("week-compensate")
		b.Confirm("#submit")
	}
	promise("3000")
	b.Follow("#void")
	b.Fill("#field-reason", "多写了一个零")
	b.Confirm("#submit")
	b.See("#compensation", "¥3000", "已作废")
	promise("300")
	b.See("#compensation", "待支付", "测试阿姨承担 ¥40")

	b.Follow(`#compensation a[href="/console/finance/compensation"]`)
	b.See("#compensation", "打碎了花瓶", "¥300", apptest.Phone)
	b.Screenshot("week-compensation-queue")
	b.Confirm(`#compensation [value="transfer"]`)
	b.See("main", "已登记支付 ¥300", "没有待支付的赔偿")
	b.Follow(`a[href$="status=paid"]`)
	b.Follow(`#compensation a[href="` + path + `"]`)
	b.See("#compensation", "已支付 · ")
	b.Gone("#void")
}

func TestSellingAPackAndStartingASeries(t *testing.T) {
	t.Parallel()
	w, b := honestOffice(t)
	b.Visit("/console/cities/" + w.City.ID.String() + "/deals")
	for field, value := range map[string]string{"service_id": w.Service.String(), "quantity": "2", "price_fen": "900"} {
		b.Fill("#field-"+field, value)
	}
	b.Follow("#deal button")
	b.See("#deals", "¥900", "省 ¥100", "在售")

	booking := bookingPath(w)
	b.Visit("/console/customers/" + w.TheCustomer.Account.String())
	b.Follow("#sell")
	b.Confirm(`#deals [value="cash"]`)
	b.See("#pack", "剩 10/10 次", "现金")
	b.See(`.sidebar [aria-current]`, "客户")
	sold := b.Path()

	b.Follow("#customer")
	b.Follow(`a[href="` + booking + `"]`)
	b.Wait(`document.getElementById("refresh-slots").hidden`)
	b.Fill("#field-service_id", w.Service.String())
	b.Fill("#field-provider_id", w.TheWorker.Provider.String())
	choose(b, "quantity", "2")
	b.Click(`[value="2027-03-08"]`)
	b.Click(`[value="2027-03-08T09:00"]`)
	b.Screenshot("week-booking")
	b.Click(`[name="repeat"][value="weekly"]`)
	b.Gone("#slots[aria-busy]")
	b.Click(`[name="weekdays"][value="4"]`)
	b.Screenshot("week-booking-series")
	b.Confirm("#submit")
	b.See("#series", "周一、周四", "09:00", "每次 2 小时", "测试阿姨")
	b.See("#visits", "次卡抵扣")
	series := b.Path()

	b.Confirm(`[data-do="skip"]`)
	b.See("#visits tbody tr:first-child", "已跳过")
	b.Follow(`#visits a[href$="/move"]`)
	b.Click(`#free-slots [value$="T15:00"]`)
	b.Confirm("#submit")
	b.See("#visits", "15:00", "原定")
	b.Follow(`#visits a[href^="/console/orders/"]`)
	b.See("#open-series", "周一、周四")
	b.Follow("#open-pack")
	b.See("#pack", "剩 6/10 次")

	b.Visit(series)
	b.Confirm("#end button")
	b.See("#series", "已结束")
	b.Visit(sold)
	b.Fill("#field-reason", "搬家了")
	b.Confirm("#refund button")
	b.See("#refunds", page.Yuan(900*money.Yuan), "需人工退还")
	b.Follow(`#refunds a`)
	b.Follow(`main a[href="` + sold + `"]`)
	b.See("#pack", "余次已退")
}
