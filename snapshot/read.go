package snapshot

import (
	"context"
	"slices"

	"github.com/espai/espai/internal/budget"
)

// Location is what the main document says of itself.
type Location struct {
	URL        string `json:"url"`
	Title      string `json:"title"`
	ReadyState string `json:"readyState"`
}

// Location reads the address and the title from the live DOM.
func (p *Page) Location(ctx context.Context) (Location, error) {
	return read(ctx, p, 0, func(root *Element) (Location, error) {
		return ask[Location](ctx, root.doc, "location")
	})
}

// Text returns the visible text in the order shown, with that of shadow roots and frames.
func (p *Page) Text(ctx context.Context, options *ReadOptions) (string, error) {
	return p.readText(ctx, options, func(root *Element) (string, error) {
		return root.doc.stitched(ctx, "visibleText", root.id)
	})
}

// HTML returns the markup as it stands now, with shadow roots as templates and
// passwords masked. Within a frame's ref, it is that frame's.
func (p *Page) HTML(ctx context.Context, options *ReadOptions) (string, error) {
	return p.readText(ctx, options, func(root *Element) (html string, err error) {
		if root, err = root.entered(ctx); err == nil {
			err = root.doc.findClosedRoots(ctx)
		}
		if err == nil {
			err = root.doc.call(ctx, &html, "sourceHTML", root.id)
		}
		return html, err
	})
}

// RenderedHTML returns what the page or the element of a ref shows, as one tree
// with absolute links: shadow roots and frames stand in place, and scripts, styles
// and hidden elements are left out. It refuses a document of more than limit bytes.
func (p *Page) RenderedHTML(ctx context.Context, within, limit int) (string, error) {
	return read(ctx, p, within, func(root *Element) (string, error) {
		return root.doc.stitched(ctx, "renderedHTML", root.id, limit)
	})
}

func (p *Page) readText(ctx context.Context, options *ReadOptions, get func(*Element) (string, error)) (string, error) {
	opts := options.orZero()
	text, err := read(ctx, p, opts.Within, get)
	if err != nil {
		return "", err
	}
	return budget.Cut(text, opts.From, opts.Max)
}

// Control is where a ref's element is.
type Control struct {
	Ref int
	Box Box
}

// Controls lists the controls in the viewport, or with everywhere all of them.
func (p *Page) Controls(ctx context.Context, everywhere bool) ([]Control, error) {
	return read(ctx, p, 0, func(root *Element) ([]Control, error) {
		answers, _, err := gather(ctx, root.doc, func(ctx context.Context, d *document) (controls []Control, frames []int, err error) {
			var found []struct {
				ID    int  `json:"id"`
				Box   Box  `json:"box"`
				Frame bool `json:"frame"`
			}
			place, err := d.placer(ctx)
			if err == nil {
				err = d.surveyed(ctx, &found, "controlsInView", everywhere && d.parent == nil)
			}
			for _, f := range found {
				if f.Frame {
					frames = append(frames, f.ID)
				} else {
					controls = append(controls, Control{d.ref(f.ID), place(f.Box)})
				}
			}
			return controls, frames, err
		})
		return slices.Concat(answers...), err
	})
}
