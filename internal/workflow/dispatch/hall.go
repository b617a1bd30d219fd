package dispatch

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"strings"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/base/paging"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/engine/fit"
	"shangmen/internal/workflow/dispatch/routing"
)

const maxKeywordChars = 100

// HallItem is an order that a provider could grab. It says nothing of who the
// customer is or exactly where.
type HallItem struct {
	Order       id.Order
	Service     id.Service
	ServiceName string
	Area        string
	Accuracy    geo.Accuracy
	Timing      routing.Timing
	// Distance is from the provider's home, to the nearest 100 m.
	Distance geo.Km
	// Start is when this provider would begin, within the order's window.
	Start, Earliest, Latest clock.Instant
	Minutes                 clock.Minutes
	// Crew is how many people it takes.
	Crew int
	// Pay includes Bonus.
	Pay, Bonus money.Fen
}

// Hall is a page of the orders that one provider could grab.
type Hall struct {
	paging.Page[HallItem]
	// Blocked says why the hall is empty, when the provider could take no order at all.
	Blocked fit.Reason
	// Skills are the provider's, unless they are blocked. They are shared, and must not be changed.
	Skills []id.Item
}

// HallSort is the order of a feed.
type HallSort string

// Nearest is to home, which stays put while someone pages.
const (
	Nearest HallSort = "nearest"
	Newest  HallSort = "newest"
)

// HallQuery picks a page of a feed. Zero values narrow nothing, and sort by Nearest.
type HallQuery struct {
	paging.Request
	Timing  routing.Timing
	Sort    HallSort
	Within  geo.Km
	Service id.Service
	// Keyword is looked for in the service's name and the area.
	Keyword string
}

// Hall lists the orders that a provider could grab now and is in the audience of.
func (s *Service) Hall(ctx context.Context, who actor.Actor, query HallQuery) (Hall, error) {
	window, err := query.Window(paging.Ascending)
	err = cmp.Or(who.Require(actor.Providers...), err,
		fault.CheckChoice("tab", cmp.Or(query.Timing, routing.Instant), routing.Instant, routing.Reserved),
		fault.CheckChoice("sort", cmp.Or(query.Sort, Nearest), Nearest, Newest),
		fault.CheckRange("within_km", query.Within, 0, 20_000), fault.CheckText("q", query.Keyword, maxKeywordChars),
	)
	if err != nil {
		return Hall{}, err
	}
	if who.Provider == 0 {
		return Hall{Blocked: NoCity}, nil
	}
	city, err := s.catalog.City(ctx, who.City)
	if err != nil {
		return Hall{}, err
	}
	b, err := s.boards.of(ctx, city.ID)
	if err != nil {
		return Hall{}, err
	}
	p, err := b.provider(ctx, who.Provider)
	if err != nil {
		return Hall{}, err
	}
	f := feed{HallQuery: query, city: city, board: b, rules: city.Rules(), now: s.db.Now(), provider: p, seat: b.seatOf(p), plane: flatAround(p.Home)}
	if blocked := cmp.Or(p.Unready(f.now), f.rules.Blocks(p)); blocked != fit.Fits {
		return Hall{Blocked: blocked}, nil
	}
	w, err := b.wall(ctx, city, f.now)
	if err == nil && len(p.Held) > 0 {
		err = b.refreshProviders(ctx)
	}
	if err != nil {
		return Hall{}, err
	}
	f.Keyword = strings.ToLower(strings.TrimSpace(f.Keyword))
	return Hall{Page: f.page(w, window), Skills: p.Skills}, nil
}

// feed is one provider's reading of the wall.
type feed struct {
	HallQuery
	city     catalog.City
	board    *board
	rules    fit.Rules
	now      clock.Instant
	provider *fit.Provider
	seat     seat
	plane    flat
}

type pick struct {
	paging.Position
	ticket *ticket
	start  clock.Instant
}

// page takes the first orders by position, and checks only those. If too few of them show, it takes more.
func (f *feed) page(w *wall, window paging.Window) paging.Page[HallItem] {
	picks, after := make([]pick, 0, window.Limit+1), window.Position
	for take := window.Limit + 1; len(picks) <= window.Limit; take *= 8 {
		first := f.first(w, after, take)
		for i := 0; i < len(first) && len(picks) <= window.Limit; i++ {
			p := &w.posts[first[i].post]
			if start, shown := f.shows(p); shown {
				picks = append(picks, pick{first[i].Position, p.ticket, start})
			}
		}
		if len(first) < take {
			break
		}
		after = first[take-1].Position
	}
	cut := paging.Cut(window, picks, func(k pick) paging.Position { return k.Position })
	page := paging.Page[HallItem]{Items: make([]HallItem, len(cut.Items)), Next: cut.Next}
	for i, k := range cut.Items {
		page.Items[i] = k.ticket.item(f.city, f.provider, f.plane.tenths(k.ticket.work.Place), k.start)
	}
	return page
}

// rung is a post's position in one feed.
type rung struct {
	paging.Position
	post int
}

// first finds up to take posts after a position that the feed could show.
func (f *feed) first(w *wall, after paging.Position, take int) []rung {
	best, bound := make([]rung, 0, min(take, len(w.posts))+1), int64(math.MaxInt64)
	for i := range w.outwardsFrom(f.plane.origin.Lat) {
		p := &w.posts[i]
		if f.Sort != Newest && f.plane.tenths(geo.Point{Lng: f.plane.origin.Lng, Lat: p.place.Lat}) > bound {
			break // all the rest are further still to the north or south
		}
		tenths := f.plane.tenths(p.place)
		at := paging.Position{Key: tenths, ID: int64(p.order)}
		if f.Sort == Newest {
			at.Key = -int64(p.enteredAt)
		}
		if at.Key > bound || (f.Within > 0 && geo.Km(tenths)/10 > f.Within) || at.Compare(after) <= 0 || !f.mayShow(p) {
			continue
		}
		place := sort.Search(len(best), func(k int) bool { return best[k].Compare(at) > 0 })
		if best = slices.Insert(best, place, rung{at, i}); len(best) >= take {
			best, bound = best[:take], best[take-1].Key
		}
	}
	return best
}

// mayShow is the part of showing that costs next to nothing.
func (f *feed) mayShow(p *post) bool {
	a := p.audience
	return (a.members == nil || !a.speaksFor(f.provider, f.seat) || a.has(f.seat)) && f.wants(p.ticket)
}

// shows checks eligibility afresh, so an audience that is out of date never shows too much.
func (f *feed) shows(p *post) (start clock.Instant, shown bool) {
	t, a := p.ticket, p.audience
	limited, settled := a.members != nil, a.speaksFor(f.provider, f.seat)
	verdict := t.need(f.rules).Check(f.provider, f.now, fit.AnyDistance)
	if verdict.Reason == fit.Fits && len(f.provider.Held) > 0 {
		verdict = Diary{f.city, f.board}.admit(t.need(f.rules), f.provider, f.now).Verdict
	}
	if verdict.Reason != fit.Fits {
		return 0, false
	}
	if limited && !settled {
		near := min(verdict.Trip, f.provider.Home.DistanceTo(p.place)) <= a.reach
		return verdict.Start, near && f.city.Settings.Weights.Score(f.provider, verdict, f.now).Total() >= a.lowest
	}
	return verdict.Start, true
}

func (q *HallQuery) wants(t *ticket) bool {
	return (q.Timing == routing.AnyTiming || q.Timing == t.timing()) && (q.Service == 0 || q.Service == t.service) &&
		(q.Keyword == "" || strings.Contains(strings.ToLower(t.serviceName), q.Keyword) || strings.Contains(strings.ToLower(t.area), q.Keyword))
}

func (t *ticket) timing() routing.Timing {
	if t.instant {
		return routing.Instant
	}
	return routing.Reserved
}

func (t *ticket) item(city catalog.City, p *fit.Provider, tenths int64, start clock.Instant) HallItem {
	pay, _ := payOf(city, t.price, p)
	return HallItem{
		Order: t.work.ID, Service: t.service, ServiceName: t.serviceName, Area: t.area, Accuracy: t.accuracy, Timing: t.timing(), Distance: geo.Km(tenths) / 10,
		Start: start, Earliest: t.work.Earliest, Latest: t.work.Latest, Minutes: t.work.Minutes, Crew: t.work.Crew,
		Pay: t.price.Standing(pay + t.bonusFor(p.ID)), Bonus: t.price.Standing(t.bonusFor(p.ID)),
	}
}

// flat measures from one place as if the earth were flat there, which across a city errs by
// less than the 100 m that the hall rounds to, and needs no trigonometry.
type flat struct {
	origin  geo.Point
	squeeze float64
}

func flatAround(origin geo.Point) flat { return flat{origin, math.Cos(origin.Lat * math.Pi / 180)} }

// tenths is the distance in tenths of a kilometre.
func (f flat) tenths(to geo.Point) int64 {
	east, north := (to.Lng-f.origin.Lng)*f.squeeze, to.Lat-f.origin.Lat
	return int64(math.Sqrt(east*east+north*north)*float64(geo.KmPerDegree)*10 + 0.5)
}
