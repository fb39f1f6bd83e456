package act

import (
	"context"
	"errors"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// TypeOptions say what to do before and after typing.
type TypeOptions struct {
	Clear  bool // delete what is there first
	Submit bool // press Enter afterwards
}

// Type types text with real keys, and returns the value that results.
func (t *Tab) Type(ctx context.Context, target snapshot.Target, text string, opts TypeOptions, options Options) (*Result, error) {
	what := actionInfo{verb: "type", input: []string{text}, enter: opts.Submit, field: true}
	return t.actOn(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		f, err := e.Field(ctx)
		if err != nil {
			return err
		}
		if err := checkTypable(f, text); err != nil {
			return err
		}
		typed, err := r.typeInto(ctx, f, text, opts.Clear, attempt)
		if err != nil {
			return r.unlessLeft(err)
		}
		if r.typed = !opts.Submit; opts.Submit {
			return r.submitTyped(ctx, f, typed)
		}
		if typed.altered {
			r.note("the field changed what was typed: see value")
		}
		return nil
	})
}

// submitTyped presses Enter, if the field still has the focus and holds what was meant.
func (r *run) submitTyped(ctx context.Context, f *script.Field, typed typedText) error {
	// In a code editor Enter sends nothing, and closing brackets are expected.
	if typed.altered && f.Kind != script.Code && !holds(f, typed.Value, typed.wanted) {
		return fault.NotApplied.Errorf("%s changed what was typed, and holds %q, so Enter was not pressed; key Enter submits it as it is",
			f.Description, *r.result.Value)
	}
	if typed.FocusOn != "" && !f.CodeBox {
		return fault.NotApplied.Errorf("%s holds the text, but the page then moved the focus to %s, so Enter was not pressed", f.Description, typed.FocusOn)
	}
	r.set = nil // a form may well empty its field
	if err := r.expectKeys(ctx, f, "Enter"); err != nil {
		return err
	}
	return r.press(ctx, nil, "Enter")
}

func checkTypable(f *script.Field, text string) error {
	switch f.Kind {
	case script.Line:
		if strings.ContainsAny(text, "\r\n") {
			return fault.BadValue.Errorf("%s holds one line; leave out the line break, or press Enter with %w. Nothing was typed",
				f.Description, fault.Hint{Go: "TypeOptions.Submit", Agent: `"submit":true`})
		}
		return nil
	case script.Lines, script.Rich, script.Code, script.Combobox:
		return nil
	case script.Picker, script.Slider, script.Select, script.Checkbox, script.Radio, script.File:
	}
	return final{errNoField(f)}
}

// typedText is what came of typing into a field.
type typedText struct {
	script.Typed
	wanted  string // what the field was to hold
	altered bool   // it holds something else
}

// typeInto types text and reads the field back. If the last key sends the page elsewhere, the error is [script.ErrLeft].
func (r *run) typeInto(ctx context.Context, f *script.Field, text string, clearFirst bool, attempt int) (typed typedText, err error) {
	caret := script.AtEnd
	if clearFirst {
		caret = script.OverAll
	}
	typing, err := r.focus(ctx, f, caret, attempt)
	if errors.Is(err, script.ErrLeft) {
		return typed, fault.Gone.Errorf("the page navigated before any key was sent; take a new snapshot")
	} else if err != nil {
		return typed, err
	}
	kept := typing.Before
	if clearFirst && f.Kind != script.Combobox {
		kept = ""
	}
	if kept != typing.Before {
		if err := r.keysTo(ctx, f, "Backspace"); err != nil {
			return typed, err
		}
	}
	if err := r.sendText(ctx, f, typing, text); err != nil {
		return typed, err
	}
	if typed.Typed, err = r.readBack(ctx, f, typing); err != nil {
		return typed, err
	}
	value := typed.Value
	r.setValue(f, value)
	r.expect(f, typing.Before, value)
	// A field of tags empties itself at a separator.
	tagged := value == "" && len(text) > 1 && strings.ContainsAny(text[len(text)-1:], ",;")
	switch typed.wanted = kept + text; {
	case typed.Problem != "":
		return typed, fault.NotApplied.Errorf("typing stopped: %s. %s holds %q", typed.Problem, f.Description, *r.result.Value)
	case sameText(f, value, typed.wanted):
	case f.Kind == script.Combobox && typed.Received, tagged:
	case value == typing.Before && !holds(f, value, typed.wanted), value == kept && text != "":
		return typed, fault.NotApplied.Errorf("the keys were sent, but %s still holds %q", f.Description, *r.result.Value)
	default:
		typed.altered = true
	}
	return typed, nil
}

// InsertText enters text at once with no key events, at the end of the target or at the caret.
func (t *Tab) InsertText(ctx context.Context, target snapshot.Target, text string, options Options) (*Result, error) {
	if text == "" {
		return nil, fault.BadRequest.Errorf("there is no text to insert")
	}
	what := actionInfo{verb: "insert", input: []string{text}, field: true, focused: true}
	return t.act(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		e, err := e.OrFocused(ctx)
		if err != nil {
			return err
		}
		f, err := e.Field(ctx)
		if err == nil {
			err = checkTypable(f, text)
		}
		if err != nil {
			return err
		}
		var typing *script.Typing
		if !target.IsZero() {
			typing, err = r.focus(ctx, f, script.AtEnd, attempt)
		} else if _, _, err = r.aim(ctx, f.Element, script.Keys, attempt); err == nil {
			r.sent = true
			typing, err = f.Focus(ctx, script.AtCaret)
		}
		if err != nil {
			return err
		}
		return r.insert(ctx, f, typing, text)
	})
}

func (r *run) insert(ctx context.Context, f *script.Field, typing *script.Typing, text string) error {
	if err := r.tab.keyboard.Insert(ctx, text); err != nil {
		return err
	}
	typed, err := typing.End(ctx)
	if err != nil {
		return err
	}
	r.typed = true
	if typed.Problem != "" {
		return fault.NotApplied.Errorf("nothing was inserted: %s", typed.Problem)
	}
	r.setValue(f, typed.Value)
	if typed.Value == typing.Before && !sameText(f, typed.Value, text) {
		return fault.NotApplied.Errorf("the text was sent, but %s still holds %q", f.Description, *r.result.Value)
	}
	return nil
}
