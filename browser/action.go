package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/espai/espai/internal/clipboard"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// ActionOptions are what every action takes. Nil means the defaults.
type ActionOptions struct {
	// Timeout is how long to wait for the target to be usable, and for a navigation
	// that the action starts. Zero means [DefaultPatience] and [DefaultTimeout].
	Timeout time.Duration
	// NoChanges skips the settling and the comparison, but none of the checks.
	NoChanges bool
}

// run is one action on its way through the pipeline.
type run struct {
	tab     *Tab
	timeout time.Duration
	quick   bool // no settling, no comparison

	navigation bool // the action is one, and reports the address even if it stays
	pastQueue  bool

	// sent means that the page may have received input, which must not be sent again.
	sent           bool
	verified       bool // the action itself is done, and only its report is left
	received       bool // the last input that was watched reached its target
	typed          bool // a debounce may follow
	expectDownload bool
	expectChooser  bool
	closedPopup    TabID

	marked     bool
	start      marks
	site       siteLock // the tab's
	targetSite siteLock // that of the frame in which the present target was first found
	frameID    string   // the target's frame
	baseline   *snapshot.Baseline
	activity   *snapshot.Activity
	guarded    []clipboard.Frame
	set        []setField
	result     Result
	account    account
}

// marks are the tab's counters as an action begins.
type marks struct {
	request, effect, event int
	address                int            // changes of the tab's address
	begun                  map[string]int // navigations, by frame
}

func newRun(t *Tab, what deed, options *ActionOptions) *run {
	opts := cmp.Or(options, &ActionOptions{})
	return &run{tab: t, timeout: opts.Timeout, quick: opts.NoChanges, account: account{deed: what}}
}

func (r *run) mark() {
	t := r.tab
	r.marked, r.start.request, r.start.begun = true, t.network.Last(), map[string]int{}
	latest, _ := t.browser.events.after(math.MaxInt)
	r.start.event = latest.Next
	t.mu.Lock()
	defer t.mu.Unlock()
	r.start.effect, r.start.address = t.effects.last, t.addresses
	for id, f := range t.frames {
		r.start.begun[id] = f.begun
	}
	t.effects.lastAction = r.start
}

// step is the part of an action that is its own: act on e, and verify.
// It sets r.sent once the page may have received input. Until then it may be run again.
type step func(ctx context.Context, r *run, e *snapshot.Element, attempt int) error

// act is the pipeline: resolve, wait, act, verify, settle, report. A zero target is the document.
func (t *Tab) act(ctx context.Context, what deed, target snapshot.Target, options *ActionOptions, do step) (*Result, error) {
	r := newRun(t, what, options)
	return r.perform(ctx, func(ctx context.Context) error { return r.on(ctx, target, do) })
}

// actOn is act for an action that must have a target.
func (t *Tab) actOn(ctx context.Context, what deed, target snapshot.Target, options *ActionOptions, do step) (*Result, error) {
	if err := target.Validate(); err != nil {
		return nil, err
	}
	return t.act(ctx, what, target, options, do)
}

func (r *run) perform(ctx context.Context, work func(context.Context) error) (*Result, error) {
	t := r.tab
	if r.timeout > 0 {
		// What is found at the last moment is still acted on, and settled.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.timeout+settleLimit+time.Second)
		defer cancel()
	}
	need := needsPage
	if r.navigation || r.pastQueue {
		need = needsFrame
	}
	err := t.useAgain(ctx, need, r.startOver, func(ctx context.Context) error {
		if !r.pastQueue {
			done, err := t.queue(ctx)
			if err != nil {
				return err
			}
			defer done()
		}
		defer r.takeOver(ctx)()
		defer t.network.Prompting()()
		defer func() {
			if r.activity != nil {
				r.activity.End(ctx)
			}
		}()
		if !r.marked {
			r.mark()
		}
		if err := work(ctx); err != nil {
			return err
		}
		r.verified = true
		return r.report(ctx)
	})
	return r.tell(r.conclude(r.unlessStopped(err)))
}

// startOver forgets what the action has seen of the page, unless the page may have seen the action.
func (r *run) startOver() bool {
	if r.sent || r.verified {
		return false
	}
	r.marked, r.activity, r.baseline = false, nil, nil
	return true
}

// conclude turns the interruptions that an action itself causes into its result.
func (r *run) conclude(err error) (*Result, error) {
	t := r.tab
	opened, isDialog := errors.AsType[dialogError](err)
	switch {
	case err == nil:
	case r.sent && isDialog:
		r.result.Dialog = opened.dialog
		t.update(func() { t.interrupted = r })
	case r.sent && errors.Is(err, errClosed):
		r.result.Closed = true
	case r.verified && r.navigation && errors.Is(err, errDetached):
		// The browser's PDF viewer does this.
		listed, _ := t.browser.describe(t.browser.life, t.id) // without it the result only lacks its address
		r.result.URL, r.result.Title = listed.URL, listed.Title
	case r.verified && errors.Is(err, errDetached):
		// A mailto: link does this, and so does a password manager's menu.
		r.note("the browser then ended the debugger's session, so what came of the action is unknown: snapshot shows the page")
	case r.verified && !r.navigation && !errors.Is(err, fault.NavigationFailed) && !errors.Is(err, fault.NotApplied):
		return nil, fmt.Errorf("the action was done, so do not repeat it, but then: %w", err)
	default:
		return nil, err
	}
	return &r.result, nil
}

// on finds the target and runs do on it, again and again until that goes through or patience ends.
func (r *run) on(ctx context.Context, target snapshot.Target, do step) error {
	earlier := r.sent
	defer func() { r.sent = r.sent || earlier }()
	defer r.account.identifying.Wait()
	r.sent, r.targetSite = false, siteLock{}
	err := r.until(ctx, func(ctx context.Context, attempt int) error {
		e, err := r.resolve(ctx, target)
		if _, moved := errors.AsType[final](err); moved {
			return err
		}
		if err == nil {
			r.witness(ctx, e)
			err = do(ctx, r, e, attempt)
		}
		// An element that is redrawn is found again, but a ref never moves to another.
		if r.sent || target.Ref != 0 && errors.Is(err, fault.Gone) {
			return final{err}
		}
		return err
	})
	if err == nil {
		r.account.finishStep()
	}
	if kind := fault.KindOf(err); !r.sent && !earlier && (kind == fault.NotActionable || kind == fault.NoMatch) {
		return fmt.Errorf("%w; nothing was done", err)
	}
	return err
}

// shortestLook is what one search for a target may take, however short the action's timeout.
const shortestLook = 2 * time.Second

// resolve finds the target. The first time that it does, it notes the page as it is.
func (r *run) resolve(ctx context.Context, target snapshot.Target) (e *snapshot.Element, err error) {
	page := r.tab.page
	looking, cancel := context.WithTimeout(ctx, max(cmp.Or(r.timeout, DefaultTimeout), shortestLook))
	defer cancel()
	e, err = r.find(looking, target)
	if err != nil || r.activity != nil && r.frameID == e.FrameID() {
		return e, err
	}
	if r.activity != nil {
		r.activity.End(ctx)
	}
	r.guardFrame(ctx, e.FrameID())
	r.frameID, r.activity = e.FrameID(), e.Track(ctx)
	if r.quick || r.baseline != nil {
		return e, nil
	}
	r.baseline, err = page.Baseline(ctx)
	return e, err
}

// final is an error, or nil, that until must not try to cure.
type final struct{ err error }

func (f final) Error() string { return fmt.Sprint(f.err) }

// until is the one retry loop. It tries again for as long as time may cure the error, and patience lasts.
func (r *run) until(ctx context.Context, try func(ctx context.Context, attempt int) error) error {
	deadline := time.Now().Add(cmp.Or(r.timeout, DefaultPatience))
	for attempt := 0; ; attempt++ {
		err := try(ctx, attempt)
		if f, ok := errors.AsType[final](err); ok {
			return f.err
		}
		switch fault.KindOf(err) {
		case fault.NoMatch, fault.NotActionable, fault.Gone:
		default:
			return err
		}
		pause := min(time.Duration(attempt)*10*time.Millisecond, 100*time.Millisecond)
		if time.Now().Add(pause).After(deadline) || sleep(ctx, pause) != nil {
			if cause := context.Cause(ctx); cause != nil && !errors.Is(cause, context.DeadlineExceeded) {
				return cause
			}
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// reactionLimit is how long a control may take to show a state that it was given.
const reactionLimit = 2 * time.Second

// soon reports whether test comes to hold within reactionLimit.
func soon(ctx context.Context, test func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(reactionLimit); ; {
		if holds, err := test(); holds || err != nil || time.Now().After(deadline) {
			return holds, err
		}
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return false, err
		}
	}
}
