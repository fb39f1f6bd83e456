package act

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/rowmerge"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

// CollectInput says which rows to read, and where they go.
type CollectInput struct {
	Within  int // a ref
	Query   script.RowQuery
	Rewind  bool            // begin at the start of the list
	Next    snapshot.Target // pressed at the end of each page
	Limit   int
	Timeout time.Duration
	Keep    func(item string) error // gets each row, as a JSON object
}

// Collected is how [Tab.Collect] went.
type Collected struct {
	Count, Pages, Repeats int
	Stopped               string // max, end, timeout or error
	Note                  string
}

// Collect reads rows while it scrolls their list and turns its pages. Once it has a row, a failure is in the result.
func (t *Tab) Collect(ctx context.Context, in CollectInput) (Collected, error) {
	c := collector{CollectInput: in}
	result, err := t.act(ctx, actionInfo{verb: "collect"}, snapshot.Ref(in.Within), Options{Timeout: in.Timeout, NoChanges: true},
		func(ctx context.Context, r *run, e *script.Element, _ int) (err error) {
			c.run, c.deadline = r, r.listDeadline(ctx)
			if c.list, err = e.List(ctx, in.Query); err != nil {
				return err
			}
			return c.readPages(ctx)
		})
	if err == nil {
		err = result.Dialog.Err()
	}
	switch {
	case err == nil:
	case c.got.Count == 0:
		return Collected{}, err
	case errors.Is(err, fault.Timeout), errors.Is(err, context.DeadlineExceeded):
		c.got.Stopped = "timeout"
	default:
		c.got.Stopped, c.got.Note = "error", "these are the rows from before it failed: "+err.Error()
	}
	if c.got.Repeats = c.merged.Repeats; c.list.Note != "" {
		c.got.Note = strings.TrimPrefix(c.got.Note+"; "+c.list.Note, "; ")
	}
	return c.got, nil
}

// collector is one call of [Tab.Collect].
type collector struct {
	*run
	CollectInput
	deadline time.Time
	list     *script.List
	merged   rowmerge.List
	got      Collected
	first    script.Glimpse // of the first page

	nextByName snapshot.Target // stands for a Next that is a ref, once that is gone
}

func (c *collector) readPages(ctx context.Context) (err error) {
	c.got = Collected{Stopped: "timeout", Pages: 1}
	if c.Rewind {
		if err := c.rewind(ctx); err != nil {
			return err
		}
	}
	if !c.Next.IsZero() {
		if err := c.prepareNext(ctx); err != nil {
			return err
		}
	}
	for {
		atEnd := false
		ended, err := c.descend(ctx, c.deadline, func() (script.Step, bool, error) {
			step, err := c.readStep(ctx)
			// A list that has pages is not waited for to grow.
			atEnd = !c.Next.IsZero() && !step.Moved
			return step, atEnd || c.got.Stopped == "max", err
		})
		if err != nil || c.got.Stopped == "max" || !ended && !atEnd {
			return err
		}
		if !c.Next.IsZero() {
			if c.got.Note, err = c.turnPage(ctx); err != nil {
				return err
			}
		}
		if c.Next.IsZero() || c.got.Note != "" {
			c.got.Stopped = "end"
			return nil
		}
		c.got.Pages++
	}
}

func (c *collector) readStep(ctx context.Context) (script.Step, error) {
	read, step, err := c.list.Read(ctx)
	if err == nil && len(read)+c.got.Count == 0 {
		if c.Query.Selector+c.Query.Role == "" {
			return step, fault.NoMatch.Errorf("%s shows no rows", snapshot.Ref(c.Within))
		}
		return step, fault.NoMatch.Errorf("no visible element matches %s", snapshot.Target{Selector: c.Query.Selector, Role: c.Query.Role})
	}
	c.sent = len(read) > 0 || c.sent
	if err == nil {
		err = c.finishStep(ctx, &step, c.deadline)
	}
	for _, item := range c.merged.Add(read, step) {
		if err := c.Keep(item); err != nil {
			return step, err
		}
		if c.got.Count++; c.got.Count == c.Limit {
			c.got.Stopped = "max"
			break
		}
	}
	return step, err
}

func (c *collector) rewind(ctx context.Context) error {
	step, err := c.list.Rewind(ctx)
	if err != nil {
		return err
	}
	return c.finishStep(ctx, &step, c.deadline)
}

// prepareNext notes the first page. A ref would not outlive that, so it is replaced by its name.
func (c *collector) prepareNext(ctx context.Context) (err error) {
	if c.first, err = c.list.Peek(ctx); err != nil {
		return err
	}
	if _, err := c.tab.resolve(ctx, c.Next); errors.Is(err, fault.NoMatch) {
		return nil // there may be only one page
	} else if err != nil {
		return final{fmt.Errorf(`in "next": %w`, err)}
	}
	if c.Next.Ref == 0 {
		return nil
	}
	part, err := c.tab.reader().Part(ctx, c.Next.Ref)
	c.nextByName = snapshot.Target{Name: part.Name, Role: part.Role}
	return err
}

// findNext finds the control that turns the page.
func (c *collector) findNext(ctx context.Context) (*script.Element, error) {
	e, err := c.resolve(ctx, c.Next)
	if c.Next.Ref == 0 || c.nextByName.Name == "" || !errors.Is(err, fault.Gone) {
		return e, err
	}
	if e, err = c.resolve(ctx, c.nextByName); errors.Is(err, fault.Ambiguous) {
		c.nextByName.Nth = new(0) // a pager above the rows, and one below
		return c.resolve(ctx, c.nextByName)
	}
	return e, err
}

// turnPage presses Next, and waits for its rows. If there are none, it says why this was the last page.
func (c *collector) turnPage(ctx context.Context) (last string, _ error) {
	before, err := c.pressNext(ctx)
	switch {
	case errors.Is(err, fault.NoMatch):
		return fmt.Sprintf("page %d is the last: it has no %s", c.got.Pages, c.Next), nil
	case isSwitchedOff(err):
		return fmt.Sprintf("on page %d, %s is disabled", c.got.Pages, c.Next), nil
	case err != nil:
		return "", err
	}
	c.quick = false
	_, err = c.settle(ctx)
	if c.quick = true; err == nil {
		_, err = c.find(ctx, snapshot.Target{}) // which holds the run to its site
	}
	if err != nil {
		return "", err
	}
	if d := c.tab.conn.State.Since(c.start.Tab).Document; d != nil && d.Failure != "" {
		return "", c.failedLoad(d)
	} else if d != nil && d.Status >= 400 {
		return "", fault.NavigationFailed.Errorf("page %d came with status %d", c.got.Pages+1, d.Status)
	}
	var now script.Glimpse
	turned, err := soon(ctx, func() (_ bool, err error) {
		if _, err = c.awaitData(ctx, c.deadline); err == nil {
			now, err = c.list.Peek(ctx)
		}
		return now.Count > 0 && (now.First != before.First || now.Ends != before.Ends || now.Extends(before)), err
	})
	switch {
	case err != nil:
		return "", err
	case !turned:
		return c.whyNoRows()
	case now.Extends(before):
		return "", nil
	}
	c.merged.NewPage()
	if err = c.rewind(ctx); err == nil {
		now, err = c.list.Peek(ctx)
	}
	if now.First == c.first.First && now.Ends == c.first.Ends {
		last = fmt.Sprintf("after page %d came the first again", c.got.Pages)
	}
	return last, err
}

// pressNext returns the rows as they were just before the press.
func (c *collector) pressNext(ctx context.Context) (before script.Glimpse, err error) {
	// A pager is often disabled or hidden for a moment, while its rows load.
	const moment = 400 * time.Millisecond
	timeout, start := c.timeout, time.Now()
	defer func() { c.timeout, c.sent = timeout, true }()
	c.timeout, c.sent = c.tab.shared.Patience, false
	err = c.until(ctx, func(ctx context.Context, attempt int) error {
		e, err := c.findNext(ctx)
		if err == nil {
			_, err = c.aim(ctx, e, script.Press, attempt)
		}
		if err == nil {
			before, err = c.list.Peek(ctx)
		}
		if err == nil {
			c.mark()
			err = c.click(ctx, e, attempt, input.ClickOptions{})
		}
		if c.sent || time.Since(start) > moment && (errors.Is(err, fault.NoMatch) || isSwitchedOff(err)) {
			return final{err}
		}
		return err
	})
	return before, err
}

var switchedOff = regexp.MustCompile(` is (disabled|hidden)$| does not take the pointer, | is outside the viewport `)

// isSwitchedOff reports whether the page has put a control out of use. One that is covered, moving or slow to take
// the pointer says nothing about which page is the last.
func isSwitchedOff(err error) bool {
	obstacle, ok := errors.AsType[*script.Obstacle](err)
	return ok && switchedOff.MatchString(obstacle.Reason)
}

// whyNoRows tells the last page from one that failed to load.
func (c *collector) whyNoRows() (last string, _ error) {
	if !time.Now().Before(c.deadline) {
		return "", fault.Timeout.Errorf("the time ran out")
	}
	for _, q := range c.tab.settler.Started(c.start.Request) {
		if !isSubresource(q) && (q.Pending || q.Error != "" || q.Status >= 400) {
			return "", fault.NotApplied.Errorf("page %d did not load: %s", c.got.Pages+1, c.summarize([]netcap.Request{q})[0])
		}
	}
	return fmt.Sprintf("after page %d, %s brought no new rows", c.got.Pages, c.Next), nil
}
