package behaviour

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestSelectTurnsTheWheelOverAListThatDoesNotScroll(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, dropdown+`<script>function rows(list) {
  list.style.cssText = "height:100px;overflow:hidden";
  let first = 6;
  const draw = () => list.replaceChildren(...Array.from({length: 5}, (_, i) => row("Bed " + (first + i), take("Bed " + (first + i)))));
  list.onwheel = (e) => { first = Math.min(Math.max(first + Math.round(e.deltaY / 20), 0), 15); draw(); return false };
  draw();
}</script>`)
		tab.Post("select", `{"name":"Herb","value":"Bed 18"}`).OK()
		tab.Post("select", `{"name":"Herb","value":"Bed 1"}`).OK()
		tab.Post("select", `{"name":"Herb","value":"Shed"}`).Is(422, "20 in all")
		tab.Shows("log", `["Bed 18","Bed 1"]`)
	})
}

func TestAFailedSelectTakesBackItsChoices(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, dropdown+`<script>function rows(list) { list.append(...["None", "Dill", "Sage"].map((herb) => row(herb, take(herb)))) }</script>`)
		tab.Post("select", `{"name":"Herb","value":["Dill","Rue"]}`).Is(422, "taken back")
		tab.Shows("face.textContent", `"None"`)
		run(tab, `window.rows = (list) => list.append(...["Dill", "Sage"].filter((herb) => !face.textContent.includes(herb)).map((herb) => row(herb, () => {
  face.insertAdjacentHTML("beforeend", " <span><b>" + herb + "</b> <i onclick='event.stopPropagation(); parentNode.remove()'>×</i></span>"); shut() })))`)
		tab.Post("select", `{"name":"Herb","value":["Dill","Rue"]}`).Is(422, "taken back")
		tab.Shows("face.textContent.trim()", `"None"`)
	})
}

func TestFillSetsASliderByTheNumberThatFollowsIt(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p>Bed 4: <span id=depth>20 cm</span></p><div style="position:relative;width:400px;height:10px;background:gray">
<span id=knob class=handle tabindex=0 style="position:absolute;left:20%;width:16px;height:16px;margin-left:-8px;background:navy"></span></div><script>
knob.onpointerdown = (e) => knob.setPointerCapture(e.pointerId);
knob.onpointermove = (e) => { if (!e.buttons) return;
  const value = Math.min(Math.max(Math.round((e.x - 8) / 20) * 5, 0), 100); knob.style.left = value + "%"; depth.textContent = value + " cm" }</script>`)
		tab.Post("fill", `{"sel":"#knob","text":"65"}`).OK(`"value":"65"`)
		tab.Post("fill", `{"sel":"#knob","text":"300"}`).Is(409, "no nearer than 100")
		tab.Post("fill", `{"sel":"#knob","text":"deep"}`).Is(422, "takes a number")
		tab.Shows("depth.textContent", `"65 cm"`)
	})
}

func TestAFailedEditorFillIsUndone(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=notes contenteditable aria-label=Notes><p>Pick <b>ripe</b> figs</p></div><script>
notes.onpaste = (e) => { document.execCommand("insertText", false, e.clipboardData.getData("text").slice(0, 3)); return false }</script>`)
		tab.Post("fill", `{"name":"Notes","text":"Water the beans"}`).Is(409, "undone")
		tab.Shows("notes.innerHTML", `"<p>Pick <b>ripe</b> figs</p>"`)
	})
}

func TestSelectChoosesAnOptionThatHoldsNoText(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>[data-say]::before{content:attr(data-say)}</style>
<button id=size aria-expanded=false aria-controls=pop data-say=Small onclick="pop.hidden = !pop.hidden; this.ariaExpanded = !pop.hidden"></button>
<div id=pop hidden style="position:absolute" onclick="size.dataset.say = event.target.dataset.say; size.click()">
<div role=button data-say=Small></div><div role=button data-say=Large></div></div>`)
		tab.Post("select", `{"name":"Small","value":"Large"}`).OK().Lacks("note")
		tab.Shows("size.dataset.say", `"Large"`)
	})
}

func TestFillGoesToTheWidgetThatHasPutAnInputAway(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<label for=kept>Crop</label><div><span id=drawn contenteditable style="display:block" oninput="kept.value = this.textContent"></span></div>
<input id=kept tabindex=-1 style="position:absolute;left:-9999px" oninput="say('keys')">`)
		tab.Post("fill", `{"name":"Crop","text":"Kale"}`).OK()
		tab.Shows("[drawn.textContent, log]", `["Kale",[]]`)
	})
}
