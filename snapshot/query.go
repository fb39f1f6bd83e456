package snapshot

import (
	"cmp"
	"context"
	"math"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/script"
)

// Match is an element that a selector matches.
type Match struct {
	Ref        int               `json:"ref"`
	Text       string            `json:"text"`
	Attributes map[string]string `json:"attributes"`
	Box        Box               `json:"box"`
	Hidden     bool              `json:"hidden,omitzero"`
}

// Matches is a part of the elements that a selector matches.
type Matches struct {
	Items []Match `json:"items"`
	More  int     `json:"more"` // later matches that were left out
}

// QueryOptions choose a part of the matches. Nil means all of them, whole.
type QueryOptions struct {
	Since int // how many to skip
	Limit int // at most this many, whatever their size; 0 means no limit
	// Max is a budget in bytes for [Page.Query], and 0 means none. It cuts texts at 1,000
	// characters and attributes at 500 and, without a Limit, keeps the first matches that fit.
	Max int
}

// end returns the index after the last match that is wanted.
func (o QueryOptions) end() int {
	return min(o.Since, math.MaxInt32/2) + min(cmp.Or(o.Limit, math.MaxInt32), math.MaxInt32/2)
}

// Query describes the elements that match a CSS selector, hidden ones too, in
// shadow roots and visible frames.
func (p *Page) Query(ctx context.Context, selector string, options *QueryOptions) (*Matches, error) {
	opts := *cmp.Or(options, &QueryOptions{})
	if opts.Since < 0 || opts.Limit < 0 {
		return nil, fault.BadRequest.Errorf("since and limit cannot be negative")
	}
	const smallestMatch = 64 // bytes
	wanted, fit := opts.end(), opts.Max > 0 && opts.Limit == 0
	if fit {
		wanted = opts.Since + opts.Max/smallestMatch + 1
	}
	type answer struct {
		Items  []Match `json:"items"`
		Count  int     `json:"count"`
		Frames []int   `json:"frames"`
	}
	answers, err := script.Read(ctx, p.script(), 0, func(root *script.Element) ([]answer, error) {
		answers, _, err := script.Search(ctx, root.Doc(), func(ctx context.Context, d *script.Document) (a answer, _ []int, err error) {
			place, err := d.Placer(ctx)
			if err == nil {
				err = d.CallWithRoots(ctx, &a, "query", selector, wanted, opts.Max <= 0)
			}
			for i, m := range a.Items {
				a.Items[i].Ref, a.Items[i].Box = d.Ref(m.Ref), Box(place(script.Box(m.Box)))
			}
			return a, a.Frames, err
		})
		return answers, err
	})
	if err != nil {
		return nil, err
	}
	var all []Match
	count := 0
	for _, a := range answers {
		all, count = append(all, a.Items...), count+a.Count
	}
	items := all[min(opts.Since, len(all)):min(wanted, len(all))]
	for i, size := 0, 0; i < len(items) && fit; i++ {
		encoded, _ := protocol.Marshal(items[i])
		if size += len(encoded) + 1; size > opts.Max && i > 0 {
			items = items[:i]
		}
	}
	return &Matches{Items: items, More: max(0, count-opts.Since-len(items))}, nil
}

// Rows says which elements to read, and what of each.
type Rows struct {
	Selector string `json:"sel,omitzero"`
	Role     string `json:"role,omitzero"`
	// Fields maps names to "CSS", "CSS@attribute" or "@attribute", within a row.
	// With none, a row gives its "text".
	Fields map[string]string `json:"fields,omitzero"`
}
