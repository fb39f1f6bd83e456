package cdpproxy

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdppage "github.com/chromedp/cdproto/page"
	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
)

// maxHeld is how many of a target's events may wait for a frame tree.
const maxHeld = 2000

// handle gets the lease's events, in order. It must not wait for the browser.
func (c *client) handle(event transport.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e := event.(type) {
	case transport.Message:
		c.handleMessage(e)
	case transport.Opened:
		if c.find(e.Opener, "") != nil {
			c.background(func(ctx context.Context) { c.adoptPopup(ctx, e) })
		}
	case transport.Navigated:
		if page := c.find(e.Tab, ""); page != nil {
			page.info["url"] = e.URL
			c.announce(cdptarget.TargetInfoChanged.Method, protocol.Params{"targetInfo": page.info})
		}
	case transport.Detached:
		c.drop(c.find(e.Tab, ""))
		c.background(func(ctx context.Context) { _ = c.lease.Do(ctx, e.Tab, transport.Detach) }) // it fails only once the lease has ended
	case transport.Closed:
		c.drop(c.find(e.Tab, ""))
	case transport.Downloaded:
		c.downloadEnded(e)
	case transport.Ended:
		if c.link != nil {
			c.link.HangUp()
		}
	}
}

// background runs work that no request waits for. It needs c.mu.
func (c *client) background(work func(context.Context)) {
	if c.link == nil {
		return
	}
	_ = c.link.Go(func() { // a client that has left needs none done
		ctx, cancel := context.WithTimeout(context.Background(), browser.DefaultPatience)
		defer cancel()
		work(ctx)
	})
}

func (c *client) handleMessage(m transport.Message) {
	from := c.find(m.Tab, m.Session)
	if from == nil {
		return
	}
	switch m.Method {
	case cdptarget.AttachedToTarget.Method, cdptarget.DetachedFromTarget.Method:
		c.handleChild(from, m)
		return
	case "Page.downloadWillBegin": // deprecated, so not in cdproto
		c.downloadBegan(m.Params)
	case cdppage.ScreencastFrame.Method, cdppage.ScreencastVisibilityChanged.Method:
		if !from.casting {
			return // it only keeps the tab awake
		}
	}
	domain, _, _ := strings.Cut(m.Method, ".")
	if from.treesAsked == 0 || domain != "Runtime" && domain != "Log" && m.Method != cdppage.LifecycleEvent.Method {
		c.pass(from, m)
	} else if from.held = append(from.held, m); len(from.held) == maxHeld {
		c.flush(from)
	}
}

func (c *client) flush(t *target) {
	for _, m := range t.held {
		c.pass(t, m)
	}
	t.held = nil
}

func (c *client) pass(from *target, m transport.Message) {
	for _, s := range c.sessions {
		if s.target == from {
			c.emit(s, m.Method, jsonv2.Value(m.Params))
		}
	}
}
