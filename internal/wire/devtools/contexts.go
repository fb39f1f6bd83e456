package devtools

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
)

var _ transport.Isolator = (*Transport)(nil)

// NewContext implements transport.Isolator.
func (t *Transport) NewContext(ctx context.Context) (string, error) {
	var created target.CreateBrowserContextResult
	err := t.Call(ctx, target.CreateBrowserContext.Method, target.CreateBrowserContextParams{DisposeOnDetach: new(true)}, &created)
	if err != nil {
		return "", err
	}
	t.mu.Lock()
	t.contexts[string(created.BrowserContextID)] = true
	t.mu.Unlock()
	return string(created.BrowserContextID), t.followDownloads(ctx, created.BrowserContextID)
}

// CloseContext implements transport.Isolator.
func (t *Transport) CloseContext(ctx context.Context, id string) error {
	t.mu.Lock()
	open := t.contexts[id]
	delete(t.contexts, id)
	t.mu.Unlock()
	if !open {
		return nil
	}
	err := t.Call(ctx, target.DisposeBrowserContext.Method, target.DisposeBrowserContextParams{BrowserContextID: cdp.BrowserContextID(id)}, nil)
	if err != nil {
		return err
	}
	return t.until(ctx, func() bool {
		for _, known := range t.tabs {
			if known.context == id {
				return false
			}
		}
		return true
	})
}
