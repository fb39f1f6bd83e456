package snapshot

import (
	"context"

	"github.com/espai/espai/internal/script"
)

// Element is a resolved [Target]. It stays valid until it leaves the page.
type Element script.Element

func (e *Element) script() *script.Element { return (*script.Element)(e) }

// Ref returns the element's number in outlines.
func (e *Element) Ref() int { return e.script().Ref() }

// InnerFrameID returns the id of the frame that e shows if e is an iframe, and otherwise of the one that it is in.
func (e *Element) InnerFrameID(ctx context.Context) (string, error) {
	return e.script().InnerFrameID(ctx)
}

// Box is a rectangle in the tab's viewport, in CSS pixels.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Box returns the element's place in the tab's viewport.
func (e *Element) Box(ctx context.Context) (Box, error) {
	box, err := e.script().Box(ctx)
	return Box(box), err
}

// Point is a place in the tab's viewport, in CSS pixels. It converts to an input.Point.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Purpose is what an element is to be used for, which decides what counts as being in the way.
type Purpose string

// The purposes.
const (
	// Press needs an enabled element, and a point that is not an inner control's.
	Press = Purpose(script.Press)
	// Hover needs only a visible point.
	Hover = Purpose(script.Hover)
)

// Aim returns a visible point that is the element's own, scrolling its ancestors if it must.
// It tries once: the error is a browser.ErrNotActionable if trying again may help,
// and attempt, which counts from 0, then varies where the element is scrolled to.
// scrolled reports that what lies under the pointer may have changed.
func (e *Element) Aim(ctx context.Context, purpose Purpose, attempt int) (p Point, scrolled bool, err error) {
	point, scrolled, err := e.script().Aim(ctx, script.Purpose(purpose), attempt)
	return Point(point), scrolled, err
}

// Hovered checks that the pointer, sent to the point from [Element.Aim], is now on the element.
func (e *Element) Hovered(ctx context.Context) error { return e.script().Hovered(ctx) }
