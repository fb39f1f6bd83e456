package script

import "context"

// Toggle is a checkbox, a radio button or a switch, of any make.
type Toggle struct {
	Description string
	Radio       bool
	Surface     *Element // what a person would press

	control *Element
}

// Toggle returns the toggle that e is a part of, or nil if there is none.
func (e *Element) Toggle(ctx context.Context) (*Toggle, error) {
	var found struct {
		ID          int    `json:"id"`
		Press       int    `json:"press"`
		Radio       bool   `json:"radio"`
		Description string `json:"description"`
	}
	if err := e.doc.CallSurveyed(ctx, &found, "toggleOf", e.id); err != nil || found.ID == 0 {
		return nil, err
	}
	return &Toggle{e.doc.WithRefs(found.Description), found.Radio, e.doc.element(found.Press), e.doc.element(found.ID)}, nil
}

// ToggleState is how a [Toggle] stands.
type ToggleState struct {
	Checked string `json:"checked"` // "true", "false" or "mixed"
	// Looks is empty if the page declares the state. Otherwise it changes when the toggle is drawn differently.
	Looks string `json:"looks"`
}

// State reads the toggle. With afterFrame the page first gets a frame in which to react.
func (t *Toggle) State(ctx context.Context, afterFrame bool) (ToggleState, error) {
	if err := t.control.doc.readInternals(ctx); err != nil {
		return ToggleState{}, err
	}
	return Ask[ToggleState](ctx, t.control.doc, "toggleState", t.control.id, afterFrame)
}

// element returns the element with an id from the script, or nil for 0.
func (d *Document) element(id int) *Element {
	if id == 0 {
		return nil
	}
	return &Element{doc: d, id: id}
}
