package api

import (
	"cmp"
	"context"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/pay"
	"shangmen/internal/workflow/reconcile"
)

// ChannelBill is the totals of one channel's bill for one day in Beijing.
type ChannelBill struct {
	Channel         payment.ChannelName `json:"channel"`
	Day             string              `json:"day" format:"date"`
	Lines           int64               `json:"lines"`
	Paid            money.Fen           `json:"paid_fen"`
	Refunded        money.Fen           `json:"refunded_fen"`
	DifferenceCount int64               `json:"difference_count"`
	CheckedAt       time.Time           `json:"checked_at"`
}

func showChannelBill(s reconcile.Summary) ChannelBill {
	r := s.Reconciliation
	return ChannelBill{
		Channel: r.Channel, Day: r.DayAt.In(pay.Beijing).Format(time.DateOnly), Lines: r.Lines, Paid: r.PaidFen, Refunded: r.RefundedFen,
		DifferenceCount: s.Differences, CheckedAt: channelViewer.time(r.CheckedAt),
	}
}

// ChannelBillReport is a bill with its differences.
type ChannelBillReport struct {
	ChannelBill
	Differences []ChannelBillDifference `json:"differences"`
}

// ChannelBillDifference is a payment or a refund on which a bill and the ledger disagree.
type ChannelBillDifference struct {
	Kind   reconcile.Kind   `json:"kind" enum:"foreign,not_in_ledger,not_in_bill,other_amount"`
	Trade  pay.TradeNumber  `json:"trade_number"`
	Refund pay.RefundNumber `json:"refund_number,omitzero"`
	Bill   money.Fen        `json:"bill_fen"`
	Ledger money.Fen        `json:"ledger_fen"`
}

func showChannelBillReport(r reconcile.Report, err error) (ChannelBillReport, error) {
	return ChannelBillReport{
		showChannelBill(reconcile.Summary{Reconciliation: r.Reconciliation, Differences: int64(len(r.Differences))}),
		each(r.Differences, func(d reconcile.Difference) ChannelBillDifference {
			return ChannelBillDifference{d.Kind, d.TradeNumber, d.RefundNumber, d.BillFen, d.LedgerFen}
		}),
	}, err
}

func billDay(field, text string) (clock.Instant, error) {
	day, _, ok := clock.ParseDay(text, pay.Beijing)
	if !ok {
		return 0, errInvalid.On(field)
	}
	return day, nil
}

func (a *API) listChannelBills(ctx context.Context, who actor.Actor, in *struct {
	LastDay string `query:"last_day" doc:"Such as 2027-03-05; today unless given."`
	Days    int    `query:"days" default:"31" doc:"How many days up to that one: at most 366."`
}) (List[ChannelBill], error) {
	until, err := billDay("last_day", cmp.Or(in.LastDay, a.app.DB.Now().In(pay.Beijing).Format(time.DateOnly)))
	if err != nil {
		return List[ChannelBill]{}, err
	}
	bills, err := a.app.Bills.Summaries(ctx, who, until, in.Days)
	return listOf(bills, showChannelBill), err
}

const maxChannelChars = 50

// ChannelBillPath names a bill.
type ChannelBillPath struct {
	Channel payment.ChannelName `path:"channel"`
	Day     string              `path:"day" doc:"Such as 2027-03-05."`
}

func (a *API) getChannelBill(ctx context.Context, who actor.Actor, in *ChannelBillPath) (ChannelBillReport, error) {
	day, err := billDay("day", in.Day)
	if err := cmp.Or(err, fault.CheckText("channel", string(in.Channel), maxChannelChars)); err != nil {
		return ChannelBillReport{}, err
	}
	return showChannelBillReport(a.app.Bills.Report(ctx, who, in.Channel, day))
}

func (a *API) checkChannelBill(ctx context.Context, who actor.Actor, in *ChannelBillPath) (ChannelBillReport, error) {
	day, err := billDay("day", in.Day)
	if err != nil {
		return ChannelBillReport{}, err
	}
	return showChannelBillReport(a.app.Bills.Check(ctx, who, in.Channel, day))
}
