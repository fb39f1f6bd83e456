package behaviour

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

// dropdown is a widget with no role, whose list is drawn at the end of the body. rows(list) fills that.
const dropdown = `<style>.face{width:200px;min-height:24px;border:1px solid;cursor:pointer} .list{position:absolute;top:60px;width:200px;background:white}</style>
<div><span>Herb</span><div id=face class=face>None</div></div><script>
var list; const shut = () => { list?.remove(); list = null };
const row = (text, onclick) => Object.assign(document.createElement("div"), {textContent: text, onclick, style: "height:20px"});
const take = (text) => () => { say(text); face.textContent = text; shut() };
onkeydown = (e) => e.key === "Escape" && shut();
face.onclick = () => { if (list) return shut(); list = document.body.appendChild(document.createElement("div")); list.className = "list"; rows(list) };
</script>`

func TestSelectScrollsAVirtualListWithoutRoles(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, dropdown+`<script>function rows(list) {
  list.style.cssText = "height:100px;overflow:auto";
  const inner = list.appendChild(document.createElement("div"));
  (list.onscroll = () => {
    const first = Math.min(Math.floor(list.scrollTop / 20), 34);
    inner.style.cssText = "box-sizing:border-box;height:800px;padding-top:" + first * 20 + "px";
    inner.replaceChildren(...Array.from({length: 6}, (_, i) => row("Bed " + (first + i), take("Bed " + (first + i)))));
  })();
}</script>`)
		for range 2 {
			tab.Post("select", `{"name":"Herb","value":"Bed 31"}`).OK(`"value":"Bed 31"`)
		}
		tab.Post("select", `{"name":"Herb","value":"Bed"}`).Is(422, "40 in all", "Nothing was chosen")
		tab.Shows("[log, list]", `[["Bed 31"],null]`)
	})
}

func TestSelectFollowsAPathAndJudgesByWhatShows(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, dropdown+`<script>function rows(list) {
  const branch = (name) => row(name, () => {
    const column = list.appendChild(document.createElement("div"));
    column.style.cssText = "position:absolute;left:200px;top:0;width:100px";
    column.append(row("Wild", take(name + " / Wild")), row("Sold out", shut));
  });
  list.append(branch("Mint"), branch("Thyme"));
}</script>`)
		tab.Post("select", `{"name":"Herb","value":["Thyme","Wild"]}`).OK()
		tab.Post("select", `{"name":"Herb","value":"Mint"}`).Is(422, "path")
		tab.Shows("[log, list]", `[["Thyme / Wild"],null]`)
	})
}

func TestChoosingByPartsThatLieBesideTheirWidget(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>i {display:inline-block;width:16px;height:16px;background:gray}</style>
<div role=tree aria-label=Beds onclick="event.target.closest('[role=treeitem]')?.setAttribute('aria-selected', true)">
<i onclick="nextSibling.ariaExpanded = true; beds.hidden = false"></i><span role=treeitem aria-expanded=false><i></i>North</span>
<div id=beds role=group hidden style="margin-left:40px"><span role=treeitem onclick="say('kale')"><i></i>Kale</span></div></div>
<p>Herbs</p><div style="position:relative;width:200px"><div id=face role=combobox aria-expanded=false style="height:30px;border:1px solid"></div>
<input aria-label=Search style="position:absolute;top:4px;left:60px;width:120px" oninput="offers.hidden = false; face.ariaExpanded = true">
<div id=offers role=listbox hidden style="position:absolute"
 onclick="say('mint'); face.append('Mint'); face.ariaExpanded = false; hidden = true"><div role=option>Mint</div></div></div>`)
		tab.Post("select", `{"name":"Beds","value":["North","Kale"]}`).OK()
		tab.Post("fill", `{"name":"Search","text":"Mint"}`).OK()
		tab.Shows("log", `["kale","mint"]`)
	})
}

func TestSelectKeepsEarlierChoicesAndSendsNoForm(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=box role=combobox tabindex=0 aria-label=Seeds onclick="pop.hidden = !pop.hidden">Kale</div>
<div id=pop hidden onclick="held.delete(event.target.innerText) || held.add(event.target.innerText); box.innerText = [...held].join(', ')">
<p role=option>Kale<p role=option>Leek<p role=option aria-disabled=true>Okra</div>
<form onsubmit="say('sent'); return false"><button>Order</button></form><script>var held = new Set(["Kale"])</script>`)
		tab.Post("select", `{"name":"Seeds","value":["Kale","Leek","Okra"]}`).Is(422, "disabled", "taken back")
		tab.Post("select", `{"name":"Order","value":"Kale"}`).Is(409, "not that kind")
		tab.Shows("[[...held], pop.hidden, log]", `[["Kale"],true,[]]`)
	})
}

func TestCheckReadsTogglesOfAnyMake(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>#pump{position:relative;width:40px;height:20px;background:gray;cursor:pointer}
#pump::after{content:"";position:absolute;left:0;width:20px;height:20px;background:navy} #pump.x::after{left:20px}</style>
<div><span>Pump</span><div id=pump onclick="say(this.classList.toggle('x'))"></div></div>
<p><label><input id=stale type=checkbox role=switch aria-checked=false> Heater</label>
<p><label><input id=live type=checkbox aria-checked=false onclick="this.ariaChecked = this.ariaChecked != 'true'; return false"> Fan</label>`)
		for _, name := range []string{"Pump", "Pump", "Heater", "Heater", "Fan", "Fan"} {
			tab.Post("check", map[string]any{"name": name}).OK(`"value":"true"`)
		}
		tab.Post("check", `{"name":"Pump","checked":false}`).OK("looks")
		tab.Shows("[log, stale.checked, live.ariaChecked]", `[[true,false],true,"true"]`)
	})
}
