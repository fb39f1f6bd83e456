package session

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/tabstate"
)

// Detached forgets all that lived in the debugger session, and ends the calls that need it.
func (t *Tab) Detached(cause error) {
	var sessions []*Session
	t.State.Detach(func(status tabstate.Status) {
		t.Page.Forget(status.MainFrame)
		t.mu.Lock()
		sessions = t.sessions()
		t.detaches.Add(1)
		t.wakefulness.reset()
		t.wakefulness.actedOn = t.wakefulness.actedOn && !errors.Is(cause, errReleased)
		t.attached, t.intercepting = false, false
		clear(t.children)
		t.mu.Unlock()
		t.Overrides.Forget(sessions)
		t.Prompts.Detach()
		if t.Interrupt(NeedsSession, cause); fault.KindOf(cause) != fault.Gone {
			t.Interrupt(NeedsTab, cause)
		}
	})
	for _, s := range sessions {
		s.ended()
	}
}

// sendDetach waits for the browser even if the caller has left: once asked for, the detach happens.
func (t *Tab) sendDetach() error {
	ctx, cancel := t.Host.Tasks.Cleanup()
	defer cancel()
	return t.Transport.Do(ctx, t.ID, transport.Detach)
}

// Evict ends the debugger session at once, and gives calls cause as the reason.
func (t *Tab) Evict(cause error) {
	_ = t.sendDetach() // a tab that is leased, paused or gone has no session of ours
	t.Detached(cause)
}

// Release ends the debugger session, and turns off what callers had turned on.
func (t *Tab) Release(ctx context.Context) error {
	unlock, err := t.attaching.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	t.ShowHeldPrompts(ctx)
	if err := t.sendDetach(); err != nil {
		return err
	}
	t.Detached(errReleased)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.runtimeOn = false
	return nil
}

// HandOver ends the session with detach, so that another driver can start its own.
// It refuses while a dialog is open, since no later session could answer that.
func (t *Tab) HandOver(ctx context.Context, cause error, detach func() error) error {
	unlock, err := t.attaching.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := t.State.Status().Dialog.Err(); err != nil {
		return err
	}
	// First, so that calls end with this cause and not with the browser's word for it.
	t.Interrupt(NeedsTab, cause)
	err = detach()
	t.Detached(cause)
	return err
}

// idleness is how long a tab has been left alone.
type idleness struct {
	mu    sync.Mutex // held while the tab is released, so that no call begins in the session that ends
	since time.Time
}

func (i *idleness) end() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.since = time.Now()
}

// ReleaseIfIdle ends the debugger session if nobody has needed it for so long.
// wanted reports whether anything outside this package needs it now.
func (t *Tab) ReleaseIfIdle(after time.Duration, wanted func() bool) {
	t.idle.mu.Lock()
	defer t.idle.mu.Unlock()
	// No later session could answer an open dialog.
	if status := t.State.Status(); !status.Attached || status.Dialog != nil || t.hasCalls() || t.Root.hasSubscribers() || wanted() {
		t.idle.since = time.Now()
	}
	if time.Since(t.idle.since) >= after && t.sendDetach() == nil {
		t.Detached(errReleased)
	}
}
