package story_test

import (
	"slices"
	"strings"
	"testing"

	"shangmen/internal/base/clock"
	"shangmen/internal/base/id"
	"shangmen/internal/domain/order"
	"shangmen/internal/engine/fit"
	"shangmen/internal/infra/locale"
	"shangmen/internal/workflow/dispatch"
	"shangmen/internal/workflow/dispatch/story"
)

func TestTheStorySaysWhyAProviderWonOrLostAJob(t *testing.T) {
	won := func(trail dispatch.Trail) dispatch.Explanation {
		return dispatch.Explanation{Decisions: []dispatch.Decision{{Via: order.ViaAuto, Outcome: dispatch.Given, ProviderID: 1, Trail: trail}}}
	}
	lost := func(cause order.Cause, note string) dispatch.Explanation {
		return dispatch.Explanation{Steps: []dispatch.Step{{Kind: dispatch.Pulled, Note: note, Detail: dispatch.StepDetail{From: 1, Cause: cause}}}}
	}
	for want, e := range map[string]dispatch.Explanation{
		"chose Ann. Ann was asked for":           won(dispatch.Trail{Wanted: true}),
		"Time had been held with Ann":            won(dispatch.Trail{Held: true}),
		"Bo was passed over: that time is held":  won(dispatch.Trail{Refused: []dispatch.Refusal{{Provider: 2, Reason: fit.KeepsHold}}}),
		"Ann gave the job back. Reason: Unwell.": lost(order.GivenBack, "unwell"),
		"Reason: Another reason (“a: b”).":       lost(order.GivenBack, "other: a: b"),
		"Ann, who has time off":                  lost(order.OnLeave, ""),
		"Ann, whose account was frozen":          lost(order.Frozen, ""),
		"the customer asked for someone else":    lost(order.Blocked, ""),
		"restored from a backup":                 {Steps: []dispatch.Step{{Kind: dispatch.Held}}},
		"not free at the new time":               lost(order.Moved, ""),
	} {
		e.Names = map[id.Provider]string{1: "Ann", 2: "Bo"}
		entry := story.Teller{Language: locale.English, Moment: func(clock.Instant) string { return "" }}.Tell(e)[0]
		if got := strings.Join(slices.Insert(entry.Reasoning, 0, entry.Text), " "); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
