package phone_test

import (
	"testing"

	"shangmen/internal/base/phone"
)

func TestMaskHidesMobileNumbersAndNoOthers(t *testing.T) {
	for text, want := range map[string]string{
		"有事打13800001234。":                "有事打138********。",
		"+8613800001234,139-0000-1234 室": "+138********,139******** 室",
		"订单 2703050001380000123，¥138":    "订单 2703050001380000123，¥138",
	} {
		if got := phone.Mask(text); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}
