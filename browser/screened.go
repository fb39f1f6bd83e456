package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

const (
	getCookies    = "Network.getAllCookies"
	setCookies    = "Network.setCookies"
	deleteCookies = "Network.deleteCookies"
)

// screened is the engine's transport, held to the site lists. Every command passes
// here, so a new action cannot forget them. lookout.go does the same for events.
type screened struct {
	transport.Transport
	browser *Browser
}

func (s screened) Tabs(ctx context.Context) ([]transport.Tab, error) {
	sites := &s.browser.sites
	tabs, err := s.Transport.Tabs(ctx)
	for i, tab := range tabs {
		if sites.blocks(tab.URL) {
			tabs[i].URL, tabs[i].Title, tabs[i].Blocked = "", "", true
		} else if sites.areSet() && strings.HasPrefix(tab.URL, "about:") {
			tabs[i].Title = "" // whoever opened it wrote that
		}
	}
	return tabs, err
}

func (s screened) Attach(ctx context.Context, id TabID) error {
	t := s.browser.lookup(id)
	if t != nil {
		if err := t.shutError(); err != nil {
			return err
		}
		t.update(func() { t.lookout = lookout{} })
	}
	if err := s.Transport.Attach(ctx, id); err != nil || t == nil || !s.browser.sites.areSet() {
		return err
	}
	t.root.post("Fetch.disable", nil) // which Send turns into watching documents alone
	err := t.checkOpener(ctx)
	if err != nil {
		_ = s.Do(ctx, id, transport.Detach) // the refusal matters more
	}
	return err
}

// checkOpener refuses a blank page that belongs to the blocked site which opened it.
func (t *Tab) checkOpener(ctx context.Context) error {
	listed, err := t.browser.describe(ctx, t.id)
	if err != nil || listed.URL != "" && !strings.HasPrefix(listed.URL, "about:") {
		return err
	}
	var reply struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
	}
	err = t.root.Call(ctx, "Runtime.evaluate", protocol.Params{"expression": "self.origin"}, &reply)
	if err == nil && t.browser.sites.blocks(reply.Result.Value) {
		return errTabBlocked
	}
	return err
}

func (s screened) Send(ctx context.Context, c transport.Command) link.Wait {
	if !s.browser.sites.areSet() {
		return s.Transport.Send(ctx, c)
	}
	t := s.browser.lookup(c.Tab)
	if t == nil {
		return link.Failed(errNoTab(c.Tab))
	}
	if err := t.shutError(); err != nil {
		return link.Failed(err)
	}
	if err := t.checkCommand(ctx, c); err != nil {
		return link.Failed(err)
	}
	if c.Session == "" && (c.Method == "Fetch.enable" || c.Method == "Fetch.disable") {
		c.Method, c.Params = "Fetch.enable", withDocuments(c.Params)
	}
	sent := s.Transport.Send(ctx, c)
	wait := func() ([]byte, error) {
		reply, err := sent()
		if err = cmp.Or(t.shutError(), err); err != nil {
			return nil, err
		}
		return t.screenReply(ctx, c.Method, reply)
	}
	if c.Method != "Input.dispatchKeyEvent" {
		return wait
	}
	// A key may move the focus, so the next is judged only once it has had its effect.
	reply, err := wait()
	return func() ([]byte, error) { return reply, err }
}

// checkCommand waits for the browser only on account of input, which is never sent under the tab's lock.
func (t *Tab) checkCommand(ctx context.Context, c transport.Command) error {
	list := t.browser.sites.list.Load()
	switch c.Method {
	case "Tracing.start":
		return errWhileListed("traces")
	case setCookies, deleteCookies:
		var params struct {
			cookieSite `json:",inline"`
			Cookies    []cookieSite `json:"cookies"`
		}
		err := protocol.Unmarshal(c.Params, &params)
		if c.Method == deleteCookies {
			params.Cookies = []cookieSite{params.cookieSite}
		}
		if slices.ContainsFunc(params.Cookies, func(c cookieSite) bool { return !list.AllowsCookie(c.Domain) || !list.Allows(c.URL) }) {
			return errSiteBlocked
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

func (t *Tab) screenReply(ctx context.Context, method string, reply []byte) ([]byte, error) {
	switch method {
	case "Page.printToPDF", "Page.captureSnapshot":
		if frames, err := t.blockedFrames(ctx); err != nil || len(frames) > 0 {
			return nil, cmp.Or(err, errBlocked("a frame that the file would hold (a screenshot leaves it out)"))
		}
	case getCookies:
		var jar struct {
			Cookies []jsonv2.Value `json:"cookies"`
		}
		if err := protocol.Unmarshal(reply, &jar); err != nil {
			return nil, err
		}
		jar.Cookies = slices.DeleteFunc(jar.Cookies, func(cookie jsonv2.Value) bool {
			var c cookieSite
			return protocol.Unmarshal(cookie, &c) != nil || !t.browser.sites.list.Load().AllowsCookie(c.Domain)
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
