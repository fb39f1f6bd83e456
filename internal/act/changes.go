package act

import (
	"context"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/outline"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/settle"
)

// tooltipLimit is how much longer a hover waits, if the page has set a timer and shown nothing. With the
// wait that any action gives a timer, it covers the slowest common delay of a tooltip, a second.
const tooltipLimit = 700 * time.Millisecond

// scrolls reports whether the action's changes are about what is in view.
func (r *run) scrolls() bool { return r.account.verb == "scroll" }

// compare fills in the result's changes.
func (r *run) compare(ctx context.Context) (err error) {
	list := outline.Changes
	if r.result.Found != nil {
		list = outline.Notices // the rows that it passed on its way are not what it was after
	} else if r.scrolls() {
		list = outline.Scrolled
	}
	r.result.Changes, err = r.tab.page.Changes(ctx, r.baseline, list)
	if err != nil || len(r.result.Changes) > 0 || r.account.verb != "hover" || r.activity == nil {
		return err
	}
	if waiting, _ := r.activity.HasSetTimers(ctx); !waiting { // a page that has left has nothing to add
		return nil
	}
	r.activity.WaitForMutation(ctx, tooltipLimit)
	if _, err = r.activity.Quiet(ctx, settle.Limit/4); err == nil {
		r.result.Changes, err = r.tab.page.Changes(ctx, r.baseline, list)
	}
	return err
}

// withChanges adds what has changed to the error of an action that reached the page, since that often says why it failed.
func (r *run) withChanges(ctx context.Context, failure error) error {
	kind := fault.KindOf(failure)
	if r.baseline == nil || kind != fault.NotApplied && kind != fault.NotActionable {
		return failure
	}
	if r.activity != nil && kind == fault.NotApplied {
		_, _ = r.activity.Quiet(ctx, settle.Limit/4) // the comparison meets the same error
	}
	changes, err := r.tab.page.Changes(ctx, r.baseline, outline.Changes)
	if err != nil || len(changes) == 0 && kind != fault.NotApplied {
		return failure
	}
	return fault.WithChanges(failure, changes)
}

// reportFound gives the row that a scroll was after.
func (r *run) reportFound(ctx context.Context, text string) error {
	o, err := r.tab.page.Outline(ctx, 0, script.WalkOptions{View: new(0), SkipPDFs: true})
	if err == nil {
		r.result.Found = o.FirstRow(text)
	}
	return err
}
