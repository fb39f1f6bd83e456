package prompt

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
)

const (
	// saveGrace is how long a file that has arrived in full may take to get its name.
	saveGrace = 1500 * time.Millisecond

	authSubject = "The site asks for a user name and password (HTTP 401 authentication)"
)

var (
	challenge = regexp.MustCompile(`(?i)(^|[,\n]\s*)(basic|digest|ntlm|negotiate)\b`)
	appScheme = regexp.MustCompile(`^[a-z][a-z0-9+.-]{0,40}:`)
	// ownSchemes are those that the browser opens by itself.
	ownSchemes = strings.Fields("http: https: file: data: blob: about: javascript: filesystem: view-source: chrome: chrome-error: chrome-extension: devtools: edge: brave:")
)

// event has the fields of all the events that are followed.
type event struct {
	RequestID string `json:"requestId"`
	LoaderID  string `json:"loaderId"`
	FrameID   string `json:"frameId"`
	URL       string `json:"url"`
	Reason    string `json:"reason"`
	Request   struct {
		Method string `json:"method"`
	} `json:"request"`
	Status  int               `json:"statusCode"`
	Headers map[string]string `json:"headers"`
	Frame   struct {
		ParentID string `json:"parentId"`
		LoaderID string `json:"loaderId"`
		Failed   string `json:"unreachableUrl"`
	} `json:"frame"`
	GUID     string  `json:"guid"`
	State    string  `json:"state"`
	Received float64 `json:"receivedBytes"`
	Total    float64 `json:"totalBytes"`
	Name     string  `json:"name"`
	Payload  string  `json:"payload"`
}

// Observe takes the tab's protocol events, in order, and returns the prompt that one has opened, if any.
// session is empty for the tab's own.
func (t *Tracker) Observe(session, mainFrame, method string, params []byte) *Prompt {
	t.mu.Lock()
	defer t.mu.Unlock()
	var e event
	if !t.concerns(method, params) || protocol.Unmarshal(params, &e) != nil {
		return nil
	}
	switch method {
	case runtime.BindingCalled.Method:
		return t.called(session, &e)
	case network.RequestWillBeSent.Method:
		if e.FrameID == mainFrame && e.RequestID == e.LoaderID {
			t.document = request{id: e.RequestID, post: e.Request.Method == http.MethodPost}
		}
	case network.ResponseReceivedExtraInfo.Method:
		t.document.challenged = t.document.challenged || e.RequestID == t.document.id && e.challenges()
	case page.FrameNavigated.Method:
		if session == "" && e.Frame.ParentID == "" {
			return t.committed(&e)
		}
	case page.FrameRequestedNavigation.Method, page.FrameStartedNavigating.Method:
		if scheme := appScheme.FindString(e.URL); scheme != "" && !slices.Contains(ownSchemes, scheme) {
			return t.add(&Prompt{Type: ExternalApp, Subject: "The browser may be asking whether to open the application for " + scheme + " links", id: ExternalApp})
		} else if e.Reason == "reload" && e.FrameID == mainFrame && t.posted {
			return t.add(&Prompt{Type: Resubmit, Subject: resubmitSubject, id: Resubmit})
		}
	case downloadProgress:
		t.downloading(&e)
	}
	return nil
}

// downloadProgress is deprecated, so cdproto lacks it, but an extension cannot have its successor.
const downloadProgress = "Page.downloadProgress"

// concerns spares the decoding of nearly all of a page's traffic.
func (t *Tracker) concerns(method string, params []byte) bool {
	switch method {
	case network.RequestWillBeSent.Method:
		return bytes.Contains(params, []byte(`"Document"`))
	case network.ResponseReceivedExtraInfo.Method:
		return bytes.Contains(params, []byte(`"statusCode":40`))
	case runtime.BindingCalled.Method, page.FrameNavigated.Method, page.FrameRequestedNavigation.Method, page.FrameStartedNavigating.Method, downloadProgress:
		return true
	}
	return false
}

// challenges reports whether a response asks for credentials of a kind that the browser prompts for.
func (e *event) challenges() bool {
	for name, value := range e.Headers {
		asks := e.Status == 401 && strings.EqualFold(name, "WWW-Authenticate") || e.Status == 407 && strings.EqualFold(name, "Proxy-Authenticate")
		if asks && challenge.MatchString(value) {
			return true
		}
	}
	return false
}

// committed takes the main frame's new document. Behind its prompt for a password the browser shows an empty error page.
func (t *Tracker) committed(e *event) *Prompt {
	known := e.Frame.LoaderID == t.document.id
	t.open = slices.DeleteFunc(t.open, func(p *Prompt) bool { return p.Type != Save })
	t.posted, t.watched = known && t.document.post, nil
	if known && t.document.challenged && e.Frame.Failed != "" {
		return t.add(&Prompt{Type: Auth, Subject: authSubject, Page: true, id: Auth})
	}
	return nil
}

// downloading takes a download that has all its bytes and does not end for one that waits for the user.
func (t *Tracker) downloading(e *event) {
	switch {
	case e.State != "inProgress":
		t.end(e.GUID)
	case e.Total > 0 && e.Received == e.Total && !slices.ContainsFunc(t.open, func(p *Prompt) bool { return p.id == e.GUID }):
		t.add(&Prompt{Type: Save, Subject: "The browser asks where to save the download, or whether to keep it", id: e.GUID, due: time.Now().Add(saveGrace)})
	}
}
