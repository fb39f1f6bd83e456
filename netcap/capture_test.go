package netcap_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/netcap"
)

var paths atomic.Int64

// unique returns a path that no test has used, so that tests can be repeated.
func unique(name string) string { return fmt.Sprintf("/%d/%s", paths.Add(1), name) }

func file(name, contentType, body string) string { return site.File(unique(name), contentType, body) }

func handle(name string, handler http.HandlerFunc) string {
	return site.HandleFunc(unique(name), handler)
}

// hang serves the start of a response, if it has a type, and never the rest.
func hang(name, contentType, start string) string {
	return handle(name, func(w http.ResponseWriter, r *http.Request) {
		if contentType != "" {
			w.Header().Set("Content-Type", contentType)
			fmt.Fprint(w, start)
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
}

func (tab *tab) fetch(url, init string) {
	tab.Eval(fmt.Sprintf("fetch(%q, {%s}).then((r) => r.text()).then(() => 0, () => 0)", url, init), nil)
}

func (tab *tab) leave() { tab.Navigate(site.CrossSite(site.Page("elsewhere"))) }

func TestWatchAlone(t *testing.T) {
	s, log := chromium.NewSession(t, ""), netcap.New(nil)
	defer log.Close()
	stop, err := log.Watch(testbrowser.Context(t), s)
	must.Do(t, err)
	changed := log.Changed()
	s.Navigate(file("alone", "text/html", "<p>first words"))
	<-changed
	tab := &tab{s, t, log}
	tab.find("alone", func(r netcap.Request) bool { return r.Status == 200 })
	has(t, tab.get("alone", nil), `"type":"document"`, `"body":"<p>first words"`)
	stop()
	has(t, tab.get("alone", nil), "no longer held")
}

func TestDecoding(t *testing.T) {
	tab := open(t, "")
	cases := []struct{ contentType, bytes, want string }{
		{"text/plain; charset=windows-1251", "\xec\xe8\xf0", `"body":"мир"`},
		{"text/plain; charset=euc-kr", "\xc7\xd1", `"body":"한"`},
		{"text/plain; charset=utf-16le", "h\x00i\x00", `"body":"hi"`},
		{"text/plain; charset=iso-8859-1", "\xc3\xa9", `"body":"Ã©"`},
		{"text/html", "<meta charset=koi8-r>\xcd\xc9\xd2", `мир"`},
		{"text/plain", strings.Repeat(" ", 1500) + "naïve", `naïve"`},
		{"application/json", "\ufeff\"🧭\"", `"body":"\"🧭\""`},
		{"application/octet-stream", "plain enough", `"body":"plain enough"`},
		{"application/octet-stream", "\x00\xfe\x01", "binary"},
		{"text/plain", "", `"body":""`},
	}
	for i, c := range cases {
		tab.fetch(file(fmt.Sprint("text", i), c.contentType, c.bytes), "")
	}
	for range 2 {
		for i, c := range cases {
			detail := tab.get(fmt.Sprint("text", i), nil)
			has(t, detail, c.want)
			if raw, _, err := tab.log.Raw(t.Context(), detail.ID); err != nil || string(raw) != c.bytes {
				t.Errorf("the bytes of %s are %q, %v", c.contentType, raw, err)
			}
		}
		tab.leave()
	}
}

func TestQuestionsToALargeBody(t *testing.T) {
	tab := open(t, "")
	rows := strings.Repeat(`{"id": 9007199254740993, "name": "ü🧭"},`, 15000)
	tab.fetch(file("rows", "application/json", `{"rows": [`+rows+`{"id": 1}]}`), "")
	has(t, tab.get("rows", &netcap.DetailOptions{Shape: true}), `"shape":"{rows:[15001×{id:number,name?:string}]}"`, "!headers")
	has(t, tab.get("rows", &netcap.DetailOptions{Path: "/rows/7"}), `"value":{"id":9007199254740993,"name":"ü🧭"}`)
	has(t, tab.get("rows", &netcap.DetailOptions{Path: "/rows/7", Shape: true}), `"shape":"{id:number,name:string}"`, `!"value"`)
	has(t, tab.get("rows", &netcap.DetailOptions{Path: "/rows", Max: 16_000}), `"shape":"[15001×`, "longer path", `!"value"`)
	has(t, tab.get("rows", &netcap.DetailOptions{Path: "/rows"}), `"value":[{"id":`, `!"shape"`, `!"note"`)
	has(t, tab.get("rows", &netcap.DetailOptions{Body: &netcap.Window{From: 44, To: 46}}), `"body":"ü🧭"`, `"body_length":585021`)
	if _, err := tab.log.Get(t.Context(), 1, &netcap.DetailOptions{Shape: true}); !errors.Is(err, fault.BadValue) {
		t.Errorf("the shape of a page: %v", err)
	}
}

func TestRedirectsFailuresAndSecrets(t *testing.T) {
	tab := open(t, "")
	home := file("home", "text/plain", "welcome")
	login := handle("login", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "sid=crumb; Path=/; Max-Age=60")
		http.Redirect(w, r, home, http.StatusSeeOther)
	})
	tab.fetch(login, `method: "POST", headers: {Authorization: "Bearer badge"}, body: new URLSearchParams({user: "ann", password: "sesame"})`)
	has(t, tab.get("login", nil), `"method":"POST"`, `"status":303`, `"set-cookie":"***"`, "user=ann&password=***", "!badge", "!welcome")
	has(t, tab.get("home", nil), `"method":"GET"`, `"status":200`, `"cookie":"***"`, "welcome", "!crumb", "!request_body")
	has(t, tab.get("login", &netcap.DetailOptions{Secrets: true, Body: &netcap.Window{To: 99}}), "sid=crumb", "badge", "sesame")

	tab.fetch(site.CrossSite(file("foreign", "text/plain", "no")), "")
	has(t, tab.get("foreign", nil), "CORS: MissingAllowOriginHeader")
	tab.fetch(handle("broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), "")
	has(t, tab.get("broken", nil), `"error":"net::ERR_`, "no response")
	tab.fetch("data:text/plain,"+strings.Repeat("long", 9000), "")
	has(t, tab.get("data:text", &netcap.DetailOptions{}), "…(+35952 bytes)")
}

func TestRequestBodies(t *testing.T) {
	tab := open(t, `<script>form = new FormData(); form.append("title", "déjà vu"); form.append("pwd", "sesame"); form.append("f", new File(["inside"], "a.txt"))</script>`)
	sink := handle("sink", func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) })
	tab.fetch(sink+"?large", `method: "PUT", body: "z".repeat(1e6)`)
	has(t, tab.get("?large", nil), `"request_body_length":1000000`)
	tab.fetch(sink+"?huge", `method: "PUT", body: new Blob(["z".repeat(5e6)])`)
	has(t, tab.get("?huge", nil), "sent 5000000 bytes")
	tab.fetch(sink+"?text", `method: "POST", body: "smörgås"`)
	tab.fetch(sink+"?blob", `method: "POST", body: new Blob(["a beacon"])`)
	tab.fetch(sink+"?form", `method: "POST", body: form`)
	tab.fetch(sink+"?bytes", `method: "POST", body: new Uint8Array([0, 255])`)
	for range 2 {
		has(t, tab.get("?text", nil), `"request_body":"smörgås"`)
		has(t, tab.get("?blob", nil), `"request_body":"a beacon"`)
		has(t, tab.get("?form", nil), "déjà vu", "a.txt", "inside", "!sesame")
		has(t, tab.get("?bytes", nil), "binary, 2 bytes")
		tab.leave()
	}
	has(t, tab.get("?large", nil), "no longer held")
}

func TestFramesAndWorkers(t *testing.T) {
	script := func(name string) string {
		return fmt.Sprintf(`fetch(%q).then((r) => r.text())`, unhosted(file(name, "text/plain", "for the "+name)))
	}
	frame := site.CrossSite(file("frame.html", "text/html", "<script>"+script("widget")+"</script>"))
	tab := open(t, fmt.Sprintf(`<iframe id=f src=%q></iframe><script>w = new Worker(%q)</script>`, frame, file("worker.js", "text/javascript", script("job"))))
	has(t, tab.get("widget", nil), "for the widget")
	has(t, tab.get("job", nil), "for the job")
	has(t, tab.get("frame.html", nil), "<script>fetch")
	has(t, tab.get("worker.js", nil), `"body":"fetch`)
	tab.leave()
	has(t, tab.get("job", nil), "no longer held")
}

func TestUnreadBodyCanBeRead(t *testing.T) {
	tab := open(t, "")
	tab.Eval(fmt.Sprintf("void fetch(%q).then((r) => window.kept = r)", handle("receipt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, "saved")
	})), nil)
	tab.find("receipt", func(r netcap.Request) bool { return r.Size > 0 })
	for range 2 {
		has(t, tab.get("receipt", nil), `"body":"saved"`, "!note")
		tab.leave()
	}
}

func unhosted(url string) string { return strings.TrimPrefix(url, site.URL("")) }

func TestStreams(t *testing.T) {
	socket := handle("socket", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		for err == nil {
			var data []byte
			if _, data, err = conn.Read(r.Context()); err == nil {
				err = conn.Write(r.Context(), websocket.MessageText, append([]byte("re: "), data...))
			}
		}
	})
	tab := open(t, fmt.Sprintf(`<script>s = new WebSocket(%q); s.onopen = () => s.send("ping"); new EventSource(%q)
		fetch(%q).then((r) => r.text())</script>`,
		socket, hang("feed", "text/event-stream", "event: price\ndata: 42\n\n"), hang("tokens", "text/event-stream", "data: once upon\n\n")))
	tab.find("socket", func(r netcap.Request) bool { return r.Messages == 2 })
	tab.find("feed", func(r netcap.Request) bool { return r.Messages == 1 })
	tab.find("tokens", func(r netcap.Request) bool { return r.Size > 0 })
	for range 2 {
		listing, err := tab.log.List(t.Context(), &netcap.Query{Body: &netcap.Window{To: 50}})
		must.Do(t, err)
		has(t, listing, `"> ping\n< re: ping\n"`, `"status":101`, `"< price: 42\n"`, `"body":"data: once upon`, "still open", "!pending")
	}
	tab.Eval(`for (let i = 0; i < 100; i++) s.send("x".repeat(10000))`, nil)
	tab.find("socket", func(r netcap.Request) bool { return r.Messages == 202 })
	has(t, tab.get("socket", &netcap.DetailOptions{Max: 16_000}), "were dropped", "body=FROM:TO", "!ping")
	has(t, tab.get("socket", &netcap.DetailOptions{}), "were dropped", "!body=FROM:TO", "!body_length")

	tab.Eval(`void setTimeout(alert)`, nil)
	listing, err := tab.log.List(t.Context(), &netcap.Query{Filter: "TOKENS", Body: &netcap.Window{To: 50}})
	must.Do(t, err)
	has(t, listing, "tokens", "!feed")
}

func TestPendingEnds(t *testing.T) {
	unread := func(cache string, size int) string {
		return fmt.Sprintf("void fetch(%q).then((r) => window.kept = r)", handle("slow", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", cache)
			fmt.Fprint(w, strings.Repeat("x", size))
		}))
	}
	never := fmt.Sprintf("void fetch(%q)", unhosted(hang("slow", "", "")))
	framed := site.Page("<script>" + never + "</script>")
	const addFrame = "f = document.createElement('iframe'); f.src = %q; document.body.append(f)"
	for name, c := range map[string]struct{ start, end string }{
		"unread body":                {unread("no-cache", 10), ""},
		"unread unstored body":       {unread("no-store", 10), ""},
		"unread large unstored body": {unread("no-store", 8<<20), ""},
		"unread large body":          {unread("no-cache", 8<<20), ""},
		"beacon":                     {fmt.Sprintf("navigator.sendBeacon(%q, 'x')", file("slow", "text/plain", "ok")), ""},
		"download":                   {fmt.Sprintf("location = %q", file("slow.zip", "application/zip", "PK")), ""},
		"service worker":             {fmt.Sprintf("navigator.serviceWorker.register(%q).then((r) => r.unregister()).then(() => fetch('/slow')).then(() => 0)", file("sw.js", "text/javascript", "")), ""},
		"worker":                     {fmt.Sprintf("void new Worker(%q)", file("slow.js", "text/javascript", "")), ""},
		"shared worker":              {fmt.Sprintf("void new SharedWorker(%q)", file("slow.js", "text/javascript", "")), ""},
		"ended worker":               {fmt.Sprintf("w = new Worker(%q); 0", file("w.js", "text/javascript", never)), "w.terminate()"},
		"same-site navigation":       {never, fmt.Sprintf("location = %q", site.Page(""))},
		"cross-site navigation":      {never, fmt.Sprintf("location = %q", site.CrossSite(site.Page("")))},
		"kept alive":                 {strings.Replace(never, ")", ", {keepalive: true})", 1), "location.reload()"},
		"frame left behind":          {fmt.Sprintf(addFrame, framed), fmt.Sprintf("location = %q", site.CrossSite(site.Page("")))},
		"removed frame":              {fmt.Sprintf(addFrame, framed), "f.remove()"},
		"removed foreign frame":      {fmt.Sprintf(addFrame, site.CrossSite(framed)), "f.remove()"},
		"frame that moves":           {fmt.Sprintf(addFrame, framed), fmt.Sprintf("f.src = %q", site.CrossSite(site.Page("")))},
		"frame never loaded":         {fmt.Sprintf(addFrame, hang("slow", "", "")), "f.remove()"},
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, "")
			tab.Eval(c.start, nil)
			tab.find("slow", func(r netcap.Request) bool { return r.Pending || c.end == "" })
			tab.Eval(c.end, nil)
			tab.until("no request in flight", func() bool { return len(tab.log.Pending()) == 0 })
		})
	}
}
