package browser

import (
	"context"
	"errors"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const (
	// silenceLimit is how long a page may answer nothing before calls with no deadline of their own stop waiting for it.
	silenceLimit = 10 * time.Second
	// trustSpan is how long a page that has answered is taken to be answering.
	trustSpan = time.Second
)

// probe is a trivial command that tells whether the page's thread is free. No event
// reports an endless loop, or a dialog that was open before the debugger came.
type probe struct{ asked, answered time.Time }

// probePage sends a probe, unless one is on its way or has only just come back. It needs t.mu.
func (t *Tab) probePage() *probe {
	if p := t.probe; p != nil && (p.answered.IsZero() || time.Since(p.answered) < trustSpan) {
		return p
	}
	p := &probe{asked: time.Now()}
	t.probe = p
	wait := t.root.Start(t.browser.life, "Runtime.evaluate", protocol.Params{"expression": "0"})
	t.browser.tasks.Go(func() {
		_ = wait(nil) // a refusal is an answer too
		t.update(func() { p.answered = time.Now() })
	})
	return p
}

// awaitAnswer holds a call back until the page answers, since input that is sent to
// a stuck page would arrive whenever that comes free. A patient call waits until its deadline.
func (t *Tab) awaitAnswer(ctx context.Context, patient bool) error {
	var p *probe
	stuck := false
	err := t.await(ctx, func() (bool, time.Time) {
		// While it fetches a new document, the browser holds back the page's commands.
		if ctx.Err() != nil || t.frame(t.mainFrame).phase == started {
			return true, time.Time{}
		}
		if p == nil || p != t.probe {
			p = t.probePage()
		}
		if answered := !p.answered.IsZero(); answered || patient {
			return answered, time.Time{}
		}
		limit := p.asked.Add(silenceLimit)
		stuck = !time.Now().Before(limit)
		return stuck, limit
	})
	if stuck || errors.Is(err, context.DeadlineExceeded) {
		return t.errStuck("is not answering, so nothing was done")
	}
	return context.Cause(ctx)
}

func (t *Tab) errStuck(what string) error {
	return fault.Timeout.Errorf("tab %d %s. If it is only slow, raise timeout_ms. "+
		"A dialog from before espai attached is dismissed by navigating to the same URL with a #fragment; "+
		"an endless loop ends by navigating to another site, or with DELETE /tabs/%[1]d?force=1", t.id, what)
}
