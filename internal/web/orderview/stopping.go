package orderview

import (
	"shangmen/internal/base/money"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/roster"
)

// AskToStop follows a question about pausing or ending a series with the most that would come back:
// what has been paid for the visits that can be called off for nothing.
func (w Words) AskToStop(question locale.Key, visits []roster.Visit) string {
	var paid money.Fen
	drawn := 0
	for _, v := range visits {
		if v.Status != roster.VisitBooked || !booking.MayDrop(v.Order, w.City.Settings, w.Now) {
			continue
		}
		refund, fromPack := booking.ComesBack(v.Order.Order, 0)
		if paid += refund; fromPack {
			drawn++
		}
	}
	says := []string{w.Text(question)}
	if paid > 0 {
		says = append(says, w.Text("regulars.refund_at_most", "amount", page.Yuan(paid)))
	}
	if drawn > 0 {
		says = append(says, w.Count("regulars.visits_at_most", drawn))
	}
	return w.Sentences(says...)
}
