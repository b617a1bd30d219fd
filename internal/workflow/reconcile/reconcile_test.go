package reconcile_test

import (
	"context"
	"maps"
	"testing"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/pay"
	"shangmen/internal/gateway/pay/paysim"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/infra/testenv"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/reconcile"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// doctored is a channel whose bill a test can alter.
type doctored struct {
	*paysim.Channel
	edit func([]pay.BillLine) []pay.BillLine
	// lost is a day whose bill never comes.
	lost time.Time
}

func (d *doctored) Bill(ctx context.Context, day time.Time) ([]pay.BillLine, error) {
	if day.Equal(d.lost) {
		return nil, pay.ErrUnavailable
	}
	lines, err := d.Channel.Bill(ctx, day)
	if d.edit != nil {
		lines = d.edit(lines)
	}
	return lines, err
}

func TestEachKindOfDifferenceIsListed(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		config.Clock = clock.NewManual(apptest.Opening)
		channel := &doctored{Channel: paysim.New(config.Clock, 1, paysim.Faults{})}
		channel.Lingers = true
		w := apptest.Open(t, app.Config{DB: config, Channels: payment.Channels{"bank": channel}})
		ctx, c, finance := t.Context(), w.Customer(0), w.Account(actor.Finance, "财务")
		codes, orders := make([]string, 4), make([]id.Order, 4)
		for i := range codes {
			orders[i] = w.Place(c, w.At("09:00").Add(20*24*time.Hour), 1)
			checkout, err := w.Booking.Pay(ctx, c.Actor, orders[i], payment.Way{Channel: "bank"})
			w.Must(err)
			codes[i] = checkout.Trade.Prompt.QR
		}
		channel.Scan(codes[0])
		channel.Scan(codes[1])
		w.Advance(w.At("12:00"))
		w.Done(w.Booking.Cancel(ctx, c.Actor, orders[0], booking.Cancellation{}))
		w.Advance(w.At("13:00"))
		// This one is paid long after all polling has ended, and its notice is never delivered.
		channel.ScanLate(codes[2], 24*time.Hour)
		w.Refused(reconcile.ErrDayNotOver.On("day"))(w.Bills.Check(ctx, finance, "bank", w.At("12:00")))

		w.Advance(w.At("11:00").Add(24 * time.Hour))
		w.Must(w.Bills.CatchUp(ctx))
		bills, err := w.Bills.Summaries(ctx, finance, w.Clock.Now(), 30)
		if err != nil || len(bills) != 1 || bills[0].Differences != 0 || bills[0].Reconciliation.PaidFen != 3*apptest.Price || bills[0].Reconciliation.RefundedFen != apptest.Price {
			t.Fatalf("%+v: %v", bills, err)
		}
		if late := w.Order(orders[2]); late.RefundOwedFen != apptest.Price {
			t.Errorf("the bill did not bring the lost payment in: %+v", late)
		}

		channel.edit = func(lines []pay.BillLine) []pay.BillLine {
			lines[0].Amount++
			lines[1].Trade = pay.TradeNumber(codes[3])
			return append(lines, pay.BillLine{Trade: "POS-17", Amount: 5})
		}
		report, err := w.Bills.Check(ctx, finance, "bank", w.At("12:00"))
		w.Must(err)
		got := map[string]reconcile.Kind{}
		for _, d := range report.Differences {
			got[string(d.TradeNumber)] = d.Kind
		}
		want := map[string]reconcile.Kind{codes[0]: reconcile.OtherAmount, codes[1]: reconcile.NotInBill, codes[3]: reconcile.NotInLedger, "POS-17": reconcile.Foreign}
		if !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}

		// The late payment's refund is made today, and today's bill leaves it out.
		channel.edit = func([]pay.BillLine) []pay.BillLine { return nil }
		today := w.Clock.Now()
		w.Advance(today.Add(24 * time.Hour))
		if report, err = w.Bills.Check(ctx, finance, "bank", today); err != nil || len(report.Differences) != 1 || report.Differences[0].RefundNumber == "" {
			t.Errorf("%+v: %v", report, err)
		}
		finance.Cities = []id.City{w.City.ID}
		w.Refused(fault.ErrForbidden)(w.Bills.Report(ctx, finance, "bank", today))
	})
}

// paidThroughBank has one order, 20 days off, that was paid through a channel named bank.
func paidThroughBank(t *testing.T) (*apptest.World, *doctored, id.Order) {
	config := dbtest.SQLite(t)
	config.Clock = clock.NewManual(apptest.Opening)
	channel := &doctored{Channel: paysim.New(config.Clock, 1, paysim.Faults{})}
	w := apptest.Open(t, app.Config{DB: config, Channels: payment.Channels{"bank": channel}})
	c := w.Customer(0)
	o := w.Place(c, w.On(20, "09:00"), 1)
	checkout, err := w.Booking.Pay(t.Context(), c.Actor, o, payment.Way{Channel: "bank"})
	w.Must(err)
	channel.Scan(checkout.Trade.Prompt.QR)
	w.Advance(w.At("12:00"))
	return w, channel, o
}

func TestABillThatNeverComesHoldsUpLaterOnesForOnlySomeDays(t *testing.T) {
	w, channel, _ := paidThroughBank(t)
	channel.lost = w.At("00:00").In(pay.Beijing)
	for _, c := range []struct{ day, checked int }{{3, 0}, {6, 5}} {
		w.Advance(w.On(c.day, "12:00"))
		_ = w.Bills.CatchUp(t.Context())
		if bills, err := w.Bills.Summaries(t.Context(), actor.Platform, w.Clock.Now(), 30); err != nil || len(bills) != c.checked {
			t.Errorf("after %d days, %d are checked: %v", c.day, len(bills), err)
		}
	}
}

func TestARefundWhoseChannelWasGivenUpCanGoByHand(t *testing.T) {
	before, _, o := paidThroughBank(t)
	config, ctx := before.Config, t.Context()
	config.Channels = payment.Channels{payment.SandboxName: payment.Sandbox{}}
	w := apptest.Reopen(t, config)
	finance := w.Account(actor.Finance, "财务")
	w.Done(w.Booking.Cancel(ctx, finance, o, booking.Cancellation{Reason: "改期"}))
	refund := id.Refund(dbtest.Int(t, w.DB, "SELECT id FROM refunds"))
	byHand := func(on *apptest.World) error {
		return on.Payments.ConfirmByHand(ctx, finance, refund, payment.Transfer, "已转账")
	}
	w.Refused(payment.ErrRefundAtChannel)(nil, byHand(w))
	w.Advance(w.At("15:00"))
	w.Refused(payment.ErrRefundAtChannel)(nil, byHand(before))
	w.Must(byHand(w))
	if s := w.Order(o); s.RefundedFen != apptest.Price {
		t.Errorf("%+v", s)
	}
}
