package customer

import (
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
)

// askToCallOff follows a question with what calling an order off would cost, and what would come back.
func askToCallOff(w orderview.Words, question string, o order.Order, owed order.Owed, fee money.Fen) string {
	says := []string{question, w.Text("customer.cancel.free")}
	if fee > 0 {
		says[1] = w.Text("customer.cancel.fee", "fee", page.Yuan(fee))
	}
	refund, visit := booking.ComesBack(o, fee)
	switch {
	case refund > 0 && o.Source != "":
		says = append(says, w.Text("customer.cancel.voucher"))
	case refund > 0:
		says = append(says, w.Text("customer.cancel.refund", "amount", page.Yuan(refund)))
	}
	if visit {
		says = append(says, w.Text("customer.cancel.visit"))
	}
	if owed.Claimed > 0 {
		says = append(says, w.Text("customer.cancel.claimed", "amount", page.Yuan(owed.Claimed)))
	}
	return w.Sentences(says...)
}

// CancelQuestion is asked before the order is cancelled.
func (v orderView) CancelQuestion() string {
	return askToCallOff(v.Words, v.Text("customer.confirm_cancel"), v.Order.Order, v.Owed, v.Fee)
}

func (p pages) cancel(r *page.Request) error {
	wanted, err := page.PathID[id.Order](r, "order")
	if err != nil {
		return err
	}
	fee, _ := money.ParseYuan(r.Form.Text("fee")) // none shown is 0, and any fee is then refused
	_, err = p.Booking.Cancel(r.Context(), r.Actor, wanted, booking.Cancellation{Reason: r.Form.Text("reason"), Fee: fee})
	return r.Conclude(err, p.showOrder, orderPath(wanted), "customer.cancelled")
}
