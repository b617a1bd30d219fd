package api

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
)

const fridaysAtTen = `"frequency":"weekly","weekdays":[5],"time":"10:00"`

func (s *site) regular(c apptest.Customer, more string) string {
	return fmt.Sprintf(`{"service_id":"%s","address_id":"%s","quantity":2,%s}`, s.Service, c.Address, more)
}

func TestASeriesIsBegunPausedHandedOnAndEnded(t *testing.T) {
	s := honest(t)
	c, other, w := s.Customer(1), s.Customer(1), s.Worker("甲", 0)
	customer, rival, support := s.as(c.Actor), s.as(other.Actor), s.as(s.Account(actor.Support, "客服"))
	for _, bad := range []struct{ more, code, field string }{
		{`"frequency":"daily","time":"10:00"`, "not_a_choice", "frequency"},
		{`"frequency":"weekly","time":"10:00"`, "bad_pattern", "weekdays"},
		{`"frequency":"weekly","weekdays":[7],"time":"10:00"`, "out_of_range", "weekdays"},
		{`"frequency":"monthly","month_day":5,"time":"25:00"`, "malformed_time_of_day", "time"},
		{fridaysAtTen + `,"first_day":"2027-03-06","last_day":"2027-03-11"`, "series_without_visits", "last_day"},
	} {
		customer.post("/series", s.regular(c, bad.more)).refused(422, bad.code, bad.field)
	}
	customer.post("/series", s.regular(c, fridaysAtTen+`,"beyond_capacity":true`)).refused(403, "forbidden", "beyond_capacity")
	support.post("/series", s.regular(c, fridaysAtTen)).refused(422, "required", "customer_id")
	s.forbids(http.MethodPost, "/series", actor.Worker, actor.Finance)

	body := s.regular(c, fridaysAtTen+`,"first_day":"2027-03-06","last_day":"2027-06-30"`)
	begun := customer.post("/series", body).is(201, "status", `"active"`, "time", `"10:00"`, "weekdays", "[5]", "first_day", `"2027-03-12"`,
		"last_day", `"2027-06-30"`, "provider_name", `"甲"`, "next_planned", wall(12, "10:00"),
		"visits.0.status", `"booked"`, "visits.0.order.cancel_fee_fen", "0", "visits.2.status", `"planned"`, "visits.2.order", absent)
	path := "/series/" + begun.string("id")
	customer.post("/series", body).is(201, "id", begun.at("id"))
	customer.get("/orders/"+begun.string("visits.0.order.id")).is(200, "series_id", begun.at("id"))
	rival.post("/series", s.regular(other, fridaysAtTen+`,"first_day":"2027-03-06"`)).refused(409, "slot_full", "time").is(409, "nearest.#", "3")
	support.post("/series", s.regular(other, `"frequency":"monthly","weekdays":[6],"week":-1,"time":"09:30","terms":"after_service","customer_id":`+quoted(other.Account))).
		is(201, "week", "-1", "terms", `"after_service"`, "next_planned", wall(27, "09:30"))

	customer.get("/series").is(200, "items.#", "1", "items.0.id", begun.at("id"), "items.0.visits", absent)
	support.get("/series").is(200, "items.#", "2")
	support.get("/series?customer_id="+c.Account.String()).is(200, "items.#", "1")
	rival.get(path).refused(404, "not_found", "")
	rival.post(path+"/end", "").refused(404, "not_found", "")

	customer.post(path+"/pause", `{"resume_day":"2027-03-01"}`).refused(422, "too_far_off", "resume_day")
	customer.post(path+"/pause", `{"resume_day":"2027-3-20"}`).is(200, "status", `"paused"`, "resume_day", `"2027-03-20"`, "next_planned", wall(26, "10:00"))
	customer.post(path+"/pause", "").is(200, "resume_day", absent, "next_planned", absent)
	customer.get("/series?status=active").is(200, "items", "[]")
	customer.post(path+"/resume", "").is(200, "status", `"active"`, "visits.0.status", `"booked"`)

	next := `{"provider_id":` + quoted(s.Worker("乙", 0).Provider) + `}`
	customer.put(path+"/provider", next).refused(422, "provider_not_known", "provider_id")
	support.get(path).is(200, "provider_id", quoted(w.Provider))
	support.put(path+"/provider", next).is(200, "provider_name", `"乙"`)
	customer.post(path+"/end", "").is(200, "status", `"ended"`)
	customer.post(path+"/resume", "").refused(409, "series_ended", "")
}

func TestOneVisitIsSkippedRestoredAndMoved(t *testing.T) {
	s := honest(t)
	s.Worker("甲", 0)
	c := s.Customer(1)
	customer, series := s.as(c.Actor), "/series/"+s.Weekly(c, time.Monday, 10*60, 2).ID.String()
	visit := func(day int) string { return series + "/visits/" + strings.Trim(wall(day, "10:00"), `"`) }

	customer.post(visit(8)+"/skip", "").is(200, "visits.0.status", `"skipped"`, "visits.1.status", `"booked"`)
	customer.post(visit(8)+"/move", `{"start":`+wall(9, "10:00")+`}`).refused(409, "visit_is_off", "")
	customer.post(series+"/visits/2027-03-08T02:00:00Z/restore", "").is(200, "visits.0.status", `"booked"`)

	customer.get(visit(22)+"/slots").is(200, "day", `"2027-03-22"`, "items.0.same_people", "true")
	moved := customer.post(visit(22)+"/move", `{"start":`+wall(23, "14:00")+`}`).is(200, "start", wall(23, "14:00"))
	customer.get(series).is(200, "visits.2.planned", wall(22, "10:00"), "visits.2.order.id", moved.at("id"), "visits.3.status", `"planned"`)

	customer.post(visit(9)+"/skip", "").refused(404, "no_such_visit", "")
	customer.post(series+"/visits/monday/skip", "").refused(422, "malformed_time", "planned")
	s.as(s.Customer(1).Actor).post(visit(15)+"/skip", "").refused(404, "not_found", "")
	s.forbids(http.MethodPost, visit(15)+"/skip", actor.Worker, actor.Finance)
}

func TestACustomerRebooksAndThenBlocksAWorker(t *testing.T) {
	s := honest(t)
	c, w, stranger := s.Customer(1), s.Worker("甲", 0), s.Worker("乙", 0)
	customer, support := s.as(c.Actor), s.as(s.Account(actor.Support, "客服"))
	customer.get("/me/providers").is(200, "items", "[]")
	o := s.Book(c, s.At("07:30"), 1)
	s.Grab(w, o)
	s.Serve(w, o)
	stance, again := "/providers/"+w.Provider.String()+"/stance", s.booking(c, `,"provider_id":`+quoted(w.Provider))

	customer.get("/me/providers").is(200, "items.0.name", `"甲"`, "items.0.stance", `"none"`, "items.0.visits", "1", "items.0.last_visit", wall(5, "07:30"))
	customer.put("/me"+stance, `{"stance":"favourite"}`).is(200, "items.0.stance", `"favourite"`)
	customer.put("/me"+stance, `{"stance":"fond"}`).refused(422, "not_a_choice", "stance")
	customer.put("/me/providers/"+stranger.Provider.String()+"/stance", `{"stance":"blocked"}`).refused(404, "not_found", "")
	customer.post("/orders", again).is(201, "wanted_provider_id", quoted(w.Provider))

	file := "/customers/" + c.Account.String()
	support.put(file+stance, `{"stance":"blocked"}`).is(200, "items.0.stance", `"blocked"`)
	customer.post("/orders", again).refused(422, "provider_not_known", "provider_id")
	customer.put("/me"+stance, `{"stance":"none"}`).is(200)
	support.get(file+"/providers").is(200, "items.0.stance", `"none"`)
	s.forbids(http.MethodPut, file+stance, actor.Customer, actor.Worker, actor.Finance)
}
