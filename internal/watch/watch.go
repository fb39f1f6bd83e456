// Package watch feeds a session's events to a log that is used on its own.
package watch

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/cdp"
)

// Observer is a log of events.
type Observer interface {
	Observe(s cdp.Session, method string, params []byte)
	Forget(s cdp.Session)
}

// Requests is the engine's side of a network log. The engine routes events itself, to keep their order.
type Requests interface {
	Observer
	// Enable makes s report its requests and keep their bodies. Resume a paused
	// frame or worker before calling wait: it may not answer until then.
	Enable(ctx context.Context, s cdp.Session) (wait func() error)
	// BeginAction excludes requests from polling detection until done is called.
	BeginAction() (done func())
}

// Start subscribes to methods, and hands their events to o until stop is called
// or the session ends. Events of one method keep their order, but there is none
// between methods. stop waits for the last event, and may be called again.
func Start(s cdp.Session, o Observer, methods ...string) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var readers sync.WaitGroup
	for _, method := range methods {
		events, unsubscribe := s.Subscribe(method)
		readers.Go(func() {
			defer unsubscribe()
			for {
				select {
				case params, ok := <-events:
					if !ok {
						return
					}
					o.Observe(s, method, params)
				case <-ctx.Done():
					return
				}
			}
		})
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		readers.Wait()
		o.Forget(s)
	}()
	return func() {
		cancel()
		<-done
	}
}
