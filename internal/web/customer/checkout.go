package customer

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/payment"
	"shangmen/internal/gateway/pay"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
)

// callParameter marks the one page load that opens WeChat's payment sheet.
const callParameter = "wechat"

// checkout is the data of the template of that name: how to pay what an order owes, or for a pack.
type checkout struct {
	Order  id.Order
	Pack   id.Pack
	Owing  money.Fen
	Action string
	// Left is the time to pay an unpaid order. Once it is Overdue, the channel is being asked.
	Left     string
	Overdue  bool
	Channels []page.Option
	Code     *paymentCode
	// Call is the arguments for WeixinJSBridge, as JSON.
	Call          string
	InMiniProgram bool
	// SignIn is where a visitor inside WeChat becomes able to pay there.
	SignIn   string
	HasCodes bool
	// Otherwise says where to pay, if there is no way here.
	Otherwise string
}

// paymentCode is the open trade's QR code.
type paymentCode struct {
	page.QRCode
	Channel string
	// Link opens the channel's app, since a phone cannot scan its own screen.
	Link string
}

// sceneOf is where the browser is. WeCom has WeChat's name, but cannot pay as it.
func sceneOf(r *page.Request) pay.Scene {
	switch agent := r.UserAgent(); {
	case strings.Contains(strings.ToLower(agent), "miniprogram"):
		return pay.MiniProgram
	case strings.Contains(agent, "MicroMessenger") && !strings.Contains(agent, "wxwork"):
		return pay.InWeChat
	default:
		return pay.QR
	}
}

func (p pages) channelsFor(scene pay.Scene) []payment.ChannelName {
	channels := p.Payments.Channels()
	return slices.DeleteFunc(channels.Names(), func(name payment.ChannelName) bool {
		return !slices.Contains(channels[name].Scenes(), scene)
	})
}

// checkoutOf is nil when nothing is owed, or while staff have a payment to confirm. Its form posts to action.
func (p pages) checkoutOf(r *page.Request, w orderview.Words, c booking.Checkout, byCode payment.ByCode, action string) (view *checkout, err error) {
	if c.OwingFen() == 0 || len(byCode.Waiting()) > 0 {
		return nil, nil
	}
	view = &checkout{Order: c.ID, Owing: c.OwingFen(), Action: action, HasCodes: len(byCode.Codes) > 0}
	if c.Status == order.Unpaid {
		left := c.PayByAt.Sub(w.Now)
		view.Left, view.Overdue = w.TimeLeft(clock.Minutes((left+time.Minute-1)/time.Minute)), left <= 0
	}
	switch onBill, err := c.OnBill(r.Context(), p.DB.Reader()); {
	case err != nil:
		return nil, err
	case c.Status != order.Unpaid && !c.Status.Ended() && !onBill:
		view.Otherwise = w.Text("collection.pay_the_worker")
	}
	return view, p.offerChannels(r, w, view, c.CustomerID, c.Trade)
}

// offerChannels fills in the ways to pay a customer's bill, and the prompt of its open trade.
func (p pages) offerChannels(r *page.Request, w orderview.Words, view *checkout, customer id.Account, open payment.Trade) (err error) {
	scene := sceneOf(r)
	view.InMiniProgram = scene == pay.MiniProgram && r.Actor.Account == customer
	names, native := p.Booking.Channels(), p.channelsFor(scene)
	if view.InMiniProgram && len(native) > 0 {
		names = native
	}
	if scene == pay.InWeChat && len(native) > 0 && r.Actor.Role == actor.Anonymous && p.Accounts.Ways().WeChatWeb {
		view.SignIn = page.Customer.SignInPath() + "?next=" + r.URL.EscapedPath()
	}
	switch prompt := open.Prompt; {
	case prompt.QR != "" && !view.InMiniProgram:
		view.Code = &paymentCode{Channel: w.Channel(open.Channel)}
		if strings.HasPrefix(prompt.QR, "https://") && scene == pay.QR {
			view.Code.Link = prompt.QR
		}
		view.Code.QRCode, err = page.DrawQR(prompt.QR)
		if scene != pay.InWeChat || !slices.Contains(native, open.Channel) {
			names = slices.DeleteFunc(names, func(name payment.ChannelName) bool { return name == open.Channel })
		}
	case open.Scene == pay.InWeChat && scene == pay.InWeChat && r.Query(callParameter) != "":
		var call []byte
		call, err = json.Marshal(prompt.JSAPI)
		view.Call = string(call)
	}
	for _, name := range names {
		view.Channels = append(view.Channels, page.Option{Value: string(name), Label: w.Channel(name)})
	}
	return err
}

// collect starts paying by the channel that was pressed, and goes back. A channel may
// answer later, so the page itself says whether the bill is paid.
func (p pages) collect(r *page.Request, back string, through func(payment.Way) error) error {
	way := payment.Way{Channel: payment.ChannelName(r.Form.Text("channel"))}
	if sceneOf(r) == pay.InWeChat && slices.Contains(p.channelsFor(pay.InWeChat), way.Channel) {
		inside, err := p.WayToPay(r.Context(), r.Actor, way.Channel, pay.InWeChat)
		if err != nil {
			return err
		}
		// A payer whom WeChat has not named gets a code for another phone to scan.
		if inside.OpenID != "" {
			way = inside
		}
	}
	if err := through(way); err != nil {
		return r.Refused(back, err)
	}
	if way.Scene == pay.InWeChat {
		back += "?" + callParameter + "=1"
	}
	return r.Redirect(back)
}

func (p pages) pay(r *page.Request) error {
	wanted, err := page.PathID[id.Order](r, "order")
	if err != nil {
		return err
	}
	return p.collect(r, orderPath(wanted), func(way payment.Way) error {
		_, err := p.Booking.Pay(r.Context(), r.Actor, wanted, way)
		return err
	})
}
