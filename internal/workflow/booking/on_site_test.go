package booking_test

import (
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
)

func underWay(w *apptest.World, worker actor.Actor, c apptest.Customer, edits ...func(*booking.Request)) id.Order {
	w.T.Helper()
	o := w.Book(c, w.At("09:00"), 2, edits...)
	w.Grab(worker, o)
	w.Advance(w.At("09:00"))
	w.Done(w.Booking.Start(w.T.Context(), worker, o, booking.Report{}))
	return o
}

func TestAnApprovedExtraStretchesTheCalendarOrNamesTheClash(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		worker, c, ctx := w.Worker("甲", 0), w.Customer(0), t.Context()
		o := underWay(w, worker, c, apptest.Using(w.Claim(c, w.Campaign())))
		next := w.Book(w.Customer(5), w.At("13:00"), 1)
		clash := dispatch.ErrClash.With("order", next.String()).With("from", "2027-03-05 13:00")
		// Held or assigned, the next order is 20 minutes away.
		w.Refused(clash)(w.Booking.Propose(ctx, worker, o, booking.Proposal{Minutes: 105}, ""))
		w.Grab(worker, next)
		w.Refused(clash)(w.Booking.Propose(ctx, worker, o, booking.Proposal{Minutes: 105}, ""))

		replaced, err := w.Booking.Propose(ctx, worker, o, booking.Proposal{Minutes: 90}, "")
		w.Must(err)
		extended := w.Extend(worker, c, o, booking.Proposal{Minutes: 45, Parts: order.Parts{{Name: "滤芯", Quantity: 2, UnitPrice: 990}}})
		if extended.OwingFen() != 3750+1980 || extended.Job.EndAt != w.At("11:45") || extended.Job.PayFen != 8000+3000+1980 {
			t.Fatalf("%+v", extended)
		}
		w.Refused(booking.ErrExtraAnswered)(w.Booking.AnswerExtra(ctx, c.Actor, o, replaced.ID, order.ExtraApproved))
		w.Done(w.Booking.Pay(ctx, c.Actor, o, payment.InSandbox))

		// What was free when proposed may be gone when approved.
		late, err := w.Booking.Propose(ctx, worker, o, booking.Proposal{Minutes: 30}, "once")
		if again, repeatErr := w.Booking.Propose(ctx, worker, o, booking.Proposal{Minutes: 30}, "once"); err != nil || repeatErr != nil || again.ID != late.ID || late.LabourFen != 2500 {
			t.Fatalf("%+v, %+v: %v, %v", late, again, err, repeatErr)
		}
		w.Done(move(w, w.Account(actor.Support, "客服"), next, w.At("12:30")))
		w.Refused(dispatch.ErrClash)(w.Booking.AnswerExtra(ctx, c.Actor, o, late.ID, order.ExtraApproved))
		w.Refused(fault.ErrForbidden)(w.Booking.AnswerExtra(ctx, worker, o, late.ID, order.ExtraApproved))
		w.Advance(w.At("11:45"))
		w.Done(w.Booking.Finish(ctx, worker, o, booking.Report{}))
		w.Refused(booking.ErrExtraAnswered)(w.Booking.AnswerExtra(ctx, c.Actor, o, late.ID, order.ExtraApproved))
		expectBalances(w, map[string]money.Fen{"provider_payable": -12980, "receivable": 0})
		w.Heard(worker, o, "extra_approved paid")
	})
}

func TestARepairIsQuotedOnTopOfItsCallOutFee(t *testing.T) {
	w := apptest.New(t)
	w.EditItem("日常保洁", func(i *catalog.NewItem) { i.CallOut = true })
	worker, c, ctx := w.Worker("甲", 0), w.Customer(0), t.Context()
	o := underWay(w, worker, c)
	for want, bad := range map[*fault.Error]booking.Proposal{
		fault.ErrRequired.On("labour_fen"):          {Minutes: 30},
		booking.ErrEmptyExtra.On("minutes"):         {Note: "空"},
		fault.ErrOutOfRange.On("minutes"):           {Minutes: 23 * 60},
		fault.ErrRequired.On("parts[0].name"):       {Parts: order.Parts{{Quantity: 1}}},
		fault.ErrOutOfRange.On("parts[0].quantity"): {Parts: order.Parts{{Name: "阀"}}},
		fault.ErrOutOfRange.On("labour_fen"):        {Labour: new(money.Fen(-1))},
	} {
		w.Refused(want)(w.Booking.Propose(ctx, worker, o, bad, ""))
	}
	dear, err := w.Booking.Propose(ctx, worker, o, booking.Proposal{Labour: new(50000 * money.Fen(1))}, "")
	w.Must(err)
	w.Done(w.Booking.AnswerExtra(ctx, c.Actor, o, dear.ID, order.ExtraDeclined))
	w.Extend(worker, c, o, booking.Proposal{Labour: new(200 * money.Yuan), Note: "换阀"})
	w.Done(w.Booking.Finish(ctx, worker, o, booking.Report{}))
	expectBalances(w, map[string]money.Fen{"receivable": 20000, "provider_payable": -24000})
	w.Done(w.Booking.Receive(ctx, worker, o, booking.Receipt{Channel: payment.Cash, Amount: 20000}, ""))
	expectBalances(w, map[string]money.Fen{"receivable": 0, "cash_held": 20000})
}

func TestNobodyHomeCostsAFeeOfWhichTheWorkerEarnsAShare(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		worker, c, ctx := w.Worker("甲", 0), w.Customer(0), t.Context()
		o := w.Book(c, w.At("09:00"), 3)
		w.Grab(worker, o)
		w.Advance(w.At("09:14"))
		w.Refused(booking.ErrWaitLonger.With("from", "2027-03-05 09:15"))(w.Booking.NobodyHome(ctx, worker, o, booking.Report{}, nil))
		w.Advance(w.At("09:20"))
		w.Refused(fault.ErrForbidden.On("fee_fen"))(w.Booking.NobodyHome(ctx, worker, o, booking.Report{}, new(money.Fen(9000))))
		for range 2 {
			w.Done(w.Booking.NobodyHome(ctx, worker, o, booking.Report{}, nil))
		}
		w.Advance(w.At("09:21"))
		expectMoney(w, o, 15000, 0, 12000)
		expectBalances(w, map[string]money.Fen{"provider_payable": -2400, "revenue": -600})
		w.Grab(worker, w.Book(c, w.At("11:00"), 1))
		w.Refused(booking.ErrNotRateable)(w.Booking.Rate(ctx, c.Actor, o, 1, ""))

		w.Done(w.Booking.Refund(ctx, w.Account(actor.Support, "客服"), o, booking.Part{Amount: 3000, Reason: "家里有人"}, ""))
		expectBalances(w, map[string]money.Fen{"provider_payable": 0, "revenue": 0})
	})
}

func TestOnlyStaffReportNobodyHomeLongAfterTheStart(t *testing.T) {
	w := apptest.New(t)
	worker, o := w.Worker("甲", 0), w.Book(w.Customer(0), w.At("09:00"), 3)
	w.Grab(worker, o)
	w.Advance(w.At("10:01"))
	w.Refused(booking.ErrWaitedTooLong.With("until", "2027-03-05 10:00"))(w.Booking.NobodyHome(t.Context(), worker, o, booking.Report{}, nil))
	w.Done(w.Booking.NobodyHome(t.Context(), w.Account(actor.Support, "客服"), o, booking.Report{Note: "已电话核实"}, nil))
}

func TestAFollowUpIsFreeAndOnlySomeoneElseIsPaidForIt(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Honest()
		worker, c, staff, ctx := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Support, "客服"), t.Context()
		redo := booking.FollowUp{Kind: order.Redo, Start: w.On(2, "09:00"), Quantity: 1, Reason: "窗户没擦", SomeoneElse: true}
		w.Refused(booking.ErrNothingToFollow)(w.Booking.BookFollowUp(ctx, staff, w.Place(c, w.On(5, "09:00"), 1), redo, ""))
		first := underWay(w, worker, c)
		w.Refused(booking.ErrReturnByDesk)(w.Booking.BookFollowUp(ctx, worker, first, redo, ""))
		back, err := w.Booking.BookFollowUp(ctx, worker, first, booking.FollowUp{Kind: order.ReturnVisit, Start: w.On(1, "09:00"), Reason: "带配件"}, "")
		if err != nil || back.Job.ProviderID != worker.Provider || back.PayableFen != 0 || back.Job.PayFen != 0 || back.FollowsID != first {
			t.Fatalf("%+v, %v", back, err)
		}
		w.Done(w.Booking.Finish(ctx, worker, first, booking.Report{}))

		w.Refused(booking.ErrSlotFull.On("start"))(w.Booking.BookFollowUp(ctx, staff, first, redo, ""))
		other := w.Worker("乙", 1)
		second, err := w.Booking.BookFollowUp(ctx, staff, first, redo, "")
		w.Must(err)
		w.Refused(dispatch.ErrNotEligible.With("reason", "blocked"))(w.Dispatch.Grab(ctx, worker, second.ID))
		w.Grab(other, second.ID)
		w.Serve(worker, back.ID)
		w.Serve(other, second.ID)
		expectBalances(w, map[string]money.Fen{"bonus": 4000, "provider_payable": -12000})
		if shown, err := w.Orders.Get(ctx, c.Actor, first); err != nil || len(shown.FollowUps) != 2 {
			t.Errorf("%+v, %v", shown.FollowUps, err)
		}
	})
}

func TestRefundingAnExtraOnARedoLeavesItsAllowance(t *testing.T) {
	w := apptest.New(t)
	worker, other, c, staff, ctx := w.Worker("甲", 0), w.Worker("乙", 1), w.Customer(0), w.Account(actor.Support, "客服"), t.Context()
	first := underWay(w, worker, c)
	redo, err := w.Booking.BookFollowUp(ctx, staff, first, booking.FollowUp{Kind: order.Redo, Start: w.At("12:00"), Reason: "没擦窗", SomeoneElse: true}, "")
	w.Must(err)
	w.Grab(other, redo.ID)
	w.Advance(w.At("12:00"))
	w.Done(w.Booking.Start(ctx, other, redo.ID, booking.Report{}))
	w.Extend(other, c, redo.ID, booking.Proposal{Parts: order.Parts{{Name: "滤芯", Quantity: 1, UnitPrice: 2000}}})
	w.Done(w.Booking.Finish(ctx, other, redo.ID, booking.Report{}))
	for _, pay := range []money.Fen{9000, 8000} {
		w.Done(w.Booking.Refund(ctx, staff, redo.ID, booking.Part{Amount: 1000, Reason: "返工免费"}, ""))
		expectBalances(w, map[string]money.Fen{"provider_payable": -pay, "bonus": 8000})
		w.Audit()
	}
}

func TestTheLeadsPartsDoNotChangeHowACrewSharesLaterWork(t *testing.T) {
	w := apptest.New(t)
	lead, mate, c, ctx := w.Worker("甲", 0), w.Worker("乙", 1), w.Customer(0), t.Context()
	o := w.Book(c, w.At("09:00"), 2, apptest.Of(w.AddCrewService(2, lead, mate)))
	crew := []order.Share{{Provider: lead.Provider}, {Provider: mate.Provider}}
	w.Done(w.Dispatch.Act(ctx, w.Account(actor.Dispatcher, "调度"), dispatch.Move{Order: o, Crew: crew, Reason: "班组"}))
	w.Advance(w.At("09:00"))
	w.Done(w.Booking.Start(ctx, lead, o, booking.Report{}))
	w.Extend(lead, c, o, booking.Proposal{Parts: order.Parts{{Name: "水泵", Quantity: 1, UnitPrice: 1000 * money.Yuan}}})
	s := w.Extend(lead, c, o, booking.Proposal{Labour: new(200 * money.Yuan), Note: "安装"})
	if leads, mates := s.ShareOf(lead.Provider).Extras, s.ShareOf(mate.Provider).Extras; leads != 1080*money.Yuan || mates != 80*money.Yuan {
		t.Errorf("the extras earn %s and %s", leads, mates)
	}
}

func TestCompensationIsOwedUntilPaidAndPartlyBorneByTheWorker(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		worker, c, support, finance, ctx := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Support, "客服"), w.Account(actor.Finance, "财务"), t.Context()
		o := underWay(w, worker, c)
		vase := booking.Damage{Amount: 50000, ProviderPart: 10000, Reason: "花瓶"}
		w.Refused(fault.ErrOutOfRange.On("provider_fen"))(w.Booking.Compensate(ctx, support, o, booking.Damage{Amount: 1, ProviderPart: 2, Reason: "错"}, ""))
		w.Done(w.Booking.Compensate(ctx, support, o, vase, "key"))
		promised, err := w.Booking.Compensate(ctx, support, o, vase, "key")
		w.Must(err)
		mistake, err := w.Booking.Compensate(ctx, support, o, vase, "")
		w.Must(err)
		w.Done(w.Booking.VoidCompensation(ctx, support, mistake.ID, "重复"))
		w.Refused(booking.ErrSettled)(w.Booking.PayCompensation(ctx, finance, mistake.ID, payment.Transfer))
		expectBalances(w, map[string]money.Fen{"compensation": 40000, "provider_payable": 10000, "compensation_owed": -50000})

		w.Refused(fault.ErrForbidden)(w.Booking.PayCompensation(ctx, support, promised.ID, payment.Transfer))
		for range 2 {
			w.Done(w.Booking.PayCompensation(ctx, finance, promised.ID, payment.Transfer))
		}
		expectBalances(w, map[string]money.Fen{"compensation_owed": 0, "bank": -50000})
		if shown, err := w.Booking.CompensationsOf(ctx, c.Actor, o); err != nil || shown[0].AmountFen != 50000 || shown[0].ProviderFen != 0 {
			t.Errorf("the customer sees %+v, %v", shown, err)
		}
	})
}

func TestACouponThatGoesBackAddsNothingToThePayForATripInVain(t *testing.T) {
	w := apptest.New(t)
	worker, c := w.Worker("甲", 0), w.Customer(0)
	o := w.Book(c, w.At("09:00"), 1, apptest.Using(w.Claim(c, w.Campaign())))
	w.Grab(worker, o)
	w.Advance(w.At("09:20"))
	w.Done(w.Booking.NobodyHome(t.Context(), worker, o, booking.Report{}, nil))
	expectBalances(w, map[string]money.Fen{"provider_payable": -2400, "revenue": -600, "discount": 0})
}

func TestThoseWhoHeardOfCompensationHearThatItIsVoid(t *testing.T) {
	w := apptest.New(t)
	worker, c, support, ctx := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Support, "客服"), t.Context()
	o := underWay(w, worker, c)
	for _, part := range []money.Fen{0, 100} {
		promised, err := w.Booking.Compensate(ctx, support, o, booking.Damage{Amount: 500, ProviderPart: part, Reason: "杯子"}, "")
		w.Must(err)
		w.Done(w.Booking.VoidCompensation(ctx, support, promised.ID, "记错了订单"))
	}
	w.Heard(c.Actor, o, "assigned started compensated compensation_void compensated compensation_void")
	w.Heard(worker, o, "charged_for_damage charge_void")
}

func TestTheProviderWhoseWorkIsRedoneIsShownNoAllowance(t *testing.T) {
	w := apptest.New(t)
	worker, c, desk, ctx := w.Worker("甲", 0), w.Customer(0), w.Account(actor.Dispatcher, "调度"), t.Context()
	first := underWay(w, worker, c)
	inTheWay := w.Book(c, w.On(1, "09:00"), 1)
	w.Grab(worker, inTheWay)
	redo, err := w.Booking.BookFollowUp(ctx, desk, first, booking.FollowUp{Kind: order.Redo, Start: w.On(1, "09:00"), Reason: "没擦窗", BeyondCapacity: true}, "")
	w.Must(err)
	w.Done(w.Booking.Cancel(ctx, c.Actor, inTheWay, booking.Cancellation{}))
	for who, want := range map[*actor.Actor]money.Fen{&worker: 0, new(w.Worker("乙", 1)): 8000} {
		if hall, err := w.Dispatch.Hall(ctx, *who, dispatch.HallQuery{}); err != nil || len(hall.Items) != 1 || hall.Items[0].Pay != want {
			t.Errorf("want pay of %s: %+v, %v", want, hall, err)
		}
	}
	w.Done(w.Dispatch.Act(ctx, desk, dispatch.Move{Order: redo.ID, Provider: worker.Provider, Reason: "返工"}))
	if offer := w.Offer(worker); offer.Pay != 0 {
		t.Errorf("%+v", offer)
	}
}
