package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/fieldvalue"
	"github.com/espai/espai/internal/script"
)

const (
	mask    = "••••"
	maxEcho = 1000
)

func errNoField(f *script.Field) error {
	verb := map[script.Kind]string{
		script.Picker: "fill", script.Slider: "fill", script.Select: "select", script.Combobox: "select",
		script.Checkbox: "check", script.Radio: "check", script.File: "upload",
		script.Line: "fill", script.Lines: "fill", script.Rich: "fill", script.Code: "fill",
		script.Segments: "fill",
	}[f.Kind]
	return fault.NotActionable.Errorf("%s is not that kind of control: use %s", f.Description, cmp.Or(verb, "click or key"))
}

// readBack ends typing, and returns all that the field holds.
func (r *run) readBack(ctx context.Context, typing *script.Typing) (typed script.Typed, err error) {
	if typed, err = typing.End(ctx); err != nil {
		return typed, err
	}
	if typed.Foreign > 0 {
		r.note(fmt.Sprintf("%d keys that someone else pressed meanwhile were kept out of the field", typed.Foreign))
	}
	return typed, nil
}

// unlessLeft lets pass the error of reading a value back from a page that the value has sent elsewhere.
func (r *run) unlessLeft(err error) error {
	if !errors.Is(err, script.ErrLeft) {
		return err
	}
	r.note("the page navigated as it got the value, so that could not be read back")
	return nil
}

func (r *run) setValue(f *script.Field, value string) { r.result.Value = new(echo(f, value)) }

// echo returns a field's value as a reply may give it.
func echo(f *script.Field, value string) string {
	if f.Secret && value != "" {
		return mask
	}
	return budget.Clip(value, maxEcho)
}

// sameText allows for what the browser itself does to line breaks, and an editor to spacing.
func sameText(f *script.Field, got, wanted string) bool {
	if f.Kind == script.Rich {
		return strings.Join(strings.Fields(got), " ") == strings.Join(strings.Fields(wanted), " ") && !fieldvalue.LinesJoined(got, wanted)
	}
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	return breaks.Replace(got) == breaks.Replace(wanted)
}

// holds reports whether a field's value is the wanted text, or a formatted form of it.
func holds(f *script.Field, value, wanted string) bool {
	switch {
	case sameText(f, value, wanted), f.CodeBox && fieldvalue.Concealed(value, wanted):
		return true
	case f.Kind == script.Code:
		return wanted == "" && strings.TrimSpace(value) == ""
	case f.Kind == script.Rich && fieldvalue.LinesJoined(value, wanted):
		return false
	case f.Kind != script.Rich && fieldvalue.Truncated(value, wanted): // an editor may turn a last emoji into a picture
		return false
	}
	return fieldvalue.Formatted(value, wanted)
}

// confirm compares what a field holds with what it was given.
func (r *run) confirm(f *script.Field, value, wanted string) error {
	r.setValue(f, value)
	if !holds(f, value, wanted) {
		return fault.NotApplied.Errorf("%s was given the text, but now holds %q", f.Description, *r.result.Value)
	}
	if f.Kind != script.Code && !sameText(f, value, wanted) {
		r.note("the field formatted the text: see value")
	}
	return nil
}

// setField is a field that an action has changed.
type setField struct {
	field         *script.Field
	before, after string
}

// expect notes a field to be read again once the page has settled.
func (r *run) expect(f *script.Field, before, after string) {
	r.set = slices.DeleteFunc(r.set, func(s setField) bool { return s.field == f })
	if before != after && f.Kind != script.Code {
		r.set = append(r.set, setField{f, before, after})
	}
}

// recheck catches a page that takes a value, and sets it back when its server or a timer says no,
// or makes another amount of it once typing has paused or the focus has left.
func (r *run) recheck(ctx context.Context) error {
	for _, s := range r.set {
		state, err := s.field.State(ctx, false)
		firstBox := s.field.CodeBox && strings.HasPrefix(s.after, state.Value)
		if err == nil && s.field.Kind == script.Line && !firstBox && state.Value != s.before && fieldvalue.OtherAmount(state.Value, s.after) {
			return fault.NotApplied.Errorf("%s took the value, but the page then made it %q", s.field.Description, echo(s.field, state.Value))
		}
		if err != nil || state.Value != s.before || state.Value == "" && s.field.Echoed(ctx, s.after) {
			continue // one that has left the page, or passed its text on, was not set back
		}
		return r.errSetBack(s.field.Description)
	}
	for _, k := range r.kept {
		if !k.holds(ctx) {
			return r.errSetBack(k.description)
		}
	}
	return nil
}

func (r *run) errSetBack(description string) error {
	sent := ""
	if len(r.result.Requests) > 0 {
		sent = ", after the requests " + strings.Join(r.result.RequestLines, ", ")
	}
	return fault.NotApplied.Errorf("%s took the value, but the page then set it back%s; snapshot may show why", description, sent)
}

// keptChoice is a widget that an action has changed, and that has no value to read.
type keptChoice struct {
	description string
	holds       func(context.Context) bool
}

// expectKept has holds asked, once the page has settled, whether the change is still there.
func (r *run) expectKept(description string, holds func(context.Context) bool) {
	r.kept = append(r.kept, keptChoice{description, holds})
}
