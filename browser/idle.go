package browser

import (
	"context"
	"sync"
	"time"

	"github.com/espai/espai/browser/transport"
)

// idleness is how long a tab has been left alone.
type idleness struct {
	mu    sync.Mutex // held while the tab is released, so that no call begins in the session that ends
	since time.Time
}

func (i *idleness) end() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.since = time.Now()
}

// tend does what no call prompts: it follows the site lists, and releases idle tabs.
func (b *Browser) tend(releaseAfter time.Duration) {
	period := time.Second
	if releaseAfter > 0 {
		period = min(period, max(releaseAfter/4, time.Millisecond))
	}
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-b.life.Done():
			return
		case <-ticker.C:
		}
		_ = b.loadSites() // the next caller is told
		b.dismissOutsiders()
		for _, t := range b.known() {
			if releaseAfter > 0 {
				t.releaseIfIdle(releaseAfter)
			}
		}
	}
}

func (t *Tab) releaseIfIdle(after time.Duration) {
	t.idle.mu.Lock()
	defer t.idle.mu.Unlock()
	if !get(t, func() bool { return t.attached }) || t.inUse() {
		t.idle.since = time.Now()
	}
	if time.Since(t.idle.since) < after {
		return
	}
	ctx, cancel := context.WithTimeout(t.browser.life, DefaultPatience)
	defer cancel()
	if t.browser.transport.Do(ctx, t.id, transport.Detach) == nil {
		t.detached(errReleased)
	}
}

// inUse reports whether anyone would miss the debugger session. No later one could answer an open dialog.
func (t *Tab) inUse() bool {
	return t.Overrides().Any() || t.browser.taps.follow(t.id) || t.root.hasSubscribers() ||
		get(t, func() bool { return len(t.calls) > 0 || t.dialog != nil })
}
