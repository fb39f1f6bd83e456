package act

import (
	"context"
	"errors"
	"strconv"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// Check sets a checkbox, radio button, switch or toggle button.
func (t *Tab) Check(ctx context.Context, target snapshot.Target, checked bool, options Options) (*Result, error) {
	what := actionInfo{verb: "check", input: []string{strconv.FormatBool(checked)}, field: true}
	return t.actOn(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		f, err := e.Field(ctx)
		if err != nil {
			return err
		}
		return r.check(ctx, f, checked, attempt)
	})
}

func (r *run) check(ctx context.Context, f *script.Field, checked bool, attempt int) error {
	toggle, err := f.Toggle(ctx)
	if err != nil {
		return err
	} else if toggle == nil {
		return final{errNoField(f)}
	}
	wanted := strconv.FormatBool(checked)
	state, err := toggle.State(ctx, false)
	if err != nil {
		return err
	}
	if toggle.Radio && !checked && state.Checked != wanted {
		return fault.BadValue.Errorf("%s is a radio button, which only checking another one unchecks; nothing was changed", toggle.Description)
	}
	if state.Looks != "" {
		r.note("the page declares no state for it, so that was read from its looks")
	}
	first := state.Checked
	for clicks := 0; state.Checked != wanted; clicks++ {
		before := state
		state, err = r.flip(ctx, toggle, before, attempt)
		switch {
		case r.sent && errors.Is(err, fault.Gone):
			r.note("the control got the click and then left the page, so its state could not be read back")
			return nil
		case err != nil:
			return err
		case state.Checked == before.Checked && state.Looks != before.Looks:
			r.note("the click changed those, but they do not tell whether it is now on")
			return nil
		// A box with three states may take a second click.
		case state.Checked == before.Checked, state.Checked != wanted && clicks > 0:
			return fault.NotApplied.Errorf("%s was clicked, but is still checked=%s", toggle.Description, state.Checked)
		}
	}
	if first != wanted {
		r.expectKept(toggle.Description, func(ctx context.Context) bool {
			now, err := toggle.State(ctx, false)
			return err != nil || now.Checked != first
		})
	}
	r.result.Value = &wanted
	return nil
}

// flip clicks a toggle, and waits for its state to change.
func (r *run) flip(ctx context.Context, toggle *script.Toggle, before script.ToggleState, attempt int) (state script.ToggleState, err error) {
	missed := r.pressPart(ctx, toggle.Surface, attempt)
	if missed != nil && !errors.Is(missed, fault.NotApplied) {
		return state, missed
	}
	changed, err := soon(ctx, func() (bool, error) {
		state, err = toggle.State(ctx, true)
		return state.Checked != before.Checked, err
	})
	if err == nil && !changed {
		err = missed
	}
	return state, err
}

// pressPart clicks for a verb that judges by the outcome, to which it is no news how the page took the press.
func (r *run) pressPart(ctx context.Context, e *script.Element, attempt int) error {
	defer func(note string) { r.result.Note = note }(r.result.Note)
	return r.click(ctx, e, attempt, input.ClickOptions{})
}
