package browser

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/espai/espai/internal/origin"
)

// rebindPatience is how long an action waits for the init scripts to be replaced. A stuck page never confirms it.
const rebindPatience = time.Second

const noOrigin = "null"

var strictDirective = regexp.MustCompile(`^\s*["']use strict["']`)

// scriptSite keeps init scripts off the sites that the user takes a tab to. They follow an action
// anywhere, and between actions are bound to the site that the tab is on. The tab's lock guards it.
type scriptSite struct {
	current string // the origin of the main frame's document
	bound   string // the only origin on which the scripts run, or "" for any
}

// guard makes a script check the site for itself: a removal that is sent once a navigation
// has begun arrives after the new document has run its scripts.
func (s scriptSite) guard(source string) string {
	test := "true"
	if s.bound != "" {
		test = "([...location.ancestorOrigins].at(-1) ?? location.origin) === " + strconv.Quote(s.bound)
	}
	return strictDirective.FindString(source) + ";if (" + test + ") {" + source + "\n}"
}

// locationOrigin returns location.origin of a document at url.
func locationOrigin(url string) string {
	if site, err := origin.Parse(url); err == nil {
		return site
	} else if strings.HasPrefix(url, "file:") {
		return "file://"
	}
	return noOrigin
}

// arrivedAt notes the main frame's document, and ends the init scripts if no action led to its site. It needs t.mu.
func (t *Tab) arrivedAt(url string) {
	s := &t.standing
	site := locationOrigin(url)
	if site == noOrigin && s.site.bound != "" {
		return // a blank page, or one of the browser's, is no other site
	}
	s.site.current = site
	if len(s.scripts) > 0 && s.site.bound != "" && s.site.bound != s.site.current {
		s.scripts = nil
		t.root.removeScripts(t.browser.life, 0)
		t.notices = appendBounded(t.notices, "ended the tab's init scripts, since it went to another site between actions", maxNotices)
	}
}

// bindScripts binds or frees the init scripts as the tab's state demands. wait is nil if nothing was sent. It needs t.mu.
func (t *Tab) bindScripts(ctx context.Context) (wait func() error) {
	s := &t.standing
	want := s.site.current
	// An action's navigation may outlast the action.
	phase := t.frame(t.mainFrame).phase
	if t.effects.acting > 0 || s.site.bound == "" && (t.dialog != nil || phase == started) {
		want = ""
	}
	if want == s.site.bound {
		return nil
	}
	if s.site.bound = want; len(s.scripts) == 0 || !t.attached {
		return nil
	}
	wait = t.root.removeScripts(ctx, 0)
	for _, script := range s.scripts {
		t.root.addScript(script, false)
	}
	return wait
}

// awaitScripts is bindScripts at the start and the end of an action.
func (t *Tab) awaitScripts(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, rebindPatience)
	defer cancel()
	if wait := get(t, func() func() error { return t.bindScripts(ctx) }); wait != nil {
		_ = wait() // the page takes the change when it is free
	}
}
