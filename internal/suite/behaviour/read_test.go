package behaviour

import (
	"fmt"
	"image"
	_ "image/jpeg"
	"image/png"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestEval(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<meta http-equiv=Content-Security-Policy content="script-src 'none'"><p id=p>x</p>`)
		for expression, want := range map[string]string{
			`[0, "", false, null, -1.5]`:           `[0,"",false,null,-1.5]`,
			`await Promise.resolve("<&>\n\0é")`:    `"<&>\n\u0000é"`,
			`"a\ud83cb"`:                           `"a\ufffdb"`,
			`[new Date(0), new URL("http://a/")]`:  `["1970-01-01T00:00:00.000Z","http://a/"]`,
			`[2n ** 70n, NaN, undefined, /a/g, p]`: `["1180591620717411303424n","NaN","[undefined]","/a/g","<p id=\"p\">"]`,
			`[new Map([[1, 2]]), new Set("ab"), new TypeError("t"), function f() {}]`: `[[[1,2]],["a","b"],"TypeError: t","[function f]"]`,
			`((a) => a.self = a)({n: 1})`:                 `{"n":1,"self":"[circular]"}`,
			`["\n\x01", "\"\n"].map((s) => s.repeat(40))`: `["` + strings.Repeat(`\n\u0001`, 40) + `","` + strings.Repeat(`\"\n`, 40) + `"]`,
			`"x".repeat(3e6).length // note`:              `3000000`,
		} {
			tab.Shows(expression, want)
		}
		if body := tab.Post("eval", `{"js":"return '<'.repeat(2e6)"}`).OK().Body; len(body) < 2e6 || len(body) > 2e6+20 {
			t.Errorf("a long value came as %d bytes", len(body))
		}
		tab.Post("eval", `{"js":"say(1); throw new RangeError('too far')"}`).Is(422, `"script_error"`, "RangeError: too far")
		tab.Post("eval", `{"js":"throw {code: 7}"}`).Is(422, `code`)
		tab.Post("eval", `{"js":"say(2); return ("}`).Is(422, "none of it ran")
		tab.Post("eval", `{"js":"say(3); await new Promise((keep) => window.kept = keep)","timeout_ms":1000}`).Is(504)
		tab.Post("eval", `{"js":"say(4); for (;;);","timeout_ms":1000}`).Is(504)
		tab.Shows("log", `[1,3,4]`)
	})
}

func TestQueryPagesItsMatches(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body style="margin:0"><a href=/x data-n=1 style="display:block;width:30px;height:20px">one</a>`+strings.Repeat("<a>more</a>", 400))
		tab.Get("query?sel=a&limit=1").OK(`"text":"one"`, `"data-n":"1"`, `"box":{"x":0,"y":0,"width":30,"height":20}`, `"more":400`)
		tab.Get("query?sel=a&since=400").OK(`"more":0`).Lacks("one")
		tab.Get("query?sel=b").OK(`{"items":[],"more":0}`)
		if body := tab.Get("query?sel=a").OK().Lacks(`"more":0`).Body; len(body) > 16100 {
			t.Errorf("%d bytes", len(body))
		}
	})
}

func pictureOf(t *testing.T, reply testhost.Reply, format string) image.Image {
	t.Helper()
	picture, got, err := image.Decode(strings.NewReader(reply.OK().Body))
	if err != nil || got != format || reply.Header.Get("Content-Type") != "image/"+format {
		t.Fatalf("a picture in %q, want %s: %v", got, format, err)
	}
	return picture
}

func wantColour(t *testing.T, picture image.Image, x, y int, want string) {
	t.Helper()
	r, g, b, _ := picture.At(x, y).RGBA()
	if got := fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8); got != want {
		t.Errorf("the pixel at %d,%d of %v is %s, want %s", x, y, picture.Bounds(), got, want)
	}
}

func TestScreenshot(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body style="margin:0;background:#00f"><div style="height:1500px"></div>
<button style="display:block;border:0;width:80px;height:40px;background:#0f0" aria-label=Patch></button>`)
		wantColour(t, pictureOf(t, tab.Get("screenshot"), "png"), 50, 50, "0000ff")
		if size := pictureOf(t, tab.Get("screenshot?fit=300&format=jpeg"), "jpeg").Bounds().Size(); size.X != 300 {
			t.Errorf("fit=300 gave %v", size)
		}
		patch := pictureOf(t, tab.Get(fmt.Sprint("screenshot?within=", refOf(t, tab.Get("snapshot").Body, "Patch"))), "png")
		if wantColour(t, patch, 40, 20, "00ff00"); patch.Bounds().Size() != image.Pt(80, 40) {
			t.Errorf("within gave %v", patch.Bounds())
		}
		labelled := pictureOf(t, tab.Get("screenshot?full=1&refs=1"), "png")
		wantColour(t, labelled, 40, 1520, "00ff00")
		wantColour(t, labelled, 79, 1520, "d00050")
		tab.Shows("scrollY", "0")
	})
}

func TestThinPicturesDoNotStallATab(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body style="margin:0"><div role=toolbar aria-label=Bar style="width:900px;height:2px;background:#0f0"></div>
<div role=toolbar aria-label=Rule style="width:2px;height:900px;background:#00f"></div>`)
		outline := tab.Get("snapshot").OK().Body
		for name, colour := range map[string]string{`"Bar"`: "00ff00", `"Rule"`: "0000ff"} {
			for range 4 {
				wantColour(t, pictureOf(t, tab.Get(fmt.Sprint("screenshot?within=", refOf(t, outline, name))), "png"), 1, 1, colour)
			}
		}
		tab.Post("viewport", `{"width":20,"height":8000}`).Is(422, "100 times")
		tab.Post("viewport", `{"width":40,"height":4000}`).OK()
		for range 4 {
			wantColour(t, pictureOf(t, tab.Get("screenshot"), "png"), 1, 500, "0000ff")
		}
	})
}

func TestPicturesTakenAtOnceAreEachTheirOwn(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body style="margin:0;background:#00f"><p style="height:900px"></p><p style="height:900px;background:#f00"></p>`)
		tab.Post("viewport", `{"width":200,"height":200}`).OK()
		var takers sync.WaitGroup
		for query, height := range map[string]int{"screenshot": 200, "screenshot?full=1": 1848} {
			takers.Go(func() {
				for range 5 {
					if size, err := png.DecodeConfig(strings.NewReader(tab.Get(query).Body)); err != nil || size.Height != height {
						t.Errorf("%s is %d high, want %d: %v", query, size.Height, height, err)
					}
				}
			})
		}
		takers.Wait()
		tab.Shows("innerHeight", "200")
	})
}

func TestFullScreenshotsAreWholeAndLeaveThePage(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		const end = `<div style="height:100px;background:#f00"></div>`
		tall := page(t, h, `<body style="margin:0"><div style="height:17000px;background:#00f"></div>`+end+
			`<aside id=drawer style="position:fixed;inset:100% 0 -100%;background:#0f0"></aside>`)
		tall.Post("viewport", `{"width":100,"height":500}`).OK() // few pixels, for the race detector's sake
		run(tall, "scrollTo(0, 900)")
		picture := pictureOf(t, tall.Get("screenshot?full=1"), "png")
		wantColour(t, picture, 9, 16999, "0000ff")
		wantColour(t, picture, 9, 17000, "ff0000")
		wantColour(t, picture, 9, 700, "0000ff")
		wantColour(t, picture, 9, 1600, "0000ff")
		tall.Shows("[scrollY, getComputedStyle(drawer).opacity]", `[900,"1"]`)

		shell := page(t, h, `<body style="margin:0;height:100vh;display:flex;flex-direction:column;overflow:hidden"><header style="flex:0 0 50px;background:#0f0"></header>
<main id=pane style="overflow:auto"><div style="position:sticky;top:0;height:30px;background:#ff0"></div><div style="height:2000px;background:#00f"></div>`+end+`</main>`)
		run(shell, "pane.scrollTop = 300")
		picture = pictureOf(t, shell.Get("screenshot?full=1"), "png")
		for y := range 2180 {
			wantColour(t, picture, 9, y, map[bool]string{y < 50: "00ff00", y >= 50 && y < 80: "ffff00", y >= 80 && y < 2080: "0000ff", y >= 2080: "ff0000"}[true])
			if t.Failed() {
				break
			}
		}
		shell.Shows("pane.scrollTop", "300")
	})
}

func TestCaptureCoversFramesWorkersAndNavigation(t *testing.T) {
	everyWay(t, func(t *testing.T, h *testhost.Host) {
		echo := handle(h, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Set-Cookie", "id=crumb")
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, `{"rows":[{"got":%q},{"got":"é2"}]}`, body)
		})
		path := strings.TrimPrefix(echo, h.Site.URL(""))
		post := func(who string) string {
			return `fetch("` + path + `?` + who + `", {method: "POST", body: "from ` + who + `"}).then((r) => r.text())`
		}
		worker := replying(h, 200, `console.log("in worker", {a: {b: 1}}); `+post("worker")+`.then(() => postMessage(1))`, "Content-Type", "text/javascript")
		tab := page(t, h, `<iframe src="`+crossSite(h, `<script>`+post("frame")+`.then(say); throw new Error("in frame")</script>`)+`"></iframe>
<script>new Worker("`+worker+`").onmessage = () => say(1); `+post("page")+`.then(say); fetch("`+dropping(h)+`").catch(() => say(1))</script>`)
		tab.Shows("(await logged(4)).length", "4")
		tab.Get("network?body=0:100").OK(`"request_body":"from worker"`, `\"got\":\"from frame\"`, `"type":"document"`, "ERR_EMPTY_RESPONSE")
		tab.Get("console").OK("in worker", "b: 1", "in frame")

		tab.Post("navigate", to(crossSite(h, "away"))).OK()
		var listing struct{ Items []struct{ ID int } }
		tab.Get("network?filter=%3Fpage").Decode(&listing)
		request := fmt.Sprint("network/", listing.Items[0].ID)
		tab.Get(request + "?body=2:6").OK(`"body":"rows"`).Lacks("crumb")
		tab.Get(request + "?secrets=1").OK("crumb")
		tab.Get(request + "?shape=1").OK("rows:[2")
		tab.Get(request + "?path=/rows/1").OK(`"value":{"got":"é2"}`).Lacks("from page")
		tab.Get(request + "?raw=1").OK(`{"rows":[{"got":"from page"},{"got":"é2"}]}`)
		tab.Get("console?level=error").OK("in frame").Lacks("in worker")
	})
}

func TestEvalNeedsNoBuiltIn(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<script>Object.prototype.planted = 1; Object.prototype.toJSON = Array.prototype.toJSON = () => "forged";
Object.prototype.toString = Object.prototype.hasOwnProperty = Function.prototype.call = Object.keys = Array.isArray = JSON.stringify = null</script>`)
		tab.Shows(`{a: [1, {length: 2}], b: new Uint8Array([7]), c: new Error("e"), d: new Number(3), e: new DOMPoint(1).toJSON().x, f: new WeakMap()}`,
			`{"a":[1,{"length":2}],"b":[7],"c":"Error: e","d":3,"e":1,"f":"[object WeakMap]"}`)
		tab.Shows(`{a: 1, get b() { throw 2 }}`, `{"a":1,"b":"[a getter that throws]"}`)
	})
}

func TestTextIsWhatTheStylesShow(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>.out::before{content:"four"} .icon::before{content:"\e001"}</style>
<div style="display:flex;flex-direction:column-reverse"><div>two</div><div>one</div></div>
<div style="display:grid"><div style="order:1" class=out></div><div>three<i class=icon></i></div></div>
<textarea style="-webkit-text-security:disc">hunter2</textarea>`)
		tab.Get("text").OK("one\ntwo\nthree\nfour").Lacks("hunter2")
		tab.Get("snapshot").OK(`text "four"`).Lacks("hunter2")
		tab.Get("html").OK().Lacks("hunter2")
	})
}

func TestAWaitDoesNotSeeWhatIsTransparent(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p id=toast style="opacity:0">Saved</p><p id=spinner>Working</p>`)
		tab.Post("wait", `{"text":"Saved",`+briefly+`}`).Is(504)
		run(tab, "toast.style.opacity = 1; spinner.style.opacity = 0")
		tab.Post("wait", `{"text":"Saved","gone":"#spinner"}`).OK()
	})
}

func TestABranchThatNestsTooDeeplyIsCut(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body>`+strings.Repeat("<div>", 500)+`<button id=deep>Deep</button>`)
		tab.Get("snapshot").OK(`button "Deep"`)
		run(tab, `let el = deep; for (let i = 0; i < 2500; i++) el = el.appendChild(document.createElement("span"))`)
		tab.Get("snapshot").OK(`button "Deep"`, "nested deeper")
		tab.Get("text").OK("Deep")
	})
}
