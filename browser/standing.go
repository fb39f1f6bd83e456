package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

// childPatience is how long a change waits for frames and workers. One that is stuck takes it later.
const childPatience = 2 * time.Second

var errReleased = fault.Gone.Errorf("the tab was released during the call, which may or may not have had its effect; take a new snapshot")

// standing is what holds in every session of a tab, present and future, along with the
// router's routes. It all lives in those sessions, so nothing of it can outlast espai.
type standing struct {
	emulated   emulation.Settings
	scripts    []initScript
	lastScript int
	tracing    bool // a trace alone does not survive a detach
}

// applyStanding brings a new session up to date, before it is resumed. It needs the tab's lock.
func (s *session) applyStanding() {
	t, ctx := s.tab, s.tab.browser.life
	s.emulate(ctx, emulation.Settings{}, t.standing.emulated)
	if len(t.router.Routes(false)) > 0 {
		s.route(ctx)
	}
	clear(s.scripts)
	for _, script := range t.standing.scripts {
		s.addScript(script, !s.hasPage())
	}
}

// stand changes a standing setting. record runs under the tab's lock, and so does send for each
// present session: any other is prepared later, from what was recorded. The caller holds standTurn.
func (t *Tab) stand(ctx context.Context, record func() error, send func(context.Context, *session) (wait func() error)) (err error) {
	var waits []func() error
	// A command is sent even if the caller has left, or the sessions would differ from the record.
	sending, cancel := context.WithCancel(t.browser.life)
	defer cancel()
	t.update(func() {
		if err = record(); err != nil {
			return
		}
		for _, s := range t.sessions() {
			waits = append(waits, send(sending, s))
		}
	})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, cancel)()
	if err := waits[0](); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer time.AfterFunc(childPatience, cancel).Stop()
	for _, wait := range waits[1:] {
		_ = wait() // a frame or a worker refuses what only a tab can do, and may have gone
	}
	return nil
}

// changing is using for a call that changes standing settings, which go one at a time.
func changing[T any](ctx context.Context, t *Tab, change func(context.Context) (T, error)) (T, error) {
	return using(ctx, t, needsPage, func(ctx context.Context) (none T, _ error) {
		done, err := take(ctx, t.standTurn)
		if err != nil {
			return none, err
		}
		defer done()
		return change(ctx)
	})
}

func nothingSent() error { return nil }

// HasSettings reports whether [Tab.Release] would end anything: a route, emulation, an init script or a trace.
func (t *Tab) HasSettings() bool {
	return get(t, func() bool {
		s := t.standing
		return !s.emulated.IsZero() || len(s.scripts) > 0 || s.tracing || len(t.router.Routes(false)) > 0
	})
}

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

// OnPage runs a function of a subpackage, such as export.PDF, on the tab's session. Unlike
// passing the Tab itself, it sets one deadline for the whole, and a dialog or a crash ends it at once.
func OnPage[T any](ctx context.Context, t *Tab, work func(context.Context, cdp.Session) (T, error)) (T, error) {
	return using(ctx, t, needsPage, func(ctx context.Context) (T, error) { return work(ctx, t.root) })
}
