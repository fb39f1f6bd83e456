// Package owner says whose each tab is in a browser that has no extension to keep that in tab groups.
package owner

import (
	"cmp"
	"context"
	"sync"

	"github.com/espai/espai/browser/transport"
)

// Table remembers which agent opened each tab, or its opener. The zero value is empty.
type Table struct {
	mu     sync.Mutex
	agents map[transport.TabID]string
}

// Add gives a tab to an agent.
func (t *Table) Add(tab transport.TabID, agent string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.agents == nil {
		t.agents = map[transport.TabID]string{}
	}
	t.agents[tab] = agent
}

// Follow takes the browser's events.
func (t *Table) Follow(event transport.Event) {
	switch e := event.(type) {
	case transport.Opened:
		if agent := t.agentOf(e.Opener); agent != "" {
			t.Add(e.Tab, agent)
		}
	case transport.Closed:
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.agents, e.Tab)
	}
}

func (t *Table) agentOf(tab transport.TabID) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.agents[tab]
}

// Wrap returns link, with the tabs that are opened through it listed as their agents'.
func (t *Table) Wrap(link transport.Transport) transport.Transport {
	if link.About().Origin != "" {
		return link // only the extension knows what the user has dragged where
	}
	return listing{link, t}
}

type listing struct {
	transport.Transport
	table *Table
}

func (l listing) Open(ctx context.Context, active bool) (transport.TabID, error) {
	tab, err := l.Transport.Open(ctx, active)
	if err == nil {
		l.table.Add(tab, transport.AgentOf(ctx))
	}
	return tab, err
}

func (l listing) Tabs(ctx context.Context) ([]transport.Tab, error) {
	tabs, err := l.Transport.Tabs(ctx)
	for i, tab := range tabs {
		tabs[i].Agent = cmp.Or(tab.Agent, l.table.agentOf(tab.ID))
	}
	return tabs, err
}
