package act

import (
	"context"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// Submit submits the form of the target or, if that is zero, of the focus.
func (t *Tab) Submit(ctx context.Context, target snapshot.Target, options Options) (*Result, error) {
	return t.act(ctx, actionInfo{verb: "submit", focused: true}, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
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
