// Package guest tests that espai leaves the user alone: their clipboard, their keyboard and their hidden pages.
package guest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/cdpproxy"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// The tests share one desktop, and so run one at a time.
var (
	chrome *testbrowser.Browser
	site   *testbrowser.Site
	host   testhost.Client
)

func TestMain(m *testing.M) {
	if testbrowser.Short() {
		return // the tests here share a browser
	}
	if err := run(m); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	if chrome, err = testbrowser.Start(testbrowser.Options{Headed: true, Managed: true}); err != nil {
		return err
	}
	defer chrome.Close()
	// A real host inherits this from the browser.
	if err := os.Setenv("DISPLAY", chrome.Display()); err != nil {
		return err
	}
	b := browser.New(chrome.Transport, &browser.Options{SleepAfter: 200 * time.Millisecond})
	defer b.Close()
	server := httptest.NewServer(httpapi.New(b, &httpapi.Options{Routes: cdpproxy.Routes(b)}))
	defer server.Close()
	site, host.URL = testbrowser.StartSite(), server.URL
	defer site.Close()
	m.Run()
	return nil
}

func page(t *testing.T, html string) *testhost.Tab {
	t.Helper()
	return host.Open(t, site.Page(html))
}

// inWorker does what the user would, behind espai's back.
func inWorker(t *testing.T, result any, format string, args ...any) {
	t.Helper()
	must.Do(t, chrome.InWorker(testbrowser.Context(t), fmt.Sprintf(format, args...), result))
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
