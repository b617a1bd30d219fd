package api

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/infra/locale"
)

func TestBadBodies(t *testing.T) {
	onEach(t, func(t *testing.T, s *site) {
		c := s.Customer(1)
		customer, good := s.as(c.Actor), s.booking(c, "")
		swap := func(old, changed string) string { return strings.Replace(good, old, changed, 1) }
		for _, bad := range []struct {
			body        string
			status      int
			code, field string
		}{
			{"", 400, "malformed_json", ""},
			{`{"start":`, 400, "malformed_json", ""},
			{good + good, 400, "malformed_json", ""},
			{"[]", 400, "malformed_json", ""},
			{"null", 400, "malformed_json", ""},
			{strings.Repeat("[", 20_000), 400, "malformed_json", ""},
			{s.booking(c, ",\"notes\":\"\xd3\xd0\xc3\xa8\""), 400, "malformed_json", ""},
			{s.booking(c, `,"notes":"`+strings.Repeat("a", maxBodyBytes)+`"`), 413, "body_too_large", ""},
			{swap(`,"quantity":2`, ""), 422, "required", "quantity"},
			{s.booking(c, `,"price_fen":1`), 422, "unknown_field", "price_fen"},
			{s.booking(c, `,"Quantity":1`), 422, "unknown_field", "Quantity"},
			{swap(":2}", `:"2"}`), 422, "wrong_type", "quantity"},
			{swap(":2}", ":2.5}"), 422, "wrong_type", "quantity"},
			{swap(":2}", ":null}"), 422, "wrong_type", "quantity"},
			{swap(":2}", ":99999999999999999999}"), 422, "wrong_type", "quantity"},
			{swap(":2}", ":-1}"), 422, "out_of_range", "quantity"},
			{swap(":2}", ":9223372036854775807}"), 422, "out_of_range", "quantity"},
			{swap(quoted(s.Service), s.Service.String()), 422, "wrong_type", "service_id"},
			{swap(quoted(s.Service), `"abc"`), 422, "malformed_id", "service_id"},
			{swap(quoted(s.Service), `"9999999999999999999"`), 422, "malformed_id", "service_id"},
			{swap(quoted(s.Service), `"7"`), 422, "unknown_reference", "service_id"},
			{s.booking(s.Customer(2), ""), 422, "unknown_reference", "address_id"},
			{s.booking(c, `,"coupon_id":"7"`), 422, "unknown_reference", "coupon_id"},
			{swap("00Z", "00"), 422, "malformed_time", "start"},
			{swap("03-05", "02-30"), 422, "malformed_time", "start"},
			{swap("2027", "0001"), 422, "too_soon", "start"},
			{swap("2027", "9999"), 422, "too_far_ahead", "start"},
			{s.booking(c, `,"latest_start":"2027-03-05T01:00:00Z"`), 422, "bad_window", "latest_start"},
			{s.booking(c, `,"notes":"a\u0000"`), 422, "not_text", "notes"},
			{s.booking(c, `,"notes":"`+strings.Repeat("长", 5000)+`"`), 422, "too_long", "notes"},
		} {
			got := customer.post("/orders", bad.body)
			got.request += " " + bad.body[:min(len(bad.body), 150)]
			got.refused(bad.status, bad.code, bad.field)
		}
		customer.with("Content-Type", "text/plain").post("/orders", good).refused(415, "unsupported_media_type", "Content-Type")
		customer.with("Idempotency-Key", strings.Repeat("k", 201)).post("/orders", good).refused(422, "too_long", "Idempotency-Key")
		customer.get("/orders").is(200, "items", "[]")
		customer.with("Content-Type", "application/json; charset=utf-8").with("Accept", "text/html").post("/orders", good).is(201)
	})
}

func TestBadPathsAndParameters(t *testing.T) {
	s := serve(apptest.New(t))
	worker := s.as(s.Worker("", 0))
	for _, number := range []string{"abc", "-1", "1.5", "99999999999999999999"} {
		worker.get("/orders/"+number).refused(422, "malformed_id", "id")
	}
	worker.get("/orders/0").refused(404, "not_found", "")
	worker.get("/hall?limit=many").refused(422, "wrong_type", "limit")
	worker.get("/hall?limit=201").refused(422, "out_of_range", "limit")
	worker.get("/hall?cursor=x").refused(422, "bad_cursor", "cursor")
	worker.get("/jobs?state=all").refused(422, "not_a_choice", "state").is(422, "params.choices", `"live, ended"`)
	worker.get("/cities/1/services?q=%ff").refused(422, "not_text", "q")
	for _, path := range []string{"/", "/docs", "/orders/1/", "/schemas/Order.json"} {
		worker.get(path).refused(404, "no_such_route", "")
	}
	if allow := worker.do(http.MethodDelete, Prefix+"/orders", "").refused(405, "method_not_allowed", "").header.Get("Allow"); allow != "GET, HEAD, POST" {
		t.Errorf("Allow is %q", allow)
	}
}

func TestErrorsSpeakTheCallersLanguage(t *testing.T) {
	s := serve(apptest.New(t))
	customer := s.as(s.Customer(0).Actor)
	for accepted, want := range map[string]locale.Language{
		"": locale.English, "*": locale.English, "fr": locale.English, "zh;q=0.2,en": locale.English,
		"zh-CN,zh;q=0.9": locale.Chinese, "zh-TW": locale.Chinese,
	} {
		speaker := customer.with("Accept-Language", accepted)
		speaker.post("/orders", "{}").is(422, "detail", quoted(want.Refusal(fault.ErrRequired)))
		speaker.get("/hall").is(403, "detail", quoted(want.Refusal(fault.ErrForbidden)))
	}
}

func TestEveryRefusalHasAStatusAndChinese(t *testing.T) {
	for _, refusal := range fault.Defined() {
		if refusal.Kind.Status() == 0 || !locale.Chinese.Has(locale.Key("error."+refusal.Code)) {
			t.Errorf("%s lacks one", refusal.Code)
		}
	}
}

func TestInternalErrorsAreLoggedAndRevealNothing(t *testing.T) {
	var log strings.Builder
	a := New(&app.App{Log: slog.New(slog.NewTextHandler(&log, nil))})
	handle(a.area("").route("fail", "GET /fail", anyone, ""), func(context.Context, actor.Actor, *struct{}) (City, error) {
		return City{}, errors.New("secret fail")
	})
	handle(a.area("").route("panic", "GET /panic", anyone, ""), func(context.Context, actor.Actor, *struct{}) (City, error) {
		panic("secret panic")
	})
	for _, name := range []string{"fail", "panic"} {
		got := httptest.NewRecorder()
		a.ServeHTTP(got, httptest.NewRequest(http.MethodGet, Prefix+"/"+name, nil))
		answer{t, name, got.Code, got.Header(), got.Body.String()}.refused(500, "internal_error", "").hides("secret")
		if !strings.Contains(log.String(), "secret "+name) {
			t.Errorf("%s is not in the log: %s", name, &log)
		}
	}
}

func TestHealthNeedsNoDatabase(t *testing.T) {
	got := httptest.NewRecorder()
	New(&app.App{Log: slog.Default()}).ServeHTTP(got, httptest.NewRequest(http.MethodGet, "/healthz", nil))
	if got.Code != http.StatusOK {
		t.Errorf("got %d", got.Code)
	}
}
