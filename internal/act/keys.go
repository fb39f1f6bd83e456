package act

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/script"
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

// Key presses a chord so many times, in the target or, if that is zero, where the focus is.
func (t *Tab) Key(ctx context.Context, target snapshot.Target, chord string, times int, options Options) (*Result, error) {
	if _, err := input.ParseChord(chord); err != nil {
		return nil, err
	}
	return t.key(ctx, actionInfo{}, target, chord, times, options)
}

func (t *Tab) key(ctx context.Context, what actionInfo, target snapshot.Target, chord string, times int, options Options) (*Result, error) {
	what.verb, what.input, what.focused = "key", slices.Repeat([]string{chord}, times), true
	return t.act(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		if !target.IsZero() {
			if err := r.readyForFocus(ctx, e, script.Focus, attempt); err != nil {
				return err
			}
		}
		err := r.press(ctx, e, chord)
		for done := 1; err == nil && done < times; done++ {
			// Like a person's, each further key goes where the last one has left the focus.
			if err = r.pressAgain(ctx, e, chord); err != nil {
				return fmt.Errorf("after %d of %d presses: %w", done, times, err)
			}
		}
		r.verified = r.received
		return err
	})
}

// pressAgain repeats a chord once the page has drawn what the last one did, unless that was to leave.
func (r *run) pressAgain(ctx context.Context, first *script.Element, chord string) error {
	if err := first.Doc().Call(ctx, nil, "nextFrame"); err != nil {
		return err
	}
	return r.press(ctx, nil, chord)
}

// press sends one chord to e, or if that is nil to whatever has the focus, and confirms that it arrived.
func (r *run) press(ctx context.Context, e *script.Element, chord string) (err error) {
	if e == nil {
		if e, err = r.tab.page.Document(ctx); err != nil {
			return err
		}
	}
	chord = asMeant(runtime.GOOS, chord, func() *script.Field { return focusedField(ctx, e) })
	watch, err := e.WatchKey(ctx)
	if err != nil {
		return err
	}
	return r.watched(ctx, e, watch, func() error { return r.keys(ctx, chord) })
}

// HoldKey presses a chord and leaves it down, or lets it go.
func (t *Tab) HoldKey(ctx context.Context, target snapshot.Target, keys input.Chord, down bool, options Options) (*Result, error) {
	return t.act(ctx, actionInfo{verb: "hold"}, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		if !target.IsZero() {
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
