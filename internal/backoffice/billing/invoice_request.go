package billing

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/notify"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/once"
)

// MaxRequestsADay bounds one customer's, so that nobody can flood finance's queue.
const MaxRequestsADay = 100

// Why a request is refused.
var (
	ErrOrdersOrMonth    = fault.Define(fault.Invalid, "orders_or_month", "Choose either some orders or a month.")
	ErrTooManyOrders    = fault.Define(fault.Invalid, "too_many_to_invoice", "An invoice covers at most {{.max}} orders. Choose fewer.")
	ErrNotInvoiceable   = fault.Define(fault.Conflict, "not_invoiceable", "Order {{.order}} has nothing to invoice. It must have ended, and have money paid that is on no invoice.")
	ErrNothingToInvoice = fault.Define(fault.Conflict, "nothing_to_invoice", "This month has no money paid that is not on an invoice already.")
	ErrSeveralCities    = fault.Define(fault.Invalid, "several_cities", "Each city issues its own invoices. Ask for one city's orders at a time.")
	ErrTooManyRequests  = fault.Define(fault.TooMany, "too_many_invoices", "At most {{.max}} invoices can be asked for in a day. Put several orders on one.")
)

var (
	requestedByStaff = journal.Define("invoice.request")
	withdrawnByStaff = journal.Define("invoice.withdraw")
)

// Request asks for one invoice, for some orders or else for the month of its scope.
type Request struct {
	Customer id.Account
	Orders   []id.Order
	Scope
	Title Title
	// Note is for the invoice's remarks.
	Note string
}

// RequestInvoice has a customer, or a clerk on their behalf, ask for one. Repeated with the same key, it returns the first.
func (s *Service) RequestInvoice(ctx context.Context, who actor.Actor, r Request, key once.Key) (Invoice, error) {
	cities, err := s.forCustomer(ctx, who, r.Customer, r.City)
	span, monthErr := readSpan(r.Month, s.db.Now())
	title, titleErr := r.Title.checked()
	if err := cmp.Or(err, r.checkOrders(), monthErr, titleErr, fault.CheckText("note", r.Note, maxNoteChars)); err != nil {
		return Invoice{}, err
	}
	return db.WriteValue(ctx, s.db, func(tx *db.Tx) (Invoice, error) {
		// This keeps two requests from covering the same money. Orders are only read, and so stay in history.
		if err := account.TakeTurn(ctx, tx, r.Customer); err != nil {
			return Invoice{}, err
		}
		i := Invoice{ID: id.Next[id.Invoice](tx.IDs), Customer: r.Customer, Status: Requested, Title: title, Note: strings.TrimSpace(r.Note), CreatedAt: tx.Now}
		first, err := once.Reserve(ctx, tx, who.Account, key, r, i.ID)
		if err != nil {
			return Invoice{}, err
		}
		if first != i.ID {
			return loadInvoice(ctx, tx, first)
		}
		var lines []Line
		if r.Month == "" {
			lines, err = r.linesOfOrders(ctx, tx, who)
		} else {
			i.Month = span.String()
			lines, err = r.linesOfMonth(ctx, tx, span, cities)
		}
		if err == nil {
			err = i.create(ctx, tx, who, lines)
		}
		return i, err
	})
}

func (r Request) checkOrders() error {
	switch {
	case (len(r.Orders) == 0) == (r.Month == ""):
		return ErrOrdersOrMonth.On("order_ids")
	case len(r.Orders) > MaxOrders:
		return ErrTooManyOrders.On("order_ids").With("max", strconv.Itoa(MaxOrders))
	default:
		return nil
	}
}

func (r Request) linesOfOrders(ctx context.Context, q db.Querier, who actor.Actor) (lines []Line, err error) {
	for _, wanted := range slices.Compact(slices.Sorted(slices.Values(r.Orders))) {
		o, err := order.Load(ctx, q, wanted)
		if err == nil && (o.CustomerID != r.Customer || !who.Covers(o.CityID)) {
			err = fault.ErrNotFound
		}
		if err != nil {
			return nil, fault.NotFoundAt("order_ids", err)
		}
		left, _, err := leftToInvoice(ctx, q, o.Order)
		switch {
		case err != nil:
			return nil, err
		case left.Amount == 0:
			return nil, ErrNotInvoiceable.On("order_ids").With("order", wanted.String())
		}
		lines = append(lines, left)
	}
	return lines, inOneCity("order_ids", lines)
}

func (r Request) linesOfMonth(ctx context.Context, q db.Querier, month Month, cities string) ([]Line, error) {
	lines, err := invoiceable(ctx, q, r.Customer, month, cities, paging.Window{Position: paging.Descending, Limit: MaxOrders})
	switch {
	case err != nil:
		return nil, err
	case len(lines) == 0:
		return nil, ErrNothingToInvoice.On("month")
	case len(lines) > MaxOrders:
		return nil, ErrTooManyOrders.On("month").With("max", strconv.Itoa(MaxOrders))
	default:
		return lines, inOneCity("city_id", lines)
	}
}

func inOneCity(field string, lines []Line) error {
	if slices.ContainsFunc(lines, func(l Line) bool { return id.CityOf(l.Order) != id.CityOf(lines[0].Order) }) {
		return ErrSeveralCities.On(field)
	}
	return nil
}

func (i *Invoice) create(ctx context.Context, tx *db.Tx, who actor.Actor, lines []Line) error {
	q, t := New(tx), i.Title
	switch recent, err := q.countRequestsSince(ctx, countRequestsSinceParams{CustomerID: i.Customer, CreatedAt: daysBefore(tx.Now, 1)}); {
	case err != nil:
		return err
	case recent >= MaxRequestsADay:
		return ErrTooManyRequests.With("max", strconv.Itoa(MaxRequestsADay))
	}
	i.City = id.CityOf(lines[0].Order)
	for _, l := range lines {
		i.Amount += l.Amount
	}
	err := q.insertInvoice(ctx, insertInvoiceParams{
		CityID: i.City, ID: i.ID, CustomerID: i.Customer, Kind: string(t.Kind), Month: i.Month, AmountFen: i.Amount, Status: string(i.Status), CreatedAt: i.CreatedAt,
	})
	for n := 0; err == nil && n < len(lines); n++ {
		l := lines[n]
		err = q.insertLine(ctx, insertLineParams{CityID: i.City, InvoiceID: i.ID, OrderID: l.Order, ServiceName: l.ServiceName, EndedAt: l.EndedAt, AmountFen: l.Amount})
	}
	if err != nil {
		return err
	}
	return cmp.Or(
		q.insertTitle(ctx, insertTitleParams{
			CityID: i.City, InvoiceID: i.ID, Buyer: string(t.Buyer), Name: t.Name, TaxNumber: t.TaxNumber,
			Address: t.Address, Phone: t.Phone, Bank: t.Bank, BankAccount: t.BankAccount, Email: t.Email, Note: i.Note,
		}),
		i.tell(ctx, tx, who, notify.InvoiceRequested), i.record(ctx, tx, who, requestedByStaff, string(t.Kind)),
	)
}

// Withdraw has a customer or a clerk take a request back. Withdrawing again changes nothing.
func (s *Service) Withdraw(ctx context.Context, who actor.Actor, wanted id.Invoice) (Invoice, error) {
	return s.onInvoice(ctx, who, wanted, nil, func(tx *db.Tx, i *Invoice) error {
		switch i.Status {
		case Withdrawn:
			return nil
		case Requested:
			return cmp.Or(i.end(ctx, tx, Withdrawn), i.record(ctx, tx, who, withdrawnByStaff, ""))
		default:
			return i.wrongStatus()
		}
	})
}
