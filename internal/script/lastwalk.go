package script

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"

	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/secret"
)

// threshold is the size of page, and the time of a walk, below which keeping an outline does not pay for the asking.
type threshold struct {
	elements int
	took     time.Duration
}

var (
	// An action's last walk spares the next action its first.
	actionThreshold = threshold{500, 8 * time.Millisecond}
	// A read gains nothing itself, and may never be followed by an action.
	readThreshold = threshold{3000, 60 * time.Millisecond}
)

// lastWalk lets an action compare a large document with the outline that was last made of it, if nothing has changed since.
type lastWalk struct {
	took atomic.Int64 // a time.Duration; 0 before the first walk
	kept atomic.Pointer[keptWalk]
}

type keptWalk struct {
	version, passes, text string
}

// walk returns what the script's outline writes of the document. For an action's, the page must have been laid out
// a moment ago, as it is by finding a target and by settling: a style that is still pending has not been counted.
func (d *Document) walk(ctx context.Context, options WalkOptions) (text string, err error) {
	keepable, err := d.isKeepable(ctx, options)
	if err != nil {
		return "", err
	}
	options.Formats = options.Ticks || keepable
	if !keepable {
		d.last.kept.Store(nil)
		began := time.Now()
		err = d.CallSurveyed(ctx, &text, "outline", options)
		d.last.took.Store(int64(time.Since(began)))
		return text, err
	}
	kept := d.last.kept.Load()
	if kept == nil || !options.Ticks || options.View != nil {
		kept = &keptWalk{}
	}
	passes, began := d.countPasses(ctx), time.Now()
	err = d.CallSurveyed(ctx, &text, "outlineUnless", kept.version, options)
	if err == nil && text == "" {
		if passes() == kept.passes {
			return kept.text, nil
		}
		began = time.Now()
		err = d.Call(ctx, &text, "outlineUnless", "", options)
	}
	d.last.took.Store(int64(time.Since(began)))
	version, text, _ := strings.Cut(text, "\n")
	if d.last.kept.Store(nil); err == nil && version != "" && passes() != "" {
		d.last.kept.Store(&keptWalk{version, passes(), text})
	}
	return text, err
}

// isKeepable reports whether this walk's outline is worth keeping, and if so has the browser count its passes.
func (d *Document) isKeepable(ctx context.Context, options WalkOptions) (bool, error) {
	least := readThreshold
	if options.Ticks {
		least = actionThreshold
	}
	if took := time.Duration(d.last.took.Load()); took != 0 && took < least.took || options.Keep != 0 || secret.Revealed(ctx) {
		return false, nil
	}
	if d.last.kept.Load() != nil {
		return true, nil
	}
	if worthIt, err := Ask[bool](ctx, d, "isWorthKeeping", least.elements); err != nil || !worthIt {
		return false, err
	}
	return protocol.Do(ctx, d.session, performance.Enable, performance.EnableParams{}) == nil, context.Cause(ctx)
}

// countPasses asks for the browser's counts of style and layout passes, which are "" if it gives none. Only they tell of
// a style that changes without the DOM: by a rule, a hover, a popover, an animation or the window's size.
// The question overtakes earlier commands, but never falls behind a later one.
func (d *Document) countPasses(ctx context.Context) (wait func() string) {
	answer := protocol.Send(ctx, d.session, performance.GetMetrics, cdp.Empty{})
	return sync.OnceValue(func() string {
		reply, err := answer()
		var counts []float64
		for _, metric := range reply.Metrics {
			if metric.Name == "RecalcStyleCount" || metric.Name == "LayoutCount" {
				counts = append(counts, metric.Value)
			}
		}
		if err != nil || len(counts) != 2 {
			return ""
		}
		return fmt.Sprint(counts)
	})
}
