package proof

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/snapshot"
)

// sites are the origins that a spec may use.
type sites []string

func sitesOf(target string, allow []string) (sites, error) {
	var all sites
	for _, address := range append([]string{target}, allow...) {
		site, err := origin.Parse(address)
		if err != nil {
			return nil, fault.BadRequest.Errorf("%w", err)
		}
		// Sites redirect to https, and to or from www, as a matter of course.
		scheme, host, _ := strings.Cut(site, "://")
		host = strings.TrimPrefix(host, "www.")
		all = append(all, scheme+"://"+host, scheme+"://www."+host, "https://"+host, "https://www."+host)
	}
	return all, nil
}

func (s sites) check(address string) error {
	site, err := origin.Parse(address)
	if err != nil {
		return fmt.Errorf("%s is no web site, so the spec cannot be used there%.0w", quote(address), ErrOffSite)
	} else if !slices.Contains(s, site) {
		return fmt.Errorf("%s is not the spec's site: %w", site, ErrOffSite)
	}
	return nil
}

// parts leaves out those in the frames of other sites.
func (s sites) parts(all *snapshot.Parts) []snapshot.Part {
	return only(all.Items, func(p snapshot.Part) bool { return slices.Contains(s, p.Origin) })
}

// prose is what the page says on these sites.
func (s sites) prose(ctx context.Context, tab *browser.Tab) (text string, whole bool, err error) {
	text, err = browser.Read(ctx, tab, func(ctx context.Context, page *snapshot.Page) (text string, err error) {
		text, whole, err = page.Prose(ctx, func(origin string) bool { return slices.Contains(s, origin) })
		return text, err
	})
	return text, whole, err
}

// address gives a URL of the spec its arguments, and makes it absolute.
func (r *runner) address(template string) string {
	address := r.args.url(template)
	if base, err := url.Parse(r.args.url(r.spec.Target.URL)); err == nil {
		if absolute, err := base.Parse(address); err == nil {
			return absolute.String()
		}
	}
	return address
}

func locationOf(ctx context.Context, tab *browser.Tab) (string, error) {
	return browser.Read(ctx, tab, func(ctx context.Context, page *snapshot.Page) (string, error) {
		location, err := page.Location(ctx)
		return location.URL, err
	})
}

// location returns the tab's address, if that is on one of the sites.
func (r *runner) location(ctx context.Context) (string, error) {
	address, err := locationOf(ctx, r.tab)
	if err != nil {
		return "", err
	}
	return address, r.sites.check(address)
}

// arrive brings the tab to the target. One that is there already is not reloaded.
func (r *runner) arrive(ctx context.Context) error {
	if !r.spec.needsPage() {
		return nil
	}
	r.tabs = []browser.TabID{r.tab.ID()}
	target := r.args.url(r.spec.Target.URL)
	address, err := locationOf(ctx, r.tab)
	if log, err := r.tab.Network(ctx); err == nil {
		r.responses.log, r.responses.after = log, log.Last()
	}
	if !r.Here && (err != nil || !samePage(address, target)) {
		result, err := r.tab.Navigate(ctx, target)
		if err != nil {
			return err
		}
		r.pageStatus, r.dialog, r.loaded = result.Status, result.Dialog, result.Status != 0
	}
	_, err = r.location(ctx)
	return err
}

func samePage(address, target string) bool {
	if !strings.Contains(target, "#") {
		address, _, _ = strings.Cut(address, "#")
	}
	return strings.TrimSuffix(address, "/") == strings.TrimSuffix(target, "/")
}

// needsPage is false for a gate that only asks servers.
func (s *Spec) needsPage() bool {
	asks := slices.ContainsFunc(s.Observe, func(o Observation) bool { return o.Kind == "http" })
	return len(s.Act) > 0 ||
		slices.ContainsFunc(s.Observe, func(o Observation) bool { return o.Kind == "dom" }) ||
		slices.ContainsFunc(s.Assert, func(a Assertion) bool {
			return a.Kind == "textPresent" || a.Kind == "urlMatches" || a.Kind == "elementExists" ||
				!asks && a.URL == "" && (a.Kind == "httpResponse" || a.Kind == "responseBodyIncludes")
		})
}
