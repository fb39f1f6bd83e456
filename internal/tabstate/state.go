// Package tabstate is the state machine of a tab: its frames and their navigations, its dialog,
// and what it has opened or downloaded. It is fed by protocol events, and sends nothing itself.
package tabstate

import (
	"context"
	"sync"
	"time"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/budget"
)

// Blank is the address of an empty page.
const Blank = "about:blank"

// Source is the debugger session that an event came from. The zero value is the tab's own.
type Source struct {
	Session string
	Frame   string // the frame's id, if the session is a cross-site frame's
}

// Listener acts on changes of state. Its methods run under the State's lock,
// before any waiter sees the change, so they must neither block nor call the State.
type Listener interface {
	// Committed says that a frame has a new document.
	Committed(Source, Commit)
	// FrameDetached says that a frame has left the session.
	FrameDetached(from Source, frame string)
	// DialogOpened says that the page now stands still.
	DialogOpened(d *Dialog, attributed bool)
	// PopupExpected says that a page which an action has reached has asked for a new tab.
	PopupExpected()
	// Changed follows each Page event, and the start and the end of each action.
	Changed(Status)
	// Probe sends the page a trivial command, and calls answered from another goroutine when it is back.
	Probe(answered func())
}

// State is a tab's state. Its methods are safe for concurrent use.
type State struct {
	listener Listener

	mu      sync.Mutex
	changed async.Signal

	mainFrame   string
	frames      map[string]*frame
	navigations int                 // counts those that have ended, in any frame
	arrival     numbered[*Document] // the main frame's last document, numbered as addresses are
	addresses   int                 // counts the main frame's changes of address and of document
	pageAsked   bool

	attached, crashed, closed bool
	unprepared                bool // the page had crashed before the session began, so it got none of its first commands

	probe       *probe
	dialog      *Dialog
	effects     effects
	attribution attribution
}

// New returns the state of a tab that has no debugger session yet.
func New(listener Listener) *State {
	return &State{listener: listener, frames: map[string]*frame{}}
}

// Status is how a tab stands at one moment.
type Status struct {
	MainFrame string
	URL       string // where the main frame is, or is going
	Loading   bool   // the main frame is navigating
	Fetching  bool   // the browser is fetching its document, and holds back the page's commands meanwhile
	Committed bool   // it has its new document, which is still loading
	PageAsked bool   // the page has asked for a navigation since the last one

	Navigations int // counts those that have ended, in any frame
	Dialog      *Dialog

	Attached, Crashed, Closed bool

	Acting     bool // an action is running
	Attributed bool // one is, or has only just ended, so what the page opens now is espai's doing
	Driven     bool // the same, counting a caller's scripts too
}

// LoadingURL returns where the tab is going, if it is.
func (s Status) LoadingURL() string {
	if !s.Loading {
		return ""
	}
	return budget.Clip(s.URL, 200)
}

// AwaitedURL returns where the tab is going, if the document has yet to come.
func (s Status) AwaitedURL() string {
	if s.Committed {
		return ""
	}
	return s.LoadingURL()
}

// Status returns how the tab stands.
func (s *State) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status()
}

func (s *State) status() Status {
	main := s.frame(s.mainFrame)
	settled, _ := main.settled()
	return Status{
		MainFrame: s.mainFrame, URL: main.url, PageAsked: s.pageAsked,
		Loading: !settled, Fetching: main.phase == started, Committed: main.phase == loading,
		Navigations: s.navigations, Dialog: s.dialog,
		Attached: s.attached, Crashed: s.crashed, Closed: s.closed,
		Acting: s.attribution.actions > 0, Attributed: s.attribution.on, Driven: s.attribution.driven(),
	}
}

// Await waits until the status passes a test, and returns that status. test must not call the State.
func (s *State) Await(ctx context.Context, test func(Status) bool) (status Status, err error) {
	err = s.await(ctx, func() (bool, time.Time) {
		status = s.status()
		if !status.Loading {
			return test(status), time.Time{}
		}
		return test(status), s.frame(s.mainFrame).until
	})
	return status, err
}

// await waits until test, which runs under the lock, says that it is done.
// A test that depends on the time returns when to run it again.
func (s *State) await(ctx context.Context, test func() (done bool, again time.Time)) error {
	for {
		s.mu.Lock()
		done, again := test()
		changed := s.changed.Next()
		s.mu.Unlock()
		if done {
			return nil
		}
		var alarm <-chan time.Time
		if !again.IsZero() {
			alarm = time.After(time.Until(again))
		}
		select {
		case <-changed:
		case <-alarm:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// update changes the state, and wakes those who wait on it.
func (s *State) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Raise()
}

// Attach notes that a debugger session has begun, unless ended, which runs under the lock, says that it is over already.
func (s *State) Attach(mainFrame, url string, ended func() bool) (attached bool) {
	s.update(func() {
		if attached = !ended(); attached {
			s.attached, s.mainFrame = true, mainFrame
			s.frame(mainFrame).url = url
		}
	})
	return attached
}

// Detach forgets all that lived in the debugger session. Popups and downloads stay.
// forget runs under the lock, before any waiter sees the change.
func (s *State) Detach(forget func(Status)) {
	s.update(func() {
		forget(s.status())
		s.attached, s.crashed, s.unprepared, s.pageAsked = false, false, false, false
		s.probe, s.dialog = nil, nil
		s.attribution.reset()
		clear(s.frames)
	})
}

// Close notes that the tab is no more.
func (s *State) Close() { s.update(func() { s.closed = true }) }

// Crash notes that the page's process has died. forget is as for [State.Detach].
func (s *State) Crash(forget func(Status)) {
	s.update(func() {
		forget(s.status())
		s.crashed, s.unprepared, s.dialog, s.probe = true, !s.attached, nil, nil
		clear(s.frames)
	})
}

// Recover notes that the page has a new process, and reports whether that needs the session's first commands again.
func (s *State) Recover() (unprepared bool) {
	s.update(func() { s.crashed, unprepared = false, s.unprepared })
	return unprepared
}

// OverlookCrash lets a navigation, which is the cure, through to a crashed tab.
// restore marks the tab as crashed again if nothing came of it.
func (s *State) OverlookCrash() (restore func()) {
	var crashed bool
	var addresses int
	s.update(func() { crashed, addresses, s.crashed = s.crashed, s.addresses, false })
	return func() {
		s.update(func() {
			s.crashed = s.crashed || crashed && s.attached && s.addresses == addresses && !s.status().Loading
		})
	}
}
