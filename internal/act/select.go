package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// Select chooses options by whole label or value. In a cascade or a tree the values are a path.
func (t *Tab) Select(ctx context.Context, target snapshot.Target, values []string, options Options) (*Result, error) {
	what := actionInfo{verb: "select", input: values, field: true, prefersField: true}
	return t.actOn(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		f, err := e.Field(ctx)
		if err != nil {
			return err
		}
		return r.chooseIn(ctx, e, f, values, attempt)
	})
}

func (r *run) choose(ctx context.Context, f *script.Field, values []string, attempt int) error {
	return r.chooseIn(ctx, f.Element, f, values, attempt)
}

// chooseIn chooses in the widget that part belongs to. f is the field that part stands for, if any.
func (r *run) chooseIn(ctx context.Context, part *script.Element, f *script.Field, values []string, attempt int) error {
	widget, err := part.Chooser(ctx)
	switch {
	case err != nil:
		return err
	case widget == nil:
		if cell, err := part.TextField(ctx); err == nil && cell.Kind == script.Cell && len(values) == 1 {
			return r.fillCell(ctx, cell, values[0], attempt)
		}
		return final{errNoField(f)}
	case widget.Native:
		return r.chooseNative(ctx, widget.Element, values, attempt)
	case len(values) == 0:
		return fault.BadValue.Errorf("%s needs a value; nothing was changed", widget.Description)
	}
	c := &choosing{run: r, widget: widget}
	return c.chooseAll(ctx, values, attempt)
}

func (r *run) chooseNative(ctx context.Context, e *script.Element, values []string, attempt int) error {
	f, err := e.Field(ctx)
	if err == nil {
		err = r.readyForFocus(ctx, e, script.Focus, attempt)
	}
	if err != nil {
		return err
	}
	before, err := f.State(ctx, false)
	if err != nil {
		return err
	}
	r.sent = true
	labels, err := f.Choose(ctx, values)
	if err != nil {
		return r.unlessLeft(err)
	}
	r.expect(f, before.Value, labels)
	r.setValue(f, labels)
	return nil
}

// choosing is one action's work on a widget that opens a list. It does what a person does: press it,
// see what has appeared, find the option by scrolling or typing, press that, and close the list.
type choosing struct {
	*run
	widget *script.Chooser

	before  script.ChooserState
	search  *search  // nil unless a box holds text that was typed to find an option
	chosen  []string // labels
	shown   []string // those of them that the widget has been seen to show
	added   []string // those of them that it did not have, and has been seen to take
	onPath  bool     // the last value was a branch
	unread  bool     // a choice's effect could not be read
	pending bool     // the widget was to show its choices only once they were confirmed
}

func (c *choosing) chooseAll(ctx context.Context, values []string, attempt int) (err error) {
	if c.before, err = c.widget.State(ctx, values...); err != nil {
		return err
	}
	// A press on what is chosen already may undo it. On a path, what is shown may be another branch's.
	if !slices.Contains(c.before.Shows, false) && !c.before.Open {
		c.result.Value = new(strings.Join(values, ", "))
		return nil
	}
	for i := 0; i < len(values) && err == nil; i++ {
		next := ""
		if i+1 < len(values) {
			next = values[i+1]
		}
		var kept bool
		if c.before.Shows[i] && !c.before.Open && !c.onPath {
			kept, err = c.keep(ctx, values[i], next, attempt)
		}
		if !kept && err == nil {
			err = c.chooseOne(ctx, values[i], next, attempt)
		}
	}
	if err != nil && c.sent && (errors.Is(err, fault.BadValue) || errors.Is(err, fault.NotApplied) || errors.Is(err, fault.NotActionable)) {
		return c.giveUp(ctx, err)
	}
	if err == nil {
		err = c.finish(ctx)
	}
	if len(c.chosen) > 0 {
		return c.unlessLeft(err)
	}
	return err
}

// keep counts a value that the widget shows already as chosen, if the list no longer offers it.
func (c *choosing) keep(ctx context.Context, value, next string, attempt int) (bool, error) {
	found, err := c.openList(ctx, value, next, attempt)
	if err != nil || found.Option != nil {
		return false, err
	}
	c.chosen, c.shown = append(c.chosen, value), append(c.shown, value)
	return true, nil
}

func (c *choosing) chooseOne(ctx context.Context, value, next string, attempt int) error {
	found, err := c.findOption(ctx, value, next, attempt)
	if err != nil {
		return err
	}
	if found.Disabled {
		return fault.BadValue.Errorf("%s has the option %q disabled", c.widget.Description, found.Label)
	}
	state, err := c.widget.State(ctx, found.Label)
	if err != nil {
		return err
	}
	outcome := script.Shown
	switch {
	case found.Path:
		outcome = script.Branched
		if !found.Done {
			err = c.pressOption(ctx, found, next)
		}
	case found.Done && !state.Shows[0]:
		outcome = script.Marked
	case found.Done, state.Shows[0] && !c.onPath && c.search == nil:
	default:
		if outcome, err = c.take(ctx, found, next); err == nil && outcome == script.Refused && found.Words != nil {
			if now, _ := c.widget.State(ctx); now.Open { // its tick box may be only for show
				found.Option, found.Words = found.Words, nil
				outcome, err = c.take(ctx, found, next)
			}
		}
		if !state.Shows[0] && (outcome == script.Shown || outcome == script.Marked || outcome == script.Changed) {
			c.added = append(c.added, found.Label)
		}
	}
	if err != nil {
		return err
	}
	return c.record(ctx, found.Label, outcome, next)
}

// take presses an option, and waits to see what comes of it.
func (c *choosing) take(ctx context.Context, found script.Listing, next string) (outcome script.Outcome, err error) {
	// An outcome that is only probable gets this long in which to become certain.
	const grace = 400 * time.Millisecond
	if err := c.pressOption(ctx, found, next); err != nil {
		return "", err
	}
	pressed := time.Now()
	_, err = soon(ctx, func() (bool, error) {
		outcome, err = c.widget.Outcome(ctx)
		certain := outcome == script.Shown || outcome == script.Marked || outcome == script.Left || outcome == script.Branched && next != ""
		return certain || outcome != script.Refused && time.Since(pressed) > grace, err
	})
	if errors.Is(err, script.ErrLeft) {
		return script.Left, nil
	}
	if err == nil && outcome == script.Refused {
		if waited, _ := c.awaitData(ctx, c.deadline()); waited {
			return c.widget.Outcome(ctx)
		}
	}
	return outcome, err
}

// record notes what came of an option, and chooses it again if the press undid an earlier choice.
func (c *choosing) record(ctx context.Context, label string, outcome script.Outcome, next string) error {
	if outcome == script.Undone {
		found, err := c.findOption(ctx, label, "", 0)
		if err == nil {
			outcome, err = c.take(ctx, found, "")
		}
		if err != nil {
			return err
		}
	}
	switch outcome {
	case script.Branched:
		if c.onPath = true; next == "" {
			return fault.BadValue.Errorf("%q in %s only leads to more options: give the path to one as a list", label, c.widget.Description)
		}
		return c.widget.Follow(ctx, true)
	case script.Refused, script.Undone:
		return fault.NotApplied.Errorf("the option %q was clicked, but %s does not show it as chosen", label, c.widget.Description)
	case script.Left:
		c.chosen, c.unread = append(c.chosen, label), true
		if next != "" {
			return fault.NotApplied.Errorf("%s left the page before %q could be chosen", c.widget.Description, next)
		}
		return nil
	case script.Unread:
		c.unread = true
	case script.Shown, script.Marked, script.Changed:
	}
	c.chosen, c.onPath = append(c.chosen, label), false
	state, err := c.widget.State(ctx, label)
	if err != nil {
		return err
	}
	if state.Shows[0] {
		c.shown = append(c.shown, label)
	}
	if err := c.endSearch(ctx, state, next != ""); err != nil {
		return err
	}
	return c.widget.Follow(ctx, false)
}

// pressOption presses an option, finding it again if the list is redrawn first.
func (c *choosing) pressOption(ctx context.Context, found script.Listing, next string) error {
	defer func(earlier bool) { c.sent = c.sent || earlier }(c.sent)
	return c.until(ctx, func(ctx context.Context, attempt int) error {
		c.sent = false
		if attempt > 0 {
			again, err := c.widget.Find(ctx, found.Label, script.OptionQuery{Next: next})
			if err != nil {
				return err
			}
			found.Option = cmp.Or(again.Option, found.Option)
		}
		err := c.pressPart(ctx, found.Option, attempt)
		switch {
		case errors.Is(err, fault.NotApplied): // many lists act before the click is complete
			return nil
		case c.sent:
			return final{err}
		}
		return err
	})
}

// finish confirms the choices if the list asks for that, closes it, and reports what the widget shows.
func (c *choosing) finish(ctx context.Context) error {
	state, err := c.widget.State(ctx)
	if err == nil && state.Confirm != nil {
		c.pending = len(c.shown) == 0
		err = c.until(ctx, func(ctx context.Context, attempt int) error { return c.pressPart(ctx, state.Confirm, attempt) })
		if err == nil {
			_, err = soon(ctx, func() (bool, error) {
				now, err := c.widget.State(ctx)
				return !now.Open, err
			})
		}
	}
	if err == nil {
		state, err = c.closeList(ctx, c.shown)
	}
	if err != nil {
		return err
	}
	c.result.Value = new(budget.Clip(strings.Join(c.chosen, ", "), 1000))
	// A widget that is full shows a count in the place of its choices.
	if lost := slices.Index(state.Shows, false); lost >= 0 && !state.Left && !state.Counts {
		return fault.NotApplied.Errorf("%s took %q, but did not keep it, and shows %q", c.widget.Description, c.shown[lost], budget.Clip(state.Shown, 200))
	}
	if c.unread || c.pending && state.Shown == c.before.Shown {
		c.note("the option was clicked, but the control does not show its choice: see changes")
	}
	if state.Open {
		c.note("its list is still open")
	}
	if len(c.shown) > 0 && state.Shown != c.before.Shown {
		c.expectKept(c.widget.Description, func(ctx context.Context) bool {
			now, err := c.widget.State(ctx)
			return err != nil || now.Left || now.Shown != c.before.Shown
		})
	}
	return nil
}

// giveUp takes back what was typed, closes the list, and adds to cause what is left.
func (c *choosing) giveUp(ctx context.Context, cause error) error {
	_ = c.undoSearch(ctx) // what is left is read below
	_ = c.takeBack(ctx)
	state, err := c.closeList(ctx, nil)
	switch {
	case err != nil || state.Left:
		return cause
	case c.unread:
		return fmt.Errorf("%w. Before that %q was chosen, and stays", cause, strings.Join(c.chosen, ", "))
	case len(c.added) > 0 && state.Shown == c.before.Shown:
		return fmt.Errorf("%w. The choice of %q was taken back", cause, strings.Join(c.added, ", "))
	case state.Shown != c.before.Shown:
		return fmt.Errorf("%w. It showed %q, and now shows %q", cause, budget.Clip(c.before.Shown, 200), budget.Clip(state.Shown, 200))
	}
	return fmt.Errorf("%w. Nothing was chosen", cause)
}

// deadline is when to stop waiting for something that the page has been asked for just now.
func (r *run) deadline() time.Time { return time.Now().Add(cmp.Or(r.timeout, r.tab.shared.Patience)) }

// enterSuggested runs enter, which puts text into an autocomplete, and then chooses the option that says the
// same, if one is offered. Otherwise the text stays as it is. The field must still have the focus after enter.
func (r *run) enterSuggested(ctx context.Context, f *script.Field, text string, enter func() error) (chosen bool, err error) {
	widget, err := f.Autocomplete(ctx)
	if err != nil {
		return false, err
	} else if widget == nil || text == "" {
		return false, enter()
	}
	c := &choosing{run: r, widget: widget, search: &search{box: f, text: text}}
	if c.before, err = widget.State(ctx); err == nil {
		err = enter()
	}
	if err == nil {
		err = widget.Searching(ctx, f.Element)
	}
	if err != nil {
		return false, r.unlessLeft(err)
	}
	found, err := c.awaitResults(ctx, text, "", reactionLimit/4)
	if err != nil || found.Option == nil || found.Disabled || found.Leaves {
		return false, r.unlessLeft(err)
	}
	r.set, r.typed = slices.DeleteFunc(r.set, func(s setField) bool { return s.field == f }), false
	outcome := script.Marked
	if !found.Done {
		outcome, err = c.take(ctx, found, "")
	}
	if err == nil {
		err = c.record(ctx, found.Label, outcome, "")
	}
	if err == nil {
		err = c.finish(ctx)
	}
	return true, r.unlessLeft(err)
}
