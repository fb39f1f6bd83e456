package browser

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

// OpenOptions configure [Browser.OpenTab].
type OpenOptions struct {
	// Active opens the tab in front, which takes the user's focus.
	Active bool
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
	if err := cmp.Or(CheckURL(url), b.checkSite(url)); err != nil {
		return nil, nil, err
	}
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	active := options != nil && options.Active
	t, err := b.openBlank(ctx, active)
	if err != nil {
		return nil, nil, err
	}
	result, err := t.Navigate(ctx, url)
	switch {
	case err == nil:
		t.root.post("Page.resetNavigationHistory", nil) // or Back would lead to about:blank
		if active {
			_ = t.use(ctx, needsPage, t.page.AwaitViewport) // the tab is open, whatever its page does next
		}
		return t, result, nil
	case fault.KindOf(err) == fault.Timeout:
		return t, nil, err
	}
	tidying, cancel := context.WithTimeout(b.life, DefaultPatience)
	defer cancel()
	if err := t.Close(tidying, &CloseOptions{Force: true}); err != nil {
		b.log.Warn("closing a tab that failed to load", "tab", t.id, "error", err)
	}
	return nil, nil, err
}

// openBlank opens a tab, and closes it again if the caller has left before it is there.
func (b *Browser) openBlank(ctx context.Context, active bool) (*Tab, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	var t *Tab
	taken := make(chan bool, 1)
	err := b.finish(ctx, func(lasting context.Context) error {
		id, err := b.transport.Open(lasting, active)
		if err == nil {
			t = b.adopt(id)
			b.tasks.Go(func() {
				if !<-taken {
					t.discard()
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
	return t.use(ctx, needsTab, func(ctx context.Context) error {
		force := options != nil && options.Force || get(t, func() bool { return t.crashed })
		if !force {
			listed, err := t.browser.describe(ctx, t.id)
			if err != nil {
				return err
			}
			if force = listed.Discarded; !force {
				err = t.attach(ctx)
			}
			force = force || get(t, func() bool { return t.crashed }) // attaching may have brought the news
			// A page that is closed to debuggers is the browser's own, and has no unsaved work.
			if force = force || errors.Is(err, fault.RestrictedPage); !force && err != nil {
				return err
			}
		}
		if force {
			if err := t.browser.transport.Do(ctx, t.id, transport.Remove); err != nil {
				return err
			}
		} else if get(t, func() bool { return t.dialog == nil }) {
			t.root.post("Page.close", nil)
		}
		var refusal error
		err := t.await(ctx, func() (bool, time.Time) {
			if t.dialog != nil && !force {
				refusal = fault.DialogOpen.Errorf("the tab stays open, since force=1 was not given and %w", t.dialog.blocks())
			}
			return t.closed || refusal != nil, time.Time{}
		})
		return errors.Join(err, refusal)
	})
}

// discard closes a tab that espai opened for itself, even if the caller has left.
func (t *Tab) discard() {
	ctx, cancel := context.WithTimeout(t.browser.life, DefaultPatience)
	defer cancel()
	if err := t.Close(ctx, &CloseOptions{Force: true}); err != nil {
		t.browser.log.Warn("closing a spare tab", "tab", t.id, "error", err)
	}
}
