package espai_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport/transporttest"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testguarded"
	"github.com/espai/espai/internal/wire/devtools"
	"github.com/espai/espai/internal/wire/remote"
	"github.com/espai/espai/registry"
	"github.com/espai/espai/snapshot"
)

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func TestConnectTransport(t *testing.T) {
	h := testguarded.New(t, testbrowser.Options{})
	link, err := remote.Dial(testbrowser.Context(t), h.URL, h.Entry.Token)
	must.Do(t, err)
	transporttest.Run(t, link)
	h.Page(t, "<title>still served</title>").Get("title").OK("still served")
}

func TestAttachTransport(t *testing.T) {
	chrome, ctx := testbrowser.New(t, testbrowser.Options{Via: testbrowser.Pipe, DebugPort: true}), testbrowser.Context(t)
	endpoint, err := chrome.Endpoint(ctx)
	must.Do(t, err)
	link, err := devtools.Dial(ctx, endpoint, nil)
	must.Do(t, err)
	transporttest.Run(t, link)
}

func TestConnectLeasesTheTabsThatItUses(t *testing.T) {
	h, ctx := testguarded.New(t, testbrowser.Options{}), testbrowser.Context(t)
	connect := func(id browser.TabID) (*browser.Browser, *browser.Tab) {
		t.Helper()
		b, err := espai.Connect(ctx, &espai.ConnectOptions{Registry: h.Registry, Port: h.Entry.Port})
		must.Do(t, err)
		t.Cleanup(func() { must.Do(t, b.Close()) })
		tab, err := b.Tab(ctx, id) // it lists the tabs
		must.Do(t, err)
		return b, tab
	}
	waiting := make(chan struct{})
	signal := h.Site.HandleFunc("/waiting", func(http.ResponseWriter, *http.Request) { close(waiting) })
	users := h.Page(t, `<button onclick="this.textContent = 'pressed'">press</button>`)
	first, tab := connect(users.ID)
	second, rival := connect(users.ID)
	users.Get("snapshot").OK("press")

	own, err := h.Browser.Tab(ctx, users.ID)
	must.Do(t, err)
	interrupted := make(chan error, 1)
	go func() {
		never := map[string]any{"expression": fmt.Sprintf("fetch(%q), new Promise((r) => self.kept = r)", signal), "awaitPromise": true}
		interrupted <- own.Call(ctx, "Runtime.evaluate", never, nil)
	}()
	<-waiting
	_, err = tab.Click(ctx, snapshot.Named("button", "press"), nil)
	must.Do(t, err)
	wantError(t, <-interrupted, browser.ErrLeased)
	users.Get("snapshot").Is(http.StatusConflict, "leased")
	_, err = rival.Snapshot(ctx, nil)
	wantError(t, err, browser.ErrLeased)
	wantError(t, rival.Close(ctx, &browser.CloseOptions{Force: true}), browser.ErrLeased)

	must.Do(t, tab.Release(ctx))
	users.Get("snapshot").OK("pressed")
	_, err = tab.Snapshot(ctx, nil)
	must.Do(t, err)
	opened, err := first.Open(ctx, h.Site.Page("<title>left open</title>"))
	must.Do(t, err)
	title := fmt.Sprintf("/tabs/%d/title", opened.ID())
	h.Do(t, http.MethodGet, title, nil).Is(http.StatusConflict, "leased")

	must.Do(t, first.Close())
	h.Do(t, http.MethodGet, title, nil).OK("left open")
	users.Get("snapshot").OK("pressed")
	_, err = rival.Snapshot(ctx, nil)
	must.Do(t, err)
	must.Do(t, second.Close())
}

func TestConnectObeysThePauseAndEndsWithItsHost(t *testing.T) {
	h, ctx := testguarded.New(t, testbrowser.Options{Headed: true}), testbrowser.Context(t)
	options := &espai.ConnectOptions{Registry: h.Registry}
	early, err := espai.Connect(ctx, options)
	must.Do(t, err)
	defer early.Close()
	tab, _, err := early.OpenTab(ctx, h.Site.Page("mine"), &browser.OpenOptions{Active: true})
	must.Do(t, err)
	must.Do(t, h.Chrome.PressCancel(ctx))
	_, err = tab.Snapshot(ctx, nil)
	wantError(t, err, browser.ErrPaused)
	late, err := espai.Connect(ctx, options)
	must.Do(t, err)
	defer late.Close()
	if !late.Paused() {
		t.Error("a program that connects during the pause does not know of it")
	}
	_, err = late.Open(ctx, "about:blank")
	wantError(t, err, browser.ErrPaused)

	must.Do(t, h.Stop())
	<-late.Done()
	_, err = late.Tabs(ctx)
	wantError(t, err, browser.ErrBrowserGone)
}

func TestConnectWithNoHost(t *testing.T) {
	_, err := espai.Connect(t.Context(), &espai.ConnectOptions{Registry: registry.File(filepath.Join(t.TempDir(), "espai.toml"))})
	wantError(t, err, browser.ErrNotFound)
}

const secret = "s3cr3t"

// A grid is a proxy that wants a header and a token, in front of a browser that knows nothing of it.
func TestAttachThroughAGrid(t *testing.T) {
	chrome, ctx := testbrowser.New(t, testbrowser.Options{Via: testbrowser.Pipe, DebugPort: true}), testbrowser.Context(t)
	endpoint, err := chrome.Endpoint(ctx)
	must.Do(t, err)
	inner, err := url.Parse(endpoint)
	must.Do(t, err)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(inner)
		r.Out.URL.RawQuery = ""
		if r.In.URL.Path == "/session" {
			r.Out.URL.Path = "/devtools/browser/" + browserID(t, endpoint)
		}
	}}
	grid := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != secret || r.URL.Query().Get("token") != secret {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	defer grid.Close()
	page := testbrowser.NewSite(t).Page("<button>in the grid</button>")
	for i, address := range []string{grid.URL, grid.URL + "/json/version", "ws" + strings.TrimPrefix(grid.URL, "http") + "/session"} {
		b, err := espai.Attach(ctx, address+"?token="+secret, &espai.AttachOptions{Header: http.Header{"X-Key": {secret}}})
		must.Do(t, err)
		tab, err := b.Open(ctx, page)
		must.Do(t, err)
		_, err = tab.Click(ctx, snapshot.Named("button", "in the grid"), nil)
		must.Do(t, errors.Join(err, b.Close()))
		left, err := chrome.CDP.Tabs(ctx)
		if err != nil || len(left) != i+2 {
			t.Fatalf("after leaving, the browser has %+v, %v", left, err)
		}
	}
}

func browserID(t *testing.T, endpoint string) string {
	response, err := http.Get(endpoint + "/json/version")
	if err != nil {
		t.Error(err)
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	_, rest, _ := strings.Cut(string(body), "/devtools/browser/")
	id, _, _ := strings.Cut(rest, `"`)
	return id
}

func TestAttachErrorsNameTheCauseAndNoSecret(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the headers went to another host") }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch strings.Split(r.URL.Path, "/")[1] {
		case "moved":
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		case "names":
			fmt.Fprintf(w, `{"webSocketDebuggerUrl":%q}`, elsewhere.URL+"/refuses")
		case "page":
			fmt.Fprint(w, r.URL)
		case "babbles":
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprintf(conn, "%s\r\n", r.URL)
			conn.Close()
		default:
			http.Error(w, fmt.Sprint(r.URL, r.Header), http.StatusForbidden)
		}
	}))
	defer server.Close()
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	check := func(endpoint string, header http.Header, want string) {
		t.Helper()
		_, err := espai.Attach(testbrowser.Context(t), endpoint, &espai.AttachOptions{Header: header})
		if err == nil || strings.Contains(err.Error(), secret) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q and no secret", endpoint, err, want)
		}
	}
	key := http.Header{"X-Key": {secret}}
	for address, want := range map[string]string{
		server.URL + "/refuses": "403", server.URL + "/moved": "redirects", server.URL + "/babbles": "no HTTP reply",
		untrusted.URL: "certificate", closed.URL: "cannot reach", server.URL + "/devtools/page": "one page's", server.URL + "/%zz": "ws or wss",
	} {
		address = strings.Replace(address, "//", "//user:"+secret+"@", 1) + "/" + secret + "?token=" + secret
		check(address, key, want)
		check(strings.Replace(address, "http", "ws", 1), key, want)
	}
	check(server.URL+"/names", key, "403")
	check(server.URL+"/page?token="+secret, key, "names no WebSocket")
	check(secret, nil, "ws or wss")
	check(server.URL, http.Header{"Bearer " + secret: {""}}, "name")
	check(server.URL, http.Header{"X-Key": {secret + "\n"}}, "line break")
}
