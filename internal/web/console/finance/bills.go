package finance

import (
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/pay"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/reconcile"
)

const (
	daysPerPage     = 31
	day             = 24 * time.Hour
	maxChannelChars = 50
)

func dayText(at clock.Instant) string { return at.In(pay.Beijing).Format(time.DateOnly) }

func readDay(text string) (clock.Instant, error) {
	at, _, ok := clock.ParseDay(text, pay.Beijing)
	if !ok {
		return 0, fault.ErrNotFound
	}
	return at, nil
}

// BillDay is a bill's day as addresses and forms have it.
func (frame) BillDay(r reconcile.Reconciliation) string { return dayText(r.DayAt) }

type billsView struct {
	frame
	Bills    []reconcile.Summary
	Channels []page.Option
	Paging   page.Paging
}

var billsPage = page.Define[billsView](templates, "bills.html")

// showBills pages by day, a month at a time.
func (p pages) showBills(r *page.Request) (err error) {
	view := billsView{frame: p.frame(r)}
	until := view.Now
	if r.Cursor() != "" {
		if until, err = readDay(r.Cursor()); err != nil {
			return err
		}
	}
	if view.Bills, err = p.Bills.Summaries(r.Context(), r.Actor, until, daysPerPage); err != nil {
		return err
	}
	view.Paging = r.Paging(dayText(until.Add(-daysPerPage * day)))
	view.Paging.NextLabel = r.Language.Text("office.earlier_bills")
	for _, name := range p.Payments.Channels().Names() {
		if name != payment.SandboxName {
			view.Channels = append(view.Channels, page.Option{Value: string(name), Label: view.Channel(name)})
		}
	}
	r.Form.Default("day", dayText(view.Now.Add(-day)))
	return billsPage.Render(r, view)
}

type billView struct {
	frame
	Report reconcile.Report
	Trades map[pay.TradeNumber]payment.Trade
}

var billPage = page.Define[billView](templates, "bill.html", "parts.html")

func (p pages) showBill(r *page.Request) error {
	channel := r.PathValue("channel")
	at, err := readDay(r.PathValue("day"))
	if err != nil || fault.CheckText("channel", channel, maxChannelChars) != nil {
		return fault.ErrNotFound
	}
	report, err := p.Bills.Report(r.Context(), r.Actor, payment.ChannelName(channel), at)
	if err != nil {
		return err
	}
	trades, err := p.tradesOf(r, report.Differences)
	if err != nil {
		return err
	}
	return billPage.Render(r, billView{p.frame(r), report, trades})
}

func (p pages) check(r *page.Request) error {
	channel := payment.ChannelName(r.Form.Text("channel"))
	at, _ := r.Form.Day("day", pay.Beijing)
	err := r.Form.Err()
	if err == nil {
		_, err = p.Bills.Check(r.Context(), r.Actor, channel, at)
	}
	return r.Conclude(err, p.showBills, billsPath+"/"+string(channel)+"/"+dayText(at), "office.checked")
}
