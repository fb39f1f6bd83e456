package feed

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/espai/espai/browser/transport"
)

// How far a reader may fall behind before the oldest events are dropped.
const (
	maxTapEvents = 10_000
	maxTapBytes  = 16 << 20
)

// The methods of a tap's own messages, which pass any filter.
const (
	Missed  = "espai.missed"
	Stopped = "espai.detached"
)

// Taps are the readers of a browser's protocol events. The zero value has none, and is safe for concurrent use.
type Taps struct {
	mu   sync.Mutex
	open []*tap
}

// Open returns the events from now until ctx ends or gone is closed: those of one tab, or for 0 of all,
// whose method holds a part of the filter. The caller ranges over them, or else calls cancel.
func (ts *Taps) Open(ctx context.Context, tab transport.TabID, filter []string, gone <-chan struct{}) (_ iter.Seq[transport.Message], cancel func()) {
	p := &tap{tab: tab, more: make(chan struct{}, 1)}
	for _, part := range filter {
		p.filter = append(p.filter, strings.ToLower(part))
	}
	ctx, cancel = context.WithCancel(ctx)
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.open = append(ts.open, p)
	context.AfterFunc(ctx, func() { ts.remove(p) })
	return func(yield func(transport.Message) bool) {
		defer cancel()
		for {
			if m, ok := p.next(ctx, gone); !ok || !yield(m) {
				return
			}
		}
	}, cancel
}

// CloseAll ends every reader's events, and tells it why.
func (ts *Taps) CloseAll(reason string) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for _, p := range ts.open {
		p.push(stopped(p.tab, reason), true)
	}
	ts.open = nil
}

func stopped(id transport.TabID, reason string) transport.Message {
	return transport.Message{Tab: id, Method: Stopped, Params: fmt.Appendf(nil, `{"reason":%q}`, reason)}
}

func (ts *Taps) remove(p *tap) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.open = slices.DeleteFunc(ts.open, func(other *tap) bool { return other == p })
}

// Deliver passes an event on to the readers that want it.
func (ts *Taps) Deliver(event transport.Event) {
	switch e := event.(type) {
	case transport.Message:
		ts.push(e, false)
	case transport.Detached:
		ts.Notify(e.Tab, "detached")
	case transport.Closed:
		ts.Notify(e.Tab, "closed")
	}
}

// Notify tells a tab's readers why its events have stopped.
func (ts *Taps) Notify(id transport.TabID, reason string) {
	ts.push(stopped(id, reason), reason == "closed")
}

func (ts *Taps) push(m transport.Message, closed bool) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for _, p := range ts.open {
		if p.wants(m) {
			p.push(m, closed && p.tab != 0)
		}
	}
}

// tap is one reader's queue.
type tap struct {
	tab    transport.TabID
	filter []string
	more   chan struct{}

	mu     sync.Mutex
	queue  []transport.Message
	bytes  int
	missed int
	ended  bool
}

func (p *tap) wants(m transport.Message) bool {
	if p.tab != 0 && p.tab != m.Tab {
		return false
	}
	method := strings.ToLower(m.Method)
	return len(p.filter) == 0 || m.Method == Stopped ||
		slices.ContainsFunc(p.filter, func(part string) bool { return strings.Contains(method, part) })
}

func (p *tap) push(m transport.Message, last bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended { // the browser may report a tab's detach after its end
		return
	}
	for len(p.queue) >= maxTapEvents || len(p.queue) > 0 && p.bytes+len(m.Params) > maxTapBytes {
		p.pop()
		p.missed++
	}
	p.queue, p.bytes, p.ended = append(p.queue, m), p.bytes+len(m.Params), p.ended || last
	select {
	case p.more <- struct{}{}:
	default:
	}
}

// pop needs p.mu.
func (p *tap) pop() transport.Message {
	m := p.queue[0]
	p.queue[0] = transport.Message{}
	p.queue, p.bytes = p.queue[1:], p.bytes-len(m.Params)
	return m
}

func (p *tap) next(ctx context.Context, gone <-chan struct{}) (transport.Message, bool) {
	for ctx.Err() == nil {
		if m, ended := p.poll(); m.Method != "" || ended {
			return m, m.Method != ""
		}
		select {
		case <-p.more:
		case <-ctx.Done():
		case <-gone:
			return transport.Message{}, false
		}
	}
	return transport.Message{}, false
}

// poll returns the zero message if there is none.
func (p *tap) poll() (m transport.Message, ended bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.missed > 0 {
		m = transport.Message{Tab: p.tab, Method: Missed, Params: fmt.Appendf(nil, `{"count":%d}`, p.missed)}
		p.missed = 0
	} else if len(p.queue) > 0 {
		m = p.pop()
	}
	return m, p.ended
}

// Follow reports whether anyone reads a tab's events.
func (ts *Taps) Follow(id transport.TabID) bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return slices.ContainsFunc(ts.open, func(p *tap) bool { return p.tab == 0 || p.tab == id })
}
