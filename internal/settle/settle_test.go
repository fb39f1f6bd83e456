package settle

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/netcap"
)

const (
	ms     = time.Millisecond
	frames = 32 * ms // what a page takes to show that it is still
)

// world is a tab whose page is always still, and has set a timer that does nothing.
type world struct {
	Tab
	mu       sync.Mutex
	requests []netcap.Request
	changed  async.Signal
}

func (*world) Committed(tabstate.Source, tabstate.Commit) {}
func (*world) FrameDetached(tabstate.Source, string)      {}
func (*world) DialogOpened(*tabstate.Dialog, bool)        {}
func (*world) PopupExpected()                             {}
func (*world) Changed(tabstate.Status)                    {}
func (*world) Probe(func())                               {}
func (*world) Follow(context.Context) error               { return nil }

func (*world) WaitForMutation(ctx context.Context, limit time.Duration) { _ = async.Sleep(ctx, limit) }

func (*world) Settle(ctx context.Context, _, grace time.Duration) (script.Settled, error) {
	return script.Settled{}, async.Sleep(ctx, max(frames, grace))
}

type network struct{ *world }

func (n network) Last() int { return len(n.Since(0)) }

func (n network) Since(id int) []netcap.Request {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.requests[id:])
}

func (n network) Changed() <-chan struct{} {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.changed.Next()
}

// request is in flight between two times.
func (w *world) request(q netcap.Request, from, until time.Duration) {
	var at int
	change := func(edit func()) func() {
		return func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			edit()
			w.changed.Raise()
		}
	}
	q.Pending = true
	time.AfterFunc(from, change(func() { at, w.requests = len(w.requests), append(w.requests, q) }))
	time.AfterFunc(until, change(func() { w.requests[at].Pending = false }))
}

// event takes "Domain.name {json}".
func (w *world) event(at time.Duration, event string) {
	method, params, _ := strings.Cut(event, " ")
	time.AfterFunc(at, func() { w.State.Observe(tabstate.Source{}, method, []byte(params)) })
}

func TestWait(t *testing.T) {
	const (
		navigate = `Page.frameStartedNavigating {"frameId":"main"}`
		stop     = `Page.frameStoppedLoading {"frameId":"main"}`
		open     = `Page.windowOpen {"url":"https://a.test/file"}`
		save     = `Page.downloadWillBegin {"url":"https://a.test/file"}`
	)
	fetch := netcap.Request{Type: "fetch"}
	saved := func(w *world) {
		w.State.Downloaded(transport.Downloaded{URL: "https://a.test/file", Path: "/file"}, func(tabstate.Download) {})
	}
	for name, c := range map[string]struct {
		action  Action
		page    func(*world)
		took    time.Duration
		pending int
		saving  bool
	}{
		"nothing":          {page: func(*world) {}, took: frames},
		"only a timer":     {action: Action{Unproven: true}, page: func(*world) {}, took: timerLimit},
		"a request":        {action: Action{Unproven: true}, page: func(w *world) { w.request(fetch, 0, 500*ms) }, took: 500*ms + frames},
		"a chain of them":  {page: func(w *world) { w.request(fetch, 0, 100*ms); w.request(fetch, 110*ms, 300*ms) }, took: 300*ms + frames},
		"one that hangs":   {page: func(w *world) { w.request(fetch, 0, time.Hour) }, took: Limit + frames, pending: 1},
		"polling":          {page: func(w *world) { w.request(netcap.Request{Recurring: true}, 0, time.Hour) }, took: frames},
		"quick":            {action: Action{Quick: true}, page: func(w *world) { w.request(fetch, 0, time.Hour) }},
		"a debounce":       {action: Action{Typed: true}, page: func(w *world) { w.request(fetch, 300*ms, 900*ms) }, took: 900*ms + frames},
		"a blocked popup":  {page: func(w *world) { w.event(0, open) }, took: popupLimit},
		"a download":       {page: func(w *world) { w.event(0, save); time.AfterFunc(time.Second, func() { saved(w) }) }, took: time.Second},
		"a large download": {page: func(w *world) { w.event(0, save) }, took: Limit, saving: true},
		"a slow page, and then its request": {
			page: func(w *world) {
				w.event(0, navigate)
				w.request(fetch, 9*time.Second, 11*time.Second)
				w.event(10*time.Second, stop)
			},
			took: 11*time.Second + frames,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := &world{}
				w.Tab = Tab{tabstate.New(w), network{w}, &feed.Feed{}}
				w.State.Attach("main", "https://a.test/", func() bool { return false })
				action, began := c.action, time.Now()
				action.Start, action.Page = w.Mark(), w
				c.page(w)
				synctest.Wait()
				got, err := w.Wait(t.Context(), action)
				if took := time.Since(began); err != nil || took != c.took || len(got.Pending) != c.pending || got.Saving != c.saving {
					t.Errorf("got %+v, %v after %v; want %v", got, err, took, c.took)
				}
			})
		})
	}
}
