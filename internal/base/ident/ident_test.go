package ident

import (
	"testing"

	"pgregory.net/rapid"
)

func TestNumbers(t *testing.T) {
	// The valid ones are the examples of GB 11643 and GB 32100.
	for typed, want := range map[string]bool{
		"11010519491231002X": true, "110105 19491231 002x": true, "１１０１０５１９４９１２３１００２ｘ": true,
		"110105194912310021": false, "110105194902310026": false, "110105491231002": false, "": false,
	} {
		if got := isResidentID(Bare(typed)); got != want {
			t.Errorf("%q as an identity number is %v", typed, got)
		}
	}
	for typed, want := range map[string]bool{"91350100M000100Y43": true, "91350100m000100y43": true, "91350100M000100Y44": false, "91350100MOOO100Y43": false} {
		if got := isCreditCode(Bare(typed)); got != want {
			t.Errorf("%q as a credit code is %v", typed, got)
		}
	}
}

func TestOneWrongCharacterIsAlwaysCaught(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for number, valid := range map[string]func(string) bool{"11010519491231002X": isResidentID, "91350100M000100Y43": isCreditCode} {
			typed := []byte(number)
			typed[rapid.IntRange(0, 17).Draw(t, "at")] = rapid.SampledFrom([]byte(creditAlphabet)).Draw(t, "character")
			if valid(string(typed)) != (string(typed) == number) {
				t.Fatalf("%s is misjudged", typed)
			}
		}
	})
}
