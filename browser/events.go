package browser

import (
	"context"

	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/session"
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
		page := b.host.Events.After(since)
		if err := b.host.Sites.Load(); err != nil {
			return nil, err
		}
		events := &Events{Events: make([]Event, len(page.Events)), Next: page.Last, Dropped: page.Dropped}
		for i, e := range page.Events {
			events.Events[i] = b.eventOf(e)
		}
		if len(events.Events) > 0 {
			return events, nil
		}
		since = page.Last
		select {
		case <-page.More:
		case <-ctx.Done():
			return events, nil
		case <-b.Done():
			return nil, session.ErrBrowserGone
		}
	}
}

func (b *Browser) eventOf(e feed.Event) Event {
	event := Event{Seq: e.Seq, Type: e.Type, Tab: e.Tab, Opener: e.Opener}
	if event.Blocked = b.host.Sites.Blocks(e.URL) || e.Download != nil && b.host.Sites.Blocks(e.Download.URL); !event.Blocked {
		event.URL, event.Dialog, event.Download = e.URL, (*Dialog)(e.Dialog), (*Download)(e.Download)
	}
	return event
}
