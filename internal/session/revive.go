package session

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/tabstate"
)

// ErrNoDocument tells, from the function that starts a navigation, that it is over though no event will say so.
var ErrNoDocument = errors.New("no new document")

// Load starts a navigation, and waits until the page that it leads to is ready.
func (t *Tab) Load(ctx context.Context, start func(context.Context) error) error {
	before := t.State.Status().Navigations
	if err := start(ctx); errors.Is(err, ErrNoDocument) {
		return nil
	} else if err != nil {
		return err
	}
	status, err := t.State.Await(ctx, func(s tabstate.Status) bool { return s.Dialog != nil || s.Navigations != before && !s.Loading })
	return cmp.Or(err, status.Dialog.Err())
}

// revive loads a tab that the browser has discarded.
func (t *Tab) revive(ctx context.Context) error {
	t.Notice("loaded the tab again, since the browser had discarded it")
	if err := t.Load(ctx, func(ctx context.Context) error { return t.Transport.Do(ctx, t.ID, transport.Reload) }); err != nil {
		return err
	}
	// The new page has no size until the user looks at it, and then gets the window's.
	metrics, err := protocol.Call(ctx, t.Root, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil || metrics.CSSLayoutViewport.ClientWidth > 0 {
		return err
	}
	// cdproto lacks this command, which is deprecated but has no successor that leaves the page's metrics alone.
	if err := t.Root.Call(ctx, "Emulation.setVisibleSize", protocol.Params{"width": 1280, "height": 720}, nil); err != nil {
		return err
	}
	t.setUndrawn(true)
	t.Notice("found that it is not drawn until it is shown: without activate, the pointer is slow and there are no pictures")
	return t.Page.AwaitViewport(ctx)
}

func (t *Tab) setUndrawn(undrawn bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.undrawn = undrawn
}

// CheckDrawn refuses a picture that would never come. Nothing but taking the user's focus would bring it.
func (t *Tab) CheckDrawn(ctx context.Context) error {
	t.mu.Lock()
	undrawn := t.undrawn
	t.mu.Unlock()
	if !undrawn {
		return nil
	}
	drawn, err := t.Page.IsDrawn(ctx)
	if err == nil && !drawn {
		return fault.NotActionable.Errorf("the browser had discarded tab %d, and draws nothing in it until it is shown: activate it, or open its URL in a new tab", t.ID)
	}
	t.setUndrawn(!drawn)
	return err
}
