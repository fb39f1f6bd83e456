package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/clipboard"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/settle"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/snapshot"
)

// Options are what every action takes.
type Options struct {
	// Timeout is how long to wait for the target, and for a navigation. Zero means the defaults.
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
	dialog         *tabstate.Dialog // the one that cut it short

	marked     bool
	start      settle.Mark
	promptMark int
	site       siteLock // the tab's
	targetSite siteLock // that of the frame in which the present target was first found
	frameID    string   // the target's frame
	baseline   *script.Baseline
	activity   *script.Activity
	guarded    []clipboard.Frame
	set        []setField
	kept       []keptChoice
	result     Result
	account    account
}

func newRun(t *Tab, what actionInfo, options Options) *run {
	return &run{tab: t, timeout: options.Timeout, quick: options.NoChanges, account: account{actionInfo: what}}
}

func (r *run) mark() {
	r.marked, r.start = true, r.tab.settler.Mark()
	r.promptMark = r.tab.conn.Prompts.Mark()
	r.tab.last.Store(new(r.start))
}

// step is the part of an action that is its own: act on e, and verify.
// It sets r.sent once the page may have received input. Until then it may be run again.
type step func(ctx context.Context, r *run, e *script.Element, attempt int) error

// act is the pipeline: resolve, wait, act, verify, settle, report. A zero target is the document.
func (t *Tab) act(ctx context.Context, what actionInfo, target snapshot.Target, options Options, do step) (*Result, error) {
	r := newRun(t, what, options)
	return r.perform(ctx, func(ctx context.Context) error { return r.on(ctx, target, do) })
}

// actOn is act for an action that must have a target.
func (t *Tab) actOn(ctx context.Context, what actionInfo, target snapshot.Target, options Options, do step) (*Result, error) {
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
		ctx, cancel = context.WithTimeout(ctx, r.timeout+settle.Limit+time.Second)
		defer cancel()
	}
	need := session.NeedsPage
	if r.navigation || r.pastQueue {
		need = session.NeedsFrame
	}
	err := t.conn.Retry(ctx, need, r.startOver, func(ctx context.Context) error {
		if !r.pastQueue {
			done, err := t.Queue(ctx)
			if err != nil {
				return err
			}
			defer done()
		}
		defer r.takeOver(ctx)()
		defer t.conn.Network.Feed().BeginAction()()
		defer func() {
			if r.activity != nil {
				r.activity.End(ctx)
			}
		}()
		if !r.marked {
			r.mark()
		}
		err := r.despitePrompts(ctx, work)
		if err == nil {
			r.verified = true
			err = r.report(ctx)
		}
		return r.withChanges(ctx, err)
	})
	return r.notifyObservers(r.conclude(r.rejoin(ctx, err)))
}

// takeOver readies the tab for an action, and keeps what that does from the user until done is called.
func (r *run) takeOver(ctx context.Context) (done func()) {
	t := r.tab
	end, restoreClipboard := t.conn.BeginAction(ctx, !r.navigation), r.useOwnClipboard(ctx)
	t.overrides.AwaitScripts(ctx)
	return func() {
		restoreClipboard()
		end()
		t.overrides.AwaitScripts(ctx)
	}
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
	if stopped := t.conn.State.Since(r.start.Tab).Stopped; r.marked && stopped != nil {
		return nil, stopped
	}
	err = r.reportPrompt(err)
	opened, isDialog := errors.AsType[tabstate.DialogError](err)
	switch {
	case err == nil:
	case r.sent && isDialog:
		r.result.Dialog, r.dialog = opened.Dialog, opened.Dialog
		t.interrupted.Store(r)
	case r.sent && errors.Is(err, session.ErrClosed):
		r.result.Closed = true
	case r.verified && r.navigation && errors.Is(err, session.ErrDetached):
		// The new page keeps the debugger out.
		listed, _ := t.conn.Describe(t.conn.Host.Tasks.Context()) // without it the result only lacks its address
		r.result.URL, r.result.Title = listed.URL, listed.Title
	case r.verified && errors.Is(err, session.ErrDetached):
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
			r.recordTarget(ctx, e)
			err = r.admitSecret(ctx, e)
		}
		if err == nil {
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
func (r *run) resolve(ctx context.Context, target snapshot.Target) (e *script.Element, err error) {
	page := r.tab.page
	looking, cancel := context.WithTimeout(ctx, max(cmp.Or(r.timeout, async.Timeout), shortestLook))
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
	if target.IsZero() {
		if err := e.LayOut(ctx); err != nil {
			return nil, err
		}
	}
	r.baseline, err = page.Baseline(ctx, r.scrolls())
	return e, err
}
