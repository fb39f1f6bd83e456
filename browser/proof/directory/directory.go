// Package directory keeps proof specs and API maps, by URL and page fingerprint, so
// that what one agent has worked out need not be worked out again.
//
// [Local] is a folder, usually .unsurf/directory in a repository. [Hosted] is the client
// of a shared tier, and [Server] is that tier. [Directory.Lookup] asks them in that order.
//
// Nothing leaves the machine but by [Hosted.Publish], and nothing from a hosted tier is
// stored but by [Local.Save]. Every entry is validated as it is read, whoever wrote it.
//
// Match its errors with errors.Is and browser.ErrBadRequest, browser.ErrBadValue, browser.ErrNoMatch,
// browser.ErrAmbiguous, browser.ErrTooLarge or browser.ErrNavigationFailed.
package directory

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
	"github.com/espai/espai/internal/origin"
)

// Listing is a tier's entries.
type Listing struct {
	Entries []*Entry
	// Notes say what was left out, and why.
	Notes []string
}

func (l *Listing) skip(err error) {
	const mostNotes = 10
	if len(l.Notes) < mostNotes {
		l.Notes = append(l.Notes, "left out: "+budget.Clip(err.Error(), 500))
	} else if len(l.Notes) == mostNotes {
		l.Notes = append(l.Notes, "more were left out")
	}
}

// Find returns the entry that has this id, or the only one that has this name.
func (l *Listing) Find(name string) (*Entry, error) {
	var named *Entry
	var ids, known []string
	for _, e := range l.Entries {
		if e.ID == name {
			return e, nil
		} else if e.Name == name {
			named, ids = e, append(ids, e.ID)
		}
		known = append(known, e.Name, e.ID)
	}
	name = budget.Clip(name, 200)
	switch {
	case len(ids) == 1:
		return named, nil
	case len(ids) > 1:
		return nil, fault.Ambiguous.Errorf("%d entries are named %q, so give an id: %.1000s", len(ids), name, strings.Join(ids, " "))
	}
	hint := "it is empty"
	if len(known) > 0 {
		hint = fmt.Sprintf("the nearest is %q", nearest.Word(name, known))
	}
	return nil, fault.NoMatch.Errorf("the directory has no entry %q: %s", name, strings.Join(append([]string{hint}, l.Notes...), "; "))
}

// Directory is the tiers together.
type Directory struct {
	Local Local
	// Hosted may be nil.
	Hosted *Hosted
}

// Query is what to look up.
type Query struct {
	URL  string
	Kind Kind // empty means [Spec]
	// Fingerprint is what proof.Fingerprint gives for the page now, if that is known. A spec
	// with that fingerprint fits on any page of the origin, and one with another is stale.
	Fingerprint string
	// Scout is called if no tier has an entry that fits. It may be nil.
	Scout func(context.Context) ([]*Entry, error)
}

// Found is the answer to a [Query].
type Found struct {
	// Source is local, hosted, scout or none.
	Source  string   `json:"source"`
	Entries []*Entry `json:"entries"`
	// Stale are the ids of local specs for this URL whose page has changed since. They may still run, or heal.
	Stale []string `json:"stale,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// Lookup returns the entries of the first that has any: the local tier, the hosted
// one, and q.Scout. A hosted tier is told only the domain, and its failure is only a note.
func (d Directory) Lookup(ctx context.Context, q Query) (*Found, error) {
	site, err := origin.Parse(q.URL)
	if err != nil {
		return nil, err
	}
	found := &Found{Source: "none", Entries: []*Entry{}}
	take := func(source string, listing *Listing) bool {
		found.Notes = append(found.Notes, listing.Notes...)
		for _, e := range listing.Entries {
			if fits, stale := q.fits(e); fits {
				found.Source, found.Entries = source, append(found.Entries, e)
			} else if stale && source == "local" {
				found.Stale = append(found.Stale, e.ID)
			}
		}
		if slices.ContainsFunc(found.Entries, func(e *Entry) bool { return e.Kind == Spec && e.URL != q.URL }) {
			found.Notes = append(found.Notes, `a spec that was made on another URL goes there, unless it is run with "here"`)
		}
		return len(found.Entries) > 0
	}
	local, err := d.Local.List(ctx, site)
	if err != nil {
		return nil, err
	} else if take("local", local) {
		return found, nil
	}
	if d.Hosted != nil {
		if hosted, err := d.Hosted.List(ctx, site); err != nil {
			found.Notes = append(found.Notes, err.Error())
		} else if take("hosted", hosted) {
			return found, nil
		}
	}
	if q.Scout != nil {
		scouted, err := q.Scout(ctx)
		if err != nil {
			return nil, err
		}
		found.Source, found.Entries = "scout", append(found.Entries, scouted...)
	}
	return found, nil
}

func (q Query) fits(e *Entry) (fits, stale bool) {
	// A look-alike page of another site has the same fingerprint.
	if e.Kind != cmp.Or(q.Kind, Spec) || originOf(e.URL) != originOf(q.URL) {
		return false, false
	}
	if e.Kind == API {
		return true, false
	}
	samePage := pageOf(e.URL) == pageOf(q.URL)
	if q.Fingerprint == "" || e.Fingerprint == "" {
		return samePage, false
	}
	if e.Fingerprint == q.Fingerprint {
		return samePage || len(e.Spec.Act) > 0, false // pages with no controls all have one fingerprint
	}
	sameWay := strings.HasPrefix(e.Spec.Target.FingerprintStrategy, "espai-") // another runner's tells nothing
	return samePage && !sameWay, samePage && sameWay
}

// pageOf returns a URL's path, and its fragment if that is an app's route.
func pageOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	route, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?")
	if !strings.HasPrefix(route, "/") {
		route = ""
	}
	return strings.TrimSuffix(u.Path, "/") + "#" + strings.TrimSuffix(route, "/")
}
