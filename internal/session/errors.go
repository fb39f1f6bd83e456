package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/script"
)

// Why a call has ended.
var (
	ErrBrowserGone = fault.BrowserGone.Errorf("the browser has gone; once it runs again, %w", fault.Hint{Go: "connect to it again", Agent: "its new port is in ~/espai.toml"})
	ErrPaused      = fault.Paused.Errorf("the user has paused espai; only they can resume it, with the switch in the extension's popup")
	ErrDetached    = fault.Gone.Errorf("the browser ended the debugger's session on this tab, so the call may or may not have had its effect; take a new snapshot")
	ErrClosed      = fault.Gone.Errorf("is closed, or never was open; %w lists those that are", fault.Hint{Go: "Browser.Tabs", Agent: "GET /tabs"})

	errCrashed  = fault.TabCrashed.Errorf("the page has crashed; %w loads it again", fault.Hint{Go: "Tab.Reload", Agent: `navigate with {"reload":true}`})
	errReleased = fault.Gone.Errorf("the tab was released during the call, which may or may not have had its effect; take a new snapshot")
)

// ErrNoTab returns the [ErrClosed] of a tab.
func ErrNoTab(id transport.TabID) error { return fmt.Errorf("tab %d %w", id, ErrClosed) }

func (t *Tab) errStuck(what string) error {
	return fault.Timeout.Errorf("tab %d %s. If it is only slow, %w. "+
		"A print dialog needs the user: see ask. A dialog from before espai attached is dismissed by navigating to the same URL with a #fragment; "+
		"an endless loop ends by navigating to another site, or with %w",
		t.ID, what, fault.LongerDeadline, fault.Hint{Go: "Tab.Close and Force", Agent: fmt.Sprintf("DELETE /tabs/%d?force=1", t.ID)})
}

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
	if cause := context.Cause(ctx); cause != nil && (!ours || errors.Is(err, script.ErrLeft)) {
		err = cause
		kind, ours = errors.AsType[fault.Kind](err)
	}
	reason := protocol.ReasonOf(err)
	switch {
	case kind == fault.BrowserGone:
		return ErrBrowserGone
	case ours && !errors.Is(err, ErrDetached), kind == fault.Timeout:
		return err
	case ours, reason == protocol.Detached:
		return t.explainDetach()
	case reason == protocol.NoTab:
		return ErrNoTab(t.ID)
	case errors.Is(err, context.DeadlineExceeded):
		return t.explainTimeout()
	}
	return err
}

// explainDetach tells a tab that was closed from one that only lost its debugger. The detach is reported first.
func (t *Tab) explainDetach() error {
	ctx, cancel := context.WithTimeout(t.Host.Tasks.Context(), time.Second)
	defer cancel()
	_, err := t.Describe(ctx)
	switch {
	case t.Host.Paused():
		return ErrPaused
	case errors.Is(err, fault.Gone), errors.Is(err, fault.BrowserGone):
		return err
	}
	return ErrDetached
}

func (t *Tab) explainTimeout() error {
	if url := t.State.Status().LoadingURL(); url != "" {
		return fault.Timeout.Errorf("tab %d is still loading %s; wait for it, or navigate elsewhere", t.ID, url)
	}
	t.State.Suspect()
	return t.errStuck("did not answer in time")
}
