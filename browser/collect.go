package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/rowmerge"
	"github.com/espai/espai/snapshot"
)

// MaxCollected is the most rows that one [Tab.Collect] returns.
const MaxCollected = 10_000

// CollectOptions configure [Tab.Collect].
type CollectOptions struct {
	Within  int           // a ref: look only in that element
	Max     int           // the most rows to return; 0 means 100
	Timeout time.Duration // when to stop and return what there is; 0 means a little under [DefaultTimeout]
}

// Collection is the rows that [Tab.Collect] read.
type Collection struct {
	Items []map[string]*string `json:"items"`
	// Stopped is why there are no more: "max", "end" or "timeout".
	Stopped string `json:"stopped"`
	// Repeats counts the rows that were dropped because a new batch began with the last rows of the one before.
	Repeats int `json:"repeats"`
}

// Collect reads rows while it scrolls their list down from where it is, through
// recycled elements and feeds that load as they go. Rows that say the same are all kept,
// but for the overlap of two batches: see [Collection.Repeats].
func (t *Tab) Collect(ctx context.Context, rows snapshot.Rows, options *CollectOptions) (*Collection, error) {
	opts := cmp.Or(options, &CollectOptions{})
	limit := cmp.Or(opts.Max, 100)
	if rows.Selector == "" && rows.Role == "" {
		return nil, fault.BadRequest.Errorf(`say which elements are rows, by "sel" or by "role"`)
	}
	if limit < 0 || limit > MaxCollected {
		return nil, fault.BadRequest.Errorf("max must be from 1 to %d", MaxCollected)
	}
	var list rowmerge.List
	stopped := "timeout"
	result, err := t.act(ctx, deed{verb: "collect"}, snapshot.Ref(opts.Within), &ActionOptions{Timeout: opts.Timeout, NoChanges: true},
		func(ctx context.Context, r *run, e *snapshot.Element, _ int) error {
			ended, err := r.descend(ctx, func() (snapshot.Step, bool, error) {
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
	if err == nil && result.Dialog != nil {
		err = result.Dialog.blocks()
	}
	if err != nil {
		return nil, err
	}
	return &Collection{Items: list.Items, Stopped: stopped, Repeats: list.Repeats}, nil
}
