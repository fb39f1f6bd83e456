// Package sitelist decides which URLs an allow list and a deny list let through.
// docs/control.md states the rules.
package sitelist

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// List is a pair of lists. Nil allows everything, and the zero value no site.
type List struct {
	allow, deny []place
	allowsAny   bool // there is no allow list
}

// New reads the patterns. A nil allow means any site, and an empty one none.
// It returns nil if there is nothing to enforce.
func New(allow, deny []string) (*List, error) {
	if allow == nil && len(deny) == 0 {
		return nil, nil
	}
	l := &List{allowsAny: allow == nil}
	for i, text := range slices.Concat(allow, deny) {
		p, err := parsePattern(text)
		if err != nil {
			return nil, fmt.Errorf("%.60q %w", text, err)
		}
		if i < len(allow) {
			l.allow = append(l.allow, p)
		} else {
			l.deny = append(l.deny, p)
		}
	}
	return l, nil
}

// CheckPattern says what a pattern must be, if it is not that. It never quotes it.
func CheckPattern(text string) error {
	_, err := parsePattern(text)
	return err
}

func parsePattern(text string) (place, error) {
	text = strings.TrimSpace(text)
	switch {
	case strings.EqualFold(text, files):
		return place{host: files}, nil
	case strings.Contains(text, "*"), strings.HasPrefix(text, "."):
		return place{}, errors.New("must have no * or leading dot: example.com covers its subdomains")
	case strings.ContainsAny(text, `/\?#@`):
		return place{}, errors.New("must have no scheme or path: write example.com or example.com:8443")
	}
	p, ok := parseAuthority(text)
	if !ok || strings.HasSuffix(text, ":") {
		return place{}, errors.New(`must be one site, such as "example.com", "localhost:3000", "[::1]" or "file:"`)
	}
	return p, nil
}

// Allows reports whether espai may go to a URL. One that cannot be read is not allowed.
func (l *List) Allows(url string) bool {
	if l == nil {
		return true
	}
	switch at, kind := locate(url); kind {
	case nowhere:
		return true
	case elsewhere:
		return l.allowsAny
	case onSite:
		covers := func(p place) bool { return p.covers(at) }
		return !slices.ContainsFunc(l.deny, covers) && (l.allowsAny || slices.ContainsFunc(l.allow, covers))
	default:
		return false
	}
}

// AllowsCookie reports whether an allowed site gets the cookies of a domain,
// which has a leading dot if its subdomains get them too. Cookies have no port.
func (l *List) AllowsCookie(domain string) bool {
	if l == nil {
		return true
	}
	name, shared := strings.CutPrefix(domain, ".")
	at, ok := parseAuthority(name)
	if !ok || slices.ContainsFunc(l.deny, func(p place) bool { return p.covers(at) }) {
		return false
	}
	return l.allowsAny || slices.ContainsFunc(l.allow, func(p place) bool {
		p.port = 0
		return p.covers(at) || shared && at.covers(p)
	})
}

// place is a host in its canonical form, and a port. In a pattern, port 0 is any.
type place struct {
	host string
	port int
}

func (p place) covers(other place) bool {
	if p.port != 0 && p.port != other.port {
		return false
	}
	_, notIP := netip.ParseAddr(other.host)
	return p.host == other.host || notIP != nil && strings.HasSuffix(other.host, "."+p.host)
}
