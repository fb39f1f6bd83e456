package devtools

import (
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/browser"
	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

type tab struct {
	id      transport.TabID
	target  string
	url     string
	context string
	session string // empty unless attached

	uninvited bool   // it is a popup that has not been activated since
	held      bool   // it is a popup that waits to be resumed
	holder    string // the session that it waits for, once that is known
}

type targetInfo struct {
	TargetID string `json:"targetId"`
	Type     string `json:"type"`
	Subtype  string `json:"subtype"` // set for a page that is no tab, such as a prerendered one
	URL      string `json:"url"`
	Title    string `json:"title"`
	OpenerID string `json:"openerId"`
	Context  string `json:"browserContextId"`
}

// browserParams holds the parameters of every browser-level event that matters here.
type browserParams struct {
	Info      targetInfo `json:"targetInfo"`
	TargetID  string     `json:"targetId"`
	SessionID string     `json:"sessionId"`
	FrameID   string     `json:"frameId"`
	GUID      string     `json:"guid"`
	URL       string     `json:"url"`
	State     string     `json:"state"`
	FilePath  string     `json:"filePath"`
	Filename  string     `json:"suggestedFilename"`
	Waiting   bool       `json:"waitingForDebugger"`
}

func (t *Transport) browserEvent(method string, params []byte) error {
	var handle func(browserParams) transport.Event
	switch method {
	case cdptarget.TargetCreated.Method, cdptarget.TargetInfoChanged.Method:
		handle = t.targetSeen
	case cdptarget.AttachedToTarget.Method:
		handle = t.targetPaused
	case cdptarget.TargetDestroyed.Method:
		handle = t.targetDestroyed
	case cdptarget.DetachedFromTarget.Method:
		handle = t.sessionEnded
	case browser.DownloadWillBegin.Method, browser.DownloadProgress.Method:
		handle = t.downloadChanged
	default:
		return nil
	}
	var p browserParams
	if err := protocol.Unmarshal(params, &p); err != nil {
		return fmt.Errorf("read %s: %w", method, err)
	}
	t.mu.Lock()
	event := handle(p)
	t.mu.Unlock()
	if event == nil {
		return nil
	}
	t.link.Emit(event)
	t.mu.Lock()
	defer t.mu.Unlock()
	close(t.changed)
	t.changed = make(chan struct{})
	return nil
}

func (t *Transport) targetSeen(p browserParams) transport.Event {
	info := p.Info
	if known := t.byTarget[info.TargetID]; known != nil {
		if info.URL == known.url || info.URL == "" {
			return nil
		}
		known.url = info.URL
		return transport.Navigated{Tab: known.id, URL: info.URL}
	}
	if info.Type != "page" || info.Subtype != "" {
		return nil
	}
	t.lastID++
	added := &tab{id: t.lastID, target: info.TargetID, url: info.URL, context: info.Context}
	t.tabs[added.id], t.byTarget[added.target] = added, added
	opened := transport.Opened{Tab: added.id, URL: info.URL}
	if opener := t.byTarget[info.OpenerID]; opener != nil {
		opened.Opener, opened.Held, added.held = opener.id, t.holdsPopups, t.holdsPopups
	}
	// The protocol does not say which tab is in front. Popups open there.
	if opened.Opener != 0 || t.newInFront || t.front() == 0 {
		opened.Displaced = t.front()
		t.show(added.id)
		added.uninvited = opened.Opener != 0
	}
	return opened
}

func (t *Transport) targetDestroyed(p browserParams) transport.Event {
	gone := t.byTarget[p.TargetID]
	if gone == nil {
		return nil
	}
	delete(t.tabs, gone.id)
	delete(t.byTarget, gone.target)
	delete(t.bySession, gone.session)
	t.hide(gone.id)
	return transport.Closed{Tab: gone.id}
}

func (t *Transport) sessionEnded(p browserParams) transport.Event {
	attached := t.bySession[p.SessionID]
	if attached == nil {
		if p.SessionID != "" {
			t.link.EndSession(link.Session{ID: p.SessionID}) // one of CallIn's
		}
		return nil
	}
	delete(t.bySession, attached.session)
	attached.session = ""
	return transport.Detached{Tab: attached.id}
}

func (t *Transport) front() transport.TabID {
	if len(t.shown) == 0 {
		return 0
	}
	return t.shown[len(t.shown)-1]
}

func (t *Transport) show(id transport.TabID) {
	t.hide(id)
	if t.tabs[id] != nil {
		t.shown, t.tabs[id].uninvited = append(t.shown, id), false
	}
}

func (t *Transport) hide(id transport.TabID) {
	t.shown = slices.DeleteFunc(t.shown, func(other transport.TabID) bool { return other == id })
}
