package browser

import (
	"context"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
)

// Context is a set of tabs with cookies, storage and a cache of their own, like a private
// window: to a site, each is another user. Tests that run in parallel take one each.
type Context struct {
	browser *Browser
	id      string
}

// NewContext returns an empty context. It needs a launched or an attached browser, and is an [ErrUnsupported] in any other.
func (b *Browser) NewContext(ctx context.Context) (*Context, error) {
	isolator, ok := b.link.(transport.Isolator)
	if !ok {
		return nil, fault.Unsupported.Errorf("only a browser from espai.Launch or espai.Attach has isolated contexts")
	}
	ctx, cancel := async.WithDeadline(ctx)
	defer cancel()
	id, err := isolator.NewContext(ctx)
	if err != nil {
		return nil, err
	}
	return &Context{b, id}, nil
}

// Open is [Browser.Open] in the context. The tab's popups are in it too.
func (c *Context) Open(ctx context.Context, url string) (*Tab, error) {
	tab, _, err := c.browser.OpenTab(ctx, url, &OpenOptions{Context: c})
	return tab, err
}

// Close closes the context's tabs without asking their pages, and discards its data. [Browser.Close] does that too.
func (c *Context) Close() error {
	ctx, cancel := c.browser.host.Tasks.Cleanup()
	defer cancel()
	if ctx.Err() != nil {
		return nil
	}
	return c.browser.link.(transport.Isolator).CloseContext(ctx, c.id)
}

// open opens a blank tab in a context, or with nil in the browser's own.
func (b *Browser) open(ctx context.Context, in *Context, active bool) (TabID, error) {
	if in == nil {
		return b.transport.Open(ctx, active)
	}
	if in.browser != b {
		return 0, fault.BadRequest.Errorf("the context is another browser's")
	}
	id, err := b.link.(transport.Isolator).OpenIn(ctx, in.id, active)
	if err == nil {
		b.owners.Add(id, transport.AgentOf(ctx))
	}
	return id, err
}

// context returns the tab's context, or nil if that is the browser's own.
func (t *Tab) context(ctx context.Context) (*Context, error) {
	listed, err := t.conn.Describe(ctx)
	if err != nil || listed.Context == "" {
		return nil, err
	}
	return &Context{t.browser, listed.Context}, nil
}
