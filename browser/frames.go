package browser

import (
	"bytes"
	"cmp"
	"maps"
	"strings"
	"time"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/protocol"
)

const (
	// loadGrace is how long after DOMContentLoaded a page may take over its load event.
	loadGrace = 3 * time.Second
	// requestGrace is how long a navigation that a page asks for may take to start. The page can cancel it unseen.
	requestGrace = time.Second
)

// phase is how far a frame's navigation has come.
type phase int

const (
	idle      phase = iota
	requested       // the page has asked for one
	started         // the browser is fetching the document
	loading         // the new document is in the frame
)

// frameState follows one frame's navigations.
type frameState struct {
	phase phase
	// until is when to stop waiting in this phase, if the next event never comes.
	until        time.Time
	begun        int // counts navigations, including those that came to nothing
	asked        int // begun, as it was when a link or a form last sent the frame somewhere
	committed    int // begun, as it was when the frame last got a new document
	sameDocument bool
	fetching     bool // the document's request is in flight
	loader       string
	url          string
	status       int
	failure      string // the network's error, if the frame shows an error page for one
	statuses     map[string]int
}

// frame needs t.mu.
func (t *Tab) frame(id string) *frameState {
	if t.frames[id] == nil {
		t.frames[id] = &frameState{statuses: map[string]int{}}
	}
	return t.frames[id]
}

// settled reports whether the frame is not navigating, and if it is, when to look again.
func (f *frameState) settled() (bool, time.Time) {
	return f.phase == idle || !f.until.IsZero() && !time.Now().Before(f.until), f.until
}

// loadingURL returns where the tab is going, if it is. It needs t.mu.
func (t *Tab) loadingURL() string {
	f := t.frame(t.mainFrame)
	if done, _ := f.settled(); done {
		return ""
	}
	return budget.Clip(f.url, 200)
}

// pageEvent has the fields of every Page event that espai follows.
type pageEvent struct {
	FrameID string `json:"frameId"`
	Frame   struct {
		ID       string `json:"id"`
		ParentID string `json:"parentId"`
		LoaderID string `json:"loaderId"`
		URL      string `json:"url"`
		Failed   string `json:"unreachableUrl"`
	} `json:"frame"`
	URL            string `json:"url"`
	LoaderID       string `json:"loaderId"`
	NavigationType string `json:"navigationType"`
	Disposition    string `json:"disposition"`
	Reason         string `json:"reason"`
	Type           string `json:"type"`
	Message        string `json:"message"`
	DefaultPrompt  string `json:"defaultPrompt"`
	Result         bool   `json:"result"`
	Filename       string `json:"suggestedFilename"`
	Mode           string `json:"mode"`
	Node           int    `json:"backendNodeId"`
}

func (t *Tab) handlePage(s *session, method string, params []byte) {
	var e pageEvent
	if method == "Page.screencastFrame" || protocol.Unmarshal(params, &e) != nil {
		return
	}
	t.update(func() {
		t.inferCommit(s, method, &e)
		t.followNavigation(s, method, &e)
		t.followDialog(method, &e)
		t.followEffects(method, &e)
		t.bindScripts(t.browser.life)
	})
}

// followNavigation needs t.mu.
func (t *Tab) followNavigation(s *session, method string, e *pageEvent) {
	switch method {
	case "Page.frameRequestedNavigation":
		if f := t.frame(e.FrameID); e.Disposition == "currentTab" && f.phase != started {
			f.begun++
			f.phase, f.url, f.until = requested, e.URL, time.Now().Add(requestGrace)
			if e.Reason == "anchorClick" || strings.HasPrefix(e.Reason, "formSubmission") {
				f.asked = f.begun
			}
		}
	case "Page.frameStartedNavigating":
		f := t.frame(e.FrameID)
		f.begun++
		f.phase, f.until, f.loader, f.url, f.failure = started, time.Time{}, e.LoaderID, e.URL, ""
		f.sameDocument = e.NavigationType == "sameDocument" || e.NavigationType == "historySameDocument"
	case "Page.navigatedWithinDocument":
		if e.FrameID == t.mainFrame {
			t.addresses++
		}
		if f := t.frame(e.FrameID); f.phase == requested || f.phase == started && f.sameDocument {
			t.endNavigation(f)
		}
	case "Page.frameNavigated":
		t.committed(s, e)
	case "Page.domContentEventFired":
		if f := t.frame(cmp.Or(s.frame, t.mainFrame)); f.phase == loading {
			f.until = time.Now().Add(loadGrace)
		}
	case "Page.loadEventFired":
		if f := t.frame(cmp.Or(s.frame, t.mainFrame)); f.phase == loading {
			f.phase = idle
		}
	case "Page.frameStoppedLoading":
		if f := t.frames[e.FrameID]; f != nil && (f.phase == loading || f.phase == started && !f.fetching) {
			t.endNavigation(f)
		}
	case "Page.frameDetached":
		t.page.Forget(e.FrameID)
		s.frameLeft(e.FrameID, false)
		if f := t.frames[e.FrameID]; f != nil && e.Reason != "swap" {
			t.endNavigation(f)
			delete(t.frames, e.FrameID)
		}
	}
}

func (t *Tab) endNavigation(f *frameState) {
	f.phase, f.fetching = idle, false
	t.navigations++
	if f == t.frames[t.mainFrame] && !f.sameDocument {
		t.probe = nil // it was held back meanwhile, through no fault of the page
	}
}

// committed notes that a frame has a new document, or one from the back-forward cache.
func (t *Tab) committed(s *session, e *pageEvent) {
	id, main := e.Frame.ID, s == t.root && e.Frame.ParentID == ""
	if main {
		t.page.Forget(t.mainFrame)
		t.mainFrame, t.crashed, t.unprepared, t.probe = id, false, false, nil
		t.addresses++
		t.arrivedAt(cmp.Or(e.Frame.Failed, e.Frame.URL))
		maps.DeleteFunc(t.frames, func(other string, _ *frameState) bool { return other != id })
	}
	t.page.Forget(id)
	s.frameLeft(id, main)
	emulation.RestoreMedia(t.browser.life, s, s.role(), t.standing.emulated)
	f := t.frame(id)
	if f.phase == started && f.loader != e.Frame.LoaderID && (f.fetching || e.Frame.URL == blank) {
		return // another navigation has begun already
	}
	t.endNavigation(f)
	f.committed = f.begun
	f.url, f.status = cmp.Or(e.Frame.Failed, e.Frame.URL), f.statuses[e.Frame.LoaderID]
	if e.Frame.Failed == "" || f.status >= 400 {
		f.failure = ""
	} else if f.failure == "" {
		f.failure = "the browser shows an error page"
	}
	if e.Type != "BackForwardCacheRestore" {
		f.phase, f.until = loading, time.Time{}
		if !main {
			f.until = time.Now().Add(loadGrace) // no event tells of its DOMContentLoaded
		}
	}
}

// handleDocumentRequest follows the requests of frames' documents, whose ids are their loaders'.
func (t *Tab) handleDocumentRequest(method string, params []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.frames {
		if f.phase != started || f.loader == "" || !bytes.Contains(params, []byte(f.loader)) {
			continue
		}
		var e struct {
			ID       string `json:"requestId"`
			Error    string `json:"errorText"`
			Canceled bool   `json:"canceled"`
			Status   int    `json:"statusCode"`
			Response struct {
				Status int `json:"status"`
			} `json:"response"`
		}
		if protocol.Unmarshal(params, &e) != nil || e.ID != f.loader {
			continue
		}
		switch method {
		case "Network.requestWillBeSent":
			f.fetching = true
		case "Network.responseReceived", "Network.responseReceivedExtraInfo":
			// Earlier statuses are kept for pages that come back from the cache.
			if len(f.statuses) > 50 {
				clear(f.statuses)
			}
			f.statuses[f.loader] = cmp.Or(e.Response.Status, e.Status)
		case "Network.loadingFailed":
			// An error page follows, unless the reply was a download or had no content.
			if e.Canceled || e.Error == "net::ERR_ABORTED" {
				t.endNavigation(f)
			} else {
				f.failure = e.Error
			}
		}
		t.changed.raise()
	}
}
