package api

import (
	"fmt"
	"net/http"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
)

const tenVisits = `"quantity":2,"visits":10,"price_fen":90000,"on_sale":true`

func (s *site) deal(admin caller) answer {
	return admin.post("/catalog/pack-deals", fmt.Sprintf(`{"service_id":"%s",%s}`, s.Service, tenVisits)).is(201)
}

func TestADealIsPutOnSaleAndTakenOff(t *testing.T) {
	s := serve(apptest.New(t))
	admin, visitor, deals := s.as(s.Account(actor.Admin, "")), s.as(actor.Actor{}), "/cities/"+s.City.ID.String()+"/pack-deals"
	visitor.get(deals).is(200, "items", "[]")
	deal := s.deal(admin).is(201, "service_name", `"日常保洁"`, "saving_fen", "10000")
	visitor.get(deals).is(200, "items.0.id", deal.at("id"), "items.0.visits", "10")

	path := "/catalog/pack-deals/" + deal.string("id")
	admin.put(path, `{"quantity":2,"visits":1,"price_fen":9000,"on_sale":true}`).refused(422, "out_of_range", "visits")
	admin.put("/catalog/pack-deals/0", "{"+tenVisits+"}").refused(404, "not_found", "")
	s.forbids(http.MethodPut, path, actor.Customer, actor.Finance)
	admin.put(path, `{"quantity":2,"visits":10,"price_fen":90000,"on_sale":false}`).is(200, "on_sale", "false", "service_id", quoted(s.Service))
	visitor.get(deals).is(200, "items", "[]")
	admin.get("/catalog"+deals).is(200, "items.#", "1")
	s.as(s.Customer(0).Actor).post("/packs", `{"deal_id":`+deal.at("id")+`}`).refused(409, "deal_not_on_sale", "")
}

func TestAPackIsBoughtDrawnOnAndRefunded(t *testing.T) {
	s := serve(apptest.New(t))
	c, w := s.Customer(1), s.Worker("甲", 0)
	customer, stranger := s.as(c.Actor), s.as(s.Customer(1).Actor)
	wanted := `{"deal_id":` + s.deal(s.as(s.Account(actor.Admin, ""))).at("id") + `}`
	customer.post("/packs", `{"deal_id":"7"}`).refused(422, "unknown_reference", "deal_id")
	bought := customer.post("/packs", wanted).is(201, "paid", "false", "visits_left", "0")
	path, named := "/packs/"+bought.string("id"), `"pack_id":`+bought.at("id")
	customer.post("/packs", wanted).is(201, "id", bought.at("id"))
	customer.get("/packs").is(200, "items", "[]")
	stranger.post(path+"/payments", sandbox).refused(404, "not_found", "")
	customer.post(path+"/payments", `{"channel":"shells"}`).refused(422, "unknown_channel", "channel")
	customer.post(path+"/payments", sandbox).is(200, "paid", "true", "visits_left", "10", "payment", absent)

	customer.get(fmt.Sprintf("/checkout?service_id=%s&quantity=2&start=2027-03-05T02:00:00Z", s.Service)).is(200, "packs.0.id", bought.at("id"), "surcharge_fen", "0")
	first := customer.post("/orders", s.booking(c, ","+named)).is(201, "status", `"dispatching"`, "pack_id", bought.at("id"), "drawn_fen", "9000", "owing_fen", "0")
	s.as(w).post("/hall/"+first.string("id")+"/grab", "").is(200, "pack_id", absent, "drawn_fen", absent)
	customer.get("/orders/"+first.string("id")+"/events").is(200, "items.0.drawn_fen", "9000")

	short, second := "/orders/"+s.Place(c, s.At("14:00"), 1).String(), "/orders/"+s.Place(c, s.At("16:00"), 2).String()
	customer.get(short+"/packs").is(200, "items", "[]")
	customer.post(short+"/draw", "{"+named+"}").refused(422, "pack_does_not_fit", "pack_id")
	customer.get(second+"/packs").is(200, "items.0.visits_left", "9")
	for range 2 {
		customer.post(second+"/draw", "{"+named+"}").is(200, "status", `"dispatching"`, "drawn_fen", "9000")
	}
	customer.post(second+"/cancel", "").is(200, "drawn_fen", "0")
	customer.get(path).is(200, "visits_used", "1", "uses.#", "2", "uses.0.returned", "true", "uses.1.order_id", first.at("id"))

	stranger.get(path).refused(404, "not_found", "")
	stranger.post(path+"/refund", "").refused(404, "not_found", "")
	customer.post(path+"/refund", `{"reason":"a\u0000"}`).refused(422, "not_text", "reason")
	customer.post(path+"/refund", "").is(200, "visits_refunded", "9", "balance_fen", "0", "refunds.0.amount_fen", "81000")
	customer.post(path+"/refund", "").refused(409, "nothing_to_refund", "")
}

func TestAPackSoldByHandIsRefundedThroughFinancesQueue(t *testing.T) {
	s := serve(apptest.New(t))
	c, support, finance := s.Customer(1), s.as(s.Account(actor.Support, "")), s.as(s.Account(actor.Finance, ""))
	packs, sale := "/customers/"+c.Account.String()+"/packs", `{"deal_id":`+s.deal(s.as(s.Account(actor.Admin, ""))).at("id")
	s.forbids(http.MethodPost, packs, actor.Customer, actor.Dispatcher)
	support.post(packs, sale+`,"channel":"sandbox"}`).refused(422, "not_a_choice", "channel")
	support.post(packs, sale+`,"channel":"cash","price_fen":80000}`).refused(409, "deal_not_on_sale", "")
	till := support.with("Idempotency-Key", "receipt-1")
	sold := till.post(packs, sale+`,"channel":"cash"}`).is(201, "visits_left", "10")
	till.post(packs, sale+`,"channel":"cash"}`).is(201, "id", sold.at("id"))
	support.get(packs).is(200, "items.#", "1")
	support.post("/callers/orders", s.booking(c, fmt.Sprintf(`,"customer_id":"%s","pack_id":%s`, c.Account, sold.at("id")))).is(201, "drawn_fen", "9000")

	path := "/packs/" + sold.string("id")
	support.post(path+"/refund", "").refused(422, "required", "reason")
	support.post(path+"/refund", `{"reason":"搬家"}`).is(200, "refunds.0.by_hand", "true")
	owed := finance.get("/refunds").is(200, "items.0.client", `"packs"`, "items.0.reference", sold.at("id"), "items.0.amount_fen", "81000")
	finance.post("/refunds/"+owed.string("items.0.id")+"/confirm", `{"channel":"cash","note":"已退"}`).is(200, "status", `"confirmed"`)
	s.as(c.Actor).get(path).is(200, "refunds.0.status", `"confirmed"`)
}
