package sitefilter

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/tracing"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/wire/link"
)

// getAllCookies is deprecated, so cdproto lacks it, but an extension cannot have its successor in the Storage domain.
const getAllCookies = "Network.getAllCookies"

// Filters reports whether the filter can hold a Go caller's own command to the lists.
func Filters(method string) bool {
	return method == getAllCookies || method == network.CommandSetCookies || method == network.CommandDeleteCookies
}

// Attach implements transport.Transport.
func (t *Tab) Attach(ctx context.Context, id transport.TabID) error {
	if err := t.withdrawnError(); err != nil {
		return err
	}
	t.seen.reset()
	if err := t.Transport.Attach(ctx, id); err != nil || !t.sites.AreSet() {
		return err
	}
	session.Post(t.tab.Root, fetch.Disable, cdp.Empty{}) // which Send turns into watching documents alone
	err := t.checkOpener(ctx)
	if err != nil {
		_ = t.Do(ctx, id, transport.Detach) // the refusal matters more
	}
	return err
}

// checkOpener refuses a blank page that belongs to the blocked site which opened it.
func (t *Tab) checkOpener(ctx context.Context) error {
	listed, err := t.tab.Describe(ctx)
	if err != nil || listed.URL != "" && !strings.HasPrefix(listed.URL, "about:") {
		return err
	}
	reply, err := protocol.Call(ctx, t.tab.Root, runtime.Evaluate, runtime.EvaluateParams{Expression: "self.origin"})
	if err == nil && t.sites.Blocks(protocol.String(reply.Result)) {
		return policy.ErrTabBlocked
	}
	return err
}

// Send implements transport.Transport.
func (t *Tab) Send(ctx context.Context, c transport.Command) link.Wait {
	if !t.sites.AreSet() {
		return t.Transport.Send(ctx, c)
	}
	if err := t.withdrawnError(); err != nil {
		return link.Failed(err)
	}
	if err := t.checkCommand(ctx, c); err != nil {
		return link.Failed(err)
	}
	if c.Session == "" && (c.Method == fetch.CommandEnable || c.Method == fetch.CommandDisable) {
		c.Method, c.Params = fetch.CommandEnable, withDocuments(c.Params)
	}
	sent := t.Transport.Send(ctx, c)
	wait := func() ([]byte, error) {
		reply, err := sent()
		if err = cmp.Or(t.withdrawnError(), err); err != nil {
			return nil, err
		}
		return t.filterReply(ctx, c.Method, reply)
	}
	if c.Method != input.CommandDispatchKeyEvent {
		return wait
	}
	// A key may move the focus, so the next is judged only once it has had its effect.
	reply, err := wait()
	return func() ([]byte, error) { return reply, err }
}

// checkCommand waits for the browser only on account of input, which is never sent under a lock.
func (t *Tab) checkCommand(ctx context.Context, c transport.Command) error {
	switch c.Method {
	case tracing.CommandStart:
		return policy.Unfilterable("traces")
	case network.CommandSetCookies, network.CommandDeleteCookies:
		var params struct {
			cookieSite `json:",inline"`
			Cookies    []cookieSite `json:"cookies"`
		}
		err := protocol.Unmarshal(c.Params, &params)
		if c.Method == network.CommandDeleteCookies {
			params.Cookies = []cookieSite{params.cookieSite}
		}
		if slices.ContainsFunc(params.Cookies, func(c cookieSite) bool { return t.sites.BlocksCookie(c.Domain) || t.sites.Blocks(c.URL) }) {
			return policy.ErrSiteBlocked
		}
		return err
	}
	if strings.HasPrefix(c.Method, "Input.") {
		return t.checkInput(ctx, c)
	}
	return nil
}

type cookieSite struct {
	Domain string `json:"domain"`
	URL    string `json:"url"`
}

func (t *Tab) filterReply(ctx context.Context, method string, reply []byte) ([]byte, error) {
	switch method {
	case page.CommandPrintToPDF, page.CommandCaptureSnapshot:
		if frames, err := t.blockedFrames(ctx); err != nil || len(frames) > 0 {
			return nil, cmp.Or(err, policy.Blocked("a frame that the file would hold (a screenshot leaves it out)"))
		}
	case getAllCookies:
		var jar struct {
			Cookies []jsonv2.Value `json:"cookies"`
		}
		if err := protocol.Unmarshal(reply, &jar); err != nil {
			return nil, err
		}
		jar.Cookies = slices.DeleteFunc(jar.Cookies, func(cookie jsonv2.Value) bool {
			var c cookieSite
			return protocol.Unmarshal(cookie, &c) != nil || t.sites.BlocksCookie(c.Domain)
		})
		return protocol.Marshal(jar)
	}
	return reply, nil
}

// withDocuments adds every document to what Fetch.enable pauses. Each call replaces the last one's patterns.
func withDocuments(params []byte) []byte {
	all := protocol.Params{}
	_ = protocol.Unmarshal(params, &all) // there may be none
	patterns, _ := all["patterns"].([]any)
	all["patterns"] = append(patterns, protocol.Params{"resourceType": "Document"})
	params, _ = protocol.Marshal(all) // it has just been JSON
	return params
}
