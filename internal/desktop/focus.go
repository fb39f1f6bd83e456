package desktop

import "time"

const (
	// newsDelay is how long after a raise the news of its cause may come. A browser
	// window that has been in front for longer is there by the user's choice.
	newsDelay = time.Second
	// holdSpan is how long after that news the raise may come.
	holdSpan = 1500 * time.Millisecond
)

// window is a top-level window, or with id 0 none.
type window struct {
	id      uint32
	browser bool
}

// focus decides when to give the keyboard back. Its methods return the window to activate, or 0.
type focus struct {
	front     window
	since     time.Time // when front came there
	home      uint32    // the window that the user last chose
	heldUntil time.Time

	watchers     int
	watchedUntil time.Time
}

func (f *focus) moved(to window, now time.Time) uint32 {
	f.settle(now)
	first := f.since.IsZero()
	f.front, f.since = to, now
	if first || to.id != 0 && !to.browser {
		f.home = to.id
	}
	return f.intruded(now)
}

func (f *focus) hold(now time.Time) uint32 {
	f.settle(now)
	f.heldUntil = now.Add(holdSpan)
	return f.intruded(now)
}

// requested answers ahead of the raise: the window manager takes requests in order.
func (f *focus) requested(id uint32, now time.Time) uint32 {
	if f.watchers > 0 && now.Before(f.watchedUntil) {
		f.hold(now)
	}
	if id != f.home && now.Before(f.heldUntil) {
		return f.home
	}
	return 0
}

func (f *focus) settle(now time.Time) {
	if now.Sub(f.since) > newsDelay && !now.Before(f.heldUntil) {
		f.home = f.front.id
	}
}

func (f *focus) intruded(now time.Time) uint32 {
	if f.front.browser && f.front.id != f.home && now.Before(f.heldUntil) {
		return f.home
	}
	return 0
}
