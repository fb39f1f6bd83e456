package behaviour

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

const todos = `<style>li button{display:none} li:hover button{display:inline}</style>
<input id=box placeholder="What next?"><ul id=list></ul><p id=count></p><script>
const recount = () => count.textContent = list.querySelectorAll(":not(:checked)[type=checkbox]").length + " left";
box.onkeydown = (e) => { if (e.key !== "Enter") return;
  list.insertAdjacentHTML("beforeend", "<li><input type=checkbox><span></span><button class=destroy style='height:1em'></button>");
  list.lastChild.children[1].textContent = box.value; box.value = ""; recount() };
list.onchange = recount;
document.onclick = (e) => { if (e.target.matches("button")) { e.target.parentNode.remove(); recount() } };
document.ondblclick = (e) => e.target.textContent += "!"</script>`

func TestATaskNeedsOneSnapshot(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, todos)
		box := refOf(t, tab.Get("snapshot").Body, "What next?")
		first := tab.Post("type", withRef(box, `"text":"dig"`, `"submit":true`))
		wantChanges(t, first, `+ [] listitem "dig"`, `+ [] checkbox ~"dig" checked=false`, `+ [] button ~"destroy" on-hover`, `+ text "1 left"`)
		second := changesOf(tab.Post("type", withRef(box, `"text":"sow"`, `"submit":true`)))
		wantChanges(t, tab.Post("check", withRef(refOf(t, changesOf(first), "checkbox"))), `~ [] checkbox ~"dig" checked focused`, `~ text "1 left"`)
		tab.Post("click", `{"name":"dig","clicks":2}`).OK(`listitem \"dig!\"`)
		wantChanges(t, tab.Post("click", withRef(refOf(t, second, "destroy"))), `~ text "0 left"`, `- [] listitem "sow" and 2 lines in it`)
		tab.Shows("list.innerText.trim()", `"dig!"`)
	})
}

func TestAnActionWaitsForWhatItStarted(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		first, asked, release := held(h, "text/plain", "one")
		second := replying(h, 201, "two")
		never, _, _ := held(h, "text/plain", "")
		tab := page(t, h, `<button id=a>Chain</button><button id=b>Fade</button><button onclick="fetch('`+never+`')">Hang</button>
<button>Nothing</button><input aria-label=Search id=c><p id=out>none</p><script>
const get = (url, method) => fetch(url, {method}).then((r) => r.text());
a.onclick = async () => out.textContent = await get("`+first+`") + await get("`+second+`", "POST");
b.onclick = async () => { await out.animate({opacity: [1, 0]}, 300).finished; out.textContent = "faded" };
let timer; c.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => out.textContent = "found " + await get("`+second+`"), 150) }</script>`)
		go func() {
			<-asked
			release()
		}()
		chain := tab.Post("click", `{"name":"Chain"}`).OK(" GET "+strings.TrimPrefix(first, h.Site.URL(""))+" 200", " POST /", " 201")
		wantChanges(t, chain, `~ text "onetwo"`)
		wantChanges(t, tab.Post("click", `{"name":"Fade"}`), `~ text "faded"`)
		tab.Post("type", `{"name":"Search","text":"x"}`).OK("found two")
		tab.Post("click", `{"name":"Hang"}`).OK(`"busy":["`, "pending")
		if reply := tab.Post("click", on(t, tab, "Nothing")).Body; reply != `{"ok":true,"changes":[]}`+"\n" {
			t.Errorf("a click that does nothing: %s", reply)
		}
		tab.Post("click", `{"name":"Fade","changes":false}`).OK().Lacks("changes")
	})
}

// Each button changes the page at once, and again by a way that no request or animation tells of.
func TestAnActionWaitsForThePagesOwnWork(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<button id=slices>Slices</button><button id=frames2>Frames</button><button id=spin>Spin</button><button id=add>Add</button>
<p id=out>none</p><script>
const work = (count, then) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => { for (const end = performance.now() + 5; performance.now() < end; ); count-- ? port2.postMessage(0) : then() };
  port2.postMessage(0);
};
const show = (text) => out.textContent = text;
slices.onclick = () => { show("rendering"); work(30, () => show("rendered")) };
frames2.onclick = () => { show("entering"); requestAnimationFrame(() => requestAnimationFrame(() => show("entered"))) };
spin.onclick = () => work(Infinity);
add.onclick = () => show("added")</script>`)
		wantChanges(t, tab.Post("click", `{"name":"Slices"}`), `~ text "rendered"`)
		wantChanges(t, tab.Post("click", `{"name":"Frames"}`), `~ text "entered"`)
		tab.Post("click", `{"name":"Spin"}`).OK(`"busy":["the page's scripts"]`)
		tab.Post("click", `{"name":"Add"}`).OK("added").Lacks("busy")
	})
}

func TestActionsAtASteadyPaceAreNotTakenForPolling(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<button onclick="fetch('`+replying(h, 201, "")+`', {method: 'POST'})">Save</button>`)
		for range 8 {
			tab.Post("click", `{"name":"Save"}`).OK(" 201")
		}
	})
}

func TestChangesLeaveOutWhatWasTicking(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>@keyframes s{to{rotate:1turn}}</style><i style="display:inline-block;animation:s 1s infinite">*</i>
<p>Score <b id=score>0</b> at <span id=clock></span></p><ul id=feed></ul><button onclick="score.textContent++">Add</button>
<script>var ticks = 0; (function tick() { clock.textContent = ++ticks; feed.innerHTML = "<li>news " + ticks; requestAnimationFrame(tick) })()</script>`)
		run(tab, "window.from = ticks")
		tab.Post("wait", `{"js":"ticks > from + 20"}`).OK()
		changes := changesOf(tab.Post("click", `{"name":"Add"}`).Lacks("busy"))
		if !regexp.MustCompile(`^~ text "Score 1 at \d+"$`).MatchString(changes) {
			t.Errorf("changes: %s", changes)
		}
	})
}

func TestChangesAreBoundedAndTellOfOrder(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<button onclick="list.append(list.firstChild)">Turn</button><button id=b>Flood</button><ul id=list><li>a<li>b<li>c</ul><p role=alert id=note></p>
<script>b.onclick = () => { list.innerHTML = Array.from({length: 500}, (_, i) => "<li>row " + i).join(""); note.textContent = "Too many" }</script>`)
		wantChanges(t, tab.Post("click", `{"name":"Turn"}`), `~ [] listitem "a" moved after [] listitem "c"`)
		if flood := tab.Post("click", `{"name":"Flood"}`).OK("Too many", "more changes").Body; len(flood) > 2048 {
			t.Errorf("%d bytes of changes", len(flood))
		}
	})
}

func TestActionsOnOneTabDoNotInterleave(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input id=a aria-label=A>`)
		done := make(chan struct{})
		for _, letter := range []string{"a", "b", "c"} {
			go func() {
				defer func() { done <- struct{}{} }()
				tab.Post("type", fmt.Sprintf(`{"name":"A","text":%q,"changes":false}`, strings.Repeat(letter, 20)))
			}()
		}
		for range 3 {
			<-done
		}
		tab.Shows(`a.value.match(/(.)\1*/g).map((run) => run.length)`, `[20,20,20]`)
	})
}

func TestATimerThatIsAllAnActionStartedIsAwaited(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		next := sameSite(h, "<h1>Arrived</h1>")
		tab := page(t, h, `<button onmouseenter="setTimeout(() => tip.hidden = false, 100)">Info</button><p id=tip hidden>A tip</p>
<button onclick="setTimeout(() => location = '`+next+`', 100)">Leave</button>`)
		wantChanges(t, tab.Post("hover", `{"name":"Info"}`), `+ text "A tip"`)
		tab.Post("click", `{"name":"Leave"}`).OK(next, "Arrived")
	})
}

func TestWhatTheAnswerToADialogStartsIsAwaited(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<button onclick="confirm('Send?') && setTimeout(() => out.textContent = 'Sent', 200)">Send</button>
<button onclick="confirm('Drop?') && confirm('Really?') && (out.animate({opacity: [1, .5]}, 300).onfinish = () => out.textContent = 'Dropped')">Drop</button>
<p id=out>Draft</p>`)
		tab.Post("click", `{"name":"Send"}`).OK("Send?")
		tab.Post("dialog", `{"accept":true}`).OK("Sent")
		tab.Post("click", `{"name":"Drop"}`).OK("Drop?")
		tab.Post("dialog", `{"accept":true}`).OK("Really?")
		tab.Post("dialog", `{"accept":true}`).OK("Dropped")

		asker := crossSite(h, `<button onclick="confirm('Close?') && setTimeout(() => parent.postMessage('', '*'), 100)">Close</button>`)
		tab = page(t, h, `<iframe src="`+asker+`"></iframe><script>onmessage = () => document.body.innerHTML = "Closed"</script>`)
		tab.Post("click", `{"name":"Close"}`).OK("Close?")
		tab.Post("dialog", `{"accept":true}`).OK("Closed")
	})
}

// The rules for telling clocks from effects are tested with a fake clock, in internal/script.
func TestAClockThatAnActionStartsIsReported(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p id=count>Count 0</p>
<button onclick="let n = 0; setInterval(() => count.textContent = 'Lap ' + ++n, 60)">Start</button>`)
		tab.Post("click", `{"name":"Start"}`).OK("Lap")
	})
}

func TestWhatIsOverOrYetToComeIsReported(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		file, asked, release := held(h, "text/csv", "a,b")
		tab := page(t, h, `<div id=tray></div><a download=report.csv href="`+file+`">Export</a>
<button onclick="tray.innerHTML = '<p role=alert>Oops'; tray.firstChild.animate({opacity: [1, 0]}, 900).onfinish = () => tray.innerHTML = ''">Fail</button>
<button onclick="this.animate({opacity: [1, .9]}, 1e6)">Count down</button><p style="height:4000px">`)
		wantChanges(t, tab.Post("click", `{"name":"Fail"}`), `+ alert "Oops" gone`)
		tab.Post("click", `{"name":"Count down"}`).OK(`"busy":["an animation of`)
		go func() {
			<-asked
			run(tab, "for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame)")
			release()
		}()
		tab.Post("click", `{"name":"Export"}`).OK(`"download":{`)
		tab.Post("key", `{"key":"End"}`).OK()
		tab.Shows("scrollY + innerHeight > 4000", "true")
	})
}
