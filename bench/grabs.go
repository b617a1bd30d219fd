package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"time"

	"shangmen/bench/baseline"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/account"
)

// winningClients is more than either database needs to reach its best rate.
const winningClients = 64

// contender is a server with workers, who are signed in, and a way to put orders before them.
type contender struct {
	name, address string
	tokens        []account.Token
	book          func([]time.Time) ([]id.Order, error)
	timed         func(name string, load func())
	retire        func() error
}

// record is one contender's figures.
type record struct {
	winning, storm, health, p50, p99 series
	asked, failed                    int
}

func grabs(l *lab) ([]row, error) {
	var embedded, clustered, usual, pipelined record
	workers, orders := l.size(1000), l.size(100)
	err := l.afresh(func() error {
		for _, turn := range []struct {
			*record
			open func() (contender, error)
		}{
			{&embedded, func() (contender, error) { return l.product("embedded", l.embedded, workers) }},
			{&usual, func() (contender, error) { return l.baseline("baseline", workers, false) }},
			{&pipelined, func() (contender, error) { return l.baseline("pipelined", workers, true) }},
			{&clustered, func() (contender, error) { return l.product("postgresql", l.clustered, workers) }},
		} {
			c, err := turn.open()
			if err == nil {
				err = turn.play(l, c, orders)
			}
			if l.clear(); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if failed := usual.failed + pipelined.failed; failed > 0 {
		return nil, fmt.Errorf("the baseline failed %d grabs, and its rate counts them", failed)
	}
	storm := text("Grab storm: %d workers on each of %d orders, with one winner each", workers, orders)
	return []row{
		{storm, embedded.describeStorm() + "; `/healthz` " + embedded.health.asRate(), atLeast(0.5, "`/healthz`", embedded.storm.over(embedded.health))},
		{"", "baseline " + usual.describeStorm(), atLeast(1.5, "the baseline", embedded.storm.over(usual.storm))},
		{"", text("%d of %d failed", embedded.failed, embedded.asked), embedded.answered()},
		{"The same on PostgreSQL and Redis", clustered.describeStorm(), atLeast(1, "the baseline", clustered.storm.over(usual.storm))},
		{"", text("%d of %d failed", clustered.failed, clustered.asked), clustered.answered()},
		{"Uncontended winning grabs", embedded.winning.asRate() + "; baseline " + usual.winning.asRate(), atLeast(2.5, "the baseline", embedded.winning.over(usual.winning))},
		{"The same on PostgreSQL and Redis", clustered.winning.asRate(), atLeast(0.5, "the baseline", clustered.winning.over(usual.winning))},
		{"Embedded winning grabs, against a baseline that also pipelines", "that baseline " + pipelined.winning.asRate(), goal{result: embedded.winning.over(pipelined.winning).asRatio()}},
		{"The same on PostgreSQL and Redis", "", goal{result: clustered.winning.over(pipelined.winning).asRatio()}},
	}, nil
}

func (r record) describeStorm() string {
	return text("%s, p50 %.1f ms, p99 %.1f ms", r.storm.asRate(), r.p50.median(), r.p99.median())
}

func (r record) answered() goal {
	percent := 100 * float64(r.asked-r.failed) / float64(r.asked)
	return goal{"99.99% answered without error", text("%.3f%%", percent), percent >= 99.99}
}

func (r *record) play(l *lab, c contender, orders int) error {
	if err := r.win(l, c); err != nil {
		return err
	}
	if err := r.fight(l, c, orders); err != nil {
		return err
	}
	last := len(r.storm) - 1
	l.note("%s: %.0f winning grabs/s, %.0f/s in the storm, /healthz %.0f/s", c.name, r.winning[last], r.storm[last], r.health[last])
	return c.retire()
}

func grab(o id.Order, token account.Token) request {
	return newRequest(http.MethodPost, "/api/v1/hall/"+o.String()+"/grab", bearer(token))
}

// win has each worker take an order of their own in every slot of one day. The first slot warms the server up.
func (r *record) win(l *lab, c contender) error {
	workers := len(c.tokens)
	orders, err := c.book(starts(workers*slotsPerDay, func(i int) int { return i / workers }))
	if err != nil {
		return err
	}
	var all wave
	for i, o := range orders {
		all = append(all, grab(o, c.tokens[i%workers]))
	}
	clients, err := l.gather(c.address, min(winningClients, workers))
	if err != nil {
		return err
	}
	defer clients.leave()
	if err := clients.send(all[:workers]).expect(map[int]int{http.StatusOK: workers}); err != nil {
		return err
	}
	var o outcome
	c.timed(c.name+"-winning", func() { o = clients.send(all[workers:]) })
	r.winning.add(o.rate())
	return o.expect(map[int]int{http.StatusOK: len(all) - workers})
}

// fight has every worker, each on a connection of their own, grab one order at once, and then the next.
func (r *record) fight(l *lab, c contender, count int) error {
	orders, err := c.book(starts(count, func(i int) int { return slotsPerDay + i }))
	if err != nil {
		return err
	}
	waves := make([]wave, count)
	for i, o := range orders {
		for _, token := range c.tokens {
			waves[i] = append(waves[i], grab(o, token))
		}
	}
	clients, err := l.gather(c.address, len(c.tokens))
	if err != nil {
		return err
	}
	defer clients.leave()
	clients.send(slices.Repeat(wave{newRequest(http.MethodGet, "/healthz")}, len(clients))) // until now, a connection may not have been accepted
	health, err := clients.health(count, len(clients))
	if err != nil {
		return err
	}
	var o outcome
	c.timed(c.name+"-storm", func() { o = clients.send(waves...) })
	for i, statuses := range o.statuses {
		if winners := countOf(statuses, http.StatusOK); winners != 1 {
			return fmt.Errorf("order %s had %d winners", orders[i], winners)
		}
	}
	r.health.add(health)
	r.storm.add(o.rate())
	r.p50.add(millis(percentile(o.times, 50)))
	r.p99.add(millis(percentile(o.times, 99)))
	r.asked += len(o.times)
	answers := map[int]int{http.StatusOK: count, http.StatusConflict: len(o.times) - count}
	if err := o.expect(answers); err != nil {
		l.note("%s: %v", c.name, err)
	}
	r.failed += len(o.times) - count - o.count(http.StatusConflict)
	return nil
}

func (l *lab) product(name string, on func() ([]string, error), workers int) (contender, error) {
	n, err := l.newDemo(on, workers, workers)
	if err != nil {
		return contender{name: name}, err
	}
	c := contender{name: name, address: n.address, timed: n.timed, retire: n.retire}
	for _, w := range n.Workers {
		c.tokens = append(c.tokens, w.Token)
	}
	c.book = func(starts []time.Time) ([]id.Order, error) {
		orders, err := n.book(starts)
		if err == nil { // nobody grabs an order that no hall has shown
			_, err = call[struct{}](n, http.MethodGet, "/hall", c.tokens[0], "")
		}
		return orders, err
	}
	return c, nil
}

func (l *lab) baseline(name string, workers int, pipelined bool) (c contender, err error) {
	c = contender{name: name, timed: func(_ string, load func()) { load() }}
	database, redis, err := l.cluster()
	if err != nil {
		return c, err
	}
	firm, err := baseline.Found(database, workers)
	if err != nil {
		return c, err
	}
	l.later(firm.Close)
	c.tokens, c.book, c.retire = firm.Tokens, firm.Book, firm.Audit
	self, err := os.Executable()
	if err != nil {
		return c, err
	}
	_, c.address, err = l.listener(func(address string) *exec.Cmd {
		settings, _ := json.Marshal(baseline.Settings{Listen: address, Database: database, Redis: redis, Key: firm.Key, Pipelined: pipelined}) // nothing in it can fail to encode
		run := exec.Command(self)
		run.Env = append(os.Environ(), baseline.Variable+"="+string(settings))
		return run
	}, accepting)
	return c, err
}
