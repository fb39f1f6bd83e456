// Package settle waits for what an action has started: navigations, requests, animations, popups and downloads.
package settle

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/netcap"
)

const (
	// Limit is the longest wait for anything but a navigation.
	Limit = 2 * time.Second
	// debounceLimit is a little over the commonest delay, 300 ms.
	debounceLimit = 320 * time.Millisecond
	// timerLimit is how long a timer gets, if an action has done nothing but set one. Tooltips wait about that long.
	timerLimit = 600 * time.Millisecond
	// popupLimit is how long a tab that a page has asked for may take to open. It may have been blocked.
	popupLimit = time.Second
)

// Network is the part of a [netcap.Log] that settling reads.
type Network interface {
	Last() int
	Since(id int) []netcap.Request
	Changed() <-chan struct{}
}

// Page is the page's own account of an action.
type Page interface {
	// Follow begins to track the main document, unless one that is tracked is still there.
	Follow(context.Context) error
	// Settle and WaitForMutation are those of [script.Activity].
	Settle(ctx context.Context, limit, grace time.Duration) (script.Settled, error)
	WaitForMutation(ctx context.Context, limit time.Duration)
}

// Tab is where an action's effects show.
type Tab struct {
	State   *tabstate.State
	Network Network
	Events  *feed.Feed
}

// Mark is the moment at which an action began.
type Mark struct {
	Tab            tabstate.Mark
	Request, Event int // the last of each
}

// Mark returns the present moment.
func (t Tab) Mark() Mark { return Mark{t.State.Mark(), t.Network.Last(), t.Events.Last()} }

// Started returns the requests after the one numbered last, but not polling.
func (t Tab) Started(last int) []netcap.Request {
	return slices.DeleteFunc(t.Network.Since(last), func(q netcap.Request) bool {
		return q.Recurring || strings.HasPrefix(q.URL, "data:") || q.Type == "ping" || q.Type == "other" && strings.Contains(q.URL, "favicon")
	})
}

// Action is one whose input has been sent.
type Action struct {
	Start   Mark
	Page    Page
	Frame   string        // its target's
	Timeout time.Duration // for its navigations, if it has one of its own

	Quick    bool // wait only for navigations, popups and downloads
	Typed    bool // a debounce may follow
	Unproven bool // it has had no visible effect of its own, so a timer that it set may bring one
	Download bool // one is known to be coming
}

// Outcome is what had not ended when the wait did.
type Outcome struct {
	Pending     []netcap.Request
	Busy        string          // what the page is still doing
	Saving      bool            // a download is under way
	ClosedPopup transport.TabID // a new tab that closed again, as one that leads to a download does
}

// Wait waits until what the action started has ended and the page is still, or [Limit] has passed.
func (t Tab) Wait(ctx context.Context, a Action) (Outcome, error) {
	w := waiter{Tab: t, Action: a, deadline: time.Now().Add(Limit)}
	if a.Typed && !a.Quick {
		w.awaitDebounce(ctx)
	}
	for still := false; !still; {
		if err := w.awaitNavigations(ctx); err != nil {
			return w.outcome, err
		}
		var err error
		if still = a.Quick; !still {
			if still, err = w.awaitPage(ctx); err != nil {
				return w.outcome, err
			}
		}
	}
	err := w.awaitEffects(ctx)
	return w.outcome, err
}

// waiter is one call of [Tab.Wait].
type waiter struct {
	Tab
	Action
	deadline time.Time
	outcome  Outcome
}

func (w *waiter) inTime() bool { return time.Now().Before(w.deadline) }

// awaitNavigations does not count its time against the limit.
func (w *waiter) awaitNavigations(ctx context.Context) error {
	if !w.State.Navigating(w.Start.Tab, w.Frame) {
		return nil
	}
	if w.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, w.Timeout)
		defer cancel()
	}
	began := time.Now()
	err := w.State.AwaitNavigations(ctx, w.Start.Tab, w.Frame)
	w.deadline = w.deadline.Add(time.Since(began))
	return err
}

// awaitPage waits for one step of the traffic, or else for the page to be still. It reports whether that was the last.
func (w *waiter) awaitPage(ctx context.Context) (still bool, _ error) {
	before := w.State.Since(w.Start.Tab)
	if err := w.Page.Follow(ctx); err != nil {
		return false, err
	}
	traffic, started := w.Network.Changed(), w.Started(w.Start.Request)
	var grace time.Duration
	if w.Unproven && !before.Any && len(started) == 0 {
		grace = timerLimit
	}
	pending := slices.DeleteFunc(started, func(q netcap.Request) bool { return !q.Pending })
	if len(pending) > 0 && w.inTime() {
		select {
		case <-traffic:
		case <-time.After(time.Until(w.deadline)):
		case <-ctx.Done():
		}
		return false, context.Cause(ctx)
	}
	last := w.Network.Last()
	settled, err := w.Page.Settle(ctx, time.Until(w.deadline), grace)
	if err != nil || w.State.Navigating(w.Start.Tab, w.Frame) || w.inTime() && (len(w.Started(last)) > 0 || w.State.Since(w.Start.Tab).Moves != before.Moves) {
		return false, err
	}
	w.outcome.Pending, w.outcome.Busy, w.Download = pending, settled.Busy, w.Download || settled.Download
	return true, nil
}

// awaitDebounce gives a page that waits for typing to pause the time to begin its answer.
func (w *waiter) awaitDebounce(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, debounceLimit)
	defer cancel()
	last := w.Network.Last()
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		w.Page.WaitForMutation(ctx, debounceLimit)
		cancel()
	})
	for ctx.Err() == nil {
		traffic := w.Network.Changed()
		if len(w.Started(last)) > 0 {
			cancel()
		}
		select {
		case <-traffic:
		case <-ctx.Done():
		}
	}
}

// awaitEffects waits for a tab that the page has asked for, and for downloads.
func (w *waiter) awaitEffects(ctx context.Context) error {
	limit := w.State.Since(w.Start.Tab).PopupAsked.Add(popupLimit)
	effects, err := w.State.AwaitEffects(ctx, w.Start.Tab, limit, func(e tabstate.Effects) bool { return len(e.Popups) > 0 })
	if err != nil {
		return err
	}
	if len(effects.Popups) > 0 && strings.HasPrefix(effects.Popups[0].URL, "http") {
		w.awaitPopup(ctx, effects.Popups[0].Tab)
	}
	_, err = w.State.AwaitEffects(ctx, w.Start.Tab, w.deadline, func(e tabstate.Effects) bool {
		if len(e.Downloads) == 0 {
			return !w.Download
		}
		w.outcome.Saving = !e.Downloads[len(e.Downloads)-1].Ended()
		return !w.outcome.Saving
	})
	return err
}

// awaitPopup waits until a new tab has its page. One that leads to a download closes instead.
func (w *waiter) awaitPopup(ctx context.Context, popup transport.TabID) {
	ctx, cancel := context.WithDeadline(ctx, w.deadline)
	defer cancel()
	for seen := w.Start.Event; ctx.Err() == nil; {
		page := w.Events.After(seen)
		for _, event := range page.Events {
			if event.Tab == popup && event.Type == "closed" {
				w.outcome.ClosedPopup, w.Download = popup, true
			}
			if event.Tab == popup && event.Type != "opened" && event.URL != tabstate.Blank {
				return
			}
		}
		seen = page.Last
		select {
		case <-page.More:
		case <-ctx.Done():
		}
	}
}
