package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/importer"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/ledger"
	"shangmen/internal/domain/pack"
	"shangmen/internal/domain/payment"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/locale"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/enrol"
)

const (
	regularsHeader = "客户,电话,地址,项目,周期,每次价格,固定阿姨,付款方式\n"
	packsHeader    = "客户,电话,项目,每次时长,剩余次数,剩余金额,卡号\n"
)

func regulars(w *apptest.World) office { return office{w, importer.Regulars, actor.Platform} }
func packs(w *apptest.World) office    { return office{w, importer.Packs, actor.Platform} }

// diaryIs takes each order as "DAY PRICE OWING", with a star if it is a visit of a series and a plus if it has a job.
func diaryIs(w *apptest.World, want ...string) {
	w.T.Helper()
	var got []string
	for _, o := range placed(w) {
		line := fmt.Sprint(o.EarliestAt.In(w.City.Zone).Format("01-02"), " ", o.TotalFen, " ", o.OwingFen())
		got = append(got, strings.ReplaceAll(line, ".00", ""))
		if o.SeriesID != 0 {
			got[len(got)-1] += "*"
		}
		if o.Job.ID != 0 {
			got[len(got)-1] += "+"
		}
	}
	if strings.Join(got, ", ") != strings.Join(want, ", ") {
		w.T.Fatalf("the diary has %q, want %q", got, want)
	}
}

func TestPatternsAsPeopleWriteThem(t *testing.T) {
	w := apptest.New(t)
	read := func(cells string) (got string) {
		r, _ := regulars(w).try("电话,地址,项目,周期,星期,时间,开始日期\n13900000001,一号,日常保洁,"+cells+"\n", true)
		for _, p := range r.Problems {
			got += string(p.Code)
		}
		for _, row := range r.Rows {
			got += row.Values["pattern"]
		}
		return got
	}
	for cells, want := range map[string]string{
		"每周一三 9:00":                 "weekly Mon, Wed 09:00",
		"周二周四,,下午两点":                "weekly Tue, Thu 14:00",
		"每周一次,周三,9-12":              "weekly Wed 09:00",
		"一周三次,1、3、5,上午":             "weekly Mon, Wed, Fri 09:00",
		"一周两次（二、五）,,18:00":          "weekly Tue, Fri 18:00",
		"每周1、7 8:30":                "weekly Mon, Sun 08:30",
		"星期一至五十点":                   "weekly Mon, Tue, Wed, Thu, Fri 10:00",
		"周一上午9点；周四下午2点":             "weekly Mon 09:00; weekly Thu 14:00",
		"每天 9:00":                   "weekly Mon, Tue, Wed, Thu, Fri, Sat, Sun 09:00",
		"工作日每天 9:00":                "weekly Mon, Tue, Wed, Thu, Fri 09:00",
		"每天,周一至周三,9:00":             "weekly Mon, Tue, Wed 09:00",
		"隔周一 9:00；隔周四 14:00":        "fortnightly Mon 09:00; fortnightly Thu 14:00",
		"两周一次,每周六,9:00":             "fortnightly Sat 09:00",
		"隔周六上午":                     "fortnightly Sat 09:00",
		"两周一次,,9:00,2027-01-03":     "fortnightly Sun 09:00",
		"每2周,礼拜天,9:00":              "fortnightly Sun 09:00",
		"every other Friday at 2pm": "fortnightly Fri 14:00",
		"每月5、20号 9:00":              "monthly 5日 09:00; monthly 20日 09:00",
		"每月第一个周六,,9:00":             "monthly 1st Sat 09:00",
		"monthly last Sat 9:00":     "monthly last Sat 09:00",

		"每周两次,,9:00":                     "import_not_pattern",
		"每周两次,周一,9:00":                   "import_visit_count",
		"每三周,周一,9:00":                    "import_not_pattern",
		"每月两次,周一,9:00":                   "import_not_pattern",
		"半月一次,周一,9:00":                   "import_not_pattern",
		"单周六 9:00":                       "import_which_weeks",
		"周一 9:00；隔周四 14:00":              "import_two_rhythms",
		"隔周四 14:00；每周一 9:00":             "import_two_rhythms",
		"单周六 9:00；双周日 9:00,,,2027-03-06": "import_two_rhythms",
		"每周一":                            "cell_not_span",
		"周六三点":                           "cell_small_hours",
	} {
		got := read(cells)
		if got != want {
			t.Errorf("%s: got %q, want %q", cells, got, want)
		}
		if first, _, _ := strings.Cut(got, ";"); !strings.Contains(got, "_") {
			for _, l := range locale.Languages {
				if shown := importer.Regulars.Show(l, "pattern", first); read(`"`+shown+`"`) != first {
					t.Errorf("%s does not read back", shown)
				}
			}
		}
	}
}

func TestARegularKeepsItsWorkerPriceAndLength(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Worker("李敏", 0)
		fang := w.Worker("王芳", 0, func(p *provider.NewProvider) { p.Skills = nil })
		file := regularsHeader + "张一,13900000001,一号,日常保洁,每周五 14:00-16:30,110,王芳,月结\n"
		remarked(t, regulars(w).imports(file, 1, 0, 0), "worker_unready", 2)
		// A visit is booked before anyone has given her the skill.
		w.Advance(w.At("14:01"))
		w.EditProvider(fang, func(p *provider.NewProvider) { p.Skills = []id.Item{w.Item} })
		regulars(w).imports(file, 0, 1, 0)
		w.Advance(w.On(7, "14:01"))
		diaryIs(w, "03-05 110 0*", "03-12 110 110*+", "03-19 110 110*", "03-26 110 110*+")
		last := placed(w)[3]
		if last.Job.ProviderID != fang.Provider || last.Minutes != 150 {
			t.Errorf("a later visit is %+v", last)
		}
		regulars(w).refuses(strings.Replace(file, "14:00-16:30", "9:00", 1), "2 电话 import_other_series")
		w.Done(w.Roster.End(t.Context(), w.Account(actor.Admin, "老板"), last.SeriesID))
		remarked(t, regulars(w).imports(file, 0, 0, 1), "series_ended", 2)
	})
}

func TestAWorkerWhomARegularWantsCannotChangeCity(t *testing.T) {
	w := apptest.New(t)
	workers(w).imports("姓名,手机号\n王芳,13800000001\n", 1, 0, 0)
	regulars(w).imports("电话,地址,项目,周期,阿姨\n13900000001,一号,日常保洁,每周一 9:00,王芳\n", 1, 0, 0)
	wanted := id.Provider(dbtest.Int(t, w.DB, "SELECT provider_id FROM series"))
	w.Refused(enrol.ErrSettled.On("city_id"))(w.Enrol.Move(t.Context(), w.Account(actor.Admin, "店长"), wanted, w.OtherCity("宁波").City.ID))
}

func TestAVisitInBothFilesIsBookedOnce(t *testing.T) {
	const (
		standing = regularsHeader + "张一,13900000001,一号,日常保洁,每周一 9-11,100,王芳,\n"
		diary    = diaryHeader + "张一,13900000001,一号,日常保洁,2027-03-08,9-11,100,已付,王芳\n张一,13900000001,一号,日常保洁,2027-03-29,9-11,90,,王芳\n"
	)
	settled := func(w *apptest.World) {
		w.T.Helper()
		bookings(w).imports(diary, 0, 0, 2)
		regulars(w).imports(standing, 0, 0, 1)
		diaryIs(w, "03-08 100 0*+", "03-15 100 100*+", "03-29 90 90*+")
		w.Advance(w.On(11, "06:00"))
		diaryIs(w, "03-08 100 0*+", "03-15 100 100*+", "03-22 100 100*+", "03-29 90 90*+")
	}
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Worker("王芳", 0)
		bookings(w).imports(diary, 2, 0, 0)
		remarked(t, regulars(w).imports(standing, 1, 0, 0), "joined", 2)
		settled(w)
	})
	w := apptest.New(t)
	w.Worker("王芳", 0)
	regulars(w).imports(standing, 1, 0, 0)
	report := bookings(w).imports(diary, 1, 1, 0)
	remarked(t, report, "already_booked", 2)
	remarked(t, report, "regular_visit", 3)
	settled(w)
}

func TestFortnightsCountFromAKnownVisit(t *testing.T) {
	w := apptest.New(t)
	bookings(w).imports(diaryHeader+"张一,13900000001,一号,日常保洁,2027-03-13,9-11,90,,\n", 1, 0, 0)
	w.Done(w.Booking.Reschedule(t.Context(), w.Account(actor.Admin, "老板"), placed(w)[0].ID, booking.Move{Start: w.On(9, "09:00"), Reason: "改期"}))
	report := regulars(w).imports("电话,地址,项目,周期,价格,开始日期\n13900000001,一号,日常保洁,隔周六 9-11,100,\n13900000002,二号,日常保洁,隔周日 9-11,80,2027-02-21\n", 2, 0, 0)
	remarked(t, report, "guessed_weeks", 2)
	diaryIs(w, "03-07 80 80*", "03-14 90 90*")
}

func TestPacksBringTheirVisitsAndTheirWorth(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		fang := w.Worker("王芳", 0)
		const standing = regularsHeader + "张一,13900000001,一号,日常保洁,每周一 9:00,130,王芳,次卡\n"
		regulars(w).refuses(standing, "2 项目 import_no_pack")
		const file = "客户,电话,项目,总次数,已用次数,购卡金额\n张一,13900000001,日常保洁3小时10次卡,10,7,1200\n张二,13900000002,日常保洁,10,10,900\n"
		remarked(t, packs(w).imports(file, 1, 0, 0), "used_up", 3)
		balanceIs(w, ledger.OpeningBalance, 36000)
		bookings(w).imports(diaryHeader+"张一,13900000001,一号,日常保洁,2027-03-06,9:00,,扣卡,王芳\n", 1, 0, 0)
		regulars(w).imports(standing, 1, 0, 0)
		w.Advance(w.On(3, "09:01"))
		diaryIs(w, "03-06 120 0+", "03-08 120 0*+", "03-15 120 0*+", "03-22 130 130*+")
		visit := placed(w)[2]
		if visit.Minutes != 180 || visit.PayOf(fang.Provider) != 9600 {
			t.Errorf("a visit from the pack is %+v", visit)
		}
		packs(w).imports(file, 0, 0, 1)

		boss := w.Account(actor.Admin, "老板")
		w.Done(w.Booking.Cancel(t.Context(), boss, visit.ID, booking.Cancellation{Reason: "不做了"}))
		packs(w).refuses(strings.Replace(file, "10,7", "10,8", 1), "2  import_pack_imported")
		w.Done(w.Packs.Refund(t.Context(), boss, visit.PackID, "退卡"))
		owed, err := w.Payments.Queue(t.Context(), boss, false, paging.Request{Limit: 5})
		w.Must(err)
		w.Must(w.Payments.ConfirmByHand(t.Context(), boss, owed.Items[0].Refund.ID, payment.Cash, "已退"))
		balanceIs(w, ledger.CashHeld, -12000)
	})
}

func TestAPackImportedLastPaysForARegularsVisits(t *testing.T) {
	w := apptest.New(t)
	regulars(w).imports(regularsHeader+"张一,13900000001,一号,日常保洁,每周一 9-12,130,,\n", 1, 0, 0)
	const card = "张一,13900000001,日常保洁,,5,500,K1\n"
	remarked(t, packs(w).imports(packsHeader+card, 1, 0, 0), "drawn", 2)
	diaryIs(w, "03-08 100 0*", "03-15 100 0*")
	remarked(t, packs(w).imports(packsHeader+strings.Replace(card, "5,500", "4,400", 1), 0, 0, 1), "differs", 2)
	remarked(t, packs(w).imports(packsHeader+strings.Replace(card, "K1", "K2", 1), 1, 0, 0), "other_pack", 2)
	if held, err := pack.Of(t.Context(), w.DB.Reader(), placed(w)[0].CustomerID); err != nil || len(held) != 2 || held[0].VisitsLeft != 3 {
		t.Errorf("the packs are %+v: %v", held, err)
	}
	packs(w).refuses(packsHeader+"甲,13900000003,日常保洁,2,5,0,\n乙,13900000004,日常保洁,2,5,,\n丙,13900000005,日常保洁,2,,100,\n",
		"2 剩余金额 pack_worthless", "3 剩余金额 import_no_worth", "4 剩余次数 import_no_visits_left")
}

func TestAColumnThatTheFileLacksIsNamedInWords(t *testing.T) {
	l := locale.English
	packs(apptest.New(t)).refuses("电话,项目,剩余次数\n13900000001,日常保洁,3\n", "2 "+importer.Packs.Header(l, "worth")+" import_no_worth")
}
