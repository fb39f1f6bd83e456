package browser

import (
	"context"
	"errors"
	"time"
)

// need is what a call cannot do without.
type need int

const (
	needsTab     need = iota // the call attaches for itself, if at all
	needsSession             // the browser answers it, whatever state the page is in
	needsFrame               // a dialog or a crash would hang it, but a busy page would not
	needsPage                // the page itself must answer
)

// call is a call in progress.
type call struct {
	need   need
	cancel context.CancelCauseFunc
}

// use runs work with a deadline, on a tab that is attached. Whatever
// would leave work hanging ends its context instead, with the reason as the cause.
func (t *Tab) use(ctx context.Context, need need, work func(context.Context) error) error {
	begun := false
	return t.useAgain(ctx, need, func() bool { return !begun }, func(ctx context.Context) error {
		begun = true
		return work(ctx)
	})
}

// useAgain is use, and starts over in a new session if the browser ends this one while that is harmless.
func (t *Tab) useAgain(ctx context.Context, need need, harmless func() bool, work func(context.Context) error) error {
	_, patient := ctx.Deadline()
	ctx, stop := withDeadline(ctx)
	defer stop()
	for attempt := 1; ; attempt++ {
		err := t.useOnce(ctx, need, patient, work)
		if !errors.Is(err, errDetached) || attempt == maxAttempts || !harmless() {
			return err
		}
	}
}

func (t *Tab) useOnce(ctx context.Context, need need, patient bool, work func(context.Context) error) error {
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
	if err == nil && need == needsPage {
		err = t.awaitAnswer(ctx, patient)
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

// reading is using for work that changes nothing, and so can start over.
func reading[T any](ctx context.Context, t *Tab, need need, work func(context.Context) (T, error)) (value T, err error) {
	err = t.useAgain(ctx, need, func() bool { return true }, func(ctx context.Context) (err error) {
		value, err = work(ctx)
		return err
	})
	return value, err
}

func (t *Tab) enter(c *call) error {
	t.idle.end()
	if err := t.browser.refusal(t.id); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.closed:
		return errNoTab(t.id)
	case c.need >= needsFrame && t.dialog != nil:
		return t.dialog.blocks()
	case c.need >= needsFrame && t.crashed:
		return errCrashed
	}
	t.calls[c] = struct{}{}
	return nil
}

func (t *Tab) leave(c *call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.calls, c)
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

func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, DefaultTimeout)
}
