package act

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
)

// search is text that was typed only to narrow a list.
type search struct {
	box          *script.Field
	before, text string
}

// findOption opens the list if need be, and finds an option in it.
func (c *choosing) findOption(ctx context.Context, value, next string, attempt int) (script.Listing, error) {
	found, err := c.openList(ctx, value, next, attempt)
	if err != nil || found.Option != nil {
		return found, err
	}
	// Scrolling comes first, since typing may drop the choice that the widget has.
	box := found.SearchBox
	if found, err = c.scan(ctx, value, next, box == nil); err != nil || found.Option != nil {
		return found, err
	}
	if box != nil && !c.onPath {
		if err := c.typeSearch(ctx, box, value); err != nil {
			return found, err
		}
		results, err := c.awaitResults(ctx, value, next, reactionLimit)
		if err == nil && results.Option == nil {
			results, err = c.scan(ctx, value, next, true)
		}
		if err != nil || results.Option != nil {
			return results, err
		}
		if !found.More {
			return results, c.errNotListed(value, results)
		}
		// The search may go by something else than the label.
		if err := c.undoSearch(ctx); err != nil {
			return found, err
		}
	}
	if found, err = c.awaitResults(ctx, value, next, reactionLimit/4); err == nil && found.Option == nil {
		found, err = c.scan(ctx, value, next, true)
	}
	if err == nil && found.Option == nil {
		err = c.errNotListed(value, found)
	}
	return found, err
}

func (c *choosing) errNotListed(value string, found script.Listing) error {
	name := c.widget.Description
	switch {
	case found.Known == "" && found.Expanded:
		return fault.NotApplied.Errorf("%s says that it is open, but no list was seen; click it and take a snapshot", name)
	case found.Known == "" && c.search != nil:
		return fault.BadValue.Errorf("%q was typed into %s, and no option appeared; type leaves a text there", value, name)
	case found.Known == "":
		return fault.NotApplied.Errorf("%s was pressed, but no list was seen to open; snapshot shows what the press did", name)
	case found.More || found.Loading:
		return fault.NotApplied.Errorf("the time ran out before %s had listed all its options, and %q is not among %s; a longer timeout_ms may find it", name, value, found.Known)
	case found.Branches:
		return fault.BadValue.Errorf("%s shows %s, and not %q: for an option in a closed branch, give its path as a list", name, found.Known, value)
	}
	return fault.BadValue.Errorf("%s has no option %q; it shows %s", name, value, found.Known)
}

// openList returns a first look at the list, once that is open.
func (c *choosing) openList(ctx context.Context, value, next string, attempt int) (found script.Listing, err error) {
	look := func() (bool, error) {
		if _, err = c.activity.Quiet(ctx, reactionLimit/2); err == nil {
			found, err = c.widget.Find(ctx, value, script.OptionQuery{Next: next})
		}
		return found.Rows > 0 || found.Closed || found.SearchBox != nil && !c.onPath, err
	}
	if c.onPath {
		_, err = soon(ctx, look)
		return found, err
	}
	if c.sent {
		// A list that the last choice has closed may still be fading.
		if _, err := c.activity.Quiet(ctx, reactionLimit/2); err != nil {
			return found, err
		}
	}
	state, err := c.widget.State(ctx)
	if err == nil && (state.Open || c.widget.Standing) {
		if found, err = c.widget.Find(ctx, value, script.OptionQuery{Next: next}); found.Rows > 0 || c.widget.Standing {
			return found, err
		}
	}
	if err == nil {
		err = c.pressWidget(ctx, attempt)
	}
	if err == nil {
		_, err = look()
	}
	if err == nil && found.Rows == 0 && found.Closed {
		// It was open from the start, where its rows could not be told from the page.
		if err = c.widget.ForgetList(ctx); err == nil {
			err = c.pressWidget(ctx, attempt)
		}
	}
	if err == nil && found.Rows == 0 {
		_, err = soon(ctx, look)
	}
	return found, err
}

func (c *choosing) pressWidget(ctx context.Context, attempt int) error {
	press := func(ctx context.Context, attempt int) error {
		if err := c.pressPart(ctx, c.widget.Element, attempt); !errors.Is(err, fault.NotApplied) {
			return err
		}
		return nil // a list that opens at the press takes the release
	}
	if c.sent {
		return c.until(ctx, press)
	}
	return press(ctx, attempt) // the pipeline tries again
}

// scan scrolls through the list. With toEnd it goes on for as long as patience lasts, and waits for rows that are fetched.
func (c *choosing) scan(ctx context.Context, value, next string, toEnd bool) (script.Listing, error) {
	query := script.OptionQuery{Scan: true, Loose: true, Next: next}
	ways := []float64{1, -1} // in which the wheel may still bring rows
	for deadline := c.deadline(); ; {
		found, err := c.widget.Find(ctx, value, query)
		found.More = found.More || found.Wheel != nil && len(ways) > 0
		switch {
		case err != nil || found.Option != nil:
			return found, err
		case found.Wheel != nil && len(ways) > 0 && toEnd && time.Now().Before(deadline):
			found.Wheel.Distance *= ways[0]
			if moved, err := c.turnWheel(ctx, found.Wheel, true, deadline); err != nil && !errors.Is(err, fault.NotActionable) {
				return found, err
			} else if !moved {
				ways = ways[1:]
			}
		case found.Fuller != "":
			value, query.Loose, ways = found.Fuller, false, []float64{-1, 1}
		case !toEnd && query.Loose || time.Now().After(deadline):
			return found, nil
		case found.Loading:
			if _, err := c.activity.Quiet(ctx, reactionLimit/4); err != nil {
				return found, err
			}
		case !found.More:
			if waited, err := c.awaitData(ctx, deadline); !waited || err != nil {
				return found, err
			}
		}
	}
}

// awaitResults waits for an option to be listed: for limit, or for longer while the page is fetching.
func (c *choosing) awaitResults(ctx context.Context, value, next string, limit time.Duration) (script.Listing, error) {
	for end, deadline := time.Now().Add(limit), c.deadline(); ; {
		if _, err := c.activity.Quiet(ctx, reactionLimit/4); err != nil {
			return script.Listing{}, err
		}
		found, err := c.widget.Find(ctx, value, script.OptionQuery{Next: next})
		if err != nil || found.Option != nil || time.Now().After(deadline) {
			return found, err
		}
		waited, err := c.awaitData(ctx, deadline)
		if err != nil || !waited && !found.Loading && time.Now().After(end) {
			return found, err
		}
	}
}

func (c *choosing) typeSearch(ctx context.Context, box *script.Element, text string) error {
	f, err := box.Field(ctx)
	if err != nil {
		return err
	}
	before, err := c.overwrite(ctx, f, text)
	if c.search == nil {
		c.search = &search{box: f, before: before}
	}
	c.search.text = text
	if err != nil {
		return err
	}
	return c.widget.Searching(ctx, box)
}

// overwrite types over a box's text without emptying it first, which many widgets take for dropping their choice.
func (c *choosing) overwrite(ctx context.Context, f *script.Field, text string) (before string, err error) {
	c.sent = true
	typing, err := f.Focus(ctx, script.OverAll)
	switch {
	case err != nil:
		return "", err
	case text != "":
		err = c.sendText(ctx, f, typing, text)
	case typing.Before != "":
		err = c.keysTo(ctx, f, "Backspace")
	}
	if err == nil {
		_, err = typing.End(ctx)
	}
	return typing.Before, err
}

// undoSearch puts back the text that the search box had.
func (c *choosing) undoSearch(ctx context.Context) error {
	s := c.search
	if s == nil {
		return nil
	}
	c.search = nil
	_, err := c.overwrite(ctx, s.box, s.before)
	endErr := c.widget.Searching(ctx, nil)
	return cmp.Or(err, endErr)
}

// endSearch follows a choice. A search that the widget has kept beside it would hide the next option.
func (c *choosing) endSearch(ctx context.Context, state script.ChooserState, more bool) error {
	if c.search == nil {
		return nil
	}
	if box, err := c.search.box.State(ctx, false); err == nil && more && state.Open && box.Value == c.search.text {
		c.search.before = ""
		return c.undoSearch(ctx)
	}
	c.search = nil
	return c.widget.Searching(ctx, nil)
}

// closeList closes the list by the first way that works, and returns how the widget then stands.
func (c *choosing) closeList(ctx context.Context, labels []string) (state script.ChooserState, err error) {
	escape := func() error {
		if !state.Escapes {
			return nil
		}
		focused, err := c.widget.Field(ctx)
		if err != nil {
			return err
		}
		return c.keysTo(ctx, focused, "Escape")
	}
	blur := func() error { return c.widget.Blur(ctx) }
	pressAgain := func() error { return c.pressPart(ctx, c.widget.Element, 0) }
	for _, way := range []func() error{nil, escape, blur, pressAgain} {
		if way != nil {
			if err := way(); err != nil && !errors.Is(err, fault.NotActionable) && !errors.Is(err, fault.NotApplied) {
				return state, err
			}
		}
		if state, err = c.awaitClosed(ctx, labels); err != nil || !state.Open {
			break
		}
	}
	return state, err
}

// awaitClosed gives a list that may be closing the time to do so. One key too many would close something else.
func (c *choosing) awaitClosed(ctx context.Context, labels []string) (state script.ChooserState, err error) {
	const delay = 200 * time.Millisecond
	for end := time.Now().Add(delay); ; {
		if state, err = c.widget.State(ctx, labels...); err != nil || !state.Open || time.Now().After(end) {
			return state, err
		}
		if _, err = c.activity.Quiet(ctx, reactionLimit/2); err != nil {
			return state, err
		}
	}
}
