// Package feed keeps a browser's events for readers who may be slow, and holds up nobody.
package feed

import (
	"sync"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/tabstate"
)

const maxEvents = 1000

// Event is something that happened in the browser.
type Event struct {
	Seq         int // counts from 1
	Type        string
	Tab, Opener transport.TabID
	URL         string
	Dialog      *tabstate.Dialog
	Download    *tabstate.Download
}

// Feed holds the latest events. The zero value is empty, and safe for concurrent use.
type Feed struct {
	mu     sync.Mutex
	events []Event
	last   int
	added  async.Signal
}

// Add numbers an event, and keeps it.
func (f *Feed) Add(e Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last++
	e.Seq, e.URL = f.last, budget.Clip(e.URL, tabstate.MaxURL)
	f.events = budget.Append(f.events, e, maxEvents)
	f.added.Raise()
}

// Last returns the number of the latest event.
func (f *Feed) Last() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.last
}

// Page is a run of events.
type Page struct {
	Events  []Event
	Last    int             // the number of the latest event
	Dropped int             // how many of those asked for are no longer held
	More    <-chan struct{} // closed at the next event
}

// After returns the events after the one numbered since.
func (f *Feed) After(since int) Page {
	f.mu.Lock()
	defer f.mu.Unlock()
	missed := f.last - min(max(since, 0), f.last)
	held := min(missed, len(f.events))
	return Page{append([]Event{}, f.events[len(f.events)-held:]...), f.last, missed - held, f.added.Next()}
}
