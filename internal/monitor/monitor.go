// Package monitor tells an operator how a node is: whether it is ready, its Prometheus metrics and its requests.
package monitor

import (
	"log/slog"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"shangmen/internal/app"
	"shangmen/internal/infra/front"
	"shangmen/internal/infra/peer"
)

const (
	namespace = "shangmen"
	// slowRequest is logged even when others are not.
	slowRequest = 3 * time.Second
)

// Config says what to watch.
type Config struct {
	Node *app.App
	// Load is the server's.
	Load func() front.Load
	// Token opens the metrics. Without one, they are open to this machine unless Proxied.
	Token   string
	Proxied bool
	// EveryRequest logs each request, and not only the slow ones.
	EveryRequest bool
}

// Monitor watches one node.
type Monitor struct {
	config   Config
	registry *prometheus.Registry
	latency  *prometheus.HistogramVec
	answers  *prometheus.CounterVec
	shed     prometheus.Counter
	draining atomic.Bool

	// meters spares each request the checking and hashing of its labels.
	mu     sync.RWMutex
	meters map[answer]meters
}

type answer struct {
	route  string
	status int
}

type meters struct {
	count   prometheus.Counter
	latency prometheus.Observer
}

// Watch returns the monitor of a node that is about to serve.
func Watch(config Config) *Monitor {
	m := &Monitor{
		config: config, registry: prometheus.NewRegistry(), meters: map[answer]meters{},
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Namespace: namespace, Name: "http_request_duration_seconds", Help: "From a request's headers to the start of its reply.",
			Buckets: []float64{0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10},
		}, []string{"route"}),
		answers: prometheus.NewCounterVec(prometheus.CounterOpts{
			Namespace: namespace, Name: "http_requests_total", Help: "Requests answered.",
		}, []string{"route", "status"}),
		shed: prometheus.NewCounter(prometheus.CounterOpts{Namespace: namespace, Name: "http_shed_total", Help: "Requests refused for overload."}),
	}
	m.registry.MustRegister(
		m.latency, m.answers, m.shed, gauges{config},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return m
}

func (m *Monitor) metersOf(a answer) meters {
	m.mu.RLock()
	found, known := m.meters[a]
	m.mu.RUnlock()
	if !known {
		found = meters{m.answers.WithLabelValues(a.route, strconv.Itoa(a.status)), m.latency.WithLabelValues(a.route)}
		m.mu.Lock()
		defer m.mu.Unlock()
		m.meters[a] = found
	}
	return found
}

// Observe counts a request. Only its route is recorded: a path or a query may hold a key or a phone number.
func (m *Monitor) Observe(r *http.Request, outcome front.Outcome) {
	route := r.Pattern
	if route == "" || route == "/" {
		route = "none"
	}
	meters := m.metersOf(answer{route, outcome.Status})
	if meters.count.Inc(); outcome.Shed {
		m.shed.Inc()
	} else {
		meters.latency.Observe(outcome.Took.Seconds())
	}
	level, message := slog.LevelInfo, "request"
	switch {
	case m.config.EveryRequest:
	case outcome.Shed:
		level, message = slog.LevelWarn, "a request was refused for overload"
	case outcome.Took >= slowRequest:
		level, message = slog.LevelWarn, "a request was slow"
	default:
		return
	}
	m.config.Node.Log.Log(r.Context(), level, message, "route", route, "status", outcome.Status, "ms", outcome.Took.Milliseconds(), "peer", peer.Of(r))
}
