package staffform

import (
	"errors"
	"html/template"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/web/page"
	"shangmen/internal/web/slotview"
	"shangmen/internal/workflow/booking"
)

// Picker draws the free times that a search found, with room to type any other. If the
// search was refused, it says why in their place.
func Picker(r *page.Request, picker slotview.Picker, searched error) (template.HTML, error) {
	if refusal, refused := fault.From(searched); refused {
		picker.Blank = r.Language.Explain(refusal)
	} else if searched != nil {
		return "", searched
	}
	picker.Typed = true
	drawn, err := picker.HTML(r)
	if err != nil {
		return "", err
	}
	override, err := Override(r)
	return drawn + override, err
}

var overridePart = page.Define[*page.Form](templates, "override.html")

// Override draws the switch that goes beyond capacity, but only once staff have been told that nobody is free.
func Override(r *page.Request) (template.HTML, error) {
	if !BeyondCapacity(r.Form) && !errors.Is(r.Form.Err(), booking.ErrSlotFull) {
		return "", nil
	}
	return overridePart.HTML(r, r.Form)
}

// BeyondCapacity reads Override.
func BeyondCapacity(f *page.Form) bool { return f.Ticked("beyond_capacity") }

// Window reads Picker, and the field latest_start if it is filled in.
func Window(f *page.Form, zone *time.Location) (start, latest clock.Instant) {
	if start = slotview.Start(f, zone); f.Text("latest_start") != "" {
		latest = f.Instant("latest_start", zone)
	}
	return start, latest
}
