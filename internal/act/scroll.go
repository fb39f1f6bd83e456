package act

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/settle"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

// ScrollOptions say how to scroll. At most one is set; with none, the target is brought into view.
type ScrollOptions struct {
	By, To *[2]float64
	Until  string
}

// Scrolled is where a scroll ended.
type Scrolled struct {
	Position, Max [2]int
	Moved         bool
	Found         []string
}

// Scroll scrolls a pane or the window.
func (t *Tab) Scroll(ctx context.Context, target snapshot.Target, opts ScrollOptions, options Options) (*Result, error) {
	offset := cmp.Or(opts.By, opts.To)
	return t.act(ctx, actionInfo{verb: "scroll"}, target, options, func(ctx context.Context, r *run, e *script.Element, _ int) error {
		if offset == nil && opts.Until == "" {
			state, moved, err := e.Reveal(ctx)
			r.result.Scrolled = Scrolled{Position: state.Position, Max: state.Max, Moved: moved}
			return err
		}
		across := offset != nil && offset[0] != 0 && offset[1] == 0
		pane, err := e.Pane(ctx, across)
		if err != nil {
			return err
		}
		before, byWheel, err := stateOf(ctx, pane, across)
		if err != nil {
			return err
		}
		r.sent = true
		var after script.PaneState
		switch {
		case byWheel && offset != nil:
			if err = r.wheelTo(ctx, pane, before, *offset, opts.To != nil); err == nil {
				after, _, err = stateOf(ctx, pane, across)
			}
		case opts.By != nil:
			after, err = pane.ScrollTo(ctx, float64(before.Position[0])+offset[0], float64(before.Position[1])+offset[1])
		case opts.To != nil:
			after, err = pane.ScrollTo(ctx, offset[0], offset[1])
		default:
			if err = r.seek(ctx, pane, opts.Until); err == nil {
				after, _, err = stateOf(ctx, pane, across)
			}
		}
		r.result.Scrolled = Scrolled{Position: after.Position, Max: after.Max, Moved: after.Position != before.Position}
		if err == nil && opts.Until != "" && !r.quick {
			err = r.reportFound(ctx, opts.Until)
		}
		return err
	})
}

// stateOf returns where a pane is, and whether only the wheel moves it.
func stateOf(ctx context.Context, pane *script.Pane, across bool) (_ script.PaneState, byWheel bool, _ error) {
	if state, err := pane.WheelState(ctx, across); state != nil || err != nil {
		return *cmp.Or(state, new(script.PaneState)), true, err
	}
	state, err := pane.State(ctx)
	return state, false, err
}

// wheelTo moves a pane by an offset, or with absolute to it.
func (r *run) wheelTo(ctx context.Context, pane *script.Pane, from script.PaneState, offset [2]float64, absolute bool) error {
	for axis, distance := range offset {
		if absolute {
			distance -= float64(from.Position[axis])
		}
		if _, err := r.turnWheel(ctx, pane.Wheel(axis == 0, distance), true, r.listDeadline(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) seek(ctx context.Context, pane *script.Pane, text string) error {
	if err := pane.Leap(ctx, text); err != nil {
		return err
	}
	found, deadline := false, r.listDeadline(ctx)
	ended, err := r.descend(ctx, deadline, func() (step script.Step, done bool, err error) {
		if found, step, err = pane.Seek(ctx, text); err == nil {
			err = r.finishStep(ctx, &step, deadline)
		}
		return step, found, err
	})
	switch {
	case err != nil || found:
		return err
	case ended:
		return fault.NoMatch.Errorf("scrolled to the end without seeing %q; to search from the top, scroll %w first", text, fault.Hint{Go: "To 0, 0", Agent: `"to":[0,0]`})
	}
	return fault.Timeout.Errorf("the time ran out before %q showed; the same call goes on from here", text)
}

// How long the end of a list is watched before it is taken for the real one.
const (
	endLimit     = 700 * time.Millisecond
	feedEndLimit = 3 * time.Second // of a list that has grown before, or says that it is loading
)

// listDeadline is when to stop going down a list, so that there is time left to answer.
func (r *run) listDeadline(ctx context.Context) time.Time {
	if r.timeout > 0 {
		return time.Now().Add(r.timeout)
	}
	deadline, _ := ctx.Deadline()
	return deadline.Add(-min(settle.Limit+time.Second, time.Until(deadline)/4))
}

// descend takes steps down a list until one says that it is done, the list ends, or the deadline comes.
func (r *run) descend(ctx context.Context, deadline time.Time, take func() (step script.Step, done bool, err error)) (ended bool, err error) {
	var size int
	var grown bool
	progress := time.Now()
	for time.Now().Before(deadline) {
		step, done, err := take()
		if err != nil || done {
			return false, err
		}
		changed := size != 0 && step.Size != size
		size, grown = step.Size, grown || changed && step.Size > size
		// Rows that are still being fetched must not be scrolled past.
		fetched, err := r.awaitData(ctx, deadline)
		if err != nil {
			return false, err
		}
		limit := endLimit
		if step.Loading || grown && step.Wheel == nil {
			limit = feedEndLimit
		} else if step.Wheel != nil {
			limit = 0 // the wheel has been waited for
		}
		if step.Moved || changed || fetched {
			progress = time.Now()
		} else if time.Since(progress) > limit {
			return true, nil
		}
	}
	return false, nil
}

// awaitData waits for the calls to servers that the action has started, and reports whether there were any.
func (r *run) awaitData(ctx context.Context, deadline time.Time) (waited bool, err error) {
	const longPoll = 10 * time.Second
	for {
		traffic := r.tab.conn.Network.Changed()
		i := slices.IndexFunc(r.tab.conn.Network.Pending(), func(q netcap.Request) bool {
			return (q.Type == "fetch" || q.Type == "xhr") && !q.Recurring && time.Since(q.Started) < longPoll
		})
		if i < 0 || !time.Now().Before(deadline) {
			if waited {
				_, err = r.activity.Quiet(ctx, settle.Limit/4)
			}
			return waited, err
		}
		waited = true
		select {
		case <-traffic:
		case <-time.After(min(time.Second, time.Until(deadline))):
		case <-ctx.Done():
			return true, context.Cause(ctx)
		}
	}
}
