// Package chart draws columns as SVG, with no script.
package chart

import (
	"embed"
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"

	"shangmen/internal/infra/locale"
	"shangmen/internal/web/page"
)

//go:embed templates/*.html
var templates embed.FS

var drawing = page.Define[Chart](templates, "chart.html")

// barShare is how much of its column a bar fills.
const barShare = 0.64

// Percent is a place or a length, from the top left. A chart so measured stretches with its card, and its text does not.
type Percent float64

func (p Percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

// Chart is a row of columns. Give it a scale first.
type Chart struct {
	Title  string
	Legend []page.Badge
	Levels []Level
	// Threshold has no label if there is none.
	Threshold Level
	Columns   []Column
	// Line is the path of a second series, in a square of 100.
	Line string

	bottom, top float64
}

// Level is a horizontal line.
type Level struct {
	Y     Percent
	Label string
}

// Column is one day or hour.
type Column struct {
	// Tip has the values in words.
	Label, Tip string
	Bars       []Bar

	X, Width, Middle Percent
}

// Bar is part of a column.
type Bar struct {
	Tone      page.Tone
	Y, Height Percent
}

// Tenths writes a number to one decimal, if it needs one.
func Tenths(n float64) string { return strings.TrimSuffix(strconv.FormatFloat(n, 'f', 1, 64), ".0") }

// Scale picks round levels that take in two values and zero.
func (c *Chart) Scale(lowest, highest float64, label func(float64) string) {
	half := max(highest/2, -lowest/2, 1)
	power := math.Pow(10, math.Floor(math.Log10(half)))
	step := math.Ceil(half/power) * power
	c.Rule(min(lowest, 0), 2*step, step, label)
}

// Rule sets the bounds, and a level at each step from zero between them.
func (c *Chart) Rule(bottom, top, step float64, label func(float64) string) {
	c.bottom, c.top = bottom, top
	for i := int(bottom / step); i <= int(top/step); i++ {
		value := float64(i) * step
		c.Levels = append(c.Levels, c.Level(value, label(value)))
	}
}

// Level is a line at a value.
func (c *Chart) Level(value float64, label string) Level { return Level{c.y(value), label} }

func (c *Chart) y(value float64) Percent { return Percent(100 * (c.top - value) / (c.top - c.bottom)) }

// Bar stands between two values.
func (c *Chart) Bar(tone page.Tone, from, to float64) Bar {
	low, high := c.y(min(from, to)), c.y(max(from, to))
	return Bar{tone, high, low - high}
}

// Lay spaces some columns evenly.
func (c *Chart) Lay(count int, column func(i int) Column) {
	step := 100 / Percent(count)
	for i := range count {
		next := column(i)
		next.Middle, next.Width = (Percent(i)+0.5)*step, step*barShare
		next.X = next.Middle - next.Width/2
		c.Columns = append(c.Columns, next)
	}
}

// KeepLabels leaves at most so many, evenly spaced and with the last.
func (c *Chart) KeepLabels(most int) {
	count := len(c.Columns)
	for i := range c.Columns {
		if every := (count + most - 1) / most; (count-1-i)%every != 0 {
			c.Columns[i].Label = ""
		}
	}
}

// Trace draws a line through a value for each column. It breaks where there is none.
func (c *Chart) Trace(value func(i int) (v float64, known bool)) {
	var path strings.Builder
	joined := false
	for i, column := range c.Columns {
		v, known := value(i)
		switch y := float64(c.y(v)); {
		case known && joined:
			fmt.Fprintf(&path, "L%.2f %.2f", float64(column.Middle), y)
		case known:
			// A short stroke, so that a value with no neighbour still shows.
			fmt.Fprintf(&path, "M%.2f %.2fH%.2f", float64(column.X), y, float64(column.Middle))
		}
		joined = known
	}
	c.Line = path.String()
}

// In draws the chart, without its title and legend.
func (c Chart) In(language locale.Language) (template.HTML, error) { return drawing.In(language, c) }
