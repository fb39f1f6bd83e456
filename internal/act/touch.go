package act

import (
	"context"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// tapLimit is how long a tap's click may take to follow. A page that handles touches itself gets none.
const tapLimit = 500 * time.Millisecond

// Tap touches the target with a finger, and confirms that it got the touch.
func (t *Tab) Tap(ctx context.Context, target snapshot.Target, at *input.Point, options Options) (*Result, error) {
	return t.actAt(ctx, actionInfo{verb: "tap"}, target, at, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		p, scrolled, err := e.Aim(ctx, script.Press, attempt)
		if err != nil {
			return err
		}
		if scrolled || attempt > 0 {
			if err := r.checkRoute(ctx, e, input.Point(p)); err != nil {
				return err
			}
		}
		watch, err := e.WatchTap(ctx, scrolled)
		if err != nil {
			return err
		}
		return r.watched(ctx, e, watch, func() error {
			if err := t.mouse.Tap(ctx, input.Point(p)); err != nil {
				return err
			}
			_, err := watch.Await(ctx, tapLimit)
			return err
		})
	})
}
