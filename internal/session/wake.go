package session

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
)

const (
	// castSide bounds the frames of the screencast that keeps a tab drawing. They are never
	// looked at, but a view so thin that it scales to nothing gives none, and the tab stalls.
	castSide = 128
	// slowCall is how long a call takes before it is taken to be waiting for the page's frames or timers.
	slowCall = 300 * time.Millisecond
)

// wakefulness is whether a tab in the background behaves as one in front.
type wakefulness struct {
	awake   bool
	holders int  // calls that keep it so
	actedOn bool // since the tab was last released
	sleep   *time.Timer
}

func (w *wakefulness) reset() {
	if w.sleep != nil {
		w.sleep.Stop() // or it would keep a closed tab in memory
	}
	w.awake, w.sleep = false, nil
}

// KeepAwake wakes the tab until some time after done is called. The page is told that it is
// visible and focused, and may mark its messages as read, so a read must not call this.
func (t *Tab) KeepAwake() (done func()) {
	w := &t.wakefulness
	t.mu.Lock()
	defer t.mu.Unlock()
	if w.holders++; !w.awake && t.attached {
		t.wake()
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		switch w.holders--; {
		case w.holders > 0 || !w.awake:
		case w.sleep == nil:
			w.sleep = time.AfterFunc(t.Host.SleepAfter, t.fallAsleep)
		default:
			w.sleep.Reset(t.Host.SleepAfter)
		}
	}
}

// BeginAction wakes the tab, and attributes what it does to espai, until end is called.
// An action that sends no input, as a navigation does, leaves a tab that is on the screen as it is.
func (t *Tab) BeginAction(ctx context.Context, sendsInput bool) (end func()) {
	stopWatching := t.Host.Focus.Watch()
	t.mu.Lock()
	t.wakefulness.actedOn = true
	t.mu.Unlock()
	letSleep := func() {
		if !t.isOnScreen(ctx) { // the user has turned away meanwhile
			t.KeepAwake()()
		}
	}
	if sendsInput || !t.isOnScreen(ctx) {
		letSleep = t.KeepAwake()
	}
	endAction := t.State.BeginAction()
	return func() {
		endAction()
		letSleep()
		stopWatching()
	}
}

// isOnScreen reports whether the tab draws without being woken. Where there is no GPU, the screencast triples the cost of a frame.
func (t *Tab) isOnScreen(ctx context.Context) bool {
	t.mu.Lock()
	awake := t.wakefulness.awake
	t.mu.Unlock()
	if awake {
		return false // it says so wherever it is
	}
	ctx, cancel := context.WithTimeout(ctx, slowCall)
	defer cancel()
	reply, err := protocol.Call(ctx, t.Root, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.visibilityState", Silent: new(true)})
	return err == nil && protocol.String(reply.Result) == "visible"
}

// WakeIfSlow is KeepAwake for a call that may be a mere read, or may wait for a page that stands
// still while it is hidden. It wakes only a tab that espai has acted on, and only once the call is slow.
func (t *Tab) WakeIfSlow() (done func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.wakefulness.actedOn {
		return func() {}
	}
	woken := make(chan func(), 1)
	timer := time.AfterFunc(slowCall, func() { woken <- t.KeepAwake() })
	return func() {
		if !timer.Stop() {
			(<-woken)()
		}
	}
}

// WakeFor wakes the tab as far as a protocol command needs it.
func (t *Tab) WakeFor(method string) (done func()) {
	if strings.HasPrefix(method, "Input.") || method == page.CaptureScreenshot.Method || method == page.StartScreencast.Method {
		return t.KeepAwake()
	}
	return t.WakeIfSlow()
}

// wake needs t.mu. Without both of its commands, a headed browser acknowledges a background tab's input and drops it, and draws no frames.
func (t *Tab) wake() {
	t.wakefulness.awake = true
	Post(t.Root, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.cast(castSide)
}

func (t *Tab) cast(side int64) {
	Post(t.Root, page.StartScreencast, page.StartScreencastParams{
		Format: page.StartScreencastFormatJpeg, Quality: new(int64(0)), MaxWidth: side, MaxHeight: side, EveryNthFrame: 1_000_000,
	})
}

// WidenScreencast raises the bound of the screencast, if there is one, until restore is called.
func (t *Tab) WidenScreencast(side int64) (restore func()) {
	recast := func(side int64) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.wakefulness.awake {
			Post(t.Root, page.StopScreencast, cdp.Empty{})
			t.cast(side)
		}
	}
	recast(side)
	return func() { recast(castSide) }
}

// fallAsleep lets the page see again that it is hidden.
func (t *Tab) fallAsleep() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w := &t.wakefulness; w.awake && w.holders == 0 {
		w.awake = false
		Post(t.Root, page.StopScreencast, cdp.Empty{})
		Post(t.Root, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: false})
	}
}
