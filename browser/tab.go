package browser

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/input"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

// Tab is one tab. It is also a cdp.Session, so any cdproto command runs on it.
type Tab struct {
	browser *Browser
	id      TabID
	root    *session

	page     *snapshot.Page
	mouse    *input.Mouse
	keyboard *input.Keyboard
	network  *netcap.Log
	console  *console.Log
	router   *netcap.Router

	actionTurn chan struct{} // the queue of actions
	attachTurn chan struct{}
	standTurn  chan struct{} // held while a standing setting changes
	cameraTurn chan struct{} // held while a picture is taken, which may reshape the view

	queued    atomic.Int64 // actions that have or await the turn
	detaches  atomic.Int64 // counts the debugger sessions that have ended
	devicesOf int64        // detaches, as it was when mouse and keyboard were made; the action turn guards all three

	idle idleness
	shut atomic.Bool // espai is withdrawing from a blocked site

	mu      sync.Mutex
	changed signal
	calls   map[*call]struct{}
	// children are the sessions of cross-site frames and workers.
	children                         map[string]*session
	attached, awake, crashed, closed bool
	undrawn                          bool // it was discarded, and may not have been shown since
	unprepared                       bool // the page had crashed before the session began, so it got none of its first commands
	runtimeWanted                    bool // the console has been asked for
	actedOn                          bool // since it was last released
	wakers                           int  // calls that keep it awake
	sleep                            *time.Timer
	notices                          []string

	mainFrame   string
	frames      map[string]*frameState
	navigations int // counts those that have ended, in any frame
	addresses   int // counts the main frame's changes of address and of document
	probe       *probe
	dialog      *Dialog
	interrupted *run // the action that the open dialog cut short
	effects     effects
	lookout     lookout
	standing    standing
}

func newTab(b *Browser, id TabID) *Tab {
	t := &Tab{
		browser: b, id: id, network: netcap.New(&netcap.Options{Hide: b.sites.blocks, Mask: b.secrets.Text}), console: console.New(), router: netcap.NewRouter(),
		actionTurn: make(chan struct{}, 1), attachTurn: make(chan struct{}, 1), standTurn: make(chan struct{}, 1),
		cameraTurn: make(chan struct{}, 1),
		calls:      map[*call]struct{}{}, children: map[string]*session{}, frames: map[string]*frameState{},
	}
	t.root = newSession(t, "", nil)
	t.page = snapshot.New(t.root, &snapshot.Options{World: t.findWorld, Allow: t.allowDocument, Secret: b.secrets.See})
	t.mouse, t.keyboard = input.NewMouse(t.root), input.NewKeyboard(t.root)
	return t
}

// ID returns the tab's id.
func (t *Tab) ID() TabID { return t.id }

// Call runs a DevTools protocol command on the tab. It implements cdp.Session.
// While a site list is set it takes only package storage's commands for cookies.
func (t *Tab) Call(ctx context.Context, method string, params, result any) error {
	if err := t.browser.checkCall(method); err != nil {
		return err
	}
	return t.use(ctx, needsSession, func(ctx context.Context) error {
		defer t.wakeFor(method)()
		return t.root.Call(ctx, method, params, result)
	})
}

// Subscribe delivers the tab's events of one method. It implements cdp.Session.
// The channel is closed when the debugger detaches, or its reader falls 4,096 events behind,
// and at once while a site list is set.
func (t *Tab) Subscribe(method string) (events <-chan jsonv2.Value, cancel func()) {
	if events, cancel = t.root.Subscribe(method); t.browser.checkUnlisted("events") != nil {
		cancel()
	}
	return events, cancel
}

// Notices returns, once, what espai has done to the tab by itself in order to reach it.
func (t *Tab) Notices() (notices []string) {
	t.update(func() { notices, t.notices = t.notices, nil })
	return notices
}

// update changes the tab's state, and wakes those who wait on it.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.changed.raise()
}

// get reads the tab's state.
func get[T any](t *Tab, read func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return read()
}

// await waits until test, which runs under the tab's lock, says that it is done.
// A test that depends on the time returns when to run it again.
func (t *Tab) await(ctx context.Context, test func() (done bool, again time.Time)) error {
	for {
		t.mu.Lock()
		done, again := test()
		changed := t.changed.next()
		t.mu.Unlock()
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

// Activate brings the tab to the front, which takes the user's focus.
func (t *Tab) Activate(ctx context.Context) error {
	return t.use(ctx, needsTab, func(ctx context.Context) error {
		t.browser.keyboardFocus.Yield()
		return t.browser.transport.Do(ctx, t.id, transport.Activate)
	})
}
