package browser

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/netcap"
)

const (
	settleLimit = 2 * time.Second
	// debounceLimit is a little over the commonest delay, 300 ms.
	debounceLimit = 320 * time.Millisecond
	// timerLimit is how long a timer gets, if an action has done nothing but set one. Tooltips wait about that long.
	timerLimit = 600 * time.Millisecond
	// popupLimit is how long a tab that a page has asked for may take to open. It may have been blocked.
	popupLimit  = time.Second
	maxRequests = 10
)

// settle waits until the requests and animations that the action started have
// ended and the page is still, or settleLimit has passed. Navigations have no such limit.
func (r *run) settle(ctx context.Context) error {
	t := r.tab
	deadline := time.Now().Add(settleLimit)
	if r.typed && !r.quick {
		r.awaitDebounce(ctx)
	}
	addresses := r.start.address
	for {
		began := time.Now()
		waited, err := r.awaitNavigation(ctx)
		if err != nil {
			return err
		}
		if waited {
			deadline = deadline.Add(time.Since(began))
		}
		if r.quick {
			return r.awaitEffects(ctx, deadline)
		}
		if now := get(t, func() int { return t.addresses }); now != addresses || r.activity == nil {
			if addresses, err = now, r.trackAfresh(ctx); err != nil {
				return err
			}
		}
		traffic := t.network.Changed()
		busy := r.pending()
		if len(busy) > 0 && time.Now().Before(deadline) {
			select {
			case <-traffic:
			case <-time.After(time.Until(deadline)):
			case <-ctx.Done():
				return context.Cause(ctx)
			}
			continue
		}
		last := t.network.Last()
		settled, err := r.activity.Settle(ctx, time.Until(deadline), r.timerGrace())
		if err != nil {
			return err
		}
		if r.navigating() || time.Now().Before(deadline) && (len(r.started(last)) > 0 || addresses != get(t, func() int { return t.addresses })) {
			continue
		}
		if r.result.Busy = busy; settled.Busy != "" {
			r.result.Busy = append(r.result.Busy, settled.Busy)
		}
		r.expectDownload = r.expectDownload || settled.Download
		return r.awaitEffects(ctx, deadline)
	}
}

// timerGrace is zero once the action is known to have had some effect.
func (r *run) timerGrace() time.Duration {
	t := r.tab
	moved := get(t, func() bool { return t.effects.last != r.start.effect || t.addresses != r.start.address })
	if moved || !r.sent || r.typed || r.result.Value != nil || r.result.Moved || len(r.started(r.start.request)) > 0 {
		return 0
	}
	return timerLimit
}

// trackAfresh follows the main document, if the action has none that it still follows.
func (r *run) trackAfresh(ctx context.Context) error {
	if r.activity != nil && r.activity.Alive() {
		return nil
	}
	document, err := r.tab.page.Document(ctx)
	if err == nil {
		r.activity = document.Track(ctx)
	}
	return err
}

// awaitDebounce gives a page that waits for typing to pause the time to begin its answer.
func (r *run) awaitDebounce(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, debounceLimit)
	defer cancel()
	last := r.tab.network.Last()
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		r.activity.Stir(ctx, debounceLimit)
		cancel()
	})
	for ctx.Err() == nil {
		traffic := r.tab.network.Changed()
		if len(r.started(last)) > 0 {
			cancel()
		}
		select {
		case <-traffic:
		case <-ctx.Done():
		}
	}
}

// followed returns the frames whose navigations count as the action's, if they have begun one. It needs the tab's lock.
func (r *run) followed() []*frameState {
	var frames []*frameState
	for id, f := range r.tab.frames {
		if (id == r.tab.mainFrame || id == r.frameID || f.asked > r.start.begun[id]) && f.begun > r.start.begun[id] {
			frames = append(frames, f)
		}
	}
	return frames
}

func (r *run) navigationsSettled() (bool, time.Time) {
	for _, f := range r.followed() {
		if done, again := f.settled(); !done {
			return false, again
		}
	}
	return true, time.Time{}
}

func (r *run) navigating() bool {
	return get(r.tab, func() bool {
		done, _ := r.navigationsSettled()
		return !done
	})
}

func (r *run) awaitNavigation(ctx context.Context) (waited bool, err error) {
	if !r.navigating() {
		return false, nil
	}
	if r.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.timeout)
		defer cancel()
	}
	return true, r.tab.await(ctx, r.navigationsSettled)
}

// awaitEffects waits for a tab that the page has asked for, and for downloads.
func (r *run) awaitEffects(ctx context.Context, deadline time.Time) error {
	t, e := r.tab, &r.tab.effects
	var popups []transport.Opened
	err := t.await(ctx, func() (bool, time.Time) {
		popups = since(e.popups, r.start.effect)
		limit := e.popupAsked.effect.Add(popupLimit)
		return e.popupAsked.seq <= r.start.effect || len(popups) > 0 || !time.Now().Before(limit), limit
	})
	if err != nil {
		return err
	}
	if len(popups) > 0 && strings.HasPrefix(popups[0].URL, "http") {
		r.awaitPopup(ctx, popups[0].Tab, deadline)
	}
	return t.await(ctx, func() (bool, time.Time) {
		downloads := since(e.downloads, r.start.effect)
		saving := len(downloads) > 0 && !downloads[len(downloads)-1].ended()
		if (saving || len(downloads) == 0 && r.expectDownload || e.restoring > 0) && time.Now().Before(deadline) {
			return false, deadline
		}
		if saving {
			r.result.Busy = append(r.result.Busy, "a download: GET /events has its path when it ends")
		}
		return true, time.Time{}
	})
}

// awaitPopup waits until a new tab has its page. One that leads to a download closes instead.
func (r *run) awaitPopup(ctx context.Context, popup TabID, deadline time.Time) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for seen := r.start.event; ctx.Err() == nil; {
		events, err := r.tab.browser.Events(ctx, seen)
		if err != nil {
			return
		}
		for _, event := range events.Events {
			if event.Tab == popup && event.Type == "closed" {
				r.closedPopup, r.expectDownload = popup, true
			}
			if event.Tab == popup && event.Type != "opened" && event.URL != blank {
				return
			}
		}
		seen = events.Next
	}
}

// started returns the requests after the one numbered last, but not polling.
func (r *run) started(last int) []netcap.Request {
	return slices.DeleteFunc(r.tab.network.Since(last), func(q netcap.Request) bool {
		return q.Recurring || strings.HasPrefix(q.URL, "data:") || q.Type == "ping" || q.Type == "other" && strings.Contains(q.URL, "favicon")
	})
}

func (r *run) pending() []string {
	return r.summarize(func(q netcap.Request) bool { return q.Pending })
}
