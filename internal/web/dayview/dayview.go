// Package dayview draws a day's jobs on a timeline beside a map. It takes plain values,
// so that a plan which is only proposed draws like one that is stored.
package dayview

import (
	"embed"
	"html/template"
	"strconv"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/geo"
	"shangmen/internal/web/page"
)

//go:embed templates/*.html
var templates embed.FS

// Plan is what to draw.
type Plan struct {
	// From and Until are the day's two midnights.
	From, Until clock.Instant
	Centre      geo.Point
	Rows        []Row
	Unassigned  []Stop
	// UnassignedCount may be more than are drawn.
	UnassignedCount int
}

// Row is one provider's day. Its stops run earliest first.
type Row struct {
	// Key tells the row from all others, across refreshes.
	Key, Name string
	// Href, if set, is this page with the row focused, or no longer so.
	Href    string
	Focused bool
	Home    geo.Point
	// Many is set when different people go, so that the stops form no route.
	Many  bool
	Stops []Stop
	// Held is time kept for orders that still wait, and Away is time off. Neither is on the map.
	Held, Away []Stop
}

// Stop is a job, or an order that needs one.
type Stop struct {
	Key, Label string
	// Detail is shown with the label and the times when the pointer rests on it.
	Detail     string
	Href       string
	Tone       page.Tone
	Selected   bool
	Place      geo.Point
	Start, End clock.Instant
	// Travel is drawn before the start.
	Travel time.Duration
	// People is how many it takes; 0 is one.
	People int
}

type drawing struct {
	Timeline timeline
	Map      routeMap
}

var part = page.Define[drawing](templates, "day.html")

// Draw returns the timeline and the map, for placing in a page.
func Draw(w page.Wording, plan Plan) (template.HTML, error) {
	return part.In(w.Language, drawing{layOut(w, plan), trace(w, plan)})
}

func (s Stop) title(w page.Wording) string {
	return w.Clock(s.Start) + "–" + w.Clock(s.End) + " " + s.label(w) + " · " + s.Detail
}

func (s Stop) label(w page.Wording) string {
	if s.People > 1 {
		return w.Text("dayboard.with_crew", "service", s.Label, "size", strconv.Itoa(s.People))
	}
	return s.Label
}
