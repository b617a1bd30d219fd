package fault

import (
	"errors"
	"fmt"
	"math"
	"testing"
)

func TestRefusalNamesItsFieldAndSurvivesWrapping(t *testing.T) {
	err := fmt.Errorf("placing: %w", CheckRange("quantity", 0, 1, 9))
	refusal, ok := From(err)
	if !ok || !errors.Is(err, ErrOutOfRange) || refusal.Error() != "quantity: Give a value from 1 to 9." {
		t.Errorf("got %v", err)
	}
	if ErrOutOfRange.Field != "" || ErrOutOfRange.Params != nil {
		t.Error("the shared definition was changed")
	}
}

func TestAClauseIsLeftOutWhileItsParameterIsEmpty(t *testing.T) {
	full := &Error{Template: "Full.{{if .times}} Try {{.times}}.{{end}} Sorry."}
	for refusal, want := range map[*Error]string{full: "Full. Sorry.", full.With("times", ""): "Full. Sorry.", full.With("times", "9"): "Full. Try 9. Sorry."} {
		if got := refusal.Message(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestChecks(t *testing.T) {
	for name, c := range map[string]struct{ got, want error }{
		"counts characters": {CheckText("f", "保洁", 2), nil},
		"too long":          {CheckText("f", "保洁员", 2), ErrTooLong},
		"NUL":               {CheckText("f", "a\x00", 9), ErrNotText},
		"bad UTF-8":         {CheckText("f", "\xff", 9), ErrNotText},
		"blank":             {RequireText("f", " \t", 9), ErrRequired},
		"NaN":               {CheckRange("f", math.NaN(), 0, 1), ErrOutOfRange},
		"choice":            {CheckChoice("f", "c", "a", "b"), ErrNotAChoice},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
