package browser

import (
	"cmp"
	"context"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// Place is where a dragged thing goes, in relation to its goal.
type Place string

// The places. With none, a row of a list takes the goal's place, and anything else is dropped on the goal.
const (
	Before Place = "before"
	After  Place = "after"
	Into   Place = "into"
)

// MaxPathPoints is the most points that the path of a drag may have.
const MaxPathPoints = 500

// DragOptions say where [Tab.DragWith] goes: give To or ToAt or both, or By, or Path.
type DragOptions struct {
	ActionOptions
	// At is where to press, from the top left of the source or, if that is zero, of the viewport.
	At *input.Point
	// To is the goal.
	To snapshot.Target
	// ToAt is where to let go, from the top left of To or, if that is zero, of the viewport.
	ToAt *input.Point
	// Place needs To.
	Place Place
	// By is a distance, in pixels right and down.
	By *input.Point
	// Path is points to pass, counted as At is. Without At, the first of several is pressed.
	Path []input.Point
}

// Validate reports options that say nothing, or two things.
func (o *DragOptions) Validate(from snapshot.Target) error {
	ways := 0
	for _, given := range []bool{!o.To.IsZero() || o.ToAt != nil, o.By != nil, len(o.Path) > 0} {
		if given {
			ways++
		}
	}
	switch {
	case ways != 1:
		return fault.BadRequest.Errorf(`give one of "to":{target}, "by":[x,y] and "path":[[x,y],…]`)
	case o.Place != "" && o.Place != Before && o.Place != After && o.Place != Into:
		return fault.BadRequest.Errorf("%.40q is no place: use before, after or into", o.Place)
	case o.Place != "" && (o.To.IsZero() || o.ToAt != nil):
		return fault.BadRequest.Errorf(`"place" needs a target in "to", without "at"`)
	case o.By != nil && *o.By == input.Point{}:
		return fault.BadRequest.Errorf(`"by" needs a distance`)
	case len(o.Path) > MaxPathPoints:
		return fault.BadRequest.Errorf("a path has at most %d points", MaxPathPoints)
	}
	if err := o.To.Validate(); err != nil && !o.To.IsZero() {
		return fault.BadRequest.Errorf(`in "to": %w`, err)
	}
	if from.IsZero() && (o.At != nil || len(o.Path) > 1) {
		return nil
	}
	return from.Validate()
}

// Drag drags one element onto another. It is short for [Tab.DragWith].
func (t *Tab) Drag(ctx context.Context, from, to snapshot.Target, options *ActionOptions) (*Result, error) {
	return t.DragWith(ctx, from, &DragOptions{ActionOptions: *cmp.Or(options, &ActionOptions{}), To: to})
}

// DragWith drags an element, whether the page uses HTML5 drag and drop or pointer events. [Result.Note] says
// where it went. If it lands in another place, or the page refuses it, the error is an [ErrNotApplied].
func (t *Tab) DragWith(ctx context.Context, from snapshot.Target, options *DragOptions) (*Result, error) {
	o := cmp.Or(options, &DragOptions{})
	if err := o.Validate(from); err != nil {
		return nil, err
	}
	return resultOf(t.actor.Drag(ctx, from, act.DragInput{At: o.At, To: o.To, ToAt: o.ToAt, Place: string(o.Place), By: o.By, Path: o.Path}, o.common()))
}
