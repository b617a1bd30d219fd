package customer_test

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/alipay"
	"shangmen/internal/gateway/alipay/alipayfake"
	"shangmen/internal/gateway/wechat"
	"shangmen/internal/gateway/wechat/wechatfake"
	"shangmen/internal/gateway/wechatpay"
	"shangmen/internal/gateway/wechatpay/wechatpayfake"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/workflow/booking"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shop is a site with both real channels and WeChat's sign-in, against stand-ins.
type shop struct {
	*webtest.World
	wechatpay *wechatpayfake.Server
	alipay    *alipayfake.Server
	wechat    *wechatfake.Server
}

func openShop(t *testing.T) shop {
	s := shop{wechatpay: wechatpayfake.Start(t), alipay: alipayfake.Start(t), wechat: wechatfake.Start(t)}
	log, merchant := slog.New(slog.NewTextHandler(t.Output(), nil)), s.wechatpay.Config()
	merchant.WebAppID, merchant.MiniAppID = s.wechat.Config().Web.ID, s.wechat.Config().MiniProgram.ID
	s.World = webtest.Of(t, apptest.Open(t, app.Config{
		DB: dbtest.SQLite(t), NoRateLimits: true, WeChat: must(wechat.New(s.wechat.Config(), log)),
		Channels: payment.Channels{"wechatpay": must(wechatpay.New(merchant, log)), "alipay": must(alipay.New(s.alipay.Config(), log))},
	}))
	return s
}

func (s shop) code(o id.Order) string {
	return must(s.Booking.Open(s.T.Context(), actor.Platform, o)).Trade.Prompt.QR
}

// send is a request of the customer's with one header of its own.
func send(w *webtest.World, method, path, header, value string, body io.Reader) webtest.Reply {
	request := must(http.NewRequestWithContext(w.T.Context(), method, w.URL+path, body))
	request.Header.Set(header, value)
	request.AddCookie(&http.Cookie{Name: page.Customer.SessionCookie(), Value: w.Token(w.TheCustomer.Actor)})
	response, err := http.DefaultTransport.RoundTrip(request)
	w.Must(err)
	defer response.Body.Close()
	return webtest.Reply{Status: response.StatusCode, Location: response.Header.Get("Location"), Body: string(must(io.ReadAll(response.Body)))}
}

func lacks(t *testing.T, reply webtest.Reply, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(reply.Body, text) {
			t.Errorf("the page shows %q", text)
		}
	}
}

func TestARefusedBookingKeepsItsPhotosAndOneSentTwiceIsOneOrder(t *testing.T) {
	w := webtest.New(t)
	book := func(latest string, photos int, kept ...string) webtest.Reply {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		for name, values := range (url.Values{
			"key": {"one"}, "address_id": {w.TheCustomer.Address.String()}, "date": {"2027-03-05"}, "time": {"10:00"},
			"quantity": {"2"}, "latest_start": {latest}, "kept_photos": kept,
		}) {
			for _, value := range values {
				w.Must(form.WriteField(name, value))
			}
		}
		for range photos {
			w.Must(png.Encode(must(form.CreateFormFile("photos", "tap.png")), image.NewGray(image.Rect(0, 0, 8, 8))))
		}
		w.Must(form.Close())
		return send(w, http.MethodPost, "/services/"+w.Service.String(), "Content-Type", form.FormDataContentType(), &body)
	}
	book("", order.MaxPhotos+1).Expect(t, http.StatusUnprocessableEntity, `id="help-photos" class="field-error"`)
	refused := book("09:00", 1)
	refused.Expect(t, http.StatusUnprocessableEntity, `id="help-latest_start" class="field-error"`, `id="wishes" class="fold" open`)
	kept := regexp.MustCompile(`name="kept_photos" value="(\d+)"`).FindStringSubmatch(refused.Body)[1]
	w.Get(w.TheCustomer.Actor, "/files/"+kept).Expect(t, http.StatusOK)

	placed := book("12:00", 1, kept).Location
	w.Get(w.TheCustomer.Actor, placed).Expect(t, http.StatusOK, "10:00–12:00 之间开始", placed+"/photos/"+kept)
	w.Get(w.Customer(2).Actor, placed+"/photos/"+kept).Expect(t, http.StatusNotFound)
	if again := book("12:00", 1, kept); again.Location != "/orders" || strings.Count(w.Get(w.TheCustomer.Actor, "/orders").Body, `id="order-`) != 1 {
		t.Errorf("sending the form again gave %d %s", again.Status, again.Location)
	}
}

func TestAPayLinkNeedsNoSignInAndShowsNothingPersonal(t *testing.T) {
	s, stranger := openShop(t), actor.Actor{}
	o := s.Place(s.TheCustomer, s.At("10:00"), 2)
	link := must(s.Booking.PayLink(t.Context(), s.Dispatcher, o)).Path()
	s.Get(stranger, link+"X").Expect(t, http.StatusNotFound)
	s.Post(stranger, link, url.Values{"channel": {"alipay"}}).Expect(t, http.StatusSeeOther)
	shown := s.Get(stranger, link)
	shown.Expect(t, http.StatusOK, "日常保洁", "¥100", `id="code"`, "改用微信支付", "还剩 15 分钟")
	lacks(t, shown, apptest.Door, apptest.Phone, apptest.Area, "测试客户", "改用支付宝")

	s.Must(s.alipay.Pay(s.alipay.Find(s.code(o))))
	shown = s.Get(stranger, link)
	shown.Expect(t, http.StatusOK, "订单已付清")
	lacks(t, shown, `id="code"`, `id="pay"`)
}

func TestALatePaymentIsExplained(t *testing.T) {
	s := openShop(t)
	o := s.Place(s.TheCustomer, s.At("10:00"), 2)
	path := "/orders/" + o.String()
	s.Post(s.TheCustomer.Actor, path+"/pay", url.Values{"channel": {"alipay"}})
	trade := s.alipay.Find(s.code(o))
	s.Post(s.TheCustomer.Actor, path+"/cancel", nil)
	s.Must(s.alipay.Pay(trade))
	s.Advance(s.At("06:30"))
	s.Get(s.TheCustomer.Actor, path).Expect(t, http.StatusOK, "已取消", `id="sent-back"`, "已退回（支付宝）")
}

func TestThePayFormSuitsWhereItIs(t *testing.T) {
	s := openShop(t)
	o := s.Place(s.TheCustomer, s.At("10:00"), 2).String()
	inside := send(s.World, http.MethodGet, "/orders/"+o, "User-Agent", inWeChat+" miniProgram", nil)
	inside.Expect(t, http.StatusOK, `data-module="miniprogram" data-order="`+o+`"`, `value="wechatpay"`)
	lacks(t, inside, `value="alipay"`)
	lacks(t, s.Get(s.TheCustomer.Actor, "/orders/"+o), "data-order")

	bare := webtest.Of(t, apptest.Open(t, app.Config{DB: dbtest.SQLite(t), Purpose: app.Live}))
	bare.Get(bare.TheCustomer.Actor, "/orders/"+bare.Place(bare.TheCustomer, bare.At("10:00"), 2).String()).Expect(t, http.StatusOK, "暂未开通在线支付")
}

func TestAFeeIsShownThenOwedThenPaidAndTheOrderHidden(t *testing.T) {
	w := webtest.New(t)
	w.Configure(func(s *catalog.Settings) { s.LateCancelFen, s.OfficePhone = 2000, "0571-88886666" })
	customer := w.TheCustomer.Actor
	for _, empty := range []string{"/orders", "/me/workers", "/me/regulars", "/deals"} {
		w.Get(customer, empty).Expect(t, http.StatusOK, "去选择服务")
	}
	w.Get(actor.Actor{}, "/services/"+w.Service.String()).Expect(t, http.StatusOK, `href="tel:0571-88886666"`)
	o := must(w.Booking.PlaceFor(t.Context(), w.Dispatcher, booking.StaffRequest{
		Customer: customer.Account, Terms: order.AfterService, Price: new(apptest.Price - 500), PriceReason: "老客户",
		Request: booking.Request{Service: w.Service, Address: w.TheCustomer.Address, Start: w.At("07:30"), Quantity: 1},
	}, "")).ID
	w.Grab(w.TheWorker, o)
	path := "/orders/" + o.String()
	w.Get(customer, path).Expect(t, http.StatusOK, "服务后付款", "协商调价", "−¥5", "需收取 ¥20 取消费", `name="fee" value="20.00"`)
	w.Post(customer, path+"/cancel", url.Values{"fee": {"0.00"}, "reason": {"临时有事"}}).Expect(t, http.StatusConflict, `value="临时有事"`, `name="back" value="`+path+`"`)
	tooLong := w.Post(customer, path+"/cancel", url.Values{"fee": {"20.00"}, "reason": {strings.Repeat("长", order.MaxNoteChars+1)}})
	tooLong.Expect(t, http.StatusUnprocessableEntity, `id="help-reason" class="field-error"`, "长长")
	lacks(t, tooLong, "data-live")
	w.Expect(o, order.Assigned)
	w.Post(customer, path+"/cancel", url.Values{"fee": {"20.00"}})
	owing := w.Get(customer, path)
	owing.Expect(t, http.StatusOK, "已关闭", "还有 ¥20 待支付", `href="tel:0571-88886666"`)
	lacks(t, owing, `id="hide"`, "退还")

	w.Post(customer, path+"/pay", url.Values{"channel": {"sandbox"}})
	w.Get(customer, path).Expect(t, http.StatusOK, "收到付款", `id="hide"`)
	w.Get(customer, "/orders?status=closed").Expect(t, http.StatusOK, path)
	w.Get(customer, "/orders?status=unpaid").Expect(t, http.StatusOK, "没有这个状态的订单")
	w.Post(customer, path+"/hide", nil)
	lacks(t, w.Get(customer, "/orders"), path)

	paid := w.Book(w.TheCustomer, w.At("07:30"), 2)
	w.Get(customer, orderPath(paid)).Expect(t, http.StatusOK, "不收取消费。将退款 ¥100。")
	w.Grab(w.TheWorker, paid)
	w.Get(customer, orderPath(paid)).Expect(t, http.StatusOK, "需收取 ¥20 取消费。将退款 ¥80。")
}
