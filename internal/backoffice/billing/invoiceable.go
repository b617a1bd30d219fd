package billing

import (
	"cmp"
	"context"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/db"
)

// Scope narrows what could be invoiced to a month's bill, a city or both.
type Scope struct {
	Month string
	City  id.City
}

// Invoiceable lists a customer's ended orders with money that is paid, not refunded and on no invoice, latest first.
// A pack's visit counts at its worth, on the order that drew it.
func (s *Service) Invoiceable(ctx context.Context, who actor.Actor, customer id.Account, scope Scope, request paging.Request) (paging.Page[Line], error) {
	cities, err := s.forCustomer(ctx, who, customer, scope.City)
	span, monthErr := readSpan(scope.Month, s.db.Now())
	window, windowErr := request.Window(paging.Descending)
	if err := cmp.Or(err, monthErr, windowErr); err != nil {
		return paging.Page[Line]{}, err
	}
	lines, err := invoiceable(ctx, s.db.Reader(), customer, span, cities, window)
	return paging.Cut(window, lines, func(l Line) paging.Position { return paging.Position{Key: int64(l.EndedAt), ID: int64(l.Order)} }), err
}

func invoiceable(ctx context.Context, q db.Querier, customer id.Account, span Month, cities string, window paging.Window) ([]Line, error) {
	rows, err := New(q).listInvoiceable(ctx, listInvoiceableParams{
		CustomerID: customer, Since: span.From, Until: span.Until, BeforeKey: window.Key, BeforeID: window.ID, Cities: cities, Most: window.Fetch(),
	})
	lines := make([]Line, len(rows))
	for i, r := range rows {
		lines[i] = Line{r.ID, r.ServiceName, r.EndedAt, money.Fen(r.Amount)}
	}
	return lines, err
}

// Cover is how one order stands with invoices.
type Cover struct {
	// Left is what could still be invoiced.
	Left Line
	// Invoices are those that it is on, unless they have ended.
	Invoices []Invoice
}

// CoverOf shows it to the order's customer or to a clerk.
func (s *Service) CoverOf(ctx context.Context, who actor.Actor, wanted id.Order) (c Cover, err error) {
	q := s.db.Reader()
	o, err := order.Load(ctx, q, wanted)
	if err == nil {
		err = o.Authorise(who)
	}
	if err := cmp.Or(who.RequireStaff(append([]actor.Role{actor.Customer}, Clerks...)...), err); err != nil {
		return c, err
	}
	var on []listLinesOfOrderRow
	c.Left, on, err = leftToInvoice(ctx, q, o.Order)
	for _, line := range on {
		i, loadErr := loadInvoice(ctx, q, line.InvoiceID)
		c.Invoices, err = append(c.Invoices, i), cmp.Or(err, loadErr)
	}
	return c, err
}

func leftToInvoice(ctx context.Context, q db.Querier, o order.Order) (left Line, on []listLinesOfOrderRow, err error) {
	if left = (Line{Order: o.ID, ServiceName: o.ServiceName, EndedAt: o.EndedAt}); !o.Status.Ended() {
		return left, nil, nil
	}
	on, err = New(q).listLinesOfOrder(ctx, listLinesOfOrderParams{CityID: o.CityID, OrderID: o.ID})
	left.Amount = o.HeldFen()
	for _, line := range on {
		left.Amount = max(0, left.Amount-line.AmountFen)
	}
	return left, on, err
}
