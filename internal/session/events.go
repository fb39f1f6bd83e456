package session

import (
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/tabstate"
)

// Handle takes the tab's protocol events, in order. It does not wait for the browser.
func (t *Tab) Handle(m transport.Message) {
	s := t.Session(m.Session)
	if s == nil {
		return
	}
	t.followPrompts(s, m.Method, m.Params)
	switch domain, _, _ := strings.Cut(m.Method, "."); domain {
	case "Network", "Page":
		t.Network.Feed().Observe(s, m.Method, m.Params)
		t.State.Observe(tabstate.Source{Session: s.ID, Frame: s.Frame}, m.Method, m.Params)
	case "Fetch":
		t.Overrides.Observe(s, m.Method, m.Params)
	case "Runtime", "Log":
		if m.Method == runtime.ExecutionContextCreated.Method {
			s.worldCreated(m.Params)
		}
		if t.isRuntimeOn() {
			t.Console.Observe(s, m.Method, m.Params)
		}
	case "Target":
		t.handleTarget(s, m.Method, m.Params)
	case "Inspector":
		if s == t.Root {
			t.handleCrash(m.Method)
		}
	}
	s.publish(m.Method, m.Params)
}

func (t *Tab) handleTarget(parent *Session, method string, params []byte) {
	var e target.EventAttachedToTarget // which has a detach's field too
	if protocol.Unmarshal(params, &e) != nil {
		return
	}
	switch {
	case method == target.AttachedToTarget.Method && e.TargetInfo != nil:
		t.addChild(newSession(t, string(e.SessionID), parent), e.TargetInfo)
	case method == target.DetachedFromTarget.Method:
		t.removeChild(string(e.SessionID))
	}
}

func (t *Tab) addChild(s *Session, info *target.Info) {
	s.Shared = info.Type == "service_worker" || info.Type == "shared_worker" || s.Parent.Shared
	if info.Type == "iframe" {
		s.Frame = string(info.TargetID)
		t.Page.AddFrame(s.Frame, s)
	}
	t.mu.Lock()
	t.children[s.ID] = s
	t.mu.Unlock()
	s.prepare()
	Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// removeChild ends a session and those beneath it, since the browser reports only the topmost.
func (t *Tab) removeChild(id string) {
	var ended []*Session
	t.mu.Lock()
	for _, s := range t.children {
		if s.isUnder(id) {
			ended = append(ended, s)
			delete(t.children, s.ID)
		}
	}
	t.mu.Unlock()
	t.Overrides.Forget(ended)
	for _, s := range ended {
		s.ended()
	}
}

func (s *Session) isUnder(id string) bool {
	return s.Parent != nil && (s.ID == id || s.Parent.isUnder(id))
}

func (t *Tab) handleCrash(method string) {
	switch method {
	case inspector.TargetCrashed.Method:
		t.Host.Events.Add(feed.Event{Type: "crashed", Tab: t.ID})
		t.State.Crash(func(status tabstate.Status) {
			t.Page.Forget(status.MainFrame)
			t.Interrupt(NeedsFrame, errCrashed)
		})
	case inspector.TargetReloadedAfterCrash.Method:
		if !t.State.Recover() {
			return
		}
		t.Root.prepare()
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.wakefulness.awake {
			t.wake()
		}
	}
}

// Downloaded takes the end of a download, and reports whether it was this tab's.
func (t *Tab) Downloaded(done transport.Downloaded) bool {
	return t.State.Downloaded(done, func(d tabstate.Download) { t.Host.Events.Add(feed.Event{Type: "download", Tab: t.ID, Download: &d}) })
}

// listener is a Tab's [tabstate.Listener].
type listener struct{ *Tab }

func (t listener) Committed(from tabstate.Source, c tabstate.Commit) {
	t.Page.Forget(c.Replaced)
	t.Page.Forget(c.Frame)
	if s := t.Session(from.Session); s != nil {
		s.frameLeft(c.Frame, c.Main)
		t.Overrides.Committed(s, c)
	}
}

func (t listener) FrameDetached(from tabstate.Source, frame string) {
	t.Page.Forget(frame)
	if s := t.Session(from.Session); s != nil {
		s.frameLeft(frame, false)
	}
}

func (t listener) DialogOpened(d *tabstate.Dialog, attributed bool) {
	t.Host.Events.Add(feed.Event{Type: "dialog", Tab: t.ID, Dialog: d})
	if d.Type == "beforeunload" && (attributed || t.hasCalls()) {
		t.stepBack(t.ID)
	}
	t.Interrupt(NeedsFrame, d.Err())
}

func (t listener) PopupExpected() { t.Host.Focus.Hold() }

// Changed keeps native file choosers off the user's screen for as long as one would be espai's doing.
func (t listener) Changed(status tabstate.Status) {
	t.Overrides.Changed(status)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.intercepting != status.Attributed {
		t.intercepting = status.Attributed
		for _, s := range t.sessions() {
			s.interceptChoosers(t.intercepting)
		}
	}
}

func (t listener) Probe(answered func()) {
	wait := t.Root.Flush(t.Host.Tasks.Context())
	t.Host.Tasks.Go(func() {
		_ = wait() // a refusal is an answer too
		answered()
	})
}

func (s *Session) interceptChoosers(on bool) {
	if s.HasPage() {
		Post(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on})
	}
}
