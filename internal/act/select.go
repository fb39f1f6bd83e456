package act

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// Select chooses options by value or whole label.
func (t *Tab) Select(ctx context.Context, target snapshot.Target, values []string, options Options) (*Result, error) {
	what := actionInfo{verb: "select", input: values, field: true}
	return t.actOn(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		f, err := e.Field(ctx)
		if err != nil {
			return err
		}
		if f.Kind != script.Select && f.Kind != script.Combobox && !f.HasOptions {
			return final{errNoField(f)}
		}
		return r.choose(ctx, f, values, attempt)
	})
}

func (r *run) choose(ctx context.Context, f *script.Field, values []string, attempt int) error {
	if err := r.readyForFocus(ctx, f.Element, script.Focus, attempt); err != nil {
		return err
	}
	if f.Kind == script.Select {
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
	if len(values) == 0 {
		return fault.BadValue.Errorf("%s needs a value; nothing was changed", f.Description)
	}
	var labels []string
	for _, value := range values {
		label, err := r.chooseOption(ctx, f, value, attempt)
		if err != nil {
			return err
		}
		labels = append(labels, label)
	}
	r.set = nil // what was typed only served to find the options
	r.setValue(f, strings.Join(labels, ", "))
	return nil
}

// chooseOption does what a person does: open the list, find the option, by typing if need be, and click it.
func (r *run) chooseOption(ctx context.Context, f *script.Field, value string, attempt int) (label string, err error) {
	before, err := f.State(ctx, false)
	if err != nil {
		return "", err
	}
	search, err := f.FindOption(ctx, value, true)
	opened := err == nil && search.Shown == 0
	if opened {
		if err := r.open(ctx, f, attempt); err != nil {
			return "", err
		}
	}
	typable := f.Kind == script.Line && !f.ReadOnly
	if err == nil && search.Option == nil {
		search, err = r.searchOptions(ctx, f, value, !typable)
	}
	typed := err == nil && search.Option == nil && typable
	if typed {
		if _, err = r.typeInto(ctx, f, value, true, attempt); err == nil {
			search, err = r.searchOptions(ctx, f, value, true)
		}
	}
	if err == nil && search.Option == nil {
		err = fault.BadValue.Errorf("%s has no option %q; it shows %s. Nothing was chosen", f.Description, value, cmp.Or(search.Known, "none"))
	}
	if errors.Is(err, fault.BadValue) {
		if typed {
			_ = r.replaceText(ctx, f, before.Value, attempt) // the refusal is the news
		}
		if state, _ := f.State(ctx, true); opened && state.Expanded {
			_ = r.keysTo(ctx, f, "Escape")
		}
	}
	if err != nil {
		return "", err
	}
	if search.Selected && (f.Multiple || !opened && !before.Expanded) {
		return search.Label, nil // a click would undo it
	}
	return search.Label, r.takeOption(ctx, f, search)
}

func (r *run) open(ctx context.Context, f *script.Field, attempt int) error {
	err := r.click(ctx, f.Element, attempt, input.ClickOptions{})
	r.result.Note = ""
	if errors.Is(err, fault.NotActionable) && f.Kind == script.Line {
		// Its input lies under the widget's own text.
		if err := r.expectKeys(ctx, f, "ArrowDown"); err != nil {
			return err
		}
		return r.press(ctx, f.Element, "ArrowDown")
	}
	return err
}

// searchOptions looks through the list, scrolling it. With patient it waits for one that is still being filled.
func (r *run) searchOptions(ctx context.Context, f *script.Field, value string, patient bool) (search script.OptionSearch, err error) {
	for deadline := time.Now().Add(reactionLimit); ; {
		if _, err := r.activity.Quiet(ctx, reactionLimit/4); err != nil {
			return search, err
		}
		if search, err = f.FindOption(ctx, value, false); err != nil || search.Option != nil || !patient {
			return search, err
		}
		if !search.Scrolled && time.Now().After(deadline) {
			return search, nil
		}
	}
}

func (r *run) takeOption(ctx context.Context, f *script.Field, search script.OptionSearch) error {
	earlier := r.sent
	err := r.until(ctx, func(ctx context.Context, attempt int) (err error) {
		r.sent = false
		if attempt > 0 {
			again, err := f.FindOption(ctx, search.Label, false) // a list is redrawn as its results arrive
			if err != nil {
				return err
			}
			search.Option = cmp.Or(again.Option, search.Option)
		}
		if err = r.click(ctx, search.Option, attempt, input.ClickOptions{}); r.sent {
			return final{err}
		}
		return err
	})
	r.sent, r.result.Note = r.sent || earlier, ""
	if err != nil {
		return err
	}
	shown, err := soon(ctx, func() (bool, error) { return f.ShowsChoice(ctx, search.Label) })
	if errors.Is(err, fault.Gone) {
		r.note("the option got the click and the control then left the page, so its value could not be read back")
		return nil
	}
	if err == nil && !shown {
		return fault.NotApplied.Errorf("the option %q was clicked, but %s does not show it as chosen", search.Label, f.Description)
	}
	return err
}
