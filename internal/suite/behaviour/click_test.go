package behaviour

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

// Each page logs "hit" if the thing named Go gets a trusted click, and something else for any other.
func TestClickReachesItsTarget(t *testing.T) {
	const hit = ` onclick="event.stopPropagation(); say(event.isTrusted ? 'hit' : 'scripted')" `
	const miss = ` onclick="event.stopPropagation(); say('miss')" `
	pages := map[string]string{
		"with its centre covered": `<button` + hit + `style="width:200px;height:90px">Go</button><b` + miss + `style="position:absolute;left:70px;top:30px;padding:20px">!</b>`,
		"around another control":  `<div role=link tabindex=0 aria-label=Go` + hit + `style="width:200px;padding:30px;text-align:center"><button` + miss + `>Bin</button></div>`,
		"under a fixed bar": `<style>html{scroll-behavior:smooth}</style><div` + miss + `style="position:fixed;inset:0 0 35% 0;background:#eee"></div>
			<p style="height:3000px"></p><button` + hit + `>Go</button><p style="height:3000px"></p>`,
		"in nested scroll boxes":         `<div style="height:90px;overflow:auto"><p style="height:900px"></p><div style="width:90px;overflow:auto"><button` + hit + `style="margin-left:900px">Go</button></div></div>`,
		"pulsing":                        `<style>@keyframes p{to{scale:1.3}}</style><button` + hit + `style="margin:50px;animation:p .3s infinite alternate">Go</button>`,
		"wrapped over two lines":         `<p style="width:9em;font:16px monospace"` + miss + `>aaaaaaaaaaaa <a href=#x aria-label=Go` + hit + `>b c</a> dddddddddddd</p>`,
		"with no box of its own":         `<a href=#x style="display:contents"` + hit + `><b>Go</b></a>`,
		"shown only on hover":            `<style>li button{display:none} li:hover button{display:inline}</style><ul><li>Row <button` + hit + `>Go</button></ul>`,
		"shown by a script":              `<div onmouseenter="b.style.visibility='visible'">Row <button id=b style="visibility:hidden"` + hit + `>Go</button></div>`,
		"whose icon is swapped on hover": `<button aria-label=Go` + hit + `onmouseenter="setTimeout(() => this.innerHTML = '<svg width=20 height=20></svg>')"><svg width=20 height=20></svg></button>`,
		"that is swapped on hover": `<style>span img{width:20px;height:20px} span img+img, span:hover img{display:none} span:hover img+img{display:inline}</style>
			<span style="display:inline-block"><img alt=Go src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"` + miss + `><img alt=Go src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"` + hit + `></span>`,
		"that is an expanded tree item": `<ul role=tree><li role=treeitem aria-expanded=true><span` + hit + `>Go</span><ul role=group>
			<li role=treeitem` + miss + `>One<li role=treeitem` + miss + `>Two<li role=treeitem` + miss + `>Three</ul></ul>`,
		"that is a tree item with a toggle":   `<div role=treeitem aria-label=Go` + hit + `><div style="cursor:pointer"><button` + miss + `>v</button> Go</div></div>`,
		"that is replaced on hover":           `<span onmouseenter="this.innerHTML += ''"` + hit + `><img alt=Go width=20 height=20 style="cursor:pointer" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"></span>`,
		"whose ancestor captures the pointer": `<div onpointerdown="this.setPointerCapture(event.pointerId)"` + hit + `><button>Go</button></div>`,
		"on a page that stops events early":   `<script>addEventListener("pointerdown", (e) => e.stopImmediatePropagation(), true)</script><button` + hit + `>Go</button>`,
		"in an image map":                     `<img usemap=#m width=99 height=99 alt=Map src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=m><area alt=Go href=#x coords="60,60,90,90"` + hit + `></map>`,
		"that is a group of shapes":           `<svg width=99 height=99><g style="cursor:move" aria-label=Go` + hit + `><rect width=90 height=40 onmousedown=0 style="cursor:pointer" /></g></svg>`,
		"in a drawing":                        `<svg width=99 height=99><circle cx=50 cy=50 r=40 fill=none stroke=red stroke-width=12 role=button aria-label=Go` + hit + `/></svg>`,
	}
	for name, html := range pages {
		t.Run(name, func(t *testing.T) {
			once(t, func(t *testing.T, h *testhost.Host) {
				tab := page(t, h, html)
				tab.Post("click", on(t, tab, `"Go"`)).OK()
				tab.Shows("log", `["hit"]`)
			})
		})
	}
}

func TestClickInFrames(t *testing.T) {
	everyWay(t, func(t *testing.T, h *testhost.Host) {
		pad := func(name string) string {
			return `<p style="height:500px"></p><button onclick="say('miss')">a</button><button onclick="say('` + name + `')">` + name + `</button><button onclick="say('miss')">b</button>`
		}
		nested := crossSite(h, `<p style="height:700px"></p><iframe style="border:9px solid;padding:7px" src="`+sameSite(h, pad("nested"))+`"></iframe>`)
		tab := page(t, h, `<iframe style="transform:rotate(150deg) scale(.6)" src="`+crossSite(h, pad("turned"))+`"></iframe>
<div style="zoom:1.5;scale:.5"><iframe src="`+sameSite(h, pad("zoomed"))+`"></iframe></div>
<p style="height:2000px"></p><iframe width=400 src="`+nested+`"></iframe>`)
		for _, name := range []string{"nested", "turned", "zoomed"} {
			tab.Post("click", on(t, tab, `"`+name)).OK()
		}
		tab.Shows("await logged(3)", `["nested","turned","zoomed"]`)
		run(tab, `document.body.insertAdjacentHTML("beforeend", "<div role=dialog aria-label=Veil style='position:fixed;inset:0'></div>")`)
		tab.Post("click", on(t, tab, `"turned`, briefly)).Is(409, "its frame", `dialog \"Veil\"`)
		tab.Shows("log.length", `3`)
	})
}

func TestClickIsRefusedWithWhatIsInTheWay(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body onclick="say('clicked')"><p style="position:relative"><button>Covered</button><a href=#x style="position:absolute;inset:0">Banner</a></p>
<fieldset disabled><button>Off</button></fieldset><div role=button aria-disabled=true>Greyed</div><button id=h hidden>Hidden</button>
<p style="position:relative"><button onmouseenter="trap.hidden=false">Trapped</button><a id=trap hidden href=#y style="position:absolute;inset:0">Trap</a></p>
<button style="position:fixed;left:-500px">Outside</button>`)
		for target, why := range map[string]string{
			`"name":"Covered"`: `link \"Banner\"`, `"name":"Off"`: "disabled", `"name":"Greyed"`: "disabled",
			`"sel":"#h"`: "hidden", `"name":"Trapped"`: `link \"Trap\"`, `"name":"Outside"`: "outside the viewport",
		} {
			tab.Post("click", "{"+target+","+briefly+"}").Is(409, `"not_actionable"`, why, "nothing was done")
		}
		tab.Post("click", `{"name":"Cover",`+briefly+`}`).Is(422, `"no_match"`, `button \"Covered\"`)
		tab.Post("click", `{"sel":"p:::"}`).Is(400, "not a CSS selector")
		tab.Shows("log", `[]`)
	})
}

func TestClickWaitsForItsTarget(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=veil style="position:fixed;inset:0;z-index:9" onclick="say('veil')"></div>`)
		run(tab, `setTimeout(() => {
			document.body.insertAdjacentHTML("beforeend", "<button id=b disabled onclick=say('hit')>Go</button>");
			setTimeout(() => { b.disabled = false; setTimeout(() => veil.remove(), 100) }, 100) }, 100)`)
		tab.Post("click", `{"name":"Go"}`).OK()
		tab.Shows("log", `["hit"]`)
	})
}

func TestAClickThatThePageGotIsNeverRepeated(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body onclick="say('click')"><button onmousedown="say('down'); this.style.marginTop='90px'">Shy</button>
<p><button onmousedown="say('chosen'); this.remove()">Option</button></p>
<button onmousedown="veil.hidden = false">Veiled</button><div id=veil hidden style="position:fixed;inset:0"></div>`)
		tab.Post("click", `{"name":"Shy"}`).Is(409, `"not_applied"`, "moved away")
		tab.Shows("log", `["down"]`)
		tab.Post("click", `{"name":"Option"}`).OK("acted on the press")
		tab.Post("click", `{"name":"Veiled"}`).Is(409, `"not_applied"`, "is covered by")
		tab.Shows(`log.filter((entry) => entry !== "click")`, `["down","chosen"]`)
	})
}

func TestClickButtonsAndModifiers(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<button id=b>Go</button><script>for (const type of ["click", "dblclick", "auxclick", "contextmenu"])
b.addEventListener(type, (e) => { e.preventDefault(); if (e.button !== 2 || type === "contextmenu") say(type + e.button + (e.shiftKey ? "S" : "")) })</script>`)
		for _, more := range []string{`"clicks":2`, `"modifiers":["Shift"]`, `"button":"middle"`, `"button":"right"`} {
			tab.Post("click", `{"sel":"#b",`+more+`}`).OK()
		}
		tab.Shows("log", `["click0","click0","dblclick0","click0S","auxclick1","contextmenu2"]`)
	})
}

func TestTargetsByName(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body onclick="say(event.target.id)">
<table><tr><td>Plot 1<td><button id=one>Clear</button><tr><td>Plot 10<td><button id=ten>Clear</button><tr><td>Plot 3<td></table>
<div><div class=card><b>Fig</b> <button id=fig>Buy</button></div><div class=card><b>Yew</b> sold out</div></div>
<a id=link href=#x>Help</a><button id=button>Help</button><button id=all>Clear all</button><button hidden>Buy</button>
<label>Town: * <input id=town></label><p><label id=label for=far>Remote</label></p><input id=far aria-label=Elsewhere><p>Read the <span id=prose>fine print today</span>.</p>`)
		tab.Post("click", `{"name":"Clear"}`).Is(409, `"ambiguous"`, "Plot 1 Clear", "Plot 10 Clear")
		tab.Post("click", `{"name":"Clear","near":"Plot 3",`+briefly+`}`).Is(422)
		tab.Post("click", `{"name":"Buy","near":"Yew",`+briefly+`}`).Is(422)
		tab.Post("click", `{"name":"all",`+briefly+`}`).Is(422, "Clear all")
		tab.Post("click", `{"name":"Clear","nth":2,`+briefly+`}`).Is(422, "counts from 0")
		for _, target := range []string{
			`"name":"Clear","near":"Plot 1"`, `"name":"clear","nth":1`, `"name":"Buy"`, `"name":"Help","role":"link"`,
			`"name":"Town"`, `"name":"fine print"`, `"role":"button","near":"Plot 10"`, `"name":"Remote"`,
		} {
			tab.Post("click", "{"+target+`,"changes":false}`).OK()
		}
		tab.Shows("log", `["one","ten","fig","link","town","prose","ten","label","far"]`)
	})
}

func TestHoverOpensAMenuThatStaysOpen(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>li ul{display:none} li:hover>ul{display:block}</style>
<ul><li><a href=#a>Tools</a><ul><li><a href=#b onclick="say('rake')">Rakes</a><li><button>Hoes</button></ul></ul>`)
		tab.Get("snapshot").OK().Lacks("Rakes", "Hoes")
		tab.Post("hover", `{"name":"Tools"}`).OK(`link \"Rakes\"`)
		tab.Post("click", on(t, tab, "Rakes")).OK()
		tab.Shows("log", `["rake"]`)
	})
}

func TestDrag(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>div{width:150px;height:50px;margin:9px;border:1px solid}</style>
<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'bulb')">Bulb</div><div>Path</div><div id=knob>Knob</div><div id=slot>Slot</div>
<p style="height:2000px"></p><div ondragover="return false" ondrop="say(event.dataTransfer.getData('text/plain')); return false">Bed</div>
<script>let moves = -1; knob.onpointerdown = (e) => { moves = 0; e.preventDefault() }; onpointermove = () => moves >= 0 && moves++;
onpointerup = (e) => { if (moves > 2) say(e.target.id); moves = -1 }</script>`)
		tab.Post("drag", `{"name":"Bulb","to":{"name":"Bed"}}`).OK()
		tab.Post("drag", `{"name":"Bulb","to":{"name":"Path"}}`).Is(409, "did not take the drop")
		tab.Post("drag", `{"name":"Knob","to":{"name":"Nowhere"},`+briefly+`}`).Is(422)
		tab.Post("drag", `{"name":"Knob","to":{"name":"Slot"}}`).OK()
		tab.Shows("log", `["bulb","slot"]`)
	})
}

func TestClickFindsAPointOnAwkwardTargets(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>header,footer{position:fixed;left:300px;right:0;background:red;z-index:1}</style>
<header style="top:0;height:60vh"></header><footer style="bottom:0;height:20vh"></footer>
<svg width=200 height=200><circle cx=100 cy=100 r=90 fill=none stroke=red stroke-width=6 role=button aria-label=Ring onclick="say('ring')" /></svg>
<ul id=list><li>One<li>Two</ul><script>list.addEventListener("click", (e) => say(e.target.textContent))</script>
<button style="margin:2000px 400px" onclick="say('band')">Between bars</button>`)
		for _, line := range []string{"Ring", "Two", "Between bars"} {
			tab.Post("click", on(t, tab, line)).OK()
		}
		tab.Shows("log", `["ring","Two","band"]`)
	})
}

func TestATargetThatIsPutAwayIsNoRival(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<nav style="position:fixed;left:0;translate:-100%"><button onclick="say('drawer')">OK</button></nav>
<button onclick="say('page')">OK</button>
<div style="position:fixed;inset:0;opacity:0;pointer-events:none"><button onclick="say('overlay')">OK</button></div>`)
		tab.Post("click", `{"name":"OK"}`).OK()
		tab.Shows("log", `["page"]`)
	})
}

func TestDragWaitsOutALongPress(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=card>Card</div><div id=zone style="height:100px">Zone</div><script>let timer, lifted;
card.onpointerdown = () => timer = setTimeout(() => lifted = true, 80);
onpointermove = () => clearTimeout(timer); onpointerup = (e) => lifted && say(e.target.id)</script>`)
		tab.Post("drag", `{"sel":"#card","to":{"sel":"#zone"}}`).OK()
		tab.Shows("log", `["zone"]`)
	})
}

func TestAClickThatAnAncestorCapturesSaysSo(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div onpointerdown="setPointerCapture(event.pointerId)"><button onclick="say(1)">Go</button> Slide</div>`)
		tab.Post("click", `{"name":"Go"}`).OK("] div ", "captured the pointer")
	})
}

func TestWhatTheBrowserDrawsCanBeUsed(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<details>Folded</details><embed type=text/html src="`+crossSite(h, `<button onclick="say(1)">Embedded</button>`)+`">
<p style="height:3000px"></p><dialog id=box style="height:200px"><p style="height:2000px">Terms</p></dialog>`)
		tab.Post("click", on(t, tab, `button "Details"`)).OK("Folded")
		tab.Post("click", on(t, tab, "Embedded")).OK()
		run(tab, "box.showModal()")
		tab.Post("scroll", `{"by":[0,300]}`).OK()
		tab.Shows("[await logged(1), box.scrollTop, scrollY]", `[[1],300,0]`)
	})
}

func TestTheTextOnAShapeStandsForIt(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<svg><g><rect width=90 height=30 fill=tan onclick="say('pump')"/><g><text x=9 y=20 pointer-events=none>Pump</text></g></g>
<g><text x=9 y=70 pointer-events=none>Tank</text><rect y=50 width=90 height=30 fill=tan opacity=.5 onclick="say('lid')"/></g></svg>`)
		tab.Post("click", `{"name":"Pump"}`).OK()
		tab.Post("click", `{"name":"Tank",`+briefly+`}`).Is(409, "covered")
		tab.Post("eval", `{"js":"log.join()"}`).OK(`"pump"`)
	})
}
