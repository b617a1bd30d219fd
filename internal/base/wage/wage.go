// Package wage works out what a provider is paid for a job.
package wage

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"encoding/json"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/money"
)

// MaxRate is the most for an hour or a job.
const MaxRate = 100_000 * money.Yuan

// Basis is what pay is counted by.
type Basis string

// A provider without a basis of their own gets the city's share for the category.
const (
	CityShare Basis = ""
	Share     Basis = "share"
	Hourly    Basis = "hourly"
	PerJob    Basis = "per_job"
)

// Bases lists those that a provider can have for their own.
var Bases = []Basis{Share, Hourly, PerJob}

// Rate is a provider's own. Share uses Percent, and the others Fen.
type Rate struct {
	Basis   Basis     `json:"basis"`
	Percent int       `json:"percent,omitzero"`
	Fen     money.Fen `json:"rate_fen,omitzero"`
}

// Check names what is out of bounds, or does not go with the basis.
func (r Rate) Check() error {
	mostPercent, leastFen, mostFen := 0, money.Fen(0), money.Fen(0)
	switch r.Basis {
	case Share:
		mostPercent = 100
	case Hourly, PerJob:
		leastFen, mostFen = 1, MaxRate
	}
	return cmp.Or(
		fault.CheckChoice("basis", cmp.Or(r.Basis, Share), Bases...),
		fault.CheckRange("percent", r.Percent, 0, mostPercent),
		fault.CheckRange("rate_fen", int64(r.Fen), int64(leastFen), int64(mostFen)),
	)
}

// Terms are all that decides a job's pay. They are fixed when it is taken.
type Terms struct {
	Basis Basis     `json:"basis"`
	Fen   money.Fen `json:"rate_fen,omitzero"`
	// Percent is the share of the price, and on any basis of work that the rate does not cover.
	Percent      int `json:"percent"`
	PartsPercent int `json:"parts_percent"`
}

// Over gives the terms of this rate, in a city that shares work and parts by these percentages.
func (r Rate) Over(percent, partsPercent int) Terms {
	if r.Basis == Share {
		percent = r.Percent
	}
	return Terms{Basis: cmp.Or(r.Basis, Share), Fen: r.Fen, Percent: percent, PartsPercent: partsPercent}
}

// Job is the pay for work of a price that takes so many people so long, rounded down.
func (t Terms) Job(price money.Fen, minutes clock.Minutes, people int64) money.Fen {
	switch t.Basis {
	case Hourly:
		return t.Fen.Times(int64(minutes)*max(1, people)).Share(1, 60)
	case PerJob:
		return t.Fen
	default:
		return price.Percent(t.Percent)
	}
}

// Extra is the pay for more work on site: its time by the hour, or else a share of its price.
func (t Terms) Extra(price money.Fen, minutes clock.Minutes, people int64) money.Fen {
	if t.Basis == Hourly && minutes > 0 {
		return t.Job(price, minutes, people)
	}
	return price.Percent(t.Percent)
}

// Surcharge is what a higher price for the same work adds.
func (t Terms) Surcharge(price money.Fen) money.Fen {
	if t.Basis != Share {
		return 0
	}
	return price.Percent(t.Percent)
}

// Value stores the rate.
func (r Rate) Value() (driver.Value, error) { return store(r) }

// Scan is the inverse of Value.
func (r *Rate) Scan(src any) error { return scan(src, r) }

// Value stores the terms.
func (t Terms) Value() (driver.Value, error) { return store(t) }

// Scan is the inverse of Value.
func (t *Terms) Scan(src any) error { return scan(src, t) }

// The zero value is stored as empty text, and anything else as JSON.
func store[T Rate | Terms](value T) (driver.Value, error) {
	if value == *new(T) {
		return "", nil
	}
	text, err := json.Marshal(value)
	return string(text), err
}

func scan[T Rate | Terms](src any, into *T) error {
	var text sql.Null[[]byte]
	*into = *new(T)
	if err := text.Scan(src); err != nil || len(text.V) == 0 {
		return err
	}
	return json.Unmarshal(text.V, into)
}
