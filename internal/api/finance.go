package api

import (
	"context"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/pay"
)

func (a *API) financeRoutes(in area) {
	finance := only(actor.Admin, actor.Finance)
	handle(in.route("listQueuedRefunds", "GET /refunds", finance, "List the refunds that have a problem, oldest first"), a.listQueuedRefunds)
	handle(in.route("retryRefund", "POST /refunds/{id}/retry", finance, "Send a refund to its channel again now"), a.retryRefund)
	handle(in.route("confirmRefund", "POST /refunds/{id}/confirm", finance, "Record that a refund was made by hand"), a.confirmRefund)
	handle(in.route("listChannelBills", "GET /channel-bills", finance, "List the channels' daily bills, newest first"), a.listChannelBills)
	handle(in.route("getChannelBill", "GET /channel-bills/{channel}/{day}", finance, "Show a bill's differences from the ledger"), a.getChannelBill)
	handle(in.route("checkChannelBill", "POST /channel-bills/{channel}/{day}/check", finance, "Fetch and compare a bill now"), a.checkChannelBill)
}

// Channels keep Beijing's time, whatever the city.
var channelViewer = viewer{zone: pay.Beijing}

// QueuedRefund is a refund as finance sees it.
type QueuedRefund struct {
	ID          id.Refund            `json:"id"`
	Trade       id.Trade             `json:"trade_id"`
	Client      payment.Client       `json:"client" doc:"orders, packs, or client:ID for another system."`
	Reference   string               `json:"reference" doc:"The order's number, the pack's id, or the other system's reference."`
	Channel     payment.ChannelName  `json:"channel"`
	Amount      money.Fen            `json:"amount_fen"`
	Status      payment.RefundStatus `json:"status" enum:"pending,processing,confirmed"`
	Problem     payment.Problem      `json:"problem,omitzero" enum:"by_hand,rejected,deferred,abnormal,slow"`
	Code        string               `json:"channel_code,omitzero" doc:"The channel's own word for the problem."`
	CreatedAt   time.Time            `json:"created_at"`
	ConfirmedAt time.Time            `json:"confirmed_at,omitzero"`
}

func showQueuedRefund(o payment.Owed) QueuedRefund {
	r := o.Refund
	return QueuedRefund{
		ID: r.ID, Trade: r.TradeID, Client: o.Trade.Client, Reference: o.Trade.Reference, Channel: r.Channel, Amount: r.AmountFen,
		Status: r.Status, Problem: r.Problem, Code: r.Code, CreatedAt: channelViewer.time(r.CreatedAt), ConfirmedAt: channelViewer.time(r.ConfirmedAt),
	}
}

func (a *API) listQueuedRefunds(ctx context.Context, who actor.Actor, in *struct {
	PageQuery
	All bool `query:"all" doc:"Also list those that are on their way without a problem."`
}) (List[QueuedRefund], error) {
	page, err := a.app.Payments.Queue(ctx, who, in.All, in.request())
	return pageOf(page, showQueuedRefund), err
}

// QueuedRefundPath names a refund.
type QueuedRefundPath struct {
	Refund param[id.Refund] `path:"id"`
}

// refundAfter shows a refund that the caller has just acted on, unless that failed.
func (a *API) refundAfter(ctx context.Context, wanted id.Refund, err error) (QueuedRefund, error) {
	var o payment.Owed
	if err == nil {
		o.Refund, o.Trade, err = payment.LoadRefund(ctx, a.app.DB.Reader(), wanted)
	}
	return showQueuedRefund(o), err
}

func (a *API) retryRefund(ctx context.Context, who actor.Actor, in *QueuedRefundPath) (QueuedRefund, error) {
	return a.refundAfter(ctx, in.Refund.id, a.app.Payments.Retry(ctx, who, in.Refund.id))
}

// RefundByHand says how finance returned the money.
type RefundByHand struct {
	Channel payment.ChannelName `json:"channel" enum:"cash,transfer,wechat_code,alipay_code,seller" doc:"The last three only for money that came that way."`
	Note    string              `json:"note" doc:"Such as the transfer's number."`
}

func (a *API) confirmRefund(ctx context.Context, who actor.Actor, in *struct {
	QueuedRefundPath
	Body RefundByHand
}) (QueuedRefund, error) {
	return a.refundAfter(ctx, in.Refund.id, a.app.Payments.ConfirmByHand(ctx, who, in.Refund.id, in.Body.Channel, in.Body.Note))
}
