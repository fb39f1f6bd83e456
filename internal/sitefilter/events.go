package sitefilter

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/tabstate"
)

// askGrace is how long the page's word that it asked for a navigation may trail the request.
const askGrace = 250 * time.Millisecond

var errStopped = fault.SiteBlocked.Errorf("a navigation to a site that the user's lists keep espai out of was stopped; the tab shows what it did before")

// siteEvent has the fields of every event that may concern a site.
type siteEvent struct {
	URL     string `json:"url"`
	FrameID string `json:"frameId"`
	Frame   struct {
		ID       string `json:"id"`
		ParentID string `json:"parentId"`
		URL      string `json:"url"`
		Failed   string `json:"unreachableUrl"`
	} `json:"frame"`
	Session   string  `json:"sessionId"`
	Target    located `json:"targetInfo"`
	RequestID string  `json:"requestId"`
	Request   located `json:"request"`
	Resource  string  `json:"resourceType"`
	Entry     located `json:"entry"`
	Context   struct {
		ID     int    `json:"id"`
		Origin string `json:"origin"`
		Aux    struct {
			FrameID string `json:"frameId"`
		} `json:"auxData"`
	} `json:"context"`
	ContextID int `json:"executionContextId"`
	Exception struct {
		ContextID int `json:"executionContextId"`
	} `json:"exceptionDetails"`
}

type located struct {
	URL string `json:"url"`
}

// Handle passes an event on to the tab, but for what a blocked site says.
func (t *Tab) Handle(m transport.Message) {
	if !t.sites.AreSet() {
		t.tab.Handle(m)
		return
	}
	if t.withdrawing.Load() {
		return
	}
	from := t.tab.Session(m.Session)
	blocked := t.seen.isBlocked(from)
	if strings.HasPrefix(m.Method, "Network.") { // the log itself hides requests by their URLs
		if !blocked {
			t.tab.Handle(m)
		}
		return
	}
	var e siteEvent
	if protocol.Unmarshal(m.Params, &e) != nil {
		return
	}
	t.record(m, &e, from)
	status := t.tab.State.Status()
	main := m.Session == "" && e.FrameID == status.MainFrame
	switch m.Method {
	case fetch.RequestPaused.Method:
		t.answerRequest(m, &e, main, blocked)
		return
	case page.FrameStartedNavigating.Method:
		if main && t.sites.Blocks(e.URL) && !status.Driven {
			t.Withdraw()
			return
		}
	case page.FrameNavigated.Method:
		// The back-forward cache and service workers bring a page with no request to stop.
		if m.Session == "" && e.Frame.ParentID == "" && t.sites.Blocks(cmp.Or(e.Frame.Failed, e.Frame.URL)) {
			t.Withdraw()
			return
		}
	case page.WindowOpen.Method, page.FrameRequestedNavigation.Method:
		if blocked || t.sites.Blocks(e.URL) {
			m.Params = replacing(m.Params, protocol.Params{"url": policy.BlockedURL})
		}
	case page.JavascriptDialogOpening.Method:
		if blocked || t.sites.Blocks(e.URL) {
			m.Params = replacing(m.Params, protocol.Params{"url": policy.BlockedURL, "message": "(from a blocked site)", "defaultPrompt": ""})
		}
	case tabstate.DownloadWillBegin, log.EntryAdded.Method, runtime.ConsoleAPICalled.Method, runtime.ExceptionThrown.Method:
		key := contextKey{m.Session, cmp.Or(e.ContextID, e.Exception.ContextID)}
		if blocked || t.sites.Blocks(cmp.Or(e.URL, e.Entry.URL)) || t.seen.isBlockedContext(key) {
			return
		}
	}
	t.tab.Handle(m)
}

// record notes which sessions and contexts are on blocked sites. from is nil for a session that has ended.
func (t *Tab) record(m transport.Message, e *siteEvent, from *session.Session) {
	switch m.Method {
	case target.AttachedToTarget.Method:
		t.seen.setSession(e.Session, t.sites.Blocks(e.Target.URL))
	case target.DetachedFromTarget.Method:
		t.seen.setSession(e.Session, false)
	case page.FrameNavigated.Method:
		if m.Session != "" && from != nil && from.Frame == e.Frame.ID {
			t.seen.setSession(m.Session, t.sites.Blocks(cmp.Or(e.Frame.Failed, e.Frame.URL)))
		} else if m.Session == "" && e.Frame.ParentID == "" {
			t.seen.forgetContexts()
		}
	case runtime.ExecutionContextCreated.Method:
		c := e.Context
		blocked := !strings.HasPrefix(c.Origin, "chrome-extension:") && t.sites.Blocks(c.Origin) || t.frameIsBlocked(c.Aux.FrameID)
		t.seen.setContext(contextKey{m.Session, c.ID}, blocked)
	case runtime.ExecutionContextDestroyed.Method:
		t.seen.setContext(contextKey{m.Session, e.ContextID}, false)
	}
}

// frameIsBlocked knows only of frames that have navigated during this session.
func (t *Tab) frameIsBlocked(id string) bool {
	url, known := t.tab.State.FrameURL(id)
	return known && t.sites.Blocks(url)
}

// answerRequest answers a paused request, or has the routes answer it. They never
// see a blocked site's, since a mock would run the caller's code as that site.
func (t *Tab) answerRequest(m transport.Message, e *siteEvent, main, blocked bool) {
	request := fetch.RequestID(e.RequestID)
	leaves := t.sites.Blocks(e.Request.URL)
	if leaves && main && e.Resource == "Document" {
		t.tab.Host.Tasks.Go(func() { t.answerNavigation(request) })
		return
	}
	if !blocked && !leaves && t.hasRoutes() && !t.frameIsBlocked(e.FrameID) {
		if t.tab.Handle(m); t.hasRoutes() { // or else the last route went just now
			return
		}
	}
	session.Post(cmp.Or(t.tab.Session(m.Session), t.tab.Root), fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: request})
}

// answerNavigation stops a navigation to a blocked site if espai caused it. The user's own goes on, without espai.
func (t *Tab) answerNavigation(request fetch.RequestID) {
	ctx, cancel := context.WithTimeout(t.tab.Host.Tasks.Context(), askGrace)
	defer cancel()
	ours := func(s tabstate.Status) bool { return s.Acting || s.Driven && s.PageAsked }
	status, _ := t.tab.State.Await(ctx, func(s tabstate.Status) bool { return ours(s) || !s.Driven }) // its only error is the end of the grace
	if !ours(status) {
		t.Withdraw()
		return
	}
	if t.tab.State.StopNavigation(errStopped); !status.Acting {
		t.tab.Notice("stopped the page from going to a blocked site")
	}
	session.Post(t.tab.Root, fetch.FailRequest, fetch.FailRequestParams{RequestID: request, ErrorReason: network.ErrorReasonAborted})
}

func replacing(params []byte, fields protocol.Params) []byte {
	all := protocol.Params{}
	_ = protocol.Unmarshal(params, &all) // it has been read once already
	maps.Copy(all, fields)
	params, _ = protocol.Marshal(all)
	return params
}
