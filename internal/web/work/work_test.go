package work_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/review"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
	"shangmen/internal/web/work"
	"shangmen/internal/workflow/booking"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// choosePhoto draws a picture and puts it in the form, as a file chooser would.
func choosePhoto(b *browsertest.Browser) {
	b.Wait(`(() => {
		const canvas = document.createElement("canvas"), pen = canvas.getContext("2d"), files = new DataTransfer();
		pen.fillStyle = "#9bd";
		pen.fillRect(0, 0, 300, 150);
		files.items.add(new File([Uint8Array.from(atob(canvas.toDataURL().split(",")[1]), (c) => c.charCodeAt(0))], "room.png"));
		return (document.getElementById("field-photos").files = files.files).length === 1;
	})()`)
}

func seePicture(b *browsertest.Browser, within string) {
	b.Wait(`(() => { const i = document.querySelector("` + within + ` img"); i?.scrollIntoView(); return i?.naturalWidth > 0 })()`)
}

func TestAWorkerDoesAJobWithPhotosIsPaidAtTheDoorAndIsRated(t *testing.T) {
	w := webtest.New(t)
	support := w.Account(actor.Support, "客服")
	placed, err := w.Booking.PlaceFor(t.Context(), support, booking.StaffRequest{
		Request:  booking.Request{Service: w.Service, Address: w.TheCustomer.Address, Start: w.At("09:00"), Quantity: 2, Notes: "家里有猫"},
		Customer: w.TheCustomer.Account, Terms: order.AfterService,
	}, "")
	w.Must(err)
	number := placed.ID.String()
	w.Grab(w.TheWorker, placed.ID)
	w.Grab(w.TheWorker, w.Book(w.TheCustomer, w.At("14:00").Add(24*time.Hour), 1))
	w.Advance(w.At("09:00"))

	b := w.Enter(page.Worker, browsertest.Phone)
	b.See("#next-job", "今天 09:00–11:00")
	b.Visit("/worker/jobs?show=week")
	b.See("main", "今天 09:00", "明天 14:00")
	b.Screenshot("jobs-week")
	b.Follow(`.tabs a[href$="today"]`)
	if text := b.Text("main"); strings.Contains(text, "明天") {
		t.Errorf("today's jobs are %q", text)
	}
	b.Follow("a.card")
	b.See("#job", "家里有猫", "导航", "打电话")
	b.See("#pay", "我的收入", "¥80")
	b.See("#collect", "¥100")
	b.Wait(`!document.getElementById("receive").checkVisibility()`)
	choosePhoto(b)
	b.Screenshot("jobs-start")
	b.Follow("#start button")
	seePicture(b, "#photos-start")
	b.Click("#finish-report summary")
	choosePhoto(b)
	b.Fill("#field-note", strings.Repeat("长", order.MaxNoteChars+1))
	b.Confirm("#finish button")
	seePicture(b, ".kept-photos")
	b.Fill("#field-note", "")
	b.Confirm("#finish button")
	seePicture(b, "#photos-finish")

	b.Follow("#offer-link")
	seePicture(b, "#collect")
	b.Screenshot("jobs-collect")
	w.Get(actor.Actor{}, strings.TrimPrefix(b.Text("#pay-link"), w.URL)).Expect(t, http.StatusOK, "¥100")
	b.Fill("#field-amount_fen", "101")
	b.Confirm("#receive button")
	b.See("#receive .field-error", "100")
	b.See(".notice.bad", "实收金额")
	b.Fill("#field-amount_fen", "100")
	b.Click("#receive button")
	b.See("#confirm", "现金", "¥100")
	b.Follow("#confirm [value=yes]")
	b.See("#settled", "已结清")

	b.Follow(`a[href="/worker/jobs"]`)
	b.Visit("/welcome")
	b.Follow("#enter-customer")
	b.Visit("/orders/" + number + "/rate")
	b.Click(`input[name="stars"][value="4"]`)
	b.Fill("#field-text", "很仔细")
	b.Screenshot("jobs-rate")
	b.Follow("#rate")
	b.See("#rating", "★★★★☆", "很仔细")
	b.Follow(`a[href$="/complain"]`)
	b.Fill("#field-text", " ")
	choosePhoto(b)
	b.Follow("#complain")
	b.Fill("#field-text", "花瓶碎了")
	b.Follow("#complain")
	seePicture(b, ".photos")
	b.Screenshot("jobs-complained")

	said, err := w.Booking.Reviews(t.Context(), support, placed.ID)
	w.Must(err)
	w.Get(support, "/console/files/"+said.Complaints[0].Photos[0].String()).Expect(t, http.StatusOK)
	w.Get(w.TheWorker, "/worker/orders/"+number+"/photos/"+said.Complaints[0].Photos[0].String()).Expect(t, http.StatusNotFound)
	b.Visit("/worker/jobs/" + number)
	b.Wait(webtest.Connected)
	w.Done(w.Booking.Judge(t.Context(), support, said.Complaints[0].ID, review.Upheld, "照价赔偿"))
	b.See("main", "很仔细", "投诉成立", "照价赔偿")
	b.Gone("#photos-complaint")
	b.Visit("/worker/jobs/ratings")
	b.See("main", "4.45", "很仔细")
	b.Screenshot("jobs-ratings")
}

func TestAnAgencyIsWarnedOfAClash(t *testing.T) {
	w := webtest.New(t)
	first, second := w.Book(w.TheCustomer, w.At("09:00"), 2), w.Book(w.TheCustomer, w.At("10:00"), 2)
	w.Grab(w.TheAgency, first)
	w.Grab(w.TheAgency, second)
	w.Done(w.Booking.Staff(t.Context(), w.TheAgency, first, w.Member))
	if got := w.Get(w.TheAgency, "/agency/jobs/"+first.String()); got.Status != http.StatusOK || strings.Contains(got.Body, "时间冲突") {
		t.Errorf("a job clashes with itself, or failed with %d", got.Status)
	}
	path := "/agency/jobs/" + second.String()
	w.Get(w.TheAgency, path).Expect(t, http.StatusOK, "（时间冲突：今天 09:00–11:00）")
	w.Post(w.TheAgency, path+"/staff", url.Values{"member_id": {w.Member.String()}}).Expect(t, http.StatusSeeOther)
	w.Get(w.TheAgency, path).Expect(t, http.StatusOK, `id="clash"`)
	w.Get(w.TheAgency, "/agency/jobs?show=week").Expect(t, http.StatusOK, first.String(), second.String(), "<td>测试员工</td>")
	w.Get(w.TheAgency, "/agency/jobs?show=week&from=2027-03-06").Expect(t, http.StatusOK, "还没有服务单")
	w.Get(w.TheAgency, "/agency/jobs/ratings").Expect(t, http.StatusOK, "还没有评价")
}

func TestAnAddressStaysTextInTheRoute(t *testing.T) {
	var job work.Job
	job.Order.Lng, job.Order.Lat, job.Order.Area = 116.397428, 39.90923, "东城区"
	if got := job.Route(); got != "" {
		t.Errorf("a withheld address leads to %s", got)
	}
	job.Order.Contact.Detail = "1,2号 A+B&mode=bus#3"
	link, err := url.Parse(job.Route())
	if err != nil || link.Query().Get("to") != "116.397428,39.909230,东城区 1 2号 A+B&mode=bus#3" || len(link.Query()["mode"]) != 1 {
		t.Errorf("got %v, %v", link, err)
	}
}
