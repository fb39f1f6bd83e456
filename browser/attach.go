package browser

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/netcap"
)

const (
	maxNotices = 4
	// maxAttempts is how often a call starts over because the browser shuts the debugger out.
	maxAttempts = 4
)

// attach makes sure that the tab has a debugger session.
func (t *Tab) attach(ctx context.Context) error {
	// Whoever has the turn may still be loading a discarded tab.
	if !get(t, func() bool { return t.attached }) || len(t.attachTurn) > 0 {
		done, err := take(ctx, t.attachTurn)
		if err != nil {
			return err
		}
		if get(t, func() bool { return t.attached }) {
			done()
		} else if err := t.browser.finish(ctx, func(lasting context.Context) error {
			defer done()
			return t.connect(ctx, lasting)
		}); err != nil {
			return err
		}
	}
	return nil
}

// finish runs work that must not stop half way, since the browser would go on without anyone
// knowing. If ctx ends first it returns, and work goes on under the context that it was given.
func (b *Browser) finish(ctx context.Context, work func(lasting context.Context) error) error {
	outcome := make(chan error, 1)
	b.tasks.Go(func() {
		lasting, cancel := context.WithTimeout(b.life, DefaultTimeout)
		defer cancel()
		outcome <- work(lasting)
	})
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// connect leaves the tab either attached, and so due for release when idle, or with no debugger session.
func (t *Tab) connect(ctx, lasting context.Context) error {
	listed, err := t.browser.describe(ctx, t.id)
	if err != nil {
		return err
	}
	err = t.startSession(lasting, listed)
	if err == nil && listed.Discarded {
		if err = context.Cause(ctx); err == nil {
			return t.revive(ctx)
		}
		defer t.detached(errDetached) // so that the next call loads it
	}
	if err != nil {
		detaching, cancel := context.WithTimeout(t.browser.life, DefaultPatience)
		defer cancel()
		_ = t.browser.transport.Do(detaching, t.id, transport.Detach) // the first error matters more
	}
	return err
}

func (t *Tab) startSession(ctx context.Context, listed transport.Tab) error {
	if err := t.getIn(ctx, listed.URL); err != nil {
		return err
	}
	session := t.detaches.Load()
	// Nothing here waits for the page, so that one which is stuck can still be navigated away.
	if !listed.Discarded {
		t.root.post("Inspector.enable", nil) // it reports any tab that has no process as crashed
	}
	t.update(func() {
		t.arrivedAt(listed.URL)
		t.root.prepare()
	})
	t.catchUp()
	var target struct {
		Info struct {
			ID string `json:"targetId"`
		} `json:"targetInfo"`
	}
	if err := t.root.Call(ctx, "Target.getTargetInfo", nil, &target); err != nil {
		return err
	}
	ended := false
	t.update(func() {
		if ended = t.detaches.Load() != session; !ended {
			t.attached, t.mainFrame = true, target.Info.ID
			t.frame(t.mainFrame).url = listed.URL
		}
	})
	if ended {
		return errDetached
	}
	return nil
}

// revive loads a tab that the browser has discarded.
func (t *Tab) revive(ctx context.Context) error {
	t.notice("loaded the tab again, since the browser had discarded it")
	err := t.navigating(ctx, func(ctx context.Context) error { return t.browser.transport.Do(ctx, t.id, transport.Reload) })
	if err != nil {
		return err
	}
	// The new page has no size until the user looks at it, and then gets the window's.
	var metrics struct {
		View struct {
			Width int `json:"clientWidth"`
		} `json:"cssLayoutViewport"`
	}
	if err := t.root.Call(ctx, "Page.getLayoutMetrics", nil, &metrics); err != nil || metrics.View.Width > 0 {
		return err
	}
	if err := t.root.Call(ctx, "Emulation.setVisibleSize", protocol.Params{"width": 1280, "height": 720}, nil); err != nil {
		return err
	}
	t.update(func() { t.undrawn = true })
	t.notice("found that it is not drawn until it is shown: without activate, the pointer is slow and there are no pictures")
	return t.page.AwaitViewport(ctx)
}

// getIn starts a debugger session, and removes other extensions' frames if they stand in its way.
func (t *Tab) getIn(ctx context.Context, url string) error {
	link := t.browser.transport
	for attempt := 0; ; attempt++ {
		err := link.Attach(ctx, t.id)
		reason := protocol.ReasonOf(err)
		switch {
		case err == nil && attempt > 0:
			t.notice("removed another extension's frame, which made the browser refuse the debugger")
			return nil
		case reason != protocol.Restricted && reason != protocol.ForeignFrame:
			return err
		case reason == protocol.Restricted, strings.HasPrefix(url, "chrome-extension:"):
			return fault.RestrictedPage.Errorf("the browser lets no extension into %s; navigate tab %d to a web page, or use another",
				budget.Clip(url, 100), t.id)
		case attempt == maxAttempts:
			return fault.RestrictedPage.Errorf("another extension, such as a password manager, keeps a frame in tab %d that shuts the debugger out; "+
				"nothing was done. Ask the user to close its menu or turn it off for this site, or navigate the tab afresh", t.id)
		}
		_ = link.Do(ctx, t.id, transport.EvictFrames) // the next attempt tells whether it worked
		// The browser hears of the removal a moment after the page.
		if err := sleep(ctx, time.Duration(attempt)*50*time.Millisecond); err != nil {
			return err
		}
	}
}

func (t *Tab) notice(text string) {
	t.update(func() {
		if !slices.Contains(t.notices, text) {
			t.notices = appendBounded(t.notices, text, maxNotices)
		}
	})
}

// prepare enables what espai needs of a new session. It needs the tab's lock.
func (s *session) prepare() {
	t := s.tab
	if s.hasPage() {
		s.post("Page.enable", nil)
		if t.effects.intercepting {
			s.interceptChoosers(true)
		}
	}
	netcap.Enable(t.browser.life, s)
	s.applyStanding()
	if t.runtimeWanted {
		s.watchConsole()
	}
	// Children wait until they are prepared too, so that their first requests are seen.
	s.post("Target.setAutoAttach", protocol.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true})
}

// sessions returns the tab's own session and its children's. It needs t.mu.
func (t *Tab) sessions() []*session {
	return append([]*session{t.root}, slices.Collect(maps.Values(t.children))...)
}

// detached forgets all that lived in the debugger session, and ends the calls that need it.
func (t *Tab) detached(cause error) {
	var sessions []*session
	t.update(func() {
		sessions, t.probe = t.sessions(), nil
		t.unprepared, t.actedOn = false, t.actedOn && !errors.Is(cause, errReleased)
		if t.sleep != nil {
			t.sleep.Stop() // or it would keep a closed tab in memory
			t.sleep = nil
		}
		t.detaches.Add(1)
		t.interrupt(needsSession, cause)
		if fault.KindOf(cause) != fault.Gone {
			t.interrupt(needsTab, cause)
		}
		t.page.Forget(t.mainFrame)
		t.attached, t.awake, t.crashed, t.effects.intercepting = false, false, false, false
		t.dialog, t.interrupted, t.standing.tracing = nil, nil, false
		if t.closed || t.browser.life.Err() != nil {
			t.browser.tasks.Go(t.router.Close)
		}
		clear(t.children)
		clear(t.frames)
	})
	t.ended(sessions)
}

// ended follows the end of some of the tab's sessions.
func (t *Tab) ended(sessions []*session) {
	for _, s := range sessions {
		s.ended()
	}
	shared := get(t, func() emulation.Settings { return t.standing.emulated.Shared() })
	if !shared.IsZero() && slices.ContainsFunc(sessions, (*session).hasPage) {
		t.browser.restoreShared()
	}
}
