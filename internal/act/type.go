package act

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/fieldvalue"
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
	what := actionInfo{verb: "type", input: []string{text}, enter: opts.Submit, field: true, prefersField: true}
	return t.actOn(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		f, err := e.TextField(ctx)
		if err != nil {
			return err
		}
		if f.Kind == script.Segments {
			if f, err = f.Segment(ctx, 0); err != nil {
				return err
			}
		}
		if err := checkTypable(f, text); err != nil {
			return err
		}
		if f.Entry.Sort == script.Terminal || mayBeTerminal(f) && !opts.Clear {
			return r.typeCommand(ctx, f, text, opts, attempt)
		}
		typed, err := r.typeInto(ctx, f, text, opts.Clear, attempt)
		if err != nil {
			return r.unlessLeft(err)
		}
		if r.typed = !opts.Submit; opts.Submit {
			return r.submitTyped(ctx, f, typed)
		}
		if typed.altered && holds(f, typed.Value, typed.wanted) {
			r.note("the field formatted the text: see value")
		} else if typed.altered {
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
	if typed.FocusOn != "" && !f.CodeBox && !typed.Spread {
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
	case script.Picker, script.Slider, script.Select, script.Checkbox, script.Radio, script.File, script.Segments, script.Cell:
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
	if clearFirst && f.Kind != script.Combobox || f.Entry.Overwrites {
		kept = ""
	}
	if kept != typing.Before && !f.Entry.Overwrites {
		if err := r.keysTo(ctx, f, "Backspace"); err != nil {
			return typed, err
		}
	}
	if typing.Blanks {
		kept = strings.TrimRight(kept, "dmyDMY_/-.() ")
	}
	// A key that breaks a line makes an editor indent, or is ignored unless it is Enter, which may send a message.
	pasted := false
	if (f.Kind == script.Rich || f.Kind == script.Code) && strings.ContainsAny(text, "\r\n") && strings.TrimSpace(text) != "" {
		pasted, err = r.paste(ctx, f, typing, text)
	}
	if err == nil && !pasted {
		err = r.sendText(ctx, f, typing, text)
	}
	if err == nil {
		typed.Typed, err = r.readBack(ctx, typing)
	}
	if err != nil {
		return typed, err
	}
	typed.wanted = kept + text
	if f.Kind == script.Line && !f.CodeBox && typed.Problem == "" && fieldvalue.Scrambled(typed.Value, typed.wanted) {
		if typed.Typed, err = r.unscramble(ctx, f, typing.Before, typed.wanted, attempt); err != nil {
			return typed, err
		}
	}
	return r.judgeTyped(ctx, f, typing.Before, text, typed)
}

// unscramble types it all again, slowly, into a field whose caret had moved between the keys.
func (r *run) unscramble(ctx context.Context, f *script.Field, before, wanted string, attempt int) (script.Typed, error) {
	_, typed, err := r.write(ctx, f, wanted, byKeys, attempt)
	if err == nil && !holds(f, typed.Value, wanted) {
		err = r.undo(ctx, f, before, typed.Value, attempt)
	}
	return typed, err
}

// judgeTyped decides whether a field has taken the text, and whether it has altered it.
func (r *run) judgeTyped(ctx context.Context, f *script.Field, before, text string, typed typedText) (typedText, error) {
	value := typed.Value
	r.setValue(f, value)
	switch {
	case typed.Problem != "":
		return typed, fault.NotApplied.Errorf("typing stopped: %s. %s holds %q", typed.Problem, f.Description, *r.result.Value)
	case typed.Partial:
		return typed, r.confirmPart(f, before, value, text)
	case sameText(f, value, typed.wanted), f.Kind == script.Combobox && typed.Received:
	case f.Kind == script.Rich && tookShortcut(f, typed):
		r.note("the editor took the first characters for a shortcut: see changes")
		typed.FocusOn = ""
		return typed, nil
	case f.Kind != script.Code && f.Echoed(ctx, text):
		r.noteEcho()
		return typed, nil
	case value == "" && len(text) > 1 && strings.ContainsAny(text[len(text)-1:], ",;"): // it has made a tag, which may not show yet
	case value == before && !holds(f, value, typed.wanted), value+text == typed.wanted && text != "":
		return typed, fault.NotApplied.Errorf("the keys were sent, but %s still holds %q", f.Description, *r.result.Value)
	case f.Kind == script.Rich && fieldvalue.LinesJoined(value, typed.wanted):
		return typed, fault.NotApplied.Errorf("%s did not take the line breaks, and holds %q; key Enter begins a line", f.Description, *r.result.Value)
	default:
		typed.altered = true
	}
	if !f.CodeBox && !typed.Spread {
		r.expect(f, before, value)
	}
	return typed, nil
}

// blockShortcut is what many editors turn into a heading, a list or a quote.
var blockShortcut = regexp.MustCompile(`^(#{1,6}|[-*+>]|\d+[.)]) `)

func tookShortcut(f *script.Field, typed typedText) bool {
	rest := blockShortcut.ReplaceAllString(typed.wanted, "")
	return rest != typed.wanted && sameText(f, typed.Value, rest) && (rest != "" || typed.Spread || typed.Gone)
}

// InsertText enters text at once with no key events, at the end of the target or at the caret.
func (t *Tab) InsertText(ctx context.Context, target snapshot.Target, text string, options Options) (*Result, error) {
	if text == "" {
		return nil, fault.BadRequest.Errorf("there is no text to insert")
	}
	what := actionInfo{verb: "insert", input: []string{text}, field: true, prefersField: true, focused: true}
	return t.act(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		e, err := e.OrFocused(ctx)
		if err != nil {
			return err
		}
		f, err := e.TextField(ctx)
		if err == nil {
			err = checkTypable(f, text)
		}
		if err != nil {
			return err
		}
		var typing *script.Typing
		if !target.IsZero() {
			typing, err = r.focus(ctx, f, script.AtEnd, attempt)
		} else if _, err = r.aim(ctx, f.Surface(), script.Keys, attempt); err == nil {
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
	if f.Entry.Sort == script.Terminal {
		return r.awaitOutput(ctx, f, typing.Before)
	}
	if typed.Partial {
		return r.confirmPart(f, typing.Before, typed.Value, text)
	}
	r.setValue(f, typed.Value)
	if typed.Value == typing.Before && !sameText(f, typed.Value, text) {
		return fault.NotApplied.Errorf("the text was sent, but %s still holds %q", f.Description, *r.result.Value)
	}
	return nil
}
