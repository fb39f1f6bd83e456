package behaviour

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestFillChoosesInACalendarThatStandsInThePage(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div><b id=heading></b> <button onclick="month++; draw()">›</button>
<div id=days style="display:grid;grid-template-columns:repeat(7,40px)"></div></div><script>
var month = 0, chosen = "";
function draw() {
  heading.textContent = ["January", "February", "March"][month] + " 2031";
  days.replaceChildren(...Array.from({length: 28}, (_, i) => {
    const day = document.createElement("button"), key = (month + 1) + "/" + (i + 1);
    Object.assign(day, {textContent: i + 1, ariaPressed: key === chosen});
    day.onclick = () => { if (i !== 12) chosen = chosen === key ? "" : key; draw() };
    return day;
  }));
}
draw()</script>`)
		tab.Post("fill", `{"sel":"#days","text":"2031-03-09"}`).OK(`"value":"2031-03-09"`)
		tab.Post("fill", `{"sel":"#heading","text":"2031-03-09"}`).OK(`"value":"2031-03-09"`)
		tab.Post("fill", `{"sel":"#days","text":"2031-03-13"}`).Is(409, "another day")
		tab.Shows("chosen", `"3/9"`)
	})
}

func TestFillReachesAValueThatIsSpreadOverAWidget(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<label for=clock>Start</label><div id=clock>
<input id=hour name=hour type=number style="width:40px" oninput="if (value === '0') { value = 12; minute.focus() }">
<input id=minute name=minute type=number style="width:40px"><select id=half><option>AM<option>PM</select></div>
<p><input id=end aria-label=End placeholder=hh:mm maxlength=5><select><option>AM<option>PM</select></p>
<p><input id=phone type=tel aria-label=Phone value="+1" oninput="value = '+' + value.replace(/\D/g, '')"></p>
<div style="position:relative;width:400px;height:10px;background:gray"><div id=knob tabindex=0 style="position:absolute">
<input id=depth aria-label=Depth type=range readonly tabindex=-1 value=10 style="position:absolute;width:100%;height:100%;clip:rect(0,0,0,0)"></div></div>
<input type=range aria-label=Fixed readonly><script>
var level = 10;
knob.onkeydown = (e) => { depth.value = level += {ArrowUp: 1, ArrowDown: -1}[e.key] ?? 0; return false }</script>`)
		tab.Post("fill", `{"name":"Start","text":"14:30"}`).OK()
		tab.Shows("[hour.value, minute.value, half.value]", `["2","30","PM"]`)
		tab.Post("fill", `{"name":"End","text":"10:30"}`).OK()
		tab.Shows("end.value", `"10:30"`)

		tab.Post("fill", `{"name":"Phone","text":"4155550123"}`).OK(`"value":"+14155550123"`)
		tab.Post("fill", `{"name":"Phone","text":"+4722334455"}`).OK(`"value":"+4722334455"`)

		tab.Post("fill", `{"name":"Depth","text":"17"}`).OK(`"value":"17"`)
		tab.Shows("level", "17")
		tab.Post("fill", `{"name":"Fixed","text":"17","timeout_ms":300}`).Is(409, "read-only")
	})
}

func TestFillChoosesASuggestionOfAnInputWithoutARole(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input aria-label=Herb class=suggest autocomplete=off> <input aria-label=Search class=suggest autocomplete=off>
<ul id=list style="position:absolute"></ul><script>
var taken = [];
oninput = ({target}) => list.replaceChildren(...["Sage leaf", "Sage"].map((herb) => Object.assign(document.createElement("li"), {
  textContent: herb, onclick() { taken.push(target.value = herb); list.replaceChildren() }})))</script>`)
		tab.Post("fill", `{"name":"Herb","text":"Sage"}`).OK()
		tab.Post("fill", `{"name":"Search","text":"Sage"}`).OK()
		tab.Shows("taken", `["Sage"]`)
	})
}

func TestSelectRunsACommandInAListThatStaysOpen(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input role=combobox aria-label=Command aria-expanded=true aria-controls=list>
<div id=list role=listbox><div role=option aria-selected=true>Sow</div><div role=option aria-selected=false>Water</div></div><script>
var ran = [];
list.onclick = ({target}) => { ran.push(target.textContent); for (const row of list.children) row.ariaSelected = row === target }</script>`)
		tab.Post("select", `{"name":"Command","value":"Water"}`).OK("does not show its choice")
		tab.Shows("ran", `["Water"]`)
	})
}
