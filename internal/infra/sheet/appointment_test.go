package sheet

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
)

// diaryRows reads a date, a time, an end and a length on Friday 5 March 2027. A row that is refused gives the code.
func diaryRows(t *testing.T, content, name string) (rows []string) {
	t.Helper()
	zone := time.FixedZone("", 8*3600)
	options := Options{Zone: zone, Now: clock.At(time.Date(2027, 3, 5, 6, 0, 0, 0, zone))}
	columns := []Column{{Key: "date", Expected: true}, {Key: "time"}, {Key: "end"}, {Key: "length", Unit: Minutes}}
	_, err := Read(strings.NewReader(content), name, options, columns, func(r *Row) {
		a, length := r.Appointment("date", "time", "end"), r.Length("length")
		text := a.Midnight.Format(time.DateOnly)
		if a.Start != 0 {
			text = a.Start.In(zone).Format(clock.Layout)
		}
		if a.End != 0 {
			text += fmt.Sprint(" +", a.End.Sub(a.Start).Minutes())
		}
		for _, more := range []struct {
			has  bool
			word string
		}{{a.Yearless, " yearless"}, {a.Vague, " vague"}, {length != 0, fmt.Sprint(" for ", length)}} {
			if more.has {
				text += more.word
			}
		}
		rows = append(rows, text)
	})
	if refusal, refused := fault.From(err); refused {
		return []string{string(refusal.Code)}
	}
	must(t, err)
	return rows
}

func TestAppointmentsAsDiariesHaveThem(t *testing.T) {
	for cells, want := range map[string]string{
		"2027-03-06,9:00":     "2027-03-06 09:00",
		"2027/3/6 9:00-12:00": "2027-03-06 09:00 +180",
		",２０２７年３月６日（周六）上午９点":                "2027-03-06 09:00",
		"27年3月6日,下午两点半":                     "2027-03-06 14:30",
		"2027-03-06 00:00:00,9-12":          "2027-03-06 09:00 +180",
		"2027-03-06,下午2点-5点":                "2027-03-06 14:00 +180",
		"2027-03-06,2-5pm":                  "2027-03-06 14:00 +180",
		"2027-03-06,9-1pm":                  "2027-03-06 09:00 +240",
		"2027-03-06,11:00～1:00":             "2027-03-06 11:00 +120",
		"2027-03-06,上午9点到12点":               "2027-03-06 09:00 +180",
		"2027-03-06,上午9点-上午12点":             "2027-03-06 09:00 +180",
		"2027-03-06,中午1点左右":                 "2027-03-06 13:00",
		"2027-03-06,22:00-02:00":            "2027-03-06 22:00 +240",
		"2027-03-06,18:00-08:00":            "2027-03-06 18:00 +840",
		"2027-03-06,20:00,09:00":            "2027-03-06 20:00 +780",
		"2027-03-06,晚上7点-8点":                "2027-03-06 19:00 +60",
		"2027-03-06,晚上8点-12点":               "2027-03-06 20:00 +240",
		"2027-03-06,晚上8点-12点半":              "2027-03-06 20:00 +270",
		"2027-03-01（已完成）,9:00":              "2027-03-01",
		"2027-03-06,凌晨12点半":                 "2027-03-06 00:30",
		"2027-03-06,凌晨2点":                   "2027-03-06 02:00",
		"2027-03-06 下午,2:00":                "2027-03-06 14:00",
		"2027-03-06,9:00,11:30":             "2027-03-06 09:00 +150",
		",2027-03-06 9:00,2027-03-06 11:00": "2027-03-06 09:00 +120",
		"2027-03-06,2027-03-06 09:00":       "2027-03-06 09:00",
		"2027-03-06T01:00:00Z":              "2027-03-06 09:00",
		"Sat 6 Mar 2027 9:00 AM":            "2027-03-06 09:00",
		"3月6日 周六,上午":                        "2027-03-06 09:00 +120 yearless vague",
		"3.15,9点":                           "2027-03-15 09:00 yearless",
		"12/30,9点":                          "2026-12-30 09:00 yearless",
		"2027-03-01,看情况":                    "2027-03-01",
		"2027-03-06,9:00,,3":                "2027-03-06 09:00 for 180",
		"2027-03-06,9:00,,两个半小时":            "2027-03-06 09:00 for 150",
		"2027-03-06,9:00,,1:30":             "2027-03-06 09:00 for 90",
		"2027-03-06,9:00,,2.5h":             "2027-03-06 09:00 for 150",
		"2027-03-06,9:00,,90":               "2027-03-06 09:00 for 90",

		"2027-03-06,2:00":             "cell_small_hours",
		"2027-03-06,2-5":              "cell_small_hours",
		"2027-03-06,14:00-13:00":      "cell_not_span",
		"2027-03-06,9:00-次日8:00":      "cell_not_span",
		"2027-03-06,9:00,,半天":         "cell_not_length",
		"2027-03-06,3.15":             "cell_not_span",
		"2027-03-06,9.30":             "cell_not_span",
		"2027-03-06,全天":               "cell_not_span",
		"2027-03-06":                  "cell_no_time_of_day",
		"2027-03-06 00:00":            "cell_no_time_of_day",
		"3月6日改3月8日,9:00":              "cell_not_day",
		"3月3日改3月8日,9:00":              "cell_not_day",
		"3月6日-8日,9:00":                "cell_not_day",
		"3月6日、7日,9:00":                "cell_not_day",
		"2027-03-06（取消）,9:00":         "cell_not_day",
		"9月6日,9:00":                   "cell_no_year",
		"3.1,9:00":                    "cell_lost_zero",
		"2月30日,9:00":                  "cell_not_day",
		"明天,9:00":                     "cell_not_day",
		"3/6/27,9:00":                 "cell_ambiguous_date",
		"46452,9:00":                  "cell_day_count",
		"2027-03-06 周五,9:00":          "cell_wrong_weekday",
		"2027-03-06,2027-03-07 09:00": "cell_two_times",
		"2027-03-06 10:00,9:00":       "cell_two_times",
		"2027-03-06,9-12,13:00":       "cell_two_times",
		"2027-03-06,9:00,,14":         "cell_not_length",
	} {
		if got := diaryRows(t, "date,time,end,length\n"+cells+"\n", "diary.csv"); len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %q, want %q", cells, got, want)
		}
	}
}

func TestAppointmentsStoredAsNumbers(t *testing.T) {
	file := excelize.NewFile()
	must(t,
		file.SetSheetRow("Sheet1", "A1", &[]any{"date", "time", "end", "length"}),
		file.SetSheetRow("Sheet1", "A2", &[]any{46452, 0.375, 0.5, 2.5}),
		file.SetSheetRow("Sheet1", "A3", &[]any{46452 + 14.0/24, nil, nil, 1.5 / 24}),
		file.SetSheetRow("Sheet1", "A4", &[]any{3.1, 9}),
	)
	for cell, format := range map[string]string{"A2": `m"月"d"日"`, "B2": "h:mm", "C2": "h:mm", "A3": "yyyy-mm-dd hh:mm", "D3": "h:mm", "A4": "0.00"} {
		display(t, file, cell, format)
	}
	want := "2027-03-06 09:00 +180 for 150|2027-03-06 14:00 for 90|2027-03-10 09:00 yearless"
	if got := strings.Join(diaryRows(t, save(t, file), "diary.xlsx"), "|"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
