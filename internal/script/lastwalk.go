package script

import (
	"context"
	"fmt"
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
	readThreshold = threshold{3000, 30 * time.Millisecond}
)

// lastWalk lets an action compare a large document with the outline that was last made of it, if nothing has changed since.
type lastWalk struct {
	took atomic.Int64 // a time.Duration; 0 before the first walk
	kept atomic.Pointer[keptWalk]
}

type keptWalk struct {
	version, text string
	elements      int // the page had more than these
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
	if kept := d.last.kept.Load(); kept != nil && kept.version == version && options.Ticks && options.View == nil {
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
	if d.last.kept.Store(nil); err == nil && version != "" {
		d.last.kept.Store(&keptWalk{version, text, least.elements})
	}
	return text, err
}

// version returns a text that stays the same for as long as the document's outline does, or "" if that cannot be told.
// The script sees the DOM and the fields. Only the browser's own counts tell of a style that changes without them:
// by a rule, a hover, a popover, an animation or the window's size.
func (d *Document) version(ctx context.Context, least threshold) (string, error) {
	// A page that had a version last time is still large, and asking would cost a round trip.
	if kept := d.last.kept.Load(); kept == nil || kept.elements < least.elements {
		if worthIt, err := Ask[bool](ctx, d, "isWorthKeeping", least.elements); err != nil || !worthIt {
			return "", err
		}
	}
	enabled := protocol.Send(ctx, d.session, performance.Enable, performance.EnableParams{})
	var version string
	if err := d.CallSurveyed(ctx, &version, "pageVersion"); err != nil || version == "" {
		return "", err
	}
	// getMetrics overtakes earlier commands, so it is sent once they are answered.
	_, err := enabled()
	var reply performance.GetMetricsResult
	if err == nil {
		reply, err = protocol.Call(ctx, d.session, performance.GetMetrics, cdp.Empty{})
	}
	counts := 0
	for _, metric := range reply.Metrics {
		if metric.Name == "RecalcStyleCount" || metric.Name == "LayoutCount" {
			version, counts = fmt.Sprint(version, " ", metric.Value), counts+1
		}
	}
	if err != nil || counts != 2 {
		return "", context.Cause(ctx) // the walk does without
	}
	return version, nil
}
