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
		if f.Kind != script.Checkbox && f.Kind != script.Radio {
			return final{errNoField(f)}
		}
		return r.check(ctx, f, checked, attempt)
	})
}

func (r *run) check(ctx context.Context, f *script.Field, checked bool, attempt int) error {
	wanted := strconv.FormatBool(checked)
	state, err := f.State(ctx, false)
	if err != nil {
		return err
	}
	if f.Kind == script.Radio && !checked && state.Checked != wanted {
		return fault.BadValue.Errorf("%s is a radio button, which only checking another one unchecks; nothing was changed", f.Description)
	}
	// A mixed box may take a second click to reach the state.
	for clicks := 0; state.Checked != wanted; clicks++ {
		before := state.Checked
		if err := r.click(ctx, f.Element, attempt, input.ClickOptions{}); err != nil {
			return err
		}
		_, err = soon(ctx, func() (bool, error) {
			state, err = f.State(ctx, true)
			return state.Checked != before, err
		})
		if errors.Is(err, fault.Gone) {
			r.note("the control got the click and then left the page, so its state could not be read back")
			return nil
		} else if err != nil {
			return err
		}
		r.expect(f, before, state.Checked)
		if state.Checked != wanted && (before != "mixed" || clicks > 0) {
			return fault.NotApplied.Errorf("%s was clicked, but is still checked=%s", f.Description, state.Checked)
		}
	}
	r.result.Value = &wanted
	return nil
}
