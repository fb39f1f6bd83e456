package netcap

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/espai/espai/internal/protocol"
)

// answerTimeout bounds how long a request stays paused.
const answerTimeout = 10 * time.Second

type paused struct {
	ID      fetch.RequestID `json:"requestId"`
	Request struct {
		URL     string       `json:"url"`
		Method  string       `json:"method"`
		Headers jsonv2.Value `json:"headers"`
	} `json:"request"`
	Challenge struct {
		Source string `json:"source"`
	} `json:"authChallenge"`
}

// Observe answers one event of the Fetch domain, and ignores the rest. With no
// routes it leaves them all to whoever else has enabled that domain.
func (r routerFeed) Observe(s cdp.Session, method string, params []byte) {
	var p paused
	if method != fetch.RequestPaused.Method && method != fetch.AuthRequired.Method || protocol.Unmarshal(params, &p) != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.rules) == 0 || r.open.Err() != nil {
		return
	}
	var answer protocol.Command
	if method == fetch.AuthRequired.Method {
		answer = r.challenged(&p)
	} else {
		answer = r.decide(&p)
	}
	r.answering.Go(func() {
		if r.send(s, answer) != nil {
			failure := protocol.Bind(fetch.FailRequest, fetch.FailRequestParams{RequestID: p.ID, ErrorReason: network.ErrorReasonFailed})
			_ = r.send(s, failure) // the page has usually given the request up
		}
	})
}

func (r *Router) send(s cdp.Session, c protocol.Command) error {
	ctx, cancel := context.WithTimeout(r.open, answerTimeout)
	defer cancel()
	return protocol.Run(ctx, s, c)
}

// decide needs r.mu.
func (r *Router) decide(p *paused) protocol.Command {
	headers := headersOf(p.Request.Headers, nil)
	method := p.Request.Method
	preflight := method == http.MethodOptions && headers["access-control-request-method"] != ""
	if preflight {
		method = headers["access-control-request-method"]
	}
	var matching []*rule
	for _, rule := range r.rules {
		if !rule.spent() && rule.matches(method, p.Request.URL) {
			matching = append(matching, rule)
		}
	}
	for _, rule := range slices.Backward(matching) {
		switch {
		case rule.Action == AddHeaders:
		case preflight: // so that the request itself follows, and meets its route
			return fulfil(p.ID, &Route{Status: http.StatusNoContent, Headers: map[string]string{
				"access-control-allow-methods": method,
				"access-control-allow-headers": headers["access-control-request-headers"],
				"access-control-max-age":       "0",
			}}, headers["origin"])
		case rule.Action == Mock:
			rule.hits++
			return fulfil(p.ID, &rule.Route, headers["origin"])
		default:
			rule.hits++
			return protocol.Bind(fetch.FailRequest, fetch.FailRequestParams{RequestID: p.ID, ErrorReason: network.ErrorReasonBlockedByClient})
		}
	}
	onward := fetch.ContinueRequestParams{RequestID: p.ID}
	if len(matching) > 0 && !preflight && headers != nil {
		for _, rule := range matching {
			rule.hits++
			maps.Copy(headers, rule.Headers)
		}
		onward.Headers = headerEntries(headers)
	}
	return protocol.Bind(fetch.ContinueRequest, onward)
}

// challenged lets the page see a 401 for credentials that a route sent, rather than the user a prompt.
// None are ever given in answer: the browser would remember them for all its tabs. It needs r.mu.
func (r *Router) challenged(p *paused) protocol.Command {
	response := fetch.AuthChallengeResponseResponseDefault
	for _, rule := range r.rules {
		if p.Challenge.Source != "Proxy" && rule.Action == AddHeaders && rule.Headers["authorization"] != "" && rule.matches(p.Request.Method, p.Request.URL) {
			response = fetch.AuthChallengeResponseResponseCancelAuth
		}
	}
	return protocol.Bind(fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: p.ID, AuthChallengeResponse: &fetch.AuthChallengeResponse{Response: response}})
}

// fulfil gives a mock the headers that a page at requester needs in order to read it.
func fulfil(id fetch.RequestID, mock *Route, requester string) protocol.Command {
	headers := map[string]string{"cache-control": "no-store"}
	if requester != "" {
		headers["access-control-allow-origin"], headers["access-control-allow-credentials"] = requester, "true"
	}
	maps.Copy(headers, mock.Headers)
	return protocol.Bind(fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: id, ResponseCode: int64(mock.Status), ResponsePhrase: cmp.Or(http.StatusText(mock.Status), "Mocked"),
		ResponseHeaders: headerEntries(headers), Body: mock.Body,
	})
}

func headerEntries(headers map[string]string) (entries []*fetch.HeaderEntry) {
	for _, header := range pairs(headers) {
		entries = append(entries, &fetch.HeaderEntry{Name: header.Name, Value: header.Value})
	}
	return entries
}

// pair is a header, a cookie or a member of a query.
type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func pairs(headers map[string]string) []pair {
	list := make([]pair, 0, len(headers))
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		list = append(list, pair{name, headers[name]})
	}
	return list
}
