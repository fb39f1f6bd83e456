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

	"github.com/espai/espai/internal/protocol"
)

const (
	requestPaused = "Fetch.requestPaused"
	authRequired  = "Fetch.authRequired"

	// answerTimeout bounds how long a request stays paused.
	answerTimeout = 10 * time.Second
)

type paused struct {
	ID      string `json:"requestId"`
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
func (r *Router) Observe(s cdp.Session, method string, params []byte) {
	var p paused
	if method != requestPaused && method != authRequired || protocol.Unmarshal(params, &p) != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.rules) == 0 || r.open.Err() != nil {
		return
	}
	var answer protocol.Command
	if method == authRequired {
		answer = r.challenged(&p)
	} else {
		answer = r.decide(&p)
	}
	answer.Params["requestId"] = p.ID
	r.answering.Go(func() {
		if r.send(s, answer) != nil {
			failure := protocol.Command{Method: "Fetch.failRequest", Params: protocol.Params{"requestId": p.ID, "errorReason": "Failed"}}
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
			return fulfil(&Route{Status: http.StatusNoContent, Headers: map[string]string{
				"access-control-allow-methods": method,
				"access-control-allow-headers": headers["access-control-request-headers"],
				"access-control-max-age":       "0",
			}}, headers["origin"])
		case rule.Action == Mock:
			rule.hits++
			return fulfil(&rule.Route, headers["origin"])
		default:
			rule.hits++
			return protocol.Command{Method: "Fetch.failRequest", Params: protocol.Params{"errorReason": "BlockedByClient"}}
		}
	}
	onward := protocol.Command{Method: "Fetch.continueRequest", Params: protocol.Params{}}
	if len(matching) > 0 && !preflight && headers != nil {
		for _, rule := range matching {
			rule.hits++
			maps.Copy(headers, rule.Headers)
		}
		onward.Params["headers"] = pairs(headers)
	}
	return onward
}

// challenged lets the page see a 401 for credentials that a route sent, rather than the user a prompt.
// None are ever given in answer: the browser would remember them for all its tabs. It needs r.mu.
func (r *Router) challenged(p *paused) protocol.Command {
	response := "Default"
	for _, rule := range r.rules {
		if p.Challenge.Source != "Proxy" && rule.Action == AddHeaders && rule.Headers["authorization"] != "" && rule.matches(p.Request.Method, p.Request.URL) {
			response = "CancelAuth"
		}
	}
	return protocol.Command{Method: "Fetch.continueWithAuth", Params: protocol.Params{"authChallengeResponse": protocol.Params{"response": response}}}
}

// fulfil gives a mock the headers that a page at requester needs in order to read it.
func fulfil(mock *Route, requester string) protocol.Command {
	headers := map[string]string{"cache-control": "no-store"}
	if requester != "" {
		headers["access-control-allow-origin"], headers["access-control-allow-credentials"] = requester, "true"
	}
	maps.Copy(headers, mock.Headers)
	return protocol.Command{Method: "Fetch.fulfillRequest", Params: protocol.Params{
		"responseCode": mock.Status, "responsePhrase": cmp.Or(http.StatusText(mock.Status), "Mocked"),
		"responseHeaders": pairs(headers), "body": append([]byte{}, mock.Body...),
	}}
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
