package hold

import (
	"slices"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/engine/fit"
)

// mostPushes bounds, for each start, the providers whose holds are tried elsewhere. Without it
// a full day would cost the square of a city's size.
const mostPushes = 16

// Plan is where an order can go, and what must move for that.
type Plan struct {
	// Crew is one provider, or each worker of a crew. It is empty if there is no way.
	Crew  []id.Provider
	Start clock.Instant
	Moves []Move
	// Entry is what goes on each of their calendars.
	Entry fit.Entry
	// Verdict is the first of the crew's or, if there is no way, that of whoever is Unfit.
	Verdict fit.Verdict
	Unfit   id.Provider
}

// Possible reports whether there is a way.
func (p Plan) Possible() bool { return len(p.Crew) > 0 }

// Touches lists the providers whose calendars it changes, or that it was refused by.
func (p Plan) Touches() []id.Provider {
	touched := append(slices.Clone(p.Crew), p.Unfit)
	for _, move := range p.Moves {
		touched = append(touched, move.From, move.To)
	}
	slices.Sort(touched)
	return slices.DeleteFunc(slices.Compact(touched), func(p id.Provider) bool { return p == 0 })
}

// Place finds who can hold work, which the engine can have from ready. If the work wants
// a provider, nobody else is considered. A crew is an agency's if one has the people.
func (s *Sheet) Place(work fit.Order, ready clock.Instant) Plan {
	return s.place(work, ready, work.Wanted != 0)
}

// PlaceWithAnyone is Place for an order that would rather have anyone than nobody.
func (s *Sheet) PlaceWithAnyone(work fit.Order, ready clock.Instant) Plan {
	if plan := s.Place(work, ready); plan.Possible() || work.Wanted == 0 {
		return plan
	}
	return s.place(work, ready, false)
}

func (s *Sheet) place(work fit.Order, ready clock.Instant, wantedOnly bool) Plan {
	need := s.Rules.Uncapped().Need(work)
	for _, pushes := range []int{0, mostPushes} {
		for start := range need.Starts() {
			seat := seating{trial: s.try(), need: need.At(start), hold: holdFor(work, start), ready: ready, pushes: pushes}
			plan := seat.fill(1, wantedOnly)
			if !plan.Possible() && work.Crew > 1 {
				// The workers of a crew can be replaced one by one only if their time stays put.
				each := work.OneOfCrew().At(start)
				seat = seating{trial: s.try(), need: s.Rules.Uncapped().Need(each), hold: holdFor(each, start), ready: ready, pushes: pushes}
				plan = seat.fill(work.Crew, wantedOnly)
			}
			if plan.Possible() {
				return plan
			}
		}
	}
	return Plan{}
}

// seating puts one hold on as many calendars as it takes.
type seating struct {
	*trial
	need   *fit.Need
	hold   fit.Entry
	ready  clock.Instant
	pushes int
	crew   []id.Provider
}

func (s *seating) fill(size int, withWanted bool) Plan {
	if withWanted && !s.seat(s.need.Wanted, true) {
		return Plan{}
	}
	if len(s.crew) < size {
		for p := range s.candidates(s.need.Order, s.hold.Start) {
			if s.seat(p, false) && len(s.crew) == size {
				break
			}
		}
	}
	if len(s.crew) < size {
		return Plan{}
	}
	return Plan{Crew: s.crew, Start: s.hold.Start, Moves: s.moves, Entry: s.hold}
}

func (s *seating) seat(wanted id.Provider, askedFor bool) bool {
	p, reach := s.provider(wanted), s.reach()
	if askedFor {
		reach = fit.AnyDistance
	}
	if p == nil || slices.Contains(s.crew, wanted) {
		return false
	}
	seated := s.keep(wanted, s.hold, s.need, s.ready, reach)
	if !seated && s.pushes > 0 && len(p.Held) > 0 && s.need.Check(p, s.givenAt(s.hold.Start, s.ready), reach).Reason == fit.Fits {
		s.pushes--
		seated = s.push(p, s.hold, s.ready)
	}
	if seated {
		s.crew = append(s.crew, wanted)
	}
	return seated
}

// Asker gives a provider's verdict on the earliest of a need's starts that suits them.
type Asker func(*fit.Need, *fit.Provider) fit.Verdict

// Admit finds the earliest start at which all of crew can be given the job, and the holds in
// its way be moved. The sheet must know them.
func (s *Sheet) Admit(need *fit.Need, crew []id.Provider, ask Asker) Plan {
	var refused Plan
	for need != nil {
		plan := s.together(need, crew, ask)
		if !plan.Possible() {
			if refused.Unfit == 0 {
				refused = plan
			}
			break
		}
		t, lifted := s.try(), []displaced(nil)
		for _, p := range crew {
			lifted = append(lifted, t.enter(s.Provider(p), plan.Entry)...)
		}
		stuck := t.resettle(lifted)
		if stuck == nil {
			plan.Moves = t.moves
			return plan
		}
		refused, need = Plan{Unfit: stuck.from, Verdict: fit.Verdict{Reason: fit.KeepsHold, ClashesWith: &stuck.hold}}, need.From(plan.Start+1)
	}
	return refused
}

// together finds the earliest start that suits all of crew, going by their jobs.
func (s *Sheet) together(need *fit.Need, crew []id.Provider, ask Asker) Plan {
	var first fit.Verdict
	for i := 0; i < len(crew); i++ {
		verdict := ask(need, s.Provider(crew[i]))
		switch {
		case verdict.Reason != fit.Fits:
			return Plan{Unfit: crew[i], Verdict: verdict}
		case i == 0:
			first, need = verdict, need.From(verdict.Start)
		case verdict.Start > first.Start:
			i, need = -1, need.From(verdict.Start)
		}
	}
	return Plan{Crew: crew, Start: first.Start, Entry: need.Entry(first.Start), Verdict: first}
}

// Mend moves, or failing that drops, each of a provider's holds that is no longer a promise.
func (s *Sheet) Mend(holder id.Provider) Plan {
	t, p := s.try(), s.Provider(holder)
	if p == nil {
		return Plan{}
	}
	var lifted []displaced
	for _, h := range slices.Backward(p.Held) {
		if !s.Keeps(p, h) {
			p = new(*p)
			p.Held, lifted = without(p.Held, h), append(lifted, displaced{hold: h, from: holder})
		}
	}
	t.changed[holder] = p
	t.resettle(lifted)
	return Plan{Moves: t.moves}
}
