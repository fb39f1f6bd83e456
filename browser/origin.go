package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/storage"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/netcap"
)

// Origin returns the origin that site names, such as https://example.com, or the tab's own if site is empty.
func Origin(ctx context.Context, t *Tab, site string) (string, error) {
	return t.conn.Origin(ctx, site)
}

// Visit returns the way to reach any origin's local storage from a tab. If the tab is elsewhere,
// it stays there: a tab in the background shows an empty page on the origin for a moment,
// without a request to the site.
func Visit(t *Tab) storage.Visit {
	return func(ctx context.Context, site string, work func(context.Context, cdp.Session) error) error {
		site, err := origin.Parse(site)
		if err = cmp.Or(err, t.conn.Host.Sites.Check(site)); err != nil {
			return err
		}
		onPage := func(t *Tab) error {
			return t.conn.Use(ctx, session.NeedsPage, func(ctx context.Context) error { return work(ctx, t.conn.Root) })
		}
		if own, _ := Origin(ctx, t, ""); own == site {
			// The address may be the origin's while the document is an error page.
			if err := onPage(t); !errors.Is(err, storage.ErrElsewhere) {
				return err
			}
		}
		in, err := t.context(ctx)
		if err != nil {
			return err
		}
		spare, _, err := t.browser.OpenTab(ctx, blank, &OpenOptions{Context: in})
		if spare != nil {
			defer spare.conn.Discard()
		}
		if err == nil {
			_, err = spare.Overrides().Route(ctx, netcap.Route{Action: netcap.Mock, URL: "*", Body: []byte("<!doctype html><title>espai</title><link rel=icon href=data:,>")})
		}
		if err == nil {
			_, err = spare.Navigate(ctx, site+"/.espai")
		}
		if err != nil {
			return err
		}
		return onPage(spare)
	}
}
