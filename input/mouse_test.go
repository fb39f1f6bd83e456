package input_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

// boxes lays out each element of the body as a square of 100 pixels, side by side.
const boxes = `<style>body { margin: 0; display: flex; user-select: none } body > * { width: 100px; height: 100px; border: 0; flex: none }</style><body>`

func box(n float64) input.Point { return input.Point{X: n*100 + 50, Y: 50} }

func towards(p input.Point) func(context.Context) (input.Point, error) {
	return func(context.Context) (input.Point, error) { return p, nil }
}

func TestClicks(t *testing.T) {
	s := open(t, boxes+`<div></div><script>onclick = ondblclick = onauxclick = (e) => seen.push([e.type, e.button, e.detail, +e.shiftKey, e.x, +e.isTrusted].join(" "))
		oncontextmenu = () => false</script>`)
	mouse, ctx := input.NewMouse(s), testbrowser.Context(t)
	if _, placed := mouse.Position(); placed {
		t.Error("a new mouse has a position")
	}
	must.Do(t, mouse.Click(ctx, box(0), &input.ClickOptions{Clicks: 2, Modifiers: input.Shift}))
	expect(t, s, "seen.splice(0)", "click 0 1 1 50 1,click 0 2 1 50 1,dblclick 0 2 1 50 1")
	must.Do(t, mouse.Click(ctx, box(0), &input.ClickOptions{Button: input.Right}))
	must.Do(t, mouse.Down(ctx, box(1), nil))
	must.Do(t, mouse.Up(ctx, box(1), nil))
	if err := mouse.Click(ctx, box(2), &input.ClickOptions{Clicks: -1}); !errors.Is(err, fault.BadRequest) {
		t.Errorf("-1 clicks: %v", err)
	}
	expect(t, s, "seen", "auxclick 2 1 0 50 1,click 0 1 0 150 1")
	if at, _ := mouse.Position(); at != box(1) {
		t.Errorf("the mouse is at %v", at)
	}
}

func TestWheel(t *testing.T) {
	s := open(t, boxes+`<div id=pane style="overflow: auto"><p style="height: 900px"></div><script>ended = new Promise((r) => pane.onscrollend = r)</script>`)
	must.Do(t, input.NewMouse(s).Wheel(testbrowser.Context(t), box(0), 0, 120))
	expect(t, s, "ended.then(() => pane.scrollTop)", "120")
}

const (
	dragSource = `<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'parcel')" ondragend="seen.push('end ' + event.dataTransfer.dropEffect)" onclick="seen.push('click')">a</div>`
	dropZone   = `<div style="height: 100px" ondragover="return false" ondrop="top.postMessage(event.dataTransfer.getData('text/plain'), '*'); return false">b</div>`
	awaitDrop  = `<script>dropped = new Promise((r) => onmessage = (e) => r(e.data))</script>`
)

func TestNativeDrag(t *testing.T) {
	for effect, target := range map[string]string{
		"copy": dropZone,
		"none": `<iframe src="` + site.CrossSite(site.Page(dropZone)) + `"></iframe>`, // Chromium tells the source nothing
	} {
		t.Run(effect, func(t *testing.T) {
			s := open(t, boxes+dragSource+"<div></div>"+target+awaitDrop)
			mouse, ctx := input.NewMouse(s), testbrowser.Context(t)
			if native, err := mouse.Drag(ctx, box(0), towards(box(2))); !native || err != nil {
				t.Fatalf("native %t, %v", native, err)
			}
			expect(t, s, "dropped", "parcel")
			must.Do(t, mouse.Click(ctx, box(0), nil))
			expect(t, s, "seen", "end "+effect+",click")
		})
	}
}

const pointerDrag = `<div id=a onclick="seen.push('click')"></div><div id=b></div><script>let from, over
	onpointerdown = (e) => from = e
	onpointermove = (e) => { if (e.buttons === 1 && (over || Math.hypot(e.x - from.x, e.y - from.y) > 15)) over = e.target.id }
	onpointerup = () => { seen.push("over " + over); over = "" }</script>`

func TestPointerDrag(t *testing.T) {
	s := open(t, boxes+pointerDrag)
	native, err := input.NewMouse(s).Drag(testbrowser.Context(t), box(0), func(context.Context) (input.Point, error) {
		expect(t, s, "over", "a") // the drag has begun
		return box(1), nil
	})
	if native || err != nil {
		t.Fatalf("native %t, %v", native, err)
	}
	expect(t, s, "seen", "over b")
}

func TestFailedDragDropsNothing(t *testing.T) {
	lost := errors.New("the target has gone")
	for page, want := range map[string]string{
		dragSource + `<script>ondragover = () => false; ondrop = () => seen.push("drop")</script>`: "end none,click",
		pointerDrag: "over a,click,over ,click",
	} {
		s := open(t, boxes+page)
		mouse, ctx := input.NewMouse(s), testbrowser.Context(t)
		if _, err := mouse.Drag(ctx, box(0), func(context.Context) (input.Point, error) { return box(1), lost }); !errors.Is(err, lost) {
			t.Fatal(err)
		}
		must.Do(t, mouse.Click(ctx, box(0), nil))
		expect(t, s, "seen", want)
	}
}

func TestDropFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "résumé.txt")
	must.Do(t, os.WriteFile(path, []byte("ten years"), 0o600))
	s := open(t, `<script>ondragover = () => false
		dropped = new Promise((r) => ondrop = (e) => { r(e.dataTransfer.files[0]); return false })</script>`)
	must.Do(t, input.NewMouse(s).DropFiles(testbrowser.Context(t), box(0), []string{path}))
	expect(t, s, "dropped.then(async (file) => [file.name, await file.text()])", "résumé.txt,ten years")
}
