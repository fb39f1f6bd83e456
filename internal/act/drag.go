package act

import (
	"context"
	"errors"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// holdSpan is how long a press is held if it sets a timer, as a list that drags only after a long press does.
const holdSpan = 350 * time.Millisecond

// dropLimit is how long a page may take to be given a drop that the browser has acknowledged.
const dropLimit = time.Second

// Drag drags one element onto another.
func (t *Tab) Drag(ctx context.Context, from, to snapshot.Target, options Options) (*Result, error) {
	if err := to.Validate(); err != nil {
		return nil, fault.BadRequest.Errorf(`in "to": %w`, err)
	}
	return t.actOn(ctx, actionInfo{verb: "drag"}, from, options, func(ctx context.Context, r *run, source *script.Element, attempt int) error {
		goal, err := t.resolve(ctx, to)
		if err == nil {
			_, _, err = goal.Aim(ctx, script.Hover, attempt)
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

func (r *run) drag(ctx context.Context, source, goal *script.Element, attempt int) error {
	start, press, err := r.approach(ctx, source, attempt, 0, 0)
	if err != nil {
		return err
	}
	r.sent = true
	if err := r.tab.mouse.Down(ctx, start, nil); err != nil {
		return err
	}
	if timed, _ := r.activity.HasSetTimers(ctx); timed {
		_ = async.Sleep(ctx, holdSpan) // Carry lets go if ctx has ended
	}
	var drop *script.Watch
	native, err := r.tab.mouse.Carry(ctx, func(ctx context.Context) (input.Point, error) {
		r.sent = false
		if err := r.watched(ctx, source, press, func() error { return nil }); err != nil {
			return input.Point{}, err
		}
		end, _, err := goal.Aim(ctx, script.Hover, 0)
		// What is being dragged may now lie over its goal.
		if errors.Is(err, fault.NotActionable) {
			var box script.Box
			box, err = goal.Box(ctx)
			end = script.Point{X: float64(box.X + box.Width/2), Y: float64(box.Y + box.Height/2)}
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
