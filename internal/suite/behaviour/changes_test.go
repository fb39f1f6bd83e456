package behaviour

import (
	"fmt"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestChangesShowFormatsAndDrawings(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<button onclick="word.style.fontStyle = word.style.fontStyle ? '' : 'italic'">Slant</button>
<div contenteditable aria-label=Draft>Plant the <span id=word>tulips</span> today</div>
<button onclick="draw('<g><path d=&quot;M80 35L200 135&quot; fill=none stroke=transparent /><path d=&quot;M80 35L200 135&quot; fill=none stroke=red /></g>')">Join</button>
<button onclick="draw('<circle cx=250 cy=40 r=10 />')">Dot</button>
<button onclick="wires.innerHTML = wires.innerHTML">Redraw</button>
<svg width=400 height=200><g id=wires></g>
<g><rect x=10 y=20 width=70 height=30 fill=tan /><text x=15 y=40>Pump</text></g>
<g style=cursor:move><rect x=200 y=120 width=90 height=30 fill=tan /><text x=240 y=140>Tank</text></g></svg>
<script>const draw = (markup) => wires.insertAdjacentHTML("beforeend", markup)</script>`)
		wantChanges(t, tab.Post("click", `{"name":"Slant"}`), `~ [] "tulips" is now italic`)
		wantChanges(t, tab.Post("click", `{"name":"Slant"}`), `~ [] "tulips" is no longer italic`)
		wantChanges(t, tab.Post("click", `{"name":"Join"}`), `+ drawn line from "Pump" to "Tank"`)
		tab.Post("click", `{"name":"Dot"}`).OK("+ drawn circle 20x20 at ")
		wantChanges(t, tab.Post("click", `{"name":"Redraw"}`))
	})
}

func TestAFailureSaysWhatChanged(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input type=password id=key value=quince-8841-lantern><p id=why></p>
<label><input type=checkbox onclick="why.textContent = 'Not with ' + key.value; return false">Agree</label>`)
		tab.Post("check", `{"name":"Agree",`+briefly+`}`).Is(http.StatusConflict, "not_applied", `"changes":["+ text \"Not with ••••`).Lacks("quince")
	})
}

// Each of these changes a large page between its outline and a click, and leaves its DOM alone.
func TestALargePageIsNotComparedWithAStaleOutline(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style></style><button onclick="count.textContent++">More</button><p id=count>0</p>
<p id=note>Note</p><div id=tip popover=manual style="inset:auto 0 0 auto">Tip</div><input id=box type=checkbox aria-label=Box><div id=plain>Plain</div>`+
			strings.Repeat("<p><a href=#a>link</a> <b>word</b></p>", 4000))
		for i, js := range []string{
			"0", "document.styleSheets[0].insertRule('#note{visibility:hidden}')", "tip.showPopover()", "box.checked = true", "plain.onclick = () => {}",
		} {
			more := on(t, tab, "More")
			run(tab, js)
			wantChanges(t, tab.Post("click", more), fmt.Sprintf(`~ text "%d"`, i+1))
		}
		run(tab, "document.styleSheets[0].deleteRule(0)")
		wantChanges(t, tab.Post("key", `{"key":"Enter"}`), `~ text "6"`)
	})
}

func TestRepliesSpareALook(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		var rows strings.Builder
		for i := range 400 {
			fmt.Fprintf(&rows, "<li style=height:50px>Crate %d.", i)
		}
		store := sameSite(h, `<h1>Store</h1><button onpointerenter="setTimeout(() => hint.hidden = false, 800)">Why</button><p id=hint hidden>Because</p>
<ul aria-label=Crates style="height:100px;overflow:auto">`+rows.String())
		tab := page(t, h, "")
		var loaded struct{ Outline string }
		if tab.Post("navigate", `{"url":"`+store+`"}`).Decode(&loaded); !strings.Contains(loaded.Outline, `heading "Store"`) || len(loaded.Outline) > 4000 {
			t.Errorf("the outline has %d bytes:\n%s", len(loaded.Outline), loaded.Outline)
		}
		tab.Post("reload", `{"outline":90000}`).OK("Crate 399")
		tab.Post("reload", `{"outline":false}`).OK().Lacks("outline")
		tab.Post("reload", `{"outline":"90000"}`).OK("Crate 399")
		tab.Post("reload", `{"outline":"yes"}`).Is(http.StatusBadRequest, "number of bytes")

		tab.Post("wait", `{"text":"crate 7."}`).OK(`"found":"[`, `listitem \"Crate 7.\"`)
		tab.Post("wait", `{"sel":"h1"}`).OK(`"found":"[`, `heading \"Store\"`)
		wantChanges(t, tab.Post("scroll", `{"name":"Crates","role":"list","by":[0,100]}`), `+ [] listitem "Crate 2."`, `+ [] listitem "Crate 3."`)
		tab.Post("scroll", `{"name":"Crates","role":"list","until":"Crate 30"}`).OK(`Crate 30.`, `"changes":[]`).Lacks("Crate 300", "Crate 29")
		tab.Post("hover", `{"name":"Why"}`).OK("Because")
	})
}

func TestAFullPictureHasWhatIsPutOff(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		blue := handle(h, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "image/svg+xml")
			fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="blue"/></svg>`)
		})
		tab := page(t, h, `<!doctype html><style>body{margin:0} img{display:block;width:200px;height:100px}</style><div style=height:9000px></div>
<section style="content-visibility:auto;contain-intrinsic-size:20px"><div style="position:absolute;inset:0;background:blue"></div><div style=height:100px></div></section>
<img loading=lazy src="`+blue+`?native"><img id=scripted data-src="`+blue+`?scripted">
<script>new IntersectionObserver(([seen]) => { if (seen.isIntersecting) scripted.src = scripted.dataset.src }).observe(scripted)</script>`)
		picture, err := png.Decode(strings.NewReader(tab.Get("screenshot?full=1").OK().Body))
		if err != nil {
			t.Fatal(err)
		}
		for y, wantBlue := range map[int]bool{50: false, 9090: true, 9150: true, 9250: true} {
			if r, _, b, _ := picture.At(50, y).RGBA(); (r == 0 && b > 0) != wantBlue {
				t.Errorf("at %d the picture is %v", y, picture.At(50, y))
			}
		}
		tab.Shows(`[scrollY, document.getAnimations().length, document.images[0].loading].join()`, `"0,0,lazy"`)
	})
}
