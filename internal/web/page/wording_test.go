package page

import (
	"testing"
	"time"

	"shangmen/internal/base/clock"
	"shangmen/internal/infra/locale"
)

func TestWordingUsesTheCitysDays(t *testing.T) {
	zone, err := time.LoadLocation(clock.DefaultZone)
	if err != nil {
		t.Fatal(err)
	}
	now := clock.At(time.Date(2027, 3, 5, 0, 30, 0, 0, zone)) // still the 4th in UTC
	zh, en := Wording{locale.Chinese, zone, now}, Wording{locale.English, zone, now}
	later := func(hours time.Duration) clock.Instant { return now.Add(hours * time.Hour) }
	for _, c := range []struct{ got, want string }{
		{zh.Moment(later(9)), "今天 09:30"},
		{en.Moment(later(-1)), "Yesterday 23:30"},
		{zh.Span(later(33), later(35)), "明天 09:30–11:30"},
		{en.Span(later(22), later(24)), "Today 22:30 – Tomorrow 00:30"},
		{en.Span(now, now), "Today 00:30"},
		{zh.Day(later(48)), "3月7日 周日"},
		{en.Day(later(-24 * 70)), "Fri 25 Dec 2026"},
		{en.Length(90), "1 hour 30 min"},
		{zh.Length(120), "2 小时"},
		{en.TimeLeft(47*60 + 59), "47 hours 59 min"},
		{zh.TimeLeft(220 * 60), "9 天"},
		{en.Sentences("One.", "Two.") + zh.Sentences("一。", "二。"), "One. Two.一。二。"},
		{zh.Labelled("验证码", "验证码不正确。") + zh.Labelled("验证码", "此项必填。"), "验证码不正确。验证码：此项必填。"},
		{en.Km(2.96), "3 km"},
		{zh.Km(0.44), "0.4 公里"},
		{Yuan(1990), "¥19.90"},
		{Yuan(-12000), "−¥120"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
