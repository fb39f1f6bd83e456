package override

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/tabstate"
)

// rebindPatience is how long an action waits for the init scripts to be replaced. A stuck page never confirms it.
const rebindPatience = time.Second

const noOrigin = "null"

var strictDirective = regexp.MustCompile(`^\s*["']use strict["']`)

// scriptSite keeps init scripts off the sites that the user takes a tab to. They follow an action
// anywhere, and between actions are bound to the site that the tab is on.
type scriptSite struct {
	current string                      // the origin of the main frame's document
	bound   string                      // the only origin on which the scripts run, or "" for any
	rebound func(context.Context) error // waits until the last change of bound holds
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

// ArrivedAt notes the main frame's document, and ends the init scripts if no action led to its site.
func (o *Set) ArrivedAt(url string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	site := locationOrigin(url)
	if site == noOrigin && o.site.bound != "" {
		return // a blank page, or one of the browser's, is no other site
	}
	o.site.current = site
	if len(o.scripts) > 0 && o.site.bound != "" && o.site.bound != site {
		o.scripts = nil
		o.removeScripts(o.tab.Root, 0)
		o.tab.Notice("ended the tab's init scripts, since it went to another site between actions")
	}
}

// Changed implements [session.Overrides].
func (o *Set) Changed(status tabstate.Status) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.status = status
	o.bindScripts()
}

// bindScripts binds or frees the init scripts as the tab's status demands. It needs o.mu.
func (o *Set) bindScripts() {
	want := o.site.current
	// An action's navigation may outlast the action.
	if o.status.Acting || o.site.bound == "" && (o.status.Dialog != nil || o.status.Fetching) {
		want = ""
	}
	if want == o.site.bound {
		return
	}
	root := o.tab.Root
	if o.site.bound = want; len(o.scripts) == 0 || o.sessions[root] == nil {
		return
	}
	o.site.rebound = o.removeScripts(root, 0)
	for _, script := range o.scripts {
		o.addScript(root, script, false)
	}
}

// AwaitScripts waits until the init scripts are bound as the start or the end of an action demands.
func (o *Set) AwaitScripts(ctx context.Context) {
	o.mu.Lock()
	wait := o.site.rebound
	o.site.rebound = nil
	o.mu.Unlock()
	if wait != nil {
		ctx, cancel := context.WithTimeout(ctx, rebindPatience)
		defer cancel()
		_ = wait(ctx) // the page takes the change when it is free
	}
}
