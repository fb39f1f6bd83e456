package browser

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/espai/espai/browser/transport"
)

// How far a tap's reader may fall behind before the oldest events are dropped.
const (
	maxTapEvents = 10_000
	maxTapBytes  = 16 << 20
)

// The methods of a tap's own messages, which pass any filter.
const (
	// MissedEvents stands where events were dropped. Its parameters are {"count":N}.
	MissedEvents = "espai.missed"
	// EventsStopped says that a tab's events have stopped, until the tab is next used.
	// Its parameters are {"reason":R}: detached, leased, closed or, at the end of all events, site_blocked.
	EventsStopped = "espai.detached"
)

// RawEventsOptions configure [Browser.RawEvents]. Nil means all events of every tab in use.
type RawEventsOptions struct {
	// Tab picks one tab, and attaches to it. The events end when it closes.
	Tab TabID
	// Filter keeps the events whose method holds one of these, in any letter case.
	Filter []string
}

// RawEvents returns the DevTools protocol events from now until ctx ends or the browser
// goes, in order. They are those of the domains that espai or [Raw] has enabled,
// frames' and workers' too. A slow reader holds up nobody: see [MissedEvents].
func (b *Browser) RawEvents(ctx context.Context, options *RawEventsOptions) (iter.Seq[transport.Message], error) {
	if err := b.rawRefusal(); err != nil {
		return nil, err
	}
	opts := cmp.Or(options, &RawEventsOptions{})
	p := &tap{tab: opts.Tab, more: make(chan struct{}, 1)}
	for _, part := range opts.Filter {
		p.filter = append(p.filter, strings.ToLower(part))
	}
	ctx, cancel := context.WithCancel(ctx)
	b.taps.add(p)
	context.AfterFunc(ctx, func() { b.taps.remove(p) })
	if opts.Tab != 0 {
		t, err := b.Tab(ctx, opts.Tab)
		if err == nil {
			err = t.use(ctx, needsSession, func(context.Context) error { return nil })
		}
		if err != nil {
			cancel()
			return nil, err
		}
	}
	return func(yield func(transport.Message) bool) {
		defer cancel()
		for {
			if m, ok := p.next(ctx, b.Done()); !ok || !yield(m) {
				return
			}
		}
	}, nil
}

// taps are the readers of a browser's protocol events.
type taps struct {
	mu   sync.Mutex
	open []*tap
}

func (ts *taps) add(p *tap) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.open = append(ts.open, p)
}

func (ts *taps) remove(p *tap) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.open = slices.DeleteFunc(ts.open, func(other *tap) bool { return other == p })
}

func (ts *taps) deliver(event transport.Event) {
	switch e := event.(type) {
	case transport.Message:
		ts.push(e, false)
	case transport.Detached:
		ts.notify(e.Tab, "detached")
	case transport.Closed:
		ts.notify(e.Tab, "closed")
	}
}

func (ts *taps) notify(id TabID, reason string) {
	ts.push(transport.Message{Tab: id, Method: EventsStopped, Params: fmt.Appendf(nil, `{"reason":%q}`, reason)}, reason == "closed")
}

func (ts *taps) push(m transport.Message, closed bool) {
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
	tab    TabID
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
	return len(p.filter) == 0 || m.Method == EventsStopped ||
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
		m = transport.Message{Tab: p.tab, Method: MissedEvents, Params: fmt.Appendf(nil, `{"count":%d}`, p.missed)}
		p.missed = 0
	} else if len(p.queue) > 0 {
		m = p.pop()
	}
	return m, p.ended
}

func (ts *taps) follow(id TabID) bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return slices.ContainsFunc(ts.open, func(p *tap) bool { return p.tab == 0 || p.tab == id })
}
