package browser

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/session"
)

// rawRefusal returns why outsiders may not speak the protocol themselves, if they
// may not. [Raw], [Browser.RawEvents] and [Browser.Lease] all ask here.
func (b *Browser) rawRefusal() error {
	return cmp.Or(context.Cause(b.host.Tasks.Context()), b.host.Sites.CheckUnlisted("raw DevTools commands, their events and leases"))
}

// Raw runs an outsider's DevTools protocol command, and returns its result as JSON.
// sessionID is empty for the tab's own, or else that of a frame or a worker.
//
// The browser's refusal is an [ErrBadRequest] if it does not take the method or its
// parameters, and otherwise an [ErrBadValue]. Both wrap a *transport.Error.
func Raw(ctx context.Context, t *Tab, sessionID, method string, params []byte) ([]byte, error) {
	if err := t.browser.rawRefusal(); err != nil {
		return nil, err
	}
	domain, name, _ := strings.Cut(method, ".")
	if domain == "" || name == "" {
		return nil, fault.BadRequest.Errorf("a method is Domain.name, such as Page.getLayoutMetrics, not %q", budget.Clip(method, 60))
	}
	if method == page.CommandDisable {
		return nil, fault.BadRequest.Errorf("espai follows the tab by the Page domain, which must stay on; nothing was done")
	}
	need := session.NeedsSession
	if slices.Contains([]string{"Accessibility", "CSS", "DOM", "DOMSnapshot", "Input", "Runtime"}, domain) {
		need = session.NeedsPage
	}
	var refusal *transport.Error
	result, err := session.Do(ctx, t.conn, need, func(ctx context.Context) ([]byte, error) {
		if t.conn.Session(sessionID) == nil {
			return nil, fault.Gone.Errorf("tab %d has no frame or worker with that session; Target.attachedToTarget events name them", t.ID())
		}
		defer t.conn.WakeFor(method)()
		if method == runtime.CommandEnable {
			t.conn.KeepRuntime()
		}
		return t.conn.Transport.Send(ctx, transport.Command{Tab: t.ID(), Session: sessionID, Method: method, Params: params})()
	})
	t.browser.show("cdp", method, err)
	if fault.KindOf(err) != "" || !errors.As(err, &refusal) {
		return result, err
	}
	const unknownMethod, invalidParams = -32601, -32602
	kind := fault.BadValue
	if refusal.Code == unknownMethod || refusal.Code == invalidParams {
		kind = fault.BadRequest
	}
	return nil, kind.Errorf("the browser refused %s: %w", budget.Clip(method, 60), refusal)
}

// The methods of espai's own messages among raw events, which pass any filter.
const (
	// MissedEvents stands where events were dropped. Its parameters are {"count":N}.
	MissedEvents = feed.Missed
	// EventsStopped says that a tab's events have stopped, until the tab is next used.
	// Its parameters are {"reason":R}: detached, leased, closed or, at the end of all events, site_blocked.
	EventsStopped = feed.Stopped
)

// RawEventsOptions configure [Browser.RawEvents]. Nil means all events of every tab in use.
type RawEventsOptions struct {
	// Tab picks one tab, and attaches to it. The events end when it closes.
	Tab TabID
	// Filter keeps the events whose method holds one of these, in any letter case.
	Filter []string
}

// RawEvents returns the DevTools protocol events from now until ctx ends or the browser
// goes, in order. They are those of the domains that espai or [Raw] has enabled,
// frames' and workers' too. A slow reader holds up nobody: see [MissedEvents].
func (b *Browser) RawEvents(ctx context.Context, options *RawEventsOptions) (iter.Seq[transport.Message], error) {
	if err := b.rawRefusal(); err != nil {
		return nil, err
	}
	opts := cmp.Or(options, &RawEventsOptions{})
	events, cancel := b.taps.Open(ctx, opts.Tab, opts.Filter, b.Done())
	if opts.Tab == 0 {
		return events, nil
	}
	t, err := b.Tab(ctx, opts.Tab)
	if err == nil {
		err = t.conn.Use(ctx, session.NeedsSession, func(context.Context) error { return nil })
	}
	if err != nil {
		cancel()
		return nil, err
	}
	return events, nil
}
