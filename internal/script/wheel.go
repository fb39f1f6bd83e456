package script

import "context"

// Wheel is a pane that moves only for the mouse wheel, and how far it is to go.
type Wheel struct {
	doc      *Document
	ID       int     `json:"id"`
	Across   bool    `json:"across"`
	Distance float64 `json:"distance"`
}

func (w *Wheel) bind(d *Document) {
	if w != nil {
		w.doc = d
	}
}

// WheelState returns where the pane is if it moves only for the wheel in that direction, and otherwise nil.
func (p *Pane) WheelState(ctx context.Context, across bool) (*PaneState, error) {
	return Ask[*PaneState](ctx, p.doc, "wheelState", p.id, across)
}

// Wheel returns a move of the pane, for one that has a [Pane.WheelState].
func (p *Pane) Wheel(across bool, distance float64) *Wheel {
	return &Wheel{p.doc, p.id, across, distance}
}

// Aim returns where to turn the wheel.
func (w *Wheel) Aim(ctx context.Context) (Point, error) {
	p, err := Ask[Point](ctx, w.doc, "aimWheel", w.ID, w.Across)
	if err != nil {
		return p, err
	}
	return w.doc.inTab(ctx, p)
}

// Shift returns how far the content has moved since Aim. If all of it is new, that is taken to be expected.
func (w *Wheel) Shift(ctx context.Context, expected float64) (float64, error) {
	return Ask[float64](ctx, w.doc, "wheelShift", w.ID, w.Across, expected)
}
