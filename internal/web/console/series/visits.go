package series

import (
	"cmp"
	"html/template"
	"strconv"
	"strings"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/console/staffform"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/web/slotview"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/roster"
)

// visit is one line of a series' page.
type visit struct {
	roster.Visit
	series row
}

func visitPath(s row, planned clock.Instant) string {
	return s.Path() + "/visits/" + strconv.FormatInt(int64(planned), 10)
}

// Path is what its forms are sent under.
func (v visit) Path() string { return visitPath(v.series, v.Planned) }

// Booked reports whether its order stands, or was carried out.
func (v visit) Booked() bool { return v.Status == roster.VisitBooked }

// Moved reports whether its order is at another time than the pattern's.
func (v visit) Moved() bool { return v.Booked() && v.Order.EarliestAt != v.Planned }

// Badge is where its order stands, or else where it does.
func (v visit) Badge() page.Badge {
	if v.Booked() {
		return v.series.Words.Standing(v.Order.Order)
	}
	return page.Badge{Tone: page.Neutral, Text: v.series.Words.Text(orderview.Key("office.visit", v.Status))}
}

// Who names those who go.
func (v visit) Who() string { return strings.Join(v.Crew, " · ") }

// MovePath is empty if it cannot be moved. One that is an order moves as any order does.
func (v visit) MovePath() string {
	switch {
	case v.Status == roster.VisitPlanned:
		return v.Path() + "/move"
	case v.Booked() && v.Order.Can(order.Reschedule):
		return "/console/orders/" + v.Order.ID.String() + "/reschedule"
	default:
		return ""
	}
}

// MaySkip reports whether it is still to come.
func (v visit) MaySkip() bool {
	return v.Status == roster.VisitPlanned || (v.Booked() && booking.CustomerMayCancel(v.Order.Status))
}

// MayRestore reports whether it was skipped, and its time has not passed.
func (v visit) MayRestore() bool {
	return v.Status == roster.VisitSkipped && v.Planned > v.series.Words.Now
}

// LateFee is what the customer would pay to skip it themselves.
func (v visit) LateFee() money.Fen {
	return booking.LateFee(v.Order, v.series.Words.City.Settings, v.series.Words.Now)
}

// AskToSkip names what skipping it for a fee would keep and give back.
func (v visit) AskToSkip(fee money.Fen) string {
	w := v.series.Words
	if !v.Booked() {
		return w.Text("office.visit.confirm_skip", "time", w.Moment(v.Planned))
	}
	says := []string{w.Text("office.visit.confirm_skip", "time", w.When(v.Order))}
	if fee > 0 {
		says = append(says, w.Text("customer.cancel.fee", "fee", page.Yuan(fee)))
	}
	refund, fromPack := booking.ComesBack(v.Order.Order, fee)
	if refund > 0 {
		says = append(says, w.Text("customer.cancel.refund", "amount", page.Yuan(refund)))
	}
	if fromPack {
		says = append(says, w.Text("office.visit.back_to_pack"))
	}
	return w.Sentences(says...)
}

func askedVisit(r *page.Request) (clock.Instant, error) {
	return page.PathID[clock.Instant](r, "planned")
}

func (p pages) skip(r *page.Request, s subject) (roster.Detail, error) {
	planned, err := askedVisit(r)
	fee := page.Optional(r.Form, "fee_fen", r.Form.Yuan)
	if err := cmp.Or(err, r.Form.Err()); err != nil {
		return roster.Detail{}, err
	}
	return p.Roster.Skip(r.Context(), r.Actor, s.ID, planned, fee)
}

func (p pages) restore(r *page.Request, s subject) (roster.Detail, error) {
	planned, err := askedVisit(r)
	if err != nil {
		return roster.Detail{}, err
	}
	return p.Roster.Restore(r.Context(), r.Actor, s.ID, planned)
}

type moveView struct {
	subject
	Planned clock.Instant
	Action  string
	Picker  template.HTML
}

var movePage = page.Define[moveView](templates, "move.html", "parts.html")

func (p pages) showMove(r *page.Request) error {
	s, loadErr := p.load(r)
	planned, err := askedVisit(r)
	if err := cmp.Or(loadErr, err); err != nil {
		return err
	}
	slots, err := p.Roster.SlotsForVisit(r.Context(), r.Actor, s.ID, planned, slotview.Day(r))
	if err != nil {
		return r.Refused(s.Path(), err)
	}
	picker, err := staffform.Picker(r, slotview.Picker{Wording: s.Words.Wording, Slots: slots}, nil)
	if err != nil {
		return err
	}
	return movePage.Render(r, moveView{s, planned, visitPath(s.row, planned) + "/move", picker})
}

func (p pages) move(r *page.Request) error {
	s, loadErr := p.load(r)
	planned, err := askedVisit(r)
	if err := cmp.Or(loadErr, err); err != nil {
		return err
	}
	if slotview.Browsing(r) {
		return p.showMove(r)
	}
	move := booking.Move{Start: slotview.Start(r.Form, s.Words.Zone), BeyondCapacity: staffform.BeyondCapacity(r.Form)}
	if err = r.Form.Err(); err == nil {
		_, err = p.Roster.MoveVisit(r.Context(), r.Actor, s.ID, planned, move)
	}
	return r.Conclude(err, p.showMove, s.Path(), "office.visit.moved", "time", s.Words.MidSentence(move.Start))
}
