package cache

import (
	"context"
	"errors"
	"hash/maphash"
	"strings"
	"testing"
	"time"
)

func upper(_ context.Context, key string) (string, error) { return strings.ToUpper(key), nil }

func TestKeyIsNeverAnsweredWithAnotherOfTheSameHash(t *testing.T) {
	c := New[string, string](10, time.Hour, nil)
	c.store.Set(maphash.Comparable(seed, "mine"), &entry[string, string]{"theirs", "THEIRS"})
	if value, known := c.Get("mine"); known {
		t.Errorf("got %q", value)
	}
	if value, err := c.Load(t.Context(), "mine", upper); value != "MINE" || err != nil {
		t.Errorf("loaded %q, %v", value, err)
	}
}

func TestOnlyWhatLoadedWellIsKeptUntilForgotten(t *testing.T) {
	c, broken := New[string, string](10, time.Hour, nil), errors.New("broken")
	fail := func(context.Context, string) (string, error) { return "half", broken }
	if _, err := c.Load(t.Context(), "key", fail); !errors.Is(err, broken) {
		t.Fatalf("the first load gave %v", err)
	}
	for _, load := range []func(context.Context, string) (string, error){upper, fail} {
		if value, err := c.Load(t.Context(), "key", load); value != "KEY" || err != nil {
			t.Errorf("loaded %q, %v", value, err)
		}
	}
	c.Forget("key")
	if value, known := c.Get("key"); known {
		t.Errorf("still held %q", value)
	}
}
