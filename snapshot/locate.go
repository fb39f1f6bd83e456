package snapshot

import (
	"cmp"
	"context"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
)

// Locator describes elements, where a [Target] names one. All the fields that are
// set must fit. Texts match as a part, in any letter case and spacing.
type Locator struct {
	Selector    string `json:"sel,omitzero"`
	Role        string `json:"role,omitzero"`
	Name        string `json:"name,omitzero"`  // the accessible name
	Text        string `json:"text,omitzero"`  // visible text; of nested matches the innermost counts
	Label       string `json:"label,omitzero"` // a label element, aria-label or aria-labelledby
	Placeholder string `json:"placeholder,omitzero"`
	Alt         string `json:"alt,omitzero"`
	Title       string `json:"title,omitzero"`
	// TestID is the whole of data-testid, data-test-id, data-test, data-qa or data-cy.
	TestID string `json:"test_id,omitzero"`
	// Exact makes texts match only whole, and in their own letter case.
	Exact bool `json:"exact,omitzero"`
	// Hidden lists the matches that are not visible too. They are always counted.
	Hidden bool `json:"hidden,omitzero"`
}

// Validate reports a locator that describes nothing.
func (l Locator) Validate() error {
	if strings.TrimSpace(l.Selector+l.Role+l.Name+l.Text+l.Label+l.Placeholder+l.Alt+l.Title+l.TestID) == "" {
		return fault.BadRequest.Errorf("there is nothing to look for: give role, name, text, label, placeholder, alt, title, test_id or sel")
	}
	return nil
}

// Located is an element that a [Locator] fits. Long texts are cut.
type Located struct {
	Ref    int    `json:"ref"`
	Role   string `json:"role"` // its tag, if it has none
	Name   string `json:"name,omitzero"`
	Text   string `json:"text,omitzero"` // if that is not its name
	Hidden bool   `json:"hidden,omitzero"`
}

// Locations is a part of the elements that a [Locator] fits.
type Locations struct {
	Items   []Located `json:"items"`
	Count   int       `json:"count"`   // all matches
	Visible int       `json:"visible"` // those that a person could see
	More    int       `json:"more"`    // later items that were left out
}

// Locate finds elements as the page is now, in shadow roots and visible frames.
func (p *Page) Locate(ctx context.Context, l Locator, options *QueryOptions) (*Locations, error) {
	opts := cmp.Or(options, &QueryOptions{})
	if opts.Since < 0 || opts.Limit < 0 {
		return nil, fault.BadRequest.Errorf("since and limit cannot be negative")
	}
	if err := l.Validate(); err != nil {
		return nil, err
	}
	end := opts.end()
	return script.Read(ctx, p.script(), 0, func(root *script.Element) (*Locations, error) {
		answers, _, err := script.Search(ctx, root.Doc(), func(ctx context.Context, d *script.Document) (Locations, []int, error) {
			var a struct {
				Locations `json:",inline"`
				Frames    []int `json:"frames"`
			}
			err := d.CallWithRoots(ctx, &a, "locate", l, end)
			for i, item := range a.Items {
				a.Items[i].Ref = d.Ref(item.Ref)
			}
			return a.Locations, a.Frames, err
		})
		if err != nil {
			return nil, err
		}
		var all Locations
		for _, a := range answers {
			all.Items, all.Count, all.Visible = append(all.Items, a.Items...), all.Count+a.Count, all.Visible+a.Visible
		}
		all.Items = all.Items[min(opts.Since, len(all.Items)):min(end, len(all.Items))]
		if all.More = max(all.Visible-end, 0); l.Hidden {
			all.More = max(all.Count-end, 0)
		}
		return &all, nil
	})
}

// Details is what one element holds. A label, or a wrapper round one field, has that field's state.
type Details struct {
	Ref      int  `json:"ref"`
	Visible  bool `json:"visible"` // rendered, though it may be covered or out of view
	Enabled  bool `json:"enabled"`
	Editable bool `json:"editable"` // a field that is neither disabled nor read-only
	// Checked is nil for what cannot be checked. A mixed box is not checked.
	Checked *bool `json:"checked"`
	// Value is nil for what holds none. A password is masked, here and in Attributes.
	Value *string `json:"value"`
	// Partial means that Value is only what an editor has drawn of its text.
	Partial    bool              `json:"partial"`
	Box        *Box              `json:"box"` // nil if it is not visible
	Attributes map[string]string `json:"attributes"`
	Styles     map[string]string `json:"styles"` // computed
}

// Inspect reads a target as it is now, with the CSS properties that styles names. It does not wait for one.
func (p *Page) Inspect(ctx context.Context, target Target, styles ...string) (*Details, error) {
	e, err := p.resolve(ctx, target, false)
	if err != nil {
		return nil, err
	}
	place, err := e.Doc().Placer(ctx)
	if err != nil {
		return nil, err
	}
	details, err := script.Ask[Details](ctx, e.Doc(), "inspect", e.ID(), styles)
	if err != nil {
		return nil, err
	}
	if details.Ref = e.Ref(); details.Box != nil {
		*details.Box = Box(place(script.Box(*details.Box)))
	}
	return &details, nil
}
