package customer_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/workflow/roster"
)

func seriesPath(s id.Series) string { return "/me/regulars/" + s.String() }

func visitPath(s id.Series, planned clock.Instant) string {
	return fmt.Sprintf("%s/visits/%d", seriesPath(s), planned)
}

func TestACustomerKeepsASeriesOnAPhone(t *testing.T) {
	t.Parallel()
	w := oneWorker(t)
	held := w.BuyPack(w.TheCustomer, 2, 10, 90000)
	monday := func(week int) string { return fmt.Sprintf("#visit-%d", w.On(3+7*week, "10:00")) }
	b := w.Enter(page.Customer, browsertest.Phone)
	b.Follow("#service-" + w.Service.String())
	b.Click(`.slot-days [value="2027-03-08"]`)
	b.Click(`label:has([value="2027-03-08T10:00"])`)
	b.See("#total", "¥0")
	b.Fill("#field-frequency", "weekly")
	b.Wait(`document.getElementById("field-frequency").dispatchEvent(new Event("input", {bubbles: true}))`)
	b.See("#pattern-says", "每周一 10:00")
	b.Gone("#slots[aria-busy]")
	b.Follow("#place")
	b.See("#standing", "每周一 10:00", "进行中")
	b.See(monday(1), "测试阿姨")
	b.See(monday(2), "已排期")
	b.Screenshot("series-begun")

	b.Confirm(monday(0) + " [data-do=skip]")
	b.See(monday(0), "已跳过")
	b.Follow(monday(1) + " [data-do=move]")
	b.Click(`label:has([value="2027-03-15T14:00"])`)
	b.Follow("#next")
	b.Follow("#move")
	b.See(monday(1), "14:00–16:00", "测试阿姨", "原定")
	b.Wait(webtest.Connected)
	w.Advance(w.On(4, "06:00"))
	b.See(monday(2), "测试阿姨")
	b.Screenshot("series-changed")

	b.Click("#pause summary")
	b.Fill("#field-resume_day", "2027-03-20")
	b.Confirm("#pause button")
	b.See("#standing", "已暂停")
	b.Screenshot("series-paused")
	b.Confirm("#resume button")
	b.See("#standing", "进行中")
	b.Confirm("#end button")
	b.See("#standing", "已结束")
	b.Gone("[data-do], #pause")
	b.Visit("/me/packs/" + held.String())
	b.See("#standing", "剩余 10 次")
}

func TestTheBookingFormBeginsEveryKindOfSeries(t *testing.T) {
	w := oneWorker(t)
	book(w, w.On(3, "08:00"), "frequency", "weekly", "weekdays", "4", "last_day", "2027-03-31").Expect(t, http.StatusOK, "每周一、周四 08:00", "<dd>2 小时</dd>", "截止日期", "家里有猫", "支付 ¥100")
	book(w, w.On(3, "11:00"), "frequency", "fortnightly").Expect(t, http.StatusOK, "每两周的周一 11:00")
	book(w, w.On(3, "14:00"), "frequency", "monthly", "weekdays", "4").Expect(t, http.StatusOK, "每月 8 日 14:00")
	book(w, w.On(3, "17:00"), "frequency", "monthly_weekday").Expect(t, http.StatusOK, "每月第二个周一 17:00")
	w.Get(w.TheCustomer.Actor, "/me/regulars").Expect(t, http.StatusOK, "每周一、周四", "每两周", "每月 8 日", "每月第二个")
	w.Get(w.Customer(1).Actor, "/me/regulars").Expect(t, http.StatusOK, "还没有定期服务")

	book(w, w.On(3, "09:00"), "frequency", "weekly").Expect(t, http.StatusConflict, "该时间已约满")
	for _, c := range []struct{ field, value, want string }{
		{"frequency", "daily", `id="help-frequency" class="field-error"`},
		{"weekdays", "9", `id="help-weekdays" class="field-error"`},
		{"weekdays", "一", `id="help-weekdays" class="field-error"`},
		{"last_day", "2027-03-01", "没有任何一次上门"},
		{"last_day", "明年", `id="help-last_day" class="field-error"`},
		{"start", "2027-03-05T06:30", "请至少提前 60 分钟"},
	} {
		book(w, w.On(4, "10:00"), "frequency", "weekly", c.field, c.value).Expect(t, http.StatusUnprocessableEntity, c.want, "家里有猫")
	}
}

func TestOneVisitIsSkippedRestoredOrMovedBeforeItIsAnOrder(t *testing.T) {
	w := oneWorker(t)
	c := w.TheCustomer
	series, planned := w.Weekly(c, time.Monday, 10*60, 2).ID, w.On(17, "10:00")
	visit := visitPath(series, planned)
	submit(w, c, visit+"/skip", nil).Expect(t, http.StatusOK, "已跳过这一次", visit+"/restore")
	submit(w, c, visit+"/move", fields("start", "2027-03-23T09:00")).Expect(t, http.StatusOK, `class="notice bad"`)
	submit(w, c, visit+"/restore", nil).Expect(t, http.StatusOK, "已恢复这一次", visit+"/move")
	submit(w, c, visit+"/move", fields("start", "2027-03-23T09:00", "confirmed", "on")).Expect(t, http.StatusOK, "已改到", "09:00–11:00", "原定")

	submit(w, c, visitPath(series, planned+1)+"/skip", nil).Expect(t, http.StatusOK, "没有待上门的安排")
	for _, path := range []string{visitPath(series, planned+1) + "/move", seriesPath(series) + "/visits/x/move", "/me/regulars/x"} {
		w.Get(c.Actor, path).Expect(t, http.StatusNotFound)
	}
}

func TestASeriesAsksOnlyForWhatIsDueAndSaysWhatEndingItRefunds(t *testing.T) {
	w := oneWorker(t)
	w.Configure(func(s *catalog.Settings) { s.PayAfterService = catalog.LaterOffered })
	c := w.TheCustomer
	later := w.Weekly(c, time.Tuesday, 10*60, 2, func(n *roster.NewSeries) { n.Terms = order.AfterService })
	lacks(t, w.Get(c.Actor, seriesPath(later.ID)), `data-do="pay"`, "最多退款")
	first := w.Weekly(c, time.Monday, 10*60, 2)
	submit(w, c, orderPath(first.Visits[0].Order.ID)+"/pay", fields("channel", "sandbox"))
	w.Get(c.Actor, seriesPath(first.ID)).Expect(t, http.StatusOK, `data-do="pay"`, "最多退款 ¥100。", "将退款 ¥100。")
}

func TestALateSkipShowsItsFeeFirst(t *testing.T) {
	w := oneWorker(t)
	w.Configure(func(s *catalog.Settings) { s.LateCancelFen = 2000 })
	c := w.TheCustomer
	w.BuyPack(c, 2, 10, 90000)
	series := w.Weekly(c, time.Friday, 12*60, 2)
	first, skip := series.Visits[0].Order.ID, visitPath(series.ID, series.FirstAt)+"/skip"
	w.Advance(w.At("11:00"))
	submit(w, c, skip, fields("fee", "0.00")).Expect(t, http.StatusOK, "需收取 ¥20 取消费。扣的那一次会退回次卡。", `name="fee" value="20.00"`)
	w.Expect(first, order.Assigned)
	submit(w, c, skip, fields("fee", "20.00")).Expect(t, http.StatusOK, "已跳过这一次")
	w.Expect(first, order.Closed)
}

func TestASeriesIsChangedOnlyByItsCustomerAndWithSense(t *testing.T) {
	w := oneWorker(t)
	c, stranger := w.TheCustomer, w.Customer(1)
	series := w.Weekly(c, time.Monday, 10*60, 2)
	path, visit := seriesPath(series.ID), visitPath(series.ID, series.FirstAt)
	w.Get(stranger.Actor, path).Expect(t, http.StatusNotFound)
	for _, action := range []string{path, visit + "/skip", visit + "/restore", visit + "/move"} {
		submit(w, stranger, action, fields("do", "end", "start", "2027-03-09T10:00", "confirmed", "on")).Expect(t, http.StatusNotFound)
	}
	for _, day := range []string{"下周", "2027-03-01", "2030-01-01"} {
		submit(w, c, path, fields("do", "pause", "resume_day", day)).Expect(t, http.StatusUnprocessableEntity, `id="help-resume_day" class="field-error"`, day)
	}
	submit(w, c, path, fields("do", "hand_on", "provider_id", w.Worker("生人", 0).Provider.String())).Expect(t, http.StatusUnprocessableEntity, "服务过")
	submit(w, c, path, fields("do", "nothing")).Expect(t, http.StatusUnprocessableEntity)
	if now := must(w.Roster.Get(t.Context(), c.Actor, series.ID)); now.Status != roster.Active || now.Visits[0].Order.EarliestAt != series.FirstAt || now.Visits[0].Status != roster.VisitBooked {
		t.Errorf("the series is %+v", now)
	}

	served(w)
	submit(w, c, path, fields("do", "hand_on", "provider_id", w.TheWorker.Provider.String())).Expect(t, http.StatusOK, "已保存", "<dd>测试阿姨</dd>")
	submit(w, c, path, fields("do", "end")).Expect(t, http.StatusOK, "定期服务已结束")
	submit(w, c, path, fields("do", "resume")).Expect(t, http.StatusConflict, "这项定期服务已结束")
}

func TestASeriesThatPausedItselfSaysWhyAndItsMessageLeadsThere(t *testing.T) {
	w := oneWorker(t)
	c := w.TheCustomer
	series := w.Weekly(c, time.Monday, 10*60, 2).ID
	w.Advance(w.On(25, "06:00"))
	w.Get(c.Actor, seriesPath(series)).Expect(t, http.StatusOK, "连续多次未支付", `id="resume"`, "近期记录")
	messages := must(w.Messages.Inbox(t.Context(), c.Actor, false, paging.Request{})).Items
	paused := messages[slices.IndexFunc(messages, func(m notify.Item) bool { return m.Kind == notify.SeriesPaused })]
	submit(w, c, "/inbox/"+paused.ID.String()+"/open", nil).Expect(t, http.StatusOK, seriesPath(series), "连续多次未支付")
}
