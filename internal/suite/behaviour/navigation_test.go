package behaviour

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func to(url string) map[string]string { return map[string]string{"url": url} }

func replying(h *testhost.Host, status int, body string, header ...string) string {
	return handle(h, func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func dropping(h *testhost.Host) string {
	return handle(h, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
}

func TestNavigateReportsWhatCame(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, "start")
		tab.Post("navigate", `{"back":true}`).Is(422, "0 pages back")
		tab.Post("navigate", to(dropping(h))).Is(502, `"navigation_failed"`, "ERR_EMPTY_RESPONSE")
		tab.Post("navigate", to(replying(h, 404, "<title>Lost</title>", "Content-Type", "text/html"))).OK(`"status":404`, `"title":"Lost"`)
		empty := replying(h, 503, "")
		tab.Post("navigate", to(empty)).OK(`"status":503`, empty)
		end := crossSite(h, "<title>End</title>")
		tab.Post("navigate", to(replying(h, 302, "", "Location", sameSite(h, `<script>location.replace("`+end+`")</script>`)))).OK(end, `"status":200`)
		tab.Post("navigate", to(replying(h, 204, ""))).Is(502, "gave no page")
		for _, bad := range []string{"example.com", "javascript:say(1)", "http://", " javascript:say(1)"} {
			tab.Post("navigate", to(bad)).Is(400)
		}
		tab.Shows("[document.title, log]", `["End",[]]`)
		lost := dropping(h)
		h.Do(t, "POST", "/tabs", to(lost)).Is(502)
		h.Do(t, "GET", "/tabs", nil).OK().Lacks(lost + `"`)
	})
}

func TestNavigateReturnsFromAPageThatStaysLoading(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		picture, _, _ := held(h, "image/png", "")
		tab := page(t, h, `<img src="`+picture+`"><button onclick="say('hit')">Go</button>`)
		tab.Post("click", `{"name":"Go"}`).OK().Lacks("busy")
		tab.Shows("[document.readyState, log]", `["interactive",["hit"]]`)
		tab.Post("navigate", map[string]any{"url": picture + "?page", "timeout_ms": 1500}).Is(504, "still loading")
		tab.Post("navigate", to(sameSite(h, "<title>Free</title>"))).OK("Free")
	})
}

func TestHistory(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		first := sameSite(h, `<a href="`+crossSite(h, "<title>Second</title>")+`">On</a><button onclick="history.pushState(0, '', '?pushed')">Push</button>
<iframe src="`+crossSite(h, `<button onclick="say('frame')">Inner</button>`)+`"></iframe>`)
		tab := h.Open(t, first)
		run(tab, "window.same = true")
		for range 2 {
			tab.Post("navigate", to(first+"#part")).OK("#part")
		}
		tab.Post("click", `{"name":"Push"}`).OK("?pushed").Lacks("status")
		tab.Post("navigate", `{"back":true}`).OK("#part")
		tab.Shows("window.same", "true")
		tab.Post("click", `{"name":"On"}`).OK(`"title":"Second"`, `"status":200`)
		tab.Post("navigate", `{"back":true}`).OK("#part")
		tab.Post("click", `{"name":"Inner"}`).OK()
		tab.Shows("await logged(1)", `["frame"]`)
		tab.Post("navigate", `{"forward":true}`).OK("Second")
	})
}

func TestAnActionAwaitsItsNavigation(t *testing.T) {
	everyWay(t, func(t *testing.T, h *testhost.Host) {
		script, scriptAsked, releaseScript := held(h, "text/javascript", "")
		next, asked, release := held(h, "text/html", `<script src="`+script+`"></script><h1>Thanks</h1>`)
		tab := page(t, h, `<a href="`+dropping(h)+`">Broken</a><form method=post action="`+h.Site.CrossSite(next)+`"><input aria-label=Code name=c></form>`)
		go func() {
			<-asked
			release()
			<-scriptAsked
			releaseScript()
		}()
		tab.Post("type", `{"name":"Code","text":"7","submit":true}`).OK(`"status":200`, `heading \"Thanks\"`, "POST")
		tab.Post("navigate", `{"back":true}`).OK()
		tab.Post("click", `{"name":"Broken"}`).Is(502, "the action was done")
	})
}

func TestANavigationIsAwaitedWithoutChangesToo(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<form><button name=n value=1>Send</button></form><button onclick="location.search = 'n=2'">Go</button>`)
		for range 3 {
			tab.Post("click", `{"name":"Send","changes":false}`).OK("?n=1", `"status":200`)
			tab.Post("click", `{"name":"Go","changes":false}`).OK("?n=2", `"status":200`)
		}
	})
}

func TestALinkInAFrameIsAwaited(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		last := sameSite(h, "<p>back home</p>")
		tab := page(t, h, `<iframe src="`+sameSite(h, `<a href="`+crossSite(h, `<a href="`+last+`">Return</a>`)+`">Leave</a>`)+`"></iframe>`)
		tab.Post("click", `{"name":"Leave"}`).OK(`link \"Return\"`).Lacks(`"url"`)
		tab.Post("click", `{"name":"Return"}`).OK("back home")
	})
}

func TestDownloadsAndEmptyRepliesLeaveThePage(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		file := replying(h, 200, "a,b", "Content-Disposition", "attachment; filename=rows.csv")
		tab := page(t, h, `<a href="`+replying(h, 204, "")+`">Ping</a><a href="`+file+`">Export</a><a target=_blank href="`+file+`?tab">Aside</a>`)
		run(tab, "window.same = true")
		tab.Post("click", `{"name":"Ping"}`).OK(`"changes":[]`)
		for _, reply := range []testhost.Reply{tab.Post("click", `{"name":"Export"}`), tab.Post("navigate", to(file)), tab.Post("click", `{"name":"Aside"}`).Lacks("new_tab")} {
			var result struct{ Download struct{ Path string } }
			reply.Decode(&result)
			if saved, err := os.ReadFile(result.Download.Path); string(saved) != "a,b" {
				t.Errorf("%s: the file holds %q: %v", reply.Body, saved, err)
			}
		}
		tab.Shows("window.same", "true")
	})
}

// The browser ends an extension's debugger session at such a link.
func TestRefsOutliveALinkToAnotherProgram(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<a href="espai-test:nothing" onclick="say('link')">Write</a><button>Stay</button>`)
		stay := on(t, tab, "Stay")
		tab.Post("click", `{"name":"Write"}`).OK()
		tab.Shows("log", `["link"]`)
		tab.Post("scroll", stay).OK()
	})
}

func TestDialogsAreNeverAnsweredUnasked(t *testing.T) {
	everyWay(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<button onclick="out.textContent = confirm('Sure?') + prompt('Name?', 'Bo')">Ask</button><p id=out></p>`)
		tab.Post("dialog", `{"accept":true}`).Is(422, "no dialog")
		tab.Post("click", `{"name":"Ask"}`).OK(`"dialog":{"type":"confirm","message":"Sure?"}`)
		for _, read := range []string{"snapshot", "screenshot", "title"} {
			tab.Get(read).Is(409, `"dialog_open"`, "Sure?")
		}
		tab.Post("click", `{"name":"Ask"}`).Is(409, `"dialog_open"`)
		tab.Get("").OK("Sure?")
		tab.Get("network").OK()
		tab.Post("dialog", `{"accept":false}`).OK(`"type":"prompt"`)
		wantChanges(t, tab.Post("dialog", `{"accept":true,"text":"Al"}`), `+ text "falseAl"`)

		tab.Post("eval", `{"js":"say(confirm('From code'))"}`).OK("From code")
		tab.Post("dialog", `{"accept":true}`).OK()
		tab.Shows("log", `[true]`)
		tab.Post("navigate", to(sameSite(h, `<script>alert("Loading")</script><p>Loaded</p>`))).OK(`"message":"Loading"`)
		tab.Post("dialog", `{"accept":true}`).OK()
		tab.Post("wait", `{"text":"Loaded"}`).OK()
	})
}

func TestAPageThatAsksBeforeItIsLeft(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		const guarded = `<button onclick="onbeforeunload = (e) => e.preventDefault()">Edit</button>`
		next := sameSite(h, "<title>Next</title>"+guarded)
		tab := page(t, h, "<title>Draft</title>"+guarded)
		tab.Post("click", `{"name":"Edit"}`).OK()
		tab.Post("navigate", to(next)).OK("beforeunload")
		tab.Post("dialog", `{"accept":false}`).OK()
		h.Do(t, "DELETE", tab.Path(""), nil).Is(409, `"dialog_open"`)
		tab.Post("dialog", `{"accept":false}`).OK()
		tab.Get("title").OK("Draft")
		tab.Post("navigate", to(next)).OK("beforeunload")
		tab.Post("dialog", `{"accept":true}`).OK(`"title":"Next"`)
		tab.Post("click", `{"name":"Edit"}`).OK()
		h.Do(t, "DELETE", tab.Path("")+"?force=1", nil).OK()
		tab.Get("title").Is(410)
	})
}

func TestPopups(t *testing.T) {
	everyWay(t, func(t *testing.T, h *testhost.Host) {
		child := crossSite(h, `<button onclick="opener.postMessage({said: 'allowed'}, '*'); window.close()">Allow</button>`)
		tab := page(t, h, `<button onclick="window.open('`+child+`')">Connect</button>`)
		var result struct {
			NewTab int `json:"new_tab"`
		}
		tab.Post("click", `{"name":"Connect"}`).Decode(&result)
		popup := fmt.Sprint("/tabs/", result.NewTab)
		h.Do(t, "POST", popup+"/click", `{"name":"Allow"}`).OK(`"closed":true`)
		tab.Shows("await logged(1)", `["allowed"]`)
		h.Do(t, "GET", popup, nil).Is(410)
		h.Do(t, "GET", "/events", nil).OK(fmt.Sprintf(`"type":"opened","tab":%d`, result.NewTab), fmt.Sprintf(`"type":"closed","tab":%d`, result.NewTab))
	})
}

func TestWait(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		last := sameSite(h, `<p id=p>Loading</p><script>setTimeout(() => p.innerHTML = "All <b>done</b>", 100)</script>`)
		tab := page(t, h, `<p class=note hidden>All done</p><p>Loading</p><input value="All done">`)
		for _, condition := range []string{`"text":"All done"`, `"sel":".note"`, `"gone":"Loading"`, `"gone":"p"`, `"url":"elsewhere"`, `"js":"window.no.such"`} {
			tab.Post("wait", "{"+condition+","+briefly+"}").Is(504, `"timeout"`)
		}
		tab.Post("wait", `{"js":"if ("}`).Is(422, "does not parse")
		tab.Post("wait", `{}`).Is(400)
		run(tab, `setTimeout(() => location.href = "`+crossSite(h, `<script>setTimeout(() => location.href = "`+last+`", 50)</script>`)+`", 50)`)
		tab.Post("wait", `{"text":"all done"}`).OK(last)
		tab.Post("wait", `{"gone":"Loading","js":"const ok = p.firstChild; return ok"}`).OK()
	})
}

func TestNetworkIdle(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		stream := handle(h, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "data: tick\n\n")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		})
		slow, _, release := held(h, "text/plain", "late")
		tab := page(t, h, `<script>new EventSource("`+stream+`"); fetch("`+slow+`").then((r) => r.text()).then(say)</script>`)
		tab.Post("wait", `{"network_idle":true,"timeout_ms":800}`).Is(504, slow)
		release()
		tab.Post("wait", `{"network_idle":true}`).OK()
		tab.Shows("log", `["late"]`)
	})
}
