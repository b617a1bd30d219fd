// Package story tells an order's trail in plain sentences, the same for the pages and the API.
package story

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/base/money"
	"shangmen/internal/domain/catalog"
	"shangmen/internal/domain/order"
	"shangmen/internal/infra/locale"
	"shangmen/internal/workflow/dispatch"
)

// Turn says which way an entry took the order.
type Turn string

// The turns.
const (
	Onward  Turn = "onward"
	Asked   Turn = "asked"
	Setback Turn = "setback"
	ToDesk  Turn = "desk"
	Settled Turn = "settled"
)

// Entry is one moment of the story.
type Entry struct {
	// Until is later than At when one outcome came again and again.
	At, Until clock.Instant
	Turn      Turn
	Text      string
	// Reasoning is how the choice was made: each search, the ranking and each score.
	Reasoning []string
}

// Teller speaks one language, and writes times as its reader wants them.
type Teller struct {
	locale.Language
	Moment func(clock.Instant) string
}

// Tell returns the story, oldest first.
func (t Teller) Tell(e dispatch.Explanation) (entries []Entry) {
	tale := telling{t, e}
	for _, moment := range e.Story() {
		var entry Entry
		if moment.Decision != nil {
			entry = tale.decision(*moment.Decision)
		} else {
			entry = tale.step(*moment.Step)
		}
		if entry.Text != "" {
			entry.At, entry.Until = moment.At, max(moment.At, entry.Until)
			entries = append(entries, entry)
		}
	}
	return entries
}

type telling struct {
	Teller
	dispatch.Explanation
}

func (t telling) decision(d dispatch.Decision) Entry {
	offer, name := t.Offer(d.Trail.Offer), t.provider(d.ProviderID)
	switch {
	case d.Outcome == dispatch.Nobody:
		text := t.Text("decision.nobody")
		if d.Attempts > 1 {
			text = t.Text("decision.nobody_again", "attempts", strconv.FormatInt(d.Attempts, 10))
		}
		return Entry{Until: d.LastAt, Turn: Setback, Text: text, Reasoning: t.reasoning(d.Trail)}
	case d.Outcome == dispatch.Offered:
		text := t.Text(key("trail.offered", d.Via), "staff", t.staff(d.AccountID), "name", name, "start", t.Moment(offer.StartAt),
			"pay", yuan(offer.PayFen), "seconds", strconv.Itoa(int(offer.ExpiresAt.Sub(offer.OfferedAt)/time.Second)))
		return Entry{Turn: Asked, Text: t.Sentences(text, t.preferred(d), t.overridden(d.Trail), t.because(d.Note)), Reasoning: t.reasoning(d.Trail)}
	case offer.ID != 0: // the reasoning was told with the offer
		return Entry{Turn: Settled, Text: t.Text("trail.accepted", "name", name, "start", t.Moment(offer.StartAt))}
	case d.Trail.StandIn != 0: // neither the engine nor a dispatcher chose the rest
		return Entry{Turn: Settled, Text: t.Sentences(t.Text("trail.stand_in", "name", t.provider(d.Trail.StandIn)), t.crew(d))}
	case d.Via == order.ViaGrab: // nobody was compared
		return Entry{Turn: Settled, Text: t.Text("decision.won.grab", "name", name)}
	case d.Via == order.ViaAuto && d.AccountID != 0:
		return Entry{Turn: Settled, Text: t.Text("trail.assigned.plan", "staff", t.staff(d.AccountID), "name", name), Reasoning: t.reasoning(d.Trail)}
	default:
		text := t.Text(key("trail.assigned", d.Via), "staff", t.staff(d.AccountID), "name", name)
		return Entry{Turn: Settled, Text: t.Sentences(text, t.crew(d), t.preferred(d), t.overridden(d.Trail), t.because(d.Note)), Reasoning: t.reasoning(d.Trail)}
	}
}

func (t telling) step(s dispatch.Step) Entry {
	byHand := func(message locale.Key, pairs ...string) string {
		return t.Sentences(t.Text(message, append(pairs, "staff", t.staff(s.AccountID))...), t.because(s.Note))
	}
	switch d := s.Detail; {
	case s.Kind == dispatch.Routed:
		return Entry{Turn: Onward, Text: t.route(s)}
	case s.Kind == dispatch.EnteredHall && d.Bonus == 0:
		return Entry{Turn: Onward, Text: t.Text("trail.hall")}
	case s.Kind == dispatch.EnteredHall:
		return Entry{Turn: Onward, Text: t.Text("trail.hall_bonus", "bonus", yuan(d.Bonus))}
	case s.Kind == dispatch.Surged:
		return Entry{Turn: Onward, Text: t.Text("trail.surged", "bonus", yuan(d.Bonus))}
	case s.Kind == dispatch.OfferEnded:
		return t.answer(t.Offer(d.Offer))
	case d.Desk == dispatch.Hindered:
		return Entry{Turn: ToDesk, Text: t.Hindrance(d.Hindrance, t.provider(d.Hindrance.Provider))}
	case s.Kind == dispatch.Acknowledged:
		return Entry{Turn: Settled, Text: t.Text("trail.acknowledged", "name", t.provider(d.To), "news", t.Text(key("trail.news", d.News)))}
	case s.Kind == dispatch.Called && d.Result == dispatch.NoAnswer:
		return Entry{Turn: Setback, Text: byHand("trail.called.no_answer", "name", t.provider(d.To))}
	case s.Kind == dispatch.Called:
		return Entry{Turn: Settled, Text: byHand(key("trail.called", d.Result), "name", t.provider(d.To), "news", t.Text(key("trail.news", d.News)))}
	case s.Kind == dispatch.WentToDesk:
		return Entry{Turn: ToDesk, Text: t.Text(key("trail.desk", d.Desk))}
	case s.Kind == dispatch.Pulled && d.Cause != "":
		return Entry{Turn: Setback, Text: t.Sentences(t.Text(key("trail.lost", d.Cause), "name", t.provider(d.From)), t.excuse(s))}
	case s.Kind == dispatch.Pulled && d.From != 0:
		return Entry{Turn: ToDesk, Text: byHand("trail.taken_back", "name", t.provider(d.From))}
	case s.Kind == dispatch.Pulled:
		return Entry{Turn: ToDesk, Text: byHand("trail.pulled")}
	case s.Kind == dispatch.Held && s.AccountID == 0 && s.Note == "":
		return Entry{Turn: ToDesk, Text: t.Text("trail.held_after_restore", "until", t.Moment(d.Until))}
	case s.Kind == dispatch.Held:
		return Entry{Turn: ToDesk, Text: byHand("trail.held", "until", t.Moment(d.Until))}
	case s.Kind == dispatch.Released && d.Desk == dispatch.ByRule:
		return Entry{Turn: Onward, Text: byHand("trail.passed")}
	default:
		return Entry{Turn: Onward, Text: byHand(key("trail", s.Kind))}
	}
}

func (t telling) route(s dispatch.Step) string {
	route := s.Detail.Route
	rule, review, handover := t.Text("trail.no_rule"), "", ""
	if route.Rule != 0 {
		rule = t.Text("trail.rule", "rule", route.RuleName)
	}
	if route.Review {
		review = t.Text("trail.review")
	}
	if route.Mode != catalog.Manual && route.Handover == catalog.ByOffer {
		handover = t.Text("trail.by_offer")
	}
	mode := key("trail.mode", route.Mode)
	if route.Mode != catalog.Manual && route.PoolAt <= s.HappenedAt {
		mode += "_now"
	}
	return t.Sentences(rule, review, t.Text(mode, "from", t.Moment(route.PoolAt)), handover)
}

func (t telling) answer(o dispatch.Offer) Entry {
	switch name := t.provider(o.ProviderID); o.Status {
	case dispatch.Accepted: // the decision that follows says so
		return Entry{}
	case dispatch.Rejected:
		return Entry{Turn: Setback, Text: t.Text("trail.offer.rejected", "name", name, "reason", t.Text(key("excuse", o.Reason)))}
	default:
		return Entry{Turn: Setback, Text: t.Text(key("trail.offer", o.Status), "name", name)}
	}
}

// preferred says why the winner came before any with a better score.
func (t telling) preferred(d dispatch.Decision) string {
	switch {
	case d.Trail.Wanted:
		return t.Text("trail.wanted", "name", t.provider(d.ProviderID))
	case d.Trail.Imported:
		return t.Text("trail.imported")
	case d.Trail.Held:
		return t.Text("trail.time_held", "name", t.provider(d.ProviderID))
	default:
		return ""
	}
}

func (t telling) crew(d dispatch.Decision) string {
	var others []string
	for _, p := range d.Trail.Assistants {
		others = append(others, t.provider(p))
	}
	if len(others) == 0 {
		return ""
	}
	return t.Text("trail.crew", "name", t.provider(d.ProviderID), "others", t.list(others))
}

// excuse puts a give-back's note, which is "excuse" or "excuse: text" until its customer is deleted, into words.
func (t telling) excuse(s dispatch.Step) string {
	if s.Detail.Cause != order.GivenBack || s.Note == "" {
		return t.because(s.Note)
	}
	excuse, note, noted := strings.Cut(s.Note, ": ")
	if noted {
		return t.Text("trail.excuse_noted", "reason", t.Text(key("excuse", excuse)), "note", note)
	}
	return t.Text("trail.excuse", "reason", t.Text(key("excuse", excuse)))
}

func (t telling) overridden(trail dispatch.Trail) string {
	if len(trail.Overridden) == 0 {
		return ""
	}
	return t.Text("trail.overridden", "preferences", t.Filters(trail.Overridden))
}

func (t telling) because(note string) string {
	if note == "" {
		return ""
	}
	return t.Text("trail.because", "reason", note)
}

func (t telling) provider(p id.Provider) string {
	return cmp.Or(t.Names[p], t.Text("trail.unnamed", "id", p.String()))
}

func (t telling) staff(a id.Account) string {
	return cmp.Or(t.Staff[a], t.Text("trail.a_dispatcher"))
}

func key[Value ~string](kind string, value Value) locale.Key {
	return locale.Key(kind + "." + string(value))
}

func yuan(amount money.Fen) string { return "¥" + strings.TrimSuffix(amount.String(), ".00") }
