package importer_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/importer"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/provider"
	"shangmen/internal/engine/fit"
	"shangmen/internal/workflow/enrol"
)

func (o office) worker(phone string) provider.Profile {
	o.T.Helper()
	p, err := enrol.FindWorker(o.T.Context(), o.DB.Reader(), o.City.ID, phone)
	o.Must(err)
	return p
}

func TestAFirmsOwnListOfWorkers(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := workers(w)
		windows, _ := w.AddService("擦窗（内、外）", apptest.Price)
		const file = "在册阿姨名单\n" +
			"序号,阿姨姓名,联系方式,工号,工种,工作时间,星级,经度,纬度,服务半径（米）,每日上限,认证状态,是否接单,技熊,\n" +
			"1,测试甲,+86 139-0000-0001,007,日常保洁|擦窗（内、外）,周一至周二 8点至18点,4.9分,120.1,30.2,3500,3单,已认证,√,x,y\n" +
			"2,测试乙,13900000002.0,,,,,,,,,,,,\n"
		r := o.imports(file, 2, 0, 0)
		if want := []string{"序号", "技熊", "O"}; !slices.Equal(r.IgnoredColumns, want) || r.NotReady != 1 {
			t.Errorf("ignored %q, want %q; %d not ready", r.IgnoredColumns, want, r.NotReady)
		}
		first := o.worker("13900000001")
		want := provider.NewProvider{
			City: w.City.ID, Account: first.Account, Kind: provider.Worker, ExternalID: "007", Home: geo.Point{Lng: 120.1, Lat: 30.2},
			Radius: 3.5, Skills: []id.Item{w.Item, windows}, DailyLimit: 3, Accepting: true, Rating: 4.9,
			Hours: fit.Hours{{Day: time.Monday, Opens: 480, Closes: 1080}, {Day: time.Tuesday, Opens: 480, Closes: 1080}},
		}
		if !reflect.DeepEqual(first.NewProvider, want) || first.Name != "测试甲" {
			t.Errorf("got %+v, want %+v", first, want)
		}
		if second := o.worker("13900000002"); !second.Uncertified || !second.NoArea || second.Accepting {
			t.Errorf("a name and a phone gave %+v", second)
		}
		o.imports(file, 0, 0, 2)

		// Empty cells leave values alone, 不限 lifts a limit, and "no" withdraws no certificate.
		r = o.imports("name,phone,id,skills,radius_km,rating,certified\n测试甲,13900000001,,,不限,4.5,no\n", 0, 1, 0)
		want.Radius, want.Rating = 0, 4.5
		if got := o.worker("13900000001").NewProvider; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if was := (importer.Values{"radius_km": "3.5", "rating": "4.9"}); !reflect.DeepEqual(r.Rows[0].Was, was) || !slices.Equal(r.StillCertifiedRows, []int{2}) {
			t.Errorf("got %+v", r)
		}
	})
}

func TestOneBadRowKeepsEveryWorkerOut(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := workers(w)
		workers(w.OtherCity("宁波")).imports("姓名,手机\n外地,13900000009\n", 1, 0, 0)
		o.imports("姓名,手机,工号\n在册,13900000008,A8\n", 1, 0, 0)
		problems := o.refuses("姓名,手机,工号,技能,经度,纬度,接单上限\n"+
			"好,13900000001,,,,,\n"+
			"重,139 0000 0001,,,,,\n"+
			"外,13900000009,,,,,\n"+
			"技,13900000003,,日常保洁、月嫂,,,\n"+
			"号,13900000004,A8,,,,\n"+
			"远,13900000005,,,116.4,39.9,\n"+
			"科,1.39E+10,,,120.1,,0\n"+
			",0571-88886666,,,30.2,120.1,\n"+
			"好,13900000007,,,,,\n",
			"3 手机 import_twice", "4 手机 phone_in_other_city", "5 技能 import_unknown_skill", "6 工号 import_id_held", "7 经度 far_from_city",
			"8 手机 cell_rounded_id", "8 经度 import_half_place", "8 接单上限 import_zero_limit",
			"9 姓名 required", "9 手机 not_mobile", "9 纬度 coordinates_swapped")
		for i, words := range [][]string{{"Rows 2 and 3"}, {"宁波"}, {"called 月嫂.", "日常保洁"}, {"在册"}} {
			for _, word := range words {
				if !strings.Contains(problems[i].Detail, word) {
					t.Errorf("%q lacks %q", problems[i].Detail, word)
				}
			}
		}
	})
}

func TestWorkersCells(t *testing.T) {
	w := apptest.New(t)
	services(w).imports("名称,分类,单位,单价\n通下水,维修,小时,80\n修锁/换锁,维修,小时,90\n", 2, 0, 0)
	for _, c := range []struct{ field, cell, want string }{
		{"skills", "维修", "通下水|修锁/换锁"},
		{"skills", "修锁/换锁，日常保洁", "日常保洁|修锁/换锁"},
		{"skills", "通下水/日常保洁/", "日常保洁|通下水"},
		{"skills", "全部", "日常保洁|通下水|修锁/换锁"},
		{"skills", "日常保洁 通下水。", "日常保洁|通下水"},
		{"skills", "、", ""},
		{"hours", "8-18", "08:00-18:00"},
		{"hours", "全天", "any"},
		{"hours", "22:00-次日06:00", "22:00-06:00"},
		{"hours", "08:00-12:00，14:00-18:00", "08:00-12:00, 14:00-18:00"},
		{"hours", "工作日：9:00~17:30；周六、周日 全天", "Mon-Fri 09:00-17:30; Sat-Sun 00:00-24:00"},
		{"hours", "Saturday to Monday 9:00 AM - 5:00 PM", "Mon 09:00-17:00; Sat-Sun 09:00-17:00"},
		{"hours", "每天 8-18", "08:00-18:00"},
		{"hours", "周一至周五 每天8:00-18:00", "Mon-Fri 08:00-18:00"},
		{"hours", "9-5", "09:00-17:00"},
		{"hours", "8:30-5:30", "08:30-17:30"},
		{"hours", "下午1点-5点", "13:00-17:00"},
		{"hours", "17:00-8:00", "17:00-08:00"},
		{"hours", "早8晚6", "08:00-18:00"},
		{"hours", "8:30-11:30 13:30-17:30", "08:30-11:30, 13:30-17:30"},
		{"hours", "2-5", ""},
		{"hours", "周一至周五", ""},
		{"hours", "08:00-18:00，周日", ""},
		{"hours", "08:00-18:00（周日休息）", "Mon-Sat 08:00-18:00"},
		{"hours", "周末休 9-17", "Mon-Fri 09:00-17:00"},
		{"accepting", "TRUE", "yes"},
		{"accepting", "暂停", "no"},
		{"accepting", "x", ""},
		{"rating", "4,5", "4.5"},
		{"rating", "98%", ""},
	} {
		r, err := workers(w).try("name\tphone\t"+c.field+"\n甲\t'13900000001\t"+c.cell+"\n", true)
		if c.want == "" && (len(r.Problems) != 1 || r.Problems[0].Column != c.field) || c.want != "" && (err != nil || r.Rows[0].Values[importer.Field(c.field)] != c.want) {
			t.Errorf("%s %q: got %+v %+v, want %q", c.field, c.cell, r.Rows, r.Problems, c.want)
		}
	}
}

func TestThoseWhoHaveLeftAreSkipped(t *testing.T) {
	r := workers(apptest.New(t)).imports("姓名,手机,在职状态\n甲,13900000001,在职\n乙,停机,已离职\n丙,13900000003,请假\n丁,13900000004,\n戊,13900000005,否\n", 3, 0, 0)
	remarked(t, r, "left", 3, 6)
}
