package endtoend

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestTheMainJob(t *testing.T) {
	t.Parallel()
	h, api := start(t, testbrowser.Options{})
	if h.Origin != extension.Origin(extension.ID) {
		t.Errorf("the entry's origin is %q", h.Origin)
	}
	api.Do(t, "GET", "/health", nil).OK(`"espai":true`, fmt.Sprintf(`"pid":%d`, h.PID))
	output(t, h.Home, []string{"../../../examples/curl/chores.sh"}, `listitem \"walk the dog\"`, "checked", `- [`, `status \"0 left\"`)

	espai := filepath.Join(string(h.Home), "espai", "espai")
	page := testbrowser.NewSite(t).Page(`<title>Café</title><input aria-label=Note><button onclick="window.open('about:blank'); this.textContent = 'Sent'">Send</button>`)
	output(t, h.Home, []string{espai, "open", page}, "tab ", `[1] textbox "Note"`)
	output(t, h.Home, []string{espai, "fill", "1", `Zoë's "€"`})
	output(t, h.Home, []string{espai, "click", "Send"}, `button "Sent"`, "new_tab: ")
	output(t, h.Home, []string{espai, "get", "value", "Note"}, `Zoë's "€"`) // still in the tab that it opened

	h.Chrome.Close()
	must.Do(t, installed.Until(testbrowser.Context(t), "the host to exit and leave the registry", func() bool {
		listed, _ := os.ReadFile(string(h.Home.Registry()))
		conn, err := net.Dial("tcp", strings.TrimPrefix(h.URL(), "http://"))
		if err == nil {
			conn.Close()
		}
		return err != nil && strings.HasPrefix(string(listed), "#") && !strings.Contains(string(listed), "\n[[instances]]")
	}))
	output(t, h.Home, []string{program, "uninstall"})
	if _, err := os.Stat(testbrowser.ExtensionDir(string(h.Home))); err == nil {
		t.Error("uninstall left the extension")
	}
}

func TestAPageCannotReachTheHost(t *testing.T) {
	t.Parallel()
	_, api := start(t, testbrowser.Options{})
	site := testbrowser.NewSite(t)
	victim := api.Open(t, site.Page(`<title>Victim</title>`))
	attacker := api.Open(t, site.Page(fmt.Sprintf(`<body><script>
const host = %q, tab = host + %q, body = '{"js":"document.title = 1 //=","x":""}';
const ended = (el, src) => new Promise((done) => { el.onload = el.onerror = done; if (src) el.src = src; document.body.append(el) });
const read = (promise) => promise.then((r) => r.type === "opaque" ? "" : r.text(), () => "");
window.tried = (async () => {
  await ended(new Image(), tab + "/title");
  await ended(document.createElement("script"), host + "/tabs");
  await ended(document.createElement("iframe"), tab + "/snapshot");
  const sink = Object.assign(document.createElement("iframe"), {name: "sink"});
  await ended(sink);
  const form = Object.assign(document.createElement("form"), {method: "post", enctype: "text/plain", target: "sink", action: tab + "/eval?js=document.title=1"});
  document.body.append(form);
  await new Promise((done) => { sink.onload = done; form.submit() });
  const socket = await new Promise((done) => { const ws = new WebSocket(host.replace("http", "ws") + "/cdp"); ws.onopen = () => done("open"); ws.onerror = () => done("") });
  return [socket, ...await Promise.all([
    fetch(host + "/tabs"), fetch(host + "/health"), fetch(host + "/tabs", {headers: {"X-Espai": "1"}}), fetch(tab, {method: "DELETE"}),
    fetch(tab + "/eval", {method: "POST", mode: "no-cors", body}),
    fetch(host + "/tabs", {method: "POST", mode: "no-cors", referrerPolicy: "no-referrer", headers: {"X-Espai": "1", "Content-Type": "application/json"}, body: "{}"}),
  ].map(read))].join("");
})()</script>`, api.URL, victim.Path(""))))
	attacker.Shows("await tried", `""`)
	victim.Get("title").OK(`"Victim"`)
	var tabs []any
	if api.Do(t, "GET", "/tabs", nil).Decode(&tabs); len(tabs) != 3 {
		t.Errorf("the tabs are %v", tabs)
	}
	// The requests did arrive: it was the host that refused them.
	var sent struct {
		Items []struct {
			URL    string
			Status int
		}
	}
	attacker.Get("network?filter=" + api.URL + "/tabs").OK(`"status":403`).Decode(&sent)
	for _, request := range sent.Items {
		if request.Status != 0 && request.Status != http.StatusForbidden {
			t.Errorf("%s got %d", request.URL, request.Status)
		}
	}
}

func TestWeAreAGuest(t *testing.T) {
	t.Parallel()
	h, api := start(t, testbrowser.Options{Headed: true})
	ctx, site := testbrowser.Context(t), testbrowser.NewSite(t)
	inFront := func() (url string) {
		must.Do(t, h.Chrome.InWorker(ctx, `chrome.tabs.query({active: true}).then(([tab]) => tab.url)`, &url))
		return url
	}
	tab := api.Open(t, site.Page(`<a target=_blank href="`+site.Page("popup")+`">More</a><button onclick="this.textContent++">0</button>`))
	tab.Post("click", `{"name":"More"}`).OK("new_tab")
	tab.Post("click", `{"name":"0"}`).OK(`button \"1\"`)
	if url := inFront(); url != "about:blank" {
		t.Errorf("the user's tab lost the front to %s", url)
	}

	must.Do(t, h.Chrome.PressCancel(ctx))
	must.Do(t, installed.Until(ctx, "the host to hear of it", func() bool { return strings.Contains(api.Do(t, "GET", "/health", nil).Body, `"paused":true`) }))
	tab.Post("click", `{"name":"1"}`).Is(423, `"paused"`)
	tab.Get("snapshot").Is(423)
	api.Do(t, "POST", "/tabs", "{}").Is(423)
	must.Do(t, h.Chrome.PressIcon(ctx))
	must.Do(t, installed.Until(ctx, "the host to hear of it", func() bool { return tab.Get("title").Status == http.StatusOK }))
	tab.Post("click", `{"name":"1"}`).OK(`button \"2\"`)
}

func TestBadInputHasNoEffect(t *testing.T) {
	t.Parallel()
	_, api := start(t, testbrowser.Options{})
	tab := api.Open(t, testbrowser.NewSite(t).Page(`<script>var n = 0</script><body onclick="n++" onkeydown="n++"><button>Go</button>`))
	for body, want := range map[string]string{
		`{"name":"Go"`: "not valid JSON", `["Go"]`: "JSON object", `{}`: "no target", `{"ref":0}`: "at least 1",
		`{"name":"Go","clickz":2}`: `nearest is \"clicks\"`, `{"name":"Go","clicks":"2"}`: "integer", `{"name":"Go","ref":1}`: "whole target",
		`{"name":"Go","button":"thumb"}`: "one of", `{"name":"Go","modifiers":["Shfit"]}`: "Shift", `{"name":"Go","timeout_ms":-1}`: "at least",
	} {
		tab.Post("click", body).Is(400, `"bad_request"`, want)
	}
	tab.Get("snapshot?maxx=1").Is(400, `nearest is \"max\"`)
	tab.Get("click").Is(405, "POST")
	for _, reply := range []testhost.Reply{tab.Get("snapshott"), api.Do(t, "GET", "/tabs/x/text", nil), api.Do(t, "GET", "/tabs//text", nil)} {
		reply.Is(404, "Not found: ", "# espai", "`POST …/click")
	}
	api.Do(t, "GET", "/tabs/7/text", nil).Is(410)
	tab.Shows("n", "0")
}
