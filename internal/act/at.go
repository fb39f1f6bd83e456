package act

import (
	"context"
	"fmt"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// actAt is actOn for an action that may name a point of its target, or with no target of the viewport.
// It then works on whatever lies there.
func (t *Tab) actAt(ctx context.Context, what actionInfo, target snapshot.Target, at *input.Point, options Options, do step) (*Result, error) {
	if at == nil {
		return t.actOn(ctx, what, target, options, do)
	}
	perform := t.actOn
	if target.IsZero() {
		perform = t.act
	}
	what.input = append(what.input, fmt.Sprintf("at %g,%g", at.X, at.Y))
	return perform(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		hit, err := e.At(ctx, script.Point(*at))
		if err != nil {
			return err
		}
		r.result.Target = hit.Line()
		return do(ctx, r, hit, attempt)
	})
}
