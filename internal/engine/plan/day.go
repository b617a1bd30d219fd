package plan

import (
	"cmp"
	"math"
	"slices"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/engine/fit"
	"shangmen/internal/engine/rank"
)

// tick counts milliseconds from the day's midnight.
type tick int32

const (
	hour = tick(time.Hour / time.Millisecond)
	// horizon bounds every time and every trip, so that a few can be added without overflow.
	horizon = 96 * hour
	never   = 2 * horizon
	opening = tick(fit.OpeningIdle / time.Millisecond)

	// nobody is the index of no worker.
	nobody int32 = -1
)

// day is one day of a problem, in the form that the search needs. It never changes.
// Jobs and workers that are near each other have nearby indexes, so that cores which
// work on different districts seldom share a cache line.
type day struct {
	prices
	from, until clock.Instant
	now         tick
	// Few orders that are yet to be booked will start before decided, and few of any after closing.
	decided, closing tick
	reach            float64
	jobs             []job
	workers          []worker
	// free lists the jobs that the search may move and that somebody could do.
	free     []int32
	promised int

	homes, sites *tree
	neighbours   []neighbours
}

// prices are the weights, for each kilometre and millisecond.
type prices struct {
	perKm, perIdle, perLoad, ticksPerKm float64
}

func pricesOf(w rank.Weights, rules fit.Rules) prices {
	return prices{w.Distance, w.Gap / float64(hour), w.Load / float64(hour), float64(hour) / float64(rules.Speed)}
}

func (p *prices) travel(km float64) tick {
	if ticks := math.Ceil(km * p.ticksPerKm); ticks < float64(horizon) {
		return tick(ticks)
	}
	return horizon
}

// job is an order, or a job already promised.
type job struct {
	at point
	// It starts from first to last. Step is the grid if every start is on it, and otherwise 1.
	first, last, length, step tick
	// owner is who it is promised to, if anyone.
	owner int32
	skill int32
	// bonus is the most that serving it adds to a route: sure whoever goes, and the rest if usual does.
	bonus, sure float64
	usual       int32
	given       tick
	tentative   bool
	// starts is nil unless they are unevenly spaced.
	starts   []tick
	declined []int32
	order    int
}

func (j *job) promised() bool { return j.owner != nobody }

// worker is a provider who is taking orders.
type worker struct {
	// origin is where the day's first trip begins.
	origin point
	// worth is the part of each job's score that depends on them alone.
	worth float64
	// lapse is what is lost, for each millisecond of the day that is left, if they run out of jobs.
	lapse float64
	// limit is the most jobs that day, and room the most that can be given to them now.
	limit, room int
	agency      bool
	home        point
	radius      float64
	skills      skillSet
	// shifts are in order, and do not touch.
	shifts []span
	// before and after are their nearest jobs on other days, and seen their reported position.
	before, after, seen *fix
	provider            int
}

type span struct{ from, until tick }

// fix is a place where a worker is at a time.
type fix struct {
	at   point
	when tick
}

type skillSet []uint64

func (s skillSet) has(skill int32) bool { return s[skill/64]&(1<<(skill%64)) != 0 }

// summary folds a set into one word. Two sets that share a skill share a bit.
func (s skillSet) summary() (bits uint64) {
	for _, word := range s {
		bits |= word
	}
	return bits
}

func (d *day) tick(at clock.Instant) tick {
	return tick(min(max(at, d.from-clock.Instant(horizon)), d.from+clock.Instant(horizon)) - d.from)
}

func (d *day) instant(t tick) clock.Instant { return d.from + clock.Instant(t) }

func newDay(p *Problem, midnight clock.Instant, orders []int) *day {
	d := &day{prices: pricesOf(p.Weights, p.Rules), reach: float64(cmp.Or(p.Reach, fit.AnyDistance))}
	d.from, d.until = midnight.Day(p.Rules.Zone)
	d.now = d.tick(p.Now)
	skills := map[id.Item]int32{}
	for _, o := range orders {
		if _, known := skills[p.Orders[o].Skill]; !known {
			skills[p.Orders[o].Skill] = int32(len(skills))
		}
	}
	d.addWorkers(p, skills)
	d.addJobs(p, orders, skills)
	d.expectOrders(p)
	return d
}

var anyTime = []span{{-never, never}}

func (d *day) addWorkers(p *Problem, skills map[id.Item]int32) {
	words := len(skills)/64 + 1
	workers, sets := make([]worker, 0, len(p.Providers)), make(skillSet, words*len(p.Providers))
	for i, provider := range p.Providers {
		w := worker{provider: i, agency: provider.Agency, skills: sets[i*words : (i+1)*words]}
		for _, item := range provider.Skills {
			if skill, asked := skills[item]; asked {
				w.skills[skill/64] |= 1 << (skill % 64)
			}
		}
		if w.skills.summary() == 0 || provider.Unready(p.Now) != fit.Fits {
			continue
		}
		w.home, w.radius = pointOf(provider.Home), float64(cmp.Or(provider.Radius, fit.AnyDistance))
		w.worth = p.Weights.Score(provider, fit.Verdict{}, p.Now).Total()
		w.limit, w.room = cmp.Or(provider.DailyLimit, math.MaxInt), math.MaxInt
		if most := p.Rules.CapFor(provider); most > 0 {
			w.room = max(0, most-provider.LiveJobs)
		}
		w.shifts = d.shiftsOf(provider, p.Rules.Zone)
		d.locate(&w, provider, p)
		workers = append(workers, w)
	}
	d.workers, d.homes = arrange(workers, func(w *worker) site {
		return site{at: w.origin, skills: w.skills.summary(), appeal: w.worth, radius: w.radius + w.origin.km(&w.home)}
	})
}

func (d *day) shiftsOf(p *fit.Provider, zone *time.Location) []span {
	if len(p.Hours) == 0 && p.ExpiresAt == 0 && len(p.Leave) == 0 {
		return anyTime
	}
	var shifts []span
	expiry := d.tick(cmp.Or(p.ExpiresAt, clock.Never))
	add := func(from, until clock.Instant) {
		if s := (span{d.tick(from), min(d.tick(until), expiry)}); s.from < min(s.until, d.tick(d.until)) && s.until > 0 {
			shifts = append(shifts, s)
		}
	}
	for from, until := range p.Hours.Around(d.from, zone) {
		for leave := p.Away(from, until); leave != nil; leave = p.Away(from, until) {
			add(from, leave.Start)
			from = leave.End
		}
		add(from, until)
	}
	return shifts
}

func (d *day) locate(w *worker, provider *fit.Provider, p *Problem) {
	if w.origin = w.home; w.agency {
		return
	}
	busy := false
	for _, e := range provider.Calendar {
		switch {
		case e.Start < d.from:
			w.before = &fix{pointOf(e.Place), d.tick(e.End)}
		case e.Start < d.until:
			busy = true
		case w.after == nil:
			w.after = &fix{pointOf(e.Place), d.tick(e.Start)}
		}
	}
	if p.Now >= d.from && p.Rules.Sees(provider, p.Now) && (w.before == nil || w.before.when <= d.tick(provider.SeenAt)) {
		if w.seen = (&fix{pointOf(provider.Seen), d.tick(provider.SeenAt)}); !busy {
			w.origin = w.seen.at
		}
	}
}

func (d *day) addJobs(p *Problem, orders []int, skills map[id.Item]int32) {
	grid, indexOf := tick(p.Rules.Grid.Duration().Milliseconds()), make(map[id.Provider]int32, len(d.workers))
	jobs := make([]job, 0, len(orders))
	for i := range d.workers {
		provider := p.Providers[d.workers[i].provider]
		indexOf[provider.ID] = int32(i)
		for _, e := range provider.Calendar {
			if e.Start >= d.from && e.Start < d.until {
				j := job{at: pointOf(e.Place), length: d.tick(e.End) - d.tick(e.Start), owner: int32(i), usual: nobody}
				j.startAt([]tick{d.tick(e.Start)}, grid)
				jobs = append(jobs, j)
			}
		}
	}
	d.promised = len(jobs)
	// This is more than one job's score can differ from another's.
	w := p.Weights
	yielding := 1 + w.Rating + w.Skill + w.Usual + 100*(w.Distance+w.Load+w.Gap)
	var starts []tick
	for _, index := range orders {
		o := &p.Orders[index]
		j := job{
			at: pointOf(o.Place), length: tick(o.Minutes.Duration().Milliseconds()), owner: nobody, usual: nobody,
			skill: skills[o.Skill], given: d.tick(max(o.GivenAt, p.Now)), tentative: o.Tentative, order: index,
		}
		starts = starts[:0]
		for at := range o.Starts() {
			// A start after the window is a last resort, never a way to save idle time.
			if at >= max(d.from, o.GivenAt, p.Now) && at < d.until && at <= o.Latest {
				starts = append(starts, d.tick(at))
			}
		}
		if len(starts) == 0 {
			continue
		}
		j.startAt(starts, grid)
		if o.Tentative || o.Latest >= d.until {
			j.bonus, j.sure = -yielding, -yielding
		}
		if usual, working := indexOf[o.Usual]; working {
			j.usual, j.bonus = usual, j.sure+p.Weights.Usual
		}
		for _, declined := range slices.Concat(o.Declined, o.Blocked) {
			if worker, working := indexOf[declined]; working {
				j.declined = append(j.declined, worker)
			}
		}
		jobs = append(jobs, j)
	}
	d.jobs, d.sites = arrange(jobs, func(j *job) site { return site{at: j.at, skills: d.skillBits(j), radius: math.MaxFloat64} })
}

// skillBits is the skill that a job needs or, if it is promised, those of its worker.
func (d *day) skillBits(j *job) uint64 {
	if j.promised() {
		return d.workers[j.owner].skills.summary()
	}
	return 1 << (j.skill % 64)
}

func (j *job) startAt(starts []tick, grid tick) {
	j.first, j.last, j.step = starts[0], starts[len(starts)-1], grid
	for i, start := range starts {
		if start%grid != 0 || start != j.first+tick(i)*grid {
			j.step = 1
		}
	}
	if j.step == 1 && len(starts) > 1 {
		j.starts = slices.Clone(starts)
	}
}
