package sheet

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/width"
)

const (
	// sampleRows are held back to measure the columns, whose widths come first in the file.
	sampleRows = 200

	// Widths are in characters.
	leastWidth, typingWidth, mostWidth, padding = 8, 20, 50, 3

	worksheetStart = xml.Header + `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`
)

// rowWriter writes one table, on as many worksheets as it takes.
type rowWriter struct {
	book   *Book
	name   string
	header []Cell
	sample [][]Cell

	// out is nil until the first worksheet begins.
	out        *bufio.Writer
	parts, row int
	widths     []int
	letters    []string
}

func (w *rowWriter) Row(cells ...Cell) error {
	if w.out != nil {
		return w.write(cells)
	}
	if w.sample = append(w.sample, slices.Clone(cells)); len(w.sample) < sampleRows {
		return nil
	}
	return w.writeSample()
}

func (w *rowWriter) close() error {
	if w.out == nil {
		if err := w.writeSample(); err != nil {
			return err
		}
	}
	return w.end()
}

func (w *rowWriter) writeSample() error {
	least := leastWidth
	if w.book.forTyping {
		least = typingWidth
	}
	for _, row := range append([][]Cell{w.header}, w.sample...) {
		for i, cell := range row {
			if i == len(w.widths) {
				w.widths = append(w.widths, least)
			}
			w.widths[i] = max(w.widths[i], min(cell.width()+padding, mostWidth))
		}
	}
	err := w.begin()
	for i := 0; err == nil && i < len(w.sample); i++ {
		err = w.write(w.sample[i])
	}
	return err
}

func (c Cell) width() (chars int) {
	const someMoney, somePercent = len("-100,000.00"), len("100.0%")
	for _, r := range c.String() {
		if chars++; width.LookupRune(r).Kind() == width.EastAsianWide {
			chars++
		}
	}
	switch c.look {
	case asMoney: // a number that does not fit is shown as ###
		return max(chars+chars/3, someMoney)
	case asPercent:
		return somePercent
	default:
		return chars
	}
}

func (w *rowWriter) begin() error {
	name := w.name
	if w.parts++; w.parts > 1 {
		name += " " + strconv.Itoa(w.parts)
	}
	part, err := w.book.newPart(name)
	if err != nil {
		return err
	}
	w.out, w.row = bufio.NewWriterSize(part, 64<<10), 0
	var style int
	if w.book.forTyping {
		style = w.book.styles[asText]
	}
	// The buffer keeps its first error for the next write that is checked.
	fmt.Fprint(w.out, worksheetStart, "<cols>")
	for i, chars := range w.widths {
		fmt.Fprintf(w.out, `<col min="%d" max="%[1]d" width="%d" style="%d" customWidth="1"/>`, i+1, chars, style)
	}
	fmt.Fprint(w.out, "</cols><sheetData>")
	return w.write(w.header)
}

func (w *rowWriter) end() error {
	fmt.Fprint(w.out, "</sheetData></worksheet>")
	return w.out.Flush()
}

func (w *rowWriter) write(cells []Cell) error {
	if w.row == MaxRows {
		if err := w.end(); err != nil {
			return err
		}
		if err := w.begin(); err != nil {
			return err
		}
	}
	for len(w.letters) < len(cells) {
		letter, err := excelize.ColumnNumberToName(len(w.letters) + 1)
		if err != nil {
			return err
		}
		w.letters = append(w.letters, letter)
	}
	w.row++
	number := strconv.Itoa(w.row)
	row := appendAll(w.out.AvailableBuffer(), `<row r="`, number, `">`)
	for i, cell := range cells {
		if cell.isText() && cell.text == "" {
			continue
		}
		row = appendAll(row, `<c r="`, w.letters[i], number, `" s="`, strconv.Itoa(w.book.styles[cell.look]))
		if cell.isText() {
			row = appendAll(appendText(appendAll(row, `" t="inlineStr"><is><t xml:space="preserve">`), cell.text), `</t></is></c>`)
		} else {
			row = appendAll(strconv.AppendFloat(appendAll(row, `"><v>`), cell.number, 'f', -1, 64), `</v></c>`)
		}
	}
	_, err := w.out.Write(appendAll(row, `</row>`))
	return err
}

func appendAll(to []byte, parts ...string) []byte {
	for _, part := range parts {
		to = append(to, part...)
	}
	return to
}

// escapeShape is how xlsx spells a character that XML cannot hold.
var escapeShape = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}_`)

// appendText escapes text, and cuts it where a cell is full.
func appendText(to []byte, text string) []byte {
	room := MaxCellChars
	for i, r := range text {
		switch room -= utf16.RuneLen(r); {
		case room < 0:
			return to
		case r == '<' || r == '>' || r == '&' || r == '\r':
			to = fmt.Appendf(to, "&#%d;", r)
		case r < ' ' && r != '\t' && r != '\n', r == 0xFFFE, r == 0xFFFF, r == '_' && escapeShape.MatchString(text[i:]):
			to = fmt.Appendf(to, "_x%04X_", r)
		default:
			to = utf8.AppendRune(to, r)
		}
	}
	return to
}
