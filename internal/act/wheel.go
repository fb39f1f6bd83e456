package act

import (
	"context"
	"math"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/script"
)

const (
	// notch is what one click of a wheel reports. Lists make of it what they like, so its effect is measured.
	notch = 100.0
	// maxNotches is the most that are sent between two measurements.
	maxNotches = 20
)

// turnWheel moves a pane about as far as w says, and stops as soon as it does not move.
// Unless exact is set, it stops short rather than go too far.
func (r *run) turnWheel(ctx context.Context, w *script.Wheel, exact bool, deadline time.Time) (moved bool, err error) {
	sign, left := math.Copysign(1, w.Distance), math.Abs(w.Distance)
	delta, gain := min(left, notch), 0.0 // gain is how far the content moves for each pixel of the wheel
	for left >= 1 && time.Now().Before(deadline) {
		times := 1
		if gain > 0 {
			if !exact && left < gain*delta {
				break
			}
			delta = min(left/gain, max(delta, notch))
			times = min(max(1, int(left/(gain*delta))), maxNotches)
		}
		p, err := w.Aim(ctx)
		if err != nil {
			return moved, err
		}
		dx, dy := 0.0, sign*delta
		if w.Across {
			dx, dy = dy, 0
		}
		for range times {
			if err := r.tab.mouse.Wheel(ctx, input.Point(p), dx, dy); err != nil {
				return moved, err
			}
		}
		sent := delta * float64(times)
		if gain == 0 {
			gain = 1
		}
		shift, err := w.Shift(ctx, sign*sent*gain)
		if moved = moved || shift != 0; err != nil || shift*sign <= 0 {
			return moved, err
		}
		left, gain = left-shift*sign, shift*sign/sent
	}
	return moved, nil
}

// finishStep turns the wheel, if the script could not take a step by itself.
func (r *run) finishStep(ctx context.Context, step *script.Step, deadline time.Time) (err error) {
	if step.Wheel != nil {
		step.Moved, err = r.turnWheel(ctx, step.Wheel, false, deadline)
	}
	return err
}
