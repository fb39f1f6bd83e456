package script

import "context"

// Drag is the page's half of one drag.
type Drag struct{ doc *Document }

// Grip returns what a person would take e by, to drag it to another element: its row's handle, if it has one.
func (e *Element) Grip(ctx context.Context) (*Element, error) {
	id, err := Ask[int](ctx, e.doc, "gripOf", e.id)
	if id == e.id || err != nil {
		return e, err
	}
	return &Element{doc: e.doc, id: id}, nil
}

// BeginDrag notes how the page stands before e is pressed. goal may be nil, and place empty.
func (e *Element) BeginDrag(ctx context.Context, goal *Element, place string) (Drag, error) {
	goalID := 0
	if goal != nil && goal.doc == e.doc {
		goalID = goal.id
	}
	return Drag{e.doc}, e.doc.Call(ctx, nil, "beginDrag", e.id, goalID, place)
}

// Steer returns where to take the pointer, if the goal is a row or a column of a list.
// With arrived, it first lets the rows make way, and corrects the point if they did so in the wrong place.
func (d Drag) Steer(ctx context.Context, arrived bool) (p Point, ok bool, err error) {
	point, err := Ask[*Point](ctx, d.doc, "steerDrag", arrived)
	if point == nil || err != nil {
		return Point{}, false, err
	}
	p, err = d.doc.inTab(ctx, *point)
	return p, err == nil, err
}

// DragOutcome is what the page shows of a drag that has ended.
type DragOutcome struct {
	Said    string `json:"said"`    // where the thing is
	Astray  bool   `json:"astray"`  // it moved, but not to where it was sent
	Stayed  bool   `json:"stayed"`  // nothing shows that the drag did anything
	Refused bool   `json:"refused"` // and something shows that it did not
	Native  bool   `json:"native"`  // it was an HTML5 drag
}

// Outcome compares the page with how it stood.
func (d Drag) Outcome(ctx context.Context) (DragOutcome, error) {
	outcome, err := Ask[DragOutcome](ctx, d.doc, "dragOutcome")
	outcome.Said = d.doc.WithRefs(outcome.Said)
	return outcome, err
}
