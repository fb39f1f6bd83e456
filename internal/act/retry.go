package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
)

// final is an error, or nil, that until must not try to cure.
type final struct{ err error }

func (f final) Error() string { return fmt.Sprint(f.err) }

// until is the one retry loop. It tries again for as long as time may cure the error, and patience lasts.
func (r *run) until(ctx context.Context, try func(ctx context.Context, attempt int) error) error {
	deadline := time.Now().Add(cmp.Or(r.timeout, r.tab.shared.Patience))
	for attempt := 0; ; attempt++ {
		err := try(ctx, attempt)
		if f, ok := errors.AsType[final](err); ok {
			return f.err
		}
		switch fault.KindOf(err) {
		case fault.NoMatch, fault.NotActionable, fault.Gone:
		default:
			return err
		}
		pause := min(time.Duration(attempt)*10*time.Millisecond, 100*time.Millisecond)
		if time.Now().Add(pause).After(deadline) || async.Sleep(ctx, pause) != nil {
			if cause := context.Cause(ctx); cause != nil && !errors.Is(cause, context.DeadlineExceeded) {
				return cause
			}
			return err
		}
	}
}

// reactionLimit is how long a control may take to show a state that it was given.
const reactionLimit = 2 * time.Second

// soon reports whether test comes to hold within reactionLimit.
func soon(ctx context.Context, test func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(reactionLimit); ; {
		if holds, err := test(); holds || err != nil || time.Now().After(deadline) {
			return holds, err
		}
		if err := async.Sleep(ctx, 20*time.Millisecond); err != nil {
			return false, err
		}
	}
}
