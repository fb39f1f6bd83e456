package browser

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// askGrace is how long the page's word that it asked for a navigation may trail the request.
const askGrace = 250 * time.Millisecond

var errStopped = fault.SiteBlocked.Errorf("a navigation to a site that the user's lists keep espai out of was stopped; the tab shows what it did before")

// lookout is what a debugger session's events have told of blocked sites. The tab's lock guards it.
type lookout struct {
	sessions map[string]bool     // whether each frame's or worker's session is on one
	contexts map[contextKey]bool // the execution contexts that are
	asked    bool                // the page has asked for a navigation since the last one ended
	running  int                 // calls of Eval
	ran      time.Time           // when the last one ended
	stopped  int                 // when espai last stopped one, among the tab's effects
	why      error               // why it did
}

type contextKey struct {
	session string
	id      int
}

// sighting has the fields of every event that may concern a site.
type sighting struct {
	URL     string `json:"url"`
	FrameID string `json:"frameId"`
	Frame   struct {
		ID       string `json:"id"`
		ParentID string `json:"parentId"`
		URL      string `json:"url"`
		Failed   string `json:"unreachableUrl"`
	} `json:"frame"`
	Disposition string  `json:"disposition"`
	Session     string  `json:"sessionId"`
	Target      located `json:"targetInfo"`
	RequestID   string  `json:"requestId"`
	Request     located `json:"request"`
	Resource    string  `json:"resourceType"`
	Entry       located `json:"entry"`
	Context     struct {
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

// handleScreened is handle while a site list is set: nothing that a blocked site says gets past it.
func (t *Tab) handleScreened(m transport.Message) {
	if t.shutError() != nil {
		return
	}
	sites := &t.browser.sites
	blocked := get(t, func() bool { return t.onBlockedSite(m.Session) })
	if strings.HasPrefix(m.Method, "Network.") { // the log itself hides requests by their URLs
		if !blocked {
			t.handle(m)
		}
		return
	}
	var e sighting
	if protocol.Unmarshal(m.Params, &e) != nil {
		return
	}
	t.update(func() { t.sight(m, &e) })
	main := m.Session == "" && e.FrameID == get(t, func() string { return t.mainFrame })
	switch m.Method {
	case "Fetch.requestPaused":
		t.judgeRequest(m, &e, main, blocked)
		return
	case "Page.frameStartedNavigating":
		if main && sites.blocks(e.URL) && !get(t, t.driven) {
			t.withdraw()
			return
		}
	case "Page.frameNavigated":
		// The back-forward cache and service workers bring a page with no request to stop.
		if m.Session == "" && e.Frame.ParentID == "" && sites.blocks(cmp.Or(e.Frame.Failed, e.Frame.URL)) {
			t.withdraw()
			return
		}
	case "Page.windowOpen", "Page.frameRequestedNavigation":
		if blocked || sites.blocks(e.URL) {
			m.Params = replacing(m.Params, protocol.Params{"url": BlockedURL})
		}
	case "Page.javascriptDialogOpening":
		if blocked || sites.blocks(e.URL) {
			m.Params = replacing(m.Params, protocol.Params{"url": BlockedURL, "message": "(from a blocked site)", "defaultPrompt": ""})
		}
	case "Page.downloadWillBegin", "Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown":
		from := contextKey{m.Session, cmp.Or(e.ContextID, e.Exception.ContextID)}
		if blocked || sites.blocks(cmp.Or(e.URL, e.Entry.URL)) || get(t, func() bool { return t.lookout.contexts[from] }) {
			return
		}
	}
	t.handle(m)
}

// sight needs t.mu.
func (t *Tab) sight(m transport.Message, e *sighting) {
	sites, l := &t.browser.sites, &t.lookout
	if l.sessions == nil {
		l.sessions, l.contexts = map[string]bool{}, map[contextKey]bool{}
	}
	switch m.Method {
	case "Target.attachedToTarget":
		l.sessions[e.Session] = sites.blocks(e.Target.URL)
	case "Target.detachedFromTarget":
		delete(l.sessions, e.Session)
	case "Page.frameNavigated":
		if s := t.children[m.Session]; s != nil && s.frame == e.Frame.ID {
			l.sessions[m.Session] = sites.blocks(cmp.Or(e.Frame.Failed, e.Frame.URL))
		} else if m.Session == "" && e.Frame.ParentID == "" {
			l.asked = false
			clear(l.contexts)
		}
	case "Page.frameRequestedNavigation":
		l.asked = l.asked || e.FrameID == t.mainFrame && e.Disposition == "currentTab"
	case "Runtime.executionContextCreated":
		key := contextKey{m.Session, e.Context.ID}
		if delete(l.contexts, key); !strings.HasPrefix(e.Context.Origin, "chrome-extension:") && sites.blocks(e.Context.Origin) || t.frameIsBlocked(e.Context.Aux.FrameID) {
			l.contexts[key] = true
		}
	case "Runtime.executionContextDestroyed":
		delete(l.contexts, contextKey{m.Session, e.ContextID})
	}
}

// onBlockedSite reports whether a session is a blocked site's, or lies within one. It needs t.mu.
func (t *Tab) onBlockedSite(id string) bool {
	for s := t.children[id]; s != nil; s = s.parent {
		if t.lookout.sessions[s.id] {
			return true
		}
	}
	return false
}

// frameIsBlocked knows only of frames that have navigated during this session. It needs t.mu.
func (t *Tab) frameIsBlocked(id string) bool {
	f := t.frames[id]
	return f != nil && id != t.mainFrame && t.browser.sites.blocks(f.url)
}

// driven reports whether what the tab does now may be espai's doing. It needs t.mu.
func (t *Tab) driven() bool {
	return t.effects.acting > 0 || t.effects.intercepting || t.lookout.running > 0 || time.Since(t.lookout.ran) < activationSpan
}

// evaluating notes that a caller's code runs, until done is called.
func (t *Tab) evaluating() (done func()) {
	t.update(func() { t.lookout.running++ })
	return func() {
		t.update(func() { t.lookout.running, t.lookout.ran = max(t.lookout.running-1, 0), time.Now() })
	}
}

// judgeRequest answers a paused request, or has the routes answer it. They never
// see a blocked site's, since a mock would run the caller's code as that site.
func (t *Tab) judgeRequest(m transport.Message, e *sighting, main, blocked bool) {
	s := get(t, func() *session { return cmp.Or(t.children[m.Session], t.root) })
	leaves := t.browser.sites.blocks(e.Request.URL)
	if leaves && main && e.Resource == "Document" {
		t.browser.tasks.Go(func() { t.judgeNavigation(e.RequestID) })
		return
	}
	unrouted := func() bool { return len(t.router.Routes(false)) == 0 }
	if !blocked && !leaves && !unrouted() && !get(t, func() bool { return t.frameIsBlocked(e.FrameID) }) {
		if t.handle(m); !unrouted() { // or else the last route went just now
			return
		}
	}
	s.post("Fetch.continueRequest", protocol.Params{"requestId": e.RequestID})
}

// judgeNavigation stops a navigation to a blocked site if espai caused it. The user's own goes on, without espai.
func (t *Tab) judgeNavigation(request string) {
	ctx, cancel := context.WithTimeout(t.browser.life, askGrace)
	defer cancel()
	ours, acting := false, false
	_ = t.await(ctx, func() (bool, time.Time) { // its only error is the end of the grace
		acting = t.effects.acting > 0
		if ours = acting || t.driven() && t.lookout.asked; ours {
			t.lookout.asked, t.lookout.stopped, t.lookout.why = false, t.effects.next(), errStopped
		}
		return ours || !t.driven(), time.Time{}
	})
	if !ours {
		t.withdraw()
		return
	}
	if !acting {
		t.notice("stopped the page from going to a blocked site")
	}
	t.root.post("Fetch.failRequest", protocol.Params{"requestId": request, "errorReason": "Aborted"})
}

// unlessStopped returns err, or in its place that the action led to a navigation which was stopped.
func (r *run) unlessStopped(err error) error {
	if l := get(r.tab, func() lookout { return r.tab.lookout }); r.marked && l.stopped > r.start.effect {
		return l.why
	}
	return err
}

// withdraw leaves a tab that is going to a blocked site. Detaching lets its paused request go on.
func (t *Tab) withdraw() {
	if t.shut.Swap(true) {
		return
	}
	t.update(func() { t.interrupt(needsTab, errTabBlocked) })
	t.browser.tasks.Go(func() {
		defer t.shut.Store(false)
		ctx, cancel := context.WithTimeout(t.browser.life, DefaultPatience)
		defer cancel()
		_ = t.browser.transport.Do(ctx, t.id, transport.Detach) // a tab that is paused or gone has no session
		t.detached(errTabBlocked)
	})
}

func (t *Tab) shutError() error {
	if t.shut.Load() {
		return errTabBlocked
	}
	return nil
}

func replacing(params []byte, fields protocol.Params) []byte {
	all := protocol.Params{}
	_ = protocol.Unmarshal(params, &all) // it has been read once already
	maps.Copy(all, fields)
	params, _ = protocol.Marshal(all)
	return params
}
