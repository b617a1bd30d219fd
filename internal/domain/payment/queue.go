package payment

import (
	"cmp"
	"context"
	"slices"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/infra/db"
	"shangmen/internal/infra/journal"
)

const maxNoteChars = 500

// Why finance cannot act on a refund.
var (
	ErrRefundDone      = fault.Define(fault.Conflict, "refund_done", "This refund has already been made.")
	ErrRefundAtChannel = fault.Define(fault.Conflict, "refund_at_channel", "The channel may still make this refund, so paying it by hand could pay it twice.")
	ErrRefundByHand    = fault.Define(fault.Conflict, "refund_by_hand", "This was paid by hand, so it can only be returned by hand.")
)

var (
	retriedRefund  = journal.Define("refund.retry")
	refundedByHand = journal.Define("refund.by_hand")
)

// Owed is a refund that has yet to be confirmed.
type Owed struct {
	Refund Refund
	Trade  Trade
}

// Queue lists for finance, oldest first, the refunds that have a problem, or else all that are owed.
func (s *Service) Queue(ctx context.Context, who actor.Actor, all bool, request paging.Request) (paging.Page[Owed], error) {
	window, err := request.Window(paging.Ascending)
	if err := cmp.Or(who.RequireStaff(actor.Finance), err); err != nil {
		return paging.Page[Owed]{}, err
	}
	rows, err := New(s.db.Reader()).listOwedRefunds(ctx, listOwedRefundsParams{
		UntroubledToo: all, AfterKey: window.Key, AfterID: window.ID, Cities: db.List(who.Cities), Most: window.Fetch(),
	})
	owed := make([]Owed, len(rows))
	for i, row := range rows {
		owed[i] = Owed(row)
	}
	return paging.Cut(window, owed, func(o Owed) paging.Position {
		return paging.Position{Key: int64(o.Refund.CreatedAt), ID: int64(o.Refund.ID)}
	}), err
}

// Retry has finance send a refund to its channel again now.
func (s *Service) Retry(ctx context.Context, who actor.Actor, wanted id.Refund) error {
	return s.onOwed(ctx, who, wanted, retriedRefund, "", func(tx *db.Tx, _ Books, r Refund, _ Trade) error {
		switch r.Problem {
		case ByHand:
			return ErrRefundByHand
		case Rejected:
			r.Round, r.Problem = r.Round+1, NoProblem
		}
		if err := r.save(ctx, tx); err != nil {
			return err
		}
		return followRefund.Schedule(ctx, tx, r.CityID, r.ID, tx.Now)
	})
}

// WaysBack lists how a person may return a trade's money, the likeliest first.
func (t Trade) WaysBack() []ChannelName {
	if t.Channel == Seller || slices.Contains(Codes, t.Channel) {
		return []ChannelName{t.Channel, Transfer, Cash}
	}
	return []ChannelName{Transfer, Cash}
}

// ConfirmByHand has finance record that the money went back in one of those ways.
func (s *Service) ConfirmByHand(ctx context.Context, who actor.Actor, wanted id.Refund, by ChannelName, note string) error {
	if err := cmp.Or(who.RequireStaff(actor.Finance), fault.RequireText("note", note, maxNoteChars)); err != nil {
		return err
	}
	return s.onOwed(ctx, who, wanted, refundedByHand, string(by)+": "+note, func(tx *db.Tx, books Books, r Refund, trade Trade) error {
		_, absent := s.channels.Get(trade.Channel)
		if stillLost := r.LostChannel() && absent != nil; !r.Problem.WaitsForPerson() && !stillLost {
			return ErrRefundAtChannel
		}
		if err := fault.CheckChoice("channel", by, trade.WaysBack()...); err != nil {
			return err
		}
		r.Channel = by
		return r.confirm(ctx, tx, books, trade)
	})
}

func (s *Service) onOwed(ctx context.Context, who actor.Actor, wanted id.Refund, action journal.Action, note string, work func(*db.Tx, Books, Refund, Trade) error) error {
	if err := who.RequireStaffIn(id.CityOf(wanted), actor.Finance); err != nil {
		return err
	}
	_, trade, err := LoadRefund(ctx, s.db.Reader(), wanted)
	if err != nil {
		return err
	}
	return s.hold(ctx, who, trade.Bill(), func(tx *db.Tx, books Books) error {
		refund, _, err := LoadRefund(ctx, tx, wanted)
		if err == nil && refund.Status == RefundConfirmed {
			err = ErrRefundDone
		}
		if err == nil {
			err = work(tx, books, refund, trade)
		}
		if err != nil {
			return err
		}
		return action.Record(ctx, tx, who, journal.Deed{City: refund.CityID, Subject: int64(wanted), Detail: "¥" + refund.AmountFen.String() + " " + note})
	})
}
