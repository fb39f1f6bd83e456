package browser

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/netcap"
)

const maxNotices = 4

// attach makes sure that the tab has a debugger session and is awake.
func (t *Tab) attach(ctx context.Context) error {
	if !get(t, func() bool { return t.attached }) {
		done, err := take(ctx, t.attachTurn)
		if err != nil {
			return err
		}
		defer done()
		if !get(t, func() bool { return t.attached }) {
			if err := t.connect(ctx); err != nil {
				return err
			}
		}
	}
	t.wake()
	return nil
}

func (t *Tab) connect(ctx context.Context) error {
	link := t.browser.transport
	listed, err := t.browser.describe(ctx, t.id)
	if err != nil {
		return err
	}
	err = link.Attach(ctx, t.id)
	if protocol.ReasonOf(err) == protocol.ForeignFrame && link.Do(ctx, t.id, transport.EvictFrames) == nil {
		t.notice("removed another extension's frame, which made the browser refuse the debugger")
		err = link.Attach(ctx, t.id)
	}
	if reason := protocol.ReasonOf(err); reason == protocol.Restricted || reason == protocol.ForeignFrame {
		return fault.RestrictedPage.Errorf("the browser lets no extension into %s; navigate tab %d to a web page, or use another",
			budget.Clip(listed.URL, 100), t.id)
	} else if err != nil {
		return err
	}
	// Nothing here waits for the page, so that one which is stuck can still be navigated away.
	t.root.post("Inspector.enable", nil)
	t.update(func() { t.root.prepare() })
	var target struct {
		Info struct {
			ID string `json:"targetId"`
		} `json:"targetInfo"`
	}
	if err := t.root.Call(ctx, "Target.getTargetInfo", nil, &target); err != nil {
		return err
	}
	t.update(func() {
		t.attached, t.mainFrame = true, target.Info.ID
		t.frame(t.mainFrame).url = listed.URL
	})
	if !listed.Discarded {
		return nil
	}
	t.notice("loaded the tab again, since the browser had discarded it")
	t.wake()
	return t.navigating(ctx, func(ctx context.Context) error { return link.Do(ctx, t.id, transport.Reload) })
}

func (t *Tab) notice(text string) {
	t.update(func() { t.notices = appendBounded(t.notices, text, maxNotices) })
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

// wake makes a tab in the background behave as one in front. Without both of
// these, a headed browser acknowledges its input and drops it, and draws no frames.
func (t *Tab) wake() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awake || !t.attached {
		return
	}
	t.awake = true
	t.root.post("Emulation.setFocusEmulationEnabled", protocol.Params{"enabled": true})
	t.root.post("Page.startScreencast", protocol.Params{
		"format": "jpeg", "quality": 0, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1_000_000,
	})
}

// fallAsleep lets the page see again that it is hidden.
func (t *Tab) fallAsleep() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.awake || len(t.calls) > 0 {
		return
	}
	t.awake = false
	t.root.post("Page.stopScreencast", nil)
	t.root.post("Emulation.setFocusEmulationEnabled", protocol.Params{"enabled": false})
}

// detached forgets all that lived in the debugger session, and ends the calls that need it.
func (t *Tab) detached(cause error) {
	var sessions []*session
	t.update(func() {
		sessions = t.sessions()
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

// handle gets the tab's protocol events, in order. It must not wait for the browser.
func (t *Tab) handle(m transport.Message) {
	s := t.root
	if m.Session != "" {
		if s = get(t, func() *session { return t.children[m.Session] }); s == nil {
			return
		}
	}
	domain, _, _ := strings.Cut(m.Method, ".")
	switch domain {
	case "Network":
		t.network.Observe(s, m.Method, m.Params)
		t.handleDocumentRequest(m.Method, m.Params)
	case "Page":
		t.network.Observe(s, m.Method, m.Params)
		t.handlePage(s, m.Method, m.Params)
	case "Fetch":
		t.router.Observe(s, m.Method, m.Params)
	case "Runtime", "Log":
		if m.Method == "Runtime.executionContextCreated" {
			s.worldCreated(m.Params)
		}
		if get(t, func() bool { return t.runtimeWanted }) {
			t.console.Observe(s, m.Method, m.Params)
		}
	case "Target":
		t.handleTarget(s, m.Method, m.Params)
	case "Inspector":
		if s == t.root {
			t.handleCrash(m.Method)
		}
	}
	s.publish(m.Method, m.Params)
}

func (t *Tab) handleTarget(parent *session, method string, params []byte) {
	var e struct {
		Session string `json:"sessionId"`
		Info    struct {
			ID   string `json:"targetId"`
			Type string `json:"type"`
		} `json:"targetInfo"`
	}
	if protocol.Unmarshal(params, &e) != nil {
		return
	}
	switch method {
	case "Target.attachedToTarget":
		s := newSession(t, e.Session, parent)
		s.shared = e.Info.Type == "service_worker" || e.Info.Type == "shared_worker" || parent.shared
		if e.Info.Type == "iframe" {
			s.frame = e.Info.ID
			t.page.AddFrame(s.frame, s)
		}
		t.update(func() {
			t.children[s.id] = s
			s.prepare()
		})
		s.post("Runtime.runIfWaitingForDebugger", nil)
	case "Target.detachedFromTarget":
		var ended []*session
		t.update(func() {
			// The browser reports only the topmost of the sessions that end.
			for id, s := range t.children {
				if s.isUnder(e.Session) {
					ended = append(ended, s)
					delete(t.children, id)
				}
			}
		})
		t.ended(ended)
	}
}

func (s *session) isUnder(id string) bool {
	return s.parent != nil && (s.id == id || s.parent.isUnder(id))
}

func (t *Tab) handleCrash(method string) {
	switch method {
	case "Inspector.targetCrashed":
		t.browser.events.add(Event{Type: "crashed", Tab: t.id})
		t.update(func() {
			t.crashed, t.dialog = true, nil
			t.page.Forget(t.mainFrame)
			clear(t.frames)
			t.interrupt(needsPage, errCrashed)
		})
	case "Inspector.targetReloadedAfterCrash":
		t.update(func() { t.crashed = false })
	}
}
