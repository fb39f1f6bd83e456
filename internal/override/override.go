// Package override holds what is laid over a tab: routes, emulation, init scripts and a trace.
// It all lives in the tab's debugger sessions, present and future, so nothing of it can outlast espai.
package override

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/netcap"
)

// childPatience is how long a change waits for frames and workers. One that is stuck takes it later.
const childPatience = 2 * time.Second

// Set is one tab's overrides. It implements [session.Overrides].
type Set struct {
	tab      *session.Tab
	router   *netcap.Router
	all      func() []*Set // those of all the browser's tabs, with which it may share a process
	changing async.Mutex   // changes go one at a time

	mu         sync.Mutex
	sessions   map[*session.Session]scriptNames // those that have been prepared
	status     tabstate.Status
	emulated   emulation.Settings
	scripts    []initScript
	lastScript int
	site       scriptSite
	tracing    bool // a trace alone does not survive a detach
}

// Install gives a tab that is not yet in use its overrides.
func Install(tab *session.Tab, all func() []*Set) *Set {
	o := &Set{tab: tab, router: netcap.NewRouter(), all: all, sessions: map[*session.Session]scriptNames{}}
	tab.Overrides = o
	return o
}

// Prepare implements [session.Overrides].
func (o *Set) Prepare(s *session.Session) {
	ctx := o.tab.Host.Tasks.Context()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sessions[s] = scriptNames{}
	emulation.Start(ctx, s, roleOf(s), emulation.Settings{}, o.emulated)
	if o.HasRoutes() {
		o.enableRoutes(ctx, s)
	}
	for _, script := range o.scripts {
		o.addScript(s, script, !s.HasPage())
	}
}

// Committed implements [session.Overrides].
func (o *Set) Committed(s *session.Session, c tabstate.Commit) {
	if c.Main {
		o.ArrivedAt(c.URL)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	emulation.RestoreMedia(o.tab.Host.Tasks.Context(), s, roleOf(s), o.emulated)
}

// Forget implements [session.Overrides].
func (o *Set) Forget(sessions []*session.Session) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range sessions {
		if delete(o.sessions, s); s == o.tab.Root {
			clear(o.sessions)
			o.tracing = false
		}
	}
	if !o.emulated.Shared().IsZero() && slices.ContainsFunc(sessions, (*session.Session).HasPage) {
		o.resendSharedLater()
	}
}

// Any reports whether there is any override.
func (o *Set) Any() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return !o.emulated.IsZero() || len(o.scripts) > 0 || o.tracing || o.HasRoutes()
}

// Release calls detach between changes, and then forgets all overrides, which have ended with the session.
func (o *Set) Release(ctx context.Context, detach func() error) error {
	unlock, err := o.changing.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := detach(); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.emulated, o.scripts, o.site = emulation.Settings{}, nil, scriptSite{}
	o.router.Remove(0)
	return nil
}

// Close waits for the routes' work, once the tab or the browser has gone.
func (o *Set) Close() { o.router.Close() }

// change is a call that changes overrides.
func change[T any](ctx context.Context, o *Set, do func(context.Context) (T, error)) (T, error) {
	return session.Do(ctx, o.tab, session.NeedsPage, func(ctx context.Context) (none T, _ error) {
		unlock, err := o.changing.Lock(ctx)
		if err != nil {
			return none, err
		}
		defer unlock()
		return do(ctx)
	})
}

// apply changes a setting. record runs under the lock, and so does send for each
// present session: any other is prepared later, from what was recorded.
func (o *Set) apply(ctx context.Context, record func() error, send func(context.Context, *session.Session) (wait func() error)) error {
	// A command is sent even if the caller has left, or the sessions would differ from the record.
	sending, cancel := context.WithCancel(o.tab.Host.Tasks.Context())
	defer cancel()
	own := func() error { return session.ErrDetached }
	var others []func() error
	o.mu.Lock()
	err := record()
	for s := range o.sessions {
		if err == nil && s == o.tab.Root {
			own = send(sending, s)
		} else if err == nil {
			others = append(others, send(sending, s))
		}
	}
	o.mu.Unlock()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, cancel)()
	if err := own(); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer time.AfterFunc(childPatience, cancel).Stop()
	for _, wait := range others {
		_ = wait() // a frame or a worker refuses what only a tab can do, and may have gone
	}
	return nil
}
