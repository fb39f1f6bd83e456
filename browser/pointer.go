package browser

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// ClickOptions configure [Tab.Click] and [Tab.Hover]. Nil means one click of the left button.
type ClickOptions struct {
	ActionOptions
	input.ClickOptions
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
	what := deed{verb: "click"}
	if opts.Clicks > 1 || opts.Modifiers != 0 || cmp.Or(opts.Button, input.Left) != input.Left {
		what.input = []string{opts.Modifiers.String(), string(opts.Button), strconv.Itoa(opts.Clicks)}
	}
	return t.actOn(ctx, what, target, &opts.ActionOptions, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		err := r.click(ctx, e, attempt, opts.ClickOptions)
		r.verified = r.received
		return err
	})
}

// Hover puts the pointer on the target, where it stays until the next action that uses it.
func (t *Tab) Hover(ctx context.Context, target snapshot.Target, options *ClickOptions) (*Result, error) {
	opts := cmp.Or(options, &ClickOptions{})
	return t.actOn(ctx, deed{verb: "hover"}, target, &opts.ActionOptions, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		p, _, err := r.aim(ctx, e, snapshot.Hover, attempt)
		if err != nil {
			return err
		}
		return r.sending(func() error { return t.mouse.Move(ctx, p, opts.Modifiers) }, func() error { return e.Hovered(ctx) })
	})
}

// sending sends input that is harmless to repeat, such as a move, and then checks it.
// A dialog that it opens is still the action's.
func (r *run) sending(send, check func() error) error {
	before := r.sent
	r.sent = true
	err := send()
	if err == nil {
		err = check()
	}
	if errors.Is(err, fault.NotActionable) || errors.Is(err, fault.Gone) {
		r.sent = before
	}
	return err
}

// aim finds a point on e, hovering its row first if only that shows it.
// resting means that the pointer is there already, and nothing has scrolled under it.
func (r *run) aim(ctx context.Context, e *snapshot.Element, purpose snapshot.Purpose, attempt int) (p input.Point, resting bool, err error) {
	point, scrolled, err := e.Aim(ctx, purpose, attempt)
	if obstacle, ok := errors.AsType[*snapshot.Obstacle](err); ok && obstacle.Reveal != nil {
		if row, _, rowErr := obstacle.Reveal.Aim(ctx, snapshot.Hover, attempt); rowErr == nil {
			if err := r.tab.mouse.Move(ctx, input.Point(row), 0); err != nil {
				return p, false, err
			}
			point, scrolled, err = e.Aim(ctx, purpose, attempt)
		}
	}
	at, known := r.tab.mouse.Position()
	return input.Point(point), known && at == input.Point(point) && !scrolled && attempt == 0, err
}

// approach moves the pointer onto e, and watches for it to be pressed.
func (r *run) approach(ctx context.Context, e *snapshot.Element, attempt, clicks int, modifiers input.Modifiers) (input.Point, *snapshot.Watch, error) {
	p, resting, err := r.aim(ctx, e, snapshot.Press, attempt)
	if err == nil && !resting {
		err = r.tab.mouse.Move(ctx, p, modifiers)
	}
	if err != nil {
		return p, nil, err
	}
	watch, err := e.WatchPress(ctx, clicks)
	return p, watch, err
}

func (r *run) click(ctx context.Context, e *snapshot.Element, attempt int, options input.ClickOptions) error {
	clicks := max(options.Clicks, 1)
	if options.Button == input.Right {
		clicks = 0 // a menu opens at the press, and may swallow the rest
	}
	p, watch, err := r.approach(ctx, e, attempt, clicks, options.Modifiers)
	if err != nil {
		return err
	}
	return r.watched(ctx, e, watch, func() error { return r.tab.mouse.Click(ctx, p, &options) })
}

// watched sends input past a watch, and goes by its verdict. Input that the watch
// stopped has reached nothing, so the action may be tried again.
func (r *run) watched(ctx context.Context, e *snapshot.Element, watch *snapshot.Watch, send func() error) error {
	before := r.sent
	r.sent = true
	sendErr := send()
	verdict, err := watch.End(ctx)
	r.received = err == nil && verdict.Received && verdict.Problem == ""
	if r.received && r.quick {
		watch.Handled()
	}
	switch err = cmp.Or(sendErr, err); {
	case err != nil:
		return err
	case !verdict.Received && verdict.Problem != "":
		r.sent = before
		return &snapshot.Obstacle{Reason: verdict.Problem}
	case !verdict.Received:
		return fault.NotApplied.Errorf("the input was sent, but %s never saw it: the page may have intercepted it; take a snapshot before trying again", refOf(e))
	case verdict.Problem != "":
		return fault.NotApplied.Errorf("%s was pressed, but %s; take a snapshot before trying again", refOf(e), verdict.Problem)
	case verdict.Note != "":
		r.note(verdict.Note)
	}
	return nil
}

func refOf(e *snapshot.Element) string {
	if e.Ref() == 0 {
		return "the page"
	}
	return snapshot.Ref(e.Ref()).String()
}

// dropLimit is how long a page may take to be given a drop that the browser has acknowledged.
const dropLimit = time.Second

// Drag drags one element onto another, whether the page uses HTML5 drag and drop or pointer events.
func (t *Tab) Drag(ctx context.Context, from, to snapshot.Target, options *ActionOptions) (*Result, error) {
	if err := to.Validate(); err != nil {
		return nil, fault.BadRequest.Errorf(`in "to": %w`, err)
	}
	return t.actOn(ctx, deed{verb: "drag"}, from, options, func(ctx context.Context, r *run, source *snapshot.Element, attempt int) error {
		goal, err := t.page.Resolve(ctx, to)
		if err == nil {
			_, _, err = goal.Aim(ctx, snapshot.Hover, attempt)
		}
		if err != nil {
			if to.Ref != 0 && errors.Is(err, fault.Gone) {
				return final{err}
			}
			return err
		}
		return r.drag(ctx, source, goal, attempt)
	})
}

func (r *run) drag(ctx context.Context, source, goal *snapshot.Element, attempt int) error {
	start, press, err := r.approach(ctx, source, attempt, 0, 0)
	if err != nil {
		return err
	}
	r.sent = true
	var drop *snapshot.Watch
	native, err := r.tab.mouse.Drag(ctx, start, func(ctx context.Context) (input.Point, error) {
		r.sent = false
		if err := r.watched(ctx, source, press, func() error { return nil }); err != nil {
			return input.Point{}, err
		}
		end, _, err := goal.Aim(ctx, snapshot.Hover, 0)
		// What is being dragged may now lie over its goal.
		if errors.Is(err, fault.NotActionable) {
			var box snapshot.Box
			box, err = goal.Box(ctx)
			end = snapshot.Point{X: float64(box.X + box.Width/2), Y: float64(box.Y + box.Height/2)}
		}
		if err == nil {
			drop, err = goal.WatchDrop(ctx)
		}
		return input.Point(end), err
	})
	if drop == nil || err != nil {
		return err
	}
	verdict, err := drop.Await(ctx, dropLimit)
	if err == nil && native && !verdict.Received {
		return fault.NotApplied.Errorf("%s was dragged, but %s did not take the drop", refOf(source), refOf(goal))
	}
	return err
}
