package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/infra/cache"
)

const cachedReplyBytes = 32 << 20

func (a *API) portalRoutes(in area) {
	p := shopReplies{a, cache.New(cachedReplyBytes, time.Hour, func(q shopQuestion, reply []byte) int { return 256 + len(q.query) + len(reply) })}
	handle(in.route("listCities", "GET /cities", anyone, "List the open cities"), a.listCities)
	handle(in.route("locateCity", "GET /cities/locate", anyone, "Find the open city at a position"), a.locateCity)
	serveShop[CityPath](p, in.route("getCityHome", "GET /cities/{id}/home", anyone, "Show a city's home page"), showHome)
	serveShop[CityPath](p, in.route("listCityCategories", "GET /cities/{id}/categories", anyone, "List the categories on sale in a city"),
		func(shop *catalog.Shop, _ *http.Request) (List[Category], error) {
			return listOf(shop.Categories, showCategory), nil
		})
	serveShop[CityPath](p, in.route("listFeaturedServices", "GET /cities/{id}/featured", anyone, "List a city's featured services"),
		func(shop *catalog.Shop, _ *http.Request) (List[Service], error) {
			return listOf(shop.Featured, showListing), nil
		})
	serveShop[struct {
		CityPath
		Keyword  string             `query:"q" doc:"Part of a name, in characters, pinyin or initials."`
		Category param[id.Category] `query:"category_id"`
	}](p, in.route("listServices", "GET /cities/{id}/services", anyone, "List or search a city's services"), searchShop)
	handle(in.route("getService", "GET /services/{id}", anyone, "Show a service that is on sale"), a.getService)
	handle(in.route("quoteService", "GET /services/{id}/quote", anyone, "Price a booking, with its surcharges"), a.quoteService)
}

// shopReplies keeps the portal's replies as bytes. An edit makes a new edition of the shop,
// so nothing here is ever stale, and old replies fall out as the space is needed.
type shopReplies struct {
	api   *API
	cache cache.Cache[shopQuestion, []byte]
}

type shopQuestion struct {
	edition      uint64
	route, query string
}

func serveShop[In, Out any](p shopReplies, e endpoint, answer func(*catalog.Shop, *http.Request) (Out, error)) {
	handleRaw[In, Out](e, func(w http.ResponseWriter, r *http.Request, _ actor.Actor) error {
		city, err := id.Parse[id.City](r.PathValue("id"))
		if err != nil {
			return id.ErrMalformed.On("id")
		}
		shop, err := p.api.app.Catalog.Shop(r.Context(), city)
		if err != nil {
			return err
		}
		question := shopQuestion{shop.Edition, e.name, r.URL.RawQuery}
		reply, cached := p.cache.Get(question)
		if !cached {
			out, err := answer(shop, r)
			if err == nil {
				reply, err = json.Marshal(out)
			}
			if err != nil {
				return err
			}
			question.query = strings.Clone(question.query) // it is part of the request's line, which may be long
			p.cache.Set(question, reply)
		}
		w.Header().Set("Content-Type", jsonType)
		w.Header().Set("Content-Length", strconv.Itoa(len(reply)))
		_, _ = w.Write(reply) // a failed write means that the caller has gone
		return nil
	})
}

// CityPath names a city.
type CityPath struct {
	City param[id.City] `path:"id"`
}

// City is a place where the firm works.
type City struct {
	ID     id.City   `json:"id"`
	Name   string    `json:"name"`
	Adcode string    `json:"adcode" doc:"The six-digit division code, if it is known."`
	Zone   string    `json:"zone" example:"Asia/Shanghai"`
	Centre geo.Point `json:"centre"`
}

func showCity(c catalog.City) City {
	return City{ID: c.ID, Name: c.Name, Adcode: c.Adcode, Zone: c.Zone.String(), Centre: c.Centre}
}

func (a *API) listCities(ctx context.Context, _ actor.Actor, _ *struct{}) (List[City], error) {
	cities, err := a.app.Catalog.OpenCities(ctx)
	return listOf(cities, showCity), err
}

// PositionQuery is where a device is.
type PositionQuery struct {
	Lng         float64 `query:"lng" required:"true"`
	Lat         float64 `query:"lat" required:"true"`
	Coordinates string  `query:"coordinates" enum:"gcj02,wgs84" default:"gcj02" doc:"A browser gives wgs84."`
}

func (q PositionQuery) point() geo.Point {
	return inGCJ02(geo.Point{Lng: q.Lng, Lat: q.Lat}, q.Coordinates)
}

func inGCJ02(p geo.Point, coordinates string) geo.Point {
	if coordinates == "wgs84" {
		return geo.FromWGS84(p)
	}
	return p
}

func (a *API) locateCity(ctx context.Context, _ actor.Actor, in *PositionQuery) (City, error) {
	return shownAs(showCity)(a.app.Catalog.Locate(ctx, peerOf(ctx), in.point()))
}

// shownAs takes the result of a use case, and shows it unless it is an error.
func shownAs[Row, Out any](show func(Row) Out) func(Row, error) (Out, error) {
	return func(row Row, err error) (out Out, _ error) {
		if err != nil {
			return out, err
		}
		return show(row), nil
	}
}

// Category groups services.
type Category struct {
	ID   id.Category `json:"id"`
	Name string      `json:"name"`
}

func showCategory(c catalog.Category) Category { return Category{c.ID, c.Name} }

// CityHome is what a customer first sees of a city.
type CityHome struct {
	City       City       `json:"city"`
	Categories []Category `json:"categories"`
	Featured   []Service  `json:"featured"`
}

func showHome(shop *catalog.Shop, _ *http.Request) (CityHome, error) {
	return CityHome{showCity(shop.City), each(shop.Categories, showCategory), each(shop.Featured, showListing)}, nil
}

// Service is something on sale in a city.
type Service struct {
	ID          id.Service          `json:"id"`
	City        id.City             `json:"city_id"`
	Category    id.Category         `json:"category_id"`
	Name        string              `json:"name"`
	Description string              `json:"description"`
	Unit        catalog.Unit        `json:"unit" example:"hour"`
	UnitMinutes clock.Minutes       `json:"unit_minutes" doc:"How long one unit takes."`
	MinQuantity int64               `json:"min_quantity"`
	Price       money.Fen           `json:"price_fen" doc:"For one unit."`
	CrewSize    int64               `json:"crew_size" doc:"How many people come. The price is for them all."`
	CallOut     bool                `json:"call_out" doc:"The price is a fee for coming out, and the work is quoted on site."`
	Featured    bool                `json:"featured"`
	Pictures    []id.Upload         `json:"picture_ids" doc:"Each is at /pictures/{id}. The first is the cover."`
	Surcharges  []catalog.Surcharge `json:"surcharges"`
}

// orEmpty never returns nil, which JSON would write as null.
func orEmpty[List ~[]Item, Item any](list List) []Item { return append([]Item{}, list...) }

func showListing(l catalog.Listing) Service {
	return Service{
		ID: l.ID, City: l.CityID, Category: l.CategoryID, Name: l.Name, Description: l.Description,
		Unit: l.Unit, UnitMinutes: l.UnitMinutes, MinQuantity: l.MinQuantity, Price: l.PriceFen, CrewSize: l.CrewSize, CallOut: l.CallOut,
		Featured: l.Featured, Pictures: orEmpty(l.Pictures), Surcharges: orEmpty(l.Surcharges),
	}
}

func searchShop(shop *catalog.Shop, r *http.Request) (List[Service], error) {
	query := r.URL.Query()
	category, err := id.Parse[id.Category](cmp.Or(query.Get("category_id"), "0"))
	if err != nil {
		return List[Service]{}, id.ErrMalformed.On("category_id")
	}
	found, err := shop.Search(query.Get("q"), category)
	return listOf(found, showListing), err
}

// ServicePath names a service.
type ServicePath struct {
	Service param[id.Service] `path:"id"`
}

func (a *API) getService(ctx context.Context, _ actor.Actor, in *ServicePath) (Service, error) {
	return shownAs(showListing)(a.app.Catalog.Listing(ctx, in.Service.id))
}

// ServiceQuote is what a booking would cost just now.
type ServiceQuote struct {
	Base       money.Fen         `json:"base_fen" doc:"The price times the quantity."`
	Surcharges []QuotedSurcharge `json:"surcharges"`
	Total      money.Fen         `json:"total_fen"`
}

// QuotedSurcharge is what one surcharge adds.
type QuotedSurcharge struct {
	Name   string    `json:"name"`
	Amount money.Fen `json:"amount_fen"`
}

func (a *API) quoteService(ctx context.Context, _ actor.Actor, in *struct {
	ServicePath
	Start    string `query:"start" required:"true" format:"date-time"`
	Quantity int64  `query:"quantity" required:"true"`
}) (ServiceQuote, error) {
	start, err := time.Parse(time.RFC3339, in.Start)
	if err != nil {
		return ServiceQuote{}, errMalformedTime.On("start")
	}
	quote, err := a.app.Catalog.Quote(ctx, in.Service.id, in.Quantity, clock.At(start))
	return ServiceQuote{quote.Base, each(quote.Extras, func(e catalog.Extra) QuotedSurcharge { return QuotedSurcharge(e) }), quote.Total}, err
}
