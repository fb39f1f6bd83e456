package browser

import (
	"context"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

var errReleased = fault.Gone.Errorf("the tab was released during the call, which may or may not have had its effect; take a new snapshot")

// Release gives the tab back to its user, once the action in progress has ended. The debugger
// detaches, and routes, emulation, permissions, init scripts and a trace end. The page stays as
// it is. The next call attaches again; response bodies, and refs in frames, are gone by then.
func (t *Tab) Release(ctx context.Context) error {
	return t.use(ctx, needsTab, func(ctx context.Context) error {
		for _, turn := range []chan struct{}{t.actionTurn, t.standTurn, t.attachTurn} {
			done, err := take(ctx, turn)
			if err != nil {
				return err
			}
			defer done()
		}
		t.letGo(ctx)
		// Once asked for, the detach happens, so its end is awaited even if the caller leaves.
		ctx, cancel := context.WithTimeout(t.browser.life, DefaultPatience)
		defer cancel()
		if err := t.browser.transport.Do(ctx, t.id, transport.Detach); err != nil {
			return err
		}
		t.detached(errReleased)
		t.update(func() {
			t.standing, t.runtimeWanted = standing{lastScript: t.standing.lastScript}, false
			t.router.Remove(0)
		})
		return nil
	})
}

// letGo releases the keys and buttons that callers have left down. It needs the action turn.
func (t *Tab) letGo(ctx context.Context) {
	if t.renewDevices(); !t.mouse.Pressed() && !t.keyboard.Pressed() {
		return
	}
	t.wake()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, _ = t.mouse.Reset(ctx), t.keyboard.Reset(ctx) // a page that is stuck must not keep the tab from its user
}
