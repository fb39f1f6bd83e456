package script

import (
	"context"
	"fmt"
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

// walk returns what the script's outline writes of the document.
func (d *Document) walk(ctx context.Context, options WalkOptions) (text string, err error) {
	version, least := "", readThreshold
	if options.Ticks {
		least = actionThreshold
	}
	if took := time.Duration(d.last.took.Load()); (took == 0 || took >= least.took) && options.Keep == 0 && !secret.Revealed(ctx) {
		if version, err = d.version(ctx, least); err != nil {
			return "", err
		}
	}
	passes := func() string { return "" }
	if version != "" {
		passes = d.countPasses(ctx)
	}
	if kept := d.last.kept.Load(); kept != nil && kept.version == version && options.Ticks && options.View == nil && kept.passes == passes() {
		return kept.text, nil
	}
	began := time.Now()
	options.Formats = options.Ticks || version != ""
	if version == "" {
		err = d.CallSurveyed(ctx, &text, "outline", options)
	} else {
		err = d.Call(ctx, &text, "outline", options) // version has surveyed it
	}
	d.last.took.Store(int64(time.Since(began)))
	if d.last.kept.Store(nil); err == nil && passes() != "" {
		d.last.kept.Store(&keptWalk{version, passes(), text})
	}
	return text, err
}

// version returns a text that stays the same for as long as the DOM and the fields do, or "" if that cannot be told.
func (d *Document) version(ctx context.Context, least threshold) (version string, err error) {
	// A page that had a version last time is still large, and asking would cost a round trip.
	if d.last.kept.Load() == nil {
		if worthIt, err := Ask[bool](ctx, d, "isWorthKeeping", least.elements); err != nil || !worthIt {
			return "", err
		}
	}
	enabled := protocol.Send(ctx, d.session, performance.Enable, performance.EnableParams{})
	if err := d.CallSurveyed(ctx, &version, "pageVersion"); err != nil {
		return "", err
	}
	if _, err := enabled(); err != nil {
		return "", context.Cause(ctx) // the walk does without
	}
	return version, nil
}

// countPasses asks for the browser's counts of style and layout passes, which are "" if it gives none. Only they tell of
// a style that changes without the DOM: by a rule, a hover, a popover, an animation or the window's size.
// The question overtakes earlier commands, so those must have been answered.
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
