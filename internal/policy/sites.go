package policy

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/sitelist"
)

// BlockedURL stands for the address of a frame or a popup on a blocked site.
const BlockedURL = "about:blocked"

// No message names the site: it may be where the user has gone.
var (
	ErrSiteBlocked  = Blocked("that site")
	ErrTabBlocked   = Blocked("the site that this tab is on")
	ErrFrameBlocked = Blocked("that frame's site")
)

// Blocked returns the error for something that the site lists keep espai out of.
func Blocked(what string) error {
	return fault.SiteBlocked.Errorf("the user's site lists keep espai out of %s; only they can change that, under [sites] in the settings", what)
}

// Unfilterable returns the error for something that no list could be applied to.
func Unfilterable(what string) error {
	return fault.SiteBlocked.Errorf("%s cannot be held to the user's site lists, and so are refused while one is set; use the named commands", what)
}

// SiteLists are an allow list and a deny list, as the user wrote them.
type SiteLists struct{ Allow, Deny []string }

// Compile checks the patterns. The list is nil if it allows every site.
func (l SiteLists) Compile() (*sitelist.List, error) {
	list, err := sitelist.New(l.Allow, l.Deny)
	if err != nil {
		return nil, fault.BadValue.Errorf("nothing was done, because the site pattern %w", err)
	}
	return list, nil
}

// Sites are the site lists in force. The zero value allows every site.
type Sites struct {
	// Supply returns the lists as they are now. While it fails, they allow no site.
	Supply func() (SiteLists, error)
	// Enforce is called when they have changed, and no caller gets past them until it returns.
	Enforce func()

	list atomic.Pointer[sitelist.List] // nil for none; events read it, and must not wait

	mu        sync.Mutex
	last      *SiteLists // nil while Supply fails
	malformed error
}

// Load brings the lists up to date.
func (s *Sites) Load() error {
	if s.Supply == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	lists, err := s.Supply()
	if err != nil {
		if s.last != nil {
			s.last = nil
			s.set(new(sitelist.List))
		}
		return err
	}
	if !reflect.DeepEqual(&lists, s.last) {
		s.last = &SiteLists{slices.Clone(lists.Allow), slices.Clone(lists.Deny)}
		var list *sitelist.List
		if list, s.malformed = lists.Compile(); s.malformed != nil {
			list = new(sitelist.List)
		}
		s.set(list)
	}
	return s.malformed
}

func (s *Sites) set(list *sitelist.List) {
	if s.list.Swap(list) != list {
		s.Enforce()
	}
}

// AreSet reports whether there was any list at the last [Sites.Load].
func (s *Sites) AreSet() bool { return s.list.Load() != nil }

// Blocks reports whether the lists kept espai from a URL at the last [Sites.Load].
func (s *Sites) Blocks(url string) bool { return !s.list.Load().Allows(url) }

// BlocksCookie is Blocks for a cookie's domain.
func (s *Sites) BlocksCookie(domain string) bool { return !s.list.Load().AllowsCookie(domain) }

// Shown returns url, or [BlockedURL] in its place.
func (s *Sites) Shown(url string) string {
	if s.Blocks(url) {
		return BlockedURL
	}
	return url
}

// Check returns why espai may not go to a URL now, if it may not.
func (s *Sites) Check(url string) error {
	err := s.Load()
	if err == nil && s.Blocks(url) {
		return ErrSiteBlocked
	}
	return err
}

// CheckUnlisted refuses what no list could be applied to, while there is one.
func (s *Sites) CheckUnlisted(what string) error {
	err := s.Load()
	if err == nil && s.AreSet() {
		return Unfilterable(what)
	}
	return err
}
