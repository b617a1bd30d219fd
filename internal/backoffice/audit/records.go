package audit

import (
	"context"
	"time"

	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
)

// records are the rows that several checks need, each table read once and linked in
// memory. What only one check needs, it reads through q and lets go of.
type records struct {
	q            *Queries
	orders       []*order
	jobs         []*job
	providers    []*provider
	trades       []*trade
	payEntries   []listPayEntriesRow
	statements   []statement
	remittances  []listRemittancesRow
	orderByID    map[id.Order]*order
	providerByID map[id.Provider]*provider
}

type order struct {
	*listOrdersRow
	jobs          []*job
	trades        []*trade
	compensations []listCompensationsRow
}

// A job's order and provider are nil if their rows are missing, as is a trade's order.
type job struct {
	*listJobsRow
	order    *order
	provider *provider
	crew     []listCrewsRow
}

type provider struct {
	*listProvidersRow
	zone *time.Location
	jobs []*job
	// assists are the jobs of others in whose crew they go.
	assists []*job
}

type trade struct {
	*listTradesRow
	order   *order
	refunds []listRefundsRow
}

func (o *order) ended() bool { return o.Status == "completed" || o.calledOff() }

func (o *order) calledOff() bool { return o.Status == "cancelled" || o.Status == "closed" }

// job is the one that the order's row names, or nil.
func (o *order) job() *job {
	for _, j := range o.jobs {
		if j.ID == o.JobID {
			return j
		}
	}
	return nil
}

func (j *job) cancelled() bool { return j.Status == "cancelled" }

// takesTime reports whether the job belongs on calendars.
func (j *job) takesTime() bool { return !j.cancelled() && j.Status != "in_vain" }

func (j *job) live() bool { return j.takesTime() && j.Status != "finished" }

// shares has what each provider is to be paid for the job.
func (j *job) shares() map[id.Provider]money.Fen {
	if len(j.crew) < 2 || j.crew[0].MemberID != 0 {
		return map[id.Provider]money.Fen{j.ProviderID: j.PayFen}
	}
	shares := map[id.Provider]money.Fen{}
	for _, worker := range j.crew {
		shares[worker.ProviderID] = worker.PayFen
	}
	return shares
}

// extrasOf is the part of a provider's share that was approved on site.
func (j *job) extrasOf(p id.Provider) money.Fen {
	for _, worker := range j.crew {
		if len(j.crew) > 1 && worker.MemberID == 0 && worker.ProviderID == p {
			return worker.ExtrasFen
		}
	}
	return j.ExtrasFen
}

func load(ctx context.Context, q *Queries) (*records, error) {
	r := &records{q: q}
	for _, read := range []func(context.Context) error{r.loadOrders, r.loadProviders, r.loadJobs, r.loadTrades, r.loadCompensations, r.loadPay, r.loadRemittances} {
		if err := read(ctx); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *records) loadOrders(ctx context.Context) error {
	rows, err := r.q.listOrders(ctx)
	r.orderByID = make(map[id.Order]*order, len(rows))
	for i := range rows {
		o := &order{listOrdersRow: &rows[i]}
		r.orders, r.orderByID[o.ID] = append(r.orders, o), o
	}
	return err
}

func (r *records) loadProviders(ctx context.Context) error {
	cities, err := r.q.listZones(ctx)
	if err != nil {
		return err
	}
	zones := map[id.City]*time.Location{}
	for _, city := range cities {
		if zones[city.ID], err = time.LoadLocation(city.Zone); err != nil {
			return err
		}
	}
	rows, err := r.q.listProviders(ctx)
	for i := range rows {
		zone, known := zones[rows[i].CityID]
		if !known {
			zone = time.UTC
		}
		r.providers = append(r.providers, &provider{listProvidersRow: &rows[i], zone: zone})
	}
	return err
}

func (r *records) loadJobs(ctx context.Context) error {
	people, err := r.q.listCrews(ctx)
	if err != nil {
		return err
	}
	r.providerByID = index(r.providers, func(p *provider) id.Provider { return p.ID })
	crews := group(people, func(person listCrewsRow) id.Job { return person.JobID })
	rows, err := r.q.listJobs(ctx)
	for i := range rows {
		j := &job{listJobsRow: &rows[i], order: r.orderByID[rows[i].OrderID], provider: r.providerByID[rows[i].ProviderID], crew: crews[rows[i].ID]}
		for _, person := range j.crew {
			if p := r.providerByID[person.ProviderID]; p != nil && p.ID != j.ProviderID {
				p.assists = append(p.assists, j)
			}
		}
		r.jobs = append(r.jobs, j)
		if j.order != nil {
			j.order.jobs = append(j.order.jobs, j)
		}
		if j.provider != nil {
			j.provider.jobs = append(j.provider.jobs, j)
		}
	}
	return err
}

func (r *records) loadTrades(ctx context.Context) error {
	refunds, err := r.q.listRefunds(ctx)
	if err != nil {
		return err
	}
	byTrade := group(refunds, func(f listRefundsRow) id.Trade { return f.TradeID })
	rows, err := r.q.listTrades(ctx)
	for i := range rows {
		t := &trade{listTradesRow: &rows[i], refunds: byTrade[rows[i].ID]}
		r.trades = append(r.trades, t)
		if paidFor, err := id.Parse[id.Order](t.Reference); err == nil && t.forOrder() {
			t.order = r.orderByID[paidFor]
		}
		if t.order != nil {
			t.order.trades = append(t.order.trades, t)
		}
	}
	return err
}

func (r *records) loadCompensations(ctx context.Context) error {
	rows, err := r.q.listCompensations(ctx)
	for _, row := range rows {
		if o := r.orderByID[row.OrderID]; o != nil {
			o.compensations = append(o.compensations, row)
		}
	}
	return err
}

func index[Row any, Key comparable](rows []Row, key func(Row) Key) map[Key]Row {
	indexed := make(map[Key]Row, len(rows))
	for _, row := range rows {
		indexed[key(row)] = row
	}
	return indexed
}

func group[Row any, Key comparable](rows []Row, key func(Row) Key) map[Key][]Row {
	grouped := map[Key][]Row{}
	for _, row := range rows {
		grouped[key(row)] = append(grouped[key(row)], row)
	}
	return grouped
}
