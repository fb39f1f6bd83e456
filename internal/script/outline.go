package script

import (
	"context"
	"errors"
	"slices"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/outline"
)

// WalkOptions configure a walk of a page.
type WalkOptions struct {
	Keep  int  `json:"keep,omitzero"`
	View  *int `json:"view,omitzero"`
	Ticks bool `json:"ticks,omitzero"`
	// Formats adds how the editors' text is set, for a comparison.
	Formats bool `json:"formats,omitzero"`
	// SkipPDFs gives a PDF one line, and leaves its file unread.
	SkipPDFs bool `json:"-"`
}

// outline walks the document and its frames. keep, which may be nil, gets a line whatever it is.
func (d *Document) outline(ctx context.Context, options WalkOptions, keep *Element) (*outline.Outline, error) {
	if d.pdf != nil {
		return d.pdfOutline(ctx, options.SkipPDFs)
	}
	own := options
	if keep != nil && keep.doc == d {
		own.Keep = keep.id
	}
	if options.View != nil {
		options.View = new(0) // a frame cannot know how large the rest is
	}
	var o *outline.Outline
	var frames []outline.Frame
	contents, err := besideFrames(ctx, d, func() (ids []int, _ error) {
		text, err := d.walk(ctx, own)
		o, frames = outline.Parse(text, d.Ref)
		for _, f := range frames {
			ids = append(ids, f.ID)
		}
		return ids, err
	}, func(ctx context.Context, child *Document) (*outline.Outline, error) {
		return child.outline(ctx, options, keep)
	})
	if err != nil {
		return nil, err
	}
	for i, content := range slices.Backward(contents) {
		switch {
		case errors.Is(content.err, fault.SiteBlocked):
			o.Mark(frames[i], "site-blocked")
		case errors.Is(content.err, errNoPage):
			o.Mark(frames[i], "failed-to-load")
		case content.err != nil:
			o.Mark(frames[i], "not-answering")
		default:
			o.Graft(frames[i], content.value)
		}
	}
	return o, context.Cause(ctx)
}

// Outline returns the lines of the page or, with a ref, of that part of it.
func (p *Page) Outline(ctx context.Context, within int, options WalkOptions) (*outline.Outline, error) {
	var keep *Element
	if within != 0 {
		var err error
		if keep, err = p.Element(ctx, within); err != nil {
			return nil, err
		}
	}
	o, err := Read(ctx, p, 0, func(root *Element) (*outline.Outline, error) { return root.doc.outline(ctx, options, keep) })
	if err == nil && within != 0 && !o.Narrow(within) {
		return nil, fault.NotActionable.Errorf("[%d] is not shown, or is only a part of a control; use a ref from the outline", within)
	}
	return o, err
}

// Baseline is a page as it was before an action.
type Baseline struct {
	doc     *Document
	outline *outline.Outline
	view    bool
}

// Baseline remembers the page, for [Page.Changes]. With view, both note which lines are in view.
func (p *Page) Baseline(ctx context.Context, view bool) (*Baseline, error) {
	options := WalkOptions{Ticks: true, SkipPDFs: true}
	if view {
		options.View = new(0)
	}
	return Read(ctx, p, 0, func(root *Element) (*Baseline, error) {
		o, err := root.doc.outline(ctx, options, nil)
		if err != nil {
			return nil, err
		}
		return &Baseline{root.doc, o, view}, nil
	})
}

// Changes compares the page with a baseline. list is [outline.Changes], or one of its like.
func (p *Page) Changes(ctx context.Context, since *Baseline, list func(old, now *outline.Outline) []string) ([]string, error) {
	now, err := p.Baseline(ctx, since.view)
	if err != nil {
		return nil, err
	}
	if now.doc != since.doc {
		return outline.NewPage(now.outline), nil
	}
	return list(since.outline, now.outline), nil
}
