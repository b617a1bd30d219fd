package api

import (
	"net/netip"
	"testing"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/pay"
	"shangmen/internal/gateway/pay/paysim"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/workflow/booking"
)

// onEachWithBank gives the site a channel named bank, and lets webhooks reach loopback.
func onEachWithBank(t *testing.T, test func(t *testing.T, s *site, bank *paysim.Channel)) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		config.Clock = clock.NewManual(apptest.Opening)
		bank := paysim.New(config.Clock, 1, paysim.Faults{})
		test(t, serve(apptest.Open(t, app.Config{
			DB: config, Channels: payment.Channels{"bank": bank}, WebhookNetworks: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")},
		})), bank)
	})
}

func TestFinanceClearsARejectedRefundAndChecksTheBill(t *testing.T) {
	onEachWithBank(t, func(t *testing.T, s *site, bank *paysim.Channel) {
		c, finance := s.Customer(0), s.as(s.Account(actor.Finance, ""))
		o := s.Place(c, s.At("20:00"), 1)
		checkout, err := s.Booking.Pay(t.Context(), c.Actor, o, payment.Way{Channel: "bank"})
		s.Must(err)
		bank.Scan(checkout.Trade.Prompt.QR)
		s.Advance(s.At("07:00"))
		bank.Script(pay.Rejected, pay.Rejected)
		s.Done(s.Booking.Cancel(t.Context(), c.Actor, o, booking.Cancellation{}))
		finance.get("/refunds").is(200, "items", "[]")
		refund := "/refunds/" + finance.get("/refunds?all=true").is(200, "items.0.reference", quoted(o)).string("items.0.id")
		const byTransfer = `{"channel":"transfer","note":"回单 17"}`
		finance.post(refund+"/confirm", byTransfer).refused(409, "refund_at_channel", "")

		s.Advance(s.At("08:00"))
		finance.get("/refunds").is(200, "items.0.problem", `"rejected"`, "items.0.amount_fen", "5000")
		finance.post(refund+"/retry", "").is(200, "problem", absent)
		s.Advance(s.At("09:00"))
		finance.post(refund+"/confirm", byTransfer).is(200, "status", `"confirmed"`, "channel", `"transfer"`)
		finance.post(refund+"/retry", "").refused(409, "refund_done", "")
		finance.get("/refunds?all=true").is(200, "items", "[]")

		const bill = "/channel-bills/bank/2027-03-05"
		finance.post(bill+"/check", "").refused(422, "day_not_over", "day")
		finance.get(bill).refused(404, "not_found", "")
		finance.get("/channel-bills/bank/today").refused(422, "invalid_value", "day")
		s.Advance(s.At("12:00").Add(24 * time.Hour))
		finance.post(bill+"/check", "").is(200, "paid_fen", "5000", "refunded_fen", "0", "differences", "[]")
		finance.get(bill).is(200, "lines", "1")
		finance.get("/channel-bills").is(200, "items.#", "1", "items.0.day", `"2027-03-05"`)
		finance.get("/channel-bills?last_day=2027-3-4").is(200, "items", "[]")
	})
}
