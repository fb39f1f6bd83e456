// Package input sends trusted mouse, wheel, touch, key, text and drag input to a page.
//
// It works on any [cdp.Session] of a tab, at points in CSS pixels from the top
// left of the tab's viewport; the browser routes each event to the right frame.
// It does not look at the page: finding a point and checking the outcome are
// the caller's. A tab in the background loses input unless its focus is emulated.
//
// Whatever a call presses it also releases, even if its context ends half way.
// Only Down leaves something held. A [Mouse] or [Keyboard] serves one call at a time.
//
// Match its errors with errors.Is and browser.ErrBadRequest or browser.ErrNotActionable.
package input

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/protocol"
)

// grace is how long a release may take to leave after its context has ended.
const grace = time.Second

// A stroke is input that must not stop half way: once press is sent, so is release.
type stroke struct {
	press, release []protocol.Command
}

// play pipelines strokes, and starts no new one after ctx has ended.
func play(ctx context.Context, s cdp.Session, strokes ...stroke) error {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()

	var waits []func(any) error
	var err error
	for _, stroke := range strokes {
		if err = context.Cause(ctx); err != nil && len(stroke.press) > 0 {
			break
		}
		for _, c := range stroke.press {
			waits = append(waits, protocol.Start(ctx, s, c.Method, c.Params))
		}
		for _, c := range stroke.release {
			waits = append(waits, protocol.Start(lasting, s, c.Method, c.Params))
		}
	}

	// Everything has left, and a page with a dialog open would never answer.
	defer context.AfterFunc(ctx, cancel)()
	for _, wait := range waits {
		if failure := wait(nil); err == nil {
			err = failure
		}
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// release sends commands even if ctx has ended.
func release(ctx context.Context, s cdp.Session, commands ...protocol.Command) error {
	return play(ctx, s, stroke{release: commands})
}
