package payment

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/gateway/pay"
	"shangmen/internal/infra/db"
)

// RefundStatus is where a refund stands.
type RefundStatus string

// A refund is owed until it is confirmed. It is processing once its channel has accepted it.
const (
	RefundPending    RefundStatus = "pending"
	RefundProcessing RefundStatus = "processing"
	RefundConfirmed  RefundStatus = "confirmed"
)

// Problem says why a refund stands in finance's queue.
type Problem string

// The problems. Nothing more happens to the first two until finance acts; the rest
// go on being tried.
const (
	NoProblem Problem = ""
	// ByHand is for money that was paid by hand.
	ByHand Problem = "by_hand"
	// Rejected is for money that the channel will not return.
	Rejected Problem = "rejected"
	// Deferred is mostly for a merchant's balance that is short.
	Deferred Problem = "deferred"
	// Abnormal needs a person to act at the channel.
	Abnormal Problem = "abnormal"
	// Slow is for a channel that has not answered, or not finished, for too long.
	Slow Problem = "slow"
)

// Problems lists them.
var Problems = []Problem{ByHand, Rejected, Deferred, Abnormal, Slow}

// WaitsForPerson reports whether no channel has the refund, or will be given it.
func (p Problem) WaitsForPerson() bool { return p == ByHand || p == Rejected }

// LostChannel reports whether it is stuck, never accepted, because its channel was not set up when it was last tried.
func (r Refund) LostChannel() bool {
	return r.Problem != NoProblem && !r.Problem.WaitsForPerson() && r.Status == RefundPending && r.Code == string(ErrUnknownChannel.Code)
}

// Number is the refund's present name at its channel.
func (r Refund) Number() pay.RefundNumber {
	if r.Round == 1 {
		return pay.RefundNumber(r.ID.String())
	}
	return pay.RefundNumber(fmt.Sprintf("%sR%d", r.ID, r.Round))
}

// ParseRefundNumber finds the refund that a number of any round names.
func ParseRefundNumber(number pay.RefundNumber) (id.Refund, error) {
	digits, _, _ := strings.Cut(string(number), "R")
	return id.Parse[id.Refund](digits)
}

// Refund promises part of a paid trade back, and has it sent. The client holds the
// bill. It fails rather than let a trade refund more than it received.
func (t Trade) Refund(ctx context.Context, tx *db.Tx, amount money.Fen, reference string) (Refund, error) {
	reserved, err := New(tx).reserveRefund(ctx, reserveRefundParams{CityID: t.CityID, ID: t.ID, Amount: amount})
	if err != nil {
		return Refund{}, err
	}
	if reserved == 0 || amount <= 0 {
		return Refund{}, fmt.Errorf("trade %s cannot refund %s yuan", t.ID, amount)
	}
	asked := insertRefundParams{
		CityID: t.CityID, ID: id.Number[id.Refund](tx.IDs, tx.Now.In(pay.Beijing), t.CityID), TradeID: t.ID,
		Reference: reference, AmountFen: amount, Channel: t.Channel, CreatedAt: tx.Now,
	}
	if t.Channel.ByHand() {
		asked.Problem = ByHand
	}
	refund, err := New(tx).insertRefund(ctx, asked)
	if errors.Is(err, sql.ErrNoRows) {
		return Refund{}, db.ErrRetry
	}
	if err == nil && !t.Channel.ByHand() {
		err = followRefund.Schedule(ctx, tx, t.CityID, refund.ID, t.nextRefundAt(tx.Now))
	}
	if err != nil {
		return Refund{}, err
	}
	return refund, refund.emit(ctx, tx, refundRequested, t)
}

// nextRefundAt keeps a trade's refunds apart, as channels demand.
func (t Trade) nextRefundAt(now clock.Instant) clock.Instant {
	if t.RefundingFen == 0 || t.Channel == SandboxName {
		return now
	}
	return now.Add(leastRefundGap)
}

// LoadRefund reads a refund and the trade that it returns money from.
func LoadRefund(ctx context.Context, q db.Querier, refund id.Refund) (Refund, Trade, error) {
	row, err := db.Found(New(q).getRefund(ctx, getRefundParams{CityID: id.CityOf(refund), ID: refund}))
	return row.Refund, row.Trade, err
}

// Refunds lists those of all the bill's trades, oldest first.
func (b Bill) Refunds(ctx context.Context, q db.Querier) ([]Refund, error) {
	return New(q).listBillRefunds(ctx, listBillRefundsParams{CityID: b.City, Client: b.Client, Reference: b.Reference})
}

func (r Refund) save(ctx context.Context, tx *db.Tx) error {
	return New(tx).updateRefund(ctx, updateRefundParams{
		CityID: r.CityID, ID: r.ID, Status: r.Status, Round: r.Round, Problem: r.Problem, Code: r.Code, Channel: r.Channel, ConfirmedAt: r.ConfirmedAt,
	})
}

// confirm records that the money is back, by r.Channel.
func (r Refund) confirm(ctx context.Context, tx *db.Tx, books Books, trade Trade) error {
	if err := r.markConfirmed(ctx, tx, trade); err != nil {
		return err
	}
	return books.Refunded(ctx, r, trade)
}

// Unsell confirms a refund that is for the trade's seller to make. The client holds the bill, and enters it in its own books.
func (r Refund) Unsell(ctx context.Context, tx *db.Tx, trade Trade) (Refund, error) {
	err := r.markConfirmed(ctx, tx, trade)
	return r, err
}

func (r *Refund) markConfirmed(ctx context.Context, tx *db.Tx, trade Trade) error {
	r.Status, r.Problem, r.Code, r.ConfirmedAt = RefundConfirmed, NoProblem, "", tx.Now
	if err := r.save(ctx, tx); err != nil {
		return err
	}
	if err := followRefund.Cancel(ctx, tx, r.CityID, r.ID); err != nil {
		return err
	}
	return r.emit(ctx, tx, refundSucceeded, trade)
}
