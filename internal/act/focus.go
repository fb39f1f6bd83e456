package act

import (
	"context"
	"runtime"

	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// Focus gives the target the keyboard's focus, and confirms that it has kept it.
func (t *Tab) Focus(ctx context.Context, target snapshot.Target, options Options) (*Result, error) {
	return t.actOn(ctx, actionInfo{verb: "focus"}, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		return r.giveFocus(ctx, e, attempt)
	})
}

func (r *run) giveFocus(ctx context.Context, e *script.Element, attempt int) error {
	if err := r.readyForFocus(ctx, e, script.Focus, attempt); err != nil {
		return err
	}
	r.sent = true
	return e.SetFocus(ctx, true)
}

// Blur takes the focus from the target or, if that is zero, from whatever has it.
func (t *Tab) Blur(ctx context.Context, target snapshot.Target, options Options) (*Result, error) {
	return t.act(ctx, actionInfo{verb: "blur", focused: true}, target, options, func(ctx context.Context, r *run, e *script.Element, _ int) error {
		e, err := e.OrFocused(ctx)
		if err != nil {
			return err
		}
		r.sent = true
		return e.SetFocus(ctx, false)
	})
}

// readyForFocus checks that a person could use e now.
func (r *run) readyForFocus(ctx context.Context, e *script.Element, purpose script.Purpose, attempt int) error {
	t := r.tab
	p, err := r.aim(ctx, e, purpose, attempt)
	// A frame in another process fires no focus or blur events until it has had some input.
	if err == nil && e.FrameID() != t.conn.State.Status().MainFrame && !t.mouse.Pressed() {
		return t.mouse.Move(ctx, p, 0)
	}
	return err
}

// focus waits until f could be typed into, and puts the caret there.
func (r *run) focus(ctx context.Context, f *script.Field, caret script.Caret, attempt int) (*script.Typing, error) {
	if err := r.readyForFocus(ctx, f.Surface(), script.Keys, attempt); err != nil {
		return nil, err
	}
	r.rememberSecret(ctx, f)
	r.sent = true
	typing, err := f.Focus(ctx, caret)
	switch {
	case err != nil, typing.Placed, f.Entry.Sort == script.Terminal:
	case caret == script.OverAll:
		err = r.keysTo(ctx, f, "ControlOrMeta+a")
	case !mayBeTerminal(f) && runtime.GOOS == "darwin":
		err = r.keysTo(ctx, f, "Meta+ArrowDown")
	case !mayBeTerminal(f):
		err = r.keysTo(ctx, f, "Control+End")
	}
	return typing, err
}

// mayBeTerminal reports whether a key that the caller did not ask for could be a command to a program.
func mayBeTerminal(f *script.Field) bool {
	return f.Kind == script.Code && f.Entry.Sort != script.Editor
}
