package orders

import (
	"html/template"

	"shangmen/internal/base/id"
	"shangmen/internal/web/console/packs"
	"shangmen/internal/web/page"
)

var drawFields = page.Define[fieldsView](templates, "draw.html")

func (p pages) drawFields(r *page.Request, s subject) (template.HTML, error) {
	view := fieldsView{subject: s, Form: r.Form}
	for _, usable := range s.packs {
		view.Options = append(view.Options, packs.Option(r.Language, usable))
		r.Form.Default("pack_id", usable.ID.String())
	}
	return drawFields.HTML(r, view)
}

func (p pages) draw(r *page.Request, s subject) error {
	from := page.FormID[id.Pack](r.Form, "pack_id")
	if err := r.Form.Err(); err != nil {
		return err
	}
	_, err := p.Booking.PayWithPack(r.Context(), r.Actor, s.Order.ID, from)
	return err
}
