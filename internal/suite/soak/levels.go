package main

import (
	"context"
	_ "embed" // for the script
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/espai/espai/internal/testkit/installed"
)

//go:embed refs.js
var refsScript string

const (
	// heapSlack has room for what outlives tabs within its own bounds, such as the event feed.
	heapSlack = 1 << 20
	// drainLimit is how long goroutines and garbage get to go.
	drainLimit = 15 * time.Second
)

// levels are what must not grow with use.
type levels struct {
	goroutines, refs int
	heap             uint64
}

func (r *rig) levels(ctx context.Context) (l levels, err error) {
	for _, d := range r.desks {
		var held int
		// After a snapshot, every control that is in the page has a ref.
		if err := d.get(ctx, "/snapshot"); err != nil {
			return l, err
		}
		if err := r.chrome.InWorker(ctx, fmt.Sprintf("%s\nheldRefs(%d)", refsScript, d.id), &held); err != nil || held < 1 {
			return l, errors.Join(errors.New("the page's refs cannot be counted"), err)
		}
		l.refs += held
	}
	l.goroutines, l.heap = r.goroutines(), liveHeap()
	return l, nil
}

// goroutines counts them once the clients' and the site's connections have gone, and the count has stopped falling.
func (r *rig) goroutines() int {
	r.client.CloseIdleConnections()
	r.site.CloseClientConnections()
	for last := runtime.NumGoroutine(); ; {
		time.Sleep(100 * time.Millisecond)
		now := runtime.NumGoroutine()
		if now >= last {
			return now
		}
		last = now
	}
}

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC() // a sync.Pool takes two to empty
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// compare judges the levels with the tabs still open, but for memory: a tab's log of requests
// grows up to its bound, so that is judged with as many new tabs in their place.
func (r *rig) compare(ctx context.Context, before levels, figures *report) (err error) {
	draining, cancel := context.WithTimeout(ctx, drainLimit)
	defer cancel()
	var after levels
	_ = installed.Until(draining, "the levels to fall", func() bool { // the figures say if they did not
		after, err = r.levels(ctx)
		return err != nil || after.goroutines <= before.goroutines && after.refs <= before.refs
	})
	if err != nil {
		return err
	}
	figures.judge("goroutines: before, after", fmt.Sprint(before.goroutines, ", ", after.goroutines), "no more", after.goroutines <= before.goroutines)
	figures.judge("refs held by the pages: before, after", fmt.Sprint(before.refs, ", ", after.refs), "no more", after.refs <= before.refs)

	for i, d := range r.desks {
		if err := d.closeTab(ctx); err != nil {
			return err
		}
		if r.desks[i], err = r.open(ctx); err != nil {
			return err
		}
	}
	fresh, err := r.levels(ctx)
	mib := func(bytes uint64) float64 { return float64(bytes) / (1 << 20) }
	figures.judge("live heap: before, after, and with the tabs replaced",
		fmt.Sprintf("%.1f, %.1f, %.1f MiB", mib(before.heap), mib(after.heap), mib(fresh.heap)),
		"the last within 1 MiB of the first", fresh.heap <= before.heap+heapSlack)
	return err
}
