package netcap

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// How long a fetch's body may be silent before it stops being awaited. Chromium
// reports the end of a no-store body only once the page has read it, and of any
// other not if the page stops half way.
const (
	silenceWhenWhole   = 50 * time.Millisecond
	silenceWhenNoStore = 500 * time.Millisecond
	silence            = 10 * time.Second
)

// expectReading starts the wait for more of a fetch's body again.
func (l *Log) expectReading(e *entry) {
	e.unread = false
	if e.Type != "fetch" || e.done || e.isStream() {
		return
	}
	wait := silence
	if e.isWhole() {
		wait = silenceWhenWhole
	} else if e.noStore {
		wait = silenceWhenNoStore
	}
	e.stopWaiting()
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if e := l.latest[e.requestID]; e != nil && e.silence == timer {
			e.unread = true
			l.update(e)
		}
	})
	e.silence = timer
}

func (e *entry) stopWaiting() {
	if e.silence != nil {
		e.silence.Stop()
		e.silence = nil
	}
}

// isWhole reports whether as many bytes have arrived as the response announced.
func (e *entry) isWhole() bool { return e.length != "" && e.length == strconv.Itoa(e.Size) }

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

// Prompting says that the requests from now until done is called may be an action's.
// They set no beat, so that actions at a steady pace are not taken for polling.
func (l *Log) Prompting() (done func()) {
	add := func(n int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.prompts += n
	}
	add(1)
	return func() { add(-1) }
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
		if other.pattern != e.pattern || other.requestID == e.requestID || other.prompted {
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
