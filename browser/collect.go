package browser

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/internal/fault"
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
}

// Collect reads rows while it scrolls their list down from where it is, through
// recycled elements and feeds that load as they go. Rows that say the same count once.
func (t *Tab) Collect(ctx context.Context, rows snapshot.Rows, options *CollectOptions) (*Collection, error) {
	opts := cmp.Or(options, &CollectOptions{})
	limit := cmp.Or(opts.Max, 100)
	if rows.Selector == "" && rows.Role == "" {
		return nil, fault.BadRequest.Errorf(`say which elements are rows, by "sel" or by "role"`)
	}
	if limit < 0 || limit > MaxCollected {
		return nil, fault.BadRequest.Errorf("max must be from 1 to %d", MaxCollected)
	}
	c := collector{Collection: Collection{Stopped: "timeout"}, seen: map[string]bool{}}
	result, err := t.act(ctx, deed{verb: "collect"}, snapshot.Ref(opts.Within), &ActionOptions{Timeout: opts.Timeout, NoChanges: true},
		func(ctx context.Context, r *run, e *snapshot.Element, _ int) error {
			ended, err := r.descend(ctx, func() (snapshot.Step, bool, error) {
				read, step, err := e.ReadRows(ctx, rows)
				if err == nil && len(read)+len(c.Items) == 0 {
					err = fault.NoMatch.Errorf("no visible element matches %s", snapshot.Target{Selector: rows.Selector, Role: rows.Role})
				}
				r.sent = len(read) > 0 || r.sent
				c.add(read)
				return step, len(c.Items) >= limit, err
			})
			if len(c.Items) >= limit {
				c.Items, c.Stopped = c.Items[:limit], "max"
			} else if ended {
				c.Stopped = "end"
			}
			return err
		})
	if err == nil && result.Dialog != nil {
		err = result.Dialog.blocks()
	}
	if err != nil {
		return nil, err
	}
	return &c.Collection, nil
}

type collector struct {
	Collection
	seen map[string]bool
}

// add keeps the rows that are new. A row is known by what it says, and also by its
// place, since a clock or a counter in it may change between two reads.
func (c *collector) add(rows []snapshot.Row) {
	for _, row := range rows {
		var fields strings.Builder
		for _, name := range slices.Sorted(maps.Keys(row.Fields)) {
			fields.WriteString(*cmp.Or(row.Fields[name], new("")) + "\x00")
		}
		byText := fmt.Sprint(fields.String(), row.Index, "\x00", row.Text)
		byPlace := fmt.Sprint(fields.String(), row.Ref, "@", row.Offset)
		if !c.seen[byText] && !c.seen[byPlace] {
			c.Items = append(c.Items, row.Fields)
		}
		c.seen[byText], c.seen[byPlace] = true, true
	}
}
