package session

import (
	"context"
	"errors"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/prompt"
)

// maxAttempts is how often a call starts over because the browser shuts the debugger out.
const maxAttempts = 4

// Need is what a call cannot do without.
type Need int

// The needs, each of which includes those before it.
const (
	NeedsTab     Need = iota // the call attaches for itself, if at all
	NeedsSession             // the browser answers it, whatever state the page is in
	NeedsFrame               // a dialog or a crash would hang it, but a busy page would not
	NeedsPage                // the page itself must answer
)

// call is a call in progress.
type call struct {
	need   Need
	cancel context.CancelCauseFunc
}

// Use runs work once, with a deadline, on a tab that is attached. Whatever
// would leave work hanging ends its context instead, with the reason as the cause.
func (t *Tab) Use(ctx context.Context, need Need, work func(context.Context) error) error {
	begun := false
	return t.Retry(ctx, need, func() bool { return !begun }, func(ctx context.Context) error {
		begun = true
		return work(ctx)
	})
}

// Retry is Use, and starts over in a new session if the browser ends this one while that is harmless.
func (t *Tab) Retry(ctx context.Context, need Need, harmless func() bool, work func(context.Context) error) error {
	_, patient := ctx.Deadline()
	ctx, stop := async.WithDeadline(ctx)
	defer stop()
	for attempt := 1; ; attempt++ {
		err := t.attempt(ctx, need, patient, work)
		if !errors.Is(err, ErrDetached) || attempt == maxAttempts || !harmless() {
			return err
		}
	}
}

// Do is [Tab.Use] for work that has a result.
func Do[T any](ctx context.Context, t *Tab, need Need, work func(context.Context) (T, error)) (value T, err error) {
	err = t.Use(ctx, need, func(ctx context.Context) (err error) {
		value, err = work(ctx)
		return err
	})
	return value, err
}

// Read is [Do] for work that changes nothing, and so can start over.
func Read[T any](ctx context.Context, t *Tab, need Need, work func(context.Context) (T, error)) (value T, err error) {
	err = t.Retry(ctx, need, func() bool { return true }, func(ctx context.Context) (err error) {
		if err := t.promptRefusal(need, prompt.Auth); err != nil {
			return err
		}
		value, err = work(ctx)
		return err
	})
	return value, err
}

func (t *Tab) attempt(ctx context.Context, need Need, patient bool, work func(context.Context) error) error {
	t.idle.end()
	if err := t.Host.Admit(t.ID); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// First, so that what happens after the look at the state interrupts the call.
	defer t.register(&call{need, cancel})()
	switch status := t.State.Status(); {
	case status.Closed:
		return ErrNoTab(t.ID)
	case need >= NeedsFrame && status.Dialog != nil:
		return status.Dialog.Err()
	case need >= NeedsFrame && status.Crashed:
		return errCrashed
	}
	err := t.promptRefusal(need, prompt.Print)
	if err == nil && need != NeedsTab {
		err = t.Attach(ctx)
	}
	// Input that is sent to a stuck page would arrive whenever that comes free.
	if err == nil && need == NeedsPage {
		if t.State.AwaitAnswer(ctx, patient) {
			return t.errStuck("is not answering, so nothing was done")
		}
		err = context.Cause(ctx)
	}
	if err == nil {
		err = work(ctx)
	}
	return t.explain(ctx, err)
}

func (t *Tab) register(c *call) (done func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls[c] = struct{}{}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.calls, c)
	}
}

// Interrupt ends the calls that need at least this much.
func (t *Tab) Interrupt(least Need, cause error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.calls {
		if c.need >= least {
			c.cancel(cause)
		}
	}
}

func (t *Tab) hasCalls() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.calls) > 0
}
