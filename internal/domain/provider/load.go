package provider

import (
	"cmp"
	"context"
	"slices"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/db"
)

// lookBack covers all of today, and any earlier job that travel could still follow.
const lookBack = 26 * time.Hour

// Load reads one provider as dispatch sees it. It has queries of its own, since those for a list cost a lone claim more.
func Load(ctx context.Context, q db.Querier, p Ref, now clock.Instant) (*fit.Provider, error) {
	row, err := db.Found(New(q).getFacts(ctx, getFactsParams{CityID: p.City, ID: p.ID}))
	if err != nil {
		return nil, err
	}
	entries, err := New(q).listEntries(ctx, listEntriesParams{CityID: p.City, ProviderID: p.ID, EndAt: now.Add(-lookBack)})
	loaded := row.facts()
	for _, entry := range entries {
		entry.addTo(loaded)
	}
	return loaded, err
}

// LoadAll is Load for several of a city's providers, and leaves out any that it does not have.
func LoadAll(ctx context.Context, q db.Querier, city id.City, providers []id.Provider, now clock.Instant) (map[id.Provider]*fit.Provider, error) {
	ids := db.List(providers)
	rows, err := New(q).listFactsOf(ctx, listFactsOfParams{CityID: city, Ids: ids})
	if err != nil {
		return nil, err
	}
	entries, err := New(q).listEntriesOf(ctx, listEntriesOfParams{CityID: city, EndAt: now.Add(-lookBack), Ids: ids})
	return assemble(rows, entries), err
}

// LoadCity reads every provider of a city as dispatch sees it.
func LoadCity(ctx context.Context, q db.Querier, city id.City, now clock.Instant) (map[id.Provider]*fit.Provider, error) {
	rows, err := New(q).listFacts(ctx, city)
	if err != nil {
		return nil, err
	}
	entries, err := New(q).listCityEntries(ctx, listCityEntriesParams{CityID: city, EndAt: now.Add(-lookBack)})
	return assemble(rows, entries), err
}

func assemble[Facts listFactsRow | listFactsOfRow, Entry listCityEntriesRow | listEntriesOfRow](rows []Facts, entries []Entry) map[id.Provider]*fit.Provider {
	loaded := make(map[id.Provider]*fit.Provider, len(rows))
	for _, row := range rows {
		p := getFactsRow(row).facts()
		loaded[p.ID] = p
	}
	for _, each := range entries {
		if entry := listEntriesRow(each); loaded[entry.ProviderID] != nil {
			entry.addTo(loaded[entry.ProviderID])
		}
	}
	return loaded
}

func (r getFactsRow) facts() *fit.Provider {
	p := r.ProviderRow
	return &fit.Provider{
		ID: p.ID, City: p.CityID, Agency: p.Kind == Agency, Home: geo.Point{Lng: p.Lng, Lat: p.Lat}, Radius: p.RadiusKm,
		Skills: p.Skills, Hours: fit.Hours(p.Hours), Accepting: p.Accepting, DailyLimit: int(p.DailyLimit),
		Rating: p.Rating, Rate: p.Rate, Hands: int(r.Hands), LiveJobs: int(r.LiveJobs), LastJobAt: p.LastJobAt,
		Frozen: r.FrozenAt != 0, Uncertified: !p.Certified, NoArea: !p.HasArea, ExpiresAt: p.ExpiresAt,
		Seen: geo.Point{Lng: p.SeenLng, Lat: p.SeenLat}, SeenAt: p.SeenAt, SuspendedUntil: p.SuspendedUntilAt, Offered: r.OpenOffers > 0,
		Demerits: fit.Demerits{Complaints: p.Complaints, Lates: p.Lates, Misses: p.Misses, At: p.PenalisedAt},
	}
}

func (r listEntriesRow) addTo(p *fit.Provider) {
	e := fit.Entry{
		ID: r.ID, Kind: r.Kind, Order: r.OrderID, Start: r.StartAt, End: r.EndAt, Place: geo.Point{Lng: r.Lng, Lat: r.Lat},
		Hands: int(r.Hands), Counted: r.Counted,
	}
	entries := &p.Calendar
	switch r.Kind {
	case fit.HoldEntry:
		entries, e.Work, e.Counted = &p.Held, r.Terms.work(p.City, e), !r.Terms.Regular
	case fit.LeaveEntry:
		entries = &p.Leave
	}
	at, _ := slices.BinarySearchFunc(*entries, r.StartAt, func(e fit.Entry, start clock.Instant) int { return cmp.Compare(e.Start, start) })
	*entries = slices.Insert(*entries, at, e)
}
