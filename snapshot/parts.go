package snapshot

import (
	"context"
	"strings"

	"github.com/espai/espai/internal/script"
)

// Part is an element as a script of steps would know it: by its role and name, and
// by what it takes. It never holds a field's value.
type Part struct {
	Ref  int    `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"` // as an outline has it, or guesses it
	Text string `json:"text"` // the start of what it shows, unless it is a field
	// Pressed is the name and the text of the control that a click on it would reach.
	Pressed string `json:"pressed"`
	Origin  string `json:"origin"` // of its frame

	Guessed  bool `json:"guessed"` // the page gives it no name
	Control  bool `json:"control"`
	Disabled bool `json:"disabled"` // or read-only
	Inert    bool `json:"inert"`    // shut off, as by a modal dialog
	InRow    bool `json:"inRow"`    // in a table's row, a list's item or an article

	// Kind is how it takes a value, if it does: line, text, rich, code, picker, select, combobox, checkbox, radio, slider or file.
	Kind     string   `json:"kind"`
	Type     string   `json:"type"`  // an input's
	Key      string   `json:"key"`   // its name attribute, or else its id
	Group    string   `json:"group"` // the name of a radio button's group
	Secret   bool     `json:"secret"`
	Required bool     `json:"required"`
	Options  []string `json:"options"` // a native select's labels, unless it has over 300

	Form     int    `json:"form"` // the ref of its form, or 0
	FormName string `json:"formName"`
	Submits  bool   `json:"submits"` // it is a submit button
	// Leads is the address of its link, or else of its form.
	Leads string `json:"leads"`
	// Opens names the fields in the shut section that it opens.
	Opens []string `json:"opens"`
}

// Parts is a list of a page's elements: the main frame's in order, then those of its frames.
type Parts struct {
	URL   string // of the main frame
	Items []Part
	// Cut reports that some are missing: a frame did not answer, or has over 5,000.
	Cut bool
}

// Parts lists the rendered elements that have a role or, if that is empty, the
// controls, headings, alerts and status lines.
func (p *Page) Parts(ctx context.Context, role string) (*Parts, error) {
	type answer struct {
		URL    string `json:"url"`
		Origin string `json:"origin"`
		Parts  []Part `json:"parts"`
		Frames []int  `json:"frames"`
		Cut    bool   `json:"cut"`
	}
	return script.Read(ctx, p.script(), 0, func(root *script.Element) (*Parts, error) {
		answers, whole, err := script.Search(ctx, root.Doc(), func(ctx context.Context, d *script.Document) (a answer, _ []int, err error) {
			err = d.CallSurveyed(ctx, &a, "listParts", role)
			for i := range a.Parts {
				part := &a.Parts[i]
				part.Ref, part.Form, part.Origin = d.Ref(part.Ref), d.Ref(part.Form), a.Origin
			}
			return a, a.Frames, err
		})
		if err != nil {
			return nil, err
		}
		parts := &Parts{URL: answers[0].URL, Cut: !whole}
		for _, a := range answers {
			parts.Items, parts.Cut = append(parts.Items, a.Parts...), parts.Cut || a.Cut
		}
		return parts, nil
	})
}

// Prose returns the visible text without what inputs and text areas hold, so that it
// tells what the page says and not what it was told. Frames count if keep accepts their
// origin, or is nil. whole is false if one did not answer.
func (p *Page) Prose(ctx context.Context, keep func(origin string) bool) (text string, whole bool, err error) {
	texts, err := script.Read(ctx, p.script(), 0, func(root *script.Element) (texts []string, err error) {
		texts, whole, err = script.Search(ctx, root.Doc(), func(ctx context.Context, d *script.Document) (string, []int, error) {
			var a struct {
				Origin string `json:"origin"`
				Text   string `json:"text"`
				Frames []int  `json:"frames"`
			}
			err := d.CallWithRoots(ctx, &a, "prose")
			if keep != nil && !keep(a.Origin) {
				a.Text = ""
			}
			return a.Text, a.Frames, err
		})
		return texts, err
	})
	return strings.Join(texts, "\n"), whole, err
}

// Part describes the control that a ref's element is or is in, or else that element itself.
func (p *Page) Part(ctx context.Context, ref int) (Part, error) {
	return script.Read(ctx, p.script(), ref, func(e *script.Element) (Part, error) {
		if ref == 0 {
			return Part{}, nil
		}
		part, err := script.Ask[Part](ctx, e.Doc(), "describePart", e.ID())
		part.Ref, part.Form = e.Doc().Ref(part.Ref), e.Doc().Ref(part.Form)
		return part, err
	})
}

// Focused describes what has the keyboard's focus, in any frame. It is zero if nothing has.
func (p *Page) Focused(ctx context.Context) (Part, error) {
	ref, err := script.Read(ctx, p.script(), 0, func(root *script.Element) (int, error) {
		e, err := root.OrFocused(ctx)
		if e == nil {
			return 0, err
		}
		return e.Ref(), err
	})
	if err != nil {
		return Part{}, err
	}
	return p.Part(ctx, ref)
}
