package httpapi_test

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"testing"
)

func TestPresetActions(t *testing.T) {
	t.Parallel()
	p := open(t, `<button ondblclick="this.textContent='Twice'">Once</button>
		<label><input type=checkbox id=c checked> News</label><input id=f value=old aria-label=City>`)
	p.do("dblclick", `{"name":"Once"}`).OK("Twice")
	p.do("uncheck", `{"name":"News"}`).OK()
	p.do("uncheck", `{"name":"News"}`).OK(`"changes":[]`)
	p.do("clear", `{"name":"City"}`).OK(`"value":""`)
	p.Shows("[c.checked, f.value]", `[false,""]`)
	p.do("uncheck", `{"name":"News","checked":true}`).Is(400, "no argument")
}

func TestFocusAndBlur(t *testing.T) {
	t.Parallel()
	inner := host.Site.CrossSite(host.Site.Page(`<input aria-label=Inner onblur="out.textContent='inner left'"><p id=out>`))
	p := open(t, `<input id=a aria-label=First onblur="out.textContent='checked'"><p id=out>plain</p>
		<input aria-label=Clingy onblur="this.focus()"><input aria-label=Off disabled>`+frame(inner, ""))
	p.do("focus", `{"name":"First"}`).OK()
	p.Shows("document.activeElement.id", `"a"`)
	p.do("blur", `{}`).OK("checked")
	p.Shows("document.activeElement.localName", `"body"`)
	p.do("blur", `{}`).OK()
	p.do("focus", `{"sel":"#out"}`).Is(409, "did not take the focus")
	p.do("focus", `{"name":"Off","timeout_ms":50}`).Is(409, "disabled")
	p.do("focus", `{"name":"Inner"}`).OK()
	p.do("blur", `{}`).OK("inner left")
	p.do("focus", `{"name":"Clingy"}`).OK()
	p.do("blur", `{"name":"Clingy"}`).Is(409, "gave the focus back")
}

func TestInsertText(t *testing.T) {
	t.Parallel()
	p := open(t, `<input id=a value=ac onkeydown="keys++"><input type=password id=s>
		<input id=deaf onbeforeinput="return false"><script>keys = 0</script>`)
	p.do("insert_text", `{"text":"x","timeout_ms":50}`).Is(409)
	p.do("insert_text", `{"sel":"#a","text":"é😀"}`).OK(`"value":"acé😀"`)
	p.do("eval", `{"js":"a.setSelectionRange(1, 1)"}`).OK()
	p.do("insert_text", `{"text":"b"}`).OK()
	p.Shows("[a.value, keys]", `["abcé😀",0]`)
	p.do("insert_text", `{"sel":"#s","text":"hunter2"}`).OK("••••").Lacks("hunter2")
	p.do("insert_text", `{"sel":"#deaf","text":"x"}`).Is(409, "not_applied")
}

func TestHeldKeysStayDown(t *testing.T) {
	t.Parallel()
	p := open(t, `<input id=a><button onclick="shifts.push(event.shiftKey)">Go</button>
		<script>shifts = [], ups = []; onkeyup = e => ups.push(e.key)</script>`)
	p.do("key_down", `{"key":"Shift","sel":"#a"}`).OK()
	p.do("key", `{"key":"a"}`).OK()
	p.do("key", `{"key":"Shift"}`).OK()
	p.do("click", `{"name":"Go"}`).OK()
	p.Shows("ups", `["A"]`)
	p.do("key_up", `{"key":"Shift"}`).OK()
	p.do("click", `{"name":"Go"}`).OK()
	p.Shows("[a.value, shifts, ups]", `["A",[true,false],["A","Shift"]]`)
	p.do("key_down", `{"key":"Shfit"}`).Is(400, "Shift")
}

func TestMouseAtPoints(t *testing.T) {
	t.Parallel()
	p := open(t, `<body style="margin:0;height:3000px"><canvas id=pad width=300 height=200 aria-label=Pad></canvas><button>Go</button>
		<script>log = []; for (const type of ["pointerdown", "pointerup"]) pad.addEventListener(type, e => log.push([type, e.x, e.y, e.button].join()));
		pad.onpointermove = e => last = [e.x, e.y, e.buttons]; oncontextmenu = () => false</script>`)
	p.do("mouse_down", `{}`).Is(422, "give x and y")
	p.do("mouse_move", `{"x":9000,"y":5}`).Is(422, "outside the viewport")
	p.do("mouse_move", `{"x":10}`).Is(400)
	p.do("mouse_move", `{"x":10,"y":20}`).OK()
	p.do("mouse_move", `{"x":10,"y":20}`).OK()
	p.do("mouse_down", `{}`).OK("Pad")
	p.do("mouse_move", `{"x":100,"y":80}`).OK()
	p.Shows("last", `[100,80,1]`)
	p.do("click", `{"name":"Go"}`).Is(409, "still down")
	p.do("mouse_down", `{}`).Is(409, "still down")
	p.do("mouse_up", `{"x":120,"y":90}`).OK()
	p.do("mouse", `{"action":"down","button":"right"}`).OK()
	p.do("mouse_up", `{"button":"right"}`).OK()
	p.Shows("log", `["pointerdown,10,20,0","pointerup,120,90,0","pointerdown,120,90,2","pointerup,120,90,2"]`)
	p.do("click", `{"name":"Go"}`).OK()
	p.do("mouse_wheel", `{"x":50,"y":50,"by":[0,300]}`).OK()
	p.do("wait", `{"js":"scrollY === 300"}`).OK()
	p.do("mouse_wheel", `{}`).Is(400, "by")
}

func TestMouseCarriesAnHTML5Drag(t *testing.T) {
	t.Parallel()
	p := open(t, `<body style="margin:0"><div draggable=true style="height:60px" ondragstart="event.dataTransfer.setData('text/plain','card')">Card</div>
		<div style="height:200px" ondragover="return false" ondrop="this.textContent='got '+event.dataTransfer.getData('text/plain')">Bin</div>
		<button onclick="this.textContent='Pressed'">Go</button>`)
	p.do("mouse_down", `{"x":20,"y":20}`).OK()
	p.do("mouse_move", `{"x":40,"y":200}`).OK()
	p.do("mouse_up", `{}`).OK("got card")
	p.do("click", `{"name":"Go"}`).OK("Pressed")
}

func TestMouseAndTapReachAnotherSitesFrame(t *testing.T) {
	t.Parallel()
	inner := host.Site.CrossSite(host.Site.Page(`<body style="margin:0"><button style="width:200px;height:100px" onclick="this.textContent='by '+event.pointerType">Inner</button>`))
	p := open(t, `<body style="margin:0">`+frame(inner, ""))
	p.do("hover", `{"name":"Inner"}`).OK()
	p.do("mouse_down", `{"x":50,"y":50}`).OK("Inner")
	p.do("mouse_up", `{}`).OK("by mouse")
	p.do("tap", `{"role":"button"}`).OK("by touch")
}

func TestTap(t *testing.T) {
	t.Parallel()
	p := open(t, `<div style="height:2000px"></div><button id=a>Plain</button> <button id=b>Greedy</button> <button disabled>Off</button><script>log = [];
		for (const type of ["touchstart", "touchend", "click"]) addEventListener(type, e => log.push(e.target.id + " " + type));
		b.addEventListener("touchend", e => e.preventDefault())</script>`)
	p.do("tap", `{"name":"Plain"}`).OK()
	p.do("tap", `{"name":"Greedy"}`).OK("acted on the press")
	p.do("tap", `{"name":"Off","timeout_ms":50}`).Is(409, "disabled")
	p.Shows("log", `["a touchstart","a touchend","a click","b touchstart","b touchend"]`)
}

func TestSubmit(t *testing.T) {
	t.Parallel()
	echo := host.Site.HandleFunc(fresh("echo"), func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "sent %s %s", r.FormValue("q"), r.FormValue("how"))
	})
	p := open(t, `<p id=out>none</p>
		<form id=bare onsubmit="out.textContent='bare sent'; return false"><input name=requestSubmit aria-label=Bare></form>
		<form id=kept><button onclick="return false">Kept</button></form>
		<form method=post action="`+echo+`"><input name=q aria-label=Query required><button name=how value=pressed>Send</button></form>`)
	p.do("submit", `{"sel":"#out"}`).Is(422, "in no form")
	p.do("submit", `{}`).Is(422, "3 forms")
	p.do("submit", `{"sel":"#bare"}`).OK("bare sent").Lacks("note")
	p.do("submit", `{"sel":"#kept"}`).OK("kept it from submitting")
	p.do("submit", `{"name":"Query"}`).Is(422, "Query", "not valid")
	p.do("fill", `{"name":"Query","text":"cats"}`).OK()
	p.do("submit", `{}`).OK(`"status":200`, echo).Lacks("note")
	p.Get("text").OK("sent cats pressed")
}

func TestHighlight(t *testing.T) {
	t.Parallel()
	p := open(t, `<div style="height:3000px"></div><button>Far</button><button hidden id=h>Hidden</button>
		<button style="outline:none!important;box-shadow:none!important">Bare</button>`)
	ringed := func() bool {
		picture, err := png.Decode(bytes.NewReader([]byte(p.Get("screenshot").OK().Body)))
		if err != nil {
			t.Fatal(err)
		}
		for y := range picture.Bounds().Dy() {
			for x := range 100 {
				if r, g, b, _ := picture.At(x, y).RGBA(); r == 0xffff && g == 0 && b == 0xffff {
					return true
				}
			}
		}
		return false
	}
	before := p.Get("html").OK().Body
	p.do("highlight", `{"name":"Far","duration_ms":1}`).OK()
	p.do("wait", `{"js":"!document.getAnimations().length"}`).OK()
	if ringed() {
		t.Error("the ring outlasted its time")
	}
	p.do("highlight", `{"name":"Far","duration_ms":600000}`).OK()
	if !ringed() {
		t.Error("the screenshot has no ring")
	}
	p.Get("html").OK(before)
	p.do("highlight", `{"sel":"#h","timeout_ms":50}`).Is(409, "hidden")
	p.do("highlight", `{"name":"Bare"}`).Is(409, "no ring")
}
