package fileguard

import (
	"context"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
)

// intercept has the browser pause a tab's requests for files, for the rest of the session.
func (g *Guard) intercept(id transport.TabID) {
	first := false
	t := g.update(id, func(t *tab) { first, t.intercepting = !t.intercepting, true })
	if first {
		g.post(id, fetch.Enable.Method, withFiles(t.fetch))
	}
}

// keepIntercepting adds files to the driver's own patterns, since each Fetch.enable replaces the last.
func (g *Guard) keepIntercepting(c transport.Command) transport.Command {
	if c.Session != "" {
		return c
	}
	t := g.update(c.Tab, func(t *tab) {
		if t.fetch = nil; c.Method == fetch.Enable.Method {
			t.fetch = append([]byte{}, c.Params...)
		}
	})
	if t.intercepting {
		c.Method = fetch.Enable.Method
		c.Params, _ = protocol.Marshal(withFiles(t.fetch)) // it has just been JSON
	}
	return c
}

// withFiles adds files to a client's parameters for Fetch.enable. They stay a map, so that those unknown to cdproto are passed on.
func withFiles(own []byte) protocol.Params {
	params := protocol.Params{}
	_ = protocol.Unmarshal(own, &params) // there may be none
	patterns, given := params["patterns"].([]any)
	if own != nil && !given {
		patterns = []any{protocol.Params{"urlPattern": "*"}} // the browser's default
	}
	if params == nil {
		params = protocol.Params{}
	}
	params["patterns"] = append(patterns, protocol.Params{"urlPattern": "file:*"})
	return params
}

// answers reports whether the guard has answered a paused request itself.
func (g *Guard) answers(m transport.Message) bool {
	var e struct {
		ID       string `json:"requestId"`
		Frame    string `json:"frameId"`
		Resource string `json:"resourceType"`
		Request  struct {
			URL string `json:"url"`
		} `json:"request"`
	}
	t := g.update(m.Tab, nil)
	if !t.intercepting || protocol.Unmarshal(m.Params, &e) != nil || !policy.IsFileURL(e.Request.URL) {
		return false
	}
	if err := g.rules.CheckURL(e.Request.URL); err != nil {
		if e.Resource != "Document" {
			e.Frame = ""
		}
		g.stopped(m.Tab, e.Frame, err)
		g.post(m.Tab, fetch.FailRequest.Method, fetch.FailRequestParams{RequestID: fetch.RequestID(e.ID), ErrorReason: network.ErrorReasonAborted})
		return true
	}
	if t.fetch == nil {
		g.post(m.Tab, fetch.ContinueRequest.Method, fetch.ContinueRequestParams{RequestID: fetch.RequestID(e.ID)})
	}
	return t.fetch == nil
}

// post sends a command whose reply nobody waits for.
func (g *Guard) post(id transport.TabID, method string, params any) {
	encoded, _ := protocol.Marshal(params) // strings, and what has been JSON
	g.Transport.Send(context.Background(), transport.Command{Tab: id, Method: method, Params: encoded})
}
