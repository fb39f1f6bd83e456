package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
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
	return t.actOn(ctx, actionInfo{verb: "fill", input: []string{text}, field: true, prefersField: true}, target, options, fill(text))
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
	r := newRun(t, actionInfo{verb: "fill", field: true, prefersField: true}, options)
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

// FillAndEnter is [Tab.FillForm], and then Enter in the last field.
func (t *Tab) FillAndEnter(ctx context.Context, fields []FormField, options Options) (*Result, error) {
	filled, err := t.FillForm(ctx, fields, options)
	if err != nil {
		return nil, err
	}
	if filled.Dialog != nil || filled.Closed {
		filled.Note = "Enter was not pressed"
		return filled, nil
	}
	sent, err := t.key(ctx, actionInfo{prefersField: true}, fields[len(fields)-1].Target, "Enter", 1, options)
	if err != nil {
		return nil, fmt.Errorf("the fields were filled, but at Enter: %w", err)
	}
	sent.Values, sent.Target = filled.Values, ""
	return sent, nil
}

// vet returns the errors that filling earlier fields would not cure.
func (t *Tab) vet(ctx context.Context, field FormField) error {
	e, err := t.resolveField(ctx, field.Target)
	if err == nil {
		var f *script.Field
		if f, err = e.TextField(ctx); err == nil {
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
	case isCalendar(f, text), needsCalendar(f, text):
		_, err := daysOf(f, text)
		return text, err
	case f.Kind == script.Segments && splitAmong(f, text) == nil:
		return "", fault.BadValue.Errorf("%s has %d parts, which the text does not fit; a date is written like 2031-03-09. Nothing was changed",
			f.Description, len(f.Entry.Segments))
	case spansSegments(f, text):
		return text, nil
	case f.Entry.Undeclared:
		if n, err := strconv.ParseFloat(text, 64); err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return "", fault.BadValue.Errorf("%s is a slider, which takes a number; nothing was changed", f.Description)
		}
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
		f, err := e.TextField(ctx)
		if err != nil {
			return err
		}
		held, err := vetFill(ctx, f, text)
		if err != nil {
			return final{err}
		}
		switch {
		case isCalendar(f, text):
			return r.fillCalendar(ctx, f, text, attempt)
		case needsCalendar(f, text):
			return r.fillFromCalendar(ctx, f, text, attempt)
		case f.Kind == script.Line && f.ReadOnly && f.Entry.Opens && text != "":
			return r.choose(ctx, f, []string{text}, attempt)
		case spansSegments(f, text):
			return r.fillSegments(ctx, f, text, attempt)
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
		case script.Cell:
			return r.fillCell(ctx, f, held, attempt)
		case script.Rich, script.Code:
			return r.fillEditor(ctx, f, held, attempt)
		default:
			return r.fillText(ctx, f, held, attempt)
		}
	}
}

func (r *run) pick(ctx context.Context, f *script.Field, value string, attempt int) error {
	typing, err := r.focus(ctx, f, script.OverAll, attempt)
	if err == nil {
		err = f.Set(ctx, value)
	}
	if err == nil && f.Entry.SurfaceID != 0 {
		err = r.nudge(ctx, f, value)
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
