package browser

import (
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/session"
)

// BlockedURL stands for the address of a frame or a popup on a blocked site.
const BlockedURL = policy.BlockedURL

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
	list, err := policy.SiteLists(s).Compile()
	if err == nil && !list.Allows(url) {
		return policy.ErrSiteBlocked
	}
	return err
}

// enforceSites ends every debugger session, since one that began under other lists may have been told anything.
func (b *Browser) enforceSites() {
	b.dismissOutsiders()
	for _, t := range b.known() {
		t.conn.Evict(session.ErrDetached)
		t.conn.Console.Clear()
		t.conn.State.Forget(b.host.Sites.Blocks)
		if t.overrides.DropInitScripts() {
			t.conn.Notice("removed the tab's init scripts, since a site list was set")
		}
	}
}

// dismissOutsiders ends all leases and readers of raw events, if a list is set.
func (b *Browser) dismissOutsiders() {
	if b.host.Sites.AreSet() {
		b.leases.CloseAll()
		b.taps.CloseAll("site_blocked")
	}
}
