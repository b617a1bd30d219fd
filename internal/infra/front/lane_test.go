package front

import (
	"testing"
	"time"
)

func TestOneBriefStallIsNotOverloadButSlowWorkIs(t *testing.T) {
	const turns, crowd = 64, 1000
	l := newLane(turns)
	rounds := func(n int, length time.Duration) {
		for range n * turns {
			l.learn(length)
		}
	}
	rounds(20, time.Millisecond)
	if rounds(1, 300*time.Millisecond); l.hopeless(crowd) {
		t.Error("a crowd is refused after one stall")
	}
	if rounds(3, 300*time.Millisecond); !l.hopeless(crowd) {
		t.Error("a crowd is let in behind five seconds of work")
	}
	rounds(16, longestWait)
	if rounds(4, time.Millisecond); l.hopeless(crowd) {
		t.Error("a crowd is refused long after the queue has gone")
	}
}
