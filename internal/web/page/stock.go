package page

import (
	"context"
	"html/template"
	"net/http"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/infra/cache"
	"shangmen/internal/infra/locale"
)

const stockBytes = 32 << 20

// Stock keeps the drawings of a page that many people see alike. Edition names everything that
// one depends on but its language and its address, so that none is ever stale.
type Stock[Edition comparable, Data any] struct {
	view  View[Data]
	drawn cache.Cache[stockKey[Edition], []byte]
}

type stockKey[Edition comparable] struct {
	edition  Edition
	language locale.Language
	address  string
}

// NewStock returns an empty one, for one site.
func NewStock[Edition comparable, Data any](view View[Data]) Stock[Edition, Data] {
	return Stock[Edition, Data]{view, cache.New(stockBytes, time.Hour, func(key stockKey[Edition], page []byte) int { return len(key.address) + len(page) })}
}

// Render is the view's, and calls data only if it must draw the page. Only visitors see a page alike.
func (s Stock[Edition, Data]) Render(r *Request, edition Edition, data func() (Data, error)) error {
	alike := r.Actor.Is(actor.Anonymous) && r.Method == http.MethodGet && !r.WantsPart() && r.Remembered(r.noticeCookie()) == ""
	key := stockKey[Edition]{edition, r.Language, r.URL.RequestURI()}
	if drawn, known := s.drawn.Get(key); alike && known {
		return r.send(http.StatusOK, drawn)
	}
	view, err := data()
	if err != nil {
		return err
	}
	if !alike {
		return s.view.Render(r, view)
	}
	framed, err := r.frame(view)
	if err != nil {
		return err
	}
	drawn, err := s.view.draw(r.Language, string(r.Audience().Layout), framed)
	if err != nil {
		return err
	}
	s.drawn.Set(key, drawn)
	return r.send(http.StatusOK, drawn)
}

// PartStock is a Stock of something that is placed inside a page, and does not depend on its address.
// Only the drawings are weighed, so an edition must hold no long text that is not drawn.
type PartStock[Edition comparable, Data any] struct {
	view  View[Data]
	drawn cache.Cache[stockKey[Edition], template.HTML]
}

// NewPartStock returns an empty one, for one site.
func NewPartStock[Edition comparable, Data any](view View[Data]) PartStock[Edition, Data] {
	return PartStock[Edition, Data]{view, cache.New(stockBytes, time.Hour, func(_ stockKey[Edition], part template.HTML) int { return len(part) })}
}

// HTML is the view's, and calls data only if it must draw the part.
func (s PartStock[Edition, Data]) HTML(r *Request, edition Edition, data func(Edition) Data) (template.HTML, error) {
	key := stockKey[Edition]{edition: edition, language: r.Language}
	if drawn, known := s.drawn.Get(key); known {
		return drawn, nil
	}
	view := data(edition)
	return s.drawn.Load(r.Context(), key, func(context.Context, stockKey[Edition]) (template.HTML, error) { return s.view.In(r.Language, view) })
}
