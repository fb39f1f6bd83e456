package transporttest

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/espai/espai/browser/transport"
)

// Recorder keeps a transport's events for a test to wait on.
type Recorder struct {
	mu      sync.Mutex
	events  []transport.Event
	next    int // the first event that Next has not passed
	arrived chan struct{}
}

// Record becomes the transport's listener.
func Record(tr transport.Transport) *Recorder {
	r := &Recorder{arrived: make(chan struct{}, 1)}
	tr.Listen(func(event transport.Event) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.events = append(r.events, event)
		select {
		case r.arrived <- struct{}{}:
		default:
		}
	})
	return r
}

// Events returns every event so far.
func (r *Recorder) Events() []transport.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.events)
}

// Next waits for a matching event that is later than the one it last returned.
// It fails the test if none comes within a minute.
func Next[E transport.Event](t *testing.T, r *Recorder, matches func(E) bool) E {
	t.Helper()
	expired := time.After(timeout)
	for {
		for _, event := range r.Events()[r.next:] {
			r.next++
			if e, ok := event.(E); ok && matches(e) {
				return e
			}
		}
		select {
		case <-r.arrived:
		case <-expired:
			t.Fatalf("no matching %T among %.2000s", *new(E), fmt.Sprintf("%+.60v", r.Events()))
		}
	}
}

// Want is Next for an event that is known in full.
func Want[E interface {
	transport.Event
	comparable
}](t *testing.T, r *Recorder, want E) {
	t.Helper()
	Next(t, r, func(e E) bool { return e == want })
}
