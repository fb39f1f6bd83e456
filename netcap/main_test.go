package netcap_test

import (
	"log"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/netcap"
)

var (
	chromium *testbrowser.Browser
	site     *testbrowser.Site
)

func TestMain(m *testing.M) {
	if err := testbrowser.Main(m, func(b *testbrowser.Browser, s *testbrowser.Site) { chromium, site = b, s }); err != nil {
		log.Fatal(err)
	}
}

// tab is a page whose events, and those of its frames and workers, reach a log in order.
type tab struct {
	*testbrowser.Session
	t   *testing.T
	log *netcap.Log
}

func open(t *testing.T, html string) *tab {
	t.Helper()
	s, ctx := chromium.NewSession(t, ""), testbrowser.Context(t)
	log := netcap.New(nil)
	attach := protocol.Command{Method: "Target.setAutoAttach", Params: protocol.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}}
	var children sync.WaitGroup
	chromium.Transport.Listen(func(event transport.Event) {
		m, ok := event.(transport.Message)
		if !ok || m.Tab != s.Tab {
			return
		}
		log.Feed().Observe(s.Child(m.Session), m.Method, m.Params)
		var child struct {
			ID string `json:"sessionId"`
		}
		_ = protocol.Unmarshal(m.Params, &child)
		switch m.Method {
		case "Target.attachedToTarget":
			children.Go(func() { // a failure shows as a request that is missing
				log.Feed().Enable(ctx, s.Child(child.ID))
				_ = protocol.Run(ctx, s.Child(child.ID), protocol.Command{Method: "Page.enable"}, attach, protocol.Command{Method: "Runtime.runIfWaitingForDebugger"})
			})
		case "Target.detachedFromTarget":
			log.Feed().Forget(s.Child(child.ID))
		}
	})
	t.Cleanup(func() {
		chromium.Transport.Listen(func(transport.Event) {})
		children.Wait()
		log.Close()
	})
	must.Do(t, log.Feed().Enable(ctx, s)())
	must.Do(t, protocol.Run(ctx, s, attach))
	s.Navigate(site.Page("<meta charset=utf-8><link rel=icon href=data:,>" + html))
	return &tab{s, t, log}
}

// until waits for a state of the log.
func (tab *tab) until(what string, reached func() bool) {
	tab.t.Helper()
	ctx := testbrowser.Context(tab.t)
	poll := time.Tick(20 * time.Millisecond) // messages and data do not signal
	for !reached() {
		select {
		case <-poll:
		case <-ctx.Done():
			tab.t.Fatalf("waiting for %s: %+v", what, tab.log.Since(0))
		}
	}
}

// find waits for the last request with this in its URL to be ready, and returns its id.
func (tab *tab) find(part string, ready func(netcap.Request) bool) (id int) {
	tab.t.Helper()
	tab.until(part, func() (ok bool) {
		for _, r := range tab.log.Since(0) {
			if strings.Contains(r.URL, part) {
				id, ok = r.ID, ready(r)
			}
		}
		return ok
	})
	return id
}

func ended(r netcap.Request) bool { return !r.Pending && (r.Status != 0 || r.Error != "") }

// get returns a request that has ended, with its bodies unless options say otherwise.
func (tab *tab) get(part string, options *netcap.DetailOptions) *netcap.Detail {
	tab.t.Helper()
	if options == nil {
		options = &netcap.DetailOptions{Body: &netcap.Window{To: 2000}}
	}
	detail, err := tab.log.Get(testbrowser.Context(tab.t), tab.find(part, ended), options)
	must.Do(tab.t, err)
	return detail
}

// has checks the JSON of a reply for each text, or for its absence after a "!".
func has(t *testing.T, reply any, texts ...string) {
	t.Helper()
	data, err := protocol.Marshal(reply)
	must.Do(t, err)
	for _, text := range texts {
		if part, absent := strings.CutPrefix(text, "!"); strings.Contains(string(data), part) == absent {
			t.Errorf("want %s in %.1500s", text, data)
		}
	}
}
