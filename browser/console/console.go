// Package console keeps what a tab has logged: console calls, uncaught errors
// and the browser's own messages, as text.
//
// A [Log] covers every [cdp.Session] that it is given: the tab's own, and those
// of its cross-site frames and workers. Chromium replays a page's last 1,000
// lines when its Runtime domain is enabled, so watching may begin late.
//
// Objects are read when a line is first listed, without running any of the
// page's code. As in DevTools, a nested object shows what it holds by then.
//
// Match its errors with errors.Is and browser.ErrBadRequest.
package console

import (
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/watch"
)

// Bounds of a log, which drops its oldest lines to stay within them.
const (
	maxLines = 1000
	maxBytes = 512 << 10
	lineCost = 200
)

// Line is one message.
type Line struct {
	ID     int    `json:"id"`    // counts from 1, in the order of arrival
	Level  string `json:"level"` // debug, log, info, warning or error
	Text   string `json:"text"`
	Source string `json:"source,omitzero"` // URL:line
}

// Log is a tab's console. Its methods are safe for concurrent use.
type Log struct {
	mu      sync.Mutex
	entries []*entry
	known   map[identity]*entry
	last    int
	bytes   int
	dropped int
	floor   float64 // the time of the latest line dropped
}

// An entry is a line whose Text is a first draft for as long as it has args.
type entry struct {
	Line
	identity identity
	uncaught bool
	session  cdp.Session
	message  message // to be expanded, if it has args
	cost     int
}

// identity is the same for a line and its replay. An honest repeat has another time.
type identity struct {
	time float64
	hash uint64
}

// New returns an empty log.
func New() *Log { return &Log{known: map[identity]*entry{}} }

// Watch records the lines of s, earlier ones too, until stop is called or the
// session ends. ctx bounds only the start. Call it for each frame's and worker's
// session too. A page that logs without pause slows the browser while it is watched.
func (l *Log) Watch(ctx context.Context, s cdp.Session) (stop func(), err error) {
	stop = watch.Start(s, l, consoleCalled, exceptionThrown, entryAdded)
	if err := protocol.Run(ctx, s, protocol.Bind(runtime.Enable, cdp.Empty{}), protocol.Bind(log.Enable, cdp.Empty{})); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

// Observe records one event of s, for a program that enables the Runtime and
// Log domains and routes events itself. It never blocks, and ignores other
// events, and replays of lines that it has seen.
func (l *Log) Observe(s cdp.Session, method string, params []byte) {
	e := parse(method, params)
	if e == nil {
		return
	}
	e.session = s
	l.mu.Lock()
	defer l.mu.Unlock()
	if first := l.known[e.identity]; first != nil {
		if len(first.message.args) > 0 { // the replay's handles are the ones that still work
			first.session, first.message = s, e.message
		}
		return
	}
	if e.identity.time <= l.floor {
		return
	}
	l.last++
	e.ID = l.last
	l.entries = append(l.entries, e)
	l.known[e.identity] = e
	l.account(e)
}

// Forget tells the log that s has ended. Its lines stay, with as much of their
// objects as was known.
func (l *Log) Forget(s cdp.Session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.entries {
		if e.session == s {
			e.session = nil
		}
	}
}

// account counts a new or changed entry against the bounds.
func (l *Log) account(e *entry) {
	cost := lineCost + len(e.Text) + len(e.Source) + e.message.size()
	l.bytes += cost - e.cost
	e.cost = cost
	for len(l.entries) > maxLines || l.bytes > maxBytes {
		oldest := l.entries[0]
		l.entries = slices.Delete(l.entries, 0, 1)
		delete(l.known, oldest.identity)
		l.bytes -= oldest.cost
		l.floor = max(l.floor, oldest.identity.time)
		l.dropped++
	}
}

// Clear drops every line. Ids go on counting.
func (l *Log) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries, l.bytes = nil, 0
	clear(l.known)
}
