package act

import (
	"context"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// MouseInput is one move, press, release or turn of the wheel.
type MouseInput struct {
	Action string       // move, down, up or wheel
	At     *input.Point // nil for where the pointer is
	Button input.Button
	By     input.Point
}

// dragSteps is how many moves a pressed pointer takes. Pages begin a drag only after several.
const dragSteps = 6

// Mouse works the mouse at a point, and confirms that the page got the event.
func (t *Tab) Mouse(ctx context.Context, opts MouseInput, options Options) (*Result, error) {
	return t.act(ctx, actionInfo{verb: "mouse"}, snapshot.Target{}, options, func(ctx context.Context, r *run, _ *script.Element, _ int) error {
		p, placed := t.mouse.Position()
		if opts.At != nil {
			p = *opts.At
		} else if !placed {
			return fault.BadValue.Errorf("the pointer has not been anywhere in this tab yet: give x and y; nothing was done")
		}
		if opts.Action != "up" || opts.At != nil { // a button can always be let go
			if err := t.page.CheckPoint(ctx, script.Point(p)); err != nil {
				return err
			}
		}
		button := &input.ClickOptions{Button: opts.Button}
		switch opts.Action {
		case "down":
			return r.confirmed(ctx, "pointerdown mousedown", func() error { return t.mouse.Down(ctx, p, button) })
		case "up":
			return r.confirmed(ctx, "pointerup mouseup drop dragend", func() error {
				if at, _ := t.mouse.Position(); at != p {
					if err := t.glide(ctx, p); err != nil {
						return err
					}
				}
				return t.mouse.Up(ctx, p, button)
			})
		case "wheel":
			return r.confirmed(ctx, "wheel", func() error { return t.mouse.Wheel(ctx, p, opts.By.X, opts.By.Y) })
		default:
			// A scrollbar that is held keeps the moves to itself.
			return r.confirmed(ctx, "pointermove dragenter dragover dragstart scroll", func() error { return t.glide(ctx, p) })
		}
	})
}

func (t *Tab) glide(ctx context.Context, to input.Point) error {
	if t.mouse.Pressed() {
		return t.slide(ctx, to, dragSteps)
	}
	return t.mouse.Move(ctx, to, 0)
}

// slide moves the pointer along a line.
func (t *Tab) slide(ctx context.Context, to input.Point, steps int) error {
	from, _ := t.mouse.Position()
	for step := 1; step < steps; step++ {
		part := float64(step) / float64(steps)
		if err := t.mouse.Move(ctx, input.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}, 0); err != nil {
			return err
		}
	}
	return t.mouse.Move(ctx, to, 0)
}
