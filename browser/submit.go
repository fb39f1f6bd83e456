package browser

import (
	"context"

	"github.com/espai/espai/input"
	"github.com/espai/espai/snapshot"
)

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
