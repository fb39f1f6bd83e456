package browser

import (
	"context"
	"time"

	"github.com/espai/espai/browser/transport"
)

// stepBack gives the user back the tab and the window that another tab has taken
// the place of, as a popup and a leave-page dialog do. It needs t.mu.
func (t *Tab) stepBack(intruder TabID) {
	b, e := t.browser, &t.effects
	b.keyboardFocus.Hold()
	e.restoring++
	b.tasks.Go(func() {
		defer t.update(func() { e.restoring-- })
		ctx, cancel := context.WithTimeout(b.life, DefaultPatience)
		defer cancel()
		if err := b.transport.Do(ctx, intruder, transport.StepBack); err != nil {
			b.log.Warn("giving the focus back", "from", intruder, "error", err)
		}
	})
}

// expectPopup notes that the page has asked for a new tab, which will raise the browser. It needs t.mu.
func (t *Tab) expectPopup(url string) {
	e := &t.effects
	e.popupAsked, e.popupURL = numbered[time.Time]{e.next(), time.Now()}, clipURL(url)
	if e.intercepting {
		t.browser.keyboardFocus.Hold()
	}
}
