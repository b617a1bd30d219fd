package sheet

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"shangmen/internal/base/clock"
)

func TestCellsAreStoredAndShownAsWhatTheyAre(t *testing.T) {
	shanghai, err := time.LoadLocation(clock.DefaultZone)
	must(t, err)
	late := clock.At(time.Date(2027, 3, 4, 16, 30, 5, 0, time.UTC))
	full := strings.Repeat("😀", MaxCellChars/2)
	for _, c := range []struct {
		cell          Cell
		stored, shown string
	}{
		{Money(123456789), "1234567.89", "1,234,567.89"},
		{Money(-1990), "-19.9", "-19.90"},
		{Percent(0.255), "0.255", "25.5%"},
		{Time(late, shanghai), "46451.020891203705", "2027-03-05 00:30:05"},
		{Date(late, shanghai), "46451", "2027-03-05"},
		{Time(0, shanghai), "", ""},
		{ID(int64(4200002027030512341)), "4200002027030512341", "4200002027030512341"},
		{Text(" =a\x00\x1b\r\n<&]]>\uffff "), " =a\x00\x1b\r\n<&]]>\uffff ", ""},
		{Text("_x0041_x0042_"), "_x0041_x0042_", ""},
		{Text("a\xffb"), "a\ufffdb", ""},
		{Text(full + "😀"), full, ""},
	} {
		content, err := writeColumn(XLSX, c.cell)
		must(t, err)
		file, err := excelize.OpenReader(strings.NewReader(content))
		must(t, err)
		stored, storedErr := file.GetCellValue("Sheet1", "A2", excelize.Options{RawCellValue: true})
		shown, shownErr := file.GetCellValue("Sheet1", "A2")
		chars, widthErr := file.GetColWidth("Sheet1", "A")
		must(t, storedErr, shownErr, widthErr)
		if stored != c.stored || (c.shown != "" && shown != c.shown) || int(chars) <= len(c.shown) {
			t.Errorf("%.30q is stored as %.30q and shown as %.30q, %v wide", c.stored, stored, shown, chars)
		}
	}
}

func TestRowsRunOnToAFurtherSheet(t *testing.T) {
	var content bytes.Buffer
	must(t, WriteBook(&content, func(b *Book) error {
		must(t, b.Sheet("订单", []string{"n"}, func(w Writer) error {
			for range MaxRows - 2 {
				if err := w.Row(); err != nil {
					return err
				}
			}
			must(t, w.Row(Text("last")))
			return w.Row(Text("beyond"))
		}))
		return b.Sheet("About", []string{"by"}, func(Writer) error { return nil })
	}))
	archive, err := zip.NewReader(bytes.NewReader(content.Bytes()), int64(content.Len()))
	must(t, err)
	part, err := archive.Open("xl/worksheets/sheet1.xml")
	must(t, err)
	first, err := io.ReadAll(part)
	must(t, err)
	if end := string(first[len(first)-200:]); !strings.Contains(end, `"A1048576"`) || !strings.Contains(end, ">last<") {
		t.Errorf("the first sheet ends %s", end)
	}
	file, err := excelize.OpenReader(&content)
	must(t, err)
	rows, rowsErr := file.GetRows("订单 2")
	panes, panesErr := file.GetPanes("订单 2")
	must(t, rowsErr, panesErr, file.Close())
	if names := file.GetSheetList(); !slices.Equal(names, []string{"订单", "订单 2", "About"}) || !slices.Equal(slices.Concat(rows...), []string{"n", "beyond"}) || !panes.Freeze {
		t.Errorf("sheets %q; the second has %q and %+v", names, rows, panes)
	}
}
