package act

import (
	"context"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// find looks for the target once, on the site where the action began. A zero target is the document.
func (r *run) find(ctx context.Context, target snapshot.Target) (*script.Element, error) {
	e, err := r.tab.page.Document(ctx)
	if err != nil {
		return nil, err
	}
	page, _ := e.URLs()
	if err := r.site.check("the tab", page); err != nil || target.IsZero() {
		return e, err
	}
	resolve := r.tab.resolve
	if r.account.prefersField {
		resolve = r.tab.resolveField
	}
	if e, err = resolve(ctx, target); err != nil {
		return nil, err
	}
	page, frame := e.URLs() // the tab may have moved during the search
	if err := r.site.check("the tab", page); err != nil {
		return nil, err
	}
	r.result.Target = e.Line()
	return e, r.targetSite.check("the target's frame", frame)
}

// siteLock holds an action to the site where it began, since a namesake on another is not what the caller saw.
// The zero value takes the first site that it is shown.
type siteLock struct{ site string }

// check returns an error, which no retry cures, if address is on another site. what is the thing that has moved.
func (l *siteLock) check(what, address string) error {
	site, err := origin.Parse(strings.TrimPrefix(address, "blob:"))
	if err != nil {
		site, _, _ = strings.Cut(address, ":") // the scheme stands for all of its pages
		site += ":"
	}
	switch {
	case site == "about:" || site == "chrome-error:" || site == l.site: // the first two are on the way to a site
	case l.site == "":
		l.site = site
	default:
		return final{fault.Gone.Errorf("%s went from %s to %s while the action waited for its target, so it was not done there; take a new snapshot", what, l.site, site)}
	}
	return nil
}
