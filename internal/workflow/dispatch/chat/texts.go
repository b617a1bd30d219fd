package chat

import (
	"slices"
	"strconv"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/locale"
	"shangmen/internal/workflow/dispatch"
)

const (
	workerHall, agencyHall = "/worker", "/agency"
	// linesInBlock lets a long list be cut into parts.
	linesInBlock = 10
)

// job is an order, with what it owes.
type job struct {
	order.Detail
	owed order.Owed
}

// agenda is what one provider is to be told.
type agenda struct {
	provider id.Provider
	name     string
	agency   bool
	jobs     []job
	news     []dispatch.News
}

// Changes says, a sentence each, how a job differs from what its provider last knew.
func Changes(l locale.Language, b dispatch.Briefing, moment func(clock.Instant) string) (changes []string) {
	if b.WasStartAt != 0 {
		changes = append(changes, l.Text("calls.was", "when", moment(b.WasStartAt)))
	}
	if b.Readdressed && !b.Kind.Lost() {
		changes = append(changes, l.Text("calls.readdressed"))
	}
	return changes
}

func (w writer) forProvider(heading string, a agenda) Text {
	text, changes := Text{Reader: Provider, Provider: a.provider, Name: a.name}, map[id.Order]string{}
	var blocks []string
	for _, n := range a.news {
		change := oneLine(Changes(w.Language, n.Briefing, w.moment)...)
		if slices.ContainsFunc(a.jobs, func(j job) bool { return j.ID == n.OrderID }) {
			text.Covers, changes[n.OrderID] = append(text.Covers, n.Mark()), change
			continue
		}
		label := locale.Key("chat.off")
		if !n.Kind.Lost() {
			label = "chat.moved_away"
		}
		// A job that has moved to another day is not told in full without its address.
		if n.Kind.Lost() || (n.Kind == dispatch.JobChanged && !n.Readdressed) {
			text.Covers = append(text.Covers, n.Mark())
		}
		blocks = append(blocks, lines(w.fact(label, w.span(n.StartAt, n.EndAt), n.ServiceName, n.Area), change))
	}
	for _, j := range a.jobs {
		blocks = append(blocks, w.jobFor(a.provider, j, changes[j.ID]))
	}
	home := workerHall
	if a.agency {
		home = agencyHall
	}
	text.Parts = parts(heading, append(blocks, w.link("chat.please_acknowledge", home+"/jobs"))...)
	return text
}

// jobFor says no more of the customer than the provider's own page would now.
func (w writer) jobFor(p id.Provider, j job, change string) string {
	var contact order.Contact
	if j.ShowsContact(w.now) {
		contact = j.Contact
	}
	var crew, collect string
	if j.CrewSize > 1 && len(j.Crew) > 0 {
		crew = w.fact("chat.crew", w.people(j.Detail))
	}
	if p == j.Job.ProviderID {
		collect = lines(w.amount("chat.collect", j.owed.ToCollect), w.amount("chat.claimed", j.owed.Claimed))
	}
	return lines(
		oneLine(w.when(j.State), j.ServiceName), w.fact("chat.mind", change),
		w.fact("order.address", j.Area, contact.Detail), w.fact("order.contact", w.Person(contact.Name), contact.Phone), w.fact("field.notes", contact.Notes),
		crew, w.amount("chat.pay", j.PayStandingOf(p)), collect,
	)
}

func (w writer) forCustomer(j job, link order.PayLink) Text {
	heading, who := w.Text("chat.customer.booked"), w.people(j.Detail)
	switch {
	case j.Status == order.Completed:
		heading = w.Text("chat.customer.completed")
	case j.Status.Ended():
		heading, who = w.Text("chat.customer.called_off"), ""
	case j.Status == order.Unpaid && j.owed.ToCollect == 0:
		heading = w.Text("chat.customer.checking")
	case j.Status == order.Unpaid:
		heading = w.Text("chat.customer.unpaid")
	case j.Status == order.Dispatching:
		who = w.Text("chat.customer.arranging")
	}
	facts := lines(w.fact("order.service", j.ServiceName), w.fact("order.when", w.when(j.State)), w.fact("chat.who", who), w.fact("order.number", j.ID.String()))
	sums := lines(w.amount("chat.customer.total", j.DueFen()), w.amount("chat.customer.paid", j.HeldFen()), w.amount("chat.customer.refund", j.RefundOwedFen+j.RefundedFen))
	sums = lines(sums, w.amount("chat.customer.claimed", j.owed.Claimed), w.amount("chat.customer.on_bill", j.owed.OnBill), w.amount("chat.customer.owing", j.owed.ToCollect))
	switch {
	case j.owed.ToCollect == 0:
	case j.Status == order.Unpaid:
		sums = lines(sums, w.fact("chat.customer.pay_by", w.moment(j.PayByAt)), w.link("chat.customer.pay", link.Path()))
	case j.Terms == order.AfterService && !j.Status.Ended():
		sums = lines(sums, w.link("chat.customer.pay_later", link.Path()))
	default:
		sums = lines(sums, w.link("chat.customer.pay", link.Path()))
	}
	return Text{Reader: Customer, Parts: parts(heading, facts, sums)}
}

// groupOrder leaves out the pay, which differs from one provider to the next.
func (w writer) groupOrder(d order.Detail, wait dispatch.Waiting) Text {
	heading, closing := w.Text("chat.group.taken"), w.link("chat.group.hall", workerHall)
	switch {
	case wait.InHall:
		heading, closing = w.Text("chat.group.wanted"), w.link("chat.group.grab", workerHall)
	case d.Status == order.Dispatching:
		heading, closing = w.Text("chat.group.wanted"), lines(w.Text("chat.group.reply"), closing)
	}
	facts := lines(oneLine(w.when(d.State), d.ServiceName), w.fact("order.area", w.groupArea(d.Area)), w.hands(d.CrewSize), w.fact("chat.who", w.people(d)), w.amount("desk.bonus", wait.BonusFen))
	return Text{Reader: Group, Parts: parts(heading, facts, closing)}
}

func (w writer) hands(crew int64) string {
	if crew <= 1 {
		return ""
	}
	return w.Text("chat.hands", "size", strconv.FormatInt(crew, 10))
}

func (w writer) groupDay(day dispatch.Day, rota []dispatch.Itinerary) Text {
	var blocks []string
	list := func(heading string, calls []dispatch.Call) {
		for some := range slices.Chunk(calls, linesInBlock) {
			block := heading
			for _, c := range some {
				block = lines(block, oneLine(w.hours(c.Start, c.End), c.ServiceName, w.groupArea(c.Area), w.hands(c.CrewSize)))
			}
			blocks = append(blocks, block)
		}
	}
	list(w.Count("chat.group.unassigned", day.UnassignedCount), day.Unassigned)
	if more := day.UnassignedCount - len(day.Unassigned); more > 0 {
		blocks = append(blocks, w.Count("chat.group.more", more))
	}
	for _, i := range rota {
		list(oneLine(i.Name), i.Jobs)
	}
	if len(blocks) == 0 {
		blocks = append(blocks, w.Text("chat.group.nothing"))
	}
	heading := w.Text("chat.group.day", "city", oneLine(w.city.Name), "day", w.date(day.From))
	return Text{Reader: Group, Parts: parts(heading, append(blocks, w.link("chat.group.addresses", workerHall))...)}
}
