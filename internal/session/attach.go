package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
)

// Describe returns what the browser's list says of a tab.
func Describe(ctx context.Context, link transport.Transport, id transport.TabID) (transport.Tab, error) {
	ctx, cancel := async.WithDeadline(ctx)
	defer cancel()
	tabs, err := link.Tabs(ctx)
	for _, tab := range tabs {
		if tab.ID == id && tab.Blocked {
			return transport.Tab{}, policy.ErrTabBlocked
		} else if tab.ID == id {
			return tab, nil
		}
	}
	return transport.Tab{}, cmp.Or(err, ErrNoTab(id))
}

// Describe returns what the browser's list says of the tab.
func (t *Tab) Describe(ctx context.Context) (transport.Tab, error) {
	return Describe(ctx, t.Transport, t.ID)
}

// Attach makes sure that the tab has a debugger session.
func (t *Tab) Attach(ctx context.Context) error {
	// Whoever has the lock may still be loading a discarded tab.
	if t.State.Status().Attached && !t.attaching.Locked() {
		return nil
	}
	unlock, err := t.attaching.Lock(ctx)
	if err != nil {
		return err
	}
	if t.State.Status().Attached {
		unlock()
		return nil
	}
	return t.Host.Tasks.Finish(ctx, func(lasting context.Context) error {
		defer unlock()
		return t.connect(ctx, lasting)
	})
}

// connect leaves the tab either attached, and so due for release when idle, or with no debugger session.
func (t *Tab) connect(ctx, lasting context.Context) error {
	t.idle.end() // a popup is attached without a call
	listed, err := t.Describe(ctx)
	if err != nil {
		return err
	}
	err = t.startSession(lasting, listed)
	if err == nil && listed.Discarded {
		if err = context.Cause(ctx); err == nil {
			return t.revive(ctx)
		}
		defer t.Detached(ErrDetached) // so that the next call loads it
	}
	if err != nil {
		_ = t.sendDetach() // the first error matters more
	}
	return err
}

func (t *Tab) startSession(ctx context.Context, listed transport.Tab) error {
	if err := t.getIn(ctx, listed.URL); err != nil {
		return err
	}
	generation := t.Generation()
	// Nothing here waits for the page, so that one which is stuck can still be navigated away.
	if !listed.Discarded {
		Post(t.Root, inspector.Enable, cdp.Empty{}) // it reports any tab that has no process as crashed
	}
	t.Overrides.ArrivedAt(listed.URL)
	t.Root.prepare()
	t.catchUp()
	reply, err := protocol.Call(ctx, t.Root, target.GetTargetInfo, target.GetTargetInfoParams{})
	if err != nil {
		return err
	}
	attached := t.State.Attach(string(cmp.Or(reply.TargetInfo, &target.Info{}).TargetID), listed.URL, func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.attached = t.Generation() == generation
		return !t.attached
	})
	if !attached {
		return ErrDetached
	}
	return nil
}

// getIn starts a debugger session, and removes other extensions' frames if they stand in its way.
func (t *Tab) getIn(ctx context.Context, url string) error {
	for attempt := 0; ; attempt++ {
		err := t.Transport.Attach(ctx, t.ID)
		reason := protocol.ReasonOf(err)
		switch {
		case err == nil && attempt > 0:
			t.Notice("removed another extension's frame, which made the browser refuse the debugger")
			return nil
		case reason != protocol.Restricted && reason != protocol.ForeignFrame:
			return err
		case reason == protocol.Restricted, strings.HasPrefix(url, "chrome-extension:"):
			return fault.RestrictedPage.Errorf("the browser lets no extension into %s; navigate tab %d to a web page, or use another",
				budget.Clip(url, 100), t.ID)
		case attempt == maxAttempts:
			return fault.RestrictedPage.Errorf("another extension, such as a password manager, keeps a frame in tab %d that shuts the debugger out; "+
				"nothing was done. Ask the user to close its menu or turn it off for this site, or navigate the tab afresh", t.ID)
		}
		_ = t.Transport.Do(ctx, t.ID, transport.EvictFrames) // the next attempt tells whether it worked
		// The browser hears of the removal a moment after the page.
		if err := async.Sleep(ctx, time.Duration(attempt)*50*time.Millisecond); err != nil {
			return err
		}
	}
}

// prepare enables what espai needs of a new session.
func (s *Session) prepare() {
	t := s.tab
	if s.HasPage() {
		Post(s, page.Enable, page.EnableParams{})
	}
	t.Network.Feed().Enable(t.Host.Tasks.Context(), s)
	t.Overrides.Prepare(s)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.intercepting {
		s.interceptChoosers(true)
	}
	if t.runtimeOn {
		s.enableConsole()
	}
	// Children wait until they are prepared too, so that their first requests are seen.
	Post(s, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
}

// catchUp asks the page where it is. If the session began on a busy page, and
// left that before it answered, its first commands reach the next document after its events.
func (t *Tab) catchUp() {
	ctx := t.Host.Tasks.Context()
	wait := protocol.Send(ctx, t.Root, page.GetFrameTree, cdp.Empty{})
	t.Host.Tasks.Go(func() {
		reply, err := wait()
		if err != nil || reply.FrameTree == nil || !t.State.CatchUp(reply.FrameTree.Frame) {
			return
		}
		if state, err := protocol.Call(ctx, t.Root, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.readyState"}); err == nil {
			t.State.CatchUpLoad(reply.FrameTree.Frame, protocol.String(state.Result))
		}
	})
}

// Origin returns the origin that site names, if espai may go there, or the tab's own if site is empty.
func (t *Tab) Origin(ctx context.Context, site string) (string, error) {
	if site != "" {
		parsed, err := origin.Parse(site)
		if err != nil {
			return "", err
		}
		return parsed, t.Host.Sites.Check(parsed)
	}
	listed, err := t.Describe(ctx)
	if err != nil {
		return "", err
	}
	if site, err = origin.Parse(listed.URL); err != nil {
		return "", fault.BadValue.Errorf("tab %d is on no web site: name one, such as https://example.com; nothing was changed", t.ID)
	}
	return site, nil
}
