package act

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
)

// slider is an ARIA slider or spin button that is being set.
type slider struct {
	*run
	field   *script.Field
	attempt int
	readout string // the key of the number that is its value, if it declares none
	now     float64
	slack   float64 // how far off a value may be: half a pixel's worth, once a thumb without steps has been dragged
}

// slide sets a slider by its arrow keys or, if they do not lead there, by its thumb. If neither does, it is set back.
func (r *run) slide(ctx context.Context, f *script.Field, text string, attempt int) error {
	s := &slider{run: r, field: f, attempt: attempt}
	wanted, _ := strconv.ParseFloat(text, 64) // vetted
	if f.Entry.Undeclared {
		if err := s.findReadout(ctx); err != nil {
			return err
		}
		r.note("the slider declares no value, so that was read from the number that follows its thumb")
	}
	if err := s.read(ctx); err != nil {
		return err
	}
	before, beforeText := s.now, *r.result.Value
	if err := s.moveTo(ctx, wanted); err != nil {
		return r.unlessLeft(err)
	}
	if s.at(wanted) {
		r.expect(f, beforeText, *r.result.Value)
		return nil
	}
	nearest := *r.result.Value
	_ = s.moveTo(ctx, before) // the failure is the news
	return fault.NotApplied.Errorf("%s came no nearer than %s; it is at %s", f.Description, nearest, *r.result.Value)
}

func (s *slider) at(value float64) bool { return math.Abs(s.now-value) <= max(s.slack, 1e-9) }

func (s *slider) read(ctx context.Context) error {
	state, err := s.field.State(ctx, true)
	if err == nil && s.readout != "" {
		var numbers script.Numbers
		numbers, err = s.field.NumbersAround(ctx)
		value, ok := numbers.Value(s.readout)
		if err == nil && !ok {
			err = fault.NotApplied.Errorf("%s was moved, but the number that followed it has gone", s.field.Description)
		}
		state.Value = strconv.FormatFloat(value, 'f', -1, 64)
	}
	s.setValue(s.field, state.Value)
	s.now, _ = strconv.ParseFloat(state.Value, 64) // one with no value yet counts from 0
	return err
}

// maxPresses is the most arrow keys that are sent at once. A thumb that is further off is dragged.
const maxPresses = 200

func (s *slider) moveTo(ctx context.Context, wanted float64) error {
	if err := s.stepTo(ctx, wanted); err != nil || s.at(wanted) || !s.field.Entry.Slides {
		return err
	}
	if err := s.dragTo(ctx, wanted); err != nil || s.at(wanted) {
		return err
	}
	return s.stepTo(ctx, wanted) // a step may be less than a pixel
}

// still waits for a thumb that glides to its place.
func (s *slider) still(ctx context.Context) error {
	if !s.sent {
		return nil
	}
	_, err := s.activity.Quiet(ctx, reactionLimit/2)
	return err
}

func (s *slider) stepTo(ctx context.Context, wanted float64) error {
	err := s.still(ctx)
	if err == nil {
		_, err = s.focus(ctx, s.field, script.AtEnd, s.attempt)
	}
	if errors.Is(err, fault.NotApplied) {
		return nil // it takes no focus
	}
	arrows := [][2]string{{"ArrowDown", "ArrowUp"}, {"ArrowLeft", "ArrowRight"}, {"ArrowRight", "ArrowLeft"}}
	for stride := 0.0; err == nil && !s.at(wanted) && len(arrows) > 0; {
		presses, key, before := 1.0, arrows[0][0], s.now
		if stride > 0 {
			presses = math.Round(math.Abs(wanted-s.now) / stride)
		}
		if wanted > s.now {
			key = arrows[0][1]
		}
		if presses == 0 || presses > maxPresses && s.field.Entry.Slides {
			return nil
		}
		if err = s.keysTo(ctx, s.field, slices.Repeat([]string{key}, int(min(presses, maxPresses)))...); err == nil {
			err = s.read(ctx)
		}
		if moved := math.Abs(s.now - before); moved == 0 || math.Abs(wanted-s.now) > math.Abs(wanted-before) && (s.now > before) != (wanted > before) {
			arrows, stride = arrows[1:], 0 // these keys lead no nearer
		} else if stride == 0 {
			stride = moved
		} else if math.Abs(wanted-s.now) >= math.Abs(wanted-before) {
			return err
		}
	}
	return err
}

// dragTo holds the thumb, and corrects its place by the value that each move gives.
func (s *slider) dragTo(ctx context.Context, wanted float64) (err error) {
	const maxMoves, threshold = 16, 8 // a drag begins within so many pixels
	f, mouse := s.field, s.tab.mouse
	if err := s.still(ctx); err != nil {
		return err
	}
	p, err := s.aim(ctx, f.Surface(), script.Hover, s.attempt)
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
	along, length := &p.X, float64(box.Width)
	pixels := length / (f.Entry.Max - f.Entry.Min) // for each unit of the value
	if box.Height > box.Width {
		along, length = &p.Y, float64(box.Height)
		pixels = -length / (f.Entry.Max - f.Entry.Min)
	}
	if err := mouse.Down(ctx, p, nil); err != nil {
		return err
	}
	defer func() {
		upErr := mouse.Up(ctx, p, nil)
		if err = cmp.Or(err, upErr); err == nil {
			err = s.read(ctx)
		}
	}()
	slack, start := math.Abs(0.5/pixels), *along
	err = s.read(ctx)
	first := s.now
	for move := 0; err == nil && !s.at(wanted) && move < maxMoves; move++ {
		before := s.now
		*along = min(max(*along+(wanted-s.now)*pixels, start-length, 0), start+length)
		if err = mouse.Move(ctx, p, 0); err == nil {
			err = s.read(ctx)
		}
		if err == nil && s.now == first && move == 0 && math.Abs(*along-start) > 2*threshold {
			// It may take its value only at the release, so the pointer must not run on.
			if err = s.movePointer(ctx, p); err == nil {
				err = s.read(ctx)
			}
			if s.now == first {
				return err
			}
		}
		switch {
		case s.now != before && (s.now > before) != (wanted > before):
			pixels = -pixels // it runs the other way
		case (s.now > wanted) != (before > wanted):
			pixels /= 2
		}
	}
	if s.now != math.Round(s.now) {
		s.slack = slack
	}
	return err
}

// nudge moves a range input a step away and back. A widget that draws its own thumb ends a change only at a key or a release.
func (r *run) nudge(ctx context.Context, f *script.Field, value string) error {
	for _, key := range []string{"ArrowDown", "ArrowUp", "ArrowDown"} {
		if err := r.keysTo(ctx, f, key); err != nil {
			return err
		}
		// At the lowest value the first key does nothing, and so the third is needed.
		if state, err := f.State(ctx, true); err != nil || key == "ArrowUp" && state.Value == value {
			return err
		}
	}
	return f.Set(ctx, value)
}
