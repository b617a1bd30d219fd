// Package monitor tells an operator how a node is: whether it is ready, its Prometheus metrics and its requests.
package monitor

import (
	"log/slog"
	"net/http"
	"strconv"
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
}

// Watch returns the monitor of a node that is about to serve.
func Watch(config Config) *Monitor {
	m := &Monitor{
		config: config, registry: prometheus.NewRegistry(),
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

// Observe counts a request. Only its route is recorded: a path or a query may hold a key or a phone number.
func (m *Monitor) Observe(r *http.Request, outcome front.Outcome) {
	route := r.Pattern
	if route == "" || route == "/" {
		route = "none"
	}
	if m.answers.WithLabelValues(route, strconv.Itoa(outcome.Status)).Inc(); outcome.Shed {
		m.shed.Inc()
	} else {
		m.latency.WithLabelValues(route).Observe(outcome.Took.Seconds())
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
