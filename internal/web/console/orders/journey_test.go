package orders_test

import (
	"testing"

	"shangmen/internal/base/actor"
	"shangmen/internal/web"
	"shangmen/internal/web/browsertest"
	"shangmen/internal/web/page"
	"shangmen/internal/web/webtest"
)

func TestFromAPhoneCallToAnEmptyRefundQueue(t *testing.T) {
	w := webtest.New(t)
	w.Mount(web.Options{Demo: &web.Demo{
		Customer: w.TheCustomer.Account, Worker: w.TheWorker.Account, Agency: w.TheAgency.Account, Staff: w.Account(actor.Admin, "测试管理员").Account,
	}})
	b := w.Enter(page.Console, browsertest.Desk)
	b.Visit("/console/orders")
	b.Follow("#book")
	b.Fill("#field-phone", "13900000001")
	b.Follow("#caller button")
	b.Follow("#add-address")
	for field, value := range map[string]string{"area": "西湖区", "detail": "文三路 8 号", "place": "120.16,30.27", "name": "来电客户"} {
		b.Fill("#field-"+field, value)
	}
	b.Screenshot("office-address")
	b.Follow("#address button")
	for field, value := range map[string]string{"service_id": w.Service.String(), "quantity": "2", "date": "2027-03-05", "time": "10:00", "yuan": "90", "price_reason": "老客户"} {
		b.Fill("#field-"+field, value)
	}
	b.Click(`[value="after_service"]`)
	b.Screenshot("office-booking")
	b.Confirm("#submit")
	b.See("#amounts", "¥90")
	b.See("#link", "付款链接")
	placed := b.Path()

	b.Follow("#receive")
	b.Confirm("#action button")
	b.See("#money", "现金", "¥90")
	b.Gone("#link")
	b.Follow("#refund")
	b.Fill("#field-yuan", "30")
	b.Fill("#field-reason", "少做了阳台")
	b.Screenshot("office-refund")
	b.Confirm("#action button")
	b.Click("#event-2 summary")
	b.See("#event-2", "已支付", "¥90")
	b.See("#money", "需人工退还")
	b.Screenshot("office-order")

	b.Follow(`#money a[href="/console/finance"]`)
	b.Fill(`.confirm [name="note"]`, "回单 17")
	b.Screenshot("office-queue")
	b.Confirm(".confirm button")
	b.See("main", "没有待处理的退款")
	b.Visit(placed)
	b.See("#amounts", "已退款", "¥30")
	b.Visit("/console/orders?phone=13900000001")
	b.See("#orders", "来电客户")
	b.Screenshot("office-search")
	b.Visit("/console/finance/clients")
	b.Fill("#field-name", "会员系统")
	b.Follow("#add-client button")
	b.Follow("#kept")
	b.See("#clients", "会员系统")
	b.Screenshot("office-clients")
}
