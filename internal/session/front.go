package session

import (
	"context"

	"github.com/espai/espai/browser/transport"
)

// Opened takes a tab that this one's page has opened.
func (t *Tab) Opened(popup transport.Opened) {
	if popup.Displaced != 0 && t.State.Status().Attributed {
		t.stepBack(popup.Tab)
	}
	t.State.Opened(popup)
}

// stepBack gives the user back the tab and the window that another tab has taken
// the place of, as a popup and a leave-page dialog do.
func (t *Tab) stepBack(intruder transport.TabID) {
	count := func(n int) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.steppingBack += n
		t.steppedBack.Raise()
	}
	t.Host.Focus.Hold()
	count(1)
	t.Host.Tasks.Go(func() {
		defer count(-1)
		ctx, cancel := t.Host.Tasks.Cleanup()
		defer cancel()
		if err := t.Transport.Do(ctx, intruder, transport.StepBack); err != nil {
			t.Host.Log.Warn("giving the focus back", "from", intruder, "error", err)
		}
	})
}

// AwaitStepBack waits until the user has their own tab in front again, or ctx ends.
func (t *Tab) AwaitStepBack(ctx context.Context) {
	for ctx.Err() == nil {
		t.mu.Lock()
		pending, changed := t.steppingBack, t.steppedBack.Next()
		t.mu.Unlock()
		if pending == 0 {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
