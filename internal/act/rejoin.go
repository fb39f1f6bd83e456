package act

import (
	"context"
	"errors"
	"time"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/session"
)

const (
	// rejoinLimit is how long a page may go on loading once the session has begun again, as after DOMContentLoaded.
	rejoinLimit = 3 * time.Second
	rejoinPoll  = 50 * time.Millisecond
)

// rejoin ends an action whose new page has ended the debugger's session as it loaded. The browser's PDF viewer
// does that, in a tab or in a frame. The new session has missed the page's events, so it asks the page.
func (r *run) rejoin(ctx context.Context, failure error) error {
	t := r.tab
	if !r.sent || !errors.Is(failure, session.ErrDetached) {
		return failure
	}
	arrived := t.conn.State.Arrival(r.start.Tab)
	if arrived == nil {
		return failure
	}
	r.verified, r.result.Status = true, arrived.Status
	for deadline := time.Now().Add(rejoinLimit); ; {
		late := time.Now().After(deadline)
		loaded, err := session.Read(ctx, t.conn, session.NeedsPage, func(ctx context.Context) (bool, error) {
			location, err := t.page.Location(ctx)
			if err != nil || location.ReadyState != "complete" && !late {
				return false, err
			}
			if err = r.reportLocation(ctx); err == nil && r.baseline != nil {
				err = r.compare(ctx)
			}
			return true, err
		})
		if kind := fault.KindOf(err); err == nil && loaded {
			return nil
		} else if err != nil && (late || kind != fault.Gone && kind != fault.RestrictedPage) {
			return failure
		}
		if err := async.Sleep(ctx, rejoinPoll); err != nil {
			return failure
		}
	}
}
