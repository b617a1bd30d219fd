package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shangmen/internal/app"
	"shangmen/internal/backoffice/export"
	"shangmen/internal/backoffice/report"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/ledger"
	"shangmen/internal/domain/order"
	"shangmen/internal/domain/provider"
	"shangmen/internal/infra/locale"
	"shangmen/internal/infra/wholefile"
)

type exportCommand struct {
	Kind export.Kind `arg:"" enum:"orders,ledger,statements,providers,dashboard" help:"orders, ledger, statements, providers or dashboard."`
	Out  string      `required:"" placeholder:"F.xlsx" help:"The file to write, or replace."`
	installation
	Language locale.Language `default:"" enum:",zh,en" placeholder:"zh|en" help:"The language of the workbook (default: zh if LANG is Chinese, else en)."`
	JSON     bool            `name:"json" help:"Print one JSON object."`

	City         string         `group:"Filters" placeholder:"NAME" help:"One city, in place of all."`
	From         string         `group:"Filters" placeholder:"DATE" help:"The first day, such as 2027-03-01 (all but providers)."`
	Through      string         `group:"Filters" placeholder:"DATE" help:"The last day."`
	Number       id.Order       `group:"Filters" placeholder:"ORDER" help:"One order (orders, ledger)."`
	Phone        string         `group:"Filters" placeholder:"PHONE" help:"The customer's or the contact's (orders)."`
	Provider     string         `group:"Filters" placeholder:"TEXT" help:"Part of a provider's name or phone (orders, providers)."`
	ProviderID   id.Provider    `group:"Filters" name:"provider-id" placeholder:"ID" help:"One provider (orders, statements)."`
	Status       string         `group:"Filters" placeholder:"STATUS" help:"Such as completed (orders), or ready (providers)."`
	Alarm        order.Alarm    `group:"Filters" placeholder:"ALARM" help:"not_started, not_finished, owing, unconfirmed or any (orders)."`
	Source       string         `group:"Filters" placeholder:"NAME" help:"Who else sold it, such as meituan (orders)."`
	Voucher      string         `group:"Filters" placeholder:"CODE" help:"That seller's voucher (orders)."`
	Account      ledger.Account `group:"Filters" placeholder:"CODE" help:"Such as revenue (ledger)."`
	PeriodID     id.Period      `group:"Filters" name:"period-id" placeholder:"ID" help:"One period (statements)."`
	Unpaid       bool           `group:"Filters" help:"Only those still to be paid (statements)."`
	ProviderKind provider.Kind  `group:"Filters" placeholder:"KIND" help:"worker or agency (providers)."`
	Category     string         `group:"Filters" placeholder:"NAME" help:"One category (dashboard)."`
	By           report.Grain   `group:"Filters" placeholder:"GRAIN" help:"day, hour or hour_of_day (dashboard)."`
}

// exportFlags has the flags that are not named after their filters.
var exportFlags = map[string]string{
	"city_id": "city", "first_day": "from", "last_day": "through", "q": "provider", "readiness": "status", "category_id": "category",
}

func (c exportCommand) Run(ctx context.Context, term terminal) (err error) {
	if !strings.EqualFold(filepath.Ext(c.Out), ".xlsx") {
		return errors.New("--out: give a name that ends with .xlsx")
	}
	database, err := c.openOnItsClock(ctx)
	if err != nil {
		return err
	}
	node, err := app.Join(ctx, database, "", term.log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, node.Close()) }()
	request, err := c.request(ctx, node.Catalog)
	if err != nil {
		return err
	}

	began, progress := time.Now(), exportProgress{term: term, label: "Exporting " + string(c.Kind)}
	var rows int64
	// Only its owner may read it, since it holds phones.
	err = wholefile.Write(c.Out, 0o600, func(out io.Writer) (err error) {
		rows, err = node.Exports(term.log).Write(ctx, actor.Platform, request, out, progress.show)
		return err
	})
	if refusal, refused := fault.From(err); refused && refusal.Field != "" {
		return refusal.On("--" + cmp.Or(exportFlags[refusal.Field], strings.ReplaceAll(refusal.Field, "_", "-")))
	}
	if err != nil {
		return err
	}
	progress.show(export.Progress{Percent: 100})
	if !c.JSON {
		fmt.Fprintf(term.out, "Wrote %s, with %d rows.\n", c.Out, rows)
		return nil
	}
	return term.printJSON(exportResult{c.Kind, c.Out, rows, time.Since(began).Round(time.Millisecond).Seconds()})
}

// exportResult is what export prints.
type exportResult struct {
	Kind    export.Kind `json:"kind"`
	Out     string      `json:"out"`
	Rows    int64       `json:"rows"`
	Seconds float64     `json:"seconds"`
}

// exportProgress draws no bar before there is something to show, so that a refusal stands alone.
type exportProgress struct {
	term    terminal
	label   string
	set     func(int64) error
	percent int64
}

func (p *exportProgress) show(now export.Progress) {
	if p.set == nil {
		p.set = p.term.progressBar(p.label, 100).Set64
	}
	if now.Percent != p.percent {
		p.percent, _ = now.Percent, p.set(now.Percent)
	}
}

func (c exportCommand) request(ctx context.Context, names *catalog.Service) (r export.Request, err error) {
	r = export.Request{Kind: c.Kind, Language: cmp.Or(c.Language, languageOfShell()), Filter: export.Filter{
		FirstDay: c.From, LastDay: c.Through, Order: c.Number, Phone: c.Phone, Provider: c.ProviderID, Alarm: c.Alarm, Source: c.Source, Voucher: c.Voucher,
		Account: c.Account, Period: c.PeriodID, Unpaid: c.Unpaid, ProviderKind: c.ProviderKind, By: c.By,
	}}
	if c.Kind == export.Providers {
		r.Keyword, r.Readiness = c.Provider, provider.Readiness(c.Status)
	} else {
		r.ProviderKeyword, r.Status = c.Provider, order.Status(c.Status)
	}
	cities, citiesErr := names.Cities(ctx)
	categories, err := names.Categories(ctx, actor.Platform)
	if err = cmp.Or(citiesErr, err); err == nil && c.City != "" {
		var city catalog.City
		city, err = chooseCity(cities, c.City)
		r.City = city.ID
	}
	if err == nil && c.Category != "" {
		r.Category, err = chooseCategory(categories, c.Category)
	}
	return r, err
}

func chooseCategory(categories []catalog.Category, name string) (id.Category, error) {
	if i := slices.IndexFunc(categories, func(c catalog.Category) bool { return catalog.NameKey(c.Name) == catalog.NameKey(name) }); i >= 0 {
		return categories[i].ID, nil
	}
	names := make([]string, len(categories))
	for i, category := range categories {
		names[i] = category.Name
	}
	return 0, fmt.Errorf("--category: choose one of: %s", strings.Join(names, ", "))
}
