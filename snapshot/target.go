package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
)

// Target says which element is meant: by Ref, or by any of the other fields, all of which must fit.
// Several visible matches are an error, unless Near or Nth tells them apart.
type Target struct {
	// Ref is a number from an outline.
	Ref int
	// Selector is CSS. It reaches into shadow roots and frames.
	Selector string
	// Name is a control's whole name, in any letter case. If no control has it, visible text matches.
	Name string
	// Role is the first word of an outline line, such as "button".
	Role string
	// Label, Placeholder and TestID are as in a [Locator]. A whole label or placeholder wins over a part of one.
	Label, Placeholder, TestID string
	// Near is text in the same row or group.
	Near string
	// Nth picks among the matches, counting from 0.
	Nth *int
}

// Ref returns the target for a number in an outline.
func Ref(ref int) Target { return Target{Ref: ref} }

// CSS returns the target for a selector.
func CSS(selector string) Target { return Target{Selector: selector} }

// Named returns the target for a name. role may be empty.
func Named(role, name string) Target { return Target{Role: role, Name: name} }

// Label returns the target for a field's label.
func Label(text string) Target { return Target{Label: text} }

// Placeholder returns the target for a field's placeholder.
func Placeholder(text string) Target { return Target{Placeholder: text} }

// TestID returns the target for a data-testid or the like.
func TestID(id string) Target { return Target{TestID: id} }

// IsZero reports whether t names nothing.
func (t Target) IsZero() bool { return t == Target{} }

// String describes t for a message.
func (t Target) String() string {
	if t.Ref != 0 {
		return fmt.Sprintf("[%d]", t.Ref)
	}
	var parts []string
	for _, part := range [][2]string{
		{"sel", t.Selector}, {"role", t.Role}, {"name", t.Name}, {"label", t.Label}, {"placeholder", t.Placeholder}, {"test_id", t.TestID}, {"near", t.Near},
	} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s %q", part[0], budget.Clip(part[1], 100)))
		}
	}
	return strings.Join(parts, ", ")
}

// Validate reports a target that names nothing, or names things in two ways.
func (t Target) Validate() error {
	switch {
	case t.Ref < 0 || t.Nth != nil && *t.Nth < 0:
		return fault.BadRequest.Errorf("ref and nth cannot be negative")
	case t.Ref != 0 && t != Ref(t.Ref):
		return fault.BadRequest.Errorf("a ref is a whole target: leave out the other ways to name one")
	case t.Ref == 0 && strings.TrimSpace(t.Selector+t.Name+t.Role+t.Label+t.Placeholder+t.TestID) == "":
		return fault.BadRequest.Errorf("there is no target: give %w", fault.Hint{Go: "a Ref, a Selector or a Name", Agent: `"ref", "sel" or "name"; "sel":":focus" is what has the focus`})
	}
	return nil
}

// candidates are the best matches of a target in one document.
type candidates struct {
	doc     *script.Document
	Rank    int            `json:"rank"`
	Frames  []int          `json:"frames"`
	Similar []string       `json:"similar"`
	Matches []script.Match `json:"matches"`
}

// Resolve finds a target as the page is now. It does not wait for one.
func (p *Page) Resolve(ctx context.Context, t Target) (*Element, error) {
	e, err := p.resolve(ctx, t, false)
	return (*Element)(e), err
}

// ResolveField is [Page.Resolve] for a caller who has a value to enter: a field wins over a link or a button of its name.
func (p *Page) ResolveField(ctx context.Context, t Target) (*Element, error) {
	e, err := p.resolve(ctx, t, true)
	return (*Element)(e), err
}

func (p *Page) resolve(ctx context.Context, t Target, field bool) (*script.Element, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	if t.Ref != 0 {
		return p.script().Element(ctx, t.Ref)
	}
	matches, similar, err := p.matches(ctx, t, field)
	switch {
	case err != nil:
		return nil, err
	case t.Nth != nil && *t.Nth < len(matches):
		return matches[*t.Nth], nil
	case t.Nth != nil && len(matches) > 0:
		return nil, fault.NoMatch.Errorf("%s has %d matches, and nth counts from 0: %s", t, len(matches), listed(ctx, matches))
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return nil, fault.Ambiguous.Errorf("%s has %d matches: %s. Use a ref, or add near or nth", t, len(matches), listed(ctx, matches))
	case len(similar) > 0:
		return nil, fault.NoMatch.Errorf("nothing matches %s; the nearest are %s", t, strings.Join(similar, ", "))
	}
	return nil, fault.NoMatch.Errorf("nothing matches %s; snapshot or find shows what is there", t)
}

// matches returns a target's best matches in the whole tab and, if there are none, near misses.
func (p *Page) matches(ctx context.Context, t Target, field bool) (matches []*script.Element, similar []string, err error) {
	wanted := map[string]any{
		"sel": t.Selector, "name": t.Name, "role": t.Role, "near": t.Near, "nth": t.Nth,
		"label": t.Label, "placeholder": t.Placeholder, "test_id": t.TestID, "field": field,
	}
	all, err := script.Read(ctx, p.script(), 0, func(root *script.Element) ([]candidates, error) {
		all, _, err := script.Search(ctx, root.Doc(), func(ctx context.Context, d *script.Document) (candidates, []int, error) {
			c := candidates{doc: d}
			var err error
			if t.Selector == "" {
				err = d.CallSurveyed(ctx, &c, "findTargets", wanted)
			} else {
				err = d.CallWithRoots(ctx, &c, "findTargets", wanted)
			}
			return c, c.Frames, err
		})
		return all, err
	})
	if err != nil {
		return nil, nil, err
	}
	best := slices.MinFunc(all, func(a, b candidates) int { return a.Rank - b.Rank }).Rank
	for _, c := range all {
		for _, near := range c.Similar {
			similar = append(similar, c.doc.WithRefs(near))
		}
		for _, m := range c.Matches {
			if c.Rank != best {
				break
			}
			matches = append(matches, c.doc.Matched(m, t.Name))
		}
	}
	return matches, similar, nil
}

func listed(ctx context.Context, elements []*script.Element) string {
	const most = 8
	var texts []string
	for _, e := range elements[:min(most, len(elements))] {
		var text string
		if e.Doc().Call(ctx, &text, "describeInRow", e.ID()) == nil {
			texts = append(texts, e.Doc().WithRefs(text))
		}
	}
	if len(elements) > most {
		texts = append(texts, "…")
	}
	return strings.Join(texts, "; ")
}
