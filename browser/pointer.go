package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// ClickOptions configure [Tab.Click] and [Tab.Hover]. Nil means one click of the left button.
type ClickOptions struct {
	ActionOptions
	input.ClickOptions
	// At is a point from the top left of the target or, if that is zero, of the viewport.
	// [Result.Target] then names what lies there.
	At *input.Point
}

// Validate reports a number of clicks that is out of range.
func (o *ClickOptions) Validate() error {
	if o.Clicks < 0 || o.Clicks > input.MaxClicks {
		return fault.BadRequest.Errorf("clicks must be from 1 to %d", input.MaxClicks)
	}
	return nil
}

// Click presses the target, at a visible point that is its own, and confirms that it got the click.
func (t *Tab) Click(ctx context.Context, target snapshot.Target, options *ClickOptions) (*Result, error) {
	opts := cmp.Or(options, &ClickOptions{})
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	return resultOf(t.actor.Click(ctx, target, opts.At, opts.ClickOptions, opts.common()))
}

// Hover puts the pointer on the target, where it stays until the next action that uses it.
func (t *Tab) Hover(ctx context.Context, target snapshot.Target, options *ClickOptions) (*Result, error) {
	opts := cmp.Or(options, &ClickOptions{})
	return resultOf(t.actor.Hover(ctx, target, opts.At, opts.Modifiers, opts.common()))
}

// Tap touches the target with a finger, and confirms that it got the touch.
func Tap(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Tap(ctx, target, nil, options.common()))
}

// TapAt is [Tap] at a point: see [ClickOptions.At].
func TapAt(ctx context.Context, t *Tab, target snapshot.Target, at input.Point, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Tap(ctx, target, &at, options.common()))
}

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

// Validate reports options that do not fit an action.
func (o *MouseOptions) Validate(action MouseAction) error {
	switch turns := o.By != (input.Point{}); {
	case action != MouseMove && action != MouseDown && action != MouseUp && action != MouseWheel:
		return fault.BadRequest.Errorf("%.40q is no mouse action: use move, down, up or wheel", action)
	case action == MouseMove && o.At == nil:
		return fault.BadRequest.Errorf("a move needs %w", fault.Hint{Go: "At", Agent: "x and y"})
	case turns != (action == MouseWheel):
		return fault.BadRequest.Errorf("a wheel, and only a wheel, needs %w with a distance", fault.Hint{Go: "By", Agent: `"by":[x,y]`})
	}
	_, err := input.ParseButton(string(o.Button))
	return err
}

// Mouse works the mouse at a point rather than on a target, for a canvas or a map,
// and confirms that the page got the event.
func Mouse(ctx context.Context, t *Tab, action MouseAction, options *MouseOptions) (*Result, error) {
	opts := cmp.Or(options, &MouseOptions{})
	if err := opts.Validate(action); err != nil {
		return nil, err
	}
	return resultOf(t.actor.Mouse(ctx, act.MouseInput{Action: string(action), At: opts.At, Button: opts.Button, By: opts.By}, opts.common()))
}

// DefaultHighlight is how long [Highlight] lasts unless it is told.
const DefaultHighlight = 5 * time.Second

// Highlight brings the target into view and draws a ring round it for a time, for
// the user or a screenshot to see. It returns at once, and leaves the DOM as it is.
func Highlight(ctx context.Context, t *Tab, target snapshot.Target, lasting time.Duration, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Highlight(ctx, target, cmp.Or(lasting, DefaultHighlight), options.common()))
}
