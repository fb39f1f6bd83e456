package browser

import (
	"cmp"
	"context"

	"github.com/espai/espai/input"
	"github.com/espai/espai/snapshot"
)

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

// HoldKey presses a chord and leaves it down or, if down is false, lets it go.
// A modifier that is down applies to all of the tab's later keys, clicks and wheels.
func HoldKey(ctx context.Context, t *Tab, chord string, down bool, options *KeyOptions) (*Result, error) {
	opts := cmp.Or(options, &KeyOptions{})
	keys, err := input.ParseChord(chord)
	if err != nil {
		return nil, err
	}
	keys.Modifiers |= opts.Modifiers
	return t.act(ctx, deed{verb: "hold"}, opts.Target, &opts.ActionOptions, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		if !opts.Target.IsZero() {
			if err := r.giveFocus(ctx, e, attempt); err != nil {
				return err
			}
		}
		defer func() { t.mouse.SetModifiers(t.keyboard.Held()) }()
		if down {
			return r.confirmed(ctx, "keydown", func() error { return t.keyboard.Down(ctx, keys) })
		}
		return r.confirmed(ctx, "keyup", func() error { return t.keyboard.Up(ctx, keys) })
	})
}
