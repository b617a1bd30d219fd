package slotview

import (
	"cmp"
	"errors"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
	"shangmen/internal/base/money"
	"shangmen/internal/infra/locale"
	"shangmen/internal/web/page"
	"shangmen/internal/workflow/booking"
)

// ErrNotATime refuses a date or a time of day that does not exist.
var ErrNotATime = fault.Define(fault.Invalid, "not_a_time", "Choose a date and a time.")

// Browsing reports whether the form was posted only to see a day's times.
func Browsing(r *page.Request) bool { return r.Form.Text("show_day") != "" }

// Day is the day to list, such as 2027-03-05, or empty for the first that has a free time.
// An address can name it with ?date=.
func Day(r *page.Request) string {
	chosen, _, _ := strings.Cut(wall(r.Form), "T")
	for _, day := range []string{r.Form.Text("show_day"), chosen, r.Form.Text("date"), r.Query("date")} {
		if at, _, ok := clock.ParseDay(day, time.UTC); ok {
			return at.In(time.UTC).Format(time.DateOnly)
		}
	}
	return ""
}

// Typed reports whether the time was typed, and so is not one whose surcharge was shown.
func Typed(f *page.Form) bool { return f.Text("time") != "" }

// wall is the choice in the layout page.LocalTime. A time that was typed overrides a chip.
func wall(f *page.Form) string {
	if Typed(f) {
		return f.Text("date") + "T" + f.Text("time")
	}
	return f.Text("start")
}

// Chosen is the time that the form holds, if any.
func Chosen(f *page.Form, zone *time.Location) (start clock.Instant, ok bool) {
	at, err := time.ParseInLocation(page.LocalTime, wall(f), zone)
	if err != nil {
		return 0, false
	}
	return clock.At(at), true
}

// Start is Chosen; if there is none, the form is refused.
func Start(f *page.Form, zone *time.Location) clock.Instant {
	start, ok := Chosen(f, zone)
	if !ok {
		f.Refuse(ErrNotATime.On("start"))
	}
	return start
}

// InWords has a refusal as full name its nearest times as a page does, such as "Tomorrow 08:00".
// It leaves any other error alone.
func InWords(w page.Wording, err error) error {
	refusal, refused := fault.From(err)
	if !refused || !errors.Is(err, booking.ErrSlotFull) {
		return err
	}
	var times []string
	for exact := range strings.SplitSeq(refusal.Params["nearest"], ",") {
		if at, err := time.Parse(time.RFC3339, exact); err == nil {
			times = append(times, w.Moment(clock.At(at)))
		}
	}
	return refusal.With("times", strings.Join(times, w.Text("format.separator")))
}

// Picker offers one day's slots.
type Picker struct {
	page.Wording
	Slots booking.Slots
	// Follows names the form's fields on which the slots depend. Script lists them again when one
	// changes, and without script a button does.
	Follows []string
	// Typed adds an input for any other time on the day, for staff who may book beyond capacity.
	Typed bool
	// Same, if set, replaces "Same worker" on the slots that keep them.
	Same string
	// Unmarked leaves that out, where every slot must keep them.
	Unmarked bool
	// Blank, if set, is said in place of the days and times, such as "Choose an address first."
	Blank string
}

type dayButton struct {
	Value, Name, Date string
	Current           bool
}

type chip struct {
	Value, Label string
	Surcharge    money.Fen
	// Same is the mark of a slot that keeps its people.
	Same string
	// Suggested is set on the times nearest to one that was refused as full.
	Checked, Suggested bool
}

type pickerView struct {
	Picker
	Form          *page.Form
	Shown         string
	Days          []dayButton
	Free, Nearest []chip
	// AllSame says once what every free time would be marked with.
	AllSame bool
}

var picker = page.Define[pickerView](templates, "picker.html")

// HTML draws the picker with what the request's form holds.
func (p Picker) HTML(r *page.Request) (template.HTML, error) {
	view := pickerView{Picker: p, Form: r.Form, Shown: Day(r)}
	if p.Blank == "" && p.Slots.Day != 0 {
		view.Shown = p.Slots.Day.In(p.Zone).Format(time.DateOnly)
		view.Days, view.Nearest = p.days(), p.chips(r.Form, p.Slots.Nearest, p.Moment)
		view.AllSame = !p.Unmarked && p.Same == "" && !slices.ContainsFunc(p.Slots.Free, func(s booking.Slot) bool { return !s.SamePeople })
		p.Unmarked = p.Unmarked || view.AllSame
		view.Free = p.chips(r.Form, p.Slots.Free, p.Clock)
	}
	if p.Slots.AnyTime {
		date, hour, _ := strings.Cut(r.Form.Text("start"), "T")
		r.Form.Default("date", cmp.Or(date, view.Shown))
		r.Form.Default("time", hour)
	}
	return picker.HTML(r, view)
}

// Followed is Follows for script.
func (v pickerView) Followed() string { return strings.Join(v.Follows, " ") }

// Refresh is the day that a button which keeps the day posts. Any text that is no date will do for none.
func (v pickerView) Refresh() string { return cmp.Or(v.Shown, "first") }

// Open reports whether the day shown is one that can be booked.
func (v pickerView) Open() bool {
	return slices.ContainsFunc(v.Days, func(day dayButton) bool { return day.Current })
}

func (p Picker) days() (days []dayButton) {
	today, tomorrow := p.Now.Day(p.Zone)
	for day, next := max(p.Slots.TooSoon+1, p.Now).Day(p.Zone); day < p.Slots.TooFar; day, next = next.Day(p.Zone) {
		local := day.In(p.Zone)
		name := p.Text(locale.Key("weekday." + strconv.Itoa(int(local.Weekday()))))
		if day == today || day == tomorrow {
			name = p.Day(day)
		}
		days = append(days, dayButton{Value: local.Format(time.DateOnly), Name: name, Date: local.Format(p.Text("format.date")), Current: day == p.Slots.Day})
	}
	return days
}

func (p Picker) chips(f *page.Form, slots []booking.Slot, label func(clock.Instant) string) (chips []chip) {
	var suggested []string
	if refusal, refused := fault.From(f.Err()); refused {
		suggested = strings.Split(refusal.Params["nearest"], ",")
	}
	for _, slot := range slots {
		local := slot.Start.In(p.Zone)
		c := chip{Value: local.Format(page.LocalTime), Label: label(slot.Start), Surcharge: slot.Surcharge}
		c.Checked, c.Suggested = c.Value == wall(f), slices.Contains(suggested, local.Format(time.RFC3339))
		if slot.SamePeople && !p.Unmarked {
			c.Same = cmp.Or(p.Same, p.Text("slots.same"))
		}
		chips = append(chips, c)
	}
	return chips
}
