package act

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/tabstate"
)

// Navigate loads url, which the caller has checked.
func (t *Tab) Navigate(ctx context.Context, url string) (*Result, error) {
	if err := t.conn.Retry(ctx, session.NeedsTab, func() bool { return true }, t.readyToLeave); err != nil {
		return nil, err
	}
	return t.navigate(ctx, "navigate", url, func(ctx context.Context, r *run) error {
		reply, err := protocol.Call(ctx, t.conn.Root, page.Navigate, page.NavigateParams{URL: url})
		if _, refused := errors.AsType[*transport.Error](err); refused && protocol.ReasonOf(err) != protocol.Detached {
			return fault.NavigationFailed.Errorf("the browser refused %s: %w", budget.Clip(url, 200), err)
		}
		switch aborted := reply.ErrorText == "net::ERR_ABORTED"; {
		case err != nil:
			return err
		case reply.IsDownload:
			r.expectDownload = true
			return session.ErrNoDocument
		case aborted && t.conn.Transport.About().Origin != "" && strings.EqualFold(url[:5], "data:"):
			return fault.Unsupported.Errorf("the browser lets no extension open a data: URL; use file:// or http://, or a browser from espai-host launch")
		case aborted:
			return fault.NavigationFailed.Errorf("%s gave no page, or the navigation was cancelled; the tab shows what it did before", budget.Clip(url, 200))
		case reply.LoaderID == "":
			return session.ErrNoDocument
		}
		return nil
	})
}

func (t *Tab) readyToLeave(ctx context.Context) error {
	err := t.conn.Attach(ctx)
	if errors.Is(err, fault.RestrictedPage) { // only the browser can take a tab off a page that is closed to debuggers
		return t.conn.Transport.Do(ctx, t.conn.ID, transport.Blank)
	}
	// A new tab that is navigated before its renderer is up crashes, or never loads.
	if status := t.conn.State.Status(); err == nil && status.Navigations == 0 && status.URL == tabstate.Blank {
		starting, cancel := context.WithTimeout(ctx, tabstate.SilenceLimit)
		defer cancel()
		_ = protocol.Do(starting, t.conn.Root, page.GetFrameTree, cdp.Empty{}) // a blank page can be stuck too, and this is its cure
		return context.Cause(ctx)
	}
	return err
}

// Reload loads the page again, also one that has crashed.
func (t *Tab) Reload(ctx context.Context) (*Result, error) {
	return t.navigate(ctx, "reload", "", func(ctx context.Context, _ *run) error {
		if p := t.conn.Prompts.HoldReload(); p != nil {
			return fault.DialogOpen.Errorf("nothing was done. %s", p.Dialog().Message)
		}
		return t.conn.Transport.Do(ctx, t.conn.ID, transport.Reload)
	})
}

// Go moves through the tab's history.
func (t *Tab) Go(ctx context.Context, steps int) (*Result, error) {
	return t.navigate(ctx, "go", strconv.Itoa(steps), func(ctx context.Context, _ *run) error {
		history, err := protocol.Call(ctx, t.conn.Root, page.GetNavigationHistory, cdp.Empty{})
		if err != nil {
			return err
		}
		at := int(history.CurrentIndex)
		to := at + steps
		if to < 0 || to >= len(history.Entries) || steps == 0 {
			return fault.BadValue.Errorf("the tab's history has %d pages back and %d forward; it stays where it is", at, len(history.Entries)-at-1)
		}
		if t.conn.Host.Sites.Blocks(history.Entries[to].URL) {
			return policy.ErrSiteBlocked
		}
		return protocol.Do(ctx, t.conn.Root, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID})
	})
}

// navigate is the pipeline for an action that has no target, and that works on a page which does not answer.
func (t *Tab) navigate(ctx context.Context, verb, input string, start func(context.Context, *run) error) (*Result, error) {
	// A crash from before the session is reported as that begins, and must not end its own cure.
	restore, err := session.Do(ctx, t.conn, session.NeedsSession, func(context.Context) (func(), error) { return t.conn.State.OverlookCrash(), nil })
	if err != nil {
		return nil, err
	}
	defer restore()
	r := newRun(t, actionInfo{verb: verb, input: []string{input}, bare: verb != "dialog"}, Options{NoChanges: true})
	r.navigation = true
	return r.perform(ctx, func(ctx context.Context) error {
		r.sent = true
		return t.conn.Load(ctx, func(ctx context.Context) error { return start(ctx, r) })
	})
}

// Stop ends the tab's loading. It goes past the queue.
func (t *Tab) Stop(ctx context.Context) (*Result, error) {
	r := newRun(t, actionInfo{verb: "stop"}, Options{NoChanges: true})
	r.navigation, r.pastQueue = true, true
	return r.perform(ctx, func(ctx context.Context) error {
		if err := protocol.Do(ctx, t.conn.Root, page.StopLoading, cdp.Empty{}); err != nil {
			return err
		}
		_, err := t.conn.State.Await(ctx, func(s tabstate.Status) bool { return !s.Loading })
		return err
	})
}
