package script

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/espai/espai/internal/protocol"
)

// Activity is what a page does in answer to one action.
type Activity struct {
	docs   []*Document // the target's, and then those around it
	others []*Document // of the other frames, which are not waited for
}

// Track notes that the page's changes from now on are an action's, unless they
// keep a beat that began earlier. The action's target is in e's frame.
func (e *Element) Track(ctx context.Context) *Activity {
	a := &Activity{}
	for d := e.doc; d != nil; d = d.parent {
		a.docs = append(a.docs, d)
	}
	// A toolbar may act on an editor in a frame, which would take two quick changes for a ticker.
	p := e.doc.page
	p.mu.Lock()
	for _, d := range p.documents {
		if d.ready.Load() && !slices.Contains(a.docs, d) {
			a.others = append(a.others, d)
		}
	}
	p.mu.Unlock()
	for _, d := range slices.Concat(a.docs, a.others) {
		d.start(protocol.Unhurried(ctx), "beginAction", timeLeft(ctx).Milliseconds())
	}
	return a
}

// Resume goes on after [Activity.End]. The timers and animations that the page
// has started since [Element.Track] still count as the action's.
func (a *Activity) Resume(ctx context.Context) {
	for _, d := range slices.Concat(a.docs, a.others) {
		d.start(ctx, "actFor", timeLeft(ctx).Milliseconds())
	}
}

// timeLeft is how long an action under ctx may last.
func timeLeft(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return time.Until(deadline)
	}
	return time.Minute
}

// Alive reports whether the page that is being tracked is still in its tab.
func (a *Activity) Alive() bool {
	top := a.docs[len(a.docs)-1]
	top.page.mu.Lock()
	defer top.page.mu.Unlock()
	return top.page.documents[top.frameID] == top
}

// HasSetTimers reports whether the target's document has set a timer since the action began.
func (a *Activity) HasSetTimers(ctx context.Context) (bool, error) {
	return Ask[bool](ctx, a.docs[0], "hasSetTimers")
}

// WaitForMutation waits until the target's document changes, but no longer than limit.
// A page that has set no timer has no debounce, and is not waited for.
func (a *Activity) WaitForMutation(ctx context.Context, limit time.Duration) {
	_ = a.docs[0].Call(ctx, nil, "waitForMutation", limit.Milliseconds()) // a page that has left has changed
}

// Quiet waits for two frames in which nothing changes and none of the action's
// animations runs, and for the page's tasks to end. If limit comes first, busy says what is still going on.
func (a *Activity) Quiet(ctx context.Context, limit time.Duration) (busy string, err error) {
	settled, err := a.Settle(ctx, limit, 0)
	return settled.Busy, err
}

// Settled is how a page stands at the end of [Activity.Settle].
type Settled struct {
	Busy     string `json:"busy"`     // what is still going on, if anything is
	Download bool   `json:"download"` // the page has asked to save a file, of which the browser tells only later
}

// Settle is Quiet, but if all that the target's document has done so far is to set
// a timer, that gets up to grace in which to change the page.
func (a *Activity) Settle(ctx context.Context, limit, grace time.Duration) (all Settled, _ error) {
	waits := make([]func(any) error, len(a.docs))
	for i, d := range a.docs {
		waits[i] = d.start(ctx, "quiet", limit.Milliseconds(), grace.Milliseconds())
		grace = 0
	}
	for i, wait := range waits {
		var one Settled
		if err := wait(&one); err != nil && !errors.Is(err, ErrLeft) {
			return Settled{}, err
		}
		all = Settled{cmp.Or(all.Busy, a.docs[i].WithRefs(one.Busy)), all.Download || one.Download}
	}
	return all, nil
}

// End notes that the action is over, and ends any watch that it left, even if ctx has ended.
func (a *Activity) End(ctx context.Context) {
	for _, d := range slices.Concat(a.docs, a.others) {
		d.start(protocol.Unhurried(context.WithoutCancel(ctx)), "endAction")
	}
}
