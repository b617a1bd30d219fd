package wage_test

import (
	"testing"

	"shangmen/internal/base/fault"
	"shangmen/internal/base/money"
	"shangmen/internal/base/wage"
)

func TestEachBasisPaysJobsExtrasAndSurcharges(t *testing.T) {
	for rate, want := range map[wage.Rate][4]money.Fen{
		{}:                                {7999, 1600, 1600, 1600},
		{Basis: wage.Share, Percent: 55}:  {5499, 1100, 1100, 1100},
		{Basis: wage.Share}:               {0, 0, 0, 0},
		{Basis: wage.Hourly, Fen: 3333}:   {9999, 3333, 1600, 0},
		{Basis: wage.PerJob, Fen: 12_000}: {12_000, 1600, 1600, 0},
	} {
		terms := rate.Over(80, 100)
		got := [4]money.Fen{terms.Job(9999, 90, 2), terms.Extra(2000, 30, 2), terms.Extra(2000, 0, 2), terms.Surcharge(2000)}
		if err := rate.Check(); got != want || err != nil {
			t.Errorf("%+v pays %v, want %v (%v)", rate, got, want, err)
		}
	}
}

func TestARateNamesWhatIsWrong(t *testing.T) {
	for rate, field := range map[wage.Rate]string{
		{Basis: "daily"}:                            "basis",
		{Percent: 50}:                               "percent",
		{Basis: wage.Share, Percent: 101}:           "percent",
		{Basis: wage.Share, Fen: 1}:                 "rate_fen",
		{Basis: wage.Hourly}:                        "rate_fen",
		{Basis: wage.PerJob, Fen: wage.MaxRate + 1}: "rate_fen",
	} {
		if refusal, refused := fault.From(rate.Check()); !refused || refusal.Field != field {
			t.Errorf("%+v: %v, want a refusal of %s", rate, refusal, field)
		}
	}
}
