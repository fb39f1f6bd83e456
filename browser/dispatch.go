package browser

import (
	"strings"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
)

// handle gets every event, in order. It must not wait for the browser.
func (b *Browser) handle(event transport.Event) {
	if b.leases.deliver(event) {
		return
	}
	if !b.sites.areSet() {
		b.taps.deliver(event)
	}
	switch e := event.(type) {
	case transport.Message:
		if t := b.lookup(e.Tab); t != nil && b.sites.areSet() {
			t.handleScreened(e)
		} else if t != nil {
			t.handle(e)
		}
	case transport.Opened:
		b.events.add(Event{Type: "opened", Tab: e.Tab, URL: e.URL, Opener: e.Opener})
		if opener := b.lookup(e.Opener); opener != nil && !b.Leased(e.Opener) {
			e.URL = b.sites.shown(e.URL)
			opener.opened(e)
		}
	case transport.Navigated:
		b.events.add(Event{Type: "navigated", Tab: e.Tab, URL: e.URL})
		if t := b.lookup(e.Tab); t != nil && b.sites.blocks(e.URL) && get(t, func() bool { return t.attached }) {
			t.withdraw()
		}
	case transport.Closed:
		b.closed(e.Tab)
	case transport.Detached:
		if t := b.lookup(e.Tab); t != nil {
			t.detached(errDetached)
		}
	case transport.Paused:
		b.setPaused(e.Paused)
	case transport.Downloaded:
		for _, t := range b.known() {
			if b.sites.blocks(e.URL) || t.downloaded(e) {
				break
			}
		}
	case transport.Ended:
		b.end(errBrowserGone)
		for _, t := range b.known() {
			t.detached(errBrowserGone)
		}
	}
}

func (b *Browser) closed(id TabID) {
	b.mu.Lock()
	t := b.tabs[id]
	delete(b.tabs, id)
	b.mu.Unlock()
	b.events.add(Event{Type: "closed", Tab: id})
	if t != nil {
		t.update(func() { t.closed = true })
		t.detached(errNoTab(id))
		b.tasks.Go(t.network.Close)
	}
}

func (b *Browser) setPaused(paused bool) {
	b.mu.Lock()
	b.paused = paused
	b.mu.Unlock()
	if !paused {
		b.events.add(Event{Type: "resumed"})
		return
	}
	b.events.add(Event{Type: "paused"})
	for _, t := range b.known() {
		t.detached(errPaused)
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
			t.crashed, t.unprepared, t.dialog, t.probe = true, !t.attached, nil, nil
			t.page.Forget(t.mainFrame)
			clear(t.frames)
			t.interrupt(needsFrame, errCrashed)
		})
	case "Inspector.targetReloadedAfterCrash":
		wasAwake := false
		t.update(func() {
			if t.crashed = false; t.unprepared {
				t.root.prepare()
				wasAwake, t.awake = t.awake, false
			}
		})
		if wasAwake {
			t.wake()
		}
	}
}
