// Package act is the action pipeline, and the verbs that go through it: resolve, wait, act, verify, settle, report.
// A verb supplies only the middle. Package browser documents the verbs, and checks their options.
package act

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/clipboard"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/override"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/settle"
	"github.com/espai/espai/snapshot"
)

// MaxQueued is the most actions that a tab holds, counting the one in progress.
const MaxQueued = 100

// Shared is what the actions of all a browser's tabs share.
type Shared struct {
	Observers Observers
	Clipboard clipboard.Clipboard
	// Patience is how long an action with no timeout waits for its target.
	Patience time.Duration
	// CheckFile refuses a local file that espai may not use.
	CheckFile func(path string) error
}

// Tab runs one tab's actions, one at a time and in order.
type Tab struct {
	shared    *Shared
	conn      *session.Tab
	overrides *override.Set
	page      *script.Page
	settler   settle.Tab

	queued atomic.Int64 // actions that have or await the lock
	// running is held by the action in progress, and guards the three fields below it.
	running    async.Mutex
	mouse      *input.Mouse
	keyboard   *input.Keyboard
	generation int64 // of the debugger session that those belong to

	last        atomic.Pointer[settle.Mark] // when the last action began
	interrupted atomic.Pointer[run]         // the action that a dialog cut short
}

// New returns the pipeline for a tab.
func New(shared *Shared, conn *session.Tab, overrides *override.Set) *Tab {
	t := &Tab{
		shared: shared, conn: conn, overrides: overrides, page: conn.Page,
		settler: settle.Tab{State: conn.State, Network: conn.Network, Events: &conn.Host.Events},
		mouse:   input.NewMouse(conn.Root), keyboard: input.NewKeyboard(conn.Root),
	}
	t.last.Store(&settle.Mark{})
	return t
}

// LastAction returns the moment at which the tab's last action began.
func (t *Tab) LastAction() settle.Mark { return *t.last.Load() }

// reader returns the page for reading.
func (t *Tab) reader() *snapshot.Page { return (*snapshot.Page)(t.page) }

// resolve finds a target as the page is now.
func (t *Tab) resolve(ctx context.Context, target snapshot.Target) (*script.Element, error) {
	e, err := t.reader().Resolve(ctx, target)
	return (*script.Element)(e), err
}

// resolveField is resolve for an action that enters a value.
func (t *Tab) resolveField(ctx context.Context, target snapshot.Target) (*script.Element, error) {
	e, err := t.reader().ResolveField(ctx, target)
	return (*script.Element)(e), err
}

// Queue waits for the tab's earlier actions. The caller has the mouse and the keyboard until it calls done.
func (t *Tab) Queue(ctx context.Context) (done func(), err error) {
	if t.queued.Add(1) > MaxQueued {
		t.queued.Add(-1)
		return nil, fault.TooLarge.Errorf("tab %d has %d actions waiting already; nothing was done. Send this one when some have ended", t.conn.ID, MaxQueued)
	}
	unlock, err := t.lock(ctx)
	if err != nil {
		t.queued.Add(-1)
		if errors.Is(err, context.DeadlineExceeded) {
			err = fault.Timeout.Errorf("earlier actions on this tab took all the time; nothing was done")
		}
		return nil, err
	}
	return func() {
		t.queued.Add(-1)
		unlock()
	}, nil
}

// lock takes the mouse and the keyboard, and forgets the keys and buttons that were held in an earlier session.
func (t *Tab) lock(ctx context.Context) (unlock func(), err error) {
	if unlock, err = t.running.Lock(ctx); err == nil && t.conn.Generation() != t.generation {
		t.mouse, t.keyboard, t.generation = input.NewMouse(t.conn.Root), input.NewKeyboard(t.conn.Root), t.conn.Generation()
	}
	return unlock, err
}

// Release waits for the earlier actions, lets go of the keys and buttons that callers have left down, and then calls detach.
func (t *Tab) Release(ctx context.Context, detach func() error) error {
	unlock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if t.mouse.Pressed() || t.keyboard.Pressed() {
		defer t.conn.KeepAwake()()
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_, _ = t.mouse.Reset(ctx), t.keyboard.Reset(ctx) // a page that is stuck must not keep the tab from its user
	}
	return detach()
}
