package browser

import (
	"cmp"
	"context"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// MouseAction is what [Mouse] does.
type MouseAction string

// The actions. A button that MouseDown presses stays down until MouseUp: the pointer
// drags meanwhile, and a click or a drag with that button is refused.
const (
	MouseMove  MouseAction = "move"
	MouseDown  MouseAction = "down"
	MouseUp    MouseAction = "up"
	MouseWheel MouseAction = "wheel"
)

// MouseOptions configure [Mouse]. Nil means the left button, where the pointer is.
type MouseOptions struct {
	ActionOptions
	// At is where the pointer goes first, in the viewport's CSS pixels.
	At *input.Point
	// Button is for MouseDown and MouseUp.
	Button input.Button
	// By is how far MouseWheel turns, in pixels right and down.
	By input.Point
}

// dragSteps is how many moves a pressed pointer takes. Pages begin a drag only after several.
const dragSteps = 6

// Mouse works the mouse at a point rather than on a target, for a canvas or a map,
// and confirms that the page got the event.
func Mouse(ctx context.Context, t *Tab, action MouseAction, options *MouseOptions) (*Result, error) {
	opts := cmp.Or(options, &MouseOptions{})
	if err := opts.Validate(action); err != nil {
		return nil, err
	}
	return t.act(ctx, deed{verb: "mouse"}, snapshot.Target{}, &opts.ActionOptions, func(ctx context.Context, r *run, _ *snapshot.Element, _ int) error {
		p, placed := t.mouse.Position()
		if opts.At != nil {
			p = *opts.At
		} else if !placed {
			return fault.BadValue.Errorf("the pointer has not been anywhere in this tab yet: give x and y; nothing was done")
		}
		if action != MouseUp || opts.At != nil { // a button can always be let go
			if err := t.page.CheckPoint(ctx, snapshot.Point(p)); err != nil {
				return err
			}
		}
		button := &input.ClickOptions{Button: opts.Button}
		switch action {
		case MouseDown:
			return r.confirmed(ctx, "pointerdown mousedown", func() error { return t.mouse.Down(ctx, p, button) })
		case MouseUp:
			return r.confirmed(ctx, "pointerup mouseup drop dragend", func() error {
				if at, _ := t.mouse.Position(); at != p {
					if err := t.glide(ctx, p); err != nil {
						return err
					}
				}
				return t.mouse.Up(ctx, p, button)
			})
		case MouseWheel:
			return r.confirmed(ctx, "wheel", func() error { return t.mouse.Wheel(ctx, p, opts.By.X, opts.By.Y) })
		default:
			// A scrollbar that is held keeps the moves to itself.
			return r.confirmed(ctx, "pointermove dragenter dragover dragstart scroll", func() error { return t.glide(ctx, p) })
		}
	})
}

// Validate reports options that do not fit an action.
func (o *MouseOptions) Validate(action MouseAction) error {
	switch turns := o.By != (input.Point{}); {
	case action != MouseMove && action != MouseDown && action != MouseUp && action != MouseWheel:
		return fault.BadRequest.Errorf("%.40q is no mouse action: use move, down, up or wheel", action)
	case action == MouseMove && o.At == nil:
		return fault.BadRequest.Errorf("a move needs x and y")
	case turns != (action == MouseWheel):
		return fault.BadRequest.Errorf(`a wheel, and only a wheel, needs "by":[x,y] with a distance`)
	}
	_, err := input.ParseButton(string(o.Button))
	return err
}

func (t *Tab) glide(ctx context.Context, to input.Point) error {
	from, _ := t.mouse.Position()
	for step := 1; t.mouse.Pressed() && step < dragSteps; step++ {
		part := float64(step) / dragSteps
		if err := t.mouse.Move(ctx, input.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}, 0); err != nil {
			return err
		}
	}
	return t.mouse.Move(ctx, to, 0)
}
