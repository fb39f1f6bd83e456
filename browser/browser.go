// Package browser drives a browser's tabs: it opens and navigates them, reads
// them, and acts in them with trusted input.
//
// Get a [Browser] from package espai, or put [New] on any transport.
//
// # Success means that it happened
//
// Every action goes through one pipeline. It finds its target, waits until a
// person could use it, acts, confirms that the target got the input, waits for
// what that started, and returns a [Result] that says what came of it. Once the
// page has received an action it is never repeated.
//
// # A guest
//
// Tabs work in the background. Nothing takes the user's focus, answers a dialog,
// or closes or reloads a tab unless a caller asks for it.
//
// # One driver
//
// [Browser.Lease] lends tabs to another driver, such as an outside DevTools
// client. Until it gives one back, calls on that tab fail with [ErrLeased].
//
// # The user is in charge
//
// While they have paused espai, calls fail with [ErrPaused]. [Options.Sites] keeps
// it out of sites, with [ErrSiteBlocked]. A tab that is left alone is released.
//
// # Concurrency
//
// All methods are safe for concurrent use. Each tab runs its actions one at a
// time, in order; reads, waits, [Tab.Eval], [Tab.AnswerDialog] and [Tab.Close] go
// past them. A call whose context has no deadline gets one of 30 seconds.
package browser

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

// Default limits on a call.
const (
	// DefaultTimeout is the deadline of a call whose context has none.
	DefaultTimeout = 30 * time.Second
	// DefaultPatience is how long an action waits for its target to be usable.
	DefaultPatience = 5 * time.Second
)

// TabID names a tab for as long as it is open.
type TabID = transport.TabID

// Options configure a Browser. Nil means the defaults.
type Options struct {
	// Logger gets what no caller is there to be told. Nil discards.
	Logger *slog.Logger
	// SleepAfter is how long a tab goes on behaving as if it were in front after
	// the last call to it. The default is 30 seconds.
	SleepAfter time.Duration
	// ReleaseAfter is how long a tab with no settings and no client stays attached
	// after the last call to it, and so how long the debugging banner shows. The
	// next call attaches again. The default is 10 minutes; a negative one is never.
	ReleaseAfter time.Duration
	// Sites returns where espai may go. It is asked at every call and once a second,
	// so the lists can change. While it fails, calls fail with its error. Nil means everywhere.
	Sites func() (Sites, error)
}

// Browser is a running browser.
type Browser struct {
	link       transport.Transport // shared with leases
	transport  transport.Transport // the engine's view of link, without the leased tabs and the blocked sites
	leases     leases
	taps       taps
	sites      siteLists
	observers  observers
	log        *slog.Logger
	sleepAfter time.Duration
	events     feed

	life  context.Context // ends when the browser has gone
	end   context.CancelCauseFunc
	tasks sync.WaitGroup

	mu     sync.Mutex
	tabs   map[TabID]*Tab
	paused bool
}

// New returns a Browser that owns t.
func New(t transport.Transport, options *Options) *Browser {
	opts := cmp.Or(options, &Options{})
	b := &Browser{
		link:       t,
		log:        cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		sleepAfter: cmp.Or(opts.SleepAfter, 30*time.Second),
		tabs:       map[TabID]*Tab{},
	}
	b.transport, b.sites.supply = screened{unleased{t, &b.leases}, b}, opts.Sites
	b.life, b.end = context.WithCancelCause(context.Background())
	if _, ok := t.(transport.Reporter); ok {
		b.Observe(b.showAction, nil)
	}
	_ = b.loadSites() // the first caller is told
	t.Listen(b.handle)
	b.tasks.Go(func() { b.tend(cmp.Or(opts.ReleaseAfter, 10*time.Minute)) })
	return b
}

// Close ends the link. A browser that espai launched exits; any other keeps all its tabs.
func (b *Browser) Close() error {
	err := b.link.Close()
	b.end(errBrowserGone)
	b.tasks.Wait()
	for _, t := range b.known() {
		t.network.Close()
	}
	return err
}

// About describes the browser, and the extension if espai reaches it through one.
func (b *Browser) About() transport.About { return b.transport.About() }

// Done is closed when the browser has gone, or Close has been called.
func (b *Browser) Done() <-chan struct{} { return b.life.Done() }

// Paused reports whether the user has stopped espai. Only they can let it go on.
func (b *Browser) Paused() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.paused
}

// refusal returns why a tab cannot be used at all, if it cannot.
func (b *Browser) refusal(id TabID) error {
	if b.life.Err() != nil {
		return errBrowserGone
	}
	if b.Paused() {
		return errPaused
	}
	if b.Leased(id) {
		return errLeased(id)
	}
	return b.checkTab(id)
}

// Tabs lists the open tabs. It attaches to none of them. One on a blocked site has no URL or title.
func (b *Browser) Tabs(ctx context.Context) ([]transport.Tab, error) {
	if err := b.loadSites(); err != nil {
		return nil, err
	}
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	return b.transport.Tabs(ctx)
}

// Tab returns the tab with this id. espai attaches to it at its first use.
func (b *Browser) Tab(ctx context.Context, id TabID) (*Tab, error) {
	if t := b.lookup(id); t != nil {
		return t, nil
	}
	if err := b.loadSites(); err != nil {
		return nil, err
	}
	if _, err := b.describe(ctx, id); err != nil {
		return nil, err
	}
	return b.adopt(id), nil
}

// describe returns what the browser's list says of a tab.
func (b *Browser) describe(ctx context.Context, id TabID) (transport.Tab, error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	tabs, err := b.transport.Tabs(ctx)
	for _, tab := range tabs {
		if tab.ID == id && tab.Blocked {
			return transport.Tab{}, errTabBlocked
		} else if tab.ID == id {
			return tab, nil
		}
	}
	return transport.Tab{}, cmp.Or(err, errNoTab(id))
}

// OpenOptions configure [Browser.OpenTab].
type OpenOptions struct {
	// Active opens the tab in front, which takes the user's focus.
	Active bool
}

// Open opens url in a new tab in the background, and waits as [Tab.Navigate] does.
func (b *Browser) Open(ctx context.Context, url string) (*Tab, error) {
	tab, _, err := b.OpenTab(ctx, url, nil)
	return tab, err
}

// OpenTab is Open with options, and with the navigation's result. The tab's
// requests are captured from the first. If the navigation fails the tab is closed
// again, but one that is merely slow stays, and is returned with the error.
func (b *Browser) OpenTab(ctx context.Context, url string, options *OpenOptions) (*Tab, *Result, error) {
	url = cmp.Or(url, blank)
	if err := cmp.Or(checkURL(url), b.checkSite(url)); err != nil {
		return nil, nil, err
	}
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	active := options != nil && options.Active
	id, err := b.transport.Open(ctx, active)
	if err != nil {
		return nil, nil, err
	}
	t := b.adopt(id)
	result, err := t.Navigate(ctx, url)
	switch {
	case err == nil:
		t.root.post("Page.resetNavigationHistory", nil) // or Back would lead to about:blank
		if active {
			_ = t.use(ctx, needsPage, t.page.AwaitViewport) // the tab is open, whatever its page does next
		}
		return t, result, nil
	case fault.KindOf(err) == fault.Timeout:
		return t, nil, err
	}
	tidying, cancel := context.WithTimeout(b.life, DefaultPatience)
	defer cancel()
	if err := t.Close(tidying, &CloseOptions{Force: true}); err != nil {
		b.log.Warn("closing a tab that failed to load", "tab", id, "error", err)
	}
	return nil, nil, err
}

func (b *Browser) lookup(id TabID) *Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tabs[id]
}

func (b *Browser) adopt(id TabID) *Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tabs[id] == nil {
		b.tabs[id] = newTab(b, id)
	}
	return b.tabs[id]
}

// known returns the tabs that callers have used.
func (b *Browser) known() []*Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Values(b.tabs))
}

// handle gets every event, in order. It must not wait for the browser.
func (b *Browser) handle(event transport.Event) {
	if b.leases.deliver(event) {
		return
	}
	if !b.sites.areSet() {
		b.taps.deliver(event)
	}
	switch e := event.(type) {
	case transport.Message:
		if t := b.lookup(e.Tab); t != nil && b.sites.areSet() {
			t.handleScreened(e)
		} else if t != nil {
			t.handle(e)
		}
	case transport.Opened:
		b.events.add(Event{Type: "opened", Tab: e.Tab, URL: e.URL, Opener: e.Opener})
		if opener := b.lookup(e.Opener); opener != nil && !b.Leased(e.Opener) {
			e.URL = b.sites.shown(e.URL)
			opener.opened(e)
		}
	case transport.Navigated:
		b.events.add(Event{Type: "navigated", Tab: e.Tab, URL: e.URL})
		if t := b.lookup(e.Tab); t != nil && b.sites.blocks(e.URL) && get(t, func() bool { return t.attached }) {
			t.withdraw()
		}
	case transport.Closed:
		b.closed(e.Tab)
	case transport.Detached:
		if t := b.lookup(e.Tab); t != nil {
			t.detached(errDetached)
		}
	case transport.Paused:
		b.setPaused(e.Paused)
	case transport.Downloaded:
		for _, t := range b.known() {
			if b.sites.blocks(e.URL) || t.downloaded(e) {
				break
			}
		}
	case transport.Ended:
		b.end(errBrowserGone)
		for _, t := range b.known() {
			t.detached(errBrowserGone)
		}
	}
}

func (b *Browser) closed(id TabID) {
	b.mu.Lock()
	t := b.tabs[id]
	delete(b.tabs, id)
	b.mu.Unlock()
	b.events.add(Event{Type: "closed", Tab: id})
	if t != nil {
		t.update(func() { t.closed = true })
		t.detached(errNoTab(id))
		b.tasks.Go(t.network.Close)
	}
}

func (b *Browser) setPaused(paused bool) {
	b.mu.Lock()
	b.paused = paused
	b.mu.Unlock()
	if !paused {
		b.events.add(Event{Type: "resumed"})
		return
	}
	b.events.add(Event{Type: "paused"})
	for _, t := range b.known() {
		t.detached(errPaused)
	}
}

func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, DefaultTimeout)
}
