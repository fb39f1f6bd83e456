package browser

import (
	"context"
	"slices"
	"sync"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/wire/link"
)

// leases knows who drives each tab. Those that no lease holds are the engine's.
type leases struct {
	// Commands are sent under a read lock, so that none reaches the next driver's session.
	mu            sync.RWMutex
	open          []*Lease // replaced, never changed
	holds         map[TabID]leaseHold
	paused, ended bool
}

type leaseHold struct {
	lease      *Lease
	handedOver bool // the engine's session has ended
}

func (ls *leases) add(l *Lease) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l.paused, l.ended = ls.paused, ls.ended
	ls.open = append(slices.Clip(ls.open), l)
}

func (ls *leases) remove(l *Lease) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	ls.open = slices.DeleteFunc(slices.Clone(ls.open), func(other *Lease) bool { return other == l })
}

func (ls *leases) holder(id TabID) *Lease {
	ls.mu.RLock()
	defer ls.mu.RUnlock()
	return ls.holds[id].lease
}

func (ls *leases) heldBy(l *Lease) (ids []TabID) {
	ls.mu.RLock()
	defer ls.mu.RUnlock()
	for id, h := range ls.holds {
		if h.lease == l {
			ids = append(ids, id)
		}
	}
	return ids
}

// reserve shuts everyone else out of a tab, and reports whether it was the engine's until now.
func (ls *leases) reserve(l *Lease, id TabID) (fresh bool, err error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	switch holder := ls.holds[id].lease; {
	case holder == l:
		return false, nil
	case holder != nil:
		return false, errLeased(id)
	case ls.holds == nil:
		ls.holds = map[TabID]leaseHold{}
	}
	ls.holds[id] = leaseHold{lease: l}
	return true, nil
}

func (ls *leases) confirm(l *Lease, id TabID) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.holds[id].lease == l {
		ls.holds[id] = leaseHold{l, true}
	}
}

func (ls *leases) release(l *Lease, id TabID) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.holds[id].lease == l {
		delete(ls.holds, id)
	}
}

// deliver gives an event to the leases that it concerns, and reports whether it is theirs alone.
func (ls *leases) deliver(event transport.Event) (taken bool) {
	switch e := event.(type) {
	case transport.Message:
		return ls.deliverTo(e.Tab, e)
	case transport.Detached:
		return ls.deliverTo(e.Tab, e)
	}
	ls.mu.Lock()
	switch e := event.(type) {
	case transport.Closed:
		delete(ls.holds, e.Tab)
	case transport.Paused:
		ls.paused = e.Paused
	case transport.Ended:
		ls.ended = true
	}
	open := ls.open
	ls.mu.Unlock()
	for _, l := range open {
		l.emit(event)
	}
	return false
}

func (ls *leases) deliverTo(id TabID, event transport.Event) bool {
	ls.mu.RLock()
	h := ls.holds[id]
	ls.mu.RUnlock()
	if h.handedOver {
		h.lease.emit(event)
	}
	return h.handedOver
}

// unleased is the engine's transport. Work that was under way when a tab was leased ends here.
type unleased struct {
	transport.Transport
	leases *leases
}

func (u unleased) Attach(ctx context.Context, id TabID) error {
	if u.leases.holder(id) != nil {
		return errLeased(id)
	}
	return u.Transport.Attach(ctx, id)
}

func (u unleased) Do(ctx context.Context, id TabID, op transport.Op) error {
	if op != transport.Activate && u.leases.holder(id) != nil {
		return errLeased(id)
	}
	return u.Transport.Do(ctx, id, op)
}

func (u unleased) Send(ctx context.Context, c transport.Command) func() ([]byte, error) {
	u.leases.mu.RLock()
	defer u.leases.mu.RUnlock()
	if u.leases.holds[c.Tab].lease != nil {
		return link.Failed(errLeased(c.Tab))
	}
	return u.Transport.Send(ctx, c)
}
