package act

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/settle"
	"github.com/espai/espai/snapshot"
)

const (
	// holdSpan is how long a press is held if it sets a timer, as a list that drags only after a long press does.
	holdSpan = 350 * time.Millisecond
	// dropLimit is how long a page may take to be given a drop that the browser has acknowledged.
	dropLimit = time.Second
	// liftDistance is past the thresholds at which pages begin a drag, in pixels.
	liftDistance = 16
	// maxCorrections is how often the pointer follows a list that makes way in the wrong place.
	maxCorrections = 5
)

// DragInput says where a drag goes: to a target, to a point, by a distance or along a path.
type DragInput struct {
	At    *input.Point // where to press, from the source's top left
	To    snapshot.Target
	ToAt  *input.Point // from the goal's top left, or with no goal the viewport's
	Place string
	By    *input.Point
	Path  []input.Point // from the source's top left
}

// describe is the input for observers, but for the goal and the point to press.
func (in DragInput) describe() (entries []string) {
	add := func(name string, p *input.Point) {
		if p != nil {
			entries = append(entries, fmt.Sprintf("%s %g,%g", name, p.X, p.Y))
		}
	}
	add("to", in.ToAt)
	add("by", in.By)
	for _, p := range in.Path {
		add("path", &p)
	}
	if in.Place != "" {
		entries = append(entries, "place "+in.Place)
	}
	return entries
}

// Drag drags an element, and says where it went.
func (t *Tab) Drag(ctx context.Context, from snapshot.Target, in DragInput, options Options) (*Result, error) {
	if in.At == nil && len(in.Path) > 1 {
		in.At, in.Path = &in.Path[0], in.Path[1:]
	}
	return t.actAt(ctx, actionInfo{verb: "drag", input: in.describe()}, from, in.At, options, func(ctx context.Context, r *run, source *script.Element, attempt int) error {
		d := dragging{run: r, DragInput: in, source: source}
		if in.To.IsZero() {
			return d.perform(ctx, attempt)
		}
		goal, err := t.resolve(ctx, in.To)
		if err == nil {
			d.goal = goal
			r.recordGoal(ctx, goal)
			_, err = d.aimAtGoal(ctx, attempt)
		}
		if err == nil && in.At == nil {
			d.source, err = source.Grip(ctx)
		}
		switch {
		case err == nil:
			return d.perform(ctx, attempt)
		case in.To.Ref != 0 && errors.Is(err, fault.Gone):
			return final{err}
		}
		return err
	})
}

// dragging is one drag under way.
type dragging struct {
	*run
	DragInput
	source, goal *script.Element // the goal may be nil
	page         script.Drag
	start        input.Point
}

func (d *dragging) aimAtGoal(ctx context.Context, attempt int) (input.Point, error) {
	goal := d.goal
	if d.ToAt != nil {
		var err error
		if goal, err = goal.At(ctx, script.Point(*d.ToAt)); err != nil {
			return input.Point{}, err
		}
	}
	p, _, err := goal.Aim(ctx, script.Hover, attempt)
	return input.Point(p), err
}

func (d *dragging) perform(ctx context.Context, attempt int) error {
	mouse := d.tab.mouse
	start, press, err := d.approach(ctx, d.source, attempt, 0, 0)
	if err != nil {
		return err
	}
	row := d.goal
	if d.ToAt != nil {
		row = nil // the caller has chosen the point
	}
	d.start = start
	if d.page, err = d.source.BeginDrag(ctx, row, d.Place); err != nil {
		return err
	}
	held := mouse.Pressed() // by the caller, whose drag is not ours to cancel
	var drop *script.Watch
	if err = d.watched(ctx, d.source, press, func() error { return mouse.Down(ctx, start, nil) }); err == nil {
		drop, err = d.carry(ctx)
	}
	if err != nil {
		if !held {
			_ = mouse.CancelDrag(ctx) // err says more
		}
		return err
	}
	end, _ := mouse.Position()
	if err := mouse.Up(ctx, end, nil); err != nil {
		return err
	}
	var verdict script.Verdict
	if drop != nil {
		if verdict, err = drop.Await(ctx, dropLimit); err != nil {
			return err
		}
	}
	return d.judge(ctx, verdict.Received)
}

// carry takes the pressed pointer to where it is to be let go, and watches for the drop.
func (d *dragging) carry(ctx context.Context) (*script.Watch, error) {
	if timed, _ := d.activity.HasSetTimers(ctx); timed {
		if err := async.Sleep(ctx, holdSpan); err != nil {
			return nil, err
		}
	}
	route, err := d.route(ctx)
	if err != nil {
		return nil, err
	}
	if err := d.tab.slide(ctx, toward(d.start, route[0], liftDistance, d.goal != nil), 4); err != nil {
		return nil, err
	}
	for round := 0; round <= maxCorrections; round++ {
		p, steered, err := d.page.Steer(ctx, round > 0)
		if err == nil && d.goal != nil {
			if route[0] = input.Point(p); !steered {
				route[0], err = d.goalPoint(ctx, round > 0)
			}
		}
		if err != nil {
			return nil, err
		}
		if at, _ := d.tab.mouse.Position(); round > 0 && (d.goal == nil || distance(at, route[0]) < 3) {
			break
		}
		for _, p := range route {
			at, _ := d.tab.mouse.Position()
			if err := d.tab.slide(ctx, p, min(dragSteps, 1+int(distance(at, p)/8))); err != nil {
				return nil, err
			}
		}
		if err := d.dwell(ctx); err != nil {
			return nil, err
		}
	}
	taker := d.goal
	if taker == nil {
		taker = d.source
	}
	drop, err := taker.WatchDrop(ctx)
	if errors.Is(err, fault.Gone) {
		drop, err = nil, nil // the page has redrawn it under the pointer
	}
	if err == nil {
		err = d.dwell(ctx)
	}
	return drop, err
}

// route returns the points to pass. With a goal it is one, which only gives the direction to set out in.
func (d *dragging) route(ctx context.Context) ([]input.Point, error) {
	switch {
	case d.goal != nil:
		box, err := d.goal.Box(ctx)
		if errors.Is(err, fault.Gone) || errors.Is(err, fault.NotActionable) {
			return []input.Point{d.start}, nil
		}
		return []input.Point{middle(box)}, err
	case d.By != nil:
		return []input.Point{{X: d.start.X + d.By.X, Y: d.start.Y + d.By.Y}}, nil
	case d.ToAt != nil:
		return []input.Point{*d.ToAt}, nil
	}
	var origin input.Point
	if d.At != nil {
		origin = input.Point{X: d.start.X - d.At.X, Y: d.start.Y - d.At.Y}
	} else if box, err := d.source.Box(ctx); err == nil {
		origin = input.Point{X: float64(box.X), Y: float64(box.Y)}
	} else {
		return nil, err
	}
	route := slices.Clone(d.Path)
	for i, p := range route {
		route[i] = input.Point{X: origin.X + p.X, Y: origin.Y + p.Y}
	}
	return route, nil
}

// goalPoint is a point on a goal that is no row. Once the pointer has arrived, it stays unless the goal has left it.
func (d *dragging) goalPoint(ctx context.Context, arrived bool) (input.Point, error) {
	at, _ := d.tab.mouse.Position()
	if !arrived {
		// What is being dragged may lie over its goal.
		if p, err := d.aimAtGoal(ctx, 0); !errors.Is(err, fault.NotActionable) {
			return p, err
		}
	}
	box, err := d.goal.Box(ctx)
	x, y := at.X-float64(box.X), at.Y-float64(box.Y)
	switch {
	case arrived && (errors.Is(err, fault.Gone) || errors.Is(err, fault.NotActionable)):
		return at, nil
	case d.ToAt != nil && !arrived:
		return input.Point{X: float64(box.X) + d.ToAt.X, Y: float64(box.Y) + d.ToAt.Y}, err
	case arrived && (d.ToAt != nil || x >= 0 && y >= 0 && x <= float64(box.Width) && y <= float64(box.Height)):
		return at, err
	}
	return middle(box), err
}

// dwell stirs the pointer where it is, since pages look for a drop target only on later moves.
func (d *dragging) dwell(ctx context.Context) error {
	at, _ := d.tab.mouse.Position()
	beside := at
	if d.goal != nil { // a drawing must get no stray stroke
		beside.X++
	}
	if err := d.tab.mouse.Move(ctx, beside, 0); err != nil {
		return err
	}
	return d.tab.mouse.Move(ctx, at, 0)
}

// judge goes by where the thing is once the page has settled. taken means that the goal got the drop.
func (d *dragging) judge(ctx context.Context, taken bool) error {
	var outcome script.DragOutcome
	landed, err := soon(ctx, func() (bool, error) {
		_, err := d.awaitData(ctx, time.Now().Add(settle.Limit))
		if err == nil {
			_, err = d.activity.Quiet(ctx, settle.Limit/2)
		}
		if err == nil {
			outcome, err = d.page.Outcome(ctx)
		}
		mark := d.run.start
		answered := d.tab.conn.State.Since(mark.Tab).Any || len(slices.DeleteFunc(d.tab.settler.Started(mark.Request), isSubresource)) > 0
		refused := outcome.Refused && (d.Place != "" || !answered) || outcome.Stayed && outcome.Native && !taken
		return !outcome.Astray && !refused, err
	})
	switch {
	case errors.Is(err, fault.Gone):
		return nil // the drop led to another page
	case err != nil:
		return err
	case outcome.Astray:
		return fault.NotApplied.Errorf("the drag did not end where it was sent: %s", outcome.Said)
	case !landed:
		return fault.NotApplied.Errorf("%s: the page did not take the drop. If it has a handle, drag that", outcome.Said)
	case outcome.Stayed:
		outcome.Said += ": the page got the drag, but shows no effect of it"
	}
	d.note(outcome.Said)
	return nil
}

func middle(b script.Box) input.Point {
	return input.Point{X: float64(b.X + b.Width/2), Y: float64(b.Y + b.Height/2)}
}

func distance(a, b input.Point) float64 { return math.Hypot(b.X-a.X, b.Y-a.Y) }

// toward returns the point that is length from a on the way to b. It stops at b, unless past is set.
func toward(a, b input.Point, length float64, past bool) input.Point {
	whole := distance(a, b)
	switch {
	case whole <= length && !past:
		return b
	case whole == 0:
		return input.Point{X: a.X, Y: a.Y + length}
	}
	return input.Point{X: a.X + (b.X-a.X)*length/whole, Y: a.Y + (b.Y-a.Y)*length/whole}
}
