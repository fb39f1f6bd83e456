// Package cdpproxy lets programs that speak the DevTools protocol use a browser that
// has no debugging port: Playwright, Puppeteer, chromedp, and espai.Connect.
//
// Each client gets a [browser.Lease]. A DevTools client sees only the tabs that it
// opened or named, since such clients resize every page that they see and dismiss its
// dialogs. When it leaves, its tabs stay open and are the host's again.
//
// The handlers check nothing about their callers: serve them with package host.
package cdpproxy

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/status"
	"github.com/espai/espai/internal/wire/link"
	"github.com/espai/espai/internal/wire/remote"
	"github.com/espai/espai/internal/wire/socket"
)

// Guide describes the routes, for httpapi.Options.Guide.
const Guide = "## DevTools protocol\n\n" +
	"- `GET /cdp/events?tab=42&filter=Network.` Server-sent events (`curl -N`), `data: {\"tab_id\",\"event\",\"params\"}`.\n" +
	"- `GET /json/version?tab=42` names a WebSocket for Playwright, Puppeteer or chromedp, with the same header. " +
	"A client sees only tabs that it opened or named; they answer 409 `leased` until it leaves."

const socketPath = "/devtools/browser"

// Routes returns the handlers by method and path, for httpapi.Options.Routes.
func Routes(b *browser.Browser) map[string]http.Handler {
	p := proxy{b}
	return map[string]http.Handler{
		"GET /cdp/events":       handler(p.serveEvents),
		"GET /json/version":     handler(p.serveVersion),
		"GET /json/version/{$}": handler(p.serveVersion), // as Playwright asks for it
		"GET " + socketPath:     handler(p.serveDevTools),
		"GET " + remote.Path:    handler(p.serveTransport),
	}
}

type proxy struct{ browser *browser.Browser }

// handler returns an error only if it has not begun to reply.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		status.Write(w, err)
	}
}

func (p proxy) serveVersion(w http.ResponseWriter, r *http.Request) error {
	if _, _, err := readQuery(r); err != nil {
		return err
	}
	address := url.URL{Scheme: "ws", Host: r.Host, Path: socketPath, RawQuery: r.URL.RawQuery}
	version := versionOf(p.browser.About())
	data, _ := protocol.Marshal(struct { // strings
		Browser   string `json:"Browser"`
		Protocol  string `json:"Protocol-Version"`
		UserAgent string `json:"User-Agent"`
		Socket    string `json:"webSocketDebuggerUrl"`
	}{version.Product, version.Protocol, version.UserAgent, address.String()})
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(data, '\n')) // a caller that has left needs no reply
	return nil
}

func (p proxy) serveDevTools(w http.ResponseWriter, r *http.Request) error {
	_, named, err := readQuery(r)
	if err != nil {
		return err
	}
	lease, err := p.lease(r)
	if err != nil {
		return err
	}
	defer lease.Close()
	// Before the upgrade, so that a refusal is an HTTP error that the client can show.
	c := newClient(lease)
	ctx, cancel := context.WithTimeout(r.Context(), browser.DefaultTimeout)
	defer cancel()
	if err := c.borrow(ctx, named); err != nil {
		return err
	}
	if conn, err := socket.Accept(w, r, link.MaxMessage); err == nil {
		c.serve(r.Context(), conn)
	}
	return nil
}

func (p proxy) serveTransport(w http.ResponseWriter, r *http.Request) error {
	lease, err := p.lease(r)
	if err != nil {
		return err
	}
	defer lease.Close()
	if conn, err := socket.Accept(w, r, remote.MaxMessage); err == nil {
		remote.Serve(r.Context(), conn, lease)
	}
	return nil
}

func (p proxy) lease(r *http.Request) (*browser.Lease, error) {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return nil, fault.BadRequest.Errorf("this path is a WebSocket; with curl, use POST /tabs/{id}/cdp")
	}
	return p.browser.Lease()
}

// readQuery allows tab and the other keys. It returns the tabs, each once.
func readQuery(r *http.Request, other ...string) (query url.Values, tabs []browser.TabID, err error) {
	if query, err = url.ParseQuery(r.URL.RawQuery); err != nil {
		return nil, nil, fault.BadRequest.Errorf("the query is malformed: %w", err)
	}
	known := append([]string{"tab"}, other...)
	for key := range query {
		if !slices.Contains(known, key) {
			return nil, nil, fault.BadRequest.Errorf("there is no argument %q; the nearest is %q", budget.Clip(key, 60), nearest.Word(key, known))
		}
	}
	for _, text := range listed(query["tab"]) {
		id, err := strconv.ParseInt(text, 10, 32)
		if err != nil || id <= 0 {
			return nil, nil, fault.BadRequest.Errorf("a tab's id is a number from GET /tabs, not %q", budget.Clip(text, 60))
		}
		tabs = append(tabs, browser.TabID(id))
	}
	slices.Sort(tabs)
	return query, slices.Compact(tabs), nil
}

// listed reads an argument that may be repeated, or hold a list with commas.
func listed(values []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(values, " "), ",", " "))
}
