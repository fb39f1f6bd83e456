package act

import (
	"cmp"
	"context"
	"math"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
)

// findReadout moves a thumb that declares no value and brings it back, to see which number follows it, and how fast.
func (s *slider) findReadout(ctx context.Context) (err error) {
	f, mouse := s.field, s.tab.mouse
	start, err := s.aim(ctx, f.Element, script.Press, s.attempt)
	if err != nil {
		return err
	}
	track, err := f.Track(ctx)
	if err != nil {
		return err
	}
	box, err := track.Box(ctx)
	if err != nil {
		return err
	}
	before, err := f.NumbersAround(ctx)
	if err != nil {
		return err
	}
	s.sent = true
	if err := mouse.Down(ctx, start, nil); err != nil {
		return err
	}
	defer func() {
		back := s.movePointer(ctx, start)
		released := mouse.Up(ctx, start, nil)
		settled := s.still(ctx)
		err = cmp.Or(err, back, released, settled)
	}()
	for _, share := range []float64{0.1, -0.1, 0.3, -0.3} {
		p := start
		if box.Height > box.Width {
			p.Y -= share * float64(box.Height)
		} else {
			p.X += share * float64(box.Width)
		}
		if err := s.movePointer(ctx, p); err != nil {
			return err
		}
		now, err := f.NumbersAround(ctx)
		if err != nil {
			return err
		}
		for _, n := range now {
			if was, ok := before.Value(n.Key); ok && was != n.Value {
				s.readout, f.Entry.Min, f.Entry.Max = n.Key, 0, math.Abs((n.Value-was)/share)
				return nil
			}
		}
	}
	return fault.NotApplied.Errorf("%s declares no value, and no number near it follows its thumb, which is back in its place; drag moves it", f.Description)
}

// movePointer moves the pointer, and lets the thumb follow.
func (s *slider) movePointer(ctx context.Context, p input.Point) error {
	if err := s.tab.mouse.Move(ctx, p, 0); err != nil {
		return err
	}
	return s.still(ctx)
}
