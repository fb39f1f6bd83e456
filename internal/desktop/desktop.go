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

// Watch begins to follow the focus, unless it has already. Call it before anything that may raise the browser.
func (k *Keeper) Watch() {
	k.connect.Do(func() {
		m := dial(func(w window) { k.apply(func(now time.Time) uint32 { return k.focus.moved(w, now) }) })
		k.mu.Lock()
		defer k.mu.Unlock()
		k.manager = m
	})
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
