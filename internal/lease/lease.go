// Package lease lends tabs to other drivers, so that a tab has one at a time.
// Those that no lease holds are the engine's.
package lease

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/wire/link"
)

var errLeaseClosed = fault.BrowserGone.Errorf("the lease has ended; connect again")

// Lease is one other driver's transport. It holds each tab that it opens or attaches to, until it detaches or is closed.
type Lease struct {
	table *Table
	close func() error

	mu     sync.Mutex
	closed bool
	taking sync.WaitGroup // calls that may yet come to hold a tab

	emitting sync.Mutex
	listener func(transport.Event)
	paused   bool
	ended    bool
}

var _ transport.Transport = (*Lease)(nil)

// About implements transport.Transport.
func (l *Lease) About() transport.About { return l.table.Link.About() }

// Tabs implements transport.Transport. It lists every tab, and leases none.
func (l *Lease) Tabs(ctx context.Context) ([]transport.Tab, error) {
	if err := l.refusal(ctx); err != nil {
		return nil, err
	}
	return l.table.Engine.Tabs(ctx)
}

// Open implements transport.Transport. The lease holds the new tab.
func (l *Lease) Open(ctx context.Context, active bool) (transport.TabID, error) {
	var opened transport.TabID
	agent := transport.AgentOf(ctx)
	err := l.take(ctx, func(ctx context.Context) (err error) {
		if opened, err = l.table.Link.Open(transport.WithAgent(ctx, agent), active); err != nil {
			return err
		}
		return l.hold(ctx, opened)
	})
	if err != nil {
		return 0, err
	}
	return opened, nil
}

// Attach implements transport.Transport. It takes the tab from the engine, whose
// calls there end with fault.Leased. A dialog that the engine has seen open must be
// answered first, since no later session could.
func (l *Lease) Attach(ctx context.Context, id transport.TabID) error {
	return l.take(ctx, func(ctx context.Context) error {
		held := l.table.holder(id) == l
		if err := l.hold(ctx, id); err != nil {
			return err
		}
		err := l.table.Link.Attach(ctx, id)
		if err != nil && !held {
			l.giveBack(id)
		}
		return err
	})
}

// Do implements transport.Transport. Detach gives the tab back. Of another lease's
// tab only Activate is allowed, with which a driver returns the user's focus.
func (l *Lease) Do(ctx context.Context, id transport.TabID, op transport.Op) error {
	if err := l.refusal(ctx); err != nil {
		return err
	}
	switch holder := l.table.holder(id); {
	case op == transport.Detach:
		l.giveBack(id)
		return nil
	case holder != nil && holder != l && op != transport.Activate:
		return ErrLeased(id)
	}
	ctx, cancel := async.WithDeadline(ctx)
	defer cancel()
	return l.table.Link.Do(ctx, id, op)
}

// Send implements transport.Transport. It never blocks.
func (l *Lease) Send(ctx context.Context, c transport.Command) func() ([]byte, error) {
	if err := l.refusal(ctx); err != nil {
		return link.Failed(err)
	}
	all := l.table
	all.mu.RLock()
	defer all.mu.RUnlock()
	switch h := all.holds[c.Tab]; {
	case h.lease == l && h.handedOver:
		return l.table.Link.Send(ctx, c)
	case h.lease != l && h.lease != nil:
		return link.Failed(ErrLeased(c.Tab))
	}
	// In Chromium's words, so that callers see the same on every transport.
	return link.Failed(&transport.Error{Message: fmt.Sprintf("Debugger is not attached to the tab with id: %d.", c.Tab)})
}

// Listen implements transport.Transport. If espai is already paused, or the lease
// has ended, handle is told so before Listen returns.
func (l *Lease) Listen(handle func(transport.Event)) {
	l.emitting.Lock()
	defer l.emitting.Unlock()
	switch l.listener = handle; {
	case handle == nil:
	case l.ended:
		handle(transport.Ended{})
	case l.paused:
		handle(transport.Paused{Paused: true})
	}
}

// Close gives every tab back, with no debugger session. It closes none.
func (l *Lease) Close() error { return l.close() }

func (l *Lease) end() error {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.taking.Wait()
	var returning sync.WaitGroup
	for _, id := range l.table.heldBy(l) {
		returning.Go(func() { l.giveBack(id) })
	}
	returning.Wait()
	l.table.remove(l)
	l.emit(transport.Ended{})
	return nil
}

func (l *Lease) refusal(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return errLeaseClosed
	}
	return cmp.Or(context.Cause(ctx), context.Cause(l.table.Tasks.Context()))
}

// take runs work that Close must wait for. The end of ctx does not cut it short:
// the browser would go on attaching, perhaps after the tab had been given back.
func (l *Lease) take(ctx context.Context, work func(context.Context) error) error {
	if err := l.refusal(ctx); err != nil {
		return err
	}
	if l.table.isPaused() {
		return session.ErrPaused
	}
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return errLeaseClosed
	}
	done := make(chan error, 1)
	l.taking.Go(func() {
		ctx, cancel := context.WithTimeout(l.table.Tasks.Context(), async.Timeout)
		defer cancel()
		done <- work(ctx)
	})
	l.mu.Unlock()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// hold takes a tab from the engine, unless the lease has it already.
func (l *Lease) hold(ctx context.Context, id transport.TabID) error {
	if fresh, err := l.table.reserve(l, id); !fresh {
		return err
	}
	if err := l.table.Engine.HandOver(ctx, id); err != nil {
		l.table.release(l, id)
		return err
	}
	l.table.confirm(l, id)
	return nil
}

// giveBack ends the lease's session before the engine may start its own.
func (l *Lease) giveBack(id transport.TabID) {
	if l.table.holder(id) != l {
		return
	}
	ctx, cancel := l.table.Tasks.Cleanup()
	defer cancel()
	_ = l.table.Link.Do(ctx, id, transport.Detach) // a browser that is paused or gone has no sessions
	l.table.release(l, id)
}

func (l *Lease) emit(event transport.Event) {
	l.emitting.Lock()
	defer l.emitting.Unlock()
	if l.ended {
		return
	}
	switch e := event.(type) {
	case transport.Paused:
		l.paused = e.Paused
	case transport.Ended:
		l.ended = true
	}
	if l.listener != nil {
		l.listener(event)
	}
}
