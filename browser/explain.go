package browser

import (
	"context"
	"errors"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/snapshot"
)

// shutOut reports whether the browser has refused to pass a command on, because of what the tab
// now holds. It does so before it reports a detach, if it ever does. The page's own refusals have a code.
func shutOut(err error) bool {
	refusal, ok := errors.AsType[*transport.Error](err)
	if !ok || refusal.Code != 0 {
		return false
	}
	reason := protocol.ReasonOf(refusal)
	return reason == protocol.ForeignFrame || reason == protocol.Restricted
}

// explain gives an error the cause that the tab knows of.
func (t *Tab) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	kind, ours := errors.AsType[fault.Kind](err)
	if cause := context.Cause(ctx); cause != nil && (!ours || errors.Is(err, snapshot.ErrLeft)) {
		err = cause
		kind, ours = errors.AsType[fault.Kind](err)
	}
	reason := protocol.ReasonOf(err)
	switch {
	case kind == fault.BrowserGone:
		return errBrowserGone
	case ours && !errors.Is(err, errDetached), kind == fault.Timeout:
		return err
	case ours, reason == protocol.Detached:
		return t.explainDetach()
	case reason == protocol.NoTab:
		return errNoTab(t.id)
	case errors.Is(err, context.DeadlineExceeded):
		return t.explainTimeout()
	}
	return err
}

// explainDetach tells a tab that was closed from one that only lost its debugger. The detach is reported first.
func (t *Tab) explainDetach() error {
	ctx, cancel := context.WithTimeout(t.browser.life, time.Second)
	defer cancel()
	_, err := t.browser.describe(ctx, t.id)
	switch {
	case t.browser.Paused():
		return errPaused
	case errors.Is(err, fault.Gone), errors.Is(err, fault.BrowserGone):
		return err
	}
	return errDetached
}

func (t *Tab) explainTimeout() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if url := t.loadingURL(); url != "" {
		return fault.Timeout.Errorf("tab %d is still loading %s; wait for it, or navigate elsewhere", t.id, url)
	}
	if t.attached {
		t.probePage() // so that the next caller can be told sooner
	}
	return t.errStuck("did not answer in time")
}
