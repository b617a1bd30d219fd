package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/importer"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/ledger"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
)

const diaryHeader = "客户,电话,地址,项目,日期,时间,价格,已付,阿姨\n"

func bookings(w *apptest.World) office { return office{w, importer.Orders, actor.Platform} }

// placed lists the city's orders, earliest first and then by customer.
func placed(w *apptest.World) (orders []order.State) {
	w.T.Helper()
	rows, err := w.DB.Reader().QueryContext(w.T.Context(), "SELECT o.id FROM all_orders o JOIN accounts a ON a.id = o.customer_id ORDER BY o.earliest_at, a.phone, o.total_fen")
	w.Must(err)
	defer func() { w.Must(rows.Close()) }()
	for rows.Next() {
		var o id.Order
		w.Must(rows.Scan(&o))
		orders = append(orders, w.Order(o))
	}
	w.Must(rows.Err())
	return orders
}

func balanceIs(w *apptest.World, account ledger.Account, want money.Fen) {
	w.T.Helper()
	if got, err := ledger.Balance(w.T.Context(), w.DB.Reader(), account, ""); err != nil || got != want {
		w.T.Fatalf("%s holds %s, want %s: %v", account, got, want, err)
	}
}

func remarked(t *testing.T, r importer.Report, remark importer.Remark, rows ...int) {
	t.Helper()
	if got := r.RowsWith(remark); !slices.Equal(got, rows) {
		t.Fatalf("rows %v are remarked %s, want %v: %+v", got, remark, rows, r.Rows)
	}
}

func deskOf(w *apptest.World) []dispatch.DeskItem {
	w.T.Helper()
	queue, err := w.Dispatch.Queue(w.T.Context(), actor.Platform, w.City.ID, false, paging.Request{Limit: 50})
	w.Must(err)
	return queue.Items
}

func TestBookingsKeepTheirPriceWorkerAndBalance(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		fang, min := w.Worker("王芳", 0, func(p *provider.NewProvider) { p.Accepting = false }), w.Worker("李敏", 0)
		ctx, boss := t.Context(), w.Account(actor.Admin, "老板")
		report := bookings(w).as(boss).imports(diaryHeader+
			"张一,13900000001,翠苑一区3-502,日常保洁,3月6日,9:00-11:30,120,50,王 芳\n"+
			"张二,13900000002,翠苑二区1-101,日常保洁,2027/3/6,下午2点,150,已付,\n"+
			"张三,13900000003,翠苑三区2-201,日常保洁,2027/3/7,9-11,200,未付,王芳、李敏\n"+
			"张四,,,没有的服务,2027/3/1,,面议,?,走了的人\n", 3, 0, 0)
		remarked(t, report, "past", 5)
		remarked(t, report, "yearless", 2)
		orders := placed(w)
		first, second, crew := orders[0], orders[1], orders[2]
		if first.Job.ProviderID != fang.Provider || first.Minutes != 150 || first.TotalFen != 12000 || first.OwingFen() != 7000 || first.Job.PayFen != 9600 {
			t.Fatalf("the first is %+v", first)
		}
		if second.Status != order.Dispatching || second.Minutes != 180 || second.OwingFen() != 0 || !slices.Equal(crew.Providers(), []id.Provider{fang.Provider, min.Provider}) {
			t.Fatalf("the others are %+v and %+v", second, crew)
		}
		balanceIs(w, ledger.OpeningBalance, 20000)
		balanceIs(w, ledger.CashHeld, 0)
		w.Heard(fang, first.ID, "assigned")
		w.Heard(actor.Actor{Role: actor.Customer, Account: first.CustomerID}, first.ID, "")

		draft, err := w.Dispatch.PlanDay(ctx, boss, w.City.ID, "")
		w.Must(err)
		w.Done(w.Dispatch.Apply(ctx, boss, w.City.ID, "", draft.ID))
		w.Expect(second.ID, order.Assigned)

		w.Done(w.Booking.Cancel(ctx, boss, second.ID, booking.Cancellation{Reason: "不做了"}))
		owed, err := w.Payments.Queue(ctx, boss, false, paging.Request{Limit: 5})
		w.Must(err)
		w.Must(w.Payments.ConfirmByHand(ctx, boss, owed.Items[0].Refund.ID, payment.Transfer, "已退"))
		balanceIs(w, ledger.Bank, -15000)

		w.Serve(fang, first.ID)
		w.Done(w.Booking.Receive(ctx, fang, first.ID, booking.Receipt{Channel: payment.Cash, Amount: 7000}, ""))
		if slip, err := w.Pay.OpenStatement(ctx, boss, fang.Provider); err != nil || slip.ShareFen != 9600 || slip.CashFen != 7000 {
			t.Fatalf("the statement is %+v: %v", slip.Statement, err)
		}
	})
}

func TestAnImportedClashGoesToTheDesk(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		fang, spare := w.Worker("王芳", 0), w.Worker("李敏", 0)
		fresh := w.Worker("赵新", 0, func(p *provider.NewProvider) { p.Skills = nil })
		file := diaryHeader +
			"张一,13900000001,一号,日常保洁,2027-03-06,上午,100,,王芳\n" +
			"张二,13900000002,二号,日常保洁,2027-03-06,8:00-10:00,100,,王芳\n" +
			"张三,13900000003,三号,日常保洁,2027-03-06,8:30-9:30,50,,王芳\n" +
			"张四,13900000004,四号,日常保洁,2027-03-07,9:00-11:00,100,,赵新\n"
		report := bookings(w).imports(file, 4, 0, 0)
		remarked(t, report, "desk", 4)
		remarked(t, report, "worker_unready", 5)
		if got := report.Rows[2].Detail; !strings.Contains(got, "王芳") || !strings.Contains(got, "row 3") {
			t.Errorf("the clash is told as %q", got)
		}
		orders := placed(w)
		kept, clash, loose, unready := orders[0], orders[1], orders[2], orders[3]
		if loose.Job.ProviderID != fang.Provider || loose.Job.StartAt != w.On(1, "10:00") {
			t.Errorf("the morning's job is %+v", loose.Job)
		}
		desk := deskOf(w)
		want := dispatch.Hindrance{Provider: fang.Provider, Reason: fit.Clash, Order: kept.ID, From: w.On(1, "08:00"), Until: w.On(1, "10:00")}
		if len(desk) != 2 || desk[0].Hindrance != want || desk[0].HinderedName != "王芳" || desk[1].Hindrance.Reason != fit.LacksSkill {
			t.Fatalf("the desk has %+v", desk)
		}
		w.Refused(dispatch.ErrNotEligible)(w.Dispatch.Grab(t.Context(), spare, clash.ID))

		w.EditProvider(fresh, func(p *provider.NewProvider) { p.Skills = []id.Item{w.Item} })
		w.Advance(w.At("07:00"))
		remarked(t, bookings(w).imports(file, 0, 1, 3), "desk", 4)
		if got := w.Order(unready.ID).Job.ProviderID; got != fresh.Provider {
			t.Errorf("once ready, the job went to %s", got)
		}
		draft, err := w.Dispatch.PlanDay(t.Context(), actor.Platform, w.City.ID, "")
		if err != nil || draft.Line(clash.ID) == nil || draft.Line(clash.ID).Provider == 0 {
			t.Errorf("the clash is planned as %+v: %v", draft.Lines, err)
		}
	})
}

func TestOnlyKnownTravelMakesAClashAndHoldsGiveWay(t *testing.T) {
	w := apptest.New(t)
	w.Honest()
	w.Worker("王芳", 0)
	far := apptest.Centre.Offset(12, 0)
	office{w, importer.Estates, actor.Platform}.imports(fmt.Sprintf("小区,区县,经度,纬度\n近苑,西湖区,%f,%f\n远苑,余杭区,%f,%f\n", apptest.Centre.Lng, apptest.Centre.Lat, far.Lng, far.Lat), 2, 0, 0)
	bookings(w).imports(diaryHeader+"张零,13900000009,近苑9-9,日常保洁,2027-03-06,9-11,100,,\n", 1, 0, 0)
	w.Done(w.Dispatch.Diary(t.Context(), w.City.ID))
	if held := placed(w)[0].ID; len(w.Holders(held)) != 1 {
		t.Fatal("no time is held for the booking without a worker")
	}
	report := bookings(w).imports(diaryHeader+
		"张一,13900000001,远苑1-1,日常保洁,2027-03-06,9-11,100,,王芳\n"+
		"张二,13900000002,不认识的路2号,日常保洁,2027-03-06,11-13,100,,王芳\n"+
		"张三,13900000003,远苑3-3,日常保洁,2027-03-06,13-15,100,,王芳\n"+
		"张四,13900000004,近苑4-4,日常保洁,2027-03-06,15-17,100,,王芳\n", 4, 0, 0)
	remarked(t, report, "desk", 5)
	w.Done(w.Dispatch.Diary(t.Context(), w.City.ID))
	if desk := deskOf(w); len(desk) != 2 || desk[0].Desk != dispatch.Uncovered {
		t.Errorf("the desk has %+v", desk)
	}
}

func TestBookingsAreKnownAgainWhateverBecameOfThem(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Worker("王芳", 0)
		w.Worker("李敏", 0)
		rows := []string{
			"张一,13900000001,一号,日常保洁,2027-03-06,9-11,100,100,王芳\n",
			"张一,13900000001,一号,日常保洁,2027-03-06,9-11,110,,李敏\n",
			"张一,13900000001,分店,日常保洁,2027-03-06,9-11,120,,\n",
			"张二,13900000002,二号,日常保洁,2027-04-20,9-11,100,,\n",
		}
		remarked(t, bookings(w).imports(diaryHeader+strings.Join(rows, ""), 4, 0, 0), "same_day", 3, 4)
		orders, boss := placed(w), w.Account(actor.Admin, "老板")
		w.Done(w.Booking.Reschedule(t.Context(), boss, orders[0].ID, booking.Move{Start: w.On(3, "14:00"), Reason: "改期"}))
		w.Done(w.Booking.Cancel(t.Context(), boss, orders[3].ID, booking.Cancellation{Reason: "不做了"}))
		slices.Reverse(rows)
		file := diaryHeader + strings.Join(rows, "")
		again := bookings(w).imports(file, 0, 0, 4)
		remarked(t, again, "called_off", 2)
		remarked(t, again, "differs")

		bookings(w).refuses(diaryHeader+"张一,13900000001,三号,日常保洁,2027-03-06,9-11,120,,\n", "2 地址 import_booked_elsewhere")
		edited := bookings(w).imports(diaryHeader+"张一,13900000001,分店,日常保洁,2027-03-06,9-11,130,60,\n", 0, 1, 0)
		remarked(t, edited, "differs", 2)
		balanceIs(w, ledger.OpeningBalance, 16000)

		w.Advance(w.On(30, "06:00"))
		if moved, err := w.Archive.Sweep(t.Context(), w.City.ID); err != nil || moved == 0 {
			t.Fatalf("%d orders were archived: %v", moved, err)
		}
		if last := bookings(w).imports(file, 0, 0, 1); last.Skipped != 3 || len(placed(w)) != 4 {
			t.Errorf("a month on, the file gives %+v", last)
		}
	})
}

func TestOrderNumbersTellBookingsApart(t *testing.T) {
	w := apptest.New(t)
	const header, twin = "单号,电话,地址,项目,时间,价格,状态\n", ",13900000001,一号,日常保洁,2027-03-06 9:00-11:00,100,\n"
	bookings(w).refuses(header+twin+twin, "3 电话 import_alike")
	bookings(w).imports(header+twin, 1, 0, 0)
	remarked(t, bookings(w).imports(header+"A1"+twin+"A2"+twin, 1, 1, 0), "already_booked", 2)
	bookings(w).imports(header+"A2"+twin+"A1"+twin, 0, 0, 2)
	remarked(t, bookings(w).imports(header+"A1"+strings.Replace(twin, "03-06", "03-08", 1), 0, 0, 1), "differs", 2)
	remarked(t, bookings(w).imports(header+"A1"+strings.Replace(twin, ",\n", ",已取消\n", 1), 0, 0, 0), "still_stands", 2)
	bookings(w).refuses(header+"A1"+strings.Replace(twin, "0001", "0002", 1), "2 单号 import_number_held")
}

func TestBookingsSoldElsewhere(t *testing.T) {
	w := apptest.New(t)
	report := bookings(w).imports("电话,地址,项目,时间,价格,已付,来源,券码,平台佣金\n"+
		"13900000001,一号,日常保洁,2027-03-06 9-11,99,,美团,1234 5678,9.9\n"+
		"13900000002,二号,日常保洁,2027-03-06 9-11,100,已付,老客户介绍,,\n"+
		"13900000003,三号,日常保洁,2027-03-06 9-11,100,未付,抖音,,\n", 3, 0, 0)
	remarked(t, report, "sold", 2)
	remarked(t, report, "not_seller", 3, 4)
	if o := placed(w); o[0].Voucher != "12345678" || o[0].SourceFeeFen != 990 || o[0].OwingFen() != 0 || o[1].Source != "" || o[2].OwingFen() != 10000 {
		t.Errorf("the orders are %+v", o)
	}
	balanceIs(w, ledger.OpeningBalance, 10000)
}

func TestWhatABookingCostsAndWhoGoes(t *testing.T) {
	w := apptest.New(t)
	workers(w).imports("姓名,手机号,工号\n王芳,13800000001,007\n王芳,13800000002,008\nAnn Lee,13800000003,B-1\n", 3, 0, 0)
	const header = "电话,地址,项目,时间,时长,数量,价格,单价,已付,付款状态,待收,阿姨,工号\n"
	for cells, want := range map[string]string{
		"2.5,,,,,,,,":                         "150 125.00 0.00 ",
		"3,1,45元/小时,,定金50,,,007,":             "180 135.00 50.00 王芳 (007)",
		",2,,40,,微信已付,,王芳,008":                "120 80.00 80.00 王芳 (008)",
		",,,,60,,90,王芳（13800000002）,":         "180 150.00 60.00 王芳 (008)",
		"2,,100,,,,30,ANN LEE/138 0000 0001,": "120 100.00 70.00 Ann Lee, 王芳 (007)",
		"2,,100,,,否,,待定,":                     "120 100.00 0.00 ",

		"2,,100,,,,,王芳,":     "import_which_worker",
		"2,,100,,,,,王阿姨,":    "import_unknown_worker",
		"2,,100,,,,,007 王五,": "import_unknown_worker",
		"2,,100,,120,,,,":    "paid_over_price",
		"2,,100,,50,已付,,,":   "import_two_payments",
		"2,,100,,50,,20,,":   "import_two_payments",
		"2,,100,,部分,,,,":     "import_two_payments",
		"2,,100,,微信,,,,":     "import_not_payment",
		"2,,100,,次卡,,,,":     "import_no_pack",
		"2,3,100,,,,,,":      "import_two_lengths",
		",90平,100,,,,,,":     "import_two_units",
	} {
		r, _ := bookings(w).try(header+"13900000001,一号,日常保洁,2027-03-06 9:00,"+cells+"\n", true)
		var got string
		for _, p := range r.Problems {
			got += string(p.Code)
		}
		for _, row := range r.Rows {
			got += fmt.Sprint(row.Values["minutes"], " ", row.Values["price"], " ", row.Values["paid"], " ", row.Values["worker"])
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", cells, got, want)
		}
	}
	problems := bookings(w).refuses(diaryHeader+"张一,13900000001,一号,日常保洁,2027-03-06,9-11,100,,王芳\n张二,13900000002,二号,擦窗,2027-03-06,9-11,100,,\n",
		"2 阿姨 import_which_worker", "3 项目 import_unknown_service")
	if !strings.Contains(problems[0].Detail, "王芳 (007), 王芳 (008)") {
		t.Errorf("the namesakes are told as %q", problems[0].Detail)
	}
	w.Refused(fault.ErrForbidden)(bookings(w).as(w.Account(actor.Support, "客服")).try(diaryHeader, true))
}

func TestAHeaderSaysWhatItsCellsLeaveOut(t *testing.T) {
	w := apptest.New(t)
	for _, c := range []struct{ titles, cells, want string }{
		{"小时数", "16", "960 0.00"},
		{"工时", "24", "1440 0.00"},
		{"工时", "90", "90 0.00"},
		{"Hours", "90", "cell_not_length"},
		{"Minutes", "10", "cell_not_length"},
		{"时长,定金", "2,已付", "import_two_payments"},
		{"时长,Deposit", "2,√", "import_two_payments"},
		{"时长,定金,待收", "2,已付,250", "120 50.00"},
		{"时长,定金,付款状态", "2,已付,已付清", "120 300.00"},
		{"时长,定金", "2,付清", "120 300.00"},
	} {
		r, _ := bookings(w).try("电话,地址,项目,时间,价格,"+c.titles+"\n13900000001,一号,日常保洁,2027-03-06 8:00,300,"+c.cells+"\n", true)
		var got string
		for _, p := range r.Problems {
			got += string(p.Code)
		}
		for _, row := range r.Rows {
			got += row.Values["minutes"] + " " + row.Values["paid"]
		}
		if got != c.want {
			t.Errorf("%s under %s: got %q, want %q", c.cells, c.titles, got, c.want)
		}
	}
}

func BenchmarkImportBookings(b *testing.B) {
	for _, n := range []int{300, 3000, importer.MaxRows} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			const people, visitsADay = 120, 3
			w := apptest.New(b)
			for i := range people {
				w.Worker(fmt.Sprint("阿姨", i), 0)
			}
			file := []string{diaryHeader}
			for i := range n {
				start := w.On(1+i/people/visitsADay, "08:00").Add(time.Duration(i/people%visitsADay) * 3 * time.Hour).In(w.City.Zone)
				file = append(file, fmt.Sprintf("客户%d,139%08d,翠苑%d号,日常保洁,%s,100,50,阿姨%d\n", i, i, i, start.Format("2006-01-02,15:04"), i%people))
			}
			for b.Loop() {
				if r, err := bookings(w).try(strings.Join(file, ""), true); err != nil || r.Added != n || r.Remarks["desk"] != 0 {
					b.Fatal(r.Added, r.Remarks, r.Problems, err)
				}
			}
		})
	}
}

func TestADiaryNamesEachDayOnceAndCancelsInItsNotes(t *testing.T) {
	r := bookings(apptest.New(t)).imports("日期,时间,电话,地址,项目,备注\n"+
		"2027-03-06,9:00,13900000001,一号,日常保洁,客户取消了\n,14:00,13900000002,二号,日常保洁,取消要提前说\n2027-03-07,9:00,13900000003,三号,日常保洁,\n", 2, 0, 0)
	remarked(t, r, "marked_over", 2)
	if remarked(t, r, "day_above", 3); r.Rows[1].Values["date"] != "2027-03-06" {
		t.Errorf("got %+v", r.Rows[1])
	}
}

func TestACountMayFollowTheNameOfAServiceForThings(t *testing.T) {
	w := apptest.New(t)
	services(w).imports("名称,分类,单价,时长\n洗空调,家电,100元/台,60\n", 1, 0, 0)
	const row = "电话,地址,时间,项目\n13900000001,一号,2027-03-06 9:00,"
	bookings(w).refuses(row+"日常保洁×2\n", "2 项目 import_unknown_service")
	if v := bookings(w).imports(row+"洗空调×2\n", 1, 0, 0).Rows[0].Values; v["quantity"] != "2" || v["price"] != "200.00" {
		t.Errorf("got %v", v)
	}
	bookings(w).imports(row+"洗空调 2台\n", 0, 0, 1)
}

func TestACityThatIsNotOpenIsNamedAsTheCause(t *testing.T) {
	w := apptest.New(t)
	var err error
	w.City, err = w.Catalog.AddCity(t.Context(), actor.Platform, catalog.CityDetails{Name: "苏州"})
	w.Must(err)
	bookings(w).refuses("电话,地址,时间,项目\n13900000001,一号,2027-03-06 9:00,日常保洁\n", "2  import_city_closed")
}
