// Package session keeps a debugger session on a tab. It attaches when a call needs it, follows the
// sessions of frames and workers, wakes the tab and lets it sleep, and ends the calls that would hang.
//
// Locks are taken in this order: the state machine's, the overrides', the Tab's, a Session's.
package session

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/desktop"
	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/prompt"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/secret"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/netcap"
)

const maxNotices = 4

// Host is what all the tabs of a browser share.
type Host struct {
	Tasks   *async.Group // ends when the browser has gone
	Log     *slog.Logger
	Events  feed.Feed
	Sites   policy.Sites
	Secrets secret.Mask
	Focus   desktop.Keeper
	// SleepAfter is how long a tab stays awake after the last call that needed it to be.
	SleepAfter time.Duration
	// Admit returns why a tab cannot be used at all, if it cannot.
	Admit func(transport.TabID) error
	// Paused reports whether the user has stopped espai.
	Paused func() bool
	// ReadPDF is that of [script.Options].
	ReadPDF func(context.Context, []byte) ([]string, error)
}

// Overrides are settings that must hold in every session of a tab. No method may block.
type Overrides interface {
	// Prepare applies them to a new session, before that runs.
	Prepare(*Session)
	// ArrivedAt says where the tab is as its session begins.
	ArrivedAt(url string)
	// Observe takes a Fetch event.
	Observe(s *Session, method string, params []byte)
	// Committed and Changed are those of [tabstate.Listener].
	Committed(*Session, tabstate.Commit)
	Changed(tabstate.Status)
	// Forget follows the end of sessions.
	Forget([]*Session)
}

// Tab is the debugger's hold on one tab. Its exported fields do not change once it is in use, and each has its own lock.
type Tab struct {
	Host      *Host
	ID        transport.TabID
	Transport transport.Transport
	Root      *Session
	State     *tabstate.State
	Page      *script.Page
	Network   *netcap.Log
	Console   *console.Log
	Overrides Overrides
	Prompts   prompt.Tracker

	attaching async.Mutex
	detaches  atomic.Int64 // counts the debugger sessions that have ended
	idle      idleness

	mu           sync.Mutex
	attached     bool // as the state machine has it, for those who hold mu and so cannot ask
	calls        map[*call]struct{}
	children     map[string]*Session // of cross-site frames and workers
	wakefulness  wakefulness
	undrawn      bool // it was discarded, and may not have been shown since
	runtimeOn    bool // the console has been asked for
	intercepting bool // file choosers are kept off the user's screen
	steppingBack int  // how many tabs are being put behind the one that the user had in front
	steppedBack  async.Signal
	notices      []string
}

// New returns a tab that attaches at its first call. The caller sets its Overrides.
func New(host *Host, link transport.Transport, id transport.TabID) *Tab {
	t := &Tab{
		Host: host, ID: id, Transport: link, Network: netcap.New(&netcap.Options{Hide: host.Sites.Blocks, Mask: host.Secrets.Text}), Console: console.New(),
		calls: map[*call]struct{}{}, children: map[string]*Session{},
	}
	t.Root, t.State = newSession(t, "", nil), tabstate.New(listener{t})
	t.Page = script.New(t.Root, script.Options{World: t.findWorld, Allow: t.allowDocument, Secret: host.Secrets.See, ReadPDF: host.ReadPDF, Told: true})
	return t
}

// Generation changes each time that the debugger session ends.
func (t *Tab) Generation() int64 { return t.detaches.Load() }

// Sessions returns the tab's own session, and then those of its frames and workers.
func (t *Tab) Sessions() []*Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sessions()
}

// sessions needs t.mu.
func (t *Tab) sessions() []*Session {
	return append([]*Session{t.Root}, slices.Collect(maps.Values(t.children))...)
}

// Session returns the session with this id, the tab's own for "", or nil.
func (t *Tab) Session(id string) *Session {
	if id == "" {
		return t.Root
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.children[id]
}

// Notice records something that espai has done to the tab by itself, for the next reply.
func (t *Tab) Notice(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.notices, text) {
		t.notices = budget.Append(t.notices, text, maxNotices)
	}
}

// Notices returns the notices, once.
func (t *Tab) Notices() (notices []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	notices, t.notices = t.notices, nil
	return notices
}

// allowDocument is asked before a document is read.
func (t *Tab) allowDocument(url string) error {
	if !t.Host.Sites.Blocks(url) {
		return nil
	}
	if !t.State.Status().Acting {
		t.Notice("left out a frame on a blocked site")
	}
	return policy.ErrFrameBlocked
}
