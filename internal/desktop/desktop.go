// Package desktop gives the keyboard back to the user's window when a browser takes it unasked.
//
// Chromium activates its window for every popup and leave-page dialog, and has no call that
// undoes this under X11. So a [Keeper] asks the window manager. Elsewhere it does nothing.
package desktop

import (
	"sync"
	"time"
)

// Keeper follows which window has the keyboard. The zero value is ready, and safe for concurrent use.
type Keeper struct {
	connect sync.Once

	mu      sync.Mutex
	manager manager // nil without a display
	focus   focus
}

// manager is a connection to the window manager.
type manager interface {
	activate(id uint32) // it does not block
	close()
}

// listener hears from the window manager.
type listener interface {
	moved(to window)
	requested(id uint32) // a browser has asked for one of its windows to be activated
}

// Watch is called before anything that may raise the browser. Until done is called, but only for
// a short time, a browser that activates itself is put back without waiting for [Keeper.Hold].
func (k *Keeper) Watch() (done func()) {
	k.connect.Do(func() {
		m := dial(k)
		k.mu.Lock()
		defer k.mu.Unlock()
		k.manager = m
	})
	k.mu.Lock()
	defer k.mu.Unlock()
	k.focus.watchers++
	k.focus.watchedUntil = time.Now().Add(holdSpan)
	return func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.focus.watchers--
	}
}

func (k *Keeper) moved(to window) {
	k.apply(func(now time.Time) uint32 { return k.focus.moved(to, now) })
}

func (k *Keeper) requested(id uint32) {
	k.apply(func(now time.Time) uint32 { return k.focus.requested(id, now) })
}

// Hold undoes a raise of the browser that has just happened, or is about to. It does not block.
func (k *Keeper) Hold() { k.apply(k.focus.hold) }

// Yield lets the browser come to the front, since a caller has asked for that.
func (k *Keeper) Yield() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.focus.home, k.focus.heldUntil = 0, time.Time{}
}

// Close ends the connection to the display.
func (k *Keeper) Close() {
	k.connect.Do(func() {})
	k.mu.Lock()
	m := k.manager
	k.manager = nil
	k.mu.Unlock()
	if m != nil {
		m.close()
	}
}

func (k *Keeper) apply(change func(now time.Time) (activate uint32)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if id := change(time.Now()); id != 0 && k.manager != nil {
		k.manager.activate(id)
	}
}
