package orders

import (
	"cmp"
	"errors"
	"html/template"
	"slices"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/console/staffform"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/web/slotview"
	"shangmen/internal/workflow/booking"
)

// typedAddress is the choice of address_id that takes what is typed below it.
const typedAddress = "typed"

var rescheduleFields = page.Define[fieldsView](templates, "reschedule.html")

func (p pages) rescheduleFields(r *page.Request, s subject) (template.HTML, error) {
	slots, err := p.Booking.SlotsToMove(r.Context(), r.Actor, s.Order.ID, cmp.Or(slotview.Day(r), s.dayOf(max(s.Order.StartAt(), s.Now))))
	// Where any time will do, staff still need to see which ones keep the worker.
	slots.AnyTime = slots.AnyTime && s.Order.Job.ID == 0
	view := fieldsView{subject: s, Form: r.Form}
	if view.Part, err = staffform.Picker(r, slotview.Picker{Wording: s.Wording, Slots: slots}, err); err != nil {
		return "", err
	}
	return rescheduleFields.HTML(r, view)
}

func (p pages) reschedule(r *page.Request, s subject) error {
	move := booking.Move{Surcharge: catalog.MaxPrice, Reason: r.Form.Text("reason"), BeyondCapacity: staffform.BeyondCapacity(r.Form)}
	move.Start, move.Latest = staffform.Window(r.Form, s.Zone)
	switch {
	case r.Form.Text("surcharge_fen") != "":
		move.Surcharge = r.Form.Yuan("surcharge_fen")
	case slotview.Typed(r.Form):
		move.Surcharge, move.Unpriced = 0, true
	}
	if err := r.Form.Err(); err != nil {
		return err
	}
	_, err := p.Booking.Reschedule(r.Context(), r.Actor, s.Order.ID, move)
	if refusal, refused := fault.From(err); refused && errors.Is(err, booking.ErrDearerTime) {
		r.Form.Set("surcharge_fen", refusal.Params["yuan"])
	}
	return err
}

var readdressFields = page.Define[fieldsView](templates, "readdress.html")

func (p pages) readdressFields(r *page.Request, s subject) (template.HTML, error) {
	file, err := p.Accounts.CustomerFile(r.Context(), r.Actor, s.Order.CustomerID)
	if err != nil {
		return "", err
	}
	o, view := s.Order, fieldsView{subject: s, Form: r.Form}
	for _, a := range slices.DeleteFunc(file.Addresses, func(a account.BookEntry) bool { return a.CityID != o.CityID }) {
		view.Options = append(view.Options, page.Option{Value: a.ID.String(), Label: a.Area + " " + a.Detail, Detail: a.Name + " " + a.Phone + s.Approximate(a.Accuracy)})
	}
	view.Options = append(view.Options, page.Option{Value: typedAddress, Label: s.Text("office.readdress.typed")})
	if !o.Accuracy.Approximate() {
		r.Form.Default("place", staffform.PlaceText(o.Place()))
	}
	for name, value := range map[string]string{
		"address_id": cmp.Or(r.Query("address"), typedAddress), "area": o.Area, "detail": o.Contact.Detail, "name": o.Contact.Name, "phone": o.Contact.Phone,
	} {
		r.Form.Default(name, value)
	}
	if view.Part, err = staffform.Override(r); err != nil {
		return "", err
	}
	return readdressFields.HTML(r, view)
}

func (p pages) readdress(r *page.Request, s subject) error {
	address, err := p.rightAddress(r, s.Order.State)
	if err != nil {
		return err
	}
	_, err = p.Booking.Readdress(r.Context(), r.Actor, s.Order.ID, booking.Correction{
		Address: address, Reason: r.Form.Text("reason"), BeyondCapacity: staffform.BeyondCapacity(r.Form),
	})
	return err
}

// rightAddress adds one that was typed to the customer's book.
func (p pages) rightAddress(r *page.Request, o order.State) (id.Address, error) {
	if r.Form.Text("address_id") != typedAddress {
		chosen := page.FormID[id.Address](r.Form, "address_id")
		return chosen, r.Form.Err()
	}
	entry := readAddress(r.Form, o.CityID)
	if err := cmp.Or(o.Allow(order.Readdress), r.Form.Err()); err != nil {
		return 0, err
	}
	added, err := p.Accounts.AddCustomerAddress(r.Context(), r.Actor, o.CustomerID, entry)
	return added.ID, err
}

// replanned ends a change of time or place by saying who goes now, and what it added to the price.
func (p pages) replanned(r *page.Request, was subject, done locale.Key) error {
	now, err := p.Orders.Get(r.Context(), r.Actor, was.Order.ID)
	if err != nil {
		return err
	}
	var goes, costs string
	switch {
	case was.Order.Job.ID == 0:
	case now.Job.ID == 0:
		goes = was.Text("office.replanned.released", "name", was.Order.ProviderName)
	case now.Job.ProviderID == was.Order.Job.ProviderID:
		goes = was.Text("office.replanned.kept", "name", now.ProviderName)
	default:
		goes = was.Text("office.replanned.replaced", "name", now.ProviderName)
	}
	if more := now.PayableFen - was.Order.PayableFen; more > 0 {
		costs = was.Text("office.replanned.dearer", "amount", page.Yuan(more))
	}
	return r.Done(was.Path, "office.replanned", "done", was.Text(done), "goes", goes, "costs", costs)
}

func (p pages) answerExtra(r *page.Request) error {
	wanted, orderErr := page.PathID[id.Order](r, "order")
	extra, err := page.PathID[id.Extra](r, "extra")
	if err := cmp.Or(orderErr, err); err != nil {
		return err
	}
	answer := order.ExtraStatus(r.Form.Text("answer"))
	if _, err := p.Booking.AnswerExtra(r.Context(), r.Actor, wanted, extra, answer); err != nil {
		return r.Refused(orderPath(wanted), err)
	}
	return r.Done(orderPath(wanted), orderview.Key("office.extra.done", answer))
}
