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

// cheapWalk is the time below which walking again costs less than finding out whether that is needed.
const cheapWalk = 30 * time.Millisecond

// lastWalk lets an action compare a large document with the outline that was last made of it, if nothing has changed since.
type lastWalk struct {
	cheap atomic.Bool
	kept  atomic.Pointer[keptWalk]
}

type keptWalk struct{ version, text string }

// walk returns what the script's outline writes of the document.
func (d *Document) walk(ctx context.Context, options WalkOptions) (text string, err error) {
	version := ""
	if !d.last.cheap.Load() && options.Keep == 0 && !secret.Revealed(ctx) {
		if version, err = d.version(ctx); err != nil {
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
	d.last.cheap.Store(time.Since(began) < cheapWalk)
	if d.last.kept.Store(nil); err == nil && version != "" {
		d.last.kept.Store(&keptWalk{version, text})
	}
	return text, err
}

// version returns a text that stays the same for as long as the document's outline does, or "" if that cannot be told.
// The script sees the DOM and the fields. Only the browser's own counts tell of a style that changes without them:
// by a rule, a hover, a popover, an animation or the window's size.
func (d *Document) version(ctx context.Context) (string, error) {
	if worthIt, err := Ask[bool](ctx, d, "isWorthKeeping"); err != nil || !worthIt {
		return "", err
	}
	enabled := protocol.Send(ctx, d.session, performance.Enable, performance.EnableParams{})
	var version string
	if err := d.CallSurveyed(ctx, &version, "pageVersion"); err != nil {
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
