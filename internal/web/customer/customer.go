// Package customer is a customer's pages, for a phone: the portal, booking, and their orders,
// regular visits, packs, coupons, workers and addresses.
package customer

import (
	"embed"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/web/couponview"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
)

//go:embed templates/*.html
var templates embed.FS

type pages struct{ *app.App }

// Mount adds the pages to site.
func Mount(site *page.Site, a *app.App) {
	p, customers := pages{a}, page.Only(actor.Customer)
	section := site.Section(page.Customer,
		page.Link{Path: "/", Label: "customer.services", Icon: "home"},
		page.Link{Path: "/orders", Label: "customer.orders", Icon: "list"},
		page.Link{Path: "/me", Label: "customer.me", Icon: "user", Also: page.Customer.SecurityPath()},
	)
	section.Get("/{$}", page.Anyone, p.showHome())
	section.Get("/cities", page.Anyone, p.showCities)
	section.Post("/cities", page.Anyone, p.chooseCity)
	section.Post("/cities/locate", page.Anyone, p.locateCity)
	section.Get("/services/{service}", page.Anyone, p.showBooking)
	section.Get("/services/{service}/book", customers, p.returnToBooking)
	section.PostFiles("/services/{service}", customers, p.book)
	section.Get("/orders", customers, p.showOrders)
	section.Get("/orders/{order}", customers, p.showOrder)
	section.Post("/orders/{order}/pay", customers, p.pay)
	section.Post("/orders/{order}/claims", customers, p.claimOrder)
	section.Post("/orders/{order}/cancel", customers, p.cancel)
	section.Get("/orders/{order}/move", customers, p.showMove(p.orderMover))
	section.Post("/orders/{order}/move", customers, p.move(p.orderMover))
	section.Post("/orders/{order}/pack", customers, p.payWithPack)
	section.Post("/orders/{order}/extras/{extra}", customers, p.answerExtra)
	section.Post("/orders/{order}/hide", customers, p.hide)
	section.Get(orderview.PhotoRoute(page.Customer), customers, orderview.ServePhoto(a))
	section.Get("/pay/{order}/{secret}", page.Anyone, p.showPayLink)
	section.Post("/pay/{order}/{secret}", page.Anyone, p.payByLink)
	section.Post("/pay/{order}/{secret}/claims", page.Anyone, p.claimByLink)
	section.Stream("/orders/events", customers, p.watchOrders)
	section.Get(offersPath, page.Anyone, p.showOffers)
	section.Get(offersPath+"/enter", customers, func(r *page.Request) error { return r.Redirect(offersPath) })
	section.Stream(offersPath+"/events", customers, p.watchOffers)
	section.Post("/campaigns/{campaign}/claim", customers, p.claim)
	section.Get(couponview.WalletPath, customers, p.showWallet)
	section.Get(regularsPath, customers, p.showRegulars)
	section.Get(regularsPath+"/{series}", customers, p.showSeries)
	section.Post(regularsPath+"/{series}", customers, p.changeSeries)
	section.Post(regularsPath+"/{series}/visits/{planned}/skip", customers, p.changeVisit("regulars.skipped", p.skip))
	section.Post(regularsPath+"/{series}/visits/{planned}/restore", customers, p.changeVisit("regulars.restored", p.restore))
	section.Get(regularsPath+"/{series}/visits/{planned}/move", customers, p.showMove(p.visitMover))
	section.Post(regularsPath+"/{series}/visits/{planned}/move", customers, p.move(p.visitMover))
	section.Get(dealsPath, page.Anyone, p.showDeals)
	section.Get(dealsPath+"/enter", customers, func(r *page.Request) error { return r.Redirect(dealsPath) })
	section.Post(dealsPath+"/{deal}/buy", customers, p.buy)
	section.Get(packsPath, customers, p.showPacks)
	section.Stream(packsPath+"/events", customers, p.watchPacks)
	section.Get(packsPath+"/{pack}", customers, p.showPack)
	section.Post(packsPath+"/{pack}/pay", customers, p.payForPack)
	section.Post(packsPath+"/{pack}/claims", customers, p.claimPack)
	section.Post(packsPath+"/{pack}/refund", customers, p.refundPack)
	section.Get(workersPath, customers, p.showWorkers)
	section.Post(workersPath+"/{provider}", customers, p.setStance)
	section.Get("/me", customers, p.showMe)
	section.Post("/me", customers, p.rename)
	section.Get("/me/addresses/new", customers, p.showAddress)
	section.Post("/me/addresses/new", customers, p.saveAddress)
	section.Get("/me/addresses/{address}", customers, p.showAddress)
	section.Post("/me/addresses/{address}", customers, p.saveAddress)
	section.Post("/me/addresses/{address}/default", customers, p.preferAddress)
	section.Post("/me/addresses/{address}/delete", customers, p.deleteAddress)
}
