package input

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const (
	startSteps  = 4 // moves that begin a drag,
	startStride = 4 // of this many pixels on both axes: past the thresholds in common use
	travelSteps = 6
	dwellSteps  = 5 // moves on the target, since libraries look for it only on later moves or on a timer
	frame       = 16 * time.Millisecond
)

// Drag presses the left button at from, moves far enough to begin a drag, asks
// to for the destination, moves there and lets go. to may scroll the page.
//
// native reports an HTML5 drag, which is played inside the browser and never
// reaches the operating system. Otherwise the page saw pointer events alone.
// If to or a move fails, an HTML5 drag is cancelled, and a pointer drag is let
// go where it began, which the page may take for a click there. After a drop in
// another site's frame, the source's dragend reports no effect.
func (m *Mouse) Drag(ctx context.Context, from Point, to func(context.Context) (Point, error)) (native bool, err error) {
	if err := m.Down(ctx, from, nil); err != nil {
		return false, err
	}
	return m.Carry(ctx, to)
}

// Carry is the rest of [Mouse.Drag], for a left button that [Mouse.Down] has pressed.
func (m *Mouse) Carry(ctx context.Context, to func(context.Context) (Point, error)) (native bool, err error) {
	d := m.drag
	if d == nil {
		return false, fault.BadRequest.Errorf("the left button is not down, so there is nothing to carry")
	}
	if err := d.carry(ctx, to); err != nil {
		_ = d.cancel(ctx) // the first error says more
		return d.data != nil, err
	}
	err = m.Up(ctx, m.at, nil)
	return d.data != nil, err
}

// DropFiles drops local files at p, as if dragged from a file manager. The
// paths are absolute, on the browser's machine. Check first that the page takes
// files there: where it does not, the browser opens them.
func (m *Mouse) DropFiles(ctx context.Context, p Point, paths []string) error {
	if len(paths) == 0 {
		return fault.BadRequest.Errorf("there are no files to drop: give at least one path")
	}
	const copyOnly = 1
	data := protocol.Params{"items": []any{}, "files": paths, "dragOperationsMask": copyOnly}
	return play(ctx, m.session, stroke{
		press:   []protocol.Command{dragEvent("dragEnter", p, data), dragEvent("dragOver", p, data)},
		release: []protocol.Command{dragEvent("drop", p, data)},
	})
}

// A drag is a pointer drag until the browser says that an HTML5 drag has begun.
type drag struct {
	mouse       *Mouse
	from        Point
	intercepted <-chan jsonv2.Value
	unsubscribe func()
	data        jsonv2.Value // of the HTML5 drag
	entered     bool         // the page under the pointer has been given data
}

func newDrag(m *Mouse, from Point) *drag {
	d := &drag{mouse: m, from: from}
	d.intercepted, d.unsubscribe = m.session.Subscribe(cdpinput.DragIntercepted.Method)
	return d
}

func (d *drag) carry(ctx context.Context, to func(context.Context) (Point, error)) error {
	for step := 1; step <= startSteps; step++ {
		if err := d.move(ctx, Point{nudge(d.from.X, step), nudge(d.from.Y, step)}, 0); err != nil {
			return err
		}
	}
	start := d.mouse.at
	end, err := to(ctx)
	if err != nil {
		return err
	}
	for step := 1; step <= travelSteps; step++ {
		part := float64(step) / travelSteps
		if err := d.move(ctx, Point{start.X + (end.X-start.X)*part, start.Y + (end.Y-start.Y)*part}, 0); err != nil {
			return err
		}
	}
	for left := dwellSteps - 1; left >= 0; left-- {
		if err := d.move(ctx, Point{end.X + float64(left%2), end.Y}, 0); err != nil {
			return err
		}
	}
	return nil
}

// nudge steps towards the viewport's origin where there is room, and so stays inside it.
func nudge(coordinate float64, step int) float64 {
	if coordinate > startSteps*startStride {
		step = -step
	}
	return coordinate + float64(step*startStride)
}

func (d *drag) move(ctx context.Context, p Point, modifiers Modifiers) error {
	if d.data == nil {
		if err := protocol.Run(ctx, d.mouse.session, d.mouse.move(p, modifiers)); err != nil {
			return err
		}
		return d.notice()
	}
	// Only dragEnter gives the data to another site's frame, and in a frame that
	// has it already the page sees a dragover.
	d.mouse.at, d.entered = p, true
	if err := protocol.Run(ctx, d.mouse.session, dragEvent("dragEnter", p, d.data)); err != nil {
		return err
	}
	// Unlike a move, a drag event does not wait for the page to draw.
	select {
	case <-time.After(frame):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// notice takes the data of an HTML5 drag, if one has begun.
func (d *drag) notice() error {
	select {
	case params, ok := <-d.intercepted:
		if !ok {
			return nil // the session has ended, as the next command will say
		}
		var event struct {
			Data jsonv2.Value `json:"data"`
		}
		err := protocol.Unmarshal(params, &event)
		d.data = event.Data
		return err
	default:
		return nil
	}
}

func (d *drag) drop(ctx context.Context, p Point, o ClickOptions) error {
	m := d.mouse
	if err := d.notice(); d.data == nil {
		return cmp.Or(d.end(ctx, m.release(p, o)), err)
	}
	var commands []protocol.Command
	if !d.entered || m.at != p {
		commands = append(commands, dragEvent("dragEnter", p, d.data), dragEvent("dragOver", p, d.data))
	}
	m.at = p
	err := release(ctx, m.session, append(commands, dragEvent("drop", p, d.data))...)
	// A drop in another site's frame leaves the source dragging, and deaf to the mouse.
	cancelled := d.cancel(ctx)
	return cmp.Or(err, cancelled)
}

func (d *drag) cancel(ctx context.Context) error {
	m := d.mouse
	if d.data == nil {
		return d.end(ctx, m.move(d.from, 0), m.release(d.from, ClickOptions{Button: Left, Clicks: 1}))
	}
	m.buttons &^= buttonBits[Left] // an HTML5 drag ends with no mouseup
	nothing := protocol.Params{"items": []any{}, "dragOperationsMask": 0}
	return d.end(ctx, dragEvent("dragCancel", d.from, nothing))
}

// end sends the drag's last commands, and leaves later drags to the user.
func (d *drag) end(ctx context.Context, last ...protocol.Command) error {
	d.unsubscribe()
	d.mouse.drag = nil
	err := release(ctx, d.mouse.session, last...)
	restored := release(ctx, d.mouse.session, interceptDrags(false)) // also after an error
	return cmp.Or(err, restored)
}

func interceptDrags(enabled bool) protocol.Command {
	return protocol.Bind(cdpinput.SetInterceptDrags, cdpinput.SetInterceptDragsParams{Enabled: enabled})
}

// dragEvent passes data on as the browser gave it: cdproto's DragData would drop what it does not know.
func dragEvent(kind string, p Point, data any) protocol.Command {
	return protocol.Command{Method: cdpinput.DispatchDragEvent.Method, Params: protocol.Params{"type": kind, "x": p.X, "y": p.Y, "data": data}}
}
