package netcap

import (
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/internal/fault"
)

const (
	maxURL    = 8 << 10 // bytes kept of a URL
	maxEarly  = 512     // requests heard of before they are announced
	entryCost = 600     // bytes of an entry's own fields
)

// An entry is all that the log knows of a request. Slices in it are replaced or
// appended to, never changed, so a copy can be read without the lock.
type entry struct {
	Request // with secrets masked

	requestID     string        // the browser's, shared by the hops of a redirect
	sessions      []cdp.Session // that spoke of it, the latest first
	frame, loader string
	url           string // as it was sent
	document      string // the URL of the one that made it
	signature     signature
	charset       string
	statusText    string
	protocol      string // such as h2
	length        string // the response's Content-Length
	noStore       bool

	requestHeaders, responseHeaders jsonv2.Value // as the page saw them
	wire                            wire
	sent                            requestBody
	transcript                      transcript

	began, answered, ended float64 // seconds on the browser's clock
	byAction               bool    // see BeginAction
	followsPoll            bool
	done                   bool
	abandoned              bool // its document went away first
	redirected             bool
	workerScript           bool
	unread                 bool        // the page has left the response's body alone
	silence                *time.Timer // sets unread
	cost                   int         // bytes counted against the log
}

func (e *entry) on(s cdp.Session) bool { return len(e.sessions) > 0 && e.sessions[0] == s }

func (e *entry) isStream() bool {
	return e.Type == "websocket" || e.Type == "eventsource" || e.Type == "media" ||
		e.Mime == "text/event-stream" || strings.HasPrefix(e.Mime, "multipart/x-mixed-replace")
}

func without(sessions []cdp.Session, s cdp.Session) []cdp.Session {
	if !slices.Contains(sessions, s) {
		return sessions
	}
	return slices.DeleteFunc(slices.Clone(sessions), func(other cdp.Session) bool { return other == s })
}

// entryFor returns the latest hop of an event's request, which may not have been announced yet.
func (l *Log) entryFor(ev *event) *entry {
	e := l.latest[ev.RequestID]
	if e == nil {
		e = &entry{requestID: ev.RequestID}
		l.latest[ev.RequestID] = e
		l.early = append(l.early, e)
	}
	return e
}

// update brings what is derived from an entry up to date.
func (l *Log) update(e *entry) {
	pending := !e.done && !e.abandoned && !e.workerScript && !e.unread && !e.isStream()
	if pending != e.Pending {
		e.Pending = pending
		l.signal()
	}
	if e.cost < 0 {
		return
	}
	cost := entryCost + len(e.url) + len(e.document) + len(e.URL) + len(e.signature.pattern) + 4*len(e.signature.values) + len(e.requestHeaders) + len(e.responseHeaders) +
		len(e.sent.bytes) + e.transcript.bytes
	for _, headers := range slices.Concat(e.wire.requests, e.wire.responses) {
		cost += len(headers)
	}
	l.bytes += cost - e.cost
	e.cost = cost
}

// trim drops the oldest entries past the bounds, and open ones last.
func (l *Log) trim() {
	for len(l.early) > maxEarly || len(l.early) > 1 && l.bytes > l.limits.MaxBytes {
		l.discard(l.early[0])
		l.early = slices.Delete(l.early, 0, 1)
	}
	for len(l.entries) > l.limits.MaxRequests || len(l.entries) > 1 && l.bytes > l.limits.MaxBytes {
		older := l.entries[:len(l.entries)/2+1]
		i := max(0, slices.IndexFunc(older, func(e *entry) bool { return e.done || !e.Pending && (e.abandoned || !e.isStream()) }))
		if l.entries[i].Pending {
			l.signal()
		}
		l.discard(l.entries[i])
		l.entries = slices.Delete(l.entries, i, i+1)
		l.dropped++
	}
}

func (l *Log) discard(e *entry) {
	l.bytes -= e.cost
	e.cost = -1 // for good: a late update does not count
	e.stopWaiting()
	if l.latest[e.requestID] == e {
		delete(l.latest, e.requestID)
	}
}

// find returns a copy of an entry.
func (l *Log) find(id int) (*entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i, ok := slices.BinarySearchFunc(l.entries, id, func(e *entry, id int) int { return e.ID - id })
	switch {
	case ok && !l.hides(l.entries[i]):
		return new(*l.entries[i]), nil
	case id >= 1 && id <= l.last:
		return nil, fault.NoMatch.Errorf("request %d has been cleared, or dropped from the log to make room; list the requests to see what is kept", id)
	default:
		return nil, fault.NoMatch.Errorf("there is no request %d: the log has seen %d; list the requests for their ids", id, l.last)
	}
}
