package browser

import (
	"strings"
	"time"

	"github.com/espai/espai/internal/protocol"
)

const (
	// castSide bounds the frames of the screencast that keeps a tab drawing. They are never
	// looked at, but a view so thin that it scales to nothing gives none, and the tab stalls.
	castSide = 128
	// slowCall is how long a call takes before it is taken to be waiting for the page's frames or timers.
	slowCall = 300 * time.Millisecond
)

// keepAwake wakes the tab until some time after done is called. The page is told that it is
// visible and focused, and may mark its messages as read, so a read must not call this.
func (t *Tab) keepAwake() (done func()) {
	t.update(func() { t.wakers++ })
	t.wake()
	return func() {
		t.update(func() {
			if t.wakers--; t.wakers == 0 && t.awake {
				t.sleep = rearm(t.sleep, t.browser.sleepAfter, t.fallAsleep)
			}
		})
	}
}

// wakeIfSlow is keepAwake for a call that may be a mere read, or may wait for a page that stands
// still while it is hidden. It wakes only a tab that espai has acted on, and only once the call is slow.
func (t *Tab) wakeIfSlow() (done func()) {
	if !get(t, func() bool { return t.actedOn }) {
		return func() {}
	}
	woken := make(chan func(), 1)
	timer := time.AfterFunc(slowCall, func() { woken <- t.keepAwake() })
	return func() {
		if !timer.Stop() {
			(<-woken)()
		}
	}
}

// wakeFor wakes the tab as far as a protocol command needs it.
func (t *Tab) wakeFor(method string) (done func()) {
	if strings.HasPrefix(method, "Input.") || method == "Page.captureScreenshot" || method == "Page.startScreencast" {
		return t.keepAwake()
	}
	return t.wakeIfSlow()
}

// wake makes a tab in the background behave as one in front. Without both of
// these, a headed browser acknowledges its input and drops it, and draws no frames.
func (t *Tab) wake() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awake || !t.attached {
		return
	}
	t.awake = true
	t.root.post("Emulation.setFocusEmulationEnabled", protocol.Params{"enabled": true})
	t.cast(castSide)
}

func (t *Tab) cast(side int) {
	t.root.post("Page.startScreencast", protocol.Params{
		"format": "jpeg", "quality": 0, "maxWidth": side, "maxHeight": side, "everyNthFrame": 1_000_000,
	})
}

// recast changes the bound of the screencast, if there is one.
func (t *Tab) recast(side int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awake {
		t.root.post("Page.stopScreencast", nil)
		t.cast(side)
	}
}

// fallAsleep lets the page see again that it is hidden.
func (t *Tab) fallAsleep() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.awake || t.wakers > 0 {
		return
	}
	t.awake = false
	t.root.post("Page.stopScreencast", nil)
	t.root.post("Emulation.setFocusEmulationEnabled", protocol.Params{"enabled": false})
}
