package orderview

import (
	"embed"
	"html/template"
	"slices"

	"shangmen/internal/base/actor"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/order"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/dispatch/story"
)

//go:embed templates/*.html
var templates embed.FS

// mostTold bounds a trail: an order that nobody can take gets another entry whenever its neighbours change.
const mostTold = 60

var turnTones = map[story.Turn]page.Tone{
	story.Onward: page.Neutral, story.Asked: page.Planned, story.Setback: page.Waiting, story.ToDesk: page.Active, story.Settled: page.Good,
}

type trailView struct {
	Entries []trailEntry
	// Skipped entries come after the first.
	Skipped int
}

type trailEntry struct {
	story.Entry
	Number int
	Tone   page.Tone
	When   string
	// Latest marks the last entry with reasoning, which starts unfolded.
	Latest bool
}

var trailPart = page.Define[trailView](templates, "trail.html")

// DeskPath is an order's page on the desk.
func DeskPath(o id.Order) string { return "/console/desk/orders/" + o.String() }

// DeskFor is DeskPath if who could give or move the order there, and otherwise empty.
func DeskFor(who actor.Actor, s order.State) string {
	if who.Is(dispatch.Dispatchers...) && (s.Can(order.Assign) || s.Can(order.GiveBack)) {
		return DeskPath(s.ID)
	}
	return ""
}

// Teller speaks of dispatch in these words.
func (w Words) Teller() story.Teller {
	return story.Teller{Language: w.Language, Moment: w.MidSentence}
}

// Trail draws, for staff, all that dispatch has done about an order.
func (w Words) Trail(r *page.Request, e dispatch.Explanation) (template.HTML, error) {
	var view trailView
	latest := -1
	for i, entry := range w.Teller().Tell(e) {
		view.Entries = append(view.Entries, trailEntry{Entry: entry, Number: i, Tone: turnTones[entry.Turn], When: w.Span(entry.At, entry.Until)})
		if len(entry.Reasoning) > 0 {
			latest = i
		}
	}
	if latest >= 0 {
		view.Entries[latest].Latest = true
	}
	if view.Skipped = max(0, len(view.Entries)-mostTold); view.Skipped > 0 {
		view.Entries = slices.Delete(view.Entries, 1, 1+view.Skipped)
	}
	return trailPart.HTML(r, view)
}
