// Package testhost gives tests the HTTP API on a real Chromium, and a site to point it at.
package testhost

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

// Host is an API under test.
type Host struct {
	Client
	Browser *browser.Browser
	Chrome  *testbrowser.Browser
	Site    *testbrowser.Site

	server *httptest.Server
}

// Start starts a browser, and serves the handler that api makes for it, with no guard. The caller must close it.
func Start(options testbrowser.Options, api func(*browser.Browser) http.Handler) (*Host, error) {
	chrome, err := testbrowser.Start(options)
	if err != nil {
		return nil, err
	}
	h := &Host{Chrome: chrome, Browser: browser.New(chrome.Transport, nil), Site: testbrowser.StartSite()}
	h.server = httptest.NewServer(api(h.Browser))
	h.URL = h.server.URL
	return h, nil
}

// New is Start for one test.
func New(t testing.TB, options testbrowser.Options, api func(*browser.Browser) http.Handler) *Host {
	t.Helper()
	testbrowser.Need(t)
	h, err := Start(options, api)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	})
	return h
}

// Close ends the browser and both servers.
func (h *Host) Close() error {
	err := errors.Join(h.Browser.Close(), h.Chrome.Close())
	h.server.CloseClientConnections()
	h.server.Close()
	h.Site.Close()
	return err
}

// Page opens HTML in a new tab in the background, which closes with the test.
func (h *Host) Page(t testing.TB, html string) *Tab {
	t.Helper()
	return h.Open(t, h.Site.Page(html))
}

// Client calls an API as curl would.
type Client struct{ URL string }

// Do sends a request. A body that is a string is sent as it is, and any other but nil as JSON.
func (c Client) Do(t testing.TB, method, path string, body any) Reply {
	t.Helper()
	data, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			t.Fatal(err)
		}
		data = string(encoded)
	}
	// Not the test's own context, which has ended by the time its tabs are closed.
	ctx, cancel := context.WithTimeout(context.Background(), testbrowser.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("X-Espai", "1")
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var reply bytes.Buffer
	if _, err := io.Copy(&reply, response.Body); err != nil {
		t.Fatal(err)
	}
	return Reply{t, method + " " + path, response.StatusCode, response.Header, reply.String()}
}

// Open opens a URL in a new tab in the background, which closes with the test.
func (c Client) Open(t testing.TB, url string) *Tab {
	t.Helper()
	var opened struct{ ID browser.TabID }
	c.Do(t, http.MethodPost, "/tabs", map[string]any{"url": url}).Decode(&opened)
	tab := &Tab{t, c, opened.ID}
	t.Cleanup(func() { c.Do(t, http.MethodDelete, tab.Path("")+"?force=1", nil) })
	return tab
}

// Tab is a tab of an API under test.
type Tab struct {
	t      testing.TB
	client Client
	ID     browser.TabID
}

// Path returns the path of one of the tab's commands, or of the tab itself.
func (tab *Tab) Path(command string) string {
	return strings.TrimSuffix(fmt.Sprintf("/tabs/%d/%s", tab.ID, command), "/")
}

// Get calls a command such as "snapshot?max=0".
func (tab *Tab) Get(command string) Reply {
	tab.t.Helper()
	return tab.client.Do(tab.t, http.MethodGet, tab.Path(command), nil)
}

// Post calls a command with a body, as [Client.Do] takes it.
func (tab *Tab) Post(command string, body any) Reply {
	tab.t.Helper()
	return tab.client.Do(tab.t, http.MethodPost, tab.Path(command), body)
}

// Shows fails the test unless an expression in the page has the value that this JSON has.
func (tab *Tab) Shows(expression, wantJSON string) {
	tab.t.Helper()
	var got struct{ Value any }
	tab.Post("eval", map[string]string{"js": "return " + expression}).Decode(&got)
	var want any
	if err := json.Unmarshal([]byte(wantJSON), &want); err != nil {
		tab.t.Fatal(err)
	}
	if diff := cmp.Diff(want, got.Value); diff != "" {
		tab.t.Errorf("%s (-want +got):\n%s", expression, diff)
	}
}

// Reply is what the API answered. Its methods fail the test, and return it for more checks.
type Reply struct {
	t      testing.TB
	call   string
	Status int
	Header http.Header
	Body   string
}

// OK requires a success whose body holds each of parts.
func (r Reply) OK(parts ...string) Reply {
	r.t.Helper()
	return r.Is(http.StatusOK, parts...)
}

// Is requires a status, and a body that holds each of parts.
func (r Reply) Is(status int, parts ...string) Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: status %d, want %d: %.1000s", r.call, r.Status, status, r.Body)
	}
	for _, part := range parts {
		if !strings.Contains(r.Body, part) {
			r.t.Errorf("%s: the reply lacks %q: %.3000s", r.call, part, r.Body)
		}
	}
	return r
}

// Lacks requires a body that holds none of parts.
func (r Reply) Lacks(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.Body, part) {
			r.t.Errorf("%s: the reply holds %q: %.3000s", r.call, part, r.Body)
		}
	}
	return r
}

// Decode requires a success, and reads its JSON.
func (r Reply) Decode(value any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.OK().Body), value); err != nil {
		r.t.Fatalf("%s: %v: %.1000s", r.call, err, r.Body)
	}
}
