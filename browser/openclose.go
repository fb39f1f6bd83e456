package browser

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/session"
)

// OpenOptions configure [Browser.OpenTab].
type OpenOptions struct {
	// Active opens the tab in front, which takes the user's focus.
	Active bool
	// Context is the isolated context to open it in. Nil means the browser's own.
	Context *Context
}

// Open opens url in a new tab in the background, and waits as [Tab.Navigate] does.
func (b *Browser) Open(ctx context.Context, url string) (*Tab, error) {
	tab, _, err := b.OpenTab(ctx, url, nil)
	return tab, err
}

// OpenTab is Open with options, and with the navigation's result. The tab's
// requests are captured from the first. If the navigation fails the tab is closed
// again, but one that is merely slow stays, and is returned with the error.
func (b *Browser) OpenTab(ctx context.Context, url string, options *OpenOptions) (*Tab, *Result, error) {
	url = cmp.Or(url, blank)
	if err := b.checkURL(url); err != nil {
		return nil, nil, err
	}
	ctx, cancel := async.WithDeadline(ctx)
	defer cancel()
	opts := cmp.Or(options, &OpenOptions{})
	t, err := b.openBlank(ctx, opts)
	if err != nil {
		return nil, nil, err
	}
	result, err := t.Navigate(ctx, url)
	switch {
	case err == nil:
		session.Post(t.conn.Root, page.ResetNavigationHistory, cdp.Empty{}) // or Back would lead to about:blank
		if opts.Active {
			_ = t.conn.Use(ctx, session.NeedsPage, t.conn.Page.AwaitViewport) // the tab is open, whatever its page does next
		}
		return t, result, nil
	case fault.KindOf(err) == fault.Timeout:
		return t, nil, err
	}
	t.conn.Discard()
	return nil, nil, err
}

// openBlank opens a tab, and closes it again if the caller has left before it is there.
func (b *Browser) openBlank(ctx context.Context, opts *OpenOptions) (*Tab, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	var t *Tab
	taken := make(chan bool, 1)
	err := b.host.Tasks.Finish(ctx, func(lasting context.Context) error {
		id, err := b.open(transport.WithAgent(lasting, transport.AgentOf(ctx)), opts.Context, opts.Active)
		if err == nil {
			t = b.adopt(id)
			b.host.Tasks.Go(func() {
				if !<-taken {
					t.conn.Discard()
				}
			})
		}
		return err
	})
	if taken <- err == nil; err != nil {
		return nil, err
	}
	return t, nil
}

// CloseOptions configure [Tab.Close].
type CloseOptions struct {
	// Force closes the tab without asking its page, whatever is unsaved there.
	Force bool
}

// Close closes the tab. If its page asks before it is left, the error is
// [ErrDialogOpen], and [Tab.AnswerDialog] decides.
func (t *Tab) Close(ctx context.Context, options *CloseOptions) error {
	return t.conn.Close(ctx, options != nil && options.Force)
}
