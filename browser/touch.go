package browser

import (
	"context"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/snapshot"
)

// tapLimit is how long a tap's click may take to follow. A page that handles touches itself gets none.
const tapLimit = 500 * time.Millisecond

// Tap touches the target with a finger, and confirms that it got the touch.
func Tap(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return t.actOn(ctx, deed{verb: "tap"}, target, options, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		p, scrolled, err := e.Aim(ctx, snapshot.Press, attempt)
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
