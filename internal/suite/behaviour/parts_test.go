package behaviour

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestALabelThatIsTiedToNothingNamesItsField(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div><b>Sown</b><div role=combobox aria-haspopup=dialog><p><input id=sown placeholder="Pick a day"></p></div></div>
<table><tr><td>Bed<td><input id=bed placeholder=Any><tr><td>Leek<td><input type=checkbox></table>
<div><x-label for=crop onclick="crop.focus()">Crop</x-label><input id=crop role=combobox aria-label=Crop><button aria-label=Crop aria-expanded=false>v</button></div>`)
		tab.Post("fill", `{"name":"Sown","text":"2031-03-09"}`).OK()
		tab.Post("type", `{"name":"Bed","text":"4"}`).OK()
		tab.Post("fill", `{"name":"Crop","text":"Kale"}`).OK()
		tab.Post("fill", `{"name":"Leek","text":"true"}`).Is(409)
		tab.Shows("[sown.value, bed.value, crop.value]", `["2031-03-09","4","Kale"]`)
	})
}

func TestAFieldThatOnlyShunsAutofillHoldsNoSecret(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input role=combobox aria-label=Depot autocomplete=new-password><input aria-label=Street autocomplete=new-password>
<input aria-label=Kennwort autocomplete=new-password>`)
		tab.Post("fill", `{"fields":[{"name":"Depot","text":"Depot 250"},{"name":"Street","text":"Elm Row 12"},{"name":"Kennwort","text":"Zaun-7731"}]}`).OK()
		tab.Get("snapshot").OK("Depot 250", "Elm Row 12").Lacks("Zaun-7731")
	})
}

func TestSelectTakesNoHighlightForAChoice(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=box role=combobox tabindex=0 aria-label=Seeds onclick="pop.hidden = false">None</div>
<div id=pop role=listbox aria-multiselectable=true hidden onclick="say(event.target.innerText); box.innerText = log.join(', '); pop.hidden = true">
<p role=option aria-selected=true>Kale<p role=option>Leek</div>`)
		tab.Post("select", `{"name":"Seeds","value":["Kale","Leek"]}`).OK()
		tab.Shows("log", `["Kale","Leek"]`)
	})
}

func TestARowTakesThePressThroughItsFilmAndNotByItsBox(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, dropdown+`<script>function rows(list) { for (const herb of ["Dill", "Sage"]) {
  const one = list.appendChild(row(herb, take(herb))); one.style.position = "relative";
  one.insertAdjacentHTML("afterbegin", '<i style="position:absolute;inset:0"></i><input type=checkbox style="position:relative" onclick="event.stopPropagation(); return false">') } }</script>`)
		tab.Post("select", `{"name":"Herb","value":"Sage"}`).OK()
		tab.Shows("log", `["Sage"]`)
	})
}

func TestSelectConfirmsARowThatOnlyItsLookMarks(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, dropdown+`<script>function rows(list) {
  list.append(...["Dill", "Sage"].map((herb) => row(herb, (e) => e.target.className = "on")));
  list.insertAdjacentHTML("beforeend", "<button>Confirm</button>");
  list.lastChild.onclick = () => take(list.querySelector(".on").textContent)() }</script>`)
		tab.Post("select", `{"name":"Herb","value":"Sage"}`).OK().Lacks("note")
		tab.Shows("log", `["Sage"]`)
	})
}

func TestFillCommitsATimeThatItsListLacks(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<form onsubmit="say('sent'); return false"><input role=combobox aria-label=Start onkeydown="event.key === 'Enter' && say(value)"></form>`)
		tab.Post("fill", `{"name":"Start","text":"14:35"}`).OK()
		tab.Shows("log", `["14:35"]`)
	})
}

func TestFillDragsTheThumbInsideASlider(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=depth role=slider aria-label=Depth aria-valuenow=20 aria-valuemin=0 aria-valuemax=100 style="height:90px">
<div style="position:relative;width:400px;height:10px"><i id=knob class=handle style="position:absolute;left:20%;width:16px;height:16px;margin-left:-8px;background:navy"></i></div></div><script>
knob.onpointerdown = (e) => knob.setPointerCapture(e.pointerId);
knob.onpointermove = (e) => { if (e.buttons) knob.style.left = (depth.ariaValueNow = Math.round((e.x - 8) / 4)) + "%" }</script>`)
		tab.Post("fill", `{"name":"Depth","text":"65"}`).OK()
		tab.Shows("depth.ariaValueNow", `"65"`)
	})
}

func TestClickInAPopoverInAShadowRoot(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=host></div><script>const root = host.attachShadow({mode: "open"});
root.innerHTML = "<div popover=manual><button onclick='say(1)'>Sow</button></div>"; root.firstChild.showPopover()</script>`)
		tab.Post("click", `{"name":"Sow"}`).OK()
		tab.Shows("log", `[1]`)
	})
}

func TestWidgetsWhoseInputIsOnlyForShow(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, dropdown+`<script>function rows(list) { list.append(row("Dill", take("Dill"))) }
Object.assign(face, {role: "button", ariaExpanded: false, innerHTML: "<div contenteditable role=textbox style='height:24px'></div>"})</script>
<p onclick="say(tick.classList.toggle('box-checked'))"><input type=checkbox hidden><span id=tick class=box>Water</span></p>`)
		tab.Post("select", `{"sel":"#face","value":"Dill"}`).OK()
		for range 2 {
			tab.Post("check", `{"name":"Water"}`).OK()
		}
		tab.Shows("log", `["Dill",true]`)
	})
}

func TestSelectSeesTheTickOfATallRow(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, dropdown+`<script>function rows(list) { list.innerHTML = ["Dill", "Sage"].map((herb) =>
  "<a style='display:block;padding:20px' onclick='say(this.classList.toggle(&quot;checked&quot;))'><span>" + herb + "</span></a>").join("") }</script>`)
		tab.Post("select", `{"name":"Herb","value":["Dill","Sage"]}`).OK()
		tab.Shows("log", `[true,true]`)
	})
}

func TestCollectFindsTheListBelowAToolbar(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<main><div id=bar class=bar>Sort<p hidden>By name, by age, by bed, by colour or by height</p></div>
<div id=list class=list><div>Kale in bed 1</div><div>Leek in bed 2</div><div>Okra in bed 3</div></div></main>`)
		tab.Post("collect", withRef(refOf(t, tab.Get("snapshot").Body, "main"), `"max":9`)).OK(`"text":"Leek in bed 2"`).Lacks("Sort")
	})
}

func TestTypeGoesOnInTheBlockThatAShortcutMakes(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<main id=doc><p contenteditable aria-label=First></p><p contenteditable aria-label=Second></p></main><script>
doc.oninput = ({target}) => { const tag = {"##": "h2", "-": "li"}[/^(\S+)\s$/.exec(target.textContent)?.[1]]; if (!tag) return;
  const block = Object.assign(document.createElement(tag), {contentEditable: true}); target.replaceWith(block); block.focus() }</script>`)
		tab.Post("type", `{"name":"First","text":"## Seeds"}`).OK("shortcut")
		tab.Post("type", `{"name":"Second","text":"- "}`).OK("shortcut")
		tab.Shows(`[...doc.children].map((el) => el.localName + el.textContent)`, `["h2Seeds","li"]`)
	})
}

func TestAComponentsInnerButtonAndIconHaveOneLine(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<span aria-label=Save onclick="say(1)"><button aria-label=Save><i class=disk onclick="say(2)" style="display:block;width:9px;height:9px"></i></button></span>`)
		tab.Get("snapshot").OK(`button "Save"`).Lacks("clickable")
	})
}

func TestFillSubmitsFromItsLastField(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<form onsubmit="say(bed.value + crop.value); return false"><input id=bed aria-label=Bed><input id=crop aria-label=Crop><button>Crop</button></form>`)
		tab.Post("fill", `{"fields":[{"name":"Bed","text":"4"},{"name":"Crop","text":"Kale"}],"submit":true}`).OK(`"values":["4","Kale"]`)
		tab.Post("fill", `{"name":"Bed","text":"5","submit":true}`).Is(400, "use type")
		tab.Shows("log", `["4Kale"]`)
	})
}
