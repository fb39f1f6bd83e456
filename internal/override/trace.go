package override

import (
	"context"

	"github.com/espai/espai/browser/tracing"
	"github.com/espai/espai/internal/session"
)

// StartTrace is [tracing.Start], and counts as an override until [Set.StopTrace].
func (o *Set) StartTrace(ctx context.Context, categories ...string) error {
	return o.tab.Use(ctx, session.NeedsSession, func(ctx context.Context) error {
		defer o.tab.KeepAwake()() // a hidden page paints nothing
		err := tracing.Start(ctx, o.tab.Root, categories...)
		if err == nil {
			o.setTracing(true)
		}
		return err
	})
}

// StopTrace is [tracing.Stop].
func (o *Set) StopTrace(ctx context.Context) (*tracing.Trace, error) {
	return session.Do(ctx, o.tab, session.NeedsSession, func(ctx context.Context) (*tracing.Trace, error) {
		o.setTracing(false)
		return tracing.Stop(ctx, o.tab.Root)
	})
}

func (o *Set) setTracing(on bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tracing = on
}
