package browser

import (
	"context"
	"sync"

	"github.com/espai/espai/internal/budget"
)

const (
	maxEvents   = 1000
	maxEventURL = 2000
)

// Event is something that happened in the browser.
type Event struct {
	Seq int `json:"seq"` // counts from 1
	// Type is opened, navigated, closed, paused or resumed, or for a tab that
	// espai is attached to, dialog, download or crashed.
	Type     string    `json:"type"`
	Tab      TabID     `json:"tab,omitzero"`
	URL      string    `json:"url,omitzero"`
	Blocked  bool      `json:"blocked,omitzero"` // it concerns a blocked site, and so has no URL
	Opener   TabID     `json:"opener,omitzero"`
	Dialog   *Dialog   `json:"dialog,omitzero"`
	Download *Download `json:"download,omitzero"`
}

// Events is a run of events.
type Events struct {
	Events  []Event `json:"events"`
	Next    int     `json:"next"`    // the since for the next call
	Dropped int     `json:"dropped"` // events after since that are no longer held
}

// Events returns the events after the one numbered since, of the last 1,000. If
// there are none it waits for one, and returns none once ctx has ended.
func (b *Browser) Events(ctx context.Context, since int) (*Events, error) {
	for {
		events, more := b.events.after(since)
		if err := b.loadSites(); err != nil {
			return nil, err
		}
		for i, e := range events.Events {
			if b.sites.blocks(e.URL) || e.Download != nil && b.sites.blocks(e.Download.URL) {
				events.Events[i] = Event{Seq: e.Seq, Type: e.Type, Tab: e.Tab, Opener: e.Opener, Blocked: true}
			}
		}
		if len(events.Events) > 0 {
			return events, nil
		}
		since = events.Next
		select {
		case <-more:
		case <-ctx.Done():
			return events, nil
		case <-b.life.Done():
			return nil, errBrowserGone
		}
	}
}

// feed holds the latest events.
type feed struct {
	mu     sync.Mutex
	events []Event
	last   int
	added  signal
}

func (f *feed) add(e Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last++
	e.Seq, e.URL = f.last, budget.Clip(e.URL, maxEventURL)
	f.events = appendBounded(f.events, e, maxEvents)
	f.added.raise()
}

func (f *feed) after(since int) (*Events, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	missed := f.last - min(max(since, 0), f.last)
	held := min(missed, len(f.events))
	events := append([]Event{}, f.events[len(f.events)-held:]...)
	return &Events{Events: events, Next: f.last, Dropped: missed - held}, f.added.next()
}

func appendBounded[T any](list []T, item T, limit int) []T {
	return append(list[max(0, len(list)+1-limit):], item)
}

// signal wakes those who wait for a change. Its owner's lock guards it.
type signal struct{ waiting chan struct{} }

func (s *signal) next() <-chan struct{} {
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

func (s *signal) raise() {
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}
