package script

import (
	"context"
	"math"
)

// At returns what lies at a point of e, from its top left; for a document, of its viewport.
// [Element.Aim] gives that very point for the result. The error is an [*Obstacle] if something else covers it.
func (e *Element) At(ctx context.Context, at Point) (*Element, error) {
	var found struct {
		Obstacle string `json:"obstacle"`
		ID       int    `json:"id"`
		Line     string `json:"line"`
		Point    Point  `json:"point"`
		Inner    *Point `json:"inner"`
		Scrolled bool   `json:"scrolled"`
	}
	if err := e.doc.CallSurveyed(ctx, &found, "pointOn", e.id, at); err != nil {
		return nil, err
	}
	if found.Obstacle != "" {
		return nil, &Obstacle{Reason: e.doc.WithRefs(found.Obstacle)}
	}
	if found.Inner == nil {
		return &Element{doc: e.doc, id: found.ID, line: e.doc.WithRefs(found.Line), pin: &pin{found.Point, found.Scrolled}}, nil
	}
	inner, err := e.doc.child(ctx, found.ID)
	if err != nil {
		return nil, err
	}
	return (&Element{doc: inner}).At(ctx, *found.Inner)
}

// pin is the point at which an element was found.
type pin struct {
	point    Point
	scrolled bool
}

// inTab carries a point of the document's viewport into the tab's, whatever covers it.
func (d *Document) inTab(ctx context.Context, p Point) (Point, error) {
	place, err := d.Placer(ctx)
	if err != nil {
		return Point{}, err
	}
	box := place(Box{X: int(math.Round(p.X)), Y: int(math.Round(p.Y))})
	return Point{float64(box.X), float64(box.Y)}, nil
}
