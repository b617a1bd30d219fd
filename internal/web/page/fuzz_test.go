package page

import (
	"bytes"
	"io"
	"mime/multipart"
	"testing"
	"testing/iotest"
	"time"

	"shangmen/internal/infra/spool"
)

func FuzzFormTimes(f *testing.F) {
	for _, seed := range []string{"2027-03-05T09:30", "2027-02-30T09:30", " 9:30 ", "24:00", "0000-01-01T00:00", "9999-12-31T23:59"} {
		f.Add(seed)
	}
	zone := time.FixedZone("", 8*3600)
	f.Fuzz(func(t *testing.T, typed string) {
		var wall, moment Form
		wall.Set("at", typed)
		if minute := wall.WallTime("at"); minute < 0 || minute >= 1440 {
			t.Fatalf("got minute %d", minute)
		}
		moment.Set("at", typed)
		at := moment.Instant("at", zone)
		if moment.Err() != nil {
			return
		}
		if moment.Set("at", at.In(zone).Format(LocalTime)); moment.Instant("at", zone) != at || moment.Err() != nil {
			t.Fatalf("%v is not read back", at.In(zone))
		}
	})
}

func FuzzMultipart(f *testing.F) {
	f.Add("备注\r\n", []byte("\x89PNG\r\n--"), uint16(0))
	f.Add("", []byte{}, uint16(20))
	f.Fuzz(func(t *testing.T, text string, content []byte, lost uint16) {
		var body bytes.Buffer
		sent := multipart.NewWriter(&body)
		for _, name := range []string{"a.png", "b.png"} {
			file, _ := sent.CreateFormFile("photos", name)
			_, _ = file.Write(append([]byte(name), content...))
		}
		_, _ = sent.WriteField("note", text), sent.Close()
		disk, err := spool.New()
		if err != nil {
			t.Fatal(err)
		}
		defer disk.Close()
		var form Form
		arrived := io.LimitReader(&body, int64(body.Len()-int(lost)))
		if lost > 0 {
			arrived = io.MultiReader(arrived, iotest.ErrReader(io.ErrUnexpectedEOF))
		}
		if err := form.readParts(multipart.NewReader(arrived, sent.Boundary()), disk); err != nil {
			if lost == 0 && len(text) < maxFormKB<<9 {
				t.Fatal(err)
			}
			return
		}
		// A form that is taken is whole.
		if len(form.files["photos"]) != 2 || !form.values.Has("note") || form.Secret("note") != text {
			t.Fatalf("got %v and %v", form.files, form.values)
		}
		for _, file := range form.files["photos"] {
			if got, err := io.ReadAll(file.Open()); err != nil || string(got) != file.Name+string(content) {
				t.Fatalf("%s holds %q, %v", file.Name, got, err)
			}
		}
	})
}
