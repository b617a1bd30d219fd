package dayview

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/web/page"
)

const (
	// The timeline spans these hours, and more if a stop lies outside them.
	firstHour, lastHour = 8, 20
	laneHeight, padding = 26, 4
	// mostLabelled is how many hours have room for a label each.
	mostLabelled = 16
)

// timeline has its positions across as percentages, so that it fills any width without a style attribute.
type timeline struct {
	Hours []hour
	// Now is empty on any other day.
	Now        string
	Unassigned track
	Waiting    int
	Rows       []line
	// Kept and Crews are set when some row has held time or time off, or a job for several, which the legend then explains.
	Kept, Crews bool
}

type hour struct{ X, Label string }

type line struct {
	Row
	track
	Colour int
	Busy   string
	// Bands are time off, which lies behind every lane.
	Bands []bar
}

// track is a row's bars, in as many lanes as keep them apart.
type track struct {
	Height int
	Bars   []bar
}

type bar struct {
	Stop
	Title, X, Width, TravelX, TravelWidth string
	Y                                     int
	Held                                  bool
}

// axis is the stretch of the day that is drawn.
type axis struct{ from, until clock.Instant }

func axisOf(plan Plan) axis {
	a := axis{plan.From.Add(firstHour * time.Hour), plan.From.Add(lastHour * time.Hour)}
	stops := slices.Clone(plan.Unassigned)
	for _, row := range plan.Rows {
		stops = slices.Concat(stops, row.Stops, row.Held)
	}
	for _, stop := range stops {
		for a.from > max(stop.Start, plan.From) {
			a.from = a.from.Add(-time.Hour)
		}
		for a.until < min(stop.End, plan.Until) {
			a.until = a.until.Add(time.Hour)
		}
	}
	return a
}

// span places a stretch of time, cut off at the axis's ends.
func (a axis) span(from, until clock.Instant) (x, width string) {
	percent := func(length clock.Instant) string {
		return strconv.FormatFloat(100*float64(length)/float64(a.until-a.from), 'f', 2, 64) + "%"
	}
	from, until = min(max(from, a.from), a.until), min(max(until, a.from), a.until)
	return percent(from - a.from), percent(until - from)
}

func layOut(w page.Wording, plan Plan) timeline {
	a := axisOf(plan)
	t := timeline{Unassigned: a.track(w, plan.Unassigned, nil), Waiting: max(plan.UnassignedCount, len(plan.Unassigned))}
	crowded := a.until.Sub(a.from) > mostLabelled*time.Hour
	for at := a.from; at < a.until; at = at.Add(time.Hour) {
		var h hour
		if h.X, _ = a.span(at, at); !crowded || len(t.Hours)%2 == 0 {
			h.Label = at.In(w.Zone).Format("15")
		}
		t.Hours = append(t.Hours, h)
	}
	if a.from <= w.Now && w.Now < a.until {
		t.Now, _ = a.span(w.Now, w.Now)
	}
	for i, row := range plan.Rows {
		var busy time.Duration
		for _, stop := range row.Stops {
			busy, t.Crews = busy+stop.End.Sub(stop.Start), t.Crews || stop.People > 1
		}
		l := line{Row: row, track: a.track(w, row.Stops, row.Held), Colour: i % colours, Busy: w.Text("dayboard.idle")}
		for _, away := range row.Away {
			band := bar{Stop: away, Title: away.Label + " · " + w.Span(away.Start, away.End)}
			band.X, band.Width = a.span(away.Start, away.End)
			l.Bands, l.Busy = append(l.Bands, band), away.Label
		}
		t.Kept = t.Kept || len(row.Held)+len(row.Away) > 0
		if len(row.Stops) > 0 {
			l.Busy = w.Count("dayboard.busy", len(row.Stops), "length", w.Length(clock.Minutes(busy/time.Minute)))
		}
		t.Rows = append(t.Rows, l)
	}
	return t
}

func (a axis) track(w page.Wording, stops, held []Stop) (t track) {
	for i, stop := range slices.Concat(stops, held) {
		t.Bars = append(t.Bars, bar{Stop: stop, Held: i >= len(stops)})
	}
	slices.SortStableFunc(t.Bars, func(x, y bar) int { return cmp.Compare(x.Start, y.Start) })
	var laneEnds []clock.Instant
	for i := range t.Bars {
		b, stop := &t.Bars[i], t.Bars[i].Stop
		lane := slices.IndexFunc(laneEnds, func(end clock.Instant) bool { return end <= stop.Start })
		if lane < 0 {
			lane, laneEnds = len(laneEnds), append(laneEnds, 0)
		}
		laneEnds[lane] = stop.End
		b.Label, b.Title, b.Y = stop.label(w), stop.title(w), padding+lane*laneHeight
		b.X, b.Width = a.span(stop.Start, stop.End)
		b.TravelX, b.TravelWidth = a.span(stop.Start.Add(-stop.Travel), stop.Start)
	}
	t.Height = 2*padding + max(1, len(laneEnds))*laneHeight
	return t
}
