// Package finance is where finance clears refunds, pays compensation and reads the channels' bills, and
// where administrators let other systems collect money.
package finance

import (
	"embed"
	"strings"

	"shangmen/internal/app"
	"shangmen/internal/base/actor"
	"shangmen/internal/gateway/pay"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
)

const (
	queuePath   = "/console/finance"
	billsPath   = queuePath + "/bills"
	clientsPath = queuePath + "/clients"

	compensationPath = queuePath + "/compensation"
)

//go:embed templates/*.html
var templates embed.FS

type pages struct{ *app.App }

// Mount adds the pages to site.
func Mount(site *page.Site, a *app.App) {
	p, finance, admins := pages{a}, page.Only(actor.Admin, actor.Finance), page.Only(actor.Admin)
	section := site.Section(page.Console, page.Link{Path: queuePath, Label: "office.finance", Icon: "yuan"})
	section.Get(queuePath, finance, p.showQueue)
	section.Post(queuePath+"/refunds/{refund}/retry", finance, p.retry)
	section.Post(queuePath+"/refunds/{refund}/confirm", finance, p.confirm)
	section.Get(compensationPath, finance, p.showCompensation)
	section.Post(compensationPath+"/{compensation}/pay", finance, p.payCompensation)
	section.Get(billsPath, finance, p.showBills)
	section.Post(billsPath, finance, p.check)
	section.Get(billsPath+"/{channel}/{day}", finance, p.showBill)
	section.Get(clientsPath, admins, p.showClients)
	section.Post(clientsPath, admins, p.addClient)
	section.Post(clientsPath+"/{client}/key", admins, p.rekey)
	section.Get(clientsPath+"/{client}/key", admins, p.showClients) // a key is not shown twice
	section.Post(clientsPath+"/{client}/revoke", admins, p.revoke)
}

// frame is what every page here has. Its times are Beijing's, as the channels' are.
type frame struct {
	orderview.Words
	Tabs []page.Tab
	Form *page.Form
}

func (p pages) frame(r *page.Request) frame {
	f := frame{Words: orderview.Words{Wording: page.Wording{Language: r.Language, Zone: pay.Beijing, Now: p.DB.Now()}}, Form: r.Form}
	under := func(path string) bool { return strings.HasPrefix(r.URL.Path, path) }
	bills, clients, compensation := under(billsPath), under(clientsPath), under(compensationPath)
	f.Tabs = []page.Tab{
		{Label: f.Text("office.queue"), Href: queuePath, Current: !bills && !clients && !compensation},
		{Label: f.Text("office.compensation"), Href: compensationPath, Current: compensation},
	}
	if len(r.Actor.Cities) > 0 { // bills and clients belong to no one city
		return f
	}
	f.Tabs = append(f.Tabs, page.Tab{Label: f.Text("office.bills"), Href: billsPath, Current: bills})
	if r.Actor.Is(actor.Admin) {
		f.Tabs = append(f.Tabs, page.Tab{Label: f.Text("office.clients"), Href: clientsPath, Current: clients})
	}
	return f
}
