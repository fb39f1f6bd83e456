package netcap

import (
	"math"
	"slices"
	"strings"
	"time"
)

// unreadAfter is how long a response's body may go untouched before it stops being awaited.
const unreadAfter = 300 * time.Millisecond

// expectReading covers a fetch whose body the page never reads, which Chromium
// may never report the end of.
func (l *Log) expectReading(e *entry) {
	if e.Type != "fetch" || e.done {
		return
	}
	requestID := e.requestID
	time.AfterFunc(unreadAfter, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if e := l.latest[requestID]; e != nil && e.Size == 0 {
			e.unread = true
			l.update(e)
		}
	})
}

// frameNavigated ends the requests of the documents that a new one replaces.
func (l *Log) frameNavigated(ev *event) {
	for _, e := range l.entries {
		replaced := e.frame == ev.Frame.ID || ev.Frame.ParentID == "" && e.on(ev.session)
		nextDocument := e.Type == "document" && e.Status == 0 && e.frame == ev.Frame.ID
		if replaced && e.loader != ev.Frame.LoaderID && !nextDocument {
			l.abandon(e)
		}
	}
}

// frameDetached ends a frame's requests. On a swap the frame moves to another
// process, where its new document goes on loading.
func (l *Log) frameDetached(ev *event) {
	for _, e := range l.entries {
		if e.frame == ev.FrameID && (ev.Reason != "swap" || e.on(ev.session) && e.Type != "document") {
			l.abandon(e)
		}
	}
}

func (l *Log) abandon(e *entry) {
	if e.done || e.abandoned {
		return
	}
	e.abandoned = true
	if e.Pending {
		e.Error = "its page, frame or worker went away before it ended"
	}
	l.update(e)
}

// patternOf returns what stays the same from one poll to the next.
func patternOf(method, url string) string {
	path, query, _ := strings.Cut(url, "?")
	var pattern strings.Builder
	pattern.WriteString(method + " " + path)
	for pair := range strings.SplitSeq(query, "&") {
		if name, _, ok := strings.Cut(pair, "="); ok {
			pattern.WriteString("&" + name)
		}
	}
	return pattern.String()
}

// markRecurring compares a new request with the last two of its pattern.
func markRecurring(e *entry, earlier []*entry) {
	const ( // seconds
		fastestBeat = 0.04 // anything faster is a burst
		longPoll    = 1.0
		atOnce      = 0.1
	)
	var previous *entry
	for _, other := range slices.Backward(earlier) {
		if other.pattern != e.pattern || other.requestID == e.requestID {
			continue
		}
		if previous != nil {
			beat, gap := previous.began-other.began, e.began-previous.began
			e.Recurring = e.Recurring || min(beat, gap) >= fastestBeat && math.Abs(gap-beat) <= max(beat/4, fastestBeat/2)
			return
		}
		previous = other
		e.followsPoll = other.done && other.ended-other.began >= longPoll && math.Abs(e.began-other.ended) <= atOnce
		// Two slow requests in a row with different values may be two steps of one job.
		e.Recurring = e.followsPoll && (other.url == e.url || other.followsPoll)
	}
}
