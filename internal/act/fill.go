package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/settle"
	"github.com/espai/espai/snapshot"
)

// Fill replaces the value of any control, and reads it back.
func (t *Tab) Fill(ctx context.Context, target snapshot.Target, text string, options Options) (*Result, error) {
	return t.actOn(ctx, actionInfo{verb: "fill", input: []string{text}, field: true}, target, options, fill(text))
}

// FormField is one control of a form, and the text for it.
type FormField struct {
	Target snapshot.Target
	Text   string
}

// FillForm checks the fields that are in the page, and then fills all in order.
func (t *Tab) FillForm(ctx context.Context, fields []FormField, options Options) (*Result, error) {
	if len(fields) == 0 {
		return nil, fault.BadRequest.Errorf("there are no fields to fill")
	}
	for i, field := range fields {
		if err := field.Target.Validate(); err != nil {
			return nil, fmt.Errorf("field %d: %w", i, err)
		}
	}
	r := newRun(t, actionInfo{verb: "fill", field: true}, options)
	return r.perform(ctx, func(ctx context.Context) error {
		for i, field := range fields {
			if err := t.vet(ctx, field); err != nil {
				return fmt.Errorf("field %d: %w", i, err)
			}
		}
		for i, field := range fields {
			r.account.input = []string{field.Text}
			if err := r.on(ctx, field.Target, fillAfterData(field.Text)); err != nil {
				return fmt.Errorf("field %d, after %d were filled: %w", i, i, err)
			}
			r.result.Values, r.result.Value = append(r.result.Values, *cmp.Or(r.result.Value, new(""))), nil
			r.result.Target = "" // the last field's would mislead
		}
		return nil
	})
}

// vet returns the errors that filling earlier fields would not cure.
func (t *Tab) vet(ctx context.Context, field FormField) error {
	e, err := t.resolve(ctx, field.Target)
	if err == nil {
		var f *script.Field
		if f, err = e.Field(ctx); err == nil {
			_, err = vetFill(ctx, f, field.Text)
		}
	}
	if errors.Is(err, fault.NoMatch) {
		return nil
	}
	return err
}

func vetFill(ctx context.Context, f *script.Field, text string) (string, error) {
	switch {
	case f.Kind == "" || f.Kind == script.File:
		return "", errNoField(f)
	case f.Kind == script.Line && strings.ContainsAny(text, "\r\n"):
		return "", fault.BadValue.Errorf("%s holds one line, and the text has a line break; nothing was changed", f.Description)
	case (f.Kind == script.Checkbox || f.Kind == script.Radio) && text != "true" && text != "false":
		return "", fault.BadValue.Errorf(`%s takes "true" or "false"; nothing was changed`, f.Description)
	}
	return f.Vet(ctx, text)
}

// fillAfterData is fill for a form, where an earlier field may have sent for this one's options.
func fillAfterData(text string) step {
	return func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		err := fill(text)(ctx, r, e, attempt)
		if !errors.Is(err, fault.BadValue) || len(r.result.Values) == 0 {
			return err
		}
		if waited, _ := r.awaitData(ctx, time.Now().Add(settle.Limit)); !waited {
			return err
		}
		return fill(text)(ctx, r, e, attempt)
	}
}

func fill(text string) step {
	return func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		f, err := e.Field(ctx)
		if err != nil {
			return err
		}
		held, err := vetFill(ctx, f, text)
		if err != nil {
			return final{err}
		}
		switch f.Kind {
		case script.Select, script.Combobox:
			return r.choose(ctx, f, []string{text}, attempt)
		case script.Checkbox, script.Radio:
			return r.check(ctx, f, text == "true", attempt)
		case script.Slider:
			return r.slide(ctx, f, held, attempt)
		case script.Picker:
			return r.pick(ctx, f, held, attempt)
		default:
			return r.replaceText(ctx, f, held, attempt)
		}
	}
}

func (r *run) replaceText(ctx context.Context, f *script.Field, text string, attempt int) error {
	if f.CodeBox {
		typed, err := r.typeInto(ctx, f, text, true, attempt)
		if err != nil {
			return r.unlessLeft(err)
		}
		return r.confirm(f, typed.Value, text)
	}
	typing, err := r.focus(ctx, f, script.OverAll, attempt)
	if err != nil {
		return err
	}
	pasted := false
	if text != "" && (f.Kind == script.Rich || f.Kind == script.Code) {
		pasted, err = f.Paste(ctx, text)
	}
	if pasted && text != typing.Before {
		// An editor may take its time over a paste.
		_, err = soon(ctx, func() (bool, error) {
			state, err := f.State(ctx, true)
			return state.Value != typing.Before, err
		})
	}
	switch {
	case err != nil || pasted:
	case text != "":
		err = r.tab.keyboard.Insert(ctx, text)
	case typing.Before != "":
		err = r.keysTo(ctx, f, "Backspace")
	}
	if err != nil {
		return err
	}
	typed, err := r.readBack(ctx, f, typing)
	if err != nil {
		return r.unlessLeft(err)
	}
	r.typed = true
	r.expect(f, typing.Before, typed.Value)
	if typed.Problem != "" {
		return fault.NotApplied.Errorf("%s was not filled: %s", f.Description, typed.Problem)
	}
	return r.confirm(f, typed.Value, text)
}

func (r *run) pick(ctx context.Context, f *script.Field, value string, attempt int) error {
	typing, err := r.focus(ctx, f, script.OverAll, attempt)
	if err == nil {
		err = f.Set(ctx, value)
	}
	if err != nil {
		return err
	}
	got, err := typing.End(ctx)
	if err != nil {
		return r.unlessLeft(err)
	}
	r.expect(f, typing.Before, got.Value)
	return r.confirm(f, got.Value, value)
}

// slide works an ARIA slider with the keys that its pattern prescribes.
func (r *run) slide(ctx context.Context, f *script.Field, text string, attempt int) error {
	if _, err := r.focus(ctx, f, script.AtEnd, attempt); err != nil {
		return err
	}
	read := func(keys ...string) (float64, error) {
		if err := r.keysTo(ctx, f, keys...); err != nil {
			return 0, err
		}
		state, err := f.State(ctx, true)
		r.setValue(f, state.Value)
		now, _ := strconv.ParseFloat(state.Value, 64)
		return now, err
	}
	wanted, _ := strconv.ParseFloat(text, 64)
	now, err := read()
	arrows := [][2]string{{"ArrowDown", "ArrowUp"}, {"ArrowLeft", "ArrowRight"}}
	for stride := 0.0; err == nil && now != wanted && len(arrows) > 0; {
		presses := 1.0
		if stride > 0 {
			presses = min(math.Round(math.Abs(wanted-now)/stride), 200)
		}
		key := arrows[0][0]
		if wanted > now {
			key = arrows[0][1]
		}
		before := now
		now, err = read(slices.Repeat([]string{key}, int(presses))...)
		if math.Abs(wanted-now) >= math.Abs(wanted-before) {
			arrows, stride = arrows[1:], 0 // these keys lead no nearer
		} else if stride == 0 {
			stride = math.Abs(now - before)
		}
	}
	if err == nil && now != wanted {
		return fault.NotApplied.Errorf("the arrow keys took %s only to %s", f.Description, *r.result.Value)
	}
	return err
}
