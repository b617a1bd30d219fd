package work

import (
	"html/template"

	"shangmen/internal/base/clock"
	"shangmen/internal/engine/fit"
	"shangmen/internal/web/orderview"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/dispatch"
)

// PhoneHall keeps the parts of a phone's hall drawn. An order's audience asks for them at
// the same moment, and differs mostly in a distance that has few values.
type PhoneHall struct {
	controls page.PartStock[controlsEdition, Controls]
	cards    page.PartStock[cardEdition, Card]
}

// NewPhoneHall returns one that has drawn nothing yet.
func NewPhoneHall(controls page.View[Controls], card page.View[Card]) *PhoneHall {
	return &PhoneHall{page.NewPartStock[controlsEdition](controls), page.NewPartStock[cardEdition](card)}
}

// Controls is what stands above the cards: the switch that shares a position, the tabs and the filters.
type Controls struct {
	controlsEdition
	Filters Filters
}

type controlsEdition struct {
	OnDuty          bool
	PositionMinutes clock.Minutes
	// Tabs is empty in a hall that is blocked.
	Tabs    template.HTML
	filters string
}

// Card is one order.
type Card struct {
	orderview.Words
	cardEdition
}

type cardEdition struct {
	Item dispatch.HallItem
	// Here is where a refused grab leads back to.
	Here string
	// BelowOffer is set while an offer has the page's one main button.
	BelowOffer bool
	// today is the city's midnight, and so also stands for its zone.
	today clock.Instant
}

func (p *PhoneHall) draw(r *page.Request, hall *Hall) (err error) {
	controls := controlsEdition{OnDuty: hall.OnDuty, PositionMinutes: hall.City.Settings.PositionMinutes}
	if hall.Blocked == fit.Fits {
		controls.Tabs, controls.filters = hall.Tabs, hall.Filters.edition()
	}
	if hall.Controls, err = p.controls.HTML(r, controls, func(e controlsEdition) Controls { return Controls{e, hall.Filters} }); err != nil {
		return err
	}
	today, _ := hall.Now.Day(hall.Zone)
	hall.Cards = make([]template.HTML, len(hall.Items))
	for i := 0; err == nil && i < len(hall.Items); i++ {
		card := cardEdition{hall.Items[i], hall.Here, hall.Offer != "", today}
		hall.Cards[i], err = p.cards.HTML(r, card, func(e cardEdition) Card { return Card{hall.Words, e} })
	}
	return err
}
