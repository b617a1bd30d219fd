package figures_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/dispatch/figures"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const day = 24 * time.Hour

func report(w *apptest.World, query figures.Query) figures.Report {
	w.T.Helper()
	r, err := w.Figures.Report(w.T.Context(), actor.Platform, query)
	w.Must(err)
	return r
}

func expect[T any](w *apptest.World, got T, want string) {
	w.T.Helper()
	if text := fmt.Sprint(got); text != want {
		w.T.Errorf("got %s, want %s", text, want)
	}
}

func livingIn(w *apptest.World, area string) apptest.Customer {
	c := w.Customer(0)
	dbtest.Exec(w.T, w.DB, "UPDATE addresses SET area = $1 WHERE id = $2", area, c.Address)
	return c
}

func skilled(item id.Item) func(*provider.NewProvider) {
	return func(p *provider.NewProvider) { p.Skills = []id.Item{item} }
}

// history writes assignments straight into the table, on one order that is never paid.
type history struct {
	*apptest.World
	order id.Order
	next  int64
}

func historyIn(w *apptest.World, area string) *history {
	w.SkipAudit()
	return &history{World: w, order: w.Place(livingIn(w, area), w.Clock.Now().Add(3*time.Hour), 1)}
}

func (h *history) add(n int, via order.Via, at clock.Instant, wait time.Duration) {
	for range n {
		h.next++
		dbtest.Exec(h.T, h.DB, `INSERT INTO decisions (city_id, order_id, id, via, outcome, provider_id, account_id, note, decided_at, since_at, trail, last_at)
			VALUES ($1, $2, $3, $4, 'assigned', 1, 0, '', $5, $6, '{}', $5)`, h.City.ID, h.order, h.next, string(via), at, at.Add(-wait))
	}
}

func TestRealDispatchIsMeasuredByModeCategoryAndDistrict(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		ctx, desk := t.Context(), w.Account(actor.Dispatcher, "调度")
		item, repair := w.AddService("维修", apptest.Price)
		worker, mender := w.Worker("甲", 0), w.Worker("乙", 0, skilled(item))
		west, south := livingIn(w, "杭州市西湖区文三路"), livingIn(w, "滨江区")
		grabbed, byEngine := w.Book(west, w.At("15:00"), 1), w.Book(w.Customer(0), w.At("09:00"), 1)
		byHand := w.Book(south, w.At("17:00"), 1, func(r *booking.Request) { r.Service = repair })
		w.Advance(w.At("06:02"))
		w.Grab(worker, grabbed)

		w.Done(w.Dispatch.Act(ctx, desk, dispatch.Move{Order: byHand, Provider: mender.Provider, Reason: "问问"}))
		offered, err := w.Dispatch.Proposal(ctx, mender)
		w.Must(err)
		w.Must(w.Dispatch.Reject(ctx, mender, offered.Offer, "too_far"))
		w.Advance(w.At("06:10"))
		w.Done(w.Dispatch.Assign(ctx, desk, byHand, w.Worker("丙", 0, skilled(item)).Provider, "指定"))
		w.Advance(w.At("07:00"))
		w.Expect(byEngine, order.Assigned)

		r := report(w, figures.Query{})
		expect(w, r.First+" "+r.Last, "2027-02-27 2027-03-05")
		expect(w, r.Total, "{{3 10m0s 1h0m0s} map[auto:{1 1h0m0s 1h0m0s} desk:{1 10m0s 10m0s} grab:{1 2m0s 2m0s}] map[rejected:1] map[too_far:1]}")
		expect(w, []any{len(r.Days), r.Days[5].Assigned, r.Days[6].Assigned, r.Cities[0].Assigned}, "[7 0 3 3]")
		expect(w, []any{r.Categories[0].Name, r.Categories[0].Assigned, r.Categories[1].Name, r.Categories[1].Excuses}, "[日常保洁 2 维修 map[too_far:1]]")
		expect(w, []any{r.Districts[0].Name, r.Districts[0].Pace, r.Districts[1].Name, r.Districts[1].Rejections()}, "[西湖区 {2 2m0s 1h0m0s} 滨江区 {1 1}]")

		narrowed := report(w, figures.Query{District: "西湖区"}).Total
		expect(w, []any{narrowed.Assigned, narrowed.Share(order.ViaGrab).Percent(), narrowed.Offers}, "[2 50 map[]]")
		expect(w, report(w, figures.Query{Category: r.Categories[1].ID}).Total.Pace, "{1 10m0s 10m0s}")
		expect(w, report(w, figures.Query{Last: "2027-03-04"}).Total, "{{0 0s 0s} map[] map[] map[]}")
	})
}

func TestPercentilesAndDaysFollowEachCitysZone(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		west := w.OtherCity("喀什")
		here, there := historyIn(w, "西湖区"), historyIn(west, "西湖区")
		dbtest.Exec(t, w.DB, "UPDATE cities SET zone = 'Asia/Urumqi' WHERE id = $1", west.City.ID)
		midnight := w.At("00:00")
		for i := range 20 {
			here.add(1, order.ViaGrab, midnight, time.Duration(20-i)*time.Second)
		}
		here.add(1, order.ViaAuto, midnight-1, -time.Second)
		here.add(1, order.ViaAuto, midnight.Add(day), 0)
		there.add(1, order.ViaDesk, midnight, time.Minute)

		r := report(w, figures.Query{First: "2027-03-04", Last: "2027-03-05"})
		expect(w, r.Days[0].ByMode, "map[auto:{1 0s 0s} desk:{1 1m0s 1m0s}]")
		expect(w, r.Days[1].Pace, "{20 10s 18s}")
		expect(w, []int{r.Total.Assigned, r.Cities[0].Assigned, r.Cities[1].Assigned, len(r.Districts)}, "[22 21 1 2]")

		limited := actor.Actor{Role: actor.Finance, Cities: []id.City{west.City.ID}}
		r, err := w.Figures.Report(t.Context(), limited, figures.Query{})
		w.Must(err)
		expect(w, []int{r.Total.Assigned, len(r.Cities)}, "[1 1]")
		w.Refused(fault.ErrForbidden)(w.Figures.Report(t.Context(), limited, figures.Query{City: w.City.ID}))
		w.Refused(fault.ErrForbidden)(w.Figures.Alarm(t.Context(), limited, w.City.ID))

		w.Figures.ReadAtMost(21)
		w.Refused(figures.ErrTooMany.On("first_day"))(w.Figures.Report(t.Context(), actor.Platform, figures.Query{}))
		expect(w, report(w, figures.Query{City: w.City.ID}).Total.Assigned, "21")
	})
}

func TestABadQueryIsRefusedAtItsField(t *testing.T) {
	w := apptest.New(t)
	for query, want := range map[figures.Query]*fault.Error{
		{First: "2027-02-30"}: figures.ErrNotADay.On("first_day"),
		{Last: "today"}:       figures.ErrNotADay.On("last_day"),
		{First: "2027-03-06"}: figures.ErrBadRange.On("first_day"),
		{First: "2026-12-03"}: figures.ErrBadRange.On("first_day"),
		{City: 99}:            fault.ErrUnknown.On("city_id"),
		{Category: 99}:        fault.ErrUnknown.On("category_id"),
		{District: "\x00"}:    fault.ErrNotText.On("district"),
	} {
		w.Refused(want)(w.Figures.Report(t.Context(), actor.Platform, query))
	}
	expect(w, len(report(w, figures.Query{First: "2026-12-04"}).Days), "92")
	w.Refused(fault.ErrForbidden)(w.Figures.Report(t.Context(), w.Worker("甲", 0), figures.Query{}))
}

func TestQuietDistrictsAreSummed(t *testing.T) {
	w := apptest.Open(t, app.Config{DB: dbtest.SQLite(t), NoRateLimits: true})
	for i := range figures.MaxDistricts + 2 {
		historyIn(w, "花园"+strconv.Itoa(i)).add(min(i+1, 3), order.ViaGrab, w.Clock.Now(), time.Second)
	}
	r := report(w, figures.Query{})
	expect(w, []int{len(r.Districts), r.RestCount, r.Rest.Assigned, r.Total.Assigned}, "[30 2 3 93]")
}

func TestADistrictIsFoundInWhatWasTyped(t *testing.T) {
	for area, want := range map[string]string{
		"西湖区": "西湖区", " 西湖区 文三路": "西湖区", "浙江省杭州市西湖区文三路": "西湖区", "杭州市 桐庐县富春路": "桐庐县",
		"阳光小区3幢": "阳光小区", "杭州湾新区": "杭州湾新区", "世纪城市花园": "世纪城市花园", "杭州市": "杭州市", "West Lake": "West Lake", "": "",
	} {
		if got := figures.DistrictOf("杭州", area); got != want {
			t.Errorf("%q is in %q, want %q", area, got, want)
		}
	}
}

func TestTheAlarmNeedsASampleAndRingsAtTheCitysShare(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		h, now := historyIn(w, "西湖区"), w.Clock.Now()
		alarm := func(want string) {
			t.Helper()
			a, err := w.Figures.Alarm(t.Context(), actor.Platform, w.City.ID)
			w.Must(err)
			expect(w, []any{a.Ringing(), a.Recent, a.Usual}, want)
		}
		h.add(1, order.ViaDesk, now.Add(-40*day), 0)
		h.add(1, order.ViaDesk, now.Add(-3*day), 0)
		h.add(9, order.ViaAuto, now.Add(-3*day), 0)
		h.add(1, order.ViaDesk, now.Add(-day), 0)
		h.add(4, order.ViaDesk, now, 0)
		h.add(15, order.ViaGrab, now.Add(-time.Hour), 0)
		alarm("[false {4 19} {1 10}]")
		h.add(1, order.ViaAuto, now, 0)
		alarm("[true {4 20} {1 10}]")
		w.Configure(func(s *catalog.Settings) { s.ManualAlarmPercent = 21 })
		alarm("[false {4 20} {1 10}]")
		w.Clock.Advance(2 * day)
		dbtest.Exec(t, w.DB, "INSERT INTO past_decisions SELECT * FROM decisions")
		dbtest.Exec(t, w.DB, "DELETE FROM decisions")
		alarm("[false {0 0} {6 31}]")
	})
}
