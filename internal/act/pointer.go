package act

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// Click presses the target, and confirms that it got the click.
func (t *Tab) Click(ctx context.Context, target snapshot.Target, at *input.Point, opts input.ClickOptions, options Options) (*Result, error) {
	what := actionInfo{verb: "click"}
	if opts.Clicks > 1 || opts.Modifiers != 0 || cmp.Or(opts.Button, input.Left) != input.Left {
		what.input = []string{opts.Modifiers.String(), string(opts.Button), strconv.Itoa(opts.Clicks)}
	}
	return t.actAt(ctx, what, target, at, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		err := r.click(ctx, e, attempt, opts)
		r.verified = r.received
		return err
	})
}

// Hover puts the pointer on the target.
func (t *Tab) Hover(ctx context.Context, target snapshot.Target, at *input.Point, modifiers input.Modifiers, options Options) (*Result, error) {
	return t.actAt(ctx, actionInfo{verb: "hover"}, target, at, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		p, err := r.aim(ctx, e, script.Hover, attempt)
		if err != nil {
			return err
		}
		return r.pointAt(ctx, e, p, modifiers)
	})
}

// pointAt moves the pointer onto e at p, and checks that it is there. That is harmless
// to repeat, but a dialog that it opens is still the action's.
func (r *run) pointAt(ctx context.Context, e *script.Element, p input.Point, modifiers input.Modifiers) error {
	before := r.sent
	r.sent = true
	err := r.tab.mouse.Move(ctx, p, modifiers)
	if err == nil {
		err = e.Hovered(ctx)
	}
	if errors.Is(err, fault.NotActionable) || errors.Is(err, fault.Gone) {
		r.sent = before
	}
	return err
}

// checkRoute sends the pointer ahead of a touch or a drop, which cannot be taken back from another site's frame.
func (r *run) checkRoute(ctx context.Context, e *script.Element, p input.Point) error {
	if !r.tab.page.HasCrossSiteFrames() {
		return nil
	}
	before := r.sent
	err := r.pointAt(ctx, e, p, 0)
	if err == nil {
		r.sent = before
	}
	return err
}

// aim finds a point on e.
func (r *run) aim(ctx context.Context, e *script.Element, purpose script.Purpose, attempt int) (input.Point, error) {
	var p script.Point
	err := r.revealing(ctx, attempt, func() (err error) {
		p, _, err = e.Aim(ctx, purpose, attempt)
		return err
	})
	return input.Point(p), err
}

// revealing runs aim, and if only hovering its row shows the element, does that and runs it again.
func (r *run) revealing(ctx context.Context, attempt int, aim func() error) error {
	err := aim()
	obstacle, ok := errors.AsType[*script.Obstacle](err)
	if !ok || obstacle.Reveal == nil {
		return err
	}
	row, _, rowErr := obstacle.Reveal.Aim(ctx, script.Hover, attempt)
	if rowErr != nil {
		return err
	}
	if err := r.tab.mouse.Move(ctx, input.Point(row), 0); err != nil {
		return err
	}
	return aim()
}

// approach moves the pointer onto e, unless it rests there, and watches for it to be pressed.
func (r *run) approach(ctx context.Context, e *script.Element, attempt, clicks int, modifiers input.Modifiers) (input.Point, *script.Watch, error) {
	var p script.Point
	var watch *script.Watch
	err := r.revealing(ctx, attempt, func() (err error) {
		var pointer *script.Point
		if at, known := r.tab.mouse.Position(); known && attempt == 0 && !r.tab.page.HasCrossSiteFrames() {
			pointer = new(script.Point(at))
		}
		p, watch, err = e.AimPress(ctx, attempt, clicks, pointer)
		return err
	})
	if err == nil && watch == nil {
		if err = r.tab.mouse.Move(ctx, input.Point(p), modifiers); err == nil {
			watch, err = e.WatchPress(ctx, clicks)
		}
	}
	return input.Point(p), watch, err
}

func (r *run) click(ctx context.Context, e *script.Element, attempt int, options input.ClickOptions) error {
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
func (r *run) watched(ctx context.Context, e *script.Element, watch *script.Watch, send func() error) error {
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
		return &script.Obstacle{Reason: verdict.Problem}
	case !verdict.Received:
		return fault.NotApplied.Errorf("the input was sent, but %s never saw it: the page may have intercepted it; take a snapshot before trying again", refOf(e))
	case verdict.Problem != "":
		return fault.NotApplied.Errorf("%s was pressed, but %s; take a snapshot before trying again", refOf(e), verdict.Problem)
	case verdict.Note != "":
		r.note(verdict.Note)
	}
	return nil
}

func refOf(e *script.Element) string {
	if e.Ref() == 0 {
		return "the page"
	}
	return snapshot.Ref(e.Ref()).String()
}

// confirmed sends input that has no target, and requires that some frame gets one of these events.
func (r *run) confirmed(ctx context.Context, events string, send func() error) error {
	receiver, err := r.tab.page.Confirm(ctx, events, func() error {
		r.sent = true
		return send()
	})
	if err == nil && receiver != "" {
		r.note("it went to " + receiver)
	}
	return err
}
