package browser

import (
	"context"

	"github.com/espai/espai/browser/tracing"
)

// StartTrace is [tracing.Start], and counts as one of the tab's settings until [StopTrace].
func StartTrace(ctx context.Context, t *Tab, categories ...string) error {
	return t.use(ctx, needsSession, func(ctx context.Context) error {
		err := tracing.Start(ctx, t.root, categories...)
		t.update(func() { t.standing.tracing = t.standing.tracing || err == nil })
		return err
	})
}

// StopTrace is [tracing.Stop].
func StopTrace(ctx context.Context, t *Tab) (*tracing.Trace, error) {
	return using(ctx, t, needsSession, func(ctx context.Context) (*tracing.Trace, error) {
		t.update(func() { t.standing.tracing = false })
		return tracing.Stop(ctx, t.root)
	})
}
