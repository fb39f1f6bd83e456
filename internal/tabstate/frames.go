package tabstate

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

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

// frame follows one frame's navigations.
type frame struct {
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

// Commit is a frame's new document, or one from the back-forward cache.
type Commit struct {
	Frame, URL string
	Main       bool
	Replaced   string // the main frame's id until now, if Main is set
}

func (s *State) frame(id string) *frame {
	if s.frames[id] == nil {
		s.frames[id] = &frame{statuses: map[string]int{}}
	}
	return s.frames[id]
}

// settled reports whether the frame is not navigating, and if it is, when to look again.
func (f *frame) settled() (bool, time.Time) {
	return f.phase == idle || !f.until.IsZero() && !time.Now().Before(f.until), f.until
}

// FrameURL returns the address of a frame other than the main one, if it has navigated during this session.
func (s *State) FrameURL(id string) (url string, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.frames[id]; f != nil && id != s.mainFrame {
		return f.url, true
	}
	return "", false
}

// pageEvent has the fields of every Page event that is followed, so that each is decoded in one place.
type pageEvent struct {
	FrameID        string   `json:"frameId"`
	Frame          document `json:"frame"`
	URL            string   `json:"url"`
	LoaderID       string   `json:"loaderId"`
	NavigationType string   `json:"navigationType"`
	Disposition    string   `json:"disposition"`
	Reason         string   `json:"reason"`
	Type           string   `json:"type"`
	Message        string   `json:"message"`
	DefaultPrompt  string   `json:"defaultPrompt"`
	Result         bool     `json:"result"`
	Filename       string   `json:"suggestedFilename"`
	Mode           string   `json:"mode"`
	Node           int      `json:"backendNodeId"`
}

type document struct {
	ID       string `json:"id"`
	ParentID string `json:"parentId"`
	LoaderID string `json:"loaderId"`
	URL      string `json:"url"`
	Failed   string `json:"unreachableUrl"`
}

// Observe takes the tab's Page and Network events, in order.
func (s *State) Observe(from Source, method string, params []byte) {
	if strings.HasPrefix(method, "Network.") {
		s.followRequest(method, params)
		return
	}
	var e pageEvent
	if method == page.ScreencastFrame.Method || protocol.Unmarshal(params, &e) != nil {
		return
	}
	s.update(func() {
		s.inferCommit(from, method, &e)
		s.followNavigation(from, method, &e)
		s.followDialog(method, &e)
		s.followEffects(method, &e)
		s.listener.Changed(s.status())
	})
}

func (s *State) followNavigation(from Source, method string, e *pageEvent) {
	switch method {
	case page.FrameRequestedNavigation.Method:
		if e.Disposition != "currentTab" {
			return
		}
		s.pageAsked = s.pageAsked || e.FrameID == s.mainFrame
		if f := s.frame(e.FrameID); f.phase != started {
			f.begun++
			f.phase, f.url, f.until = requested, e.URL, time.Now().Add(requestGrace)
			if e.Reason == "anchorClick" || strings.HasPrefix(e.Reason, "formSubmission") {
				f.asked = f.begun
			}
		}
	case page.FrameStartedNavigating.Method:
		f := s.frame(e.FrameID)
		f.begun++
		f.phase, f.until, f.loader, f.url, f.failure = started, time.Time{}, e.LoaderID, e.URL, ""
		f.sameDocument = e.NavigationType == "sameDocument" || e.NavigationType == "historySameDocument"
	case page.NavigatedWithinDocument.Method:
		if e.FrameID == s.mainFrame {
			s.addresses++
		}
		if f := s.frame(e.FrameID); f.phase == requested || f.phase == started && f.sameDocument {
			s.endNavigation(f)
		}
	case page.FrameNavigated.Method:
		s.commit(from, e.Frame, e.Type == "BackForwardCacheRestore")
	case page.DomContentEventFired.Method:
		if f := s.frame(cmp.Or(from.Frame, s.mainFrame)); f.phase == loading {
			f.until = time.Now().Add(loadGrace)
		}
	case page.LoadEventFired.Method:
		if f := s.frame(cmp.Or(from.Frame, s.mainFrame)); f.phase == loading {
			f.phase = idle
		}
	case page.FrameStoppedLoading.Method:
		if f := s.frames[e.FrameID]; f != nil && (f.phase == loading || f.phase == started && !f.fetching) {
			s.endNavigation(f)
		}
	case page.FrameDetached.Method:
		s.listener.FrameDetached(from, e.FrameID)
		if f := s.frames[e.FrameID]; f != nil && e.Reason != "swap" {
			s.endNavigation(f)
			delete(s.frames, e.FrameID)
		}
	}
}

func (s *State) endNavigation(f *frame) {
	f.phase, f.fetching = idle, false
	s.navigations++
	if f == s.frames[s.mainFrame] && !f.sameDocument {
		s.probe = nil // it was held back meanwhile, through no fault of the page
	}
}

func (s *State) commit(from Source, d document, cached bool) {
	c := Commit{Frame: d.ID, URL: cmp.Or(d.Failed, d.URL), Main: from.Session == "" && d.ParentID == ""}
	if c.Main {
		c.Replaced = s.mainFrame
		s.mainFrame, s.crashed, s.unprepared, s.pageAsked, s.probe = d.ID, false, false, false, nil
		s.addresses++
		maps.DeleteFunc(s.frames, func(other string, _ *frame) bool { return other != d.ID })
	}
	s.listener.Committed(from, c)
	f := s.frame(d.ID)
	if f.phase == started && f.loader != d.LoaderID && (f.fetching || d.URL == Blank) {
		return // another navigation has begun already
	}
	s.endNavigation(f)
	f.committed, f.url, f.status = f.begun, c.URL, f.statuses[d.LoaderID]
	if d.Failed == "" || f.status >= 400 {
		f.failure = ""
	} else if f.failure == "" {
		f.failure = "the browser shows an error page"
	}
	if c.Main {
		s.arrival = numbered[*Document]{s.addresses, &Document{f.url, f.status, f.failure}}
	}
	if !cached {
		f.phase, f.until = loading, time.Time{}
		if !c.Main {
			f.until = time.Now().Add(loadGrace) // no event tells of its DOMContentLoaded
		}
	}
}

// Arrival returns the main frame's new document since a mark, or nil. Unlike that of [Effects], it outlasts the debugger's session.
func (s *State) Arrival(m Mark) *Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.arrival.since(m.address)
}

// followRequest follows the requests of frames' documents, whose ids are their loaders'.
func (s *State) followRequest(method string, params []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.frames {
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
		case network.RequestWillBeSent.Method:
			f.fetching = true
		case network.ResponseReceived.Method, network.ResponseReceivedExtraInfo.Method:
			// Earlier statuses are kept for pages that come back from the cache.
			if len(f.statuses) > 50 {
				clear(f.statuses)
			}
			f.statuses[f.loader] = cmp.Or(e.Response.Status, e.Status)
		case network.LoadingFailed.Method:
			// An error page follows, unless the reply was a download or had no content.
			if e.Canceled || e.Error == "net::ERR_ABORTED" {
				s.endNavigation(f)
			} else {
				f.failure = e.Error
			}
		}
		s.changed.Raise()
	}
}

// Navigating reports whether a navigation that counts as an action's is under way: one that has begun
// since its mark in the main frame, in the frame of its target, or in a frame that a link or a form was aimed at.
func (s *State) Navigating(since Mark, targetFrame string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	settled, _ := s.settledSince(since, targetFrame)
	return !settled
}

// AwaitNavigations waits until [State.Navigating] is false.
func (s *State) AwaitNavigations(ctx context.Context, since Mark, targetFrame string) error {
	return s.await(ctx, func() (bool, time.Time) { return s.settledSince(since, targetFrame) })
}

func (s *State) settledSince(since Mark, targetFrame string) (bool, time.Time) {
	for id, f := range s.frames {
		followed := id == s.mainFrame || id == targetFrame || f.asked > since.begun[id]
		if done, again := f.settled(); followed && f.begun > since.begun[id] && !done {
			return false, again
		}
	}
	return true, time.Time{}
}
