package page

// Tone is the colour of a badge, tile, notice or step. Colour never speaks alone:
// each of them also has words.
type Tone string

// The tones.
const (
	Neutral Tone = "neutral"
	Waiting Tone = "waiting"
	Planned Tone = "planned"
	Active  Tone = "active"
	Good    Tone = "good"
	Bad     Tone = "bad"
	Brand   Tone = "branded"
)

// Badge is the data of the template "badge": a state in a word or two.
type Badge struct {
	Tone Tone
	Text string
}

// Empty is the data of "empty": what to say where a list has nothing in it.
type Empty struct {
	Icon, Title, Help string
	// Action and Href are the button for what to do next, if there is one.
	Action, Href string
}

// Offering adds that button, for a reader who may use it.
func (e Empty) Offering(may bool, action, href string) Empty {
	if may {
		e.Action, e.Href = action, href
	}
	return e
}

// Tab is one of the links that "tabs" draws.
type Tab struct {
	Label, Href string
	Current     bool
}

// Tile is one of the figures that "tiles" draws. With an Href it is also a filter.
type Tile struct {
	Tone        Tone
	Label, Href string
	Value       int
	Current     bool
}

// Step is one of the entries that "timeline" draws.
type Step struct {
	Tone                  Tone
	Title, When, Who, Why string
}

// Paging is the data of "paging": links through a list that pages by cursor.
type Paging struct {
	First, Next string
	// NextLabel, if set, replaces "Next page".
	NextLabel string
}

// Cursor is the position in a list that the address asks for.
func (r *Request) Cursor() string { return r.Query("after") }

// Paging links to the page at the cursor next, if there is one, and back to the first.
func (r *Request) Paging(next string) (p Paging) {
	if r.Cursor() != "" {
		p.First = r.Href("after", "")
	}
	if next != "" {
		p.Next = r.Href("after", next)
	}
	return p
}
