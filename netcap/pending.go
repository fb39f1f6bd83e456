package netcap

import (
	"strconv"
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
