package snapshot

import (
	"context"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/script"
)

// Location is what the main document says of itself.
type Location struct {
	URL        string `json:"url"`
	Title      string `json:"title"`
	ReadyState string `json:"readyState"`
}

// Location reads the address and the title from the live DOM.
func (p *Page) Location(ctx context.Context) (Location, error) {
	location, err := p.script().Location(ctx)
	return Location(location), err
}

// Text returns the visible text in the order shown, with that of shadow roots and frames.
func (p *Page) Text(ctx context.Context, options *ReadOptions) (string, error) {
	return p.readText(ctx, options, func(root *script.Element) (string, error) {
		return root.Doc().Stitched(ctx, "visibleText", root.ID())
	})
}

// HTML returns the markup as it stands now, with shadow roots as templates and
// passwords masked. Within a frame's ref, it is that frame's.
func (p *Page) HTML(ctx context.Context, options *ReadOptions) (string, error) {
	return p.readText(ctx, options, func(root *script.Element) (html string, err error) {
		if root, err = root.Entered(ctx); err == nil {
			err = root.Doc().CallWithRoots(ctx, &html, "sourceHTML", root.ID())
		}
		return html, err
	})
}

// RenderedHTML returns what the page or the element of a ref shows, as one tree
// with absolute links: shadow roots and frames stand in place, and scripts, styles
// and hidden elements are left out. It refuses a document of more than limit bytes.
func (p *Page) RenderedHTML(ctx context.Context, within, limit int) (string, error) {
	return script.Read(ctx, p.script(), within, func(root *script.Element) (string, error) {
		return root.Doc().Stitched(ctx, "renderedHTML", root.ID(), limit)
	})
}

func (p *Page) readText(ctx context.Context, options *ReadOptions, get func(*script.Element) (string, error)) (string, error) {
	opts := options.orZero()
	text, err := script.Read(ctx, p.script(), opts.Within, get)
	if err != nil {
		return "", err
	}
	return budget.Cut(text, opts.From, opts.Max)
}
