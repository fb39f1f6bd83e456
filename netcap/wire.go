package netcap

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// wireLimit is how long after a response its headers may take to come from the network's own process.
const wireLimit = time.Second

// wire holds headers as the network saw them, cookies included. They come in
// events of their own, which name no hop: the first is this hop's, and the rest
// go to the next when it is announced.
type wire struct {
	requests, responses []jsonv2.Value
	// Earlier hops whose headers have yet to come.
	lackRequest, lackResponse []*entry
	due                       time.Time // when to stop expecting the headers that the browser has promised
}

// handOver takes the first headers for hop, or queues it for the next to come.
func handOver(hop *entry, headers *[]jsonv2.Value, lacking *[]*entry) []jsonv2.Value {
	if len(*headers) == 0 {
		*lacking = append(*lacking, hop)
		return nil
	}
	first := (*headers)[:1:1]
	*headers = (*headers)[1:]
	return first
}

func (l *Log) wireRequest(ev *event) {
	e := l.entryFor(ev)
	if lacking := e.wire.lackRequest; len(lacking) > 0 {
		e.wire.lackRequest, e = lacking[1:], lacking[0]
	}
	e.wire.requests = append(e.wire.requests, ev.Headers)
	l.prefetch(e)
	l.update(e)
	l.signal()
}

func (l *Log) wireResponse(ev *event) {
	e := l.entryFor(ev)
	if lacking := e.wire.lackResponse; len(lacking) > 0 {
		e.wire.lackResponse, e = lacking[1:], lacking[0]
	}
	e.wire.responses = append(e.wire.responses, ev.Headers)
	l.update(e)
	l.signal()
}

// withWire takes a copy of an entry, and returns one that has the headers promised for it, if they come in time.
func (l *Log) withWire(ctx context.Context, e *entry) *entry {
	ctx, cancel := context.WithDeadline(ctx, e.wire.due)
	defer cancel()
	for {
		changed := l.Changed()
		now, err := l.find(e.ID)
		if err != nil {
			return e
		}
		if e = now; len(e.wire.requests) > 0 && len(e.wire.responses) > 0 {
			return e
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return e
		}
	}
}
