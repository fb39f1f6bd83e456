package session

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/tabstate"
)

// Close closes the tab. Unless force is set, its page may ask first.
func (t *Tab) Close(ctx context.Context, force bool) error {
	return t.Use(ctx, NeedsTab, func(ctx context.Context) (err error) {
		if !force {
			if force, err = t.cannotAsk(ctx); err != nil {
				return err
			}
		}
		if force {
			if err := t.Transport.Do(ctx, t.ID, transport.Remove); err != nil {
				return err
			}
		} else if t.State.Status().Dialog == nil {
			Post(t.Root, page.Close, cdp.Empty{})
		}
		status, err := t.State.Await(ctx, func(s tabstate.Status) bool { return s.Closed || s.Dialog != nil && !force })
		if status.Dialog != nil && !force {
			return fault.DialogOpen.Errorf("the tab stays open, since %w was not given and %w", fault.Hint{Go: "CloseOptions.Force", Agent: "force=1"}, status.Dialog.Err())
		}
		return err
	})
}

// cannotAsk reports whether the tab has no page that could hold unsaved work. If it has one, it is now attached.
func (t *Tab) cannotAsk(ctx context.Context) (bool, error) {
	if t.State.Status().Crashed {
		return true, nil
	}
	if listed, err := t.Describe(ctx); err != nil || listed.Discarded || listed.ReadOnly {
		return true, err // the extension refuses to remove a tab that may only be read
	}
	// Attaching may bring news of a crash. A page that is closed to debuggers is the browser's own.
	err := t.Attach(ctx)
	if t.State.Status().Crashed || errors.Is(err, fault.RestrictedPage) {
		return true, nil
	}
	return false, err
}

// Discard closes a tab that espai opened and no caller has, even if the caller has left.
func (t *Tab) Discard() {
	ctx, cancel := t.Host.Tasks.Cleanup()
	defer cancel()
	if err := t.Close(ctx, true); err != nil {
		t.Host.Log.Warn("closing a spare tab", "tab", t.ID, "error", err)
	}
}

// Closed notes that the tab is no more.
func (t *Tab) Closed() {
	t.State.Close()
	t.Detached(ErrNoTab(t.ID))
}
