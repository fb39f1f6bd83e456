package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/override"
	"github.com/espai/espai/internal/screenshot"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/sitefilter"
)

// Tab is one tab. It is also a cdp.Session, so any cdproto command runs on it.
type Tab struct {
	browser   *Browser
	conn      *session.Tab
	filter    *sitefilter.Tab
	overrides *override.Set
	actor     *act.Tab
	camera    *screenshot.Camera
	covering  async.Mutex // held while secrets are painted over
}

func newTab(b *Browser, id TabID) *Tab {
	t := &Tab{browser: b, conn: session.New(b.host, b.transport, id)}
	t.overrides = override.Install(t.conn, b.allOverrides)
	t.filter = sitefilter.Install(t.conn, t.overrides.HasRoutes)
	t.actor = act.New(&b.actions, t.conn, t.overrides)
	t.camera = &screenshot.Camera{Tab: t.conn, Queue: t.actor.Queue, BlockedBoxes: t.filter.BlockedBoxes}
	return t
}

// ID returns the tab's id.
func (t *Tab) ID() TabID { return t.conn.ID }

// Call runs a DevTools protocol command on the tab. It implements cdp.Session.
// While a site list is set it takes only package storage's commands for cookies.
func (t *Tab) Call(ctx context.Context, method string, params, result any) error {
	if !sitefilter.Filters(method) {
		if err := t.conn.Host.Sites.CheckUnlisted("raw DevTools commands"); err != nil {
			return err
		}
	}
	return t.conn.Use(ctx, session.NeedsSession, func(ctx context.Context) error {
		defer t.conn.WakeFor(method)()
		return t.conn.Root.Call(ctx, method, params, result)
	})
}

// Subscribe delivers the tab's events of one method. It implements cdp.Session.
// The channel is closed when the debugger detaches, or its reader falls 4,096 events behind,
// and at once while a site list is set.
func (t *Tab) Subscribe(method string) (events <-chan jsonv2.Value, cancel func()) {
	if events, cancel = t.conn.Root.Subscribe(method); t.conn.Host.Sites.CheckUnlisted("events") != nil {
		cancel()
	}
	return events, cancel
}

// Notices returns, once, what espai has done to the tab by itself in order to reach it.
func (t *Tab) Notices() []string { return t.conn.Notices() }

// Activate brings the tab to the front, which takes the user's focus.
func (t *Tab) Activate(ctx context.Context) error {
	return t.conn.Use(ctx, session.NeedsTab, func(ctx context.Context) error {
		t.conn.Host.Focus.Yield()
		return t.conn.Transport.Do(ctx, t.ID(), transport.Activate)
	})
}

// Release gives the tab back to its user, once the action in progress has ended. The debugger
// detaches, and routes, emulation, permissions, init scripts and a trace end. The page stays as
// it is. The next call attaches again; response bodies, and refs in frames, are gone by then.
func (t *Tab) Release(ctx context.Context) error {
	return t.conn.Use(ctx, session.NeedsTab, func(ctx context.Context) error {
		return t.actor.Release(ctx, func() error {
			return t.overrides.Release(ctx, func() error { return t.conn.Release(ctx) })
		})
	})
}

// free ends the tab's goroutines, once it or the browser has gone.
func (t *Tab) free() {
	t.overrides.Close()
	t.conn.Network.Close()
}
