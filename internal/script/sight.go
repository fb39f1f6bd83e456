package script

import (
	"cmp"
	"context"
	"slices"
)

// Location is what the main document says of itself.
type Location struct {
	URL        string `json:"url"`
	Title      string `json:"title"`
	ReadyState string `json:"readyState"`
}

// Location reads the address and the title from the live DOM.
func (p *Page) Location(ctx context.Context) (Location, error) {
	return Read(ctx, p, 0, func(root *Element) (Location, error) {
		return Ask[Location](ctx, root.doc, "location")
	})
}

// Sight is something to look for. One field is set.
type Sight struct {
	Selector string `json:"sel,omitzero"`
	Text     string `json:"text,omitzero"`   // in any letter case and spacing
	Either   string `json:"either,omitzero"` // a selector or a text
}

// Shows reports whether something is visible in any frame. If it is not and a
// frame did not answer, the error is an [ErrLeft].
func (p *Page) Shows(ctx context.Context, sight Sight) (bool, error) {
	return Read(ctx, p, 0, func(root *Element) (bool, error) {
		answers, whole, err := Gather(ctx, root.doc, func(ctx context.Context, d *Document) (bool, []int, error) {
			if d.pdf != nil && sight.Text != "" {
				shown, err := d.pdfHolds(ctx, sight.Text)
				return shown, nil, err
			}
			var a struct {
				Shown  bool  `json:"shown"`
				Frames []int `json:"frames"`
			}
			err := d.CallWithRoots(ctx, &a, "shows", sight)
			if a.Shown {
				a.Frames = nil
			}
			return a.Shown, a.Frames, err
		})
		if slices.Contains(answers, true) {
			return true, nil
		}
		if !whole {
			err = cmp.Or(err, ErrLeft)
		}
		return false, err
	})
}

// ShownMatch returns the line of the first visible element that matches a selector, in any frame, or "".
func (p *Page) ShownMatch(ctx context.Context, selector string) (string, error) {
	return Read(ctx, p, 0, func(root *Element) (string, error) {
		lines, _, err := Gather(ctx, root.doc, func(ctx context.Context, d *Document) (string, []int, error) {
			var a struct {
				Line   string `json:"line"`
				Frames []int  `json:"frames"`
			}
			err := d.CallWithRoots(ctx, &a, "shownMatch", selector)
			return d.WithRefs(a.Line), a.Frames, err
		})
		return cmp.Or(lines...), err
	})
}
