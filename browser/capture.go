package browser

import (
	"context"
	"time"

	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/netcap"
)

// Network returns the log of the tab's requests, which begins when espai first attaches.
func (t *Tab) Network(ctx context.Context) (*netcap.Log, error) {
	return reading(ctx, t, needsSession, func(context.Context) (*netcap.Log, error) { return t.network, nil })
}

// Console lists what the tab, its frames and its workers have logged. The first
// call gets the current page's last 1,000 lines; from then on lines outlive navigation.
func (t *Tab) Console(ctx context.Context, query *console.Query) (*console.Listing, error) {
	return reading(ctx, t, needsSession, func(ctx context.Context) (*console.Listing, error) {
		// The answer to any command comes after the lines that were logged before it.
		flushing, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		var waits []func(any) error
		t.update(func() {
			for _, s := range t.sessions() {
				if !t.runtimeWanted {
					s.watchConsole()
				}
				if t.dialog == nil && !t.crashed {
					waits = append(waits, s.Start(flushing, "Runtime.evaluate", protocol.Params{"expression": "0"}))
				}
			}
			t.runtimeWanted = true
		})
		for _, wait := range waits {
			_ = wait(nil) // a session that is stuck or gone has no more to say
		}
		return t.console.List(ctx, query)
	})
}

func (s *session) watchConsole() {
	s.post("Runtime.enable", nil)
	s.post("Log.enable", nil)
}

// keepRuntime turns the Runtime domain on as reading the console does, so that the engine leaves it on.
func (t *Tab) keepRuntime() {
	t.update(func() {
		if t.runtimeWanted {
			return
		}
		t.runtimeWanted = true
		for _, s := range t.sessions() {
			s.watchConsole()
		}
	})
}
