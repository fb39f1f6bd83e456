package browser

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/wire/link"
)

var errLeaseClosed = fault.BrowserGone.Errorf("the lease has ended; connect again")

// Lease is another driver's way to a Browser's tabs. It is a transport, so it can
// carry a second engine or an outside DevTools client.
//
// It holds each tab that it opens or attaches to, until it detaches or is closed.
// The Browser and other leases then get [ErrLeased] there. It sees every tab open,
// move and close, but gets protocol events only from those that it holds.
type Lease struct {
	browser *Browser
	close   func() error

	mu     sync.Mutex
	closed bool
	taking sync.WaitGroup // calls that may yet come to hold a tab

	emitting sync.Mutex
	listener func(transport.Event)
	paused   bool
	ended    bool
}

var _ transport.Transport = (*Lease)(nil)

// Lease returns a lease that holds no tab yet. The caller must close it.
func (b *Browser) Lease() (*Lease, error) {
	if err := b.rawRefusal(); err != nil {
		return nil, err
	}
	l := &Lease{browser: b}
	l.close = sync.OnceValue(l.end)
	b.leases.add(l)
	return l, nil
}

// Leased reports whether a lease holds the tab.
func (b *Browser) Leased(id TabID) bool { return b.leases.holder(id) != nil }

// About implements transport.Transport.
func (l *Lease) About() transport.About { return l.browser.About() }

// Tabs implements transport.Transport. It lists every tab, and leases none.
func (l *Lease) Tabs(ctx context.Context) ([]transport.Tab, error) {
	if err := l.refusal(ctx); err != nil {
		return nil, err
	}
	return l.browser.Tabs(ctx)
}

// Open implements transport.Transport. The lease holds the new tab.
func (l *Lease) Open(ctx context.Context, active bool) (TabID, error) {
	var opened TabID
	err := l.take(ctx, func(ctx context.Context) (err error) {
		if opened, err = l.browser.link.Open(ctx, active); err != nil {
			return err
		}
		return l.hold(ctx, opened)
	})
	if err != nil {
		return 0, err
	}
	return opened, nil
}

// Attach implements transport.Transport. It takes the tab from the Browser, whose
// calls there end with [ErrLeased]. A dialog that the Browser has seen open must be
// answered first, since no later session could.
func (l *Lease) Attach(ctx context.Context, id TabID) error {
	return l.take(ctx, func(ctx context.Context) error {
		held := l.browser.leases.holder(id) == l
		if err := l.hold(ctx, id); err != nil {
			return err
		}
		err := l.browser.guarded.Attach(ctx, id)
		if err != nil && !held {
			l.giveBack(id)
		}
		return err
	})
}

// Do implements transport.Transport. Detach gives the tab back. Of another lease's
// tab only Activate is allowed, with which a driver returns the user's focus.
func (l *Lease) Do(ctx context.Context, id TabID, op transport.Op) error {
	if err := l.refusal(ctx); err != nil {
		return err
	}
	switch holder := l.browser.leases.holder(id); {
	case op == transport.Detach:
		l.giveBack(id)
		return nil
	case holder != nil && holder != l && op != transport.Activate:
		return errLeased(id)
	}
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	return l.browser.link.Do(ctx, id, op)
}

// Send implements transport.Transport. It never blocks.
func (l *Lease) Send(ctx context.Context, c transport.Command) func() ([]byte, error) {
	if err := l.refusal(ctx); err != nil {
		return link.Failed(err)
	}
	all := &l.browser.leases
	all.mu.RLock()
	defer all.mu.RUnlock()
	switch h := all.holds[c.Tab]; {
	case h.lease == l && h.handedOver:
		return l.browser.guarded.Send(ctx, c)
	case h.lease != l && h.lease != nil:
		return link.Failed(errLeased(c.Tab))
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
	for _, id := range l.browser.leases.heldBy(l) {
		returning.Go(func() { l.giveBack(id) })
	}
	returning.Wait()
	l.browser.leases.remove(l)
	l.emit(transport.Ended{})
	return nil
}

func (l *Lease) refusal(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return errLeaseClosed
	}
	return cmp.Or(context.Cause(ctx), context.Cause(l.browser.life))
}

// take runs work that Close must wait for. The end of ctx does not cut it short:
// the browser would go on attaching, perhaps after the tab had been given back.
func (l *Lease) take(ctx context.Context, work func(context.Context) error) error {
	if err := l.refusal(ctx); err != nil {
		return err
	}
	if l.browser.Paused() {
		return errPaused
	}
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return errLeaseClosed
	}
	done := make(chan error, 1)
	l.taking.Go(func() {
		ctx, cancel := context.WithTimeout(l.browser.life, DefaultTimeout)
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
func (l *Lease) hold(ctx context.Context, id TabID) error {
	b := l.browser
	if fresh, err := b.leases.reserve(l, id); !fresh {
		return err
	}
	if t := b.lookup(id); t != nil {
		if err := t.handOver(ctx); err != nil {
			b.leases.release(l, id)
			return err
		}
	}
	b.leases.confirm(l, id)
	b.show("lease", "another program took a tab", nil)
	return nil
}

// handOver ends the engine's session on a tab that has been reserved.
func (t *Tab) handOver(ctx context.Context) error {
	done, err := take(ctx, t.attachTurn)
	if err != nil {
		return err
	}
	defer done()
	if dialog := get(t, func() *Dialog { return t.dialog }); dialog != nil {
		return dialog.blocks()
	}
	// First, so that calls end with this cause and not with the browser's word for it.
	t.update(func() { t.interrupt(needsTab, errLeased(t.id)) })
	err = t.browser.link.Do(ctx, t.id, transport.Detach)
	t.detached(errLeased(t.id))
	t.browser.taps.notify(t.id, "leased")
	return err
}

// giveBack ends the lease's session before the engine may start its own.
func (l *Lease) giveBack(id TabID) {
	b := l.browser
	if b.leases.holder(id) != l {
		return
	}
	ctx, cancel := context.WithTimeout(b.life, DefaultPatience)
	defer cancel()
	_ = b.link.Do(ctx, id, transport.Detach) // a browser that is paused or gone has no sessions
	b.leases.release(l, id)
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
