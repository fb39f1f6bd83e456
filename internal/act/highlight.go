package act

import (
	"context"
	"time"

	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// Highlight brings the target into view, and draws a ring round it for a time.
func (t *Tab) Highlight(ctx context.Context, target snapshot.Target, lasting time.Duration, options Options) (*Result, error) {
	options.NoChanges = true // settling would wait for the ring to go
	return t.actOn(ctx, actionInfo{verb: "highlight"}, target, options, func(ctx context.Context, _ *run, e *script.Element, _ int) error {
		if _, _, err := e.Reveal(ctx); err != nil {
			return err
		}
		return e.Highlight(ctx, lasting)
	})
}
