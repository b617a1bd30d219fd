package collection_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/pack"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/web"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/workflow/booking"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const typed = `"><script>x()</script><u>`

// withoutChannels returns a world that has no way to pay, and its administrator.
func withoutChannels(t *testing.T) (*webtest.World, actor.Actor) {
	w := webtest.Of(t, apptest.Open(t, app.Config{DB: dbtest.SQLite(t), Purpose: app.Live}))
	admin := w.Account(actor.Admin, "老板")
	w.Mount(web.Options{Demo: &web.Demo{Customer: w.TheCustomer.Account, Worker: w.TheWorker.Account, Agency: w.TheAgency.Account, Staff: admin.Account}})
	return w, admin
}

func TestFromNoWayToPayToAConfirmedPayment(t *testing.T) {
	w, _ := withoutChannels(t)
	service := "/services/" + w.Service.String()
	office, phone := w.Enter(page.Console, browsertest.Desk), w.Enter(page.Customer, browsertest.Phone)
	phone.Visit(service)
	phone.See("#no-way-to-pay", "暂未开通在线预约")
	phone.Gone("#book")
	phone.ScreenshotInEachLanguage("collection-shut")
	office.Visit("/console/collection/claims")
	office.ScreenshotInEachLanguage("collection-queue-empty")
	office.Follow(".shut")
	office.ScreenshotInEachLanguage("collection-ways-empty")
	office.Click(`[value="offered"]`)
	office.Follow("#terms button")
	office.ChoosePicture("#field-wechat_code_picture")
	office.Fill("#field-wechat_code_payee", typed)
	office.Confirm("#wechat_code .save button")
	office.See("#wechat_code", "使用中", typed)
	office.Gone("#no-way-to-pay")
	office.ScreenshotInEachLanguage("collection-ways")
	office.Visit("/console/collection/claims")

	phone.Visit(service)
	phone.See("#book", "先付款后服务", "服务后付款")
	phone.ScreenshotInEachLanguage("collection-booking")
	phone.Follow("#place")
	placed := phone.Path()
	phone.See("#wechat_code", "¥50", placed[len(placed)-6:], typed)
	phone.Wait(`document.querySelector("#wechat_code img").naturalWidth > 0`)
	phone.ScreenshotInEachLanguage("collection-order")
	phone.Fill(`[name="payer"]`, typed)
	phone.Confirm("#wechat_code button")
	phone.See(".claim-waiting", "正在核对")
	phone.ScreenshotInEachLanguage("collection-order-waiting")
	w.Get(w.TheCustomer.Actor, "/orders").Expect(t, http.StatusOK, "付款核对中")
	w.Get(w.TheCustomer.Actor, placed).Expect(t, http.StatusOK, "您报告已付的 ¥50")

	office.See("#claims", placed[len(placed)-6:], typed)
	office.ScreenshotInEachLanguage("collection-queue")
	office.Follow("#claims .check")
	office.ScreenshotInEachLanguage("collection-claim")
	office.Fill("#field-reason", typed)
	office.Confirm("#reject button")
	phone.See("#claim-rejected", typed)
	phone.Confirm("#wechat_code button")
	office.See("#claims", "待确认")
	office.Confirm("#claims .confirm button")
	phone.See("#standing", "派单中")

	sold := w.Sell(w.Customer(0), w.At("12:00"), booking.Sale{Source: typed, Voucher: typed, Fee: 1})
	w.Get(w.Dispatcher, "/console/orders/"+sold.String()+"/cancel").Expect(t, http.StatusOK, "全额退回，费用需另向客户收取")
	w.Done(w.Booking.Refund(t.Context(), w.Account(actor.Support, "客服"), sold, booking.Part{Amount: 3000, Reason: "迟到"}, ""))
	w.Get(w.Dispatcher, "/console/orders/"+sold.String()+"/cancel").Expect(t, http.StatusOK, "退回 ¥70，")
	dbtest.Exec(t, w.DB, "UPDATE accounts SET phone = '13900000001' WHERE id = $1", w.TheCustomer.Account)
	office.Visit("/console/orders/new?phone=13900000001")
	for field, value := range map[string]string{"service_id": w.Service.String(), "quantity": "2", "date": "2027-03-05", "time": "14:00", "yuan": "88"} {
		office.Fill("#field-"+field, value)
	}
	office.Click(`[value="sold_elsewhere"]`)
	for field, value := range map[string]string{"source": "美团", "voucher": "1234 5678", "source_fee_fen": "7.04"} {
		office.Fill("#field-"+field, value)
	}
	office.Screenshot("collection-sale")
	office.Confirm("#submit")
	office.See("#source", "美团", "12345678", "¥7.04")
	office.Screenshot("collection-sold-order")
	office.Visit("/console/collection/sellers")
	office.Fill("#field-source", "美团")
	office.Fill("#field-amount_fen", "80")
	office.Fill("#field-note", typed)
	office.Confirm("#remit button")
	office.See("#sellers", "¥0.96", typed)
	office.ScreenshotInEachLanguage("collection-sellers")
	office.Follow("#sellers a")
	office.See("#orders", typed)
	office.Screenshot("collection-search")
}

func TestTheCodeIsShownAtTheDoorOnTheLinkAndForAPack(t *testing.T) {
	w, admin := withoutChannels(t)
	ctx, c := t.Context(), w.TheCustomer
	w.Configure(func(s *catalog.Settings) { s.PayAfterService = catalog.LaterUsual })
	w.Post(c.Actor, "/services/"+w.Service.String(), url.Values{
		"address_id": {c.Address.String()}, "quantity": {"2"}, "date": {"2027-03-05"}, "time": {"08:00"}, "terms": {"after_service"},
	}).Expect(t, http.StatusSeeOther)
	o := id.Order(dbtest.Int(t, w.DB, "SELECT id FROM orders"))
	w.Expect(o, order.Dispatching)
	w.Get(c.Actor, "/orders/"+o.String()).Expect(t, http.StatusOK, "把钱付给上门的服务人员")
	deal, err := w.Packs.SaveDeal(ctx, admin, pack.Deal{ServiceID: w.Service, Quantity: 2, Visits: 10, PriceFen: 90000, OnSale: true})
	w.Must(err)
	asked, err := w.Packs.Order(ctx, c.Actor, deal.ID)
	w.Must(err)
	packPage, job := "/me/packs/"+asked.ID.String(), "/worker/jobs/"+o.String()
	w.Get(c.Actor, packPage).Expect(t, http.StatusOK, "请联系客服付款")

	w.AddCodes()
	w.Grab(w.TheWorker, o)
	w.Serve(w.TheWorker, o)
	link, err := w.Booking.PayLink(ctx, admin, o)
	w.Must(err)
	w.Get(actor.Actor{}, link.Path()).Expect(t, http.StatusOK, "用支付宝收款码付款", link.Path()+"/claims")
	w.Get(w.TheWorker, job).Expect(t, http.StatusOK, "出示公司的微信收款码", `id="receive"`)
	w.Post(actor.Actor{}, link.Path()+"/claims", url.Values{"channel": {"alipay_code"}, "claimed_fen": {"100"}, "payer": {strings.Repeat("长", 999)}}).
		Expect(t, http.StatusUnprocessableEntity, `id="help-payer" class="field-error"`, `id="alipay_code" class="collection-code" data-keep="open" open`, "长长")
	paid := url.Values{"channel": {"wechat_code"}, "claimed_fen": {"100"}}
	w.Post(w.TheWorker, job+"/claims", paid).Expect(t, http.StatusSeeOther)
	w.Post(actor.Actor{}, link.Path()+"/claims", paid).Expect(t, http.StatusSeeOther)
	if atDoor := w.Get(w.TheWorker, job); !strings.Contains(atDoor.Body, "不用再收") || strings.Contains(atDoor.Body, `id="collect"`) {
		t.Error("the worker is asked to collect it again")
	}
	if shown := w.Get(actor.Actor{}, link.Path()); !strings.Contains(shown.Body, "正在核对") || strings.Contains(shown.Body, "<img") {
		t.Error("the link asks for it again")
	}
	w.Post(c.Actor, packPage+"/claims", url.Values{"channel": {"alipay_code"}, "claimed_fen": {"900"}}).Expect(t, http.StatusSeeOther)
	w.Get(c.Actor, "/me/packs").Expect(t, http.StatusOK, "未确认到账")
	w.Advance(w.At("10:10"))
	w.Get(admin, "/console/collection/claims").Expect(t, http.StatusOK, "超时未确认", "/console/packs/"+asked.ID.String())
	if claims := dbtest.Int(t, w.DB, "SELECT count(*) FROM payment_claims"); claims != 2 {
		t.Errorf("there are %d claims", claims)
	}

	claim := "/console/collection/claims/" + id.Claim(dbtest.Int(t, w.DB, "SELECT min(id) FROM payment_claims")).String()
	w.Get(admin, "/console/orders/"+o.String()).Expect(t, http.StatusOK, claim)
	w.Post(admin, claim+"/confirm", url.Values{"amount_fen": {"1OO"}}).Expect(t, http.StatusUnprocessableEntity, `value="1OO"`)
	w.Post(admin, claim+"/confirm", url.Values{"amount_fen": {"110"}}).Expect(t, http.StatusSeeOther)
	w.Get(admin, "/console/finance").Expect(t, http.StatusOK, "¥10", `<option value="wechat_code"`)
	w.Get(admin, "/console/collection/claims?decided=on").Expect(t, http.StatusOK, "¥110", "已确认")
}
