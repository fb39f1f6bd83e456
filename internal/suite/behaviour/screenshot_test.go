package behaviour

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

var red, refInk = color.RGBA{0xff, 0, 0, 0xff}, color.RGBA{0xd0, 0, 0x50, 0xff}

// partIn returns the bounds of a screenshot's pixels of one colour, in CSS pixels by the reply's own scale.
func partIn(t *testing.T, reply testhost.Reply, colour color.RGBA) (part image.Rectangle) {
	t.Helper()
	picture := pictureOf(t, reply, "png")
	scale, err := strconv.ParseFloat(reply.Header.Get("X-Espai-Scale"), 64)
	must.Do(t, err)
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == colour {
				part = part.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	css := func(p image.Point) image.Point {
		return image.Pt(int(math.Round(float64(p.X)/scale)), int(math.Round(float64(p.Y)/scale)))
	}
	return image.Rectangle{css(part.Min), css(part.Max)}
}

func wantRed(t *testing.T, tab *testhost.Tab, query string, want image.Rectangle) {
	t.Helper()
	const slack = 4 // the edge of a picture that was scaled down is blurred
	if got := partIn(t, tab.Get("screenshot?"+query), red); !got.In(want.Inset(-slack)) || !want.Inset(slack).In(got) {
		t.Errorf("screenshot?%s is red at %v, want %v", query, got, want)
	}
}

func TestScreenshotsShowTheRightRegionAndTellTheirScale(t *testing.T) {
	const patch = `<button id=patch aria-label=Patch style="position:absolute;border:0;width:80px;height:40px;background:#f00;%s"></button>`
	for _, c := range []struct {
		name, dir, emulate string
		zoom               float64
	}{
		{"zoomed", "ltr", "", 1.5},
		{"right to left", "rtl", "", 1},
		{"right to left, zoomed out and dense", "rtl", `{"width":500,"height":300,"scale":2}`, 0.75},
		{"shrunk by a phone", "ltr", `{"width":600,"height":400,"scale":2,"mobile":true}`, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			once(t, func(t *testing.T, h *testhost.Host) {
				tab := page(t, h, "")
				inFull, side := image.Rect(400, 250, 480, 290), "left"
				if c.dir == "rtl" {
					inFull, side = image.Rect(1020, 250, 1100, 290), "right"
				}
				tab.Post("navigate", map[string]string{"url": h.Site.Page(`<!doctype html><html dir=` + c.dir + `><body style="margin:0">
<div style="width:1500px;height:1000px"></div>` + fmt.Sprintf(patch, "top:250px;"+side+":400px"))}).OK()
				if c.emulate != "" {
					tab.Post("emulate", c.emulate).OK()
				}
				zoom(t, h, tab, c.zoom)
				run(tab, `scrollTo(document.dir === "rtl" ? -60 : 60, 100)`)
				var at struct{ Value image.Point }
				tab.Post("eval", `{"js":"const {x, y} = patch.getBoundingClientRect(); return {X: Math.round(x - visualViewport.offsetLeft), Y: Math.round(y - visualViewport.offsetTop)}"}`).OK().Decode(&at)
				own := image.Rect(0, 0, 80, 40)
				for _, query := range []string{"", "fit=500", "refs=1"} {
					wantRed(t, tab, query, own.Add(at.Value))
				}
				wantRed(t, tab, fmt.Sprint("within=", refOf(t, tab.Get("snapshot").Body, "Patch")), own)
				wantRed(t, tab, "full=1&fit=750", inFull)
				if label := partIn(t, tab.Get("screenshot?full=1&fit=750&refs=1"), refInk); !label.Max.Sub(inFull.Max).In(image.Rect(-4, -4, 4, 4)) {
					t.Errorf("the ref is drawn at %v, and its control at %v", label, inFull)
				}
			})
		})
	}
}

// zoom sets the browser's zoom for one tab, as its user would.
func zoom(t *testing.T, h *testhost.Host, tab *testhost.Tab, factor float64) {
	t.Helper()
	if factor == 1 {
		return
	}
	if h != ways[0].open(t) {
		t.Log("only the extension can set a zoom, so this runs unzoomed")
		return
	}
	run(tab, "window.unzoomed = devicePixelRatio")
	set := fmt.Sprintf(`chrome.tabs.setZoomSettings(%d, {scope: "per-tab"}).then(() => chrome.tabs.setZoom(%[1]d, %v))`, tab.ID, factor)
	must.Do(t, h.Chrome.InWorker(testbrowser.Context(t), set, nil))
	run(tab, "while (devicePixelRatio === unzoomed) await new Promise(requestAnimationFrame)")
}

func TestAZoomedPaneIsUnrolledWhole(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<!doctype html><body style="margin:0;height:100vh;overflow:hidden"><main style="height:100%;overflow:auto">
<div style="height:1100px"></div><div style="width:80px;height:40px;background:#f00"></div><div style="height:60px"></div></main>`)
		zoom(t, h, tab, 1.5)
		wantRed(t, tab, "full=1&fit=900", image.Rect(0, 1100, 80, 1140))
	})
}

func TestPicturesPastTheViewportKeepTheLayoutAndTheScrollbars(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		const long = `<div style="height:2000px"></div>`
		tab := page(t, h, `<!doctype html><body style="margin:0"><div id=pane style="width:300px;height:20vh;overflow:auto">`+long+`</div>
<iframe id=frame style="width:50%" src="`+h.Site.Page("<!doctype html>"+long)+`"></iframe>
<div role=toolbar aria-label=Column style="margin:auto;width:100px;height:1500px;background:#f00"></div>`)
		const layout = `JSON.stringify([document.documentElement, pane, frame.contentDocument.documentElement].map((el) => [el.clientWidth, el.scrollTop]))`
		run(tab, "scrollTo(0, 300); pane.scrollTop = 50; window.before = "+layout)
		tab.Shows("pane.clientWidth < 300", "true")
		wantRed(t, tab, fmt.Sprint("within=", refOf(t, tab.Get("snapshot").Body, "Column")), image.Rect(0, 0, 100, 1500))
		tab.Shows(layout+" === before || [before, "+layout+"]", "true")
		tab.Get("screenshot?full=1&fit=300").OK()
		tab.Shows(layout+" === before || [before, "+layout+"]", "true")
	})
}
