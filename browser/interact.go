package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// tapLimit is how long a tap's click may take to follow. A page that handles touches itself gets none.
const tapLimit = 500 * time.Millisecond

// CheckURL returns the error that [Tab.Navigate] would refuse url with, if any.
func CheckURL(url string) error { return checkURL(url) }

// Stop ends the tab's loading, as the browser's own button does. It goes past the
// tab's queue, so a [Tab.Navigate] that still waits for its page fails.
func Stop(ctx context.Context, t *Tab) (*Result, error) {
	r := &run{tab: t, quick: true, navigation: true, pastQueue: true, account: account{deed: deed{verb: "stop"}}}
	return r.perform(ctx, func(ctx context.Context) error {
		if err := t.root.Call(ctx, "Page.stopLoading", nil, nil); err != nil {
			return err
		}
		return t.await(ctx, func() (bool, time.Time) { return t.frame(t.mainFrame).settled() })
	})
}

// Focus gives the target the keyboard's focus, and confirms that it has kept it.
func Focus(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return t.actOn(ctx, deed{verb: "focus"}, target, options, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		return r.giveFocus(ctx, e, attempt)
	})
}

func (r *run) giveFocus(ctx context.Context, e *snapshot.Element, attempt int) error {
	if err := r.readyForFocus(ctx, e, snapshot.Focus, attempt); err != nil {
		return err
	}
	r.sent = true
	return e.SetFocus(ctx, true)
}

// Blur takes the focus from the target or, if that is zero, from whatever has it.
func Blur(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return t.act(ctx, deed{verb: "blur", focused: true}, target, options, func(ctx context.Context, r *run, e *snapshot.Element, _ int) error {
		e, err := e.OrFocused(ctx)
		if err != nil {
			return err
		}
		r.sent = true
		return e.SetFocus(ctx, false)
	})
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

// Tap touches the target with a finger, and confirms that it got the touch.
func Tap(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return t.actOn(ctx, deed{verb: "tap"}, target, options, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		p, scrolled, err := e.Aim(ctx, snapshot.Press, attempt)
		if err != nil {
			return err
		}
		watch, err := e.WatchTap(ctx, scrolled)
		if err != nil {
			return err
		}
		return r.watched(ctx, e, watch, func() error {
			if err := t.mouse.Tap(ctx, input.Point(p)); err != nil {
				return err
			}
			_, err := watch.Await(ctx, tapLimit)
			return err
		})
	})
}

// Submit submits the form that the target is or belongs to or, if that is zero, the
// one that has the focus. It clicks the form's submit button if one shows. A field
// that the form's own rules refuse is an [ErrBadValue], and nothing is sent.
func Submit(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return t.act(ctx, deed{verb: "submit", focused: true}, target, options, func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error {
		e, err := e.OrFocused(ctx)
		if err != nil {
			return err
		}
		form, err := e.Form(ctx)
		if err != nil {
			return err
		}
		submitted := form.WatchSubmit(ctx)
		if form.Button != nil {
			err = r.click(ctx, form.Button, attempt, input.ClickOptions{})
		} else {
			r.sent = true
			err = form.Submit(ctx)
		}
		if err == nil && !submitted() {
			r.note("the button got the click, but the page kept it from submitting the form: see changes and requests")
		}
		return err
	})
}

// DefaultHighlight is how long [Highlight] lasts unless it is told.
const DefaultHighlight = 5 * time.Second

// Highlight brings the target into view and draws a ring round it for a time, for
// the user or a screenshot to see. It returns at once, and leaves the DOM as it is.
func Highlight(ctx context.Context, t *Tab, target snapshot.Target, lasting time.Duration, options *ActionOptions) (*Result, error) {
	opts := *cmp.Or(options, &ActionOptions{})
	opts.NoChanges = true // settling would wait for the ring to go
	return t.actOn(ctx, deed{verb: "highlight"}, target, &opts, func(ctx context.Context, _ *run, e *snapshot.Element, _ int) error {
		if _, _, err := e.Reveal(ctx); err != nil {
			return err
		}
		return e.Highlight(ctx, cmp.Or(lasting, DefaultHighlight))
	})
}
