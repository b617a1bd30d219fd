package story

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"shangmen/internal/base/geo"
	"shangmen/internal/engine/fit"
	"shangmen/internal/engine/rank"
	"shangmen/internal/infra/locale"
	"shangmen/internal/workflow/dispatch"
)

// Scores are written to three places, which tells candidates ten metres apart.
const scorePlaces = 3

func (t telling) reasoning(trail dispatch.Trail) (sentences []string) {
	for i, search := range trail.Searches {
		sentence := t.search(search)
		if i > 0 {
			sentence = t.Sentences(t.Text("trail.widened"), sentence)
		}
		sentences = append(sentences, sentence)
	}
	var dropped []string
	for _, r := range trail.Dropped {
		dropped = append(dropped, t.Text("trail.dropped_one", "name", t.provider(r.Provider), "filter", t.Text(key("filter", r.Reason))))
	}
	if len(dropped) > 0 {
		sentences = append(sentences, t.Text("trail.nearest_dropped", "names", t.list(dropped)))
	}
	for _, r := range trail.Refused {
		message := locale.Key("decision.refused")
		if r.Reason == fit.KeepsHold {
			message = "trail.kept_for_another"
		}
		sentences = append(sentences, t.Text(message, "name", t.provider(r.Provider), "reason", t.Text(key("filter", r.Reason))))
	}
	if trail.Strategy != "" && len(trail.Shortlist) > 0 {
		sentences = append(sentences, t.Sentences(t.ranking(trail), t.Text("trail.weights", "version", strconv.FormatInt(trail.WeightsVersion, 10))))
	}
	for i, c := range trail.Shortlist {
		sentence := t.candidate(c)
		if len(trail.Shortlist) > 1 {
			sentence = strconv.Itoa(i+1) + ". " + sentence
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func (t telling) ranking(trail dispatch.Trail) string {
	switch {
	case trail.Strategy != rank.Optimal:
		return t.Text(key("strategy", trail.Strategy))
	case trail.Planned == 0:
		return t.Sentences(t.Text("trail.unplanned"), t.Text(key("strategy", rank.ByScore)))
	case len(trail.Shortlist) > 1 && trail.Shortlist[1].Score.Total() > trail.Shortlist[0].Score.Total():
		return t.Sentences(t.Count("trail.planned", trail.Planned), t.Text("trail.outweighed", "name", t.provider(trail.Shortlist[1].Provider)))
	default:
		return t.Count("trail.planned", trail.Planned)
	}
}

func (t telling) search(s dispatch.Search) string {
	radius, fitting := t.km(s.Radius), s.Considered
	var dropped []string
	for _, reason := range append(slices.Clone(fit.Reasons), dispatch.Locked, dispatch.NeededElsewhere) {
		if n := s.Dropped[reason]; n > 0 {
			dropped = append(dropped, t.Text("trail.dropped_by", "filter", t.Text(key("filter", reason)), "count", strconv.Itoa(n)))
			fitting -= n
		}
	}
	found := t.Count("decision.search", s.Considered, "radius", radius, "fit", strconv.Itoa(fitting))
	switch {
	case s.Considered == 0:
		return t.Text("decision.search_empty", "radius", radius)
	case len(dropped) == 0:
		return found
	case fitting == 0:
		found = t.Count("decision.search_none_fit", s.Considered, "radius", radius)
	}
	return t.Sentences(found, t.Text("trail.dropped", "filters", t.list(dropped)))
}

func (t telling) candidate(c dispatch.Candidate) string {
	trip := locale.Key("trail.trip")
	if c.FromSeen {
		trip = "trail.trip_from_position"
	}
	var lastJob, planned string
	if c.AlsoPlanned > 0 {
		planned = t.Count("trail.also_planned", c.AlsoPlanned)
	}
	if c.LastJobAt != 0 {
		lastJob = t.Text("trail.last_job", "time", t.Moment(c.LastJobAt))
	}
	return t.Sentences(t.Count("trail.candidate", c.JobsThatDay,
		"name", t.provider(c.Provider), "score", Points(c.Score.Total()), "parts", t.Parts(c.Score),
		"trip", t.Text(trip, "km", t.km(c.Trip)), "rating", strconv.FormatFloat(c.Rating, 'f', 2, 64),
	), lastJob, planned)
}

// Points writes a score.
func Points(score float64) string {
	if shown(score) && score < 0 {
		return "−" + Points(-score)
	}
	return strconv.FormatFloat(math.Abs(score), 'f', scorePlaces, 64)
}

func shown(points float64) bool { return math.Round(points*math.Pow10(scorePlaces)) != 0 }

// Parts lists what each thing added to a score, and leaves out those that added nothing.
func (t Teller) Parts(s rank.Score) string {
	var parts []string
	for _, part := range []struct {
		name   string
		points float64
	}{{"rating", s.Rating}, {"skill", s.Skill}, {"usual", s.Usual}, {"distance", s.Distance}, {"load", s.Load}, {"gap", s.Gap}, {"penalties", s.Penalties}} {
		if !shown(part.points) {
			continue
		}
		signed := Points(part.points)
		if part.points > 0 {
			signed = "+" + signed
		}
		parts = append(parts, t.Text(key("trail.part", part.name), "points", signed))
	}
	if len(parts) == 0 {
		return t.Text("trail.no_parts")
	}
	return t.list(parts)
}

// Filters names some of the reasons for which a provider is left out.
func (t Teller) Filters(reasons []fit.Reason) string {
	names := make([]string, len(reasons))
	for i, reason := range reasons {
		names[i] = t.Text(key("filter", reason))
	}
	return t.list(names)
}

func (t Teller) list(items []string) string { return strings.Join(items, t.Text("format.separator")) }

// km writes a distance to the nearest ten metres.
func (t Teller) km(distance geo.Km) string {
	return t.Text("format.km", "km", strconv.FormatFloat(math.Round(float64(distance)*100)/100, 'f', -1, 64))
}
