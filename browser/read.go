package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/snapshot"
)

// Read runs a function on the tab's page, which stays hidden if it is. A dialog
// or a crash ends its context, and it runs again if the debugger has to attach again.
// The methods below cover the common reads.
func Read[T any](ctx context.Context, t *Tab, read func(context.Context, *snapshot.Page) (T, error)) (T, error) {
	return session.Read(ctx, t.conn, session.NeedsPage, func(ctx context.Context) (T, error) { return read(ctx, (*snapshot.Page)(t.conn.Page)) })
}

// Snapshot returns the page's outline: see [snapshot.Page.Outline].
func (t *Tab) Snapshot(ctx context.Context, options *snapshot.ReadOptions) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) { return p.Outline(ctx, options) })
}

// Find returns the outline lines that hold text: see [snapshot.Page.Find].
func (t *Tab) Find(ctx context.Context, text string, options *snapshot.ReadOptions) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) { return p.Find(ctx, text, options) })
}

// Text returns the visible text in the order shown.
func (t *Tab) Text(ctx context.Context, options *snapshot.ReadOptions) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) { return p.Text(ctx, options) })
}

// HTML returns the markup as it stands now: see [snapshot.Page.HTML].
func (t *Tab) HTML(ctx context.Context, options *snapshot.ReadOptions) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) { return p.HTML(ctx, options) })
}

// Query describes the elements that match a CSS selector: see [snapshot.Page.Query].
func (t *Tab) Query(ctx context.Context, selector string, options *snapshot.QueryOptions) (*snapshot.Matches, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (*snapshot.Matches, error) {
		return p.Query(ctx, selector, options)
	})
}

// Title returns the title from the live DOM.
func (t *Tab) Title(ctx context.Context) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) {
		location, err := p.Location(ctx)
		return location.Title, err
	})
}

// OnPage runs a function of a subpackage, such as export.PDF, on the tab's session. Unlike
// passing the Tab itself, it sets one deadline for the whole, and a dialog or a crash ends it at once.
func OnPage[T any](ctx context.Context, t *Tab, work func(context.Context, cdp.Session) (T, error)) (T, error) {
	return session.Do(ctx, t.conn, session.NeedsPage, func(ctx context.Context) (T, error) { return work(ctx, t.conn.Root) })
}
