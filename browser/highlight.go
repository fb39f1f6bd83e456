package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/espai/espai/snapshot"
)

// DefaultHighlight is how long [Highlight] lasts unless it is told.
const DefaultHighlight = 5 * time.Second

// Highlight brings the target into view and draws a ring round it for a time, for
// the user or a screenshot to see. It returns at once, and leaves the DOM as it is.
func Highlight(ctx context.Context, t *Tab, target snapshot.Target, lasting time.Duration, options *ActionOptions) (*Result, error) {
	opts := *cmp.Or(options, &ActionOptions{})
	opts.NoChanges = true // settling would wait for the ring to go
	return t.actOn(ctx, deed{verb: "highlight"}, target, &opts, func(ctx context.Context, _ *run, e *snapshot.Element, _ int) error {
		if _, _, err := e.Reveal(ctx); err != nil {
			return err
		}
		return e.Highlight(ctx, cmp.Or(lasting, DefaultHighlight))
	})
}
