package booking_test

import (
	"errors"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/billing"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/ledger"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/pack"
	"shangmen/internal/domain/payment"
	"shangmen/internal/infra/db/dbtest"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/prepay"
)

var byWeChatCode = payment.NewClaim{Channel: payment.WeChatCode}

type wallet struct {
	*apptest.World
	c       apptest.Customer
	finance actor.Actor
}

func withCodes(w *apptest.World) wallet {
	w.AddCodes()
	return wallet{w, w.Customer(0), w.Account(actor.Finance, "")}
}

func (w wallet) claim(who actor.Actor, o id.Order) id.Claim {
	w.T.Helper()
	claim, err := w.Booking.Claim(w.T.Context(), who, o, byWeChatCode)
	w.Must(err)
	return claim.ID
}

func (w wallet) confirm(claim id.Claim, yuan money.Fen) {
	w.T.Helper()
	w.Done(w.Payments.ConfirmClaim(w.T.Context(), w.finance, claim, yuan*money.Yuan))
}

// returnAll makes every refund in finance's queue the way that its money came.
func returnAll(w *apptest.World) {
	w.T.Helper()
	queue, err := w.Payments.Queue(w.T.Context(), actor.Platform, false, paging.Request{})
	w.Must(err)
	for _, owed := range queue.Items {
		w.Must(w.Payments.ConfirmByHand(w.T.Context(), actor.Platform, owed.Refund.ID, owed.Trade.Channel, "已退"))
	}
}

func expectBalance(w *apptest.World, account ledger.Account, party string, want money.Fen) {
	w.T.Helper()
	if got, err := ledger.Balance(w.T.Context(), w.DB.Reader(), account, party); err != nil || got != want {
		w.T.Errorf("%s %s holds %s, want %s: %v", account, party, got, want, err)
	}
}

func TestAClaimedOrderWaitsForStaffAndIsPaidOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, world *apptest.World) {
		w, ctx := withCodes(world), t.Context()
		o, support := w.Place(w.c, w.At("12:00"), 2), w.Account(actor.Support, "")
		claim := w.claim(w.c.Actor, o)
		if again := w.claim(w.c.Actor, o); again != claim {
			t.Error("one payment was claimed twice")
		}
		w.Refused(payment.ErrClaimWaiting)(w.Booking.Claim(ctx, w.c.Actor, o, payment.NewClaim{Channel: payment.AlipayCode, Amount: 9000}))
		w.Refused(payment.ErrClaimWaiting)(w.Booking.Receive(ctx, support, o, booking.Receipt{Channel: payment.WeChatCode, Amount: 10000}, ""))
		w.Refused(fault.ErrForbidden)(w.Payments.ConfirmClaim(ctx, w.c.Actor, claim, 10000))

		w.Advance(w.At("09:00"))
		if s := w.Expect(o, order.Unpaid); s.Alarm != order.Unconfirmed || dbtest.Int(t, w.DB, "SELECT count(*) FROM ledger_lines") != 0 {
			t.Errorf("its alarm is %q, or the ledger has lines", s.Alarm)
		}
		w.Heard(w.finance, o, "payment_claimed")
		w.Heard(support, o, "claim_overdue")
		w.Audit()

		cashiers := []actor.Actor{w.finance, support}
		outcomes := apptest.AtOnce(2, func(i int) error {
			_, err := w.Payments.ConfirmClaim(ctx, cashiers[i], claim, 10000)
			return err
		})
		if (outcomes[0] == nil) == (outcomes[1] == nil) || !errors.Is(errors.Join(outcomes...), payment.ErrClaimDecided) {
			t.Errorf("two at once gave %v", outcomes)
		}
		expectStory(w.World, o, "place claim_payment raise_alarm:unconfirmed pay")
		expectBalance(w.World, ledger.Channel, "wechat_code", 10000)
		w.Refused(booking.ErrNothingOwing)(w.Booking.Claim(ctx, w.c.Actor, o, byWeChatCode))
	})
}

func TestARejectedClaimLeavesTimeToPayAndThenExpires(t *testing.T) {
	w, ctx := withCodes(apptest.New(t)), t.Context()
	o := w.Place(w.c, w.At("12:00"), 2)
	claim := w.claim(w.c.Actor, o)
	w.Advance(w.At("08:00"))
	w.Refused(fault.ErrRequired.On("reason"))(w.Payments.RejectClaim(ctx, w.finance, claim, " "))
	for range 5 {
		w.Done(w.Payments.RejectClaim(ctx, w.finance, w.claim(w.c.Actor, o), "没有这笔"))
	}
	w.Refused(payment.ErrTooManyClaims)(w.Booking.Claim(ctx, w.c.Actor, o, byWeChatCode))
	w.Refused(payment.ErrClaimDecided)(w.Payments.ConfirmClaim(ctx, w.finance, claim, 10000))
	w.Advance(w.At("08:14"))
	w.Expect(o, order.Unpaid)
	w.Advance(w.At("08:15"))
	w.Expect(o, order.Cancelled)
}

func TestWhateverReachesTheWalletEndsRight(t *testing.T) {
	w, ctx := withCodes(apptest.New(t)), t.Context()
	place := func() id.Order { return w.Place(w.c, w.At("20:00"), 2) }
	tooMuch, toppedUp, leftShort, cancelled, paidOnline, silent := place(), place(), place(), place(), place(), place()

	w.confirm(w.claim(w.c.Actor, tooMuch), 120)
	w.Expect(tooMuch, order.Dispatching)
	w.Heard(w.c.Actor, tooMuch, "paid_in_vain paid")
	w.confirm(w.claim(w.c.Actor, toppedUp), 60)
	w.Expect(toppedUp, order.Unpaid)
	w.Heard(w.c.Actor, toppedUp, "paid paid_in_part")
	w.confirm(w.claim(w.c.Actor, toppedUp), 40)
	w.Expect(toppedUp, order.Dispatching)
	w.confirm(w.claim(w.c.Actor, leftShort), 1)

	late, twice := w.claim(w.c.Actor, cancelled), w.claim(w.c.Actor, paidOnline)
	w.Done(w.Booking.Cancel(ctx, w.c.Actor, cancelled, booking.Cancellation{}))
	w.Done(w.Booking.Pay(ctx, w.c.Actor, paidOnline, payment.InSandbox))
	w.Audit()
	w.Advance(w.At("07:00"))
	w.confirm(late, 100)
	w.confirm(twice, 100)
	w.Expect(silent, order.Cancelled)
	w.confirm(w.claim(w.c.Actor, silent), 100)
	w.confirm(w.claim(w.c.Actor, leftShort), 99)
	w.Refused(booking.ErrNothingOwing)(w.Booking.Claim(ctx, w.c.Actor, silent, byWeChatCode))

	returnAll(w.World)
	for o, want := range map[id.Order][2]money.Fen{
		tooMuch: {12000, 2000}, toppedUp: {10000, 0}, leftShort: {10000, 10000}, cancelled: {10000, 10000}, paidOnline: {20000, 10000}, silent: {10000, 10000},
	} {
		expectMoney(w.World, o, want[0], 0, want[1])
	}
	expectBalance(w.World, ledger.Channel, "wechat_code", 20000)
}

func TestTheSurchargeOfAPacksVisitCanBeClaimedOnceItHasExpired(t *testing.T) {
	w := withCodes(apptest.New(t))
	dbtest.Exec(t, w.DB, `UPDATE services SET surcharges = '[{"name":"夜间","from_hour":19,"until_hour":23,"amount_fen":2000}]'`)
	o := w.Place(w.c, w.At("20:00"), 2, apptest.Drawing(w.BuyPack(w.c, 2, 10, 90000)))
	w.Advance(w.At("07:00"))
	if shown, err := w.Booking.ByCode(t.Context(), w.Expect(o, order.Cancelled).Order); err != nil || shown.Unclaimed != 2000 {
		t.Errorf("%+v, %v", shown, err)
	}
	w.confirm(w.claim(w.c.Actor, o), 20)
	w.Refused(booking.ErrNothingOwing)(w.Booking.Claim(t.Context(), w.c.Actor, o, byWeChatCode))
	returnAll(w.World)
	expectMoney(w.World, o, 2000, 0, 2000)
}

func TestACodeShownAtTheDoorIsTheFirmsMoney(t *testing.T) {
	w, ctx := withCodes(apptest.New(t)), t.Context()
	w.Configure(func(s *catalog.Settings) { s.PayAfterService = catalog.LaterUsual })
	worker, o := w.Worker("甲", 0), w.Place(w.c, w.At("08:00"), 2)
	w.Refused(fault.ErrNotFound)(w.Booking.Claim(ctx, worker, o, byWeChatCode))
	w.Grab(worker, o)
	w.Serve(worker, o)
	w.Refused(fault.ErrNotAChoice.On("channel"))(w.Booking.Receive(ctx, worker, o, booking.Receipt{Channel: payment.WeChatCode, Amount: 10000}, ""))
	claim := w.claim(worker, o)
	if w.claim(w.c.Actor, o) != claim {
		t.Error("the customer and the worker each claimed one payment")
	}
	w.Advance(w.On(2, "06:00"))
	w.Heard(w.c.Actor, o, "assigned started payment_due")
	w.confirm(claim, 70)
	w.Advance(w.Clock.Now())
	if s := w.Order(o); s.Alarm != order.Owing || s.OwingFen() != 3000 {
		t.Errorf("it owes %s, with the alarm %q", s.OwingFen(), s.Alarm)
	}
	w.Done(w.Booking.Receive(ctx, w.finance, o, booking.Receipt{Channel: payment.AlipayCode, Amount: 3000}, ""))
	expectBalance(w.World, ledger.CashHeld, worker.Provider.String(), 0)
	expectBalance(w.World, ledger.Channel, "alipay_code", 3000)
}

func TestAPackIsBoughtByCode(t *testing.T) {
	w, ctx := withCodes(apptest.New(t)), t.Context()
	deal, err := w.Packs.SaveDeal(ctx, actor.Platform, pack.Deal{ServiceID: w.Service, Quantity: 2, Visits: 10, PriceFen: 900 * money.Yuan, OnSale: true})
	w.Must(err)
	asked, err := w.Packs.Order(ctx, w.c.Actor, deal.ID)
	w.Must(err)
	for _, try := range []struct {
		yuan   money.Fen
		visits int64
	}{{90, 0}, {950, 10}} {
		claim, err := w.Packs.Claim(ctx, w.c.Actor, asked.ID, byWeChatCode)
		w.Must(err)
		w.confirm(claim.ID, try.yuan)
		if got, err := w.Packs.Get(ctx, w.c.Actor, asked.ID); err != nil || got.VisitsLeft != try.visits {
			t.Errorf("¥%d left %d visits: %v", try.yuan, got.VisitsLeft, err)
		}
	}
	expectBalance(w.World, ledger.RefundOwed, "", -140*money.Yuan)
	returnAll(w.World)
	expectBalance(w.World, ledger.Channel, "wechat_code", 900*money.Yuan)
}

func TestAnOrderStaysOutOfHistoryWhileItsClaimWaits(t *testing.T) {
	apptest.Each(t, func(t *testing.T, world *apptest.World) {
		w, ctx := withCodes(world), t.Context()
		o := w.Place(w.c, w.At("12:00"), 2)
		claim := w.claim(w.c.Actor, o)
		w.Done(w.Booking.Cancel(ctx, w.c.Actor, o, booking.Cancellation{}))
		w.Advance(w.On(17, "06:00"))
		expectArchived := func(want int64) {
			t.Helper()
			w.Done(w.Archive.Sweep(ctx, w.City.ID))
			if got := dbtest.Int(t, w.DB, "SELECT count(*) FROM past_orders"); got != want {
				t.Errorf("%d are in history, want %d", got, want)
			}
		}
		expectArchived(0)
		w.Done(w.Payments.RejectClaim(ctx, w.finance, claim, "没有这笔"))
		expectArchived(1)
	})
}

func TestStaffRecordAPackOrADebtAsPaidByCodeUnlessItIsClaimed(t *testing.T) {
	w, ctx := withCodes(apptest.New(t)), t.Context()
	deal, err := w.Packs.SaveDeal(ctx, actor.Platform, pack.Deal{ServiceID: w.Service, Quantity: 2, Visits: 10, PriceFen: 900 * money.Yuan, OnSale: true})
	w.Must(err)
	asked, err := w.Packs.Order(ctx, w.c.Actor, deal.ID)
	w.Must(err)
	forPack, err := w.Packs.Claim(ctx, w.c.Actor, asked.ID, byWeChatCode)
	w.Must(err)
	w.Configure(func(s *catalog.Settings) { s.PayAfterService = catalog.LaterUsual })
	worker, o := w.Worker("甲", 0), w.Place(w.c, w.At("08:00"), 2)
	w.Grab(worker, o)
	w.Serve(worker, o)
	forOrder := w.claim(worker, o)

	sale := prepay.Sale{Customer: w.c.Account, Deal: deal.ID, Channel: payment.AlipayCode}
	sum := billing.Sum{Customer: w.c.Account, Channel: payment.AlipayCode, Amount: 100 * money.Yuan}
	w.Refused(payment.ErrClaimWaiting)(w.Packs.Sell(ctx, w.finance, sale, ""))
	w.Refused(payment.ErrClaimWaiting)(w.Billing.Receive(ctx, w.finance, sum, ""))
	for _, claim := range []id.Claim{forPack.ID, forOrder} {
		w.Done(w.Payments.RejectClaim(ctx, w.finance, claim, "付到了支付宝"))
	}
	w.Done(w.Packs.Sell(ctx, w.finance, sale, ""))
	w.Done(w.Billing.Receive(ctx, w.finance, sum, ""))
	expectBalance(w.World, ledger.Channel, "alipay_code", 1000*money.Yuan)
	w.Audit()
}
