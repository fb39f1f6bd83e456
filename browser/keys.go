package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// MaxTyped is the most bytes that [Tab.Type] takes. [Tab.Fill] has no such limit.
const MaxTyped = 20_000

const mask = "••••"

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

func errNoField(f *snapshot.Field) error {
	verb := map[snapshot.Kind]string{
		snapshot.Picker: "fill", snapshot.Slider: "fill", snapshot.Select: "select", snapshot.Combobox: "select",
		snapshot.Checkbox: "check", snapshot.Radio: "check", snapshot.File: "upload",
		snapshot.Line: "fill", snapshot.Lines: "fill", snapshot.Rich: "fill", snapshot.Code: "fill",
	}[f.Kind]
	return fault.NotActionable.Errorf("%s is not that kind of control: use %s", f.Description, cmp.Or(verb, "click or key"))
}

// readyForFocus checks that a person could use e now.
func (r *run) readyForFocus(ctx context.Context, e *snapshot.Element, purpose snapshot.Purpose, attempt int) error {
	t := r.tab
	p, _, err := r.aim(ctx, e, purpose, attempt)
	// A frame in another process fires no focus or blur events until it has had some input.
	if err == nil && e.FrameID() != get(t, func() string { return t.mainFrame }) && !t.mouse.Pressed() {
		return t.mouse.Move(ctx, p, 0)
	}
	return err
}

// focus waits until f could be typed into, and puts the caret there.
func (r *run) focus(ctx context.Context, f *snapshot.Field, caret snapshot.Caret, attempt int) (*snapshot.Typing, error) {
	if err := r.readyForFocus(ctx, f.Element, snapshot.Keys, attempt); err != nil {
		return nil, err
	}
	r.sent = true
	typing, err := f.Focus(ctx, caret)
	if err != nil || f.Kind != snapshot.Code {
		return typing, err
	}
	// An editor gives its text only as a selection, which only keys can make.
	if err := r.keys(ctx, "ControlOrMeta+a"); err != nil {
		return nil, err
	}
	state, err := f.State(ctx, true)
	if typing.Before = state.Value; err == nil && caret == snapshot.AtEnd {
		err = r.keys(ctx, "ArrowRight")
	}
	return typing, err
}

// readBack ends typing, and returns all that the field holds.
func (r *run) readBack(ctx context.Context, f *snapshot.Field, typing *snapshot.Typing) (string, snapshot.Verdict, error) {
	if f.Kind != snapshot.Code {
		return typing.End(ctx)
	}
	if err := r.keys(ctx, "ControlOrMeta+a"); err != nil {
		return "", snapshot.Verdict{}, err
	}
	value, verdict, err := typing.End(ctx)
	return value, verdict, cmp.Or(err, r.keys(ctx, "ArrowRight"))
}

// keys presses chords that this package names, with no watch of their own.
func (r *run) keys(ctx context.Context, chords ...string) error {
	for _, text := range chords {
		chord, err := input.ParseChord(text)
		if err == nil {
			err = r.tab.keyboard.Press(ctx, chord)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
	if err = cmp.Or(err, r.sendText(ctx, f, text)); err != nil {
		return err
	}
	value, verdict, err := r.readBack(ctx, f, typing)
	if errors.Is(err, snapshot.ErrLeft) {
		r.note("the page navigated during the typing, so the value could not be read back")
		return nil
	} else if err != nil {
		return err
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

// sendText types at full speed, except into the boxes of a code, where the page
// may need a frame to move the focus on.
func (r *run) sendText(ctx context.Context, f *snapshot.Field, text string) error {
	if !f.CodeBox {
		return r.tab.keyboard.Type(ctx, text)
	}
	for _, char := range text {
		if err := r.tab.keyboard.Type(ctx, string(char)); err != nil {
			return err
		}
		if _, err := r.activity.Quiet(ctx, 0); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) setValue(f *snapshot.Field, value string) {
	const maxEcho = 1000
	if value = budget.Clip(value, maxEcho); f.Secret && value != "" {
		value = mask
	}
	r.result.Value = &value
}

// sameText allows for what the browser itself does to line breaks, and an editor to spacing.
func sameText(f *snapshot.Field, got, wanted string) bool {
	if f.Kind == snapshot.Rich {
		return strings.Join(strings.Fields(got), " ") == strings.Join(strings.Fields(wanted), " ")
	}
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	return breaks.Replace(got) == breaks.Replace(wanted)
}

// sameCharacters allows for a field that formats its value, as those for phone and card numbers do.
func sameCharacters(got, wanted string) bool {
	significant := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	wanted = strings.Map(significant, wanted)
	return wanted != "" && strings.Map(significant, got) == wanted
}

// KeyOptions configure [Tab.Key].
type KeyOptions struct {
	ActionOptions
	// Target is focused first. Without one the key goes where the focus is.
	Target snapshot.Target
	// Modifiers are held as well as those that the chord names.
	Modifiers input.Modifiers
}

// Key presses a chord such as "Enter" or "Control+a": see [input.ParseChord].
func (t *Tab) Key(ctx context.Context, chord string, options *KeyOptions) (*Result, error) {
	opts := cmp.Or(options, &KeyOptions{})
	if opts.Modifiers != 0 {
		chord = opts.Modifiers.String() + "+" + chord
	}
	if _, err := input.ParseChord(chord); err != nil {
		return nil, err
	}
	what := deed{verb: "key", input: []string{chord}, focused: true}
	return t.act(ctx, what, opts.Target, &opts.ActionOptions, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		if !opts.Target.IsZero() {
			if err := r.readyForFocus(ctx, e, snapshot.Focus, attempt); err != nil {
				return err
			}
		}
		err := r.press(ctx, e, chord)
		r.verified = r.received
		return err
	})
}

// press sends one chord to e, or if that is nil to whatever has the focus, and confirms that it arrived.
func (r *run) press(ctx context.Context, e *snapshot.Element, chord string) (err error) {
	if e == nil {
		if e, err = r.tab.page.Document(ctx); err != nil {
			return err
		}
	}
	watch, err := e.WatchKey(ctx)
	if err != nil {
		return err
	}
	return r.watched(ctx, e, watch, func() error { return r.keys(ctx, chord) })
}
