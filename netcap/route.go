package netcap

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/secret"
)

// Limits on a router.
const (
	MaxRoutes    = 100
	MaxMockBytes = 16 << 20 // of all its mocks' bodies together

	maxPattern     = 2000
	maxHeaderBytes = 32 << 10
)

// Action is what a route does to a request.
type Action string

// The actions.
const (
	// Block fails the request.
	Block Action = "block"
	// Mock answers the request, which never reaches the network.
	Mock Action = "mock"
	// AddHeaders sends the request with more headers. They do not follow a redirect to another origin.
	AddHeaders Action = "headers"
)

// Route is a rule for some requests. Of those that block or mock, the latest to match decides.
type Route struct {
	Action Action
	// URL is a part of the URL, in which * stands for any text. For AddHeaders it
	// is an origin, matched exactly, so that no other site can be sent the headers.
	URL     string
	Method  string            // empty for any
	Headers map[string]string // a mock's, or those to add
	Status  int               // a mock's; 200 by default
	Body    []byte            // a mock's
	Times   int               // the route ends after this many requests; 0 for never
}

// RouteInfo describes a route in force.
type RouteInfo struct {
	ID      int               `json:"id"`
	Action  Action            `json:"action"`
	URL     string            `json:"url"`
	Method  string            `json:"method,omitzero"`
	Headers map[string]string `json:"headers,omitempty"`
	Status  int               `json:"status,omitzero"`
	Size    int               `json:"size,omitzero"` // of a mock's body
	Times   int               `json:"times,omitzero"`
	Hits    int               `json:"hits"`
}

// browsersOwn are the request headers that Chromium refuses to have set, or drops.
var browsersOwn = regexp.MustCompile(`^(host|content-length|connection|keep-alive|te|trailer|transfer-encoding|upgrade|cookie2?|set-cookie|proxy-.*)$`)

// checked returns the route in the form in which it is matched.
func (r Route) checked() (_ Route, err error) {
	r.Method, r.Body = strings.ToUpper(r.Method), slices.Clone(r.Body)
	switch {
	case r.Action != Block && r.Action != Mock && r.Action != AddHeaders:
		return r, fault.BadRequest.Errorf("a route's action is block, mock or headers, not %.40q", r.Action)
	case r.URL == "" || len(r.URL) > maxPattern:
		return r, fault.BadRequest.Errorf("a route needs a url of at most %d bytes; * matches every one", maxPattern)
	case r.Method != "" && !httpguts.ValidHeaderFieldName(r.Method), r.Times < 0:
		return r, fault.BadRequest.Errorf("a route's method is a word such as POST, and times cannot be negative")
	case r.Action != Mock && (r.Status != 0 || r.Body != nil), r.Action == Block && len(r.Headers) > 0:
		return r, fault.BadRequest.Errorf("only a mock has a status and a body, and a block has no headers")
	case r.Action == AddHeaders && len(r.Headers) == 0:
		return r, fault.BadRequest.Errorf("give the headers to add")
	case r.Action == AddHeaders:
		r.URL, err = origin.Parse(r.URL)
	case r.Action == Mock:
		if r.Status = cmp.Or(r.Status, 200); r.Status < 200 || r.Status > 599 {
			return r, fault.BadRequest.Errorf("a mock's status is from 200 to 599")
		}
	}
	headers, size := map[string]string{}, 0
	for name, value := range r.Headers {
		name = strings.ToLower(name)
		switch size += len(name) + len(value); {
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			return r, fault.BadRequest.Errorf("the header %.40q has a character that HTTP does not allow, such as a line break", name)
		case r.Action == AddHeaders && browsersOwn.MatchString(name):
			return r, fault.BadRequest.Errorf("only the browser can set the header %.40q; cookies have commands of their own", name)
		case size > maxHeaderBytes:
			return r, fault.TooLarge.Errorf("a route's headers are at most %d KiB", maxHeaderBytes>>10)
		}
		headers[name] = value
	}
	if r.Action == Mock && headers["content-type"] == "" {
		if headers["content-type"] = "application/json"; !json.Valid(r.Body) {
			headers["content-type"] = http.DetectContentType(r.Body)
		}
	}
	r.Headers = headers
	return r, err
}

func (r *Route) matches(method, url string) bool {
	if r.Method != "" && r.Method != method {
		return false
	}
	if r.Action == AddHeaders {
		site, _ := origin.Parse(url)
		return site == r.URL
	}
	for part := range strings.SplitSeq(r.URL, "*") {
		var found bool
		if _, url, found = strings.Cut(url, part); !found {
			return false
		}
	}
	return true
}

// pattern is for the Fetch domain, which pauses only the requests that match one.
func (r *Route) pattern() string {
	if r.Action == AddHeaders {
		return strings.Replace(r.URL, "://", "://*", 1) + "/*" // a user's name may come before the host
	}
	return "*" + strings.NewReplacer(`\`, `\\`, `?`, `\?`).Replace(r.URL) + "*"
}

func (r *rule) info(secrets bool) RouteInfo {
	info := RouteInfo{r.id, r.Action, r.URL, r.Method, maps.Clone(r.Headers), r.Status, len(r.Body), r.Times, r.hits}
	if secrets {
		return info
	}
	info.URL = secret.URL(r.URL)
	maskHeaders(info.Headers)
	if r.Action == AddHeaders { // a credential can go by any name
		for name := range info.Headers {
			info.Headers[name] = secret.Stars
		}
	}
	return info
}
