package control

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/storage"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

type object = map[string]any

func TestSiteLists(t *testing.T) {
	for via, tests := range map[testbrowser.Via]map[string]func(*testing.T, *host){
		testbrowser.Extension: {
			"navigation": navigation, "the user's browsing": usersBrowsing, "popups": popups, "frames": frames, "nested frames": nestedFrames,
			"cookies": cookies, "raw access": rawAccess, "allow list": allowList, "routes": routes,
		},
		testbrowser.Pipe: {"navigation": navigation, "popups": popups},
	} {
		t.Run(string(via), func(t *testing.T) {
			h := start(t, via, 0)
			for name, test := range tests {
				t.Run(name, func(t *testing.T) {
					h.deny("localhost")
					test(t, h)
					h.deny() // so that its tabs can be closed
				})
			}
		})
	}
}

func navigation(t *testing.T, h *host) {
	var hits atomic.Int64
	away := h.site.CrossSite(h.site.HandleFunc("/"+secret, func(http.ResponseWriter, *http.Request) { hits.Add(1) }))
	redirect := h.site.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, away, http.StatusFound) })
	tab := h.page(t, `<title>home</title><a href=%q>Link</a><a href=%q>Redirect</a><form method=post action=%[1]q><button>Send</button></form>`, away, redirect)
	for _, url := range []string{away, strings.Replace(away, "localhost", "a@Sub.LOCALHOST.", 1), redirect} {
		wantBlocked(h.Do(t, http.MethodPost, "/tabs", object{"url": url}))
		wantBlocked(tab.Post("navigate", object{"url": url}))
	}
	for _, name := range []string{"Link", "Redirect", "Send"} {
		wantBlocked(tab.Post("click", object{"name": name}))
	}
	// The notice comes once, with whichever reply is next.
	left := tab.Post("eval", object{"js": fmt.Sprintf("location = %q", away)}).OK()
	until(t, "the notice", func() bool { return strings.Contains(left.Body+tab.Get("title").OK("home").Body, "stopped the page") })
	tab.Get("network").OK("/redirect").Lacks("localhost")
	if hits.Load() != 0 {
		t.Errorf("the blocked site got %d requests", hits.Load())
	}
	tab.Post("navigate", object{"url": h.site.Page("<title>next</title>")}).OK("next")
}

func usersBrowsing(t *testing.T, h *host) {
	ctx := testbrowser.Context(t)
	loaded := make(chan struct{})
	h.site.HandleFunc("/loaded", func(http.ResponseWriter, *http.Request) { close(loaded) })
	away := h.site.CrossSite(h.site.Page("<title>"+secret+"</title><script>console.log(document.title); fetch('/loaded')</script>")) + "?" + secret
	tab := h.page(t, "<title>home</title>")
	tab.Get("console").OK()
	must.Do(t, h.chrome.InWorker(ctx, fmt.Sprintf("chrome.tabs.update(%d, {url: %q})", tab.ID, away), nil))
	select {
	case <-loaded:
	case <-ctx.Done():
		t.Fatal("the user's own page never ran")
	}
	for _, read := range []string{"", "snapshot", "title", "screenshot", "network", "console", "cookies", "storage", "pdf"} {
		wantBlocked(tab.Get(read))
	}
	for command, body := range map[string]string{"eval": `{"js":"1"}`, "key": `{"key":"a"}`, "reload": "{}", "back": "{}", "activate": "{}", "navigate": `{"url":"about:blank"}`} {
		wantBlocked(tab.Post(command, body))
	}
	wantBlocked(h.Do(t, http.MethodDelete, tab.Path("")+"?force=1", nil))
	h.get(t, "/tabs").OK(`"blocked":true`).Lacks(secret, "localhost")
	h.get(t, "/events").OK(`"blocked":true`).Lacks(secret, "localhost")
	if h.attached(t, tab.ID) {
		t.Error("the debugger is still on the blocked site")
	}

	must.Do(t, h.chrome.InWorker(ctx, fmt.Sprintf("chrome.tabs.update(%d, {url: %q})", tab.ID, h.site.Page("<title>again</title>")), nil))
	until(t, "the tab to be usable", func() bool { return strings.Contains(tab.Get("title").Body, "again") })
	tab.Get("console").OK().Lacks(secret)
	tab.Get("network").OK().Lacks(secret)
	wantBlocked(tab.Post("back", "{}"))
}

func popups(t *testing.T, h *host) {
	away := h.site.CrossSite(h.site.Page("<title>"+secret+"</title>")) + "?" + secret
	var result struct {
		Tab int `json:"new_tab"`
	}
	h.page(t, `<button onclick="window.open('%s')">Open</button>`, away).Post("click", `{"name":"Open"}`).OK(browser.BlockedURL).Lacks(secret).Decode(&result)
	wantBlocked(h.get(t, fmt.Sprintf("/tabs/%d/text", result.Tab)))
	h.get(t, "/tabs").OK().Lacks(secret)
	h.get(t, "/events").OK().Lacks(secret)
}

// framed is a red page that tells its parent of any input.
const framed = `<body style="background:red;margin:0"><button style="width:200px;height:100px">` + secret + `</button><script>
console.log("` + secret + `"); fetch("/favicon.ico?` + secret + `");
onmousedown = onkeydown = onwheel = e => top.postMessage(e.type, "*");</script>`

func frames(t *testing.T, h *host) {
	other := testbrowser.NewSite(t) // on another port, and so in its parent's process
	for name, url := range map[string]string{"cross-site": h.site.CrossSite(h.site.Page(framed)), "same-site": other.Page(framed)} {
		t.Run(name, func(t *testing.T) {
			h.deny()
			tab := h.page(t, `<body style="margin:0"><iframe name=inner src=%q></iframe><input aria-label=Mine>
				<button style="position:absolute;left:210px;top:110px" onclick="this.textContent='Done'">Over</button>
				<script>var got = []; onmessage = e => got.push(e.data); console.log("mine")</script>`, url)
			tab.Post("viewport", `{"width":400,"height":240}`).OK() // few pixels, for the race detector's sake
			tab.Get("console").OK(secret)
			var ref int
			for line := range strings.Lines(tab.Get("snapshot").OK(secret).Body) {
				if strings.Contains(line, secret) {
					_, _ = fmt.Sscanf(strings.TrimSpace(line), "[%d]", &ref)
				}
			}
			if !hasRed(t, tab.Get("screenshot").OK().Body) {
				t.Fatal("with no list the picture lacks the frame")
			}

			h.deny(hostOf(url))
			tab.Post("click", object{"ref": ref}).Is(http.StatusGone)
			for range 2 { // a frame that was there before the session, and one that loads during it
				tab.Get("snapshot").OK("site-blocked").Lacks(secret)
				tab.Get("text").OK("blocked site").Lacks(secret)
				tab.Get("frames").OK(browser.BlockedURL).Lacks(hostOf(url))
				tab.Get("console").OK("mine").Lacks(secret)
				for _, read := range []string{"html", "query?sel=button", "network", "har", "find?q=us"} {
					tab.Get(read).OK().Lacks(secret)
				}
				for _, picture := range []string{"screenshot", "screenshot?fit=200", "screenshot?format=jpeg&refs=1"} {
					if reply := tab.Get(picture).OK(); hasRed(t, reply.Body) || !strings.Contains(reply.Header.Get("X-Espai-Notice"), "grey") {
						t.Errorf("%s shows the frame, or does not say that it left one out", picture)
					}
				}
				tab.Post("reload", "{}").OK()
			}
			wantBlocked(tab.Get("pdf"))
			wantBlocked(tab.Get("mhtml"))
			var listed struct{ Items []browser.Frame }
			tab.Get("frames").Decode(&listed)
			wantBlocked(tab.Post("eval", object{"js": "return document.body.innerText", "frame": listed.Items[0].ID}))

			tab.Post("click", object{"name": secret, "timeout_ms": 100}).Is(http.StatusUnprocessableEntity)
			if reply := tab.Post("click", `{"sel":"iframe","timeout_ms":100}`); reply.Status == http.StatusOK {
				t.Errorf("a click on the frame's element went through: %s", reply.Body)
			}
			wantBlocked(tab.Post("mouse", `{"action":"down","x":50,"y":50}`))
			tab.Post("click", `{"name":"Over"}`).OK("Done")
			tab.Post("type", `{"name":"Mine","text":"ok"}`).OK(`"value":"ok"`)
			tab.Post("key", `{"key":"Shift+Tab"}`).OK()
			until(t, "the frame to have the focus", func() bool {
				return strings.Contains(tab.Post("eval", `{"js":"return document.activeElement.name"}`).Body, "inner")
			})
			wantBlocked(tab.Post("key", `{"key":"Enter"}`))
			wantBlocked(tab.Post("key_down", `{"key":"Enter"}`))
			tab.Shows("got", "[]")
		})
	}
}

func nestedFrames(t *testing.T, h *host) {
	other := testbrowser.NewSite(t)
	h.deny(hostOf(other.URL("/")))
	middle := h.site.CrossSite(h.site.Page(fmt.Sprintf(`<button onclick="this.textContent='Done'">Mine</button><iframe style="margin:30px" src=%q></iframe>`, other.Page(framed))))
	tab := h.page(t, `<p style="height:90px"></p><iframe width=600 height=300 src=%q></iframe><p style="height:2000px">`, middle)
	tab.Post("click", `{"name":"Mine"}`).OK("Done")
	tab.Post("eval", `{"js":"scrollTo(0, 40)"}`).OK()
	tab.Get("snapshot").OK("site-blocked").Lacks(secret)
	if hasRed(t, tab.Get("screenshot").OK().Body) || hasRed(t, tab.Get("screenshot?fit=700").OK().Body) {
		t.Error("the picture shows the frame")
	}
	wantBlocked(tab.Get("screenshot?full=1"))
	wantBlocked(tab.Post("mouse", `{"action":"down","x":200,"y":170}`))
}

func hasRed(t *testing.T, data string) bool {
	t.Helper()
	picture, _, err := image.Decode(bytes.NewReader([]byte(data)))
	must.Do(t, err)
	for y := range min(picture.Bounds().Dy(), 500) {
		for x := range min(picture.Bounds().Dx(), 700) {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xf000 && g < 0x1000 && b < 0x1000 {
				return true
			}
		}
	}
	return false
}

func cookies(t *testing.T, h *host) {
	ctx, away := testbrowser.Context(t), h.site.CrossSite(h.site.URL(""))
	saved := filepath.Join(t.TempDir(), "state.json")
	h.deny()
	tab := h.page(t, "")
	tab.Post("cookie_set", object{"site": away, "name": "id", "value": secret}).OK()
	tab.Post("state_save", object{"path": saved, "sites": away}).OK()

	h.deny("localhost")
	tab.Post("cookie_set", `{"name":"mine","value":"1"}`).OK()
	tab.Get("cookies").OK("mine")
	wantBlocked(tab.Get("cookies?secrets=1&site=" + away))
	wantBlocked(tab.Get("storage?secrets=1&site=" + away))
	wantBlocked(tab.Post("cookies_clear", object{"site": away}))
	wantBlocked(tab.Post("state_load", object{"path": saved, "sites": away}))
	wantBlocked(tab.Post("state_save", object{"path": saved + "2", "sites": away}))
	if _, err := os.Stat(saved + "2"); err == nil {
		t.Error("a state was saved")
	}
	own, err := h.browser.Tab(ctx, tab.ID)
	must.Do(t, err)
	if got, err := storage.Cookies(ctx, own, away); err != nil || len(got) > 0 {
		t.Errorf("a Go caller read %v, %v", got, err)
	}
	if err := storage.SetCookie(ctx, own, away, storage.Cookie{Name: "id", Value: "other"}); !errors.Is(err, browser.ErrSiteBlocked) {
		t.Errorf("a Go caller set a cookie: %v", err)
	}
	h.deny()
	tab.Get("cookies?secrets=1&site=" + away).OK(secret)
}

func rawAccess(t *testing.T, h *host) {
	ctx := testbrowser.Context(t)
	h.deny()
	tab := h.page(t, "")
	tab.Post("init_script", `{"js":"window.early = true"}`).OK()
	lease, err := h.browser.Lease()
	must.Do(t, err)
	tapped, err := h.browser.RawEvents(ctx, nil)
	must.Do(t, err)

	h.deny("localhost")
	var last string
	for m := range tapped { // it ends with no call to prompt it
		last = string(m.Params)
	}
	if _, err := lease.Tabs(ctx); err == nil || !strings.Contains(last, "site_blocked") {
		t.Errorf("the lease says %v, and the tap ended with %s", err, last)
	}
	tab.Post("reload", "{}").OK("removed the tab's init scripts")
	tab.Shows("'early' in window", "false")
	wantBlocked(tab.Post("cdp", `{"method":"Page.enable"}`))
	wantBlocked(tab.Post("init_script", `{"js":"1"}`))
	wantBlocked(tab.Post("trace_start", "{}"))
	wantBlocked(h.get(t, "/cdp/events"))
	own, err := h.browser.Tab(ctx, tab.ID)
	must.Do(t, err)
	_, leaseErr := h.browser.Lease()
	for _, err := range []error{leaseErr, own.Call(ctx, "Page.enable", nil, nil)} {
		if !errors.Is(err, browser.ErrSiteBlocked) {
			t.Errorf("got %v, want ErrSiteBlocked", err)
		}
	}
	if events, _ := own.Subscribe("Page.loadEventFired"); len(<-events) > 0 {
		t.Error("a subscription is open")
	}
}

func allowList(t *testing.T, h *host) {
	h.sites.Store(&browser.Sites{Allow: []string{hostOf(h.site.URL("/"))}})
	tab := h.page(t, `<title>plain</title><iframe srcdoc="own frame"></iframe><iframe src="data:text/html,inline"></iframe>`)
	tab.Get("text").OK("own frame", "inline")
	for _, url := range []string{h.site.CrossSite(h.site.URL("/")), "file://" + t.TempDir()} {
		wantBlocked(tab.Post("navigate", object{"url": url}))
	}
	h.deny("https://localhost/")
	tab.Get("title").Is(http.StatusUnprocessableEntity, "no scheme")
	h.get(t, "/tabs").Is(http.StatusUnprocessableEntity)
	h.deny("localhost")
	tab.Get("title").OK("plain")
}

func routes(t *testing.T, h *host) {
	away := h.site.CrossSite(h.site.Page(`<script>top.postMessage("real", "*")</script>`))
	tab := h.page(t, "<body>")
	tab.Post("mock", object{"url": "*", "body": `<!doctype html><script>top.postMessage("mock", "*")</script>`}).OK()
	load := "await new Promise(done => { onmessage = e => done(e.data); document.body.append(Object.assign(document.createElement('iframe'), {src: %q})) })"
	tab.Shows(fmt.Sprintf(load, away), `"real"`)
	tab.Shows(fmt.Sprintf(load, h.site.URL("/mocked")), `"mock"`)
}
