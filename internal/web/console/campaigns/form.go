package campaigns

import (
	"cmp"
	"crypto/rand"
	"strconv"

	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/coupon"
	"shangmen/internal/infra/once"
	"shangmen/internal/web/couponview"
	"shangmen/internal/web/page"
)

type formView struct {
	Form *page.Form
	// Editing is 0 for a new campaign.
	Editing            id.Campaign
	Cities, Categories []page.Option
	// Key makes a form that is sent twice create one campaign.
	Key string
}

var formPage = page.Define[formView](templates, "form.html")

func (p pages) showForm(r *page.Request) error {
	view := formView{Form: r.Form, Key: rand.Text()}
	if r.PathValue("campaign") != "" {
		result, err := p.load(r)
		if err != nil {
			return err
		}
		if view.Editing = result.ID; r.Form.Err() == nil {
			if result.Phase(p.DB.Now()) != coupon.Upcoming {
				return r.Refused(campaignPath(result.ID), coupon.ErrFrozen)
			}
			fill(r.Form, result.Campaign)
		}
	} else {
		r.Form.Default("valid_days", "30")
	}
	words, err := couponview.For(r, p.App)
	if err != nil {
		return err
	}
	for _, city := range words.Cities {
		if r.Actor.Covers(city.ID) {
			view.Cities = append(view.Cities, page.Option{Value: city.ID.String(), Label: city.Name})
		}
	}
	for _, category := range words.Categories {
		view.Categories = append(view.Categories, page.Option{Value: category.ID.String(), Label: category.Name})
	}
	return formPage.Render(r, view)
}

func fill(form *page.Form, c coupon.Campaign) {
	form.Set("name", c.Name)
	form.Set("starts_at", c.StartsAt.In(c.Zone.Location).Format(page.LocalTime))
	form.Set("ends_at", c.EndsAt.In(c.Zone.Location).Format(page.LocalTime))
	form.Set("city_ids", texts(c.Cities)...)
	form.Set("category_ids", texts(c.Categories)...)
	for name, amount := range map[string]money.Fen{"amount_fen": c.AmountFen, "ceiling_fen": c.CeilingFen, "threshold_fen": c.ThresholdFen} {
		if amount != 0 {
			form.Set(name, amount.String())
		}
	}
	for name, n := range map[string]int64{"percent": c.Percent, "stock": c.Stock, "valid_days": c.ValidDays} {
		if n != 0 {
			form.Set(name, strconv.FormatInt(n, 10))
		}
	}
	if c.GrantOnly {
		form.Set("grant_only", "on")
	}
}

func texts[ID ~int64](ids coupon.Limit[ID]) (all []string) {
	for _, one := range ids {
		all = append(all, strconv.FormatInt(int64(one), 10))
	}
	return all
}

// given is page.Optional for a field where 0 and blank differ.
func given[T ~int64](form *page.Form, name string, read func(string) T) *T {
	if form.Text(name) == "" {
		return nil
	}
	return new(read(name))
}

func (p pages) read(r *page.Request) (coupon.Terms, error) {
	form := r.Form
	t := coupon.Terms{
		Name: form.Text("name"), Amount: page.Optional(form, "amount_fen", form.Yuan), Percent: page.Optional(form, "percent", form.Int),
		Ceiling: given(form, "ceiling_fen", form.Yuan), Threshold: page.Optional(form, "threshold_fen", form.Yuan),
		Stock: given(form, "stock", form.Int), ValidDays: given(form, "valid_days", form.Int), GrantOnly: form.Ticked("grant_only"),
		Cities: page.FormIDs[id.City](form, "city_ids"), Categories: page.FormIDs[id.Category](form, "category_ids"),
	}
	zone, err := coupon.ZoneOf(r.Context(), p.DB.Reader(), t.Cities)
	if err != nil {
		return t, err
	}
	if form.Text("starts_at") != "" {
		t.Starts = form.Instant("starts_at", zone)
	}
	t.Ends = form.Instant("ends_at", zone)
	return t, form.Err()
}

func (p pages) save(r *page.Request) error {
	var saved coupon.Campaign
	terms, err := p.read(r)
	if r.PathValue("campaign") != "" {
		wanted, pathErr := page.PathID[id.Campaign](r, "campaign")
		if err = cmp.Or(pathErr, err); err == nil {
			saved, err = p.Coupons.Edit(r.Context(), r.Actor, wanted, terms)
		}
	} else if err == nil {
		saved, err = p.Coupons.Add(r.Context(), r.Actor, terms, once.Key(r.Form.Text("key")))
	}
	return r.Conclude(err, p.showForm, campaignPath(saved.ID), "catalogue.saved")
}
