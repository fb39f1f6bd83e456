// Package netcap keeps a log of a tab's network requests, and reads their bodies.
//
// A [Log] covers every [cdp.Session] that it is given: the tab's own, and those
// of its cross-site frames and workers. Each hop of a redirect is a request of
// its own. Response bodies stay in the browser until they are asked for, and
// outlive navigation. The log is bounded, and says how much it has dropped.
// [Log.HAR] exports it. A [Router] blocks, mocks and adds headers to requests.
//
// Cookies, credentials and password fields are masked unless a call asks for secrets.
//
// Match its errors with errors.Is and browser.ErrNoMatch, browser.ErrBadRequest, browser.ErrBadValue,
// browser.ErrGone or browser.ErrTooLarge.
package netcap

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/watch"
)

// Options bound a log, which drops its oldest requests to stay within them.
// Nil means the defaults.
type Options struct {
	MaxRequests int // default 1,000
	MaxBytes    int // of URLs, headers, request bodies and messages; default 2 MiB
	// Hide keeps a request out of every reading while it reports true of its URL or its document's. It must not block.
	Hide func(url string) bool
	// Mask takes more secrets out of a body than those that their names give away, before it is cut to a window.
	Mask func(text string) string
}

// Request is one request, or one hop of a redirect.
type Request struct {
	ID       int       `json:"id"` // counts from 1, in the order of starting
	Method   string    `json:"method"`
	URL      string    `json:"url"`
	Status   int       `json:"status,omitzero"`
	Type     string    `json:"type,omitzero"` // document, fetch, xhr, image, websocket…
	Mime     string    `json:"mime,omitzero"`
	Size     int       `json:"size,omitzero"` // bytes of the response's body so far, uncompressed
	Error    string    `json:"error,omitzero"`
	Pending  bool      `json:"pending,omitzero"`  // see [Log.Pending]
	Messages int       `json:"messages,omitzero"` // of a WebSocket or an EventSource
	Started  time.Time `json:"-"`
	// Recurring marks polling: the request keeps the steady interval of earlier ones
	// to its URL, query values aside, or follows at once on a long poll.
	Recurring bool `json:"-"`
}

// Log is a tab's requests. Its methods are safe for concurrent use.
type Log struct {
	limits Options

	mu       sync.Mutex
	entries  []*entry          // by ID
	early    []*entry          // heard of, but not yet announced
	latest   map[string]*entry // by the browser's request id: the last hop
	last     int
	bytes    int
	dropped  int
	actions  int
	changed  chan struct{}
	masked   map[string]bool // see MaskHeader
	rescuing int             // request bodies being fetched

	open       context.Context // ends with Close
	close      context.CancelFunc
	prefetches sync.WaitGroup
}

// New returns an empty log.
func New(options *Options) *Log {
	o := cmp.Or(options, &Options{})
	l := &Log{
		limits: Options{cmp.Or(max(o.MaxRequests, 0), 1000), cmp.Or(max(o.MaxBytes, 0), 2<<20), o.Hide, o.Mask},
		latest: map[string]*entry{},
	}
	l.open, l.close = context.WithCancel(context.Background())
	return l
}

// Close stops the log's own timers and calls to the browser, and waits for them. The log can still be read.
func (l *Log) Close() {
	l.mu.Lock()
	l.close()
	for _, e := range l.entries {
		e.stopWaiting()
	}
	l.mu.Unlock()
	l.prefetches.Wait()
}

// Watch records the requests of s until stop is called or the session ends.
// ctx bounds only the start. Call it for each frame's and worker's session too.
func (l *Log) Watch(ctx context.Context, s cdp.Session) (stop func(), err error) {
	stop = watch.Start(s, l.Feed(), slices.Collect(maps.Keys(handlers))...)
	if err = l.Feed().Enable(ctx, s)(); err == nil {
		err = protocol.Do(ctx, s, page.Enable, page.EnableParams{})
	}
	if err != nil && protocol.ReasonOf(err) != protocol.UnknownMethod { // a worker has no Page
		stop()
		return nil, err
	}
	return stop, nil
}

func (logFeed) Enable(ctx context.Context, s cdp.Session) (wait func() error) {
	return protocol.StartAll(ctx, s, protocol.Bind(network.Enable, network.EnableParams{
		EnableDurableMessages: new(true),
		MaxTotalBufferSize:    new(int64(64 << 20)),
		MaxResourceBufferSize: new(int64(32 << 20)),
		MaxPostDataSize:       new(int64(maxRequestBody)),
	}))
}

// Observe records one event of s, and never blocks. It reads the Network
// domain, Page.frameNavigated and Page.frameDetached, and ignores the rest.
func (l logFeed) Observe(s cdp.Session, method string, params []byte) {
	handle := handlers[method]
	if handle == nil {
		return
	}
	ev := event{session: s}
	if protocol.Unmarshal(params, &ev) != nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	handle(l.Log, &ev)
	l.trim()
}

// Forget tells the log that s has ended. Its requests stay listed, but those in
// flight end, and bodies that only it held are gone.
func (l logFeed) Forget(s cdp.Session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range slices.Concat(l.entries, l.early) {
		if e.on(s) {
			l.abandon(e)
		}
		e.sessions = without(e.sessions, s)
	}
}

// Clear drops the requests that have ended, and returns how many. Ids go on counting.
func (l *Log) Clear() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := len(l.entries)
	l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool {
		ended := e.done || e.abandoned || !e.Pending && !e.isStream()
		if ended {
			l.discard(e)
		}
		return ended
	})
	l.dropped = 0
	return before - len(l.entries)
}

// Last returns the highest id so far, or 0.
func (l *Log) Last() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.last
}

// Since returns the requests after id, oldest first.
func (l *Log) Since(id int) []Request {
	return l.requests(func(e *entry) bool { return e.ID > id })
}

// Pending returns the requests in flight that are worth waiting for. It leaves
// out sockets, event streams, media, and what the browser never reports the end
// of: workers' scripts, bodies that the page does not read, and requests whose
// document has gone.
func (l *Log) Pending() []Request {
	return l.requests(func(e *entry) bool { return e.Pending })
}

// Changed returns a channel that is closed when next a request starts, ends or gets its headers.
// Take it before looking at the log, so that no change is missed.
func (l *Log) Changed() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.changed == nil {
		l.changed = make(chan struct{})
	}
	return l.changed
}

func (l *Log) hides(e *entry) bool {
	return l.limits.Hide != nil && (l.limits.Hide(e.url) || l.limits.Hide(e.document))
}

func (l *Log) signal() {
	if l.changed != nil {
		close(l.changed)
		l.changed = nil
	}
}

func (l *Log) requests(keep func(*entry) bool) []Request {
	l.mu.Lock()
	defer l.mu.Unlock()
	var requests []Request
	for _, e := range l.entries {
		if keep(e) && !l.hides(e) {
			requests = append(requests, e.Request)
		}
	}
	return requests
}
