package browser

import (
	"cmp"
	"context"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// KeyOptions configure [Tab.Key].
type KeyOptions struct {
	ActionOptions
	// Target is focused first. Without one the key goes where the focus is.
	Target snapshot.Target
	// Modifiers are held as well as those that the chord names.
	Modifiers input.Modifiers
	// Times is how often [Tab.Key] presses the chord, up to [MaxKeyTimes]. Zero means once.
	Times int
}

// MaxKeyTimes is the most presses that one [Tab.Key] makes.
const MaxKeyTimes = 500

// Validate reports a number of presses that is out of range.
func (o *KeyOptions) Validate() error {
	if o.Times < 0 || o.Times > MaxKeyTimes {
		return fault.BadRequest.Errorf("times must be from 1 to %d", MaxKeyTimes)
	}
	return nil
}

// Key presses a chord such as "Enter" or "Control+a": see [input.ParseChord].
func (t *Tab) Key(ctx context.Context, chord string, options *KeyOptions) (*Result, error) {
	opts := cmp.Or(options, &KeyOptions{})
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if opts.Modifiers != 0 {
		chord = opts.Modifiers.String() + "+" + chord
	}
	return resultOf(t.actor.Key(ctx, opts.Target, chord, max(opts.Times, 1), opts.common()))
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
	return resultOf(t.actor.HoldKey(ctx, opts.Target, keys, down, opts.common()))
}

// Focus gives the target the keyboard's focus, and confirms that it has kept it.
func Focus(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Focus(ctx, target, options.common()))
}

// Blur takes the focus from the target or, if that is zero, from whatever has it.
func Blur(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Blur(ctx, target, options.common()))
}

// MaxTyped is the most bytes that [Tab.Type] takes. [Tab.Fill] has no such limit.
const MaxTyped = 20_000

// TypeOptions configure [Tab.Type].
type TypeOptions struct {
	ActionOptions
	Clear  bool // delete what is there first
	Submit bool // press Enter afterwards, unless the field has cut or changed the text
}

// Validate reports a text that is too long to type.
func (*TypeOptions) Validate(text string) error {
	if len(text) > MaxTyped {
		return fault.TooLarge.Errorf("type takes at most %d bytes, a key at a time; fill takes more", MaxTyped)
	}
	return nil
}

// Type types text with real keys, at the end of what the field holds, and returns
// the value that results. A line break is inserted as text, and sent as Enter only to a terminal.
// If the page moves the focus, typing stops, unless that is to the next box of a code.
func (t *Tab) Type(ctx context.Context, target snapshot.Target, text string, options *TypeOptions) (*Result, error) {
	opts := cmp.Or(options, &TypeOptions{})
	if err := opts.Validate(text); err != nil {
		return nil, err
	}
	return resultOf(t.actor.Type(ctx, target, text, act.TypeOptions{Clear: opts.Clear, Submit: opts.Submit}, opts.common()))
}

// InsertText enters text at once with no key events, as an input method does: at
// the end of the target or, if that is zero, at the caret. It returns the value that results.
func InsertText(ctx context.Context, t *Tab, target snapshot.Target, text string, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.InsertText(ctx, target, text, options.common()))
}

// SelectTextOptions configure [Tab.SelectText].
type SelectTextOptions struct {
	ActionOptions
	// Occurrence says which of several, from 0. Without it there must be only one.
	Occurrence *int
}

// SelectText selects a phrase in a field, an editor or prose or, if the target is zero, in the page.
func (t *Tab) SelectText(ctx context.Context, target snapshot.Target, phrase string, options *SelectTextOptions) (*Result, error) {
	opts := cmp.Or(options, &SelectTextOptions{})
	if opts.Occurrence != nil && *opts.Occurrence < 0 {
		return nil, fault.BadRequest.Errorf("occurrences count from 0")
	}
	return resultOf(t.actor.SelectText(ctx, target, phrase, *cmp.Or(opts.Occurrence, new(-1)), opts.common()))
}
