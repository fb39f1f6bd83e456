package lease

import (
	"context"
	"slices"
	"sync"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/wire/link"
)

// Engine is the driver that has every tab which is not leased.
type Engine interface {
	// Tabs lists the open tabs.
	Tabs(context.Context) ([]transport.Tab, error)
	// HandOver ends the engine's session on a tab that has been reserved for a lease.
	HandOver(context.Context, transport.TabID) error
}

// ErrLeased returns the error for a tab that another driver has.
func ErrLeased(id transport.TabID) error {
	return fault.Leased.Errorf("another client drives tab %d; use another tab, or wait until that client has left", id)
}

// Table knows who drives each tab. Its exported fields are set before it is used.
type Table struct {
	Link   transport.Transport
	Engine Engine
	Tasks  *async.Group

	// Commands are sent under a read lock, so that none reaches the next driver's session.
	mu            sync.RWMutex
	open          []*Lease // replaced, never changed
	holds         map[transport.TabID]hold
	paused, ended bool
}

type hold struct {
	lease      *Lease
	handedOver bool // the engine's session has ended
}

// Open returns a lease that holds no tab yet. The caller must close it.
func (t *Table) Open() *Lease {
	l := &Lease{table: t}
	l.close = sync.OnceValue(l.end)
	t.mu.Lock()
	defer t.mu.Unlock()
	l.paused, l.ended = t.paused, t.ended
	t.open = append(slices.Clip(t.open), l)
	return l
}

// CloseAll closes every lease.
func (t *Table) CloseAll() {
	t.mu.RLock()
	open := t.open
	t.mu.RUnlock()
	for _, l := range open {
		_ = l.Close() // it never fails
	}
}

// Leased reports whether a lease holds the tab.
func (t *Table) Leased(id transport.TabID) bool { return t.holder(id) != nil }

// CheckFree refuses a tab that a lease other than asker holds.
func (t *Table) CheckFree(asker transport.Transport, id transport.TabID) error {
	if holder := t.holder(id); holder != nil && asker != transport.Transport(holder) {
		return ErrLeased(id)
	}
	return nil
}

func (t *Table) isPaused() bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.paused
}

func (t *Table) remove(l *Lease) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = slices.DeleteFunc(slices.Clone(t.open), func(other *Lease) bool { return other == l })
}

func (t *Table) holder(id transport.TabID) *Lease {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.holds[id].lease
}

func (t *Table) heldBy(l *Lease) (ids []transport.TabID) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for id, h := range t.holds {
		if h.lease == l {
			ids = append(ids, id)
		}
	}
	return ids
}

// reserve shuts everyone else out of a tab, and reports whether it was the engine's until now.
func (t *Table) reserve(l *Lease, id transport.TabID) (fresh bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch holder := t.holds[id].lease; {
	case holder == l:
		return false, nil
	case holder != nil:
		return false, ErrLeased(id)
	case t.holds == nil:
		t.holds = map[transport.TabID]hold{}
	}
	t.holds[id] = hold{lease: l}
	return true, nil
}

func (t *Table) confirm(l *Lease, id transport.TabID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.holds[id].lease == l {
		t.holds[id] = hold{l, true}
	}
}

func (t *Table) release(l *Lease, id transport.TabID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.holds[id].lease == l {
		delete(t.holds, id)
	}
}

// Deliver gives an event to the leases that it concerns, and reports whether it is theirs alone.
func (t *Table) Deliver(event transport.Event) (taken bool) {
	switch e := event.(type) {
	case transport.Message:
		return t.deliverTo(e.Tab, e)
	case transport.Detached:
		return t.deliverTo(e.Tab, e)
	}
	t.mu.Lock()
	switch e := event.(type) {
	case transport.Closed:
		delete(t.holds, e.Tab)
	case transport.Paused:
		t.paused = e.Paused
	case transport.Ended:
		t.ended = true
	}
	open := t.open
	t.mu.Unlock()
	for _, l := range open {
		l.emit(event)
	}
	return false
}

func (t *Table) deliverTo(id transport.TabID, event transport.Event) bool {
	t.mu.RLock()
	h := t.holds[id]
	t.mu.RUnlock()
	if h.handedOver {
		h.lease.emit(event)
	}
	return h.handedOver
}

// Unleased returns the engine's transport. Work that was under way when a tab was leased ends there.
func (t *Table) Unleased() transport.Transport { return unleased{t.Link, t} }

type unleased struct {
	transport.Transport
	leases *Table
}

func (u unleased) Attach(ctx context.Context, id transport.TabID) error {
	if u.leases.holder(id) != nil {
		return ErrLeased(id)
	}
	return u.Transport.Attach(ctx, id)
}

func (u unleased) Do(ctx context.Context, id transport.TabID, op transport.Op) error {
	if op != transport.Activate && u.leases.holder(id) != nil {
		return ErrLeased(id)
	}
	return u.Transport.Do(ctx, id, op)
}

func (u unleased) Send(ctx context.Context, c transport.Command) func() ([]byte, error) {
	u.leases.mu.RLock()
	defer u.leases.mu.RUnlock()
	if u.leases.holds[c.Tab].lease != nil {
		return link.Failed(ErrLeased(c.Tab))
	}
	return u.Transport.Send(ctx, c)
}
