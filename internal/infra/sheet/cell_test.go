package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/fault"
)

// readCell reads the only cell of a table, under the header "v" followed by rest.
func readCell[T any](rest, cell string, zone *time.Location, get func(*Row) T) (got T, err error) {
	content := "v" + rest + "\n\"" + cell + "\"\n"
	columns := []Column{{Key: "v", Required: true}}
	_, err = Read(strings.NewReader(content), "a.csv", Options{Zone: zone}, columns, func(r *Row) { got = get(r) })
	return got, err
}

func readInstant(r *Row) clock.Instant { return r.Time("v") }

func TestTimeSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2027-03-05 09:30": {
			"2027-03-05 09:30", "2027/3/5 9:30:00", "2027.3.5  9:30", "2027年3月5日 9:30", "2027年03月05日9时30分", "2027年3月5号 周五 上午9点半",
			"２０２７－０３－０５　０９：３０", "2027-03-05T09:30", "2027-03-05T09:30:00.000+08:00", "2027-03-05T01:30:00Z", "2027-03-04T20:30-05:00",
			"2027-03-05 09:30:00+08", "2027-03-05 01:30 UTC", "20270305 0930", "20270305093000", "5 Mar 2027 09:30", "March 5, 2027 9:30 am",
		},
		"2027-03-15 14:00": {"15/03/2027 14:00", "3/15/2027 2:00 PM", "2027/3/15 下午2:00:00", "2027年3月15日14点"},
		"2027-03-05 00:00": {"2027-03-04 24:00", "2027-03-05 12:00 AM", "2027-03-04 晚上12点", "2027/3/5 上午 12:00:00"},
		"2027-03-05 12:00": {"2027-03-05 12:00 PM", "2027年3月5日 上午12点"},
	} {
		moment, _ := time.ParseInLocation(clock.Layout, want, beijing)
		for _, spelling := range spellings {
			if got, err := readCell("", spelling, beijing, readInstant); err != nil || got != clock.At(moment) {
				t.Errorf("%s: got %v, %v", spelling, got.In(beijing), err)
			}
		}
	}
	if got, err := readCell(" (UTC)", "2027-03-05 01:30", beijing, readInstant); err != nil || got.In(beijing).Hour() != 9 {
		t.Errorf("under a UTC header: got %v, %v", got.In(beijing), err)
	}
}

func TestDoubtfulTimesAreRefused(t *testing.T) {
	newYork, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for want, spellings := range map[error][]string{
		ErrAmbiguousDate: {"03/05/2027 09:30", "27-03-05 09:30"},
		ErrNoTimeOfDay:   {"2027-03-05", "2027年3月5日", "20270305"},
		ErrDayCount:      {"46451.39583"},
		ErrYear:          {"1999-12-31 09:30", "2207-03-05 09:30"},
		ErrNotTime: {
			"soon", "09:30", "2027-02-30 09:30", "2027-13-01 09:30", "2027-03-05 25:00", "2027-03-05 09:60", "2027-03-05 9", "5 Foo 2027 09:30",
			"2027-03-05 09:00-11:00", "5 Oct 2027 09:00-11:00", "2027-03-05 09:00:00-11:00:00", "2027-03-14 02:30", // clocks skip this one
		},
	} {
		for _, spelling := range spellings {
			if got, err := readCell("", spelling, newYork, readInstant); !errors.Is(err, want) || got != 0 {
				t.Errorf("%s: got %v, %v; want %v", spelling, got, err, want)
			}
		}
	}
}

func TestNumberSpellings(t *testing.T) {
	rating := func(r *Row) float64 { return r.Float("v", -5, 5) }
	count := func(r *Row) float64 { return float64(r.Int("v", 1, 1440)) }
	for _, c := range []struct {
		cell string
		get  func(*Row) float64
		want float64
		err  error
	}{
		{"4.5", rating, 4.5, nil}, {"4,5", rating, 4.5, nil}, {"4,999", rating, 4.999, nil}, {"４．５", rating, 4.5, nil},
		{"−1", rating, -1, nil}, {"+.5", rating, 0.5, nil}, {"4.5E+00", rating, 4.5, nil},
		{"1,440", count, 1440, nil}, {"1 200", count, 1200, nil}, {"90.0", count, 90, nil}, {"89.99999999999", count, 90, nil},
		{"1,000", count, 0, ErrAmbiguousNumber}, {"1.5", count, 0, ErrNotWhole}, {"1e30", count, 0, fault.ErrOutOfRange},
		{"5.1", rating, 0, fault.ErrOutOfRange}, {"98%", rating, 0, ErrNotNumber}, {"NaN", rating, 0, ErrNotNumber},
		{"0x1", rating, 0, ErrNotNumber}, {"1.2.3", rating, 0, ErrNotNumber}, {"1 2", count, 0, ErrNotNumber}, {"3km", rating, 0, ErrNotNumber},
	} {
		if got, err := readCell("", c.cell, nil, c.get); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %v, %v; want %v, %v", c.cell, got, err, c.want, c.err)
		}
	}
	if _, err := readAll("id;minutes\n1;1.000\n", "a.csv", ""); !errors.Is(err, ErrAmbiguousNumber) {
		t.Errorf("a point among semicolons: got %v", err)
	}
}

func TestHoursSpellings(t *testing.T) {
	for cell, want := range map[string]string{
		"08:00-18:00": "480 1080", "8:00 ～ 18：00": "480 1080", "8-18": "480 1080", "8点至18点": "480 1080", "8am to 6pm": "480 1080",
		"22:00-次日06:30": "1320 390", "08:00-24:00": "480 0", "00:00-24:00": "0 0", "全天": "0 0",
		"22:00-6:00": "1320 360", "17:00-8:00": "1020 480", "上午8点-上午12点": "480 720", "1:00-5:00 PM": "780 1020", "9:00-5:00 PM": "540 1020",
		"9-5": "", "8:30-5:30": "", "下午1点-5点": "", "08:00": "", "08:00-25:00": "", "08:00-12:00,14:00-18:00": "",
	} {
		got, err := readCell("", cell, nil, func(r *Row) string { return fmt.Sprint(r.Hours("v")) })
		if want == "" && !errors.Is(err, ErrNotHours) || want != "" && (err != nil || got != want) {
			t.Errorf("%s: got %s, %v", cell, got, err)
		}
	}
}

func TestLists(t *testing.T) {
	list := func(r *Row) []string { return r.List("v", 3, 10) }
	if got, err := readCell("", "保洁、 deep clean |保洁，水/电|", nil, list); err != nil || !slices.Equal(got, []string{"保洁", "deep clean", "水/电"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := readCell("", "a|b|c|d", nil, list); !errors.Is(err, ErrTooManyItems) {
		t.Errorf("got %v", err)
	}
}

func TestAnIDWithAnExponentIsReadOnlyIfEveryDigitIsThere(t *testing.T) {
	for cell, want := range map[string]string{"1.3905710001E+10": "13905710001", "1.390571E+10": "", "1.10101199003077000E+17": ""} {
		got, err := readCell("", cell, nil, func(r *Row) string { return r.ID("v", 64) })
		if got != want || errors.Is(err, ErrRoundedID) != (want == "") {
			t.Errorf("%s: got %q, %v", cell, got, err)
		}
	}
}
