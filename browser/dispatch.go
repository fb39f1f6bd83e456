package browser

import (
	"context"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/session"
)

// handle gets every event, in order. It must not wait for the browser.
func (b *Browser) handle(event transport.Event) {
	b.owners.Follow(event)
	if b.leases.Deliver(event) {
		return
	}
	events, sites := &b.host.Events, &b.host.Sites
	if !sites.AreSet() {
		b.taps.Deliver(event)
	}
	switch e := event.(type) {
	case transport.Message:
		if t := b.lookup(e.Tab); t != nil {
			t.filter.Handle(e)
		}
	case transport.Opened:
		events.Add(feed.Event{Type: "opened", Tab: e.Tab, URL: e.URL, Opener: e.Opener})
		if e.Opener != 0 {
			b.openers.Store(e.Tab, e.Opener)
		}
		if opener := b.lookup(e.Opener); opener != nil && !b.Leased(e.Opener) {
			e.URL = sites.Shown(e.URL)
			opener.conn.Opened(e)
		}
		if e.Held {
			b.resume(e)
		}
	case transport.Navigated:
		events.Add(feed.Event{Type: "navigated", Tab: e.Tab, URL: e.URL})
		if t := b.lookup(e.Tab); t != nil && sites.Blocks(e.URL) && t.conn.State.Status().Attached {
			t.filter.Withdraw()
		}
	case transport.Closed:
		b.closed(e.Tab)
	case transport.Detached:
		if t := b.lookup(e.Tab); t != nil {
			t.conn.Detached(session.ErrDetached)
		}
	case transport.Paused:
		b.setPaused(e.Paused)
	case transport.Downloaded:
		for _, t := range b.known() {
			if sites.Blocks(e.URL) || t.conn.Downloaded(e) {
				break
			}
		}
	case transport.Ended:
		b.host.Tasks.Stop(session.ErrBrowserGone)
		for _, t := range b.known() {
			t.conn.Detached(session.ErrBrowserGone)
		}
	}
}

// resume lets a popup load. One that an action has opened is attached first, so that its log has all its requests.
func (b *Browser) resume(popup transport.Opened) {
	var t *Tab
	if opener := b.lookup(popup.Opener); opener != nil && opener.conn.State.Status().Attributed {
		t = b.adopt(popup.Tab)
	}
	b.host.Tasks.Go(func() {
		ctx, cancel := b.host.Tasks.Cleanup()
		defer cancel()
		if t != nil {
			attaching, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			_ = t.conn.Attach(attaching) // the popup must load all the same
		}
		_ = b.link.Do(ctx, popup.Tab, transport.Resume) // it may have closed
	})
}

func (b *Browser) closed(id TabID) {
	b.openers.Delete(id)
	b.mu.Lock()
	t := b.tabs[id]
	delete(b.tabs, id)
	b.mu.Unlock()
	b.host.Events.Add(feed.Event{Type: "closed", Tab: id})
	if t != nil {
		t.conn.Closed()
		b.host.Tasks.Go(t.free)
	}
}

func (b *Browser) setPaused(paused bool) {
	b.paused.Store(paused)
	if !paused {
		b.host.Events.Add(feed.Event{Type: "resumed"})
		return
	}
	b.host.Events.Add(feed.Event{Type: "paused"})
	for _, t := range b.known() {
		t.conn.Detached(session.ErrPaused)
	}
}

// maintain does what no call prompts: it follows the site lists, and releases idle tabs.
func (b *Browser) maintain(releaseAfter time.Duration) {
	period := time.Second
	if releaseAfter > 0 {
		period = min(period, max(releaseAfter/4, time.Millisecond))
	}
	for async.Sleep(b.host.Tasks.Context(), period) == nil {
		_ = b.host.Sites.Load() // the next caller is told
		b.dismissOutsiders()
		for _, t := range b.known() {
			if releaseAfter > 0 {
				t.conn.ReleaseIfIdle(releaseAfter, func() bool { return t.overrides.Any() || b.taps.Follow(t.ID()) })
			}
		}
	}
}
