// Package sitefilter holds a tab's commands and events to the user's site lists.
// Every one of them passes here, so a new action cannot forget the lists.
package sitefilter

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/session"
)

// Listing returns link with the tabs on blocked sites marked, and without their addresses and titles.
func Listing(link transport.Transport, sites *policy.Sites) transport.Transport {
	return listing{link, sites}
}

type listing struct {
	transport.Transport
	sites *policy.Sites
}

func (l listing) Tabs(ctx context.Context) ([]transport.Tab, error) {
	tabs, err := l.Transport.Tabs(ctx)
	for i, tab := range tabs {
		if l.sites.Blocks(tab.URL) {
			tabs[i].URL, tabs[i].Title, tabs[i].Blocked = "", "", true
		} else if l.sites.AreSet() && strings.HasPrefix(tab.URL, "about:") {
			tabs[i].Title = "" // whoever opened it wrote that
		}
	}
	return tabs, err
}

// Tab is the filtered transport of one tab, and the way in for its events.
type Tab struct {
	transport.Transport
	tab       *session.Tab
	sites     *policy.Sites
	hasRoutes func() bool

	seen        siteState
	withdrawing atomic.Bool // espai is leaving a tab that goes to a blocked site
}

// Install puts a filter between a tab that is not yet in use and its transport.
func Install(tab *session.Tab, hasRoutes func() bool) *Tab {
	t := &Tab{Transport: tab.Transport, tab: tab, sites: &tab.Host.Sites, hasRoutes: hasRoutes}
	tab.Transport = t
	return t
}

// Withdraw leaves a tab that is going to a blocked site. Detaching lets its paused request go on.
func (t *Tab) Withdraw() {
	if t.withdrawing.Swap(true) {
		return
	}
	t.tab.Interrupt(session.NeedsTab, policy.ErrTabBlocked)
	t.tab.Host.Tasks.Go(func() {
		defer t.withdrawing.Store(false)
		t.tab.Evict(policy.ErrTabBlocked)
	})
}

func (t *Tab) withdrawnError() error {
	if t.withdrawing.Load() {
		return policy.ErrTabBlocked
	}
	return nil
}
