package api

import (
	"strings"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
)

func TestACustomerDownloadsTheirDataAndDeletesTheirAccount(t *testing.T) {
	s := serve(apptest.New(t))
	c, other := s.Customer(0), s.Customer(0)
	customer, support, theirs := s.as(c.Actor), s.as(s.Account(actor.Support, "")), "/customers/"+other.Account.String()
	o := s.Place(c, s.At("10:00"), 1)
	s.Claim(c, s.Campaign())
	for _, got := range []answer{customer.get("/me/data"), support.get(theirs + "/data")} {
		if got.is(200); got.header.Get("Content-Type") != "application/zip" || !strings.Contains(got.text, "index.html") {
			t.Errorf("%s is not a zip file: %v", got.request, got.header)
		}
	}
	support.get("/customers/x/data").refused(422, "malformed_id", "id")

	customer.get("/me/deletion").is(200, "obstacles.0.cause", `"unfinished_order"`, "obstacles.0.order_id", quoted(o), "unused_coupons", "1")
	customer.post("/me/deletion", `{"confirmation":"DELETE"}`).refused(409, "account_unsettled", "").is(409, "params.causes", `"unfinished_order"`)
	customer.post("/orders/"+o.String()+"/cancel", `{"reason":""}`).is(200)
	customer.post("/me/deletion", `{"confirmation":"ok"}`).refused(422, "deletion_unconfirmed", "confirmation")
	customer.post("/me/deletion", `{"confirmation":"DELETE"}`).is(200, "id", quoted(c.Account))
	customer.get("/me").refused(401, "unauthenticated", "")

	support.get(theirs+"/deletion").is(200, "obstacles.#", "0")
	support.post(theirs+"/deletion", `{"confirmation":"注销"}`).is(200)
	support.get(theirs).is(200, "deleted", "true", "addresses.#", "0")
	support.get(theirs+"/data").refused(409, "account_deleted", "")
}
