package browser

import (
	"cmp"
	"context"
	"strings"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// MaxTyped is the most bytes that [Tab.Type] takes. [Tab.Fill] has no such limit.
const MaxTyped = 20_000

// TypeOptions configure [Tab.Type].
type TypeOptions struct {
	ActionOptions
	Clear  bool // delete what is there first
	Submit bool // press Enter afterwards
}

// Validate reports a text that is too long to type.
func (*TypeOptions) Validate(text string) error {
	if len(text) > MaxTyped {
		return fault.TooLarge.Errorf("type takes at most %d bytes, a key at a time; fill takes more", MaxTyped)
	}
	return nil
}

// Type types text with real keys, at the end of what the field holds, and returns
// the value that results. A line break is inserted as text, never sent as Enter.
// If the page moves the focus, typing stops, unless that is to the next box of a code.
func (t *Tab) Type(ctx context.Context, target snapshot.Target, text string, options *TypeOptions) (*Result, error) {
	opts := cmp.Or(options, &TypeOptions{})
	if err := opts.Validate(text); err != nil {
		return nil, err
	}
	what := deed{verb: "type", input: []string{text}, enter: opts.Submit, field: true}
	return t.actOn(ctx, what, target, &opts.ActionOptions, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		f, err := e.Field(ctx)
		if err != nil {
			return err
		}
		if err := checkTypable(f, text); err != nil {
			return err
		}
		if err := r.typeInto(ctx, f, text, opts.Clear, attempt); err != nil {
			return err
		}
		if r.typed = !opts.Submit; opts.Submit {
			r.set = nil // a form may well empty its field
			return r.press(ctx, nil, "Enter")
		}
		return nil
	})
}

func checkTypable(f *snapshot.Field, text string) error {
	switch f.Kind {
	case snapshot.Line:
		if strings.ContainsAny(text, "\r\n") {
			return fault.BadValue.Errorf(`%s holds one line; leave out the line break, or press Enter with "submit":true. Nothing was typed`, f.Description)
		}
		return nil
	case snapshot.Lines, snapshot.Rich, snapshot.Code, snapshot.Combobox:
		return nil
	case snapshot.Picker, snapshot.Slider, snapshot.Select, snapshot.Checkbox, snapshot.Radio, snapshot.File:
	}
	return final{errNoField(f)}
}

func (r *run) typeInto(ctx context.Context, f *snapshot.Field, text string, clearFirst bool, attempt int) error {
	caret := snapshot.AtEnd
	if clearFirst {
		caret = snapshot.OverAll
	}
	typing, err := r.focus(ctx, f, caret, attempt)
	if err != nil {
		return err
	}
	kept := typing.Before
	if clearFirst && f.Kind != snapshot.Combobox {
		if kept = ""; typing.Before != "" {
			err = r.keys(ctx, "Backspace")
		}
	}
	if err = cmp.Or(err, r.sendText(ctx, f, typing, text)); err != nil {
		return err
	}
	value, verdict, err := r.readBack(ctx, f, typing)
	if err != nil {
		return r.unlessLeft(err)
	}
	r.setValue(f, value)
	r.expect(f, typing.Before, value)
	// A field of tags empties itself at a separator.
	tagged := value == "" && len(text) > 1 && strings.ContainsAny(text[len(text)-1:], ",;")
	switch wanted := kept + text; {
	case verdict.Problem != "":
		return fault.NotApplied.Errorf("typing stopped: %s. %s holds %q", verdict.Problem, f.Description, *r.result.Value)
	case sameText(f, value, wanted):
	case f.Kind == snapshot.Combobox && verdict.Received, tagged:
	case value == typing.Before && !sameCharacters(value, wanted), value == kept && text != "":
		return fault.NotApplied.Errorf("the keys were sent, but %s still holds %q", f.Description, *r.result.Value)
	default:
		r.note("the field changed what was typed: see value")
	}
	return nil
}

// InsertText enters text at once with no key events, as an input method does: at
// the end of the target or, if that is zero, at the caret. It returns the value that results.
func InsertText(ctx context.Context, t *Tab, target snapshot.Target, text string, options *ActionOptions) (*Result, error) {
	if text == "" {
		return nil, fault.BadRequest.Errorf("there is no text to insert")
	}
	what := deed{verb: "insert", input: []string{text}, field: true, focused: true}
	return t.act(ctx, what, target, options, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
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
		var typing *snapshot.Typing
		if !target.IsZero() {
			typing, err = r.focus(ctx, f, snapshot.AtEnd, attempt)
		} else if _, _, err = r.aim(ctx, f.Element, snapshot.Keys, attempt); err == nil {
			r.sent = true
			typing, err = f.Focus(ctx, snapshot.AtCaret)
		}
		if err != nil {
			return err
		}
		return r.insert(ctx, f, typing, text)
	})
}

func (r *run) insert(ctx context.Context, f *snapshot.Field, typing *snapshot.Typing, text string) error {
	if err := r.tab.keyboard.Insert(ctx, text); err != nil {
		return err
	}
	value, verdict, err := typing.End(ctx)
	if err != nil {
		return err
	}
	r.typed = true
	if verdict.Problem != "" {
		return fault.NotApplied.Errorf("nothing was inserted: %s", verdict.Problem)
	}
	r.setValue(f, value)
	if value == typing.Before && !sameText(f, value, text) {
		return fault.NotApplied.Errorf("the text was sent, but %s still holds %q", f.Description, *r.result.Value)
	}
	return nil
}

// maxPaced is how many characters are typed a frame at a time, into a field that needs it. Masks are shorter.
const maxPaced = 64

// sendText types at full speed, unless the page works on each key: a mask, a field that is
// written back from a store, or the boxes of a code may need a frame before the next.
func (r *run) sendText(ctx context.Context, f *snapshot.Field, typing *snapshot.Typing, text string) error {
	chars, sent, paced := input.Split(text), 0, f.CodeBox
	send := func(upTo int) error {
		part := chars[sent:min(upTo, len(chars))]
		sent += len(part)
		return r.tab.keyboard.Type(ctx, strings.Join(part, ""))
	}
	// Most masks show themselves by the first character, or at their first separator.
	for _, upTo := range []int{1, 5} {
		if paced || f.Kind != snapshot.Line || upTo >= len(chars) {
			break
		}
		if err := send(upTo); err != nil {
			return err
		}
		paced, _ = typing.Rewritten(ctx) // a page that has left is found out later
	}
	for paced && sent < min(len(chars), maxPaced) {
		if _, err := r.activity.Quiet(ctx, 0); err != nil {
			return err
		}
		if err := send(sent + 1); err != nil {
			return err
		}
	}
	return send(len(chars))
}
