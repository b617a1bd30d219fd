package orders_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/web/webtest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const refused, done = http.StatusUnprocessableEntity, http.StatusSeeOther

func form(pairs ...string) url.Values {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return values
}

func TestSearchingKeepsWhatWasTyped(t *testing.T) {
	w := webtest.New(t)
	w.Get(w.Dispatcher, "/console/orders").Expect(t, http.StatusOK, "还没有订单")
	o := w.Book(w.TheCustomer, w.At("07:30"), 1)
	w.Grab(w.TheWorker, o)
	search := func(pairs ...string) webtest.Reply {
		return w.Get(w.Dispatcher, "/console/orders?"+form(pairs...).Encode())
	}
	search("phone", apptest.Phone, "provider", "阿姨", "city_id", w.City.ID.String(), "status", "assigned", "first_day", "2027-03-05", "last_day", "2027-03-05").
		Expect(t, http.StatusOK, "order-"+o.String(), "测试阿姨", `value="阿姨"`)
	search("last_day", "2027-03-04").Expect(t, http.StatusOK, "没有符合条件的订单")
	search("alarm", "any").Expect(t, http.StatusOK, "没有符合条件的订单")
	search("first_day", "2027-02-30").Expect(t, refused, "请从日历中选择")
	search("number", "abc").Expect(t, refused, `value="abc"`)
	search("phone", "139").Expect(t, refused, "aria-invalid")
	w.Get(w.Dispatcher, "/console?order="+o.String()).Expect(t, http.StatusOK, `href="/console/orders/`+o.String()+`"`)
}

func TestBookingForACallerWhoPaysByLink(t *testing.T) {
	w := webtest.New(t)
	w.Get(w.Dispatcher, "/console/orders/new?phone=139").Expect(t, refused, "aria-invalid")
	w.Get(w.Dispatcher, "/console/orders/new?phone=13900000001").Expect(t, http.StatusOK, "新客户")
	address := form("customer_phone", "13900000001", "city_id", w.City.ID.String(), "area", "西湖区", "detail", "1 号", "name", "来电客户", "phone", "13900000001")
	for place, want := range map[string]string{"30.27,120.16": "请填写经度", "NaN,1": "请填写经度"} {
		address.Set("place", place)
		w.Post(w.Dispatcher, "/console/orders/new/address", address).Expect(t, refused, want, "来电客户")
	}
	address.Set("place", "120.16， 30.27")
	path := w.Post(w.Dispatcher, "/console/orders/new/address", address).Location

	request := form("key", "a", "service_id", w.Service.String(), "quantity", "2", "start", "2027-03-05T10:00", "latest_start", "2027-03-05T12:00", "yuan", "88", "terms", "in_advance")
	w.Post(w.Dispatcher, path, request).Expect(t, refused, "调价原因：", `value="88"`)
	request.Set("price_reason", "老客户")
	w.Post(w.Dispatcher, path+"0", request).Expect(t, refused)
	placed := w.Post(w.Dispatcher, path, request).Location
	o, err := id.Parse[id.Order](strings.TrimPrefix(placed, "/console/orders/"))
	w.Must(err)
	if got := w.Expect(o, order.Unpaid); got.PayableFen != 88*money.Yuan || got.LatestAt != w.At("12:00") {
		t.Errorf("booked %+v", got)
	}
	shown := w.Get(w.Dispatcher, placed)
	shown.Expect(t, http.StatusOK, "协商调价", "−¥12")
	link := regexp.MustCompile(`/pay/\d+/(\w+)`).FindStringSubmatch(shown.Body)
	if link == nil {
		t.Fatal("the page has no pay link")
	}
	w.Done(w.Booking.OpenLink(t.Context(), order.PayLink{Order: o, Secret: link[1]}))

	shown.Expect(t, http.StatusOK, placed+"/cancel")
	if strings.Contains(w.Get(w.Dispatcher, placed+"/cancel").Body, `name="yuan"`) {
		t.Error("an unpaid order is offered a fee")
	}
	w.Post(w.Dispatcher, placed+"/cancel", form("reason", "不要了", "yuan", "1")).Expect(t, refused)
	w.Post(w.Dispatcher, placed+"/cancel", form("reason", "不要了")).Expect(t, done)
	if got := w.Expect(o, order.Cancelled); got.OwingFen() != 0 {
		t.Errorf("it still owes %s", got.OwingFen())
	}
}

func TestEachActionTakesItsReasonAndHappensOnce(t *testing.T) {
	w := webtest.New(t)
	support, o := w.Account(actor.Support, "测试客服"), w.Book(w.TheCustomer, w.At("07:30"), 2)
	path := "/console/orders/" + o.String()
	post := func(action string, pairs ...string) webtest.Reply {
		return w.Post(support, path+"/"+action, form(pairs...))
	}
	w.Grab(w.TheWorker, o)
	w.Advance(w.At("11:00"))
	if got := w.Get(support, path+"/finish"); got.Location != path {
		t.Errorf("finishing was offered before starting: %d", got.Status)
	}
	w.Get(support, path+"/nobody-home").Expect(t, http.StatusOK, "已付的 ¥100 扣除费用后退还")
	for _, action := range []string{"start", "refund", "cancel"} {
		w.Get(support, path+"/"+action).Expect(t, http.StatusOK, "data-confirm")
		post(action, "yuan", "1").Expect(t, refused, "原因：")
	}

	post("start", "reason", "手机没电", "at", "2027-03-05T11:30").Expect(t, refused, "手机没电")
	post("start", "reason", "手机没电", "at", "2027-03-05T07:35").Expect(t, done)
	post("finish", "reason", "手机没电", "at", "2027-03-05T09:40").Expect(t, done)
	if job := w.Expect(o, order.Completed).Job; job.StartedAt != w.At("07:35") || job.EndedAt != w.At("09:40") {
		t.Errorf("the job is %+v", job)
	}

	w.Done(w.Booking.Rate(t.Context(), w.TheCustomer.Actor, o, 2, "不太干净"))
	w.Done(w.Booking.Complain(t.Context(), w.TheCustomer.Actor, o, "阳台没做", nil))
	w.Get(support, path).Expect(t, http.StatusOK, "★★☆☆☆", "不太干净", "阳台没做", "/console/complaints/")

	post("receive", "channel", "cash", "yuan", "1").Expect(t, http.StatusConflict)
	post("refund", "reason", "少做", "yuan", "1.234").Expect(t, refused, "金额（元）：")
	post("refund", "reason", "少做", "yuan", "101").Expect(t, refused, "金额（元）：")
	w.Post(w.Dispatcher, path+"/refund", form("reason", "少做", "yuan", "1")).Expect(t, http.StatusForbidden)
	for range 2 {
		post("refund", "reason", "少做", "quantity", "1", "key", "a").Expect(t, done)
	}
	post("cancel", "reason", "返工", "yuan", "51").Expect(t, refused, "¥0 到 ¥50")
	post("cancel", "reason", "<b>返工</b>", "yuan", "20").Expect(t, done)
	w.Advance(w.At("11:05"))
	if got := w.Expect(o, order.Closed); got.RefundedFen != 80*money.Yuan {
		t.Errorf("refunded %s", got.RefundedFen)
	}
	w.Get(support, path).Expect(t, http.StatusOK, "&lt;b&gt;返工", "测试客服", "测试阿姨", "−¥50", "−¥30", "当时的订单")
	w.Get(support, "/console/orders/1").Expect(t, http.StatusNotFound)
}

func TestStaffNameAnAgencysPersonAndThenStartItsJob(t *testing.T) {
	w := webtest.New(t)
	o := w.Book(w.TheCustomer, w.At("07:30"), 1)
	w.Grab(w.TheAgency, o)
	path := "/console/orders/" + o.String()
	w.Get(w.Dispatcher, path).Expect(t, http.StatusOK, path+"/staff")
	_, outsider := w.Agency("另一家", 1)
	for _, member := range []string{"x", outsider.String()} {
		w.Post(w.Dispatcher, path+"/staff", form("member_ids", member)).Expect(t, refused, `class="field-error"`, "测试员工")
	}
	w.Post(w.Dispatcher, path+"/staff", form("member_ids", w.Member.String())).Expect(t, done)
	w.Post(w.Dispatcher, path+"/start", form("reason", "机构来电")).Expect(t, done)
	w.Expect(o, order.InService)
	w.Get(w.Account(actor.Admin, "管理员"), "/console/audit-log").Expect(t, http.StatusOK, "<b>代机构指定上门人员</b>")
}

func TestMoneyThatIsReportedIsNotAskedForAgain(t *testing.T) {
	w := webtest.New(t)
	w.AddCodes()
	o := w.Place(w.TheCustomer, w.At("12:00"), 1)
	path := "/console/orders/" + o.String()
	w.Get(w.Dispatcher, path).Expect(t, http.StatusOK, `id="pay-link"`)
	w.Done(w.Booking.Claim(t.Context(), w.TheCustomer.Actor, o, payment.NewClaim{Channel: payment.WeChatCode}))
	for address, asking := range map[string]string{path: `id="pay-link"`, path + "/receive": `value="50.00"`} {
		got := w.Get(w.Dispatcher, address)
		if got.Expect(t, http.StatusOK, "请不要重复催收"); strings.Contains(got.Body, asking) {
			t.Errorf("%s still has %s", address, asking)
		}
	}
}
