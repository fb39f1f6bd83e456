package browser

import (
	"context"

	"github.com/espai/espai/browser/tracing"
)

// StartTrace is [tracing.Start], and counts as an override until [Overrides.StopTrace].
func (o Overrides) StartTrace(ctx context.Context, categories ...string) error {
	t := o.tab
	return t.use(ctx, needsSession, func(ctx context.Context) error {
		defer t.keepAwake()() // a hidden page paints nothing
		err := tracing.Start(ctx, t.root, categories...)
		t.update(func() { t.standing.tracing = t.standing.tracing || err == nil })
		return err
	})
}

// StopTrace is [tracing.Stop].
func (o Overrides) StopTrace(ctx context.Context) (*tracing.Trace, error) {
	t := o.tab
	return using(ctx, t, needsSession, func(ctx context.Context) (*tracing.Trace, error) {
		t.update(func() { t.standing.tracing = false })
		return tracing.Stop(ctx, t.root)
	})
}
