package act

import (
	"context"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/rowmerge"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// Collection is the rows that [Tab.Collect] read.
type Collection struct {
	Items   []map[string]*string
	Stopped string // max, end or timeout
	Repeats int
}

// Collect reads at most limit rows while it scrolls their list.
func (t *Tab) Collect(ctx context.Context, within int, rows snapshot.Rows, limit int, timeout time.Duration) (*Collection, error) {
	var list rowmerge.List
	stopped := "timeout"
	result, err := t.act(ctx, actionInfo{verb: "collect"}, snapshot.Ref(within), Options{Timeout: timeout, NoChanges: true},
		func(ctx context.Context, r *run, e *script.Element, _ int) error {
			ended, err := r.descend(ctx, func() (script.Step, bool, error) {
				read, step, err := e.ReadRows(ctx, rows)
				if err == nil && len(read)+len(list.Items) == 0 {
					err = fault.NoMatch.Errorf("no visible element matches %s", snapshot.Target{Selector: rows.Selector, Role: rows.Role})
				}
				r.sent = len(read) > 0 || r.sent
				list.Add(read, step)
				return step, len(list.Items) >= limit, err
			})
			if len(list.Items) >= limit {
				list.Items, stopped = list.Items[:limit], "max"
			} else if ended {
				stopped = "end"
			}
			return err
		})
	if err == nil {
		err = result.Dialog.Err()
	}
	if err != nil {
		return nil, err
	}
	return &Collection{Items: list.Items, Stopped: stopped, Repeats: list.Repeats}, nil
}
