package mcp

import (
	"slices"
	"sync"

	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/protocol"
)

// defaultTabs chooses the tab of a call that names none.
type defaultTabs struct {
	mu      sync.Mutex
	last    browser.TabID // it may be the user's
	lastOwn browser.TabID
	own     map[browser.TabID]bool // those that this client opened
}

// pick returns the last tab that was used or, for a call that navigates, the last of the client's own. 0 is none.
func (d *defaultTabs) pick(navigates bool) browser.TabID {
	d.mu.Lock()
	defer d.mu.Unlock()
	if navigates {
		return d.lastOwn
	}
	return d.last
}

// follow notes the tab of a step that succeeded.
func (d *defaultTabs) follow(step command.Step, needsTab bool, reply []byte) {
	var opened struct {
		ID browser.TabID `json:"id"`
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.own == nil {
		d.own = map[browser.TabID]bool{}
	}
	switch {
	case step.Command == "open" && protocol.Unmarshal(reply, &opened) == nil:
		d.own[opened.ID], d.last, d.lastOwn = true, opened.ID, opened.ID
	case step.Command == "close" || step.Command == "release":
		delete(d.own, step.Tab)
		for _, tab := range []*browser.TabID{&d.last, &d.lastOwn} {
			if *tab == step.Tab {
				*tab = 0
			}
		}
	case needsTab:
		if d.last = step.Tab; d.own[step.Tab] {
			d.lastOwn = step.Tab
		}
	}
}

// navigates reports whether a step may take its tab to another page, or close it.
func navigates(c *command.Command, step command.Step) bool {
	if args, _ := step.Args.(map[string]any); c.Name == "cdp" {
		method, _ := args["method"].(string)
		return slices.Contains([]string{page.Navigate.Method, page.NavigateToHistoryEntry.Method, page.Reload.Method, page.Close.Method}, method)
	}
	return c.Navigates || c.Base() != nil && navigates(c.Base(), step)
}
