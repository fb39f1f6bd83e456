package browser

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/sitelist"
)

// BlockedURL stands for the address of a frame or a popup on a blocked site.
const BlockedURL = "about:blocked"

// No message names the site: it may be where the user has gone.
var (
	errSiteBlocked  = errBlocked("that site")
	errTabBlocked   = errBlocked("the site that this tab is on")
	errFrameBlocked = errBlocked("that frame's site")
)

func errBlocked(what string) error {
	return fault.SiteBlocked.Errorf("the user's site lists keep espai out of %s; only they can change that, under [sites] in the settings", what)
}

func errWhileListed(what string) error {
	return fault.SiteBlocked.Errorf("%s cannot be held to the user's site lists, and so are refused while one is set; use the named commands", what)
}

// Sites say where espai may go. The zero value is everywhere.
//
// A pattern is a host, which covers its subdomains, with or without a port:
// "example.com", "localhost:3000", "[::1]". The pattern "file:" is all local files.
type Sites struct {
	// Allow, unless it is nil, is the only sites that espai may use.
	Allow []string
	// Deny is sites that it may not use, whatever Allow says.
	Deny []string
}

// Check returns an [ErrSiteBlocked] if the lists keep espai from a URL, and an [ErrBadValue] for a malformed pattern.
func (s Sites) Check(url string) error {
	list, err := s.compile()
	if err == nil && !list.Allows(url) {
		return errSiteBlocked
	}
	return err
}

func (s Sites) compile() (*sitelist.List, error) {
	list, err := sitelist.New(s.Allow, s.Deny)
	if err != nil {
		return nil, fault.BadValue.Errorf("nothing was done, because the site pattern %w", err)
	}
	return list, nil
}

// siteLists are the lists in force.
type siteLists struct {
	supply func() (Sites, error)
	list   atomic.Pointer[sitelist.List] // nil for none; events read it, and must not wait

	mu        sync.Mutex // held until a change holds in every tab
	last      *Sites     // nil while supply fails
	malformed error
}

func (s *siteLists) areSet() bool           { return s.list.Load() != nil }
func (s *siteLists) blocks(url string) bool { return !s.list.Load().Allows(url) }

func (s *siteLists) shown(url string) string {
	if s.blocks(url) {
		return BlockedURL
	}
	return url
}

// loadSites brings the lists up to date. While it fails, they allow no site.
func (b *Browser) loadSites() error {
	s := &b.sites
	if s.supply == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	sites, err := s.supply()
	if err != nil {
		if s.last != nil {
			s.last = nil
			b.enforce(new(sitelist.List))
		}
		return err
	}
	if !reflect.DeepEqual(&sites, s.last) {
		s.last = &Sites{slices.Clone(sites.Allow), slices.Clone(sites.Deny)}
		var list *sitelist.List
		if list, s.malformed = sites.compile(); s.malformed != nil {
			list = new(sitelist.List)
		}
		b.enforce(list)
	}
	return s.malformed
}

// enforce ends every debugger session, since one that began under other lists may have been told anything.
func (b *Browser) enforce(list *sitelist.List) {
	if b.sites.list.Swap(list) == list {
		return
	}
	ctx, cancel := context.WithTimeout(b.life, DefaultPatience)
	defer cancel()
	b.dismissOutsiders()
	for _, t := range b.known() {
		_ = b.transport.Do(ctx, t.id, transport.Detach) // a tab that is leased, paused or gone has no session of ours
		t.detached(errDetached)
		t.console.Clear()
		hadScripts := false
		t.update(func() {
			hadScripts, t.standing.scripts = len(t.standing.scripts) > 0, nil
			t.effects.popups = nil
			t.effects.downloads = slices.DeleteFunc(t.effects.downloads, func(d numbered[Download]) bool { return !list.Allows(d.effect.URL) })
		})
		if hadScripts {
			t.notice("removed the tab's init scripts, since a site list was set")
		}
	}
}

// dismissOutsiders ends all leases and taps, if a list is set.
func (b *Browser) dismissOutsiders() {
	if !b.sites.areSet() {
		return
	}
	b.leases.mu.RLock()
	open := b.leases.open
	b.leases.mu.RUnlock()
	for _, l := range open {
		_ = l.Close() // it never fails
	}
	b.taps.mu.Lock()
	defer b.taps.mu.Unlock()
	for _, p := range b.taps.open {
		p.push(transport.Message{Tab: p.tab, Method: EventsStopped, Params: []byte(`{"reason":"site_blocked"}`)}, true)
	}
	b.taps.open = nil
}

// checkSite returns why espai may not go to a URL, if it may not.
func (b *Browser) checkSite(url string) error {
	err := b.loadSites()
	if err == nil && b.sites.blocks(url) {
		return errSiteBlocked
	}
	return cmp.Or(err, b.fileRules.CheckURL(url))
}

// checkUnlisted refuses what no list could hold, while there is one.
func (b *Browser) checkUnlisted(what string) error {
	err := b.loadSites()
	if err == nil && b.sites.areSet() {
		return errWhileListed(what)
	}
	return err
}

// checkTab refuses a tab that is on a blocked site. It asks the browser, since the user may have taken it there.
func (b *Browser) checkTab(id TabID) error {
	if err := b.loadSites(); err != nil || !b.sites.areSet() {
		return err
	}
	ctx, cancel := context.WithTimeout(b.life, DefaultPatience)
	defer cancel()
	_, err := b.describe(ctx, id)
	return err
}

// checkCall lets through, of a Go caller's own commands, only those that [screened] holds to the lists.
func (b *Browser) checkCall(method string) error {
	if method == getCookies || method == setCookies || method == deleteCookies {
		return nil
	}
	return b.checkUnlisted("raw DevTools commands")
}
