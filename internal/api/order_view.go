package api

import (
	"context"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/workflow/booking"
	"shangmen/internal/workflow/dispatch"
)

// Order is an order in a list, or after a change.
type Order struct {
	ID          id.Order     `json:"id"`
	Status      order.Status `json:"status" enum:"unpaid,dispatching,assigned,in_service,completed,cancelled,closed"`
	City        id.City      `json:"city_id"`
	Service     id.Service   `json:"service_id"`
	ServiceName string       `json:"service_name"`
	Area        string       `json:"area"`
	Precision
	Start    time.Time      `json:"start" doc:"The job's planned start, or before there is a job the earliest."`
	Earliest time.Time      `json:"earliest_start"`
	Latest   time.Time      `json:"latest_start"`
	Minutes  clock.Minutes  `json:"minutes"`
	Terms    order.Terms    `json:"terms" enum:"in_advance,after_service"`
	CrewSize int64          `json:"crew_size" doc:"How many people it takes at once."`
	CallOut  bool           `json:"call_out" doc:"Its price is a fee for coming out, and the work is quoted on site."`
	CutOff   time.Time      `json:"cut_off_at,omitzero" doc:"Until then its customer may reschedule, and its provider give the job back. Absent while it is unpaid, and once its job has started."`
	Series   id.Series      `json:"series_id,omitzero" doc:"The series of which it is a visit."`
	FollowUp order.FollowUp `json:"follow_up,omitzero" enum:"redo,return_visit" doc:"Present on a free order that follows another."`
	Follows  id.Order       `json:"follows_order_id,omitzero" doc:"That other order."`
	Wanted   id.Provider    `json:"wanted_provider_id,omitzero" doc:"Who was asked for. Absent for a provider."`
	*Bill
	Hidden    bool        `json:"hidden,omitzero" doc:"For its customer."`
	Job       Job         `json:"job,omitzero"`
	Customer  id.Account  `json:"customer_id,omitzero" doc:"For staff."`
	Alarm     order.Alarm `json:"alarm,omitzero" doc:"For staff."`
	SourceFee money.Fen   `json:"source_fee_fen,omitzero" doc:"For staff: what its seller charged, before any refund."`
	CreatedAt time.Time   `json:"created_at"`
	EndedAt   time.Time   `json:"ended_at,omitzero"`
}

// Bill is the customer's money, which a provider does not see.
type Bill struct {
	Total      money.Fen  `json:"total_fen" required:"false"`
	Discount   money.Fen  `json:"discount_fen" required:"false"`
	Payable    money.Fen  `json:"payable_fen" required:"false" doc:"Like the other amounts, absent only for a provider."`
	Waived     money.Fen  `json:"waived_fen" required:"false" doc:"What the customer has been let off. On an order that was called off, all but the fee."`
	Owing      money.Fen  `json:"owing_fen" required:"false" doc:"Still to be paid."`
	Paid       money.Fen  `json:"paid_fen" required:"false"`
	Pack       id.Pack    `json:"pack_id,omitzero" doc:"The pack that it drew on."`
	Drawn      money.Fen  `json:"drawn_fen" required:"false" doc:"The worth of the pack's visit, which counts as payment beside paid_fen. 0 once the visit has gone back."`
	RefundOwed money.Fen  `json:"refund_owed_fen" required:"false" doc:"On its way back."`
	Refunded   money.Fen  `json:"refunded_fen" required:"false" doc:"Confirmed by the payment channel."`
	Source     string     `json:"source,omitzero" doc:"Who else sold it, and was paid for it."`
	Voucher    string     `json:"voucher,omitzero"`
	CancelFee  *money.Fen `json:"cancel_fee_fen,omitempty" doc:"What it costs the customer to cancel now. Absent when they cannot."`
	PayBy      time.Time  `json:"pay_by,omitzero" doc:"When an unpaid order will be cancelled."`
}

// Job is a provider's work on an order.
type Job struct {
	ID             id.Job          `json:"id"`
	Status         order.JobStatus `json:"status" enum:"unstaffed,scheduled,started,finished,cancelled,in_vain" doc:"in_vain: nobody was home."`
	Provider       id.Provider     `json:"provider_id"`
	Via            order.Via       `json:"via" doc:"Who decided: grab, auto or desk."`
	Start          time.Time       `json:"start"`
	End            time.Time       `json:"end"`
	Pay            *money.Fen      `json:"pay_fen,omitempty" doc:"What the provider earns; for one of a crew, their own part. Absent for a customer."`
	Bonus          *money.Fen      `json:"bonus_fen,omitempty" doc:"The part of that which is a bonus."`
	Collect        money.Fen       `json:"collect_fen,omitzero" doc:"What is still to be collected on an order paid after service, or for extras. It leaves out claimed_fen. Absent for a customer."`
	Claimed        money.Fen       `json:"claimed_fen,omitzero" doc:"What is said to have been paid to a collection code and waits for staff, so is not to be collected."`
	OnBill         money.Fen       `json:"on_bill_fen,omitzero" doc:"In place of collect_fen if the customer pays by the month: it goes on their bill, and is not to be collected."`
	Shares         []CrewShare     `json:"shares,omitempty" doc:"For staff, when several of the firm's workers do it. The lead comes first."`
	NobodyHomeFrom time.Time       `json:"nobody_home_from,omitzero" doc:"From when its provider may report that nobody is home. Absent for a customer."`
	StartedAt      time.Time       `json:"started_at,omitzero"`
	EndedAt        time.Time       `json:"ended_at,omitzero"`
}

// OrderDetail is an order with what was booked and the people on both sides.
type OrderDetail struct {
	Order
	Lines        []Line        `json:"lines"`
	Contact      Contact       `json:"contact,omitzero" doc:"A provider loses this a day after the job ends."`
	ProviderName string        `json:"provider_name,omitzero"`
	Crew         []Person      `json:"crew"`
	Photos       []OrderPhoto  `json:"photos"`
	Extras       []Extra       `json:"extras" doc:"What was proposed on site, oldest first."`
	FollowUps    []FollowUp    `json:"follow_ups" doc:"The redos and return visits booked after it, oldest first."`
	Payment      OpenPayment   `json:"payment,omitzero" doc:"For the customer, while a trade is open."`
	ByCode       ByCode        `json:"by_code,omitzero" doc:"Present while it can be paid to a collection code, or has been."`
	Coupon       OrderCoupon   `json:"coupon,omitzero" doc:"Absent for a provider."`
	Refunds      []OrderRefund `json:"refunds,omitzero" doc:"Absent for a provider."`
}

// OrderPhoto is a picture at /orders/{id}/photos/{file_id}.
type OrderPhoto struct {
	File  id.Upload   `json:"file_id"`
	Stage order.Stage `json:"stage" enum:"booking,start,finish,complaint"`
}

// OrderRefund is money on its way back to the customer, or there.
type OrderRefund struct {
	ID          id.Refund            `json:"id"`
	Amount      money.Fen            `json:"amount_fen"`
	Status      payment.RefundStatus `json:"status" enum:"pending,processing,confirmed"`
	ByHand      bool                 `json:"by_hand" doc:"It waits for finance to return it, not for a channel."`
	Channel     payment.ChannelName  `json:"channel,omitzero"`
	CreatedAt   time.Time            `json:"created_at"`
	ConfirmedAt time.Time            `json:"confirmed_at,omitzero"`
}

// Line is one thing that an order charges for.
type Line struct {
	Kind      order.LineKind `json:"kind" doc:"service, surcharge, negotiated, pack, follow_up, labour or part."`
	Name      string         `json:"name"`
	Unit      string         `json:"unit"`
	Quantity  int64          `json:"quantity"`
	UnitPrice *money.Fen     `json:"unit_price_fen,omitempty" doc:"Absent for a provider."`
	Amount    *money.Fen     `json:"amount_fen,omitempty" doc:"Absent for a provider."`
}

// Contact is how to find the customer.
type Contact struct {
	Name   string    `json:"name"`
	Phone  string    `json:"phone"`
	Detail string    `json:"detail" doc:"The street and door number."`
	Place  geo.Point `json:"place"`
	Notes  string    `json:"notes"`
}

// Person is someone who goes on a job.
type Person struct {
	Provider id.Provider `json:"provider_id" doc:"The worker, or their agency."`
	Member   id.Member   `json:"member_id,omitzero" doc:"For an agency's own people."`
	Name     string      `json:"name"`
	Phone    string      `json:"phone"`
}

// showing returns a function that turns a use case's results into a reply. Every order is shown through it,
// so that no provider is told to collect what a monthly bill will ask for, or what may have been paid already.
func (a *API) showing(ctx context.Context, who actor.Actor) func(order.State, error) (Order, error) {
	show := showingIn(ctx, a, who, func(s order.State) id.City { return s.CityID }, viewer.order)
	return func(s order.State, err error) (Order, error) {
		shown, err := show(s, err)
		if err != nil || shown.Job.Collect == 0 {
			return shown, err
		}
		owed, err := s.Owed(ctx, a.app.DB.Reader())
		shown.Job.Collect, shown.Job.Claimed, shown.Job.OnBill = owed.ToCollect, owed.Claimed, owed.OnBill
		return shown, err
	}
}

func (v viewer) order(s order.State) Order {
	o := Order{
		ID: s.ID, Status: s.Status, City: s.CityID, Service: s.ServiceID, ServiceName: s.ServiceName, Area: s.Area, Precision: precisionOf(s.Accuracy),
		Start: v.time(s.StartAt()), Earliest: v.time(s.EarliestAt), Latest: v.time(s.LatestAt), Minutes: s.Minutes,
		Terms: s.Terms, CrewSize: s.CrewSize, CallOut: s.CallOut, Series: s.SeriesID, FollowUp: s.FollowUp, Follows: s.FollowsID,
		Hidden: v.Is(actor.Customer) && s.Hidden(), CreatedAt: v.time(s.CreatedAt), EndedAt: v.time(s.EndedAt),
	}
	// A provider's list may pair an order with a job that they have lost.
	if (s.Status == order.Dispatching || s.Status == order.Assigned) && s.Job.Status != order.JobCancelled {
		o.CutOff = v.time(dispatch.CutOff(s, *v.city))
	}
	if s.Job.ID != 0 {
		o.Job = v.job(s)
	}
	if !v.Is(actor.Providers...) {
		o.Bill, o.Wanted = v.bill(s), s.WantedID
	}
	if v.Is(actor.Staff...) {
		o.Customer, o.Alarm, o.SourceFee = s.CustomerID, s.Alarm, s.SourceFeeFen
	}
	return o
}

func (v viewer) bill(s order.State) *Bill {
	bill := &Bill{
		Total: s.TotalFen, Discount: s.DiscountFen, Payable: s.PayableFen, Waived: s.WaivedFen, Owing: s.OwingFen(),
		Paid: s.PaidFen, Pack: s.PackID, Drawn: s.DrawnFen, RefundOwed: s.RefundOwedFen, Refunded: s.RefundedFen, Source: s.Source, Voucher: s.Voucher,
	}
	if s.Status == order.Unpaid {
		bill.PayBy = v.time(s.PayByAt)
	}
	if booking.CustomerMayCancel(s.Status) {
		bill.CancelFee = new(booking.LateFee(s, v.city.Settings, v.now))
	}
	return bill
}

func (v viewer) job(s order.State) Job {
	j := s.Job
	job := Job{
		ID: j.ID, Status: j.Status, Provider: j.ProviderID, Via: j.Via,
		Start: v.time(j.StartAt), End: v.time(j.EndAt), StartedAt: v.time(j.StartedAt), EndedAt: v.time(j.EndedAt),
	}
	if v.Is(actor.Customer) {
		return job
	}
	payLeft, bonusLeft := s.PayStanding, s.BonusStanding
	if j.Status == order.JobCancelled {
		payLeft, bonusLeft = func(share order.Share) money.Fen { return share.Pay }, func(whole money.Fen) money.Fen { return whole }
	}
	own, bonus := j.Whole(), j.BonusFen
	if v.Is(actor.Providers...) && len(s.Shares) > 0 && j.PayFen > 0 {
		own, bonus = s.ShareOf(v.Provider), s.BonusOf(v.Provider)
	}
	job.Pay, job.Bonus = new(payLeft(own)), new(bonusLeft(bonus))
	if v.Is(actor.Staff...) {
		job.Shares = each(s.Shares, func(share order.Share) CrewShare { return CrewShare{share.Provider, payLeft(share)} })
	}
	if s.Terms == order.AfterService || j.Status != order.JobCancelled {
		job.Collect = s.OwingFen()
	}
	if j.Status == order.JobScheduled {
		job.NobodyHomeFrom = v.time(booking.NobodyHomeFrom(s, v.city.Settings))
	}
	return job
}

func (v viewer) detail(o Order, d order.Detail) OrderDetail {
	shown := OrderDetail{
		Order: o, Lines: each(d.Lines, v.line), ProviderName: d.ProviderName,
		Crew: each(d.Crew, func(p order.Person) Person {
			return Person{Provider: p.ProviderID, Member: p.MemberID, Name: p.Name, Phone: p.Phone}
		}),
		Photos: each(d.Photos, func(p order.Photo) OrderPhoto { return OrderPhoto{File: p.UploadID, Stage: p.Stage} }),
		Extras: each(d.Extras, v.extra), FollowUps: each(d.FollowUps, v.followUp),
	}
	// The exact place is as private as the door number, and goes when that does.
	if c := d.Contact; c != (order.Contact{}) {
		shown.Contact = Contact{Name: c.Name, Phone: c.Phone, Detail: c.Detail, Place: d.Place(), Notes: c.Notes}
	}
	return shown
}

func (v viewer) orderRefund(r payment.Refund) OrderRefund {
	return OrderRefund{
		ID: r.ID, Amount: r.AmountFen, Status: r.Status, Channel: r.Channel, CreatedAt: v.time(r.CreatedAt), ConfirmedAt: v.time(r.ConfirmedAt),
		ByHand: r.Status != payment.RefundConfirmed && r.Problem.WaitsForPerson(),
	}
}

func (v viewer) line(l order.Line) Line {
	line := Line{Kind: l.Kind, Name: l.Name, Unit: l.Unit, Quantity: l.Quantity}
	if !v.Is(actor.Providers...) {
		line.UnitPrice, line.Amount = new(l.UnitPriceFen), new(l.AmountFen)
	}
	return line
}
