package environment_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestMockAndBlockHoldEverywhere(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		s.HandleFunc("/api/", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", "max-age=600")
			fmt.Fprint(w, "real")
		})
		tab, other := h.Open(t, s.page), h.Open(t, s.Page(""))
		allShow(t, tab, got("/api/items?a=1"), `"real"`)
		tab.Post("mock", args{"url": "/api/*?a=1", "json": []int{1}}).OK(`"id":1`)
		tab.Post("block", args{"url": "/api/ads"}).OK(`"id":2`)
		for range 2 {
			allShow(t, tab, got("/api/items?a=1"), `"[1]"`)
			allShow(t, tab, got("/api/ads?a=1"), `"failed"`)
			allShow(t, tab, got("/api/itemsXa=1"), `"real"`)
			reload(tab)
		}
		other.Shows("await "+got("/api/items?a=1"), `"real"`)
		tab.Get("routes").OK(`"hits":8`)
		tab.Post("unroute", args{"id": 2}).OK(`"removed":1`)
		allShow(t, tab, got("/api/ads?a=1"), `"[1]"`)
		tab.Post("unroute", args{"id": 2}).Is(http.StatusUnprocessableEntity)
		tab.Post("unroute", nil).OK(`"removed":1`)
		allShow(t, tab, got("/api/items?a=1"), `"real"`)
	})
}

func TestMocks(t *testing.T) {
	s := newSite(t)
	tab := extension.Open(t, s.Page(""))
	tab.Post("mock", args{"url": "nowhere.invalid", "method": "put", "status": 299, "json": args{"é": 1}, "times": 1}).OK()
	const put = `await fetch("http://nowhere.invalid/x", {method: "PUT", credentials: "include", headers: {"X-A": "1"}})` +
		`.then(async (r) => [r.status, r.headers.get("content-type"), await r.json()], () => "failed")`
	tab.Shows(put, `[299,"application/json",{"é":1}]`)
	tab.Shows(put, `"failed"`)

	tab.Post("mock", args{"url": "/bytes", "base64": "AP8="}).OK()
	tab.Shows(`[...await (await fetch("/bytes")).bytes()]`, "[0,255]")
	tab.Post("mock", args{"url": "/large", "body": strings.Repeat("x", 2<<20)}).OK()
	tab.Shows("(await "+got("/large")+").length", "2097152")
	tab.Post("mock", args{"url": "/document", "body": "<h1>Made up</h1>"}).OK()
	tab.Post("navigate", args{"url": s.URL("/document")}).OK()
	tab.Get("snapshot").OK(`heading "Made up"`)

	tab.Post("mock", args{"url": ""}).Is(http.StatusBadRequest, "url")
	tab.Post("mock", args{"url": "x", "status": 99}).Is(http.StatusBadRequest, "status")
	tab.Post("mock", args{"url": "x", "body": "a", "json": 1}).Is(http.StatusBadRequest, "at most one")
	tab.Post("mock", args{"url": "x", "body": strings.Repeat("x", 15<<20)}).Is(http.StatusRequestEntityTooLarge, "16 MiB")
	tab.Post("headers", args{"headers": args{"X-A": "a\r\nX-B: b"}}).Is(http.StatusBadRequest, "line break")
	tab.Post("headers", args{"headers": args{"Host": "a"}}).Is(http.StatusBadRequest, "only the browser")
	tab.Post("headers", args{"headers": args{"X-A": "a"}, "site": "*"}).Is(http.StatusUnprocessableEntity, "names no site")
}

func TestNoRequestStaysPaused(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		tab := h.Open(t, s.Page(""))
		for _, end := range []string{"unroute", "release"} {
			tab.Post("headers", args{"headers": args{"X-A": "1"}}).OK()
			tab.Shows(`!!(window.flood = Promise.all(Array.from({length: 60}, (_, i) => fetch("/echo/X-A?" + i).then((r) => r.status, () => 0))))`, "true")
			tab.Post(end, nil).OK()
			tab.Shows("(await flood).filter((status) => status == 200).length", "60")
		}
	})
}

func TestHeadersGoToOneOrigin(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		s.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.RawQuery, http.StatusFound) })
		tab := h.Open(t, s.page)
		tab.Shows(`document.cookie = "kept=1; path=/echo/Cookie"`, `"kept=1; path=/echo/Cookie"`)
		tab.Post("headers", args{"headers": args{"X-Key": "hush"}}).OK().Lacks("hush")
		for range 2 {
			tab.Shows(fmt.Sprintf("await everywhere(%q)", got("/echo/X-Key")), `["hush","hush","",""]`)
			allShow(t, tab, got(s.URL("/echo/X-Key")), `"hush"`)
			reload(tab)
		}
		tab.Shows("(await "+got("/echo/Cookie")+`).includes("kept=1")`, "true")
		tab.Shows("await "+got("/away?/echo/X-Key"), `"hush"`)
		otherPort := newSite(t).URL("/echo/X-Key")
		for _, elsewhere := range []string{s.on("localhost") + "/echo/X-Key", otherPort, otherPort + "?" + s.URL("/")} {
			tab.Shows("await "+got(elsewhere), `""`)
			tab.Shows("await "+got("/away?"+elsewhere), `""`)
		}
		tab.Get("routes").OK("x-key").Lacks("hush")
		tab.Get("har").OK("x-key").Lacks("hush")
		tab.Get("har?secrets=1").OK("hush")
		tab.Get("routes?secrets=1").OK("hush")
		tab.Post("navigate", args{"url": s.URL("/away?" + otherPort)}).OK()
		tab.Get("text").OK().Lacks("hush")
	})
}

func TestBasicAuth(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		private := s.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
			if name, password, _ := r.BasicAuth(); name != "åse" || password != "a:b" {
				w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, "<p>the page</p>")
		})
		tab := h.Open(t, "about:blank")
		tab.Post("basic_auth", args{"username": "åse", "password": "x"}).Is(http.StatusUnprocessableEntity, "no web site")
		tab.Post("basic_auth", args{"username": "åse", "password": "wrong", "site": private}).OK()
		tab.Post("navigate", args{"url": private}).OK(`"status":401`)
		tab.Post("basic_auth", args{"username": "åse", "password": "a:b"}).OK().Lacks("Basic ")
		tab.Post("navigate", args{"url": private}).OK(`"status":200`)
		tab.Shows("await "+got(s.on("localhost")+"/echo/Authorization"), `""`)
		tab.Get("har").OK("authorization").Lacks("Basic w6")
		tab.Post("release", nil).OK()
		tab.Shows("await "+got("/echo/Authorization"), `""`)
	})
}

func TestServiceWorker(t *testing.T) {
	s := newSite(t)
	s.File("/text", "text/plain", "real")
	s.File("/sw.js", "text/javascript", `onactivate = (e) => e.waitUntil(clients.claim());
		onfetch = (e) => e.respondWith(fetch(e.request).then((r) => r.text(), () => "offline").then((t) => new Response("sw " + t)))`)
	tab := extension.Open(t, s.Page(`<script>navigator.serviceWorker.register("/sw.js")</script>`))
	tab.Post("wait", args{"js": "return !!navigator.serviceWorker.controller"}).OK()
	tab.Post("mock", args{"url": "/text", "body": "mocked"}).OK()
	tab.Shows("await "+got("/text"), `"mocked"`)
	tab.Post("unroute", nil).OK()
	tab.Shows("await "+got("/text"), `"sw real"`)
	tab.Post("offline", args{"offline": true}).OK("service worker")
	tab.Shows("await "+got("/text"), `"sw offline"`)
	tab.Post("release", nil).OK()
	tab.Shows("await "+got("/text"), `"sw real"`)
}

func TestHARAndClear(t *testing.T) {
	s := newSite(t)
	s.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = []string{"a=hush1; Path=/me", "b=hush2; Path=/me"}
		http.Redirect(w, r, "/me?x=%C3%A9&api_key=hush3", http.StatusSeeOther)
	})
	s.File("/me", "application/json", `{"name":"Åse","access_token":"hush4"}`)
	s.File("/picture", "image/png", "\x89PNG\x00")
	tab := extension.Open(t, s.Page(""))
	tab.Post("network_clear", nil).OK(`"removed":`)
	tab.Shows(`[await fetch("/login", {method: "POST", body: "user=a&password=hush5"}).then((r) => r.json()), await `+got("/picture")+`, await `+got("http://nowhere.invalid/")+`].length`, "3")
	tab.Post("wait", args{"network_idle": true}).OK()

	var har struct {
		Log struct {
			Version string
			Entries []args
		}
	}
	tab.Get("har?bodies=1").OK("Åse", `"value":"é"`, "user=a", `"redirectURL":"/me?x=`, "iVBORwA=", "NAME_NOT_RESOLVED").Lacks("hush", `"url":"`+s.URL("/page/")).Decode(&har)
	if har.Log.Version != "1.2" || len(har.Log.Entries) < 4 {
		t.Fatalf("got %+v", har)
	}
	for _, entry := range har.Log.Entries {
		for part, required := range map[string]string{
			"":         "startedDateTime time request response cache timings",
			"request":  "method url httpVersion cookies headers queryString headersSize bodySize",
			"response": "status statusText httpVersion cookies headers content redirectURL headersSize bodySize",
			"timings":  "send wait receive",
		} {
			object, nested := entry[part].(args)
			if !nested {
				object = entry
			}
			for name := range strings.FieldsSeq(required) {
				if object[name] == nil {
					t.Errorf("%s lacks %s: %v", part, name, object)
				}
			}
		}
	}
	tab.Get("har?bodies=1&secrets=1").OK(`"name":"a","value":"hush1"`, `"name":"b","value":"hush2"`, "hush3", "hush4", "hush5")
	tab.Get("har?filter=picture").OK("/picture").Lacks("/login", "iVBORwA=")
	tab.Post("network_clear", nil).OK()
	tab.Get("network").OK().Lacks("/login")
	tab.Get("network/1").Is(http.StatusUnprocessableEntity, "cleared")
}
