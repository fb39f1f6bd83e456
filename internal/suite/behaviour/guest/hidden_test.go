package guest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

// usersTab opens a tab in the background as the user would.
func usersTab(t *testing.T, url string) *testhost.Tab {
	t.Helper()
	tab := host.Open(t, "about:blank")
	tab.Post("release", nil).OK()
	userGoes(t, tab, url)
	return tab
}

func userGoes(t *testing.T, tab *testhost.Tab, url string) {
	t.Helper()
	inWorker(t, nil, "chrome.tabs.update(%d, {url: %q})", tab.ID, url)
	until(t, "the page", func() (there bool) {
		inWorker(t, &there, "chrome.tabs.get(%d).then(tab => tab.url === %q && tab.status === 'complete')", tab.ID, url)
		return there
	})
}

func TestReadsLeaveAPageHidden(t *testing.T) {
	tab := usersTab(t, site.Page(`<title>Mail</title><button>Unread</button><script>var seen = [];
		for (const type of ["visibilitychange", "focus"]) addEventListener(type, () => seen.push(type), true)</script>`))
	for _, read := range []string{"", "title", "snapshot", "text", "html", "find?q=unread", "network", "console", "cookies", "pdf"} {
		host.Do(t, http.MethodGet, strings.TrimSuffix(tab.Path(read), "/"), nil).OK()
	}
	tab.Post("wait", `{"text":"Unread"}`).OK()
	tab.Post("wait", `{"text":"New mail","timeout_ms":600}`).Is(http.StatusGatewayTimeout)
	tab.Shows("[document.visibilityState, seen]", `["hidden",[]]`)

	tab.Post("click", `{"name":"Unread"}`).OK()
	tab.Shows(`seen.includes("visibilitychange")`, "true")
	until(t, "reads to let the tab sleep", func() bool {
		return strings.Contains(tab.Post("eval", `{"js":"return document.visibilityState"}`).OK().Body, "hidden")
	})
	// Code that needs a frame gets one in a tab that espai works in.
	tab.Post("eval", `{"js":"await new Promise(requestAnimationFrame)"}`).OK()
}

func TestANavigationWakesOnlyATabThatIsNotOnTheScreen(t *testing.T) {
	tab, other := usersTab(t, site.Page("first")), usersTab(t, site.Page("other"))
	show := func(tab *testhost.Tab) { inWorker(t, nil, "chrome.tabs.update(%d, {active: true})", tab.ID) }
	seen := func(state string) func() bool {
		return func() bool {
			return strings.Contains(tab.Post("eval", `{"js":"document.visibilityState"}`).OK().Body, state)
		}
	}
	show(tab)
	until(t, "the tab to show", seen("visible"))
	// The user turns away while it loads.
	leaving := site.HandleFunc("/turning-away", func(w http.ResponseWriter, _ *http.Request) {
		show(other)
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<script>var first = document.visibilityState; document.onvisibilitychange = () => document.body.append("woken")</script><body>`)
	})
	tab.Post("navigate", map[string]string{"url": leaving}).OK()
	tab.Shows("first", `"hidden"`)
	until(t, "the tab to wake", func() bool { return strings.Contains(tab.Get("text").OK().Body, "woken") })

	until(t, "the tab to sleep", seen("hidden"))
	tab.Post("navigate", map[string]string{"url": site.Page(`<script>var first = document.visibilityState</script>`)}).OK()
	tab.Shows("first", `"visible"`)
}

func TestInitScriptsEndWhenTheUserLeavesTheSite(t *testing.T) {
	first, second := site.Page("first"), site.Page("second")
	other := site.CrossSite(site.Page(`<a href="` + second + `">Back</a>`))
	tab := usersTab(t, first)
	add := func() { tab.Post("init_script", `{"js":"window.runs = (window.runs ?? 0) + 1"}`).OK() }
	wantRuns := func(count string) {
		t.Helper()
		tab.Shows("window.runs ?? 0", count)
	}
	add()
	userGoes(t, tab, second)
	wantRuns("1")
	userGoes(t, tab, other)
	wantRuns("0")
	userGoes(t, tab, first)
	wantRuns("0")

	add()
	redirect := site.HandleFunc("/elsewhere", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusFound) })
	tab.Post("navigate", map[string]string{"url": redirect}).OK()
	wantRuns("1")
	tab.Post("click", `{"name":"Back"}`).OK()
	wantRuns("1")
	userGoes(t, tab, other)
	wantRuns("0")
}
