package recovery

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
)

const (
	showMenu = "window.dispatchEvent(new Event('show-menu'))"
	evicted  = "removed another extension's frame"
)

func TestAnotherExtensionsFrame(t *testing.T) {
	each(t, map[string]func(*testing.T, world){
		"before attach":          frameBeforeAttach,
		"during a read":          frameDuringRead,
		"before an action":       frameBeforeAction,
		"during an action":       frameDuringAction,
		"during eval":            frameDuringEval,
		"again and again":        frameAgainAndAgain,
		"that cannot be removed": frameThatStays,
	})
}

func frameBeforeAttach(t *testing.T, w world) {
	released := newCue(w.Site)
	tab := w.Page(t, counter+fmt.Sprintf(`<script>%s.then(() => %s)</script>`, released.fetch(), showMenu))
	tab.Post("release", nil).OK()
	released.pass()
	awaitListed(t, w.Client, tab, "menu shown")
	w.othersWork(t)
	tab.Post("click", add).OK(`"notice":"espai ` + evicted)
	tab.Get("text").OK("1").Lacks(evicted)
}

func frameDuringRead(t *testing.T, w world) {
	tab := w.Page(t, counter+`<script>addEventListener("menu-removed", () => window.removed = true)</script>`)
	tab.Get("snapshot").OK(`[1] button "Add"`)
	condition := fmt.Sprintf("window.asked ||= %s; return window.removed", showMenu)
	tab.Post("wait", args{"js": condition}).OK(evicted)
	tab.Post("click", args{"ref": 1}).OK()
	tab.Shows("output.value", `"1"`)
}

func frameBeforeAction(t *testing.T, w world) {
	// The pointer's arrival brings the menu, and the button is disabled until that has gone again.
	tab := w.Page(t, counter+fmt.Sprintf(`<script>
		const button = document.querySelector("button");
		button.onmouseover = () => {
			button.onmouseover = null;
			button.disabled = true;
			%s;
			addEventListener("menu-removed", () => button.disabled = false);
		}</script>`, showMenu))
	tab.Post("click", args{"name": "Add", "timeout_ms": 30_000}).OK(evicted)
	tab.Shows("output.value", `"1"`)
}

func frameDuringAction(t *testing.T, w world) {
	// A navigation that leads nowhere keeps the click waiting until the menu has come.
	nowhere := newCue(w.Site)
	tab := w.Page(t, fmt.Sprintf(`<button onclick="output.value++; %s; location = '%s'">Add</button><output id=output>0</output>`, showMenu, nowhere.url))
	if reply := tab.Post("click", add); !strings.Contains(reply.Body, "ended the debugger's session") || !strings.Contains(reply.Body, "snapshot") {
		t.Errorf("the reply does not name the cause and the next step: %s", reply.Body)
	}
	nowhere.pass()
	tab.Get("snapshot").OK(`button "Add"`)
	tab.Shows("output.value", `"1"`)
}

func frameDuringEval(t *testing.T, w world) {
	tab := w.Page(t, counter)
	tab.Post("eval", args{"js": "output.value++; " + showMenu + "; await new Promise(() => {})"}).Is(http.StatusGone, "may or may not", "snapshot")
	tab.Get("snapshot").OK(evicted)
	tab.Shows("output.value", `"1"`)
}

// Each read races a frame that is still loading, which the browser minds only at some moments.
func frameAgainAndAgain(t *testing.T, w world) {
	tab := w.Page(t, counter)
	for range 10 {
		// Even this may meet the last round's frame.
		if reply := tab.Post("eval", args{"js": "setTimeout(() => " + showMenu + ")"}); reply.Status != http.StatusGone {
			reply.OK()
		}
		for range 3 {
			tab.Get("snapshot").OK(`[1] button "Add"`)
		}
	}
}

func frameThatStays(t *testing.T, w world) {
	url := w.Site.Page(counter)
	tab := w.Open(t, url)
	begin(testbrowser.Context(t), w.URL+tab.Path("eval"), `{"js":"dispatchEvent(new Event('show-unmarked-menu')); await new Promise(() => {})"}`).gives(t, "410")
	awaitListed(t, w.Client, tab, "menu shown")
	tab.Get("snapshot").Is(http.StatusConflict, "restricted_page", "another extension", "navigate")
	w.othersWork(t)
	tab.Post("navigate", args{"url": url}).OK().Lacks(evicted)
	works(tab)
}
