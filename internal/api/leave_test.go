package api

import (
	"fmt"
	"net/http"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
)

func timeOff(kind, more string) string {
	return fmt.Sprintf(`{"kind":"%s","from":%s,"until":%s%s}`, kind, wall(5, "00:00"), wall(6, "00:00"), more)
}

func TestASickDayIsPreviewedEnteredAndCancelled(t *testing.T) {
	s := serve(apptest.New(t))
	c, w := s.Customer(1), s.Worker("甲", 0)
	o := s.Book(c, s.At("07:30"), 1)
	s.Grab(w, o)
	worker, dispatcher, finance := s.as(w), s.as(s.Account(actor.Dispatcher, "")), s.as(s.Account(actor.Finance, ""))
	city, named := "/cities/"+s.City.ID.String(), `,"provider_id":`+quoted(w.Provider)

	worker.post("/leaves/preview", timeOff("sick", "")).is(200, "items.0.order_id", quoted(o), "items.0.outcome", `"still_theirs"`).hides(apptest.Door)
	dispatcher.post("/leaves/preview", timeOff("sick", named)).is(200, "items.0.start", wall(5, "07:30"))
	finance.get("/providers/"+w.Provider.String()+"/freeze-preview").is(200, "items.0.order_id", quoted(o))
	worker.get("/me/leaves").is(200, "items", "[]")

	worker.post("/leaves", timeOff("leave", "")).refused(409, "leave_too_late", "from")
	worker.post("/leaves", timeOff("holiday", "")).refused(422, "not_a_choice", "kind")
	worker.post("/leaves", `{"kind":"sick","from":`+wall(6, "00:00")+`,"until":`+tenOClock+`}`).refused(422, "bad_leave", "until")
	dispatcher.post("/leaves", timeOff("sick", "")).refused(422, "required", "provider_id")
	s.forbids(http.MethodPost, "/leaves", actor.Customer, actor.Finance)

	entered := worker.post("/leaves", timeOff("sick", `,"note":"发烧"`)).is(201, "provider_name", `"甲"`, "note", `"发烧"`, "jobs.0.outcome", `"on_desk"`)
	path := "/leaves/" + entered.string("id")
	dispatcher.post("/leaves", timeOff("sick", named)).is(201, "id", entered.at("id"))
	dispatcher.get(city+"/desk").is(200, "items.0.desk", `"uncovered"`)
	dispatcher.get(city+"/day").is(200, "items.0.kept.0.kind", `"leave"`, "items.0.kept.0.order_id", absent)
	worker.get("/me/leaves").is(200, "items.#", "1", "items.0.until", wall(6, "00:00"))
	finance.get("/providers/"+w.Provider.String()+"/leaves").is(200, "items.0.id", entered.at("id"))
	finance.get(city+"/leaves").is(200, "items.0.kind", `"sick"`, "next", `""`)

	standIn := s.Worker("乙", 0)
	dispatcher.post("/orders/"+o.String()+"/assign", `{"provider_id":`+quoted(standIn.Provider)+`,"reason":"顶班"}`).is(200)
	finance.get(path).is(200, "jobs.0.outcome", `"replaced"`, "jobs.0.crew", `["乙"]`)
	worker.get(path).is(200, "jobs.0.outcome", `"replaced"`, "jobs.0.crew", absent)

	other := s.as(standIn)
	other.get(path).refused(404, "not_found", "")
	other.post(path+"/cancel", "").refused(404, "not_found", "")
	other.post("/leaves", timeOff("sick", named)).refused(422, "unknown_reference", "provider_id")
	for range 2 {
		worker.post(path+"/cancel", "").is(200, "cancelled_at", wall(5, "06:00"))
	}
	finance.get(city+"/leaves").is(200, "items", "[]")
}

func TestAnAgencyEntersLeaveForOneOfItsPeople(t *testing.T) {
	s := serve(apptest.New(t))
	who, member := s.Agency("家政", 0)
	path := "/orders/" + s.Grab(who, s.Book(s.Customer(1), s.At("10:00"), 1)).ID.String()
	agency, named := s.as(who), `"member_id":`+quoted(member)
	agency.put(path+"/crew", "{"+named+"}").is(200)

	agency.post("/leaves", timeOff("leave", `,"member_id":"7"`)).refused(422, "unknown_reference", "member_id")
	agency.post("/leaves", timeOff("leave", ","+named)).is(201, "member_name", `"测试员工"`, "jobs.0.outcome", `"for_agency"`)
	agency.put(path+"/crew", `{"member_ids":[`+quoted(member)+`]}`).refused(409, "member_away", "member_ids")
}
