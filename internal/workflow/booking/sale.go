package booking

import (
	"cmp"
	"context"
	"slices"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/ledger"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/infra/db"
)

// Why an order cannot be booked as sold elsewhere.
var (
	ErrSaleAlone = fault.Define(fault.Invalid, "sale_alone", "An order that was sold elsewhere cannot also use a coupon or a pack.")
	ErrSaleFee   = fault.Define(fault.Invalid, "bad_sale_fee", "The seller's fee is from nothing up to the price, ¥{{.yuan}}.")
)

// Sale says that the customer has paid the whole price to someone who sells for the firm, such as Meituan.
// That seller owes the firm the price less its fee. The provider's share is of the whole price.
type Sale struct {
	Source string
	// Voucher, if there is one, can be on one order at a time.
	Voucher string
	Fee     money.Fen
}

func (sale *Sale) voucher() string {
	if sale == nil {
		return ""
	}
	return order.TidyVoucher(sale.Voucher)
}

// acceptSale marks an order that is priced, and not yet stored, as paid through its seller.
func (s *step) acceptSale(ctx context.Context, sale *Sale) error {
	if sale == nil {
		return nil
	}
	switch err := cmp.Or(fault.RequireText("source", sale.Source, order.MaxSourceChars), fault.CheckText("voucher", sale.Voucher, order.MaxVoucherChars)); {
	case err != nil:
		return err
	case s.PackID != 0 || s.DiscountFen != 0:
		return ErrSaleAlone.On("source")
	case sale.Fee < 0 || sale.Fee > s.PayableFen:
		return ErrSaleFee.On("source_fee_fen").With("yuan", s.PayableFen.String())
	}
	s.Source, s.SourceFeeFen, s.Terms, s.PaidFen = sale.Source, sale.Fee, order.InAdvance, s.PayableFen
	return s.TakeVoucher(ctx, s.tx)
}

// recordSale follows acceptSale, once the order is stored.
func (s *step) recordSale(ctx context.Context) error {
	if s.Source == "" || s.PaidFen == 0 {
		return nil
	}
	trade, err := s.bill().RecordSale(ctx, s.tx, s.PaidFen, s.Voucher, s.ServiceName)
	if err != nil {
		return err
	}
	return s.postSale(ctx, trade)
}

// SoldFor is the trade with an order's seller, or zero.
func SoldFor(ctx context.Context, q db.Querier, o order.Order) (payment.Trade, error) {
	if o.Source == "" {
		return payment.Trade{}, nil
	}
	trades, err := billOf(o.ID).Trades(ctx, q)
	if i := slices.IndexFunc(trades, func(t payment.Trade) bool { return t.Channel == payment.Seller }); i >= 0 {
		return trades[i], err
	}
	return payment.Trade{}, err
}

// undoSale comes before an order is called off with only fee due. Unless the work was done, or the fee needs
// all of it, the voucher goes back whole as a pack's visit does, and the customer is left to pay the fee.
func (s *step) undoSale(ctx context.Context, fee money.Fen) error {
	trade, err := SoldFor(ctx, s.tx, s.Order)
	left := trade.Refundable()
	if err != nil || left == 0 || (fee > 0 && (fee >= left || s.Job.Status == order.JobFinished)) {
		return err
	}
	return s.refund(ctx, trade, left)
}

// freeSpentVoucher lets go of a called-off order's voucher, once the firm keeps nothing of it.
func (s *step) freeSpentVoucher(ctx context.Context) error {
	if s.Voucher == "" || !s.calledOff() {
		return nil
	}
	if trade, err := SoldFor(ctx, s.tx, s.Order); err != nil || trade.Refundable() > 0 {
		return err
	}
	return s.FreeVoucher(ctx, s.tx)
}

// returnToSeller confirms at once the refund that leaves nothing of a sale: the firm never had that money.
func (s *step) returnToSeller(ctx context.Context, refund payment.Refund, trade payment.Trade) error {
	refund, err := refund.Unsell(ctx, s.tx, trade)
	if err != nil {
		return err
	}
	s.RefundOwedFen, s.RefundedFen = s.RefundOwedFen-refund.AmountFen, s.RefundedFen+refund.AmountFen
	return s.postRefunded(ctx, refund, trade)
}

// feeReturned is the part of its fee that a seller gives up with a refund that it has just made.
// What it keeps is in proportion to what it has not refunded, rounded down.
func (s *step) feeReturned(ctx context.Context, refund payment.Refund, trade payment.Trade) (money.Fen, error) {
	refunds, err := s.bill().Refunds(ctx, s.tx)
	left := trade.AmountFen
	for _, r := range refunds {
		if r.Channel == payment.Seller && r.Status == payment.RefundConfirmed {
			left -= r.AmountFen
		}
	}
	kept := func(of money.Fen) money.Fen { return s.SourceFeeFen.Share(int64(of), int64(trade.AmountFen)) }
	return kept(left+refund.AmountFen) - kept(left), err
}

// withSeller is the lines for money that the order's seller takes, and charges fee for. Both are negative when it gives money back.
func (s *step) withSeller(amount, fee money.Fen) []ledger.Line {
	return []ledger.Line{ledger.Debit(ledger.SellerOwed, amount-fee).Of(s.Source), ledger.Debit(ledger.SellerFees, fee).Of(s.Source)}
}
