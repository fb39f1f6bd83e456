package act

import (
	"context"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/settle"
)

// settle waits for what the action started, and notes what has not ended.
func (r *run) settle(ctx context.Context) (closedPopup transport.TabID, _ error) {
	outcome, err := r.tab.settler.Wait(ctx, settle.Action{
		Start: r.start, Page: trackedPage{r}, Frame: r.frameID, Timeout: r.timeout,
		Quick: r.quick, Typed: r.typed, Download: r.expectDownload,
		Unproven: r.sent && !r.typed && r.result.Value == nil && !r.result.Moved,
	})
	if err != nil {
		return 0, err
	}
	if r.result.Busy = r.summarize(outcome.Pending); outcome.Busy != "" {
		r.result.Busy = append(r.result.Busy, outcome.Busy)
	}
	if len(outcome.Pending) > 0 && r.inputIsDropped(ctx) {
		r.tab.conn.Prompts.InputDropped(true)
	}
	if outcome.Saving {
		r.result.Busy = append(r.result.Busy, "a download: events has its path when it ends")
	}
	ctx, cancel := context.WithTimeout(ctx, settle.Limit)
	defer cancel()
	r.tab.conn.AwaitStepBack(ctx)
	return outcome.ClosedPopup, nil
}

// trackedPage is a run's [settle.Page].
type trackedPage struct{ *run }

func (r trackedPage) Follow(ctx context.Context) error {
	if r.activity != nil && r.activity.Alive() {
		return nil
	}
	document, err := r.tab.page.Document(ctx)
	if err == nil {
		r.activity = document.Track(ctx)
	}
	return err
}

func (r trackedPage) Settle(ctx context.Context, limit, grace time.Duration) (script.Settled, error) {
	return r.activity.Settle(ctx, limit, grace)
}

func (r trackedPage) WaitForMutation(ctx context.Context, limit time.Duration) {
	r.activity.WaitForMutation(ctx, limit)
}
