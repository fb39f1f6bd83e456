package behaviour

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestSortableCardsLandWhereTheyAreSent(t *testing.T) {
	for name, options := range map[string]string{"HTML5": "", "pointer": "forceFallback: true,"} {
		t.Run(name, func(t *testing.T) {
			once(t, func(t *testing.T, h *testhost.Host) {
				tab := page(t, h, `<style>body{display:flex;gap:30px} .cards{width:180px;min-height:200px} .card{margin:6px 0;padding:9px;border:1px solid}</style>
<section><h2>Seeds</h2><div class=cards><div class=card>Leek</div><div class=card>Kale<p>tall</div><div class=card>Pea</div><div class=card>Yam</div></div></section>
<section><h2>Sown</h2><div class=cards></div></section><script src="`+served(t, h, "sortablejs")+`Sortable.min.js"></script>
<script>const lists = [...document.querySelectorAll(".cards")]; lists.forEach((el) => new Sortable(el, {`+options+` group: "beds", animation: 100}));
var order = () => lists.map((el) => [...el.children].map((card) => card.textContent[0]).join("")).join("|")</script>`)
				for _, step := range []struct{ body, says, order string }{
					{`{"name":"Leek","to":{"name":"Pea"}}`, `after \"Pea\" and before \"Yam\"`, "KPLY|"},
					{`{"name":"Yam","to":{"name":"Kale"},"place":"after"}`, `before \"Pea\"`, "KYPL|"},
					{`{"name":"Pea","to":{"name":"Sown"}}`, `in \"Sown\"`, "KYL|P"},
					{`{"name":"Kale","to":{"name":"Pea"},"place":"after"}`, `after \"Pea\"`, "YL|PK"},
					{`{"name":"Leek","to":{"name":"Kale"},"place":"before"}`, `after \"Pea\"`, "Y|PLK"},
					{`{"name":"Yam","to":{"name":"Pea"}}`, `before \"Pea\"`, "|YPLK"},
				} {
					tab.Post("drag", step.body).OK(step.says)
					tab.Shows("order()", `"`+step.order+`"`)
				}
			})
		})
	}
}

func TestARowIsTakenByItsHandle(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>i{cursor:grab} td{width:120px;height:30px}</style><table><tbody id=rows><tr><td><i>⠿</i><td>Fig<tr><td><i>⠿</i><td>Lime<tr><td><i>⠿</i><td>Plum</table>
<script src="`+served(t, h, "sortablejs")+`Sortable.min.js"></script><script>new Sortable(rows, {handle: "i"})</script>`)
		tab.Post("drag", `{"name":"Plum","to":{"name":"Fig"}}`).OK("moved")
		tab.Shows(`rows.textContent`, `"⠿Plum⠿Fig⠿Lime"`)
	})
}

func TestADragThatMissesIsNoSuccess(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>li{height:40px;user-select:none}</style><ol id=fixed><li>Oak<li>Elm</ol><ol id=sinking><li>Rye<li>Oat<li>Hop</ol>
<script>let held; sinking.onpointerdown = (e) => held = e.target; sinking.onpointerup = () => sinking.append(held)</script>`)
		tab.Post("drag", `{"name":"Oak","to":{"name":"Elm"}}`).Is(409, "stayed where it was")
		tab.Post("drag", `{"name":"Rye","to":{"name":"Oat"}}`).Is(409, `is now after \"Hop\"`)
		tab.Post("drag", `{"name":"Oak","to":{"name":"Elm"},"place":"before"}`).OK("already")
		tab.Post("drag", `{"name":"Oak","by":[1,1],"place":"before"}`).Is(400)
	})
}

func TestADragIsNotToldAsAMoveThatItWasNot(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>li{height:40px}</style><p id=bar hidden>2 selected</p><ul onmouseup="bar.hidden = false"><li>Peel<li>Boil<li>Serve</ul>
<b id=tool style="cursor:grab" onmousedown="window.onmouseup = () => made.append('A new node')">Tool</b><p id=made>`)
		tab.Post("drag", `{"name":"Serve","to":{"name":"Peel"},"place":"before"}`).Is(409, `is still after \"Boil\"`)
		tab.Post("drag", `{"name":"Boil","to":{"name":"Peel"},"place":"before"}`).Is(409, "stayed where it was")
		tab.Post("drag", `{"name":"Tool","by":[200,0]}`).OK("A new node", "the drag changed the page")
	})
}

func TestPointsOfATarget(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body style="margin:0"><button style="width:90px;height:40px" onclick="say('corner')">Corner</button>
<div id=knob style="position:absolute;left:200px;top:0;user-select:none">Knob</div><p style="height:2000px"></p><canvas id=pad width=300 height=200></canvas>
<script>const at = (e) => e.offsetX + "," + e.offsetY; let grip;
pad.onpointerdown = (e) => say("down " + at(e)); pad.onpointerup = (e) => say("up " + at(e));
knob.onpointerdown = (e) => grip = e.x - knob.offsetLeft; onpointerup = () => grip = 0; onpointermove = (e) => grip && (knob.style.left = e.x - grip + "px")</script>`)
		tab.Post("click", `{"at":[20,20]}`).OK(`button \"Corner\"`)
		tab.Post("drag", `{"name":"Knob","by":[-70,0]}`).OK("moved by -70,0")
		tab.Post("click", `{"sel":"canvas","at":[400,20]}`).Is(422, "300×200")
		tab.Post("click", `{"sel":"canvas","at":[10,190]}`).OK()
		tab.Post("tap", `{"sel":"canvas","at":[30,40]}`).OK()
		tab.Post("drag", `{"sel":"canvas","path":[[5,5],[100,5],[100,80]]}`).OK("canvas cannot be read")
		tab.Shows("log", `["corner","down 10,190","up 10,190","down 30,40","up 30,40","down 5,5","up 100,80"]`)
	})
}

func TestClicksThatThePageNeverHears(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>li span{position:absolute;left:-5000px} li:hover span{position:static}</style>
<ul><li>Draft <span><button onclick="say('bin')">Bin</button></span></ul>
<p><b id=go style="cursor:pointer" onmouseup="this.parentNode.append(this, ' gone')">Launch</b></p><audio controls aria-label=Song></audio>`)
		tab.Post("click", `{"name":"Bin"}`).OK()
		tab.Shows("log", `["bin"]`)
		tab.Post("click", `{"name":"Launch"}`).OK("gone")
		tab.Post("click", `{"name":"Song"}`).OK("it is paused")
	})
}
