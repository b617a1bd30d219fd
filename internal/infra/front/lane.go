package front

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// A request joins the queue only if its turn is expected within fairWait, and leaves after longestWait.
	fairWait    = time.Second
	longestWait = 2 * time.Second
	// While turns are as brief as this, queueing would cost as much as they do, and every connection there is could be served within a second.
	briefTurn = 50 * time.Microsecond
	// The usual length rests on about leastSmoothing turns, or so many rounds of all the turns. One
	// brief stall holds up a whole round, and must not pass for overload.
	leastSmoothing, smoothingRounds = 64, 8
)

// lane hands out a number of turns, first come first served.
type lane struct {
	turns  chan struct{}
	queued atomic.Int64
	// usual is the length of a turn, in nanoseconds.
	usual atomic.Int64
}

func newLane(turns int) *lane { return &lane{turns: make(chan struct{}, turns)} }

func (l *lane) try() bool {
	select {
	case l.turns <- struct{}{}:
		return true
	default:
		return false
	}
}

func (l *lane) await(ctx context.Context) bool {
	if l.try() {
		// Work that never blocks would have its rivals queue in Go's scheduler, where nobody
		// can count or refuse them. Yielding brings them here.
		if time.Duration(l.usual.Load()) > briefTurn {
			runtime.Gosched()
		}
		return true
	}
	ahead := l.queued.Add(1) - 1
	defer l.queued.Add(-1)
	if l.hopeless(ahead) {
		return false
	}
	patience := time.NewTimer(longestWait)
	defer patience.Stop()
	select {
	case l.turns <- struct{}{}:
		return true
	case <-patience.C:
		l.learn(longestWait) // turns that never end teach nothing by themselves
		return false
	case <-ctx.Done():
		return false
	}
}

func (l *lane) hopeless(ahead int64) bool {
	return time.Duration(ahead*l.usual.Load()/int64(cap(l.turns))) > fairWait
}

func (l *lane) giveBack() { <-l.turns }

// learn may lose a rival's update, which an average can spare.
func (l *lane) learn(turn time.Duration) {
	usual, smoothing := l.usual.Load(), max(leastSmoothing, smoothingRounds*cap(l.turns))
	if int64(turn) < usual && l.queued.Load() == 0 {
		smoothing = leastSmoothing // an overload that is over must not have the next crowd refused
	}
	l.usual.Store(usual + (int64(min(turn, longestWait))-usual)/int64(smoothing))
}
