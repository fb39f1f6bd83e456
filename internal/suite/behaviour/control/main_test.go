// Package control tests what keeps the user in charge: site lists, the release of idle tabs, and the popup's news.
package control

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/cdpproxy"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// secret is in everything that a blocked site says.
const secret = "hush"

type host struct {
	testhost.Client
	browser *browser.Browser
	chrome  *testbrowser.Browser
	site    *testbrowser.Site
	sites   atomic.Pointer[browser.Sites]
}

func start(t *testing.T, via testbrowser.Via, releaseAfter time.Duration) *host {
	h := &host{chrome: testbrowser.New(t, testbrowser.Options{Via: via}), site: testbrowser.NewSite(t)}
	h.sites.Store(&browser.Sites{})
	h.browser = browser.New(h.chrome.Transport, &browser.Options{
		ReleaseAfter: releaseAfter, Sites: func() (browser.Sites, error) { return *h.sites.Load(), nil },
		Secrets: func() (map[string]browser.Secret, error) {
			return map[string]browser.Secret{"shop": {Sites: []string{"127.0.0.1"}, Value: shopPassword}}, nil
		},
	})
	server := httptest.NewServer(httpapi.New(h.browser, &httpapi.Options{Routes: cdpproxy.Routes(h.browser)}))
	h.URL = server.URL
	t.Cleanup(func() {
		must.Do(t, h.browser.Close())
		server.Close()
	})
	return h
}

func (h *host) deny(patterns ...string) { h.sites.Store(&browser.Sites{Deny: patterns}) }

func (h *host) page(t *testing.T, format string, args ...any) *testhost.Tab {
	t.Helper()
	return h.Open(t, h.site.Page(fmt.Sprintf(format, args...)))
}

func (h *host) get(t *testing.T, path string) testhost.Reply {
	t.Helper()
	return h.Do(t, http.MethodGet, path, nil)
}

func hostOf(url string) string { return strings.Split(url, "/")[2] }

func wantBlocked(reply testhost.Reply) testhost.Reply {
	return reply.Is(http.StatusLocked, `"site_blocked"`).Lacks(secret)
}

func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	ctx := testbrowser.Context(t)
	for !done() {
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			t.Fatalf("waiting for %s: %v", what, context.Cause(ctx))
		}
	}
}

// attached asks the browser itself whether the extension has a debugger session on a tab.
func (h *host) attached(t *testing.T, id browser.TabID) (attached bool) {
	t.Helper()
	ask := fmt.Sprintf("chrome.debugger.sendCommand({tabId: %d}, 'Target.getTargetInfo').then(() => true, () => false)", id)
	must.Do(t, h.chrome.InWorker(testbrowser.Context(t), ask, &attached))
	return attached
}
