package recovery

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// tracker keeps the keys and buttons that the page believes to be down.
const tracker = counter + `<textarea aria-label=Notes></textarea><p id=from>From</p><p id=to>To</p><script>
	const down = new Set();
	addEventListener("keydown", (e) => down.add(e.code));
	addEventListener("keyup", (e) => down.delete(e.code));
	addEventListener("mousedown", (e) => down.add(e.button));
	addEventListener("mouseup", (e) => down.delete(e.button));
	addEventListener("click", (e) => window.shifted = e.shiftKey);
</script>`

func TestNothingStaysDown(t *testing.T) {
	each(t, map[string]func(*testing.T, world){
		"a client leaves while typing":   leaves("keydown", "type", `{"name":"Notes","text":"`+strings.Repeat("Ab", 2000)+`"}`),
		"a client leaves during a chord": leaves("keydown", "key", `{"key":"Control+Shift+y"}`),
		"a client leaves during a click": leaves("mousedown", "click", `{"name":"Add"}`),
		"a client leaves during a drag":  leaves("mousedown", "drag", `{"sel":"#from","to":{"sel":"#to"}}`),
		"at release":                     heldAtRelease,
		"after a detach":                 heldAtDetach,
	})
}

// leaves hangs up while the page handles an action's first event.
func leaves(event, action, body string) func(*testing.T, world) {
	return func(t *testing.T, w world) {
		pressed := newCue(w.Site)
		tab := w.Page(t, tracker+fmt.Sprintf(`<script>addEventListener(%q, () => %s, {once: true})</script>`, event, pressed.block()))
		ctx, hangUp := context.WithCancel(t.Context())
		call := begin(ctx, w.URL+tab.Path(action), body)
		pressed.await(t)
		hangUp()
		call.gives(t, "no reply")
		w.othersWork(t)
		pressed.pass()
		tab.Post("hover", add).OK() // it waits its turn, and presses nothing
		tab.Shows("[...down]", "[]")
		tab.Shows(`document.querySelector("textarea").value.length < 4000`, "true")
		works(tab)
	}
}

func holdDown(t *testing.T, w world) *testhost.Tab {
	t.Helper()
	tab := w.Page(t, tracker)
	tab.Post("key_down", args{"key": "Shift"}).OK()
	tab.Post("key_down", args{"key": "ArrowUp"}).OK()
	tab.Post("hover", add).OK()
	tab.Post("mouse_down", nil).OK()
	tab.Shows("[...down]", `["ShiftLeft", "ArrowUp", 0]`)
	return tab
}

func heldAtRelease(t *testing.T, w world) {
	tab := holdDown(t, w)
	tab.Post("release", nil).OK()
	tab.Shows("[[...down], output.value]", `[[], "0"]`)
	works(tab)
	tab.Shows("shifted", "false")
}

func heldAtDetach(t *testing.T, w world) {
	tab := holdDown(t, w)
	tab.Post("eval", args{"js": showMenu + "; await new Promise(() => {})"}).Is(http.StatusGone)
	works(tab)
	tab.Shows("shifted", "false")
}

func TestLimits(t *testing.T) {
	each(t, map[string]func(*testing.T, world){
		"messages over 1 MiB":  overOneMiB,
		"the queue of actions": fullQueue,
		"arguments":            argumentsPastLimits,
		"standing settings":    settingsPastLimits,
		"buffers":              buffersKeepTheLatest,
	})
}

func overOneMiB(t *testing.T, w world) {
	tab := w.Page(t, counter)
	text := strings.Repeat(`é"\😀`, 400_000)
	var echoed struct{ Value string }
	tab.Post("eval", args{"js": "return String.raw`" + text + "`"}).Decode(&echoed)
	if echoed.Value != text {
		t.Errorf("%d bytes came back as %d others", len(text), len(echoed.Value))
	}
}

// It has a browser to itself, since the extension relays nothing else while it holds so much.
func TestMessagesOver64MiB(t *testing.T) {
	w := newWorld(t, testbrowser.Options{})
	tab := w.Page(t, counter)
	tab.Post("eval", args{"js": `window.large = "x".repeat(65 << 20); return large`, "timeout_ms": 55_000}).Is(http.StatusRequestEntityTooLarge, "ask for less")
	w.othersWork(t)
	tab.Shows("large.slice(0, 3)", `"xxx"`)
}

func fullQueue(t *testing.T, w world) {
	tab := w.Page(t, counter)
	ctx, hangUp := context.WithCancel(testbrowser.Context(t))
	defer hangUp()
	first := make(pending, browser.MaxQueued+1)
	for range cap(first) {
		go func() { first <- <-begin(ctx, w.URL+tab.Path("click"), `{"name":"Absent","timeout_ms":50000}`) }()
	}
	first.gives(t, "413", "100 actions waiting", "nothing was done")
	tab.Get("title").OK("counter")
	w.othersWork(t)
	hangUp()
	for range browser.MaxQueued {
		first.gives(t, "no reply")
	}
	w.othersWork(t)
	works(tab)
}

func argumentsPastLimits(t *testing.T, w world) {
	tab := w.Page(t, tracker+`<div style="width:20000px;height:20000px"></div>`)
	const tooLarge, bad = http.StatusRequestEntityTooLarge, http.StatusBadRequest
	tab.Post("fill", args{"name": "Notes", "text": strings.Repeat("x", 16<<20)}).Is(tooLarge, "16 MiB")
	tab.Post("fill", strings.Repeat("[", 101)).Is(tooLarge, "100 deep")
	step := fmt.Sprintf(`{"tab_id":%d,"command":"click","args":{"name":"Add"}}`, tab.ID)
	w.Do(t, http.MethodPost, "/batch", "["+strings.Repeat(step+",", 100)+step+"]").Is(tooLarge, "100 steps")
	tab.Post("type", args{"name": "Notes", "text": strings.Repeat("x", browser.MaxTyped+1)}).Is(tooLarge, "20000 bytes")
	tab.Post("click", args{"name": "Add", "clicks": 101}).Is(bad, "100")
	tab.Post("click", args{"name": "Add", "timeout_ms": 3_600_001}).Is(bad, "timeout_ms")
	tab.Post("collect", args{"sel": "p", "max": browser.MaxCollected + 1}).Is(bad, "10000")
	tab.Get("screenshot?full=1").Is(tooLarge, "use fit")
	tab.Shows(`[output.value, document.querySelector("textarea").value]`, `["0", ""]`)
}

func settingsPastLimits(t *testing.T, w world) {
	tab := w.Page(t, counter)
	const tooLarge = http.StatusRequestEntityTooLarge
	tab.Post("init_script", args{"js": strings.Repeat(" ", browser.MaxInitScriptBytes) + "0"}).Is(tooLarge, "2 MiB")
	for i := range browser.MaxInitScripts {
		tab.Post("init_script", args{"js": fmt.Sprint(i)}).OK()
	}
	tab.Post("init_script", args{"js": "-1"}).Is(tooLarge, "20 init scripts")
	for i := range 100 {
		tab.Post("mock", args{"url": fmt.Sprint("/mocked/", i), "body": "x"}).OK()
	}
	tab.Post("mock", args{"url": "/more", "body": "x"}).Is(tooLarge, "100 routes")
}

func buffersKeepTheLatest(t *testing.T, w world) {
	tab := w.Page(t, counter)
	tab.Get("console").OK()
	tab.Post("eval", args{"js": `for (let i = 0; i < 1100; i++) { console.log("line", i, "."); await fetch("data:," + i + ".") }`}).OK()
	tab.Get("console?limit=1").OK("line 100 .", `"more":999,"dropped":100`)
	tab.Get("network?limit=1").OK("data:,100.", `"more":999,"dropped"`)
}
