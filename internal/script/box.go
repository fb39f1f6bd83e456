package script

import (
	"context"
	"math"
)

// Box is a rectangle in the tab's viewport, in CSS pixels.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// matrix is an affine map of points, as DOMMatrix has it.
type matrix [6]float64

func (m matrix) apply(x, y float64) (float64, float64) {
	return m[0]*x + m[2]*y + m[4], m[1]*x + m[3]*y + m[5]
}

// Placer returns a function that carries boxes from the document's viewport into the tab's.
func (d *Document) Placer(ctx context.Context) (func(Box) Box, error) {
	var chain []matrix
	for ; d.parent != nil; d = d.parent {
		var m matrix
		if err := d.parent.Call(ctx, &m, "frameMatrix", d.owner); err != nil {
			return nil, err
		}
		chain = append(chain, m)
	}
	return func(b Box) Box {
		left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
		for corner := range 4 {
			x, y := float64(b.X+corner%2*b.Width), float64(b.Y+corner/2*b.Height)
			for _, m := range chain {
				x, y = m.apply(x, y)
			}
			left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
		}
		return Box{int(math.Round(left)), int(math.Round(top)), int(math.Round(right - left)), int(math.Round(bottom - top))}
	}, nil
}
