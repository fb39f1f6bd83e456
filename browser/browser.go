package browser

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/fileguard"
	"github.com/espai/espai/internal/lease"
	"github.com/espai/espai/internal/override"
	"github.com/espai/espai/internal/owner"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/sitefilter"
)

// Default limits on a call.
const (
	// DefaultTimeout is the deadline of a call whose context has none.
	DefaultTimeout = async.Timeout // 30 seconds
	// DefaultPatience is how long an action waits for its target to be usable.
	DefaultPatience = 5 * time.Second
)

// TabID names a tab for as long as it is open.
type TabID = transport.TabID

// Options configure a Browser. Nil means the defaults.
type Options struct {
	// Logger receives background errors. Nil discards.
	Logger *slog.Logger
	// Patience is how long an action waits for its target, unless it has a Timeout. The default is [DefaultPatience].
	Patience time.Duration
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
	// Secrets returns the secrets that callers may enter by name. It is asked at every use of one. Nil means none.
	Secrets func() (map[string]Secret, error)
	// ReadPDF returns the text of each page of a PDF that a tab or a frame shows. Give it Pages of package
	// snapshot/pdf, which is too large to be linked unasked. If it is nil, a PDF reads as a note that says so.
	ReadPDF func(ctx context.Context, file []byte) ([]string, error)
}

// Browser is a running browser.
type Browser struct {
	link      transport.Transport
	transport transport.Transport // the engine's view of link, without private files, leased tabs and blocked sites
	host      *session.Host
	actions   act.Shared
	leases    lease.Table
	owners    owner.Table
	taps      feed.Taps
	fileRules fileRules
	named     func() (map[string]Secret, error)
	paused    atomic.Bool
	openers   sync.Map // of the popups that are open, by their ids

	mu   sync.Mutex
	tabs map[TabID]*Tab
}

// New returns a Browser that owns t.
func New(t transport.Transport, options *Options) *Browser {
	opts := *cmp.Or(options, &Options{})
	b := &Browser{link: t, fileRules: opts.Files, named: opts.Secrets, tabs: map[TabID]*Tab{}}
	b.host = &session.Host{
		Tasks: async.NewGroup(), Log: cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		SleepAfter: cmp.Or(opts.SleepAfter, 30*time.Second), Admit: b.admit, Paused: b.Paused, ReadPDF: opts.ReadPDF,
	}
	if opts.Sites != nil {
		b.host.Sites.Enforce, b.host.Sites.Supply = b.enforceSites, func() (policy.SiteLists, error) {
			sites, err := opts.Sites()
			return policy.SiteLists(sites), err
		}
	}
	guarded := fileguard.New(b.owners.Wrap(t), b.fileRules, b.fileStopped)
	b.leases.Link, b.leases.Engine, b.leases.Tasks = guarded, lender{b}, b.host.Tasks
	b.transport, b.actions.CheckFile = sitefilter.Listing(b.leases.Unleased(), &b.host.Sites), b.fileRules.CheckTree
	b.actions.Patience = cmp.Or(opts.Patience, DefaultPatience)
	if _, ok := t.(transport.Reporter); ok {
		b.Observe(b.showAction, nil)
	}
	_ = b.host.Sites.Load() // the first caller is told
	guarded.Listen(b.handle)
	b.host.Tasks.Go(func() { b.maintain(cmp.Or(opts.ReleaseAfter, 10*time.Minute)) })
	return b
}

// Close ends the link. A browser that espai launched exits; any other keeps all its tabs.
func (b *Browser) Close() error {
	err := b.link.Close()
	b.host.Tasks.Stop(session.ErrBrowserGone)
	b.host.Tasks.Wait()
	b.host.Focus.Close()
	for _, t := range b.known() {
		t.free()
	}
	return err
}

// About describes the browser, and the extension if espai reaches it through one.
func (b *Browser) About() transport.About { return b.transport.About() }

// Done is closed when the browser has gone, or Close has been called.
func (b *Browser) Done() <-chan struct{} { return b.host.Tasks.Context().Done() }

// Paused reports whether the user has stopped espai. Only they can let it go on.
func (b *Browser) Paused() bool { return b.paused.Load() }

// admit returns why a tab cannot be used at all, if it cannot.
func (b *Browser) admit(id TabID) error {
	switch {
	case b.host.Tasks.Context().Err() != nil:
		return session.ErrBrowserGone
	case b.Paused():
		return session.ErrPaused
	case b.Leased(id):
		return lease.ErrLeased(id)
	}
	if err := b.host.Sites.Load(); err != nil || !b.host.Sites.AreSet() {
		return err
	}
	// The user may have taken it to a blocked site.
	ctx, cancel := b.host.Tasks.Cleanup()
	defer cancel()
	_, err := session.Describe(ctx, b.transport, id)
	return err
}

// Tabs lists the open tabs. It attaches to none of them. One on a blocked site has no URL or title.
func (b *Browser) Tabs(ctx context.Context) ([]transport.Tab, error) {
	if err := b.host.Sites.Load(); err != nil {
		return nil, err
	}
	ctx, cancel := async.WithDeadline(ctx)
	defer cancel()
	tabs, err := b.transport.Tabs(ctx)
	for i, tab := range tabs {
		if opener, ok := b.openers.Load(tab.ID); ok {
			tabs[i].Opener = opener.(TabID)
		}
	}
	return tabs, err
}

// Tab returns the tab with this id. espai attaches to it at its first use.
func (b *Browser) Tab(ctx context.Context, id TabID) (*Tab, error) {
	if t := b.lookup(id); t != nil {
		return t, nil
	}
	if err := b.host.Sites.Load(); err != nil {
		return nil, err
	}
	if _, err := session.Describe(ctx, b.transport, id); err != nil {
		return nil, err
	}
	return b.adopt(id), nil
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

func (b *Browser) allOverrides() (all []*override.Set) {
	for _, t := range b.known() {
		all = append(all, t.overrides)
	}
	return all
}
