package browser

import (
	"context"
	"errors"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

// CloseOptions configure [Tab.Close].
type CloseOptions struct {
	// Force closes the tab without asking its page, whatever is unsaved there.
	Force bool
}

// Close closes the tab. If its page asks before it is left, the error is
// [ErrDialogOpen], and [Tab.AnswerDialog] decides.
func (t *Tab) Close(ctx context.Context, options *CloseOptions) error {
	return t.use(ctx, needsTab, func(ctx context.Context) error {
		force := options != nil && options.Force || get(t, func() bool { return t.crashed })
		if !force {
			listed, err := t.browser.describe(ctx, t.id)
			if err != nil {
				return err
			}
			if force = listed.Discarded; !force {
				err = t.attach(ctx)
			}
			force = force || get(t, func() bool { return t.crashed }) // attaching may have brought the news
			// A page that is closed to debuggers is the browser's own, and has no unsaved work.
			if force = force || errors.Is(err, fault.RestrictedPage); !force && err != nil {
				return err
			}
		}
		if force {
			if err := t.browser.transport.Do(ctx, t.id, transport.Remove); err != nil {
				return err
			}
		} else if get(t, func() bool { return t.dialog == nil }) {
			t.root.post("Page.close", nil)
		}
		var refusal error
		err := t.await(ctx, func() (bool, time.Time) {
			if t.dialog != nil && !force {
				refusal = fault.DialogOpen.Errorf("the tab stays open, since force=1 was not given and %w", t.dialog.blocks())
			}
			return t.closed || refusal != nil, time.Time{}
		})
		return errors.Join(err, refusal)
	})
}
