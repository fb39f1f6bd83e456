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
	"github.com/espai/espai/internal/clipboard"
	"github.com/espai/espai/internal/desktop"
	"github.com/espai/espai/internal/fileguard"
	"github.com/espai/espai/internal/secret"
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
	// the last action or picture. Reads do not wake it. The default is 30 seconds.
	SleepAfter time.Duration
	// ReleaseAfter is how long a tab with no overrides and no client stays attached
	// after the last call to it, and so how long the debugging banner shows. The
	// next call attaches again. The default is 10 minutes; a negative one is never.
	ReleaseAfter time.Duration
	// Sites returns where espai may go. It is asked at every call and once a second,
	// so the lists can change. While it fails, calls fail with its error. Nil means everywhere.
	Sites func() (Sites, error)
	// Files returns which local files espai may use. It is asked at every use of one, and
	// while it fails, so does that. Nil means all but those in private places.
	Files func() (Files, error)
}

// Browser is a running browser.
type Browser struct {
	link       transport.Transport // shared with leases
	guarded    transport.Transport // link, kept out of private files
	transport  transport.Transport // the engine's view of link, without the leased tabs and the blocked sites
	leases     leases
	taps       taps
	sites      siteLists
	fileRules  fileRules
	secrets    secret.Mask
	observers  observers
	log        *slog.Logger
	sleepAfter time.Duration
	events     feed

	clipboard     clipboard.Clipboard
	keyboardFocus desktop.Keeper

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
	b.fileRules = opts.Files
	b.guarded = fileguard.New(t, b.fileRules, b.fileStopped)
	b.transport, b.sites.supply = screened{unleased{b.guarded, &b.leases}, b}, opts.Sites
	b.life, b.end = context.WithCancelCause(context.Background())
	if _, ok := t.(transport.Reporter); ok {
		b.Observe(b.showAction, nil)
	}
	_ = b.loadSites() // the first caller is told
	b.guarded.Listen(b.handle)
	b.tasks.Go(func() { b.tend(cmp.Or(opts.ReleaseAfter, 10*time.Minute)) })
	return b
}

// Close ends the link. A browser that espai launched exits; any other keeps all its tabs.
func (b *Browser) Close() error {
	err := b.link.Close()
	b.end(errBrowserGone)
	b.tasks.Wait()
	b.keyboardFocus.Close()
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
