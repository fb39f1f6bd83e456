package browser

import (
	"strings"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
)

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
		unprepared := false
		t.update(func() {
			if unprepared, t.crashed = t.unprepared, false; unprepared {
				t.root.prepare()
				t.awake = false
			}
		})
		if unprepared {
			t.wake()
		}
	}
}
