package environment_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

const (
	zone   = "Intl.DateTimeFormat().resolvedOptions().timeZone"
	locate = `await new Promise((r) => navigator.geolocation.getCurrentPosition((p) => r([p.coords.latitude, p.coords.longitude]), (e) => r(e.code)))`
)

func permission(name string) string {
	return `(await navigator.permissions.query({name:"` + name + `"})).state`
}

func TestEmulationHoldsEverywhere(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		tab := h.Open(t, s.page)
		tab.Post("emulate", args{"user_agent": "Probe/1", "locale": "de-DE", "timezone": "Asia/Kathmandu"}).OK()
		tab.Post("media", args{"color_scheme": "dark", "reduced_motion": "reduce", "media": "print"}).OK("Kathmandu")
		const media = `globalThis.matchMedia?.("print and (prefers-color-scheme: dark) and (prefers-reduced-motion)").matches`
		check := func() {
			t.Helper()
			allShow(t, tab, zone+`.replace("h", "")`, `"Asia/Katmandu"`)
			allShow(t, tab, "(1234.5).toLocaleString()", `"1.234,5"`)
			allShow(t, tab, "navigator.language", `"de-DE"`)
			allShow(t, tab, got("/echo/User-Agent"), `"Probe/1"`)
			allShow(t, tab, got("/echo/Accept-Language"), `"de-DE"`)
			allShow(t, tab, media+" ?? true", "true")
		}
		check()
		reload(tab)
		check()
		allShow(t, tab, "navigator.userAgent", `"Probe/1"`) // a worker keeps the one that it started with

		tab.Post("emulate_reset", nil).OK("{}")
		allShow(t, tab, zone+`.includes("Kat") || navigator.language == "de-DE" || !!`+media, "false")
		allShow(t, tab, "(1234.5).toLocaleString()", `"1,234.5"`)
		tab.Shows(`navigator.userAgent.includes("Chrome")`, "true")
		reload(tab)
		allShow(t, tab, got("/echo/User-Agent")+`.then((agent) => agent.includes("Chrome"))`, "true")
	})
}

// Two frames of one site share a process, whose time zone belongs to the first.
func TestTimezoneOutlivesAFrame(t *testing.T) {
	s := newSite(t)
	tab := extension.Open(t, s.page)
	tab.Post("emulate", args{"timezone": "Asia/Tokyo", "locale": "de"}).OK()
	tab.Shows(`await new Promise((r) => {
		const first = document.querySelector("iframe");
		document.body.append(Object.assign(first.cloneNode(), {onload: () => r(!first.remove())}));
	})`, "true")
	tab.Post("wait", args{"js": `return (await everywhere('` + zone + ` + (0.5).toLocaleString()')).every((z) => z == "Asia/Tokyo0,5")`}).OK()
}

func TestDeviceAndViewport(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		tab := h.Open(t, s.Page(`<meta name=viewport content="width=device-width"><button onclick="this.textContent='done'">Go</button>`))
		const view = "[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints, /iPhone/.test(navigator.userAgent)]"
		tab.Post("device", args{"device": "iphone"}).OK()
		tab.Shows(view, "[393,852,3,5,true]")
		tab.Post("click", args{"name": "Go"}).OK("done")
		tab.Get("screenshot?full=1").OK()
		tab.Shows(view, "[393,852,3,5,true]")
		tab.Post("emulate", args{"device": "", "width": 500, "height": 400, "scale": 2}).OK()
		tab.Shows(view, "[500,400,2,0,false]")
		tab.Post("viewport", args{"width": 0, "height": 0}).OK("{}")
		tab.Post("wait", args{"js": "return innerWidth > 1000 && devicePixelRatio == 1"}).OK()
	})
}

func TestRefusedEmulationChangesNothing(t *testing.T) {
	tab := extension.Page(t, "")
	tab.Post("timezone", args{"timezone": "Europe/Oslo"}).OK()
	for cause, bad := range map[string]args{
		"time zone": {"timezone": "Mars/Olympus"}, "iphone": {"device": "toaster"}, "language tag": {"locale": "de DE"},
		"latitude": {"latitude": 91, "longitude": 0}, "height": {"width": 5, "height": 0}, "cpu": {"cpu": 0.5},
		"camera": {"permissions": args{"everything": "granted"}}, "ASCII": {"user_agent": "a\r\nX-Other: b"},
	} {
		bad["color_scheme"] = "dark"
		tab.Post("emulate", bad).Is(http.StatusUnprocessableEntity, cause)
	}
	tab.Post("viewport", args{"width": 5}).Is(http.StatusBadRequest, "together")
	tab.Post("offline", nil).Is(http.StatusBadRequest, "required")
	tab.Shows("["+zone+`, matchMedia("(prefers-color-scheme: dark)").matches]`, `["Europe/Oslo",false]`)
	tab.Post("emulate", nil).OK("Oslo").Lacks("dark")
}

func TestOfflineAndThrottle(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		s.File("/text", "text/plain", "here")
		s.File("/large", "text/plain", strings.Repeat("x", 20_000))
		tab, other := h.Open(t, s.page), h.Open(t, s.Page(""))
		tab.Post("offline", args{"offline": true}).OK()
		allShow(t, tab, got("/text"), `"failed"`)
		allShow(t, tab, "navigator.onLine", "false")
		other.Shows("await "+got("/text"), `"here"`)
		tab.Post("navigate", args{"url": s.page + "?again"}).Is(http.StatusBadGateway, "DISCONNECTED")

		// A slow machine can only make these take longer.
		tab.Post("emulate", args{"offline": false, "latency_ms": 150}).OK()
		tab.Post("navigate", args{"url": s.page}).OK()
		allShow(t, tab, `(async (t) => (await `+got("/text")+`, Date.now() - t >= 140))(Date.now())`, "true")
		tab.Post("throttle", args{"latency_ms": 0, "download_kbps": 800}).OK()
		allShow(t, tab, `(async (t) => (await `+got("/large")+`, Date.now() - t >= 150))(Date.now())`, "true")
	})
}

func TestCPU(t *testing.T) {
	tab := extension.Page(t, "")
	// Throttling spins on the page's own thread, so it shows in the thread's time whatever the machine's load.
	cost := func() float64 {
		tab := tabOf(t, extension, tab)
		var readings [2]float64
		for i := range readings {
			var reply struct {
				Metrics []struct {
					Name  string  `json:"name"`
					Value float64 `json:"value"`
				} `json:"metrics"`
			}
			must.Do(t, tab.Call(t.Context(), "Performance.enable", nil, nil))
			_, err := tab.Eval(t.Context(), "let x = 0; for (let i = 0; i < 2e6; i++) x += Math.sin(i); return x")
			must.Do(t, err, tab.Call(t.Context(), "Performance.getMetrics", nil, &reply))
			for _, m := range reply.Metrics {
				if m.Name == "ThreadTime" {
					readings[i] = m.Value
				}
			}
		}
		return readings[1] - readings[0]
	}
	plain := cost()
	tab.Post("cpu", args{"cpu": 10}).OK()
	if slowed := cost(); slowed < 1.5*plain {
		t.Errorf("the work cost %v s, and %v s when slowed", plain, slowed)
	}
}

func TestPermissionsEndWithTheirTab(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		page := s.Page("")
		tab, sibling, otherPort := h.Open(t, page), h.Open(t, page), h.Page(t, "")
		tab.Post("geolocation", args{"latitude": 59.9, "longitude": 0}).OK("only with the permission")
		sibling.Shows(permission("geolocation"), `"prompt"`)
		grant := args{"permissions": args{"geolocation": "granted", "notifications": "denied", "camera": "granted", "microphone": "denied", "clipboard-read": "granted"}}
		tab.Post("permissions", grant).OK("every tab of " + s.URL(""))
		tab.Shows(locate, "[59.9,0]")
		all := "[" + permission("notifications") + "," + permission("camera") + "," + permission("microphone") + "," + permission("clipboard-read") + "]"
		tab.Shows(all, `["denied","granted","denied","granted"]`)
		otherPort.Shows(permission("geolocation"), `"prompt"`)
		otherPort.Post("permissions", args{"permissions": args{"geolocation": "denied"}}).OK()

		for _, end := range []func(){
			func() { tab.Post("emulate_reset", nil).OK() },
			func() { tab.Post("release", nil).OK() },
			func() { h.Do(t, http.MethodDelete, tab.Path(""), nil).OK() },
		} {
			tab.Post("permissions", grant).OK()
			sibling.Shows(permission("geolocation"), `"granted"`)
			end()
			sibling.Post("wait", args{"js": "return " + permission("geolocation") + ` == "prompt" && ` + all + `.every((s) => s == "prompt")`}).OK()
			otherPort.Post("wait", args{"js": "return " + permission("geolocation") + ` == "denied"`}).OK()
		}
	})
}

func setEverything(tab *testhost.Tab) {
	tab.Post("emulate", args{"width": 500, "height": 400, "user_agent": "Probe/1", "timezone": "Asia/Tokyo", "permissions": args{"geolocation": "granted"}}).OK()
	tab.Post("mock", args{"url": "/echo/None", "body": "mocked"}).OK()
	tab.Post("init_script", args{"js": "globalThis.mark = 1"}).OK()
}

var symptoms = `[innerWidth == 500, navigator.userAgent == "Probe/1", ` + zone + ` == "Asia/Tokyo", ` +
	permission("geolocation") + ` == "granted", await ` + got("/echo/None") + ` == "mocked", early == 1]`

const allSet, noneSet = "[true,true,true,true,true,true]", "[false,false,false,false,false,false]"

func TestSettingsOutliveADetachButNotRelease(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		tab := h.Open(t, s.page)
		engine := tabOf(t, h, tab)
		setEverything(tab)
		if h == extension { // the browser detaches from its own pages
			detachByBrowser(t, h, engine, s.page)
		}
		tab.Post("navigate", args{"url": s.page}).OK()
		tab.Shows(symptoms, allSet)
		if !engine.Overrides().Any() {
			t.Error("the tab says that it has no settings")
		}

		tab.Post("release", nil).OK()
		if _, err := h.Chrome.Transport.Send(t.Context(), transport.Command{Tab: tab.ID, Method: "Page.enable"})(); err == nil || engine.Overrides().Any() {
			t.Error("the tab is still attached, or has settings")
		}
		tab.Post("release", nil).OK()
		tab.Shows("early", "1")
		tab.Get("snapshot").OK("inner words")
		reload(tab)
		tab.Shows(symptoms, noneSet)
	})
}

// detachByBrowser takes a tab to a page that is closed to extensions, as its user could.
func detachByBrowser(t *testing.T, h *testhost.Host, tab *browser.Tab, url string) {
	t.Helper()
	ctx := testbrowser.Context(t)
	session, cancel := tab.Subscribe("Inspector.never")
	defer cancel()
	tabs, err := h.Chrome.CDP.Tabs(ctx)
	must.Do(t, err)
	for _, listed := range tabs {
		if listed.URL == url {
			must.Do(t, h.Chrome.CDP.Attach(ctx, listed.ID))
			_, err := h.Chrome.CDP.Send(ctx, transport.Command{Tab: listed.ID, Method: "Page.navigate", Params: []byte(`{"url":"chrome://version"}`)})()
			must.Do(t, err, h.Chrome.CDP.Do(ctx, listed.ID, transport.Detach))
		}
	}
	select {
	case <-session:
	case <-ctx.Done():
		t.Fatal("the browser did not detach")
	}
}

func TestSettingsEndWithTheHostAndTheBrowser(t *testing.T) {
	h, s := testhost.New(t, options(testbrowser.Extension), api), newSite(t)
	ctx := testbrowser.Context(t)
	first := h.Open(t, s.page)
	setEverything(first)
	nextHost := func() *browser.Browser {
		b := browser.New(h.Chrome.Transport, nil)
		t.Cleanup(func() { must.Do(t, b.Close()) })
		return b
	}
	requireNone := func(tab *browser.Tab, err error) {
		t.Helper()
		must.Do(t, err)
		_, err = tab.Reload(ctx)
		must.Do(t, err)
		if got, err := tab.Eval(ctx, "return "+symptoms); err != nil || string(got.Value) != noneSet {
			t.Fatalf("got %+v, %v", got, err)
		}
	}

	must.Do(t, h.Chrome.Transport.Close(), h.Chrome.Reconnect(ctx))
	b := nextHost()
	tab, err := b.Tab(ctx, first.ID)
	requireNone(tab, err)

	_, err = tab.Overrides().Emulate(ctx, func(s *emulation.Settings) { s.Permissions = map[string]string{"geolocation": "granted"} })
	must.Do(t, err, h.Chrome.Restart())
	requireNone(nextHost().Open(ctx, s.page))
}

func tabOf(t *testing.T, h *testhost.Host, tab *testhost.Tab) *browser.Tab {
	t.Helper()
	engine, err := h.Browser.Tab(t.Context(), tab.ID)
	must.Do(t, err)
	return engine
}
