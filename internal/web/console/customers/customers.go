// Package customers is where staff look customers up, and keep notes and a level on them, and give them coupons.
package customers

import (
	"cmp"
	"embed"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/backoffice/importer"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/account"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
)

//go:embed templates/*.html
var templates embed.FS

const listPath = "/console/customers"

var tones = map[account.CustomerLevel]page.Tone{
	account.Standard: page.Neutral, account.Regular: page.Planned, account.VIP: page.Active, account.Caution: page.Bad,
}

type pages struct{ *app.App }

// Mount adds the pages to site.
func Mount(site *page.Site, a *app.App) {
	p, viewers, keepers := pages{a}, page.Only(account.CustomerViewers...), page.Only(account.CustomerKeepers...)
	section := site.Section(page.Console, page.Link{Path: listPath, Label: "customers.title", Icon: "user", Also: "/console/packs"})
	section.Get(listPath, viewers, p.showList)
	section.Get(listPath+"/{customer}", viewers, p.showCustomer)
	section.Post(listPath+"/{customer}/notes", keepers, p.note)
	section.Post(listPath+"/{customer}/coupons", keepers, p.grant)
	section.Post(listPath+"/{customer}/level", keepers, p.grade)
	section.Post(listPath+"/{customer}/providers/{provider}", page.Only(booking.Stewards...), p.setStance)
}

// words speaks of customers, who belong to no one city, in the default zone.
type words struct{ page.Wording }

func (p pages) words(r *page.Request) (words, error) {
	zone, err := time.LoadLocation(clock.DefaultZone)
	return words{page.Wording{Language: r.Language, Zone: zone, Now: p.DB.Now()}}, err
}

// Level is the badge of a level.
func (w words) Level(level account.CustomerLevel) page.Badge {
	return page.Badge{Tone: tones[level], Text: w.Text(locale.Key("customers.level." + level))}
}

// Levels are the choices of level.
func (w words) Levels() (all []page.Option) {
	for _, level := range account.CustomerLevels {
		all = append(all, page.Option{Value: string(level), Label: w.Level(level).Text})
	}
	return all
}

type listView struct {
	words
	Query     account.CustomerQuery
	Customers []account.CustomerSummary
	Paging    page.Paging
	MayImport bool
}

var listPage = page.Define[listView](templates, "list.html")

func (p pages) showList(r *page.Request) error {
	query := account.CustomerQuery{Keyword: r.Query("q"), Level: account.CustomerLevel(r.Query("level"))}
	found, findErr := p.Accounts.Customers(r.Context(), r.Actor, query, paging.Request{Cursor: r.Cursor()})
	w, err := p.words(r)
	if err := cmp.Or(findErr, err); err != nil {
		return err
	}
	return listPage.Render(r, listView{w, query, found.Items, r.Paging(found.Next), r.Actor.Is(importer.Customers.Roles()...)})
}

type customerView struct {
	words
	Customer                account.CustomerFile
	Orders                  []orderRow
	Notes                   []account.CustomerNote
	OrderPaging, NotePaging page.Paging
	Wallet                  wallet
	Regulars                regulars
	MayKeep, SeesBills      bool
	Form                    *page.Form
}

type orderRow struct {
	account.CustomerOrder
	City, When string
	Badge      page.Badge
}

var customerPage = page.Define[customerView](templates, "customer.html", "regulars.html")

func customerPath(customer id.Account) string { return listPath + "/" + customer.String() }

// pagingBy links through one of the lists on a customer's page.
func pagingBy(r *page.Request, customer id.Account, name, next string) (p page.Paging) {
	if r.Query(name) != "" {
		p.First = customerPath(customer)
	}
	if next != "" {
		p.Next = customerPath(customer) + "?" + name + "=" + next
	}
	return p
}

func (p pages) showCustomer(r *page.Request) error {
	customer, err := page.PathID[id.Account](r, "customer")
	if err != nil {
		return err
	}
	file, fileErr := p.Accounts.CustomerFile(r.Context(), r.Actor, customer)
	orders, ordersErr := p.Accounts.CustomerOrders(r.Context(), r.Actor, customer, paging.Request{Cursor: r.Query("orders")})
	notes, notesErr := p.Accounts.CustomerNotes(r.Context(), r.Actor, customer, paging.Request{Cursor: r.Query("notes")})
	w, err := p.words(r)
	if err := cmp.Or(fileErr, ordersErr, notesErr, err); err != nil {
		return err
	}
	view := customerView{
		words: w, Customer: file, Notes: notes.Items, Form: r.Form,
		MayKeep: r.Actor.Is(account.CustomerKeepers...) && file.DeletedAt == 0, SeesBills: r.Actor.Is(actor.Admin, actor.Support, actor.Finance),
		OrderPaging: pagingBy(r, customer, "orders", orders.Next), NotePaging: pagingBy(r, customer, "notes", notes.Next),
	}
	for _, o := range orders.Items {
		in, err := orderview.In(r, p.App, o.CityID)
		if err != nil {
			return err
		}
		view.Orders = append(view.Orders, orderRow{o, in.City.Name, in.Moment(o.EarliestAt), in.Status(order.Status(o.Status))})
	}
	if view.Wallet, err = p.walletOf(r, customer); err != nil {
		return err
	}
	if view.Regulars, err = p.regularsOf(r, customer); err != nil {
		return err
	}
	r.Form.Default("level", string(file.Level))
	return customerPage.Render(r, view)
}

func (p pages) note(r *page.Request) error {
	customer, err := page.PathID[id.Account](r, "customer")
	if err == nil {
		_, err = p.Accounts.NoteCustomer(r.Context(), r.Actor, customer, r.Form.Text("note"))
	}
	return p.finish(r, customer, err)
}

func (p pages) grade(r *page.Request) error {
	customer, err := page.PathID[id.Account](r, "customer")
	if err == nil {
		_, err = p.Accounts.GradeCustomer(r.Context(), r.Actor, customer, account.CustomerLevel(r.Form.Text("level")))
	}
	return p.finish(r, customer, err)
}

func (p pages) finish(r *page.Request, customer id.Account, err error) error {
	return r.Conclude(err, p.showCustomer, customerPath(customer), "catalogue.saved")
}
