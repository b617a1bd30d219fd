package staff

import (
	"testing"

	"shangmen/internal/infra/journal"
	"shangmen/internal/infra/locale"
)

func TestADetailIsWordedExceptForWhatWasTyped(t *testing.T) {
	for _, c := range []struct {
		action       journal.Action
		detail, want string
	}{
		{"order.place", "cash ¥50.00 after_service", "cash ¥50.00 After service"},
		{"order.place", "保洁 ¥50.00 美团", "保洁 ¥50.00 美团"},
		{"order.receive", "transfer ¥50.00 cash", "Bank transfer ¥50.00 cash"},
		{"order.cancel", "cash after_service", "cash after_service"},
		{"claim.confirm", "1234 wechat_code ¥50.00 → ¥50.00 ", "1234 WeChat code ¥50.00 → ¥50.00 "},
		{"pay.rate", "city → per_job ¥80.00", "The city's share → By the job ¥80.00"},
		{"pay.rate", "70% → hourly ¥40.00", "70% → By the hour ¥40.00"},
		{"series.begin", "保洁 weekly in_advance", "保洁 Every week In advance"},
		{"item.edit", "擦窗 ¥8.00/square_metre (5 min, ≥10)", "擦窗 ¥8.00/square metre (5 min, ≥10)"},
		{"setup.test", "sms sms_unavailable", "Aliyun SMS · Test failed"},
		{"export.start", "orders status=in_service phone=…", "Orders · Order status: In service · Phone: …"},
		{"import.workers", "added=3 changed=0 unchanged=1", "Added: 3 · Changed: 0 · Unchanged: 1"},
		{"import.service", "擦窗, unit=square_metre, listed=true", "擦窗 · Unit: square metre · Listed: Yes"},
		{"provider.add", "worker, radius_km=5, skills, accepting=true", "Worker · Radius (km): 5 · Skills · Accepting orders: Yes"},
		{"rule.create", "a=b: mode=grab handover=offer review", "a=b · Mode: Hall first · The engine's choice: Is sent an offer · Held for review: Yes"},
		{"city.configure", "mode: auto → manual; office_phone:  → 1", "Mode: Automatic → Manual\nThe office's phone:  → 1"},
	} {
		if got := wordDetail(locale.English, c.action, c.detail); got != c.want {
			t.Errorf("%s %q is worded %q, want %q", c.action, c.detail, got, c.want)
		}
	}
}
