package orders_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/pack"
	"shangmen/internal/domain/payment"
	"shangmen/internal/domain/provider"
	"shangmen/internal/domain/review"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/prepay"
	"shangmen/internal/workflow/roster"
)

const conflict = http.StatusConflict

func orderAt(w *webtest.World, location string) order.State {
	o, err := id.Parse[id.Order](strings.TrimPrefix(location, "/console/orders/"))
	w.Must(err)
	return w.Order(o)
}

// bookingPath gives the world's customer a number to call from.
func bookingPath(w *webtest.World) string {
	dbtest.Exec(w.T, w.DB, "UPDATE accounts SET phone = $1 WHERE id = $2", apptest.Phone, w.TheCustomer.Account)
	return "/console/orders/new?phone=" + apptest.Phone
}

func sellPack(w *webtest.World, admin actor.Actor, service id.Service) pack.Pack {
	deal, err := w.Packs.SaveDeal(w.T.Context(), admin, pack.Deal{ServiceID: service, Quantity: 2, Visits: 10, PriceFen: 900 * money.Yuan, OnSale: true})
	w.Must(err)
	sold, err := w.Packs.Sell(w.T.Context(), admin, prepay.Sale{Customer: w.TheCustomer.Account, Deal: deal.ID, Channel: payment.Cash}, "")
	w.Must(err)
	return sold
}

func beginSeries(w *webtest.World, service id.Service, notes string) roster.Detail {
	begun, err := w.Roster.Begin(w.T.Context(), w.Dispatcher, roster.NewSeries{
		Customer: w.TheCustomer.Account, Service: service, Address: w.TheCustomer.Address, Quantity: 2, Notes: notes, Provider: w.TheWorker.Provider,
		Pattern: roster.Pattern{Frequency: roster.Weekly, Weekdays: []time.Weekday{time.Monday}, Minute: 9 * 60},
	})
	w.Must(err)
	return begun
}

func TestBookingByPhoneGoesBeyondCapacityOnlyOnPurpose(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.Honest()
	sold, path := sellPack(w, w.Account(actor.Admin, "管理员"), w.Service), bookingPath(w)
	request := form("service_id", w.Service.String(), "quantity", "2", "date", "2027-03-05", "time", "10:10", "notes", "家里有猫",
		"provider_id", w.TheWorker.Provider.String(), "pack_id", sold.ID.String(), "yuan", "1", "price_reason", "熟客")
	w.Post(w.Dispatcher, path, request).Expect(t, refused, `id="help-pack_id" class="field-error"`, "家里有猫")
	request.Del("yuan")
	if got := orderAt(w, w.Post(w.Dispatcher, path, request).Location); got.EarliestAt != w.At("10:10") || got.WantedID != w.TheWorker.Provider || got.DrawnFen != 90*money.Yuan {
		t.Errorf("booked %+v", got)
	}

	request.Set("time", "11:00")
	if strings.Contains(w.Get(w.Dispatcher, path).Body, "beyond_capacity") {
		t.Error("going beyond capacity is offered before anything is full")
	}
	w.Post(w.Dispatcher, path, request).Expect(t, conflict, "slot suggested", `name="beyond_capacity"`, "家里有猫")
	request.Set("beyond_capacity", "on")
	if got := orderAt(w, w.Post(w.Dispatcher, path, request).Location); got.EarliestAt != w.At("11:00") {
		t.Errorf("booked %+v", got)
	}

	request.Set("provider_q", "测试")
	w.Post(w.Dispatcher, path, request).Expect(t, refused, "不止一位")
	request.Set("provider_q", "家政")
	if got := orderAt(w, w.Post(w.Dispatcher, path, request).Location); got.WantedID != w.TheAgency.Provider {
		t.Errorf("booked %+v", got)
	}
	request.Set("show_day", "2027-03-06")
	request.Set("quantity", "99")
	w.Post(w.Dispatcher, path, request).Expect(t, http.StatusOK, "数量：请填写 1 到 24")
}

func TestStaffChargeOrWaiveTheSurchargeOfANewTime(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.Post(w.Account(actor.Admin, "管理员"), "/console/cities/"+w.City.ID.String()+"/services/"+w.Service.String()+"/surcharges",
		form("catalogue_name", "周六", "weekdays", "6", "amount_fen", "20")).Expect(t, done)
	for i, c := range []struct {
		typed string
		added money.Fen
	}{{"", 20 * money.Yuan}, {"5", 5 * money.Yuan}, {"0", 0}} {
		o := w.Book(w.TheCustomer, w.At("10:00").Add(time.Duration(i)*time.Hour), 1)
		path := "/console/orders/" + o.String() + "/reschedule"
		w.Post(w.Dispatcher, path, form("start", "2027-03-06T10:00", "surcharge_fen", "x")).Expect(t, refused, "最多加收（元）：")
		for range 2 {
			w.Post(w.Dispatcher, path, form("start", "2027-03-06T10:00", "surcharge_fen", c.typed)).Expect(t, done)
		}
		if got := w.Order(o).OwingFen(); got != c.added {
			t.Errorf("%q leaves %s owing", c.typed, got)
		}
	}

	// A time that is typed has shown no price.
	o := w.Book(w.TheCustomer, w.At("15:00"), 1)
	path := "/console/orders/" + o.String() + "/reschedule"
	w.Post(w.Dispatcher, path, form("date", "2027-03-07", "time", "10:10")).Expect(t, done)
	w.Post(w.Dispatcher, path, form("date", "2027-03-06", "time", "10:10")).Expect(t, http.StatusConflict, "¥20.00", `value="20.00"`, `value="10:10"`)
	if s := w.Order(o); s.OwingFen() != 0 || s.EarliestAt != w.On(2, "10:10") {
		t.Errorf("before its price was seen, the order became %+v", s)
	}
	w.Post(w.Dispatcher, path, form("date", "2027-03-06", "time", "10:10", "surcharge_fen", "20.00")).Expect(t, done)
	if got := w.Order(o).OwingFen(); got != 20*money.Yuan {
		t.Errorf("confirmed, it leaves %s owing", got)
	}
}

func TestStaffAnswerForWhatHappensOnSite(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	sold := sellPack(w, w.Account(actor.Admin, "管理员"), w.Service)
	first, second := w.Place(w.TheCustomer, w.At("07:30"), 2), w.Book(w.TheCustomer, w.At("14:00"), 2)
	path := "/console/orders/" + first.String()
	w.Get(w.Dispatcher, path+"/draw").Expect(t, http.StatusOK, "剩 10/10 次")
	for range 2 {
		w.Post(w.Dispatcher, path+"/draw", form("pack_id", sold.ID.String())).Expect(t, done)
	}
	w.Grab(w.TheWorker, first)
	w.Grab(w.TheWorker, second)
	w.Advance(w.At("07:30"))
	w.Done(w.Booking.Start(t.Context(), w.TheWorker, first, booking.Report{}))
	extra, err := w.Booking.Propose(t.Context(), w.TheWorker, first, booking.Proposal{Minutes: 30, Parts: order.Parts{{Name: "滤芯", Quantity: 2, UnitPrice: 500}}}, "")
	w.Must(err)
	w.Get(w.Dispatcher, path).Expect(t, http.StatusOK, "等待客户答复", "滤芯 · ¥5 × 2", "次卡抵扣")
	w.Post(w.Dispatcher, path+"/extras/"+extra.ID.String(), form("answer", "approved")).Expect(t, done)
	if got := w.Order(first).OwingFen(); got != 35*money.Yuan {
		t.Errorf("%s is owing", got)
	}

	redo := form("key", "a", "kind", "redo", "quantity", "3", "start", "2027-03-06T10:00", "reason", "阳台没做")
	w.Post(w.Dispatcher, path+"/follow-up", redo).Expect(t, refused, "数量：", "阳台没做", "公司按每小时 ¥50 的 80% 付给")
	redo.Set("quantity", "1")
	for range 2 {
		w.Post(w.Dispatcher, path+"/follow-up", redo).Expect(t, done)
	}
	booked, err := order.FollowUps(t.Context(), w.DB.Reader(), first)
	if err != nil || len(booked) != 1 || booked[0].WantedID != w.TheWorker.Provider || booked[0].Minutes != 60 {
		t.Fatalf("booked %+v: %v", booked, err)
	}
	w.Get(w.Dispatcher, "/console/orders/"+booked[0].ID.String()).Expect(t, http.StatusOK, "返工", `href="`+path+`"`)
	w.Done(w.Booking.Finish(t.Context(), w.TheWorker, first, booking.Report{}))

	path = "/console/orders/" + second.String() + "/nobody-home"
	w.Get(w.Dispatcher, path).Expect(t, done)
	w.Advance(w.At("14:05"))
	w.Get(w.Dispatcher, path).Expect(t, http.StatusOK, `value="30.00"`)
	w.Post(w.Dispatcher, path, form("yuan", "101", "reason", "电话不通")).Expect(t, refused, "空跑费（元）：", "到 ¥100", "电话不通")
	w.Post(w.Dispatcher, path, form("yuan", "20", "reason", "电话不通")).Expect(t, done)
	if got := w.Expect(second, order.Closed); got.DueFen() != 20*money.Yuan || got.Job.Status != order.JobInVain {
		t.Errorf("closed as %+v", got)
	}
}

func TestStaffChangeASeriesForItsCustomer(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	w.Get(w.Dispatcher, "/console/series").Expect(t, http.StatusOK, "还没有定期服务")
	begun := beginSeries(w, w.Service, "")
	path := "/console/series/" + begun.ID.String()
	post := func(action string, pairs ...string) roster.Detail {
		t.Helper()
		w.Post(w.Dispatcher, path+action, form(pairs...)).Expect(t, done)
		now, err := w.Roster.Get(t.Context(), w.Dispatcher, begun.ID)
		w.Must(err)
		return now
	}
	w.Done(w.Booking.Pay(t.Context(), w.TheCustomer.Actor, begun.Visits[0].Order.ID, payment.InSandbox))
	w.Get(w.Dispatcher, path).Expect(t, http.StatusOK, "这一次？将退款 ¥100。", "除外。最多退款 ¥100。", "不能恢复。最多退款 ¥100。")
	visit := regexp.MustCompile(`(/visits/\d+)/skip`).FindStringSubmatch(w.Get(w.Dispatcher, path).Body)[1]
	if skipped, restored := post(visit + "/skip").Visits[0], post(visit + "/restore").Visits[0]; skipped.Status != roster.VisitSkipped || restored.Status != roster.VisitBooked {
		t.Errorf("the visit was %s, then %s", skipped.Status, restored.Status)
	}
	w.Post(w.Dispatcher, path+"/visits/1/skip", nil).Expect(t, http.StatusNotFound)
	w.Post(w.Dispatcher, path+"/pause", form("resume_day", "2027-03-01")).Expect(t, refused, "恢复日期：", `value="2027-03-01"`)
	if paused, resumed := post("/pause", "resume_day", "2027-03-10"), post("/resume"); paused.Visits[0].Status != roster.VisitPaused || resumed.Status != roster.Active {
		t.Errorf("paused as %+v, resumed as %+v", paused, resumed)
	}
	if got := post("/provider", "provider_id", w.TheAgency.Provider.String()); got.ProviderID != w.TheAgency.Provider {
		t.Errorf("it is %s's", got.ProviderName)
	}
	if strings.Contains(w.Get(w.Account(actor.Finance, "财务"), path).Body, path+"/") {
		t.Error("finance is offered changes")
	}

	w.Done(w.Catalog.MoveService(t.Context(), w.Account(actor.Admin, "管理员"), w.Service, catalog.Disabled))
	w.Advance(w.At("10:00").Add(3 * 24 * time.Hour))
	w.Get(w.Dispatcher, "/console/series?status=paused").Expect(t, http.StatusOK, path, "服务已下架")
	w.Get(w.Dispatcher, "/console/series?status=active").Expect(t, http.StatusOK, "没有这个状态")
	w.Get(w.Dispatcher, path).Expect(t, http.StatusOK, "请重新上架")
}

func TestStaffBlockAProviderForACustomer(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	o, customer := w.Book(w.TheCustomer, w.At("12:00"), 1), "/console/customers/"+w.TheCustomer.Account.String()
	w.Grab(w.TheWorker, o)
	for _, stance := range []review.Stance{review.Favourite, review.NoStance, review.Blocked} {
		w.Post(w.Dispatcher, customer+"/providers/"+w.TheWorker.Provider.String(), form("stance", string(stance))).Expect(t, done)
		if known, err := w.Roster.Acquaintances(t.Context(), w.Dispatcher, w.TheCustomer.Account); err != nil || known[0].Stance != stance {
			t.Errorf("after %q: %+v, %v", stance, known, err)
		}
	}
	w.Get(w.Dispatcher, customer).Expect(t, http.StatusOK, "解除屏蔽")
	if w.Order(o).Job.ProviderID == w.TheWorker.Provider || strings.Contains(w.Get(w.Dispatcher, bookingPath(w)).Body, "测试阿姨") {
		t.Error("someone who is blocked still has the job, or is offered")
	}
}

func TestAPackIsSoldOnceAndAtThePriceShown(t *testing.T) {
	t.Parallel()
	w := webtest.New(t)
	admin, deals := w.Account(actor.Admin, "管理员"), "/console/cities/"+w.City.ID.String()+"/deals"
	terms := form("service_id", w.Service.String(), "quantity", "2", "visits", "10", "price_fen", "0.05")
	w.Post(admin, deals, terms).Expect(t, refused, "整卡售价（元）：", " ¥0.10 ")
	terms.Set("price_fen", "900")
	for range 2 {
		w.Post(admin, deals, terms).Expect(t, done)
	}
	all, err := w.Packs.Deals(t.Context(), w.City.ID)
	if err != nil || len(all) != 1 {
		t.Fatalf("on sale: %+v, %v", all, err)
	}
	deal, sell := deals+"/"+all[0].ID.String(), "/console/customers/"+w.TheCustomer.Account.String()+"/packs"
	w.Get(admin, deal).Expect(t, http.StatusOK, `value="900"`)
	terms.Set("price_fen", "880")
	w.Post(admin, deal, terms).Expect(t, done)

	sale := form("key", "a", "deal_id", all[0].ID.String(), "channel", "transfer", "shown_fen", "90000")
	w.Post(admin, sell, sale).Expect(t, conflict, "¥880")
	sale.Set("shown_fen", "88000")
	sold := w.Post(admin, sell, sale).Location
	if again := w.Post(admin, sell, sale).Location; sold == "" || again != sold {
		t.Errorf("sold %q, then %q", sold, again)
	}
	w.Post(admin, sold+"/refund", nil).Expect(t, refused, "原因：")
	w.Post(admin, deal+"/disable", nil).Expect(t, done)
	w.Get(admin, sell).Expect(t, http.StatusOK, "没有在售的次卡")
	w.Post(admin, deal+"/enable", nil).Expect(t, done)
	w.Get(admin, sell).Expect(t, http.StatusOK, "¥880")
}

func TestOnlyStewardsAddToAKnownCustomersBook(t *testing.T) {
	t.Parallel()
	w := apptest.New(t)
	customer, support := w.Customer(1), w.Account(actor.Support, "客服")
	entry := account.AddressEntry{City: w.City.ID, Name: "王女士", Phone: "13900000002", Area: "西湖区", Detail: "2 幢", Place: &apptest.Centre}
	w.Refused(fault.ErrForbidden)(w.Accounts.AddCustomerAddress(t.Context(), w.Account(actor.Finance, "财务"), customer.Account, entry))
	w.Refused(fault.ErrNotFound)(w.Accounts.AddCustomerAddress(t.Context(), support, support.Account, entry))
	for range 2 {
		w.Done(w.Accounts.AddCustomerAddress(t.Context(), support, customer.Account, entry))
	}
	if book, err := w.Accounts.AddressBook(t.Context(), customer.Actor); err != nil || len(book) != 2 {
		t.Errorf("the book has %+v: %v", book, err)
	}
}

func TestTheOfficesPagesKeepTypedTextAsText(t *testing.T) {
	t.Parallel()
	const markup = `"><script>x()</script><u>`
	w, ctx := webtest.New(t), t.Context()
	admin := w.Account(actor.Admin, "管理员")
	item, service := w.AddService(markup, apptest.Price)
	skilled := func(p *provider.NewProvider) { p.Skills = append(p.Skills, item) }
	w.TheWorker = w.Worker(markup, 1, skilled)
	assistant := w.Worker("李师傅", 1, skilled)
	w.Honest()
	sold, series := sellPack(w, admin, service), beginSeries(w, service, markup)
	w.Done(w.Catalog.EditItem(ctx, admin, item, func(i *catalog.NewItem, _ *catalog.Pictures) error {
		i.CrewSize, i.CallOut = 2, true
		return nil
	}))
	book := func(at clock.Instant) id.Order {
		return w.Book(w.TheCustomer, at, 2, func(r *booking.Request) { r.Service = service })
	}
	crewed := book(w.At("09:00"))
	w.Done(w.Dispatch.Act(ctx, admin, dispatch.Move{
		Action: dispatch.DoAssign, Order: crewed, Crew: []order.Share{{Provider: w.TheWorker.Provider}, {Provider: assistant.Provider}}, Reason: markup,
	}))
	w.Advance(w.At("09:00"))
	w.Done(w.Booking.Start(ctx, w.TheWorker, crewed, booking.Report{}))
	w.Done(w.Booking.Propose(ctx, w.TheWorker, crewed, booking.Proposal{Note: markup, Parts: order.Parts{{Name: markup, Quantity: 1, UnitPrice: 500}}}, ""))
	w.Done(w.Booking.Compensate(ctx, admin, crewed, booking.Damage{Amount: 8000, ProviderPart: 1000, Provider: assistant.Provider, Reason: markup}, ""))
	w.Done(w.Booking.BookFollowUp(ctx, admin, crewed, booking.FollowUp{Kind: order.Redo, Start: w.At("15:00"), Reason: markup}, ""))

	started, visit, customer := "/console/orders/"+crewed.String(), "/console/orders/"+series.Visits[0].Order.ID.String(), "/console/customers/"+w.TheCustomer.Account.String()
	one := "/console/series/" + series.ID.String()
	move := regexp.MustCompile(one + `/visits/\d+/move`).FindString(w.Get(admin, one).Body)
	w.Get(admin, started).Expect(t, http.StatusOK, "李师傅承担 ¥10", "组长", "2 人同时上门")
	w.Mount(web.Options{Demo: &web.Demo{Customer: w.TheCustomer.Account, Worker: w.TheWorker.Account, Agency: w.TheAgency.Account, Staff: admin.Account}})
	b := w.Enter(page.Console, browsertest.Desk)
	for _, language := range locale.Languages {
		for name, address := range map[string]string{
			"order": started, "follow-up": started + "/follow-up", "compensate": started + "/compensate", "void": started + "/void",
			"visit": visit, "reschedule": visit + "/reschedule", "readdress": visit + "/readdress", "booking": bookingPath(w),
			"series-list": "/console/series", "series": one, "move": move, "customer": customer, "sale": customer + "/packs", "pack": "/console/packs/" + sold.ID.String(),
			"deals": "/console/cities/" + w.City.ID.String() + "/deals", "compensation": "/console/finance/compensation", "catalogue": "/console/catalogue",
		} {
			b.Visit(address)
			b.Screenshot("office-" + name + "-" + string(language))
			if !browsertest.Eval[bool](b, `document.body.textContent.includes("<script>x()") && !document.querySelector("body script, u")`) {
				t.Errorf("%s does not keep typed text as text", address)
			}
		}
		b.Follow("#language")
	}
}
