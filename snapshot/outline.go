package snapshot

import (
	"cmp"
	"context"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/outline"
	"github.com/espai/espai/internal/script"
)

// Unlimited as a ReadOptions.Max lifts the outline's default budget.
const Unlimited = -1

// ReadOptions choose the part of a page that a read returns. Nil means the whole
// page. What a budget leaves out is never silent: a last line says how much there is.
type ReadOptions struct {
	Within int // a ref: only that element, or that heading's section
	// Max is a budget in bytes, and 0 means none. Only an outline, which is made
	// for a model to read, folds into 16 KB unless Max is larger or [Unlimited].
	Max  int
	From int // where to go on, as an earlier reply said
	// SkipPDFs gives a PDF one line in an outline. Reading its pages may take seconds.
	SkipPDFs bool
}

func (o *ReadOptions) orZero() ReadOptions {
	if o == nil {
		return ReadOptions{}
	}
	return *o
}

func (o ReadOptions) window() outline.Window {
	return outline.Window{Limit: budget.Resolve(o.Max), From: o.From, Narrowed: o.Within != 0}
}

// Outline returns the page as lines of roles, names and states, with a ref on
// everything that can be acted on. Over budget it keeps an open dialog, then what
// is in view, and folds the rest into regions and headings that Within opens.
func (p *Page) Outline(ctx context.Context, options *ReadOptions) (string, error) {
	opts := options.orZero()
	opts.Max = cmp.Or(opts.Max, budget.Default)
	walk := script.WalkOptions{SkipPDFs: opts.SkipPDFs}
	if opts.Max > 0 && opts.From == 0 {
		walk.View = new(opts.window().Limit / 4) // frames and wide characters may add the rest
	}
	o, err := p.script().Outline(ctx, opts.Within, walk)
	if err != nil {
		return "", err
	}
	return o.Render(opts.window())
}

// Find returns the outline lines that hold text, in any letter case, each with
// its row, the text around it, and the regions and headings that it is in.
func (p *Page) Find(ctx context.Context, text string, options *ReadOptions) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", fault.BadRequest.Errorf("there is no text to find")
	}
	opts := options.orZero()
	o, err := p.script().Outline(ctx, opts.Within, script.WalkOptions{SkipPDFs: opts.SkipPDFs})
	if err != nil {
		return "", err
	}
	return o.Find(text, opts.window())
}
