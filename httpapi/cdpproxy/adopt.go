package cdpproxy

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

// borrow adopts tabs of the user's. One that the browser has discarded answers nothing until it is loaded again.
func (c *client) borrow(ctx context.Context, named []browser.TabID) error {
	tabs, err := c.lease.Tabs(ctx)
	if err != nil {
		return err
	}
	for _, id := range named {
		_, err := c.adopt(ctx, id, lent)
		if err == nil && slices.ContainsFunc(tabs, func(tab transport.Tab) bool { return tab.ID == id && tab.Discarded }) {
			err = c.lease.Do(ctx, id, transport.Reload)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// adopt leases a tab, and shows it to the client. It returns the target's id.
func (c *client) adopt(ctx context.Context, tab browser.TabID, origin origin) (id any, err error) {
	page := &target{tab: tab, origin: origin}
	if err := c.attach(ctx, page); err != nil {
		return nil, err
	}
	// In order, so that no navigation falls between this description and the events that follow it.
	link.SendInOrder(ctx, c.lease, page.command(cdptarget.GetTargetInfo.Method, nil), func(result []byte, failure error) {
		var reply targetReply
		if err = cmp.Or(failure, protocol.Unmarshal(result, &reply)); err != nil {
			return
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		page.info = reply.Info
		id = page.id()
		c.add(page)
		for _, s := range c.sessions {
			if s.target == nil && s.attaches {
				c.open(s, page)
			}
		}
	})()
	return id, err
}

// attach gives a page a fresh debugger session, in which it behaves as if it were in front.
func (c *client) attach(ctx context.Context, page *target) error {
	err := c.lease.Attach(ctx, page.tab)
	if protocol.ReasonOf(err) == protocol.ForeignFrame && c.lease.Do(ctx, page.tab, transport.EvictFrames) == nil {
		err = c.lease.Attach(ctx, page.tab)
	}
	switch reason := protocol.ReasonOf(err); {
	case reason == protocol.NoTab:
		return fault.Gone.Errorf("tab %d is closed, or never was open; GET /tabs lists those that are", page.tab)
	case reason == protocol.Restricted, reason == protocol.ForeignFrame:
		return fault.RestrictedPage.Errorf("the browser lets no extension into tab %d; navigate it to a web page, or name another", page.tab)
	case err != nil:
		return err
	}
	// Without both, a headed browser drops a background tab's input, and draws no frames.
	c.lease.Send(ctx, page.command(emulation.SetFocusEmulationEnabled.Method, []byte(`{"enabled":true}`)))
	c.keepRendering(ctx, page)
	return nil
}

func (c *client) keepRendering(ctx context.Context, page *target) {
	const tiny = `{"format":"jpeg","quality":0,"maxWidth":16,"maxHeight":16,"everyNthFrame":1000000}`
	c.lease.Send(ctx, page.command(cdppage.StartScreencast.Method, []byte(tiny)))
}

// adoptPopup also gives the user back the tab that a popup from the background displaced.
func (c *client) adoptPopup(ctx context.Context, popup transport.Opened) {
	_, _ = c.adopt(ctx, popup.Tab, opened) // one that has closed, or is closed to debuggers, stays unseen
	if popup.Displaced != 0 && popup.Displaced != popup.Opener {
		_ = c.lease.Do(ctx, popup.Tab, transport.StepBack) // the user may have closed it
	}
}
