package recovery

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestTabsThatStopAnswering(t *testing.T) {
	each(t, map[string]func(*testing.T, world){
		"dialog after attach":       dialogAfterAttach,
		"dialog on leaving":         dialogOnLeaving,
		"crash during a call":       crashDuringCall,
		"crash before attach":       crashBeforeAttach,
		"discarded":                 discarded,
		"browser page":              browserPage,
		"loop in the caller's code": loopInEval,
		"loop in the page":          loopInPage,
		"loop before attach":        loopBeforeAttach,
		"loop, closed by force":     loopClosedByForce,
		"busy for a while":          busyForAWhile,
		"closed during a call":      closedDuringCall,
	})
}

func dialogAfterAttach(t *testing.T, w world) {
	tab := w.Page(t, counter+`<button onclick="window.answer = confirm('Sure?')">Ask</button>`)
	waiting := hang(t, w.Client, w.Site, tab)
	tab.Post("click", args{"name": "Ask"}).OK(`"dialog":{"type":"confirm","message":"Sure?"}`)
	waiting.gives(t, "200", "Sure?")
	for _, refused := range []testhost.Reply{tab.Get("snapshot"), tab.Get("screenshot"), tab.Post("click", add), tab.Post("reload", nil)} {
		refused.Is(http.StatusConflict, "dialog_open", "answer it with dialog")
	}
	w.othersWork(t)
	tab.Post("dialog", args{"accept": true}).OK()
	tab.Shows("[answer, output.value]", `[true, "0"]`)
}

func dialogOnLeaving(t *testing.T, w world) {
	tab := w.Page(t, counter+`<script>onbeforeunload = (e) => e.preventDefault()</script>`)
	works(tab)
	w.Do(t, http.MethodDelete, tab.Path(""), nil).Is(http.StatusConflict, "dialog_open", "force=1")
	w.othersWork(t)
	w.Do(t, http.MethodDelete, tab.Path("")+"?force=1", nil).OK()
	tab.Get("title").Is(http.StatusGone)
}

// The browser shows a dialog with no debugger on it only in the tab in front.
func TestDialogBeforeAttach(t *testing.T) {
	w := newWorld(t, testbrowser.Options{Headed: true})
	released, asking := newCue(w.Site), newCue(w.Site)
	asking.pass()
	url := w.Site.Page(counter + fmt.Sprintf(`<script>%s.then(() => { %s; window.answer = confirm("Sure?") })</script>`, released.fetch(), asking.block()))
	tab := w.Open(t, url)
	tab.Post("activate", nil).OK()
	tab.Post("release", nil).OK()
	released.pass()
	asking.await(t)
	w.othersWork(t)

	tab.Get("snapshot?timeout_ms=1000").Is(http.StatusGatewayTimeout, "nothing was done", "#fragment")
	w.othersWork(t)
	tab.Post("navigate", args{"url": url + "#on"}).OK()
	tab.Shows("answer", "false")
	works(tab)
}

// crash ends a tab's process from outside the extension.
func crash(t *testing.T, w world, url string) {
	t.Helper()
	ctx, outside := testbrowser.Context(t), w.Chrome.CDP
	var listed struct {
		Infos []struct {
			ID  string `json:"targetId"`
			URL string `json:"url"`
		} `json:"targetInfos"`
	}
	must.Do(t, outside.Call(ctx, "Target.getTargets", nil, &listed))
	for _, info := range listed.Infos {
		if info.URL != url {
			continue
		}
		var attached struct {
			ID string `json:"sessionId"`
		}
		must.Do(t, outside.Call(ctx, "Target.attachToTarget", protocol.Params{"targetId": info.ID, "flatten": true}, &attached))
		go func() { _ = outside.CallIn(ctx, attached.ID, "Page.crash", nil, nil) }() // it is never answered
		return
	}
	t.Fatalf("no tab shows %s", url)
}

func crashDuringCall(t *testing.T, w world) {
	url := w.Site.Page(counter)
	tab := w.Open(t, url)
	waiting := hang(t, w.Client, w.Site, tab)
	crash(t, w, url)
	waiting.gives(t, "502", "tab_crashed", "reload")
	tab.Post("forward", nil).Is(http.StatusUnprocessableEntity) // no cure, so the tab stays as it is
	tab.Post("click", add).Is(http.StatusBadGateway, "tab_crashed", "reload")
	tab.Get("").OK(`"crashed":true`)
	w.othersWork(t)
	tab.Post("navigate", args{"reload": true}).OK(`"status":200`)
	works(tab)
}

func crashBeforeAttach(t *testing.T, w world) {
	url := w.Site.Page(counter)
	tab := w.Open(t, url)
	waiting := hang(t, w.Client, w.Site, tab)
	crash(t, w, url)
	waiting.gives(t, "tab_crashed")
	tab.Post("release", nil).OK()
	tab.Get("snapshot").Is(http.StatusBadGateway, "tab_crashed", "reload")
	tab.Post("release", nil).OK()
	tab.Post("navigate", args{"reload": true}).OK(`"status":200`)
	works(tab)
}

func discarded(t *testing.T, w world) {
	const notice = "espai loaded the tab again, since the browser had discarded it"
	for _, attached := range []bool{false, true} {
		tab := w.Page(t, counter)
		works(tab)
		if !attached {
			tab.Post("release", nil).OK()
		}
		w.asUser(t, "discard", tab, "")
		awaitListed(t, w.Client, tab, `"discarded":true`)
		w.othersWork(t)
		if attached {
			tab.Get("snapshot").OK(`button "Add"`, notice)
		} else {
			tab.Post("click", add).OK(`"notice":"` + notice)
		}
		tab.Post("click", add).OK().Lacks("notice")
		tab.Shows("innerWidth > 500", "true")
	}
}

func TestPictureOfADiscardedTab(t *testing.T) {
	w := newWorld(t, testbrowser.Options{})
	tab := w.Page(t, counter)
	w.asUser(t, "discard", tab, "")
	awaitListed(t, w.Client, tab, `"discarded":true`)
	tab.Get("screenshot").Is(http.StatusConflict, "not_actionable", "activate")
	tab.Post("activate", nil).OK()
	tab.Get("screenshot").OK("PNG")
}

func browserPage(t *testing.T, w world) {
	tab := w.Page(t, counter)
	waiting := hang(t, w.Client, w.Site, tab)
	w.asUser(t, "update", tab, "{url: 'chrome://version/'}")
	if got := <-waiting; got[0] != '4' {
		t.Errorf("the call in progress gave %s", got)
	}
	awaitListed(t, w.Client, tab, "chrome://version/")
	tab.Get("snapshot").Is(http.StatusConflict, "restricted_page", "navigate tab")
	w.othersWork(t)
	tab.Post("navigate", args{"url": w.Site.Page(counter)}).OK(`"status":200`)
	works(tab)
}

func loopInEval(t *testing.T, w world) {
	tab := w.Page(t, counter)
	works(tab)
	tab.Post("eval", args{"js": "for (;;);", "timeout_ms": 500}).Is(http.StatusGatewayTimeout, "timeout_ms")
	works(tab)
}

// stick makes a page loop for ever, and waits until espai has found that out.
func stick(t *testing.T, w world) *testhost.Tab {
	t.Helper()
	looping := newCue(w.Site)
	looping.pass()
	tab := w.Page(t, counter+fmt.Sprintf(`<button onclick="%s; for (;;);">Loop</button>`, looping.block()))
	clicked := begin(testbrowser.Context(t), w.URL+tab.Path("click"), `{"name":"Loop"}`)
	looping.await(t)
	tab.Get("title?timeout_ms=1200").Is(http.StatusGatewayTimeout, "another site", "force=1")
	t.Cleanup(func() { <-clicked })
	return tab
}

func loopInPage(t *testing.T, w world) {
	tab := w.Page(t, counter+`<script>onhashchange = () => { for (;;); }</script>`)
	tab.Post("eval", args{"js": "location.hash = 'loop'; await new Promise(() => {})", "timeout_ms": 1500}).Is(http.StatusGatewayTimeout)
	w.othersWork(t)
	// Only a call that is told before its deadline knows that nothing was done.
	for _, refused := range []testhost.Reply{tab.Get("snapshot"), tab.Post("click", add), tab.Post("eval", args{"js": ""})} {
		refused.Is(http.StatusGatewayTimeout, "nothing was done", "navigating to another site")
	}
	tab.Post("navigate", args{"url": w.Site.CrossSite(w.Site.Page(counter))}).OK(`"status":200`)
	works(tab)
}

func loopClosedByForce(t *testing.T, w world) {
	tab := stick(t, w)
	w.Do(t, http.MethodDelete, tab.Path("")+"?force=1", nil).OK()
	tab.Get("title").Is(http.StatusGone)
}

func busyForAWhile(t *testing.T, w world) {
	busy := newCue(w.Site)
	tab := w.Page(t, counter)
	tab.Post("eval", args{"js": "setTimeout(() => " + busy.block() + ")"}).OK()
	busy.await(t)
	tab.Get("title?timeout_ms=1200").Is(http.StatusGatewayTimeout, "raise timeout_ms")
	tab.Post("wait", args{"for": "download", "timeout_ms": 100}).Is(http.StatusGatewayTimeout, "no download")
	tab.Post("click", args{"name": "Add", "timeout_ms": 1}).Is(http.StatusGatewayTimeout, "nothing was done")
	patient := begin(testbrowser.Context(t), w.URL+tab.Path("click"), `{"name":"Add","timeout_ms":50000}`)
	busy.pass()
	patient.gives(t, "200")
	tab.Shows("output.value", `"1"`)
}

func closedDuringCall(t *testing.T, w world) {
	tab := w.Page(t, counter)
	searching := begin(testbrowser.Context(t), w.URL+tab.Path("click"), `{"name":"Absent","timeout_ms":50000}`)
	waiting := hang(t, w.Client, w.Site, tab)
	w.asUser(t, "remove", tab, "")
	waiting.gives(t, "410", "GET /tabs")
	searching.gives(t, "410", "GET /tabs")
	w.Do(t, http.MethodGet, "/tabs", nil).OK().Lacks(fmt.Sprintf(`"id":%d,`, tab.ID))
	w.othersWork(t)
}

func TestMinimisedWindow(t *testing.T) {
	w := newWorld(t, testbrowser.Options{Headed: true, Managed: true})
	state := func(window string) (state string) {
		must.Do(t, w.Chrome.InWorker(testbrowser.Context(t), "chrome.windows.getAll().then(([w]) => "+window+").then((w) => w.state)", &state))
		return state
	}
	state("chrome.windows.update(w.id, {state: 'minimized'})")
	must.Do(t, installed.Until(testbrowser.Context(t), "the window to be minimised", func() bool { return state("w") == "minimized" }))
	w.othersWork(t)
	tab := w.Page(t, counter+`<input aria-label=Name>`)
	works(tab)
	tab.Post("type", args{"name": "Name", "text": "unseen"}).OK(`"value":"unseen"`)
	tab.Get("screenshot").OK("PNG")
	if after := state("w"); after != "minimized" {
		t.Errorf("the window is %s", after)
	}
}

// The old page never hears that espai wants its events, and the new one hears it only once it is there.
func loopBeforeAttach(t *testing.T, w world) {
	released, looping := newCue(w.Site), newCue(w.Site)
	looping.pass()
	tab := w.Page(t, fmt.Sprintf(`<script>%s.then(() => { %s; for (;;); })</script>`, released.fetch(), looping.block()))
	tab.Post("release", nil).OK()
	released.pass()
	looping.await(t)
	tab.Post("navigate", args{"url": w.Site.CrossSite(w.Site.Page(counter))}).OK(`"status":200`, `"title":"counter"`)
	works(tab)
}
