package app_test

import (
	"fmt"
	"log/slog"
	"os"
	"testing"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/payout"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/wechat"
	"shangmen/internal/gateway/wechat/wechatfake"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/seal"
	"shangmen/internal/workflow/booking"
)

// eachUpgraded runs test on a file of a released format's rows, once today's program has opened them whole.
func eachUpgraded(t *testing.T, format int64, file string, now clock.Instant, node app.Config, test func(*testing.T, *apptest.World)) {
	rows, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	dbtest.EachUnmigrated(t, func(t *testing.T, config db.Config) {
		released := config
		released.Format, released.Scratch = format, true
		old := dbtest.Open(t, released)
		dbtest.Exec(t, old, string(rows))
		const size = "SELECT (SELECT count(*) FROM orders) + (SELECT count(*) FROM events) + (SELECT count(*) FROM calendar) + (SELECT count(*) FROM ledger_lines)"
		before := dbtest.Int(t, old, size)

		config.Clock = clock.NewManual(now)
		node.DB, node.Channels = config, payment.Channels{"broke": payment.Sandbox{}, payment.SandboxName: payment.Sandbox{}}
		w := apptest.Reopen(t, node)
		if w.Audit(); dbtest.Int(t, w.DB, size) != before || !w.City.Settings.BeyondCapacity {
			t.Fatalf("%d rows became %d, in a city with %+v", before, dbtest.Int(t, w.DB, size), w.City.Settings)
		}
		test(t, w)
	})
}

func workerOf(w *apptest.World, o id.Order) actor.Actor {
	who := w.Order(o).Job.ProviderID
	return actor.Actor{Role: actor.Worker, Provider: who, City: w.City.ID, Account: id.Account(dbtest.Int(w.T, w.DB, "SELECT account_id FROM providers WHERE id = $1", who))}
}

func TestDataOfFormat24OpensWholeAndGoesOn(t *testing.T) {
	eachUpgraded(t, 24, "format-24.sql", apptest.Opening.Add(2*time.Hour), app.Config{}, func(t *testing.T, w *apptest.World) {
		// A job from before is moved with its worker and is reminded of, and an order that was waiting comes to be held.
		job := w.Order(id.Order(dbtest.Int(t, w.DB, "SELECT order_id FROM jobs WHERE via = 'desk' AND cap = 0 AND status = 'scheduled'")))
		customer := actor.Actor{Role: actor.Customer, Account: job.CustomerID}
		if moved, err := w.Booking.Reschedule(t.Context(), customer, job.ID, booking.Move{Start: w.At("17:00")}); err != nil || moved.Job.ID != job.Job.ID {
			t.Fatalf("%+v, %v", moved, err)
		}
		w.Honest()
		w.Done(w.Dispatch.Diary(t.Context(), w.City.ID))
		if held := dbtest.Int(t, w.DB, "SELECT count(*) FROM calendar WHERE kind = 'hold'"); held == 0 {
			t.Error("nothing is held")
		}
		w.Advance(w.At("13:00"))
		if dbtest.Int(t, w.DB, "SELECT count(*) FROM messages WHERE kind = 'reminder' AND hearer = 'provider'") == 0 {
			t.Error("nobody was reminded")
		}
		w.Expect(job.ID, order.Assigned)
	})
}

// On 5 March 甲 finished a job of ¥100 with a bonus of ¥5, a quarter of which was refunded the next day, and
// one of ¥50 that staff then closed. 乙 finished one of ¥100, paid at the door, and one of ¥50 that still owes ¥20.
func TestPayAndDebtsOfFormat24GoOnStatementsAndIntoHistory(t *testing.T) {
	eachUpgraded(t, 24, "format-24-pay.sql", apptest.Opening.Add(20*24*time.Hour), app.Config{}, func(t *testing.T, w *apptest.World) {
		ctx, staff := t.Context(), actor.Platform
		w.Must(w.Archive.CatchUp(ctx))
		if past, working := dbtest.Int(t, w.DB, "SELECT count(*) FROM past_orders"), dbtest.Int(t, w.DB, "SELECT count(*) FROM orders"); past != 3 || working != 1 {
			t.Errorf("%d orders were archived, and %d left", past, working)
		}
		if owed, err := w.Billing.Receivable(ctx, staff, 0); err != nil || owed.Total != 2000 {
			t.Errorf("%+v, %v", owed, err)
		}
		for _, want := range []struct{ through, statements string }{
			{"2027-03-05", "[甲 share=12000 bonus=500 refund=-4000 cash=0 kept=0 net=8500 carried=0 lines=2][乙 share=12000 bonus=0 refund=0 cash=13000 kept=12000 net=0 carried=0 lines=2]"},
			{"2027-03-06", "[甲 share=0 bonus=0 refund=-2125 cash=0 kept=0 net=0 carried=-2125 lines=1]"},
		} {
			period, err := w.Pay.Close(ctx, staff, w.City.ID, want.through)
			w.Must(err)
			slips, err := w.Pay.Statements(ctx, staff, period.ID, payout.AllStatements, paging.Request{})
			w.Must(err)
			got := ""
			for _, s := range slips.Items {
				lines, err := w.Pay.Lines(ctx, staff, s.ProviderID, s.ID, paging.Request{})
				w.Must(err)
				got += fmt.Sprintf("[%s share=%d bonus=%d refund=%d cash=%d kept=%d net=%d carried=%d lines=%d]",
					s.Payee.Name, s.ShareFen, s.BonusFen, s.RefundFen, s.CashFen, s.KeptFen, s.NetFen, s.CarriedFen, len(lines.Items))
			}
			if got != want.statements {
				t.Errorf("through %s: %s", want.through, got)
			}
		}
	})
}

func TestDataOfFormat31OpensWholeAndGoesOn(t *testing.T) {
	eachUpgraded(t, 31, "format-31.sql", apptest.Opening.Add(20*24*time.Hour+time.Hour), app.Config{}, func(t *testing.T, w *apptest.World) {
		for query, want := range map[string]int64{
			"SELECT count(*) FROM past_orders":                          1,
			"SELECT count(*) FROM packs":                                1,
			"SELECT count(*) FROM wechat_users WHERE role = 'customer'": 1,
			"SELECT count(*) FROM addresses WHERE accuracy <> ''":       0,
		} {
			if got := dbtest.Int(t, w.DB, query); got != want {
				t.Errorf("%s: %d", query, got)
			}
		}
		job := id.Order(dbtest.Int(t, w.DB, "SELECT order_id FROM jobs"))
		w.Serve(workerOf(w, job), job)
		w.Expect(job, order.Completed)
	})
}

func TestDataOfFormat39OpensWholeAndGoesOn(t *testing.T) {
	firm := app.Config{Purpose: app.Live, SecretKey: &seal.Key{39}}
	eachUpgraded(t, 39, "format-39.sql", apptest.Opening.Add(20*24*time.Hour), firm, func(t *testing.T, w *apptest.World) {
		ctx, admin := t.Context(), w.Account(actor.Admin, "管理员")
		for _, rows := range []string{
			"past_orders WHERE source = '美团' AND voucher = 'A100' AND source_fee_fen = 500", "past_crews WHERE assists", "orders WHERE accuracy <> ''",
			"imported_rows", "estates WHERE name = '翠苑一区'", "sign_in_links WHERE in_wechat", "wechat_users WHERE role = 'worker'", "vouchers", "remittances",
			"collection_codes", "payment_claims", "message_sendings", "robots", "briefings WHERE unaware", "invoice_numbers", "statements",
		} {
			if dbtest.Int(t, w.DB, "SELECT count(*) FROM "+rows) == 0 {
				t.Errorf("nothing is left of %s", rows)
			}
		}

		// A link that was handed out still signs its worker in, whose sealed number opens and whose job can be done.
		session, err := w.Accounts.SignInByLink(ctx, "NTNS57L2JXBMER2W3HMYUURK76AVH7EC", "", account.Handset{})
		w.Must(err)
		worker, err := w.Accounts.Authenticate(ctx, session.Token)
		w.Must(err)
		if number, err := w.Enrol.RevealBankNumber(ctx, admin, worker.Provider); number != "6222020000000001" {
			t.Errorf("the bank number is %q: %v", number, err)
		}
		w.Done(w.Payments.RejectClaim(ctx, admin, id.Claim(dbtest.Int(t, w.DB, "SELECT id FROM payment_claims")), "未收到"))
		job := id.Order(dbtest.Int(t, w.DB, "SELECT order_id FROM jobs WHERE provider_id = $1 ORDER BY start_at LIMIT 1", worker.Provider))
		w.Serve(worker, job)
		w.Expect(job, order.Completed)

		customer := actor.Actor{Role: actor.Customer, Account: w.Order(job).CustomerID}
		w.Service = id.Service(dbtest.Int(t, w.DB, "SELECT min(id) FROM services"))
		w.Refused(order.ErrVoucherUsed.On("voucher"))(w.Booking.PlaceFor(ctx, admin, booking.StaffRequest{
			Request:  booking.Request{Service: w.Service, Address: w.AddressOf(customer.Account), Start: w.On(23, "10:00"), Quantity: 2},
			Customer: customer.Account, SoldBy: &booking.Sale{Source: "美团", Voucher: "A100"},
		}, ""))
	})
}

func TestDataOfFormat41OpensWholeAndGoesOn(t *testing.T) {
	outside := wechatfake.Start(t)
	client, err := wechat.New(outside.Config(), slog.Default())
	if err != nil {
		t.Fatal(err)
	}
	eachUpgraded(t, 41, "format-41.sql", apptest.Opening.Add(time.Hour), app.Config{WeChat: client}, func(t *testing.T, w *apptest.World) {
		// WeChat signs the customer in as the phone that bound it, so the session ends with that phone.
		ctx, phone := t.Context(), account.LinkID(dbtest.Int(t, w.DB, "SELECT id FROM sign_in_links"))
		session, _, err := w.Accounts.SignInByWeChatWeb(ctx, outside.WebCode("open41", ""), "a")
		w.Must(err)
		customer, err := w.Accounts.Authenticate(ctx, session.Token)
		w.Must(err)
		w.Must(w.Accounts.RevokeLink(ctx, actor.Platform, customer.Account, phone))
		w.Refused(fault.ErrUnauthenticated)(w.Accounts.Authenticate(ctx, session.Token))

		job := id.Order(dbtest.Int(t, w.DB, "SELECT order_id FROM jobs"))
		w.Serve(workerOf(w, job), job)
		w.Expect(job, order.Completed)
	})
}
