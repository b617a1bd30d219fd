package orders

import (
	"context"
	"crypto/rand"
	"html/template"
	"strconv"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/web/slotview"
	"shangmen/internal/workflow/booking"
)

// action is something that staff do to an order, on a page of its own. Its messages
// start "office.NAME".
type action struct {
	Name  string
	roles []actor.Role
	// applies only decides whether it is offered. The use case has the last word.
	applies func(subject) bool
	// do reads the form, and calls the use case unless the form is refused.
	do func(pages, *page.Request, subject) error
	// fields draws a form that is more than an amount, a time and a reason.
	fields func(pages, *page.Request, subject) (template.HTML, error)
	// replans is set if it may give the job to someone else.
	replans bool
}

var actions = []action{
	{Name: "reschedule", roles: booking.Stewards, applies: can(order.Reschedule), do: pages.reschedule, fields: pages.rescheduleFields, replans: true},
	{Name: "readdress", roles: booking.Stewards, applies: can(order.Readdress), do: pages.readdress, fields: pages.readdressFields, replans: true},
	{Name: "staff", roles: booking.Stewards, applies: subject.unstaffed, do: pages.staff, fields: pages.staffFields},
	{Name: "start", roles: booking.Stewards, applies: can(order.Start), do: report((*booking.Service).Start)},
	{Name: "finish", roles: booking.Stewards, applies: can(order.Finish), do: report((*booking.Service).Finish)},
	{Name: "nobody-home", roles: booking.Stewards, applies: subject.keptWaiting, do: pages.nobodyHome, fields: pages.nobodyHomeFields},
	{Name: "receive", roles: actor.Staff, applies: func(s subject) bool { return s.Order.OwingFen() > 0 }, do: pages.receive},
	{Name: "draw", roles: booking.Stewards, applies: func(s subject) bool { return len(s.packs) > 0 }, do: pages.draw, fields: pages.drawFields},
	{Name: "refund", roles: booking.Refunders, applies: func(s subject) bool { return s.Order.Status != order.Unpaid && s.Order.DueFen() > 0 }, do: pages.refund, fields: pages.refundFields},
	{Name: "follow-up", roles: booking.Stewards, applies: subject.followable, do: pages.followUp, fields: pages.followUpFields},
	{Name: "compensate", roles: booking.Refunders, applies: subject.attended, do: pages.compensate, fields: pages.compensateFields},
	{Name: "void", roles: booking.Refunders, applies: func(s subject) bool { return len(s.owedCompensation()) > 0 }, do: pages.void, fields: pages.voidFields},
	{Name: "cancel", roles: actor.Staff, applies: func(s subject) bool { return booking.StaffMayCancel(s.Order.State) }, do: pages.cancel},
}

func can(what order.Action) func(subject) bool {
	return func(s subject) bool { return s.Order.Can(what) }
}

// fieldsView is the data of an action's own fields.
type fieldsView struct {
	subject
	Form    *page.Form
	Options []page.Option
	// Part is the time picker, or the switch that goes beyond capacity.
	Part template.HTML
}

type actionView struct {
	subject
	Name     string
	Form     *page.Form
	Channels []page.Option
	// Key makes a form that is sent twice move money once.
	Key    string
	Fields template.HTML
	// sale is the trade with the order's seller, if it has one.
	sale payment.Trade
}

// Question is what the form asks before it is sent.
func (v actionView) Question() string {
	says := []string{v.Text(orderview.Key("office."+v.Name, "confirm"))}
	switch v.Name {
	case "cancel", "nobody-home":
		says = append(says, v.whatComesBack()...)
	case "follow-up":
		line := v.Order.Lines[0]
		says = append(says, v.Text("office.follow-up.usual_allowance", "price", page.Yuan(line.UnitPriceFen), "unit", v.Text(orderview.Key("unit", line.Unit)),
			"percent", strconv.Itoa(booking.AllowancePercent(v.Order.Order, v.City.Settings))))
	}
	return v.Sentences(says...)
}

func (v actionView) whatComesBack() (says []string) {
	refund, visit := booking.ComesBack(v.Order.Order, 0)
	switch {
	case v.sale.Refundable() > 0 && v.sale.Refundable() < v.sale.AmountFen:
		says = append(says, v.Text("office.voucher_rest_goes_back", "source", v.Order.Source, "amount", page.Yuan(v.sale.Refundable())))
	case refund > 0 && v.Order.Source != "":
		says = append(says, v.Text("office.voucher_goes_back", "source", v.Order.Source))
	case refund > 0:
		says = append(says, v.Text("office.refund_less_fee", "amount", page.Yuan(refund)))
	}
	if visit {
		says = append(says, v.Text("office.visit_less_fee"))
	}
	return says
}

// MostKept bounds the fee for cancelling.
func (v actionView) MostKept() money.Fen { return booking.MostKept(v.Order.Order) }

var actionPage = page.Define[actionView](templates, "action.html", "parts.html")

func (p pages) showAction(a action) page.Handler {
	return func(r *page.Request) error {
		s, err := p.load(r)
		if err != nil {
			return err
		}
		if r.Form.Err() == nil && !a.applies(s) {
			return r.Refused(s.Path, order.ErrWrongState.With("status", string(s.Order.Status)))
		}
		view := actionView{subject: s, Name: a.Name, Form: r.Form, Key: rand.Text()}
		if a.Name == "receive" {
			if unclaimed := s.ByCode.Unclaimed; unclaimed > 0 {
				r.Form.Default("yuan", unclaimed.String())
			}
			r.Form.Default("channel", string(payment.Cash))
			view.Channels = page.Options(r.Language, "channel.", payment.Takings...)
		}
		if view.sale, err = booking.SoldFor(r.Context(), p.DB.Reader(), s.Order.Order); err != nil {
			return err
		}
		if a.fields != nil {
			if view.Fields, err = a.fields(p, r, s); err != nil {
				return err
			}
		}
		return actionPage.Render(r, view)
	}
}

func (p pages) act(a action) page.Handler {
	return func(r *page.Request) error {
		if slotview.Browsing(r) {
			return p.showAction(a)(r)
		}
		s, err := p.load(r)
		if err != nil {
			return err
		}
		if err = a.do(p, r, s); r.Form.Refuse(onYuan(err)) {
			return p.showAction(a)(r)
		}
		if err != nil {
			return err
		}
		done := orderview.Key("office."+a.Name, "done")
		if a.replans {
			return p.replanned(r, s, done)
		}
		return r.Done(s.Path, done)
	}
}

type jobStep func(*booking.Service, context.Context, actor.Actor, id.Order, booking.Report) (order.State, error)

func report(step jobStep) func(pages, *page.Request, subject) error {
	return func(p pages, r *page.Request, s subject) error {
		told := booking.Report{Note: r.Form.Text("reason")}
		if r.Form.Text("at") != "" {
			told.At = r.Form.Instant("at", s.Zone)
		}
		if err := r.Form.Err(); err != nil {
			return err
		}
		_, err := step(p.Booking, r.Context(), r.Actor, s.Order.ID, told)
		return err
	}
}
