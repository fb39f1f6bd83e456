package browser

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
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

	mu      sync.Mutex
	changed signal
	calls   map[*call]struct{}
	// children are the sessions of cross-site frames and workers.
	children                         map[string]*session
	attached, awake, crashed, closed bool
	runtimeWanted                    bool // the console has been asked for
	sleep                            *time.Timer
	notices                          []string

	mainFrame   string
	frames      map[string]*frameState
	navigations int // counts those that have ended, in any frame
	addresses   int // counts the main frame's changes of address and of document
	dialog      *Dialog
	interrupted *run // the action that the open dialog cut short
	effects     effects
	standing    standing
}

func newTab(b *Browser, id TabID) *Tab {
	t := &Tab{
		browser: b, id: id, network: netcap.New(nil), console: console.New(), router: netcap.NewRouter(),
		actionTurn: make(chan struct{}, 1), attachTurn: make(chan struct{}, 1), standTurn: make(chan struct{}, 1),
		calls: map[*call]struct{}{}, children: map[string]*session{}, frames: map[string]*frameState{},
	}
	t.root = newSession(t, "", nil)
	t.page = snapshot.New(t.root, &snapshot.Options{World: t.findWorld})
	t.mouse, t.keyboard = input.NewMouse(t.root), input.NewKeyboard(t.root)
	return t
}

// ID returns the tab's id.
func (t *Tab) ID() TabID { return t.id }

// Call runs a DevTools protocol command on the tab. It implements cdp.Session.
func (t *Tab) Call(ctx context.Context, method string, params, result any) error {
	return t.use(ctx, needsSession, func(ctx context.Context) error { return t.root.Call(ctx, method, params, result) })
}

// Subscribe delivers the tab's events of one method. It implements cdp.Session.
// The channel is closed when the debugger detaches, or its reader falls 4,096 events behind.
func (t *Tab) Subscribe(method string) (events <-chan jsonv2.Value, cancel func()) {
	return t.root.Subscribe(method)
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

// need is what a call cannot do without.
type need int

const (
	needsTab     need = iota // the call attaches for itself, if at all
	needsSession             // the browser answers it, whatever state the page is in
	needsPage                // a dialog or a crash would hang it
)

// call is a call in progress.
type call struct {
	need   need
	cancel context.CancelCauseFunc
}

// use runs work with a deadline, on a tab that is attached and awake. Whatever
// would leave work hanging ends its context instead, with the reason as the cause.
func (t *Tab) use(ctx context.Context, need need, work func(context.Context) error) error {
	ctx, stop := withDeadline(ctx)
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &call{need, cancel}
	if err := t.enter(c); err != nil {
		return err
	}
	defer t.leave(c)
	var err error
	if need != needsTab {
		err = t.attach(ctx)
	}
	if err == nil {
		err = work(ctx)
	}
	return t.explain(ctx, err)
}

// using is use for work that has a result.
func using[T any](ctx context.Context, t *Tab, need need, work func(context.Context) (T, error)) (value T, err error) {
	err = t.use(ctx, need, func(ctx context.Context) (err error) {
		value, err = work(ctx)
		return err
	})
	return value, err
}

func (t *Tab) enter(c *call) error {
	if err := t.browser.refusal(t.id); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.closed:
		return errNoTab(t.id)
	case c.need == needsPage && t.dialog != nil:
		return t.dialog.blocks()
	case c.need == needsPage && t.crashed:
		return errCrashed
	}
	t.calls[c] = struct{}{}
	return nil
}

func (t *Tab) leave(c *call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.calls, c)
	if len(t.calls) == 0 && t.awake {
		t.sleep = rearm(t.sleep, t.browser.sleepAfter, t.fallAsleep)
	}
}

func rearm(timer *time.Timer, after time.Duration, f func()) *time.Timer {
	if timer == nil {
		return time.AfterFunc(after, f)
	}
	timer.Reset(after)
	return timer
}

// interrupt ends the calls that need at least this much. It needs t.mu.
func (t *Tab) interrupt(least need, cause error) {
	for c := range t.calls {
		if c.need >= least {
			c.cancel(cause)
		}
	}
}

// explain gives an error the cause that the tab knows of.
func (t *Tab) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	kind, ours := errors.AsType[fault.Kind](err)
	if cause := context.Cause(ctx); cause != nil && (!ours || errors.Is(err, snapshot.ErrLeft)) {
		err = cause
		kind, ours = errors.AsType[fault.Kind](err)
	}
	reason := protocol.ReasonOf(err)
	switch {
	case ours && !errors.Is(err, errDetached), kind == fault.Timeout:
		return err
	case ours, reason == protocol.Detached:
		return t.explainDetach()
	case reason == protocol.NoTab:
		return errNoTab(t.id)
	case errors.Is(err, context.DeadlineExceeded):
		return t.explainTimeout()
	}
	return err
}

// explainDetach tells a tab that was closed from one that only lost its debugger. The detach is reported first.
func (t *Tab) explainDetach() error {
	ctx, cancel := context.WithTimeout(t.browser.life, time.Second)
	defer cancel()
	_, err := t.browser.describe(ctx, t.id)
	switch {
	case t.browser.Paused():
		return errPaused
	case errors.Is(err, fault.Gone), errors.Is(err, fault.BrowserGone):
		return err
	}
	return errDetached
}

func (t *Tab) explainTimeout() error {
	if url := get(t, t.loadingURL); url != "" {
		return fault.Timeout.Errorf("tab %d is still loading %s; wait for it, or navigate elsewhere", t.id, url)
	}
	return fault.Timeout.Errorf("tab %d did not answer in time. If it is only slow, raise timeout_ms. "+
		"A dialog from before espai attached is dismissed by navigating to the same URL with a #fragment; "+
		"an endless loop ends by navigating to another site, or with DELETE /tabs/%[1]d?force=1", t.id)
}

// CloseOptions configure [Tab.Close].
type CloseOptions struct {
	// Force closes the tab without asking its page, whatever is unsaved there.
	Force bool
}

// Close closes the tab. If its page asks before it is left, the error is
// [ErrDialogOpen], and [Tab.AnswerDialog] decides.
func (t *Tab) Close(ctx context.Context, options *CloseOptions) error {
	return t.use(ctx, needsTab, func(ctx context.Context) error {
		force := options != nil && options.Force || get(t, func() bool { return t.crashed })
		if !force {
			listed, err := t.browser.describe(ctx, t.id)
			if err != nil {
				return err
			}
			if force = listed.Discarded; !force {
				err = t.attach(ctx)
			}
			// A page that is closed to debuggers is the browser's own, and has no unsaved work.
			if force = force || errors.Is(err, fault.RestrictedPage); !force && err != nil {
				return err
			}
		}
		if force {
			if err := t.browser.transport.Do(ctx, t.id, transport.Remove); err != nil {
				return err
			}
		} else if get(t, func() bool { return t.dialog == nil }) {
			t.root.post("Page.close", nil)
		}
		var refusal error
		err := t.await(ctx, func() (bool, time.Time) {
			if t.dialog != nil && !force {
				refusal = fault.DialogOpen.Errorf("the tab stays open, since force=1 was not given and %w", t.dialog.blocks())
			}
			return t.closed || refusal != nil, time.Time{}
		})
		return errors.Join(err, refusal)
	})
}

// Activate brings the tab to the front, which takes the user's focus.
func (t *Tab) Activate(ctx context.Context) error {
	return t.use(ctx, needsTab, func(ctx context.Context) error {
		return t.browser.transport.Do(ctx, t.id, transport.Activate)
	})
}

// take waits for a turn, which the returned function gives back.
func take(ctx context.Context, turn chan struct{}) (func(), error) {
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
