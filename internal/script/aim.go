package script

import (
	"context"
	"errors"

	"github.com/espai/espai/internal/fault"
)

// Point is a place in the tab's viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Purpose is what an element is to be used for, which decides what counts as being in the way.
type Purpose string

// The purposes.
const (
	// Press needs an enabled element, and a point that is not an inner control's.
	Press Purpose = "press"
	// Hover needs only a visible point.
	Hover Purpose = "hover"
	// Focus needs an element that is enabled, and covered by nothing but its own parts.
	Focus Purpose = "focus"
	// Keys needs that too, and one that is not read-only.
	Keys Purpose = "keys"
)

// Obstacle is why an element cannot be used at this moment. It is an fault.NotActionable.
type Obstacle struct {
	Reason string
	// Reveal, if not nil, is the row to hover so that the element shows.
	Reveal *Element
}

// Error returns the reason.
func (o *Obstacle) Error() string { return o.Reason }

// Unwrap returns ErrNotActionable.
func (o *Obstacle) Unwrap() error { return fault.NotActionable }

// aimed is the script's answer to aim, aimThrough and arrive.
type aimed struct {
	Points   []Point `json:"points"`
	Obstacle string  `json:"obstacle"`
	Hover    int     `json:"hover"`
	Scrolled bool    `json:"scrolled"`
	Survey   bool    `json:"survey"`
	Watched  bool    `json:"watched"`
}

func (d *Document) aim(ctx context.Context, method string, args ...any) (aimed, error) {
	var a aimed
	if err := d.Call(ctx, &a, method, args...); err != nil || a.Obstacle == "" {
		return a, err
	}
	o := &Obstacle{Reason: d.WithRefs(a.Obstacle)}
	if a.Hover != 0 {
		o.Reveal = &Element{doc: d, id: a.Hover}
	}
	return a, o
}

// Aim returns a visible point that is the element's own, scrolling its ancestors
// if it must. It tries once: the error is an [*Obstacle] if trying again may help,
// and attempt, which counts from 0, then varies where the element is scrolled to.
// scrolled reports that what lies under the pointer may have changed.
func (e *Element) Aim(ctx context.Context, purpose Purpose, attempt int) (p Point, scrolled bool, err error) {
	a, err := e.aim(ctx, map[string]any{"purpose": purpose, "attempt": attempt})
	if err != nil {
		return Point{}, false, err
	}
	return a.Points[0], a.Scrolled, nil
}

// aim returns points of the tab's viewport.
func (e *Element) aim(ctx context.Context, aiming map[string]any) (aimed, error) {
	aiming["phrase"], aiming["occurrence"] = e.phrase, e.occurrence
	if e.pin != nil {
		aiming["pin"] = aimed{Points: []Point{e.pin.point}, Scrolled: e.pin.scrolled}
	}
	for {
		a, err := e.doc.aim(ctx, "aim", e.id, aiming)
		if a.Survey {
			aiming["surveyed"] = true
			if err = e.doc.survey(ctx); err == nil {
				continue
			}
		}
		if err != nil {
			return a, err
		}
		a.Points, err = e.doc.outward(ctx, a.Points, a.Scrolled)
		if !errors.Is(err, fault.NotActionable) || aiming["scroll"] != nil || a.Scrolled {
			return a, err
		}
		aiming["scroll"] = true // it is in view of its own frame, but not of the tab
	}
}

// outward carries points out to the tab's viewport, and keeps those that no outer document covers.
func (d *Document) outward(ctx context.Context, points []Point, scrolled bool) ([]Point, error) {
	for ; d.parent != nil; d = d.parent {
		// A scroll reaches a frame in another process by a message.
		if scrolled {
			if err := d.parent.Call(ctx, nil, "nextFrame"); err != nil {
				return nil, err
			}
		}
		a, err := d.parent.aim(ctx, "aimThrough", d.owner, points)
		if err != nil {
			return nil, err
		}
		points = a.Points
	}
	return points, nil
}

// Hovered checks that the pointer, sent to the point from Aim, is now on the element.
// If [Page.HasCrossSiteFrames], it must have been sent since Aim, even if it was there already.
func (e *Element) Hovered(ctx context.Context) error {
	return e.arrive(ctx, map[string]any{"purpose": Hover})
}

func (e *Element) arrive(ctx context.Context, options map[string]any) error {
	options["routed"] = e.doc.page.HasCrossSiteFrames()
	_, err := e.doc.aim(ctx, "arrive", e.id, options)
	return err
}

// CheckPoint refuses, with fault.BadValue, a point outside the tab's viewport.
func (p *Page) CheckPoint(ctx context.Context, point Point) error {
	_, err := Read(ctx, p, 0, func(root *Element) (any, error) { return nil, root.doc.Call(ctx, nil, "checkPoint", point) })
	return err
}
