package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/model"
)

// The errors with which a run is refused before anything happens.
var (
	// ErrUnconfirmed means a high risk, and no [Options.Confirm].
	ErrUnconfirmed = fault.BadValue.Errorf(`it needs the caller's confirmation: "confirm":true, or --confirm`)
	// ErrExec means a spec that would run a command.
	ErrExec = fault.BadValue.Errorf("espai runs no commands")
	// ErrOffSite means a site other than the target's, and not in [Options.Allow].
	ErrOffSite = fault.RestrictedPage.Errorf(`name it in "allow" if the spec may go there`)
)

const (
	// iterationPause keeps a loop from hammering a site.
	iterationPause = 250 * time.Millisecond
	// defaultBudget is the time of a run that neither its spec nor its caller bounds.
	defaultBudget = 5 * time.Minute
)

// Model is any OpenAI-compatible chat endpoint: BaseURL, APIKey, the model's Name, and a Timeout.
type Model = model.Client

// Getter fetches a URL. It must ask allow about each redirect before it follows it.
// Package httpapi/specs has one that stays away from cloud metadata addresses.
type Getter func(ctx context.Context, url string, allow func(url string) error) (status int, body string, err error)

// Options configure a run. Nil means no arguments and no confirmation.
type Options struct {
	// Args are checked against the spec's InputSchema.
	Args map[string]any
	// Confirm lets a high-risk spec run, once.
	Confirm bool
	// Allow lists the origins that the spec may use besides its target's.
	Allow []string
	// Here starts on the page that the tab shows. Otherwise the tab goes to the target, unless it is there.
	Here bool
	// Patience is how long an element, or the assertions together, may take to appear. The default is 5 seconds.
	Patience time.Duration
	// Get makes the requests of http observations, which are inconclusive without it.
	Get Getter
	// Model grades judgeScore, which is inconclusive without it.
	Model *Model
}

// Run carries a spec out by its shape: a tool as [Invoke] does, and a gate or a proof as [Loop] does.
//
// An error means that the run was refused, and nothing happened. Whatever goes wrong
// after that is in the evidence.
func Run(ctx context.Context, tab *browser.Tab, spec *Spec, options *Options) (*Evidence, error) {
	if spec != nil && len(spec.Observe)+len(spec.Assert) == 0 {
		return Invoke(ctx, tab, spec, options)
	}
	return Loop(ctx, tab, spec, options)
}

// Invoke does a spec's actions once, and neither observes nor asserts.
func Invoke(ctx context.Context, tab *browser.Tab, spec *Spec, options *Options) (*Evidence, error) {
	return execute(ctx, tab, spec, options, func(s *Spec) { s.Observe, s.Assert, s.Loop = nil, nil, s.Loop.once() })
}

// Verify observes and asserts once, and does none of the actions.
func Verify(ctx context.Context, tab *browser.Tab, spec *Spec, options *Options) (*Evidence, error) {
	return execute(ctx, tab, spec, options, func(s *Spec) { s.Act, s.SkipIfDone, s.Loop = nil, nil, s.Loop.once() })
}

// Loop observes, acts and asserts until that passes, or the spec's loop allows no
// more. It never repeats a high risk.
func Loop(ctx context.Context, tab *browser.Tab, spec *Spec, options *Options) (*Evidence, error) {
	return execute(ctx, tab, spec, options, func(*Spec) {})
}

// Check returns the error that [Run] would refuse a spec with. It needs no browser.
func Check(spec *Spec, options *Options) error {
	r, err := newRunner(nil, spec, options)
	if err != nil {
		return err
	}
	return r.admit()
}

func (l *Repeat) once() *Repeat { return &Repeat{Budget: cmp.Or(l, &Repeat{}).Budget} }

// runner is one run.
type runner struct {
	Options
	tab    *browser.Tab
	spec   *Spec
	sites  sites
	args   values
	hidden secrets

	exact   bool            // targets are matched by whole names, and must be the only match
	first   *browser.Tab    // tab is where the steps go on
	tabs    []browser.TabID // the first, and those that the steps have opened
	dialog  *browser.Dialog // that a step has opened
	loaded  bool            // the run has loaded the page, so all that was entered there is its own
	busy    *browser.Result // of the last action, if what it started has not ended
	silence error           // why the last press shows no success
	done    int             // how many steps were done already

	evidence   Evidence
	responses  responses
	pageStatus int         // of the last document that the run loaded
	baseline   map[int]int // the tally from before the step that NewSince names
	unjudged   bool        // something in this iteration could not be judged
	final      bool        // another iteration would be harmful, or could not end otherwise
}

func newRunner(tab *browser.Tab, spec *Spec, options *Options) (*runner, error) {
	r := &runner{Options: *cmp.Or(options, &Options{}), tab: tab, first: tab}
	r.Patience = cmp.Or(r.Patience, browser.DefaultPatience)
	var err error
	if r.spec, err = FromValue(spec); err != nil { // a checked copy
		return nil, err
	}
	if i := slices.IndexFunc(r.spec.Observe, func(o Observation) bool { return o.Kind == "exec" }); i >= 0 {
		return nil, fmt.Errorf("observe[%d] is an exec, and %w; nothing was done", i, ErrExec)
	}
	if i := slices.IndexFunc(r.spec.Act, func(a Action) bool { return a.Op == "exec" }); i >= 0 {
		return nil, fmt.Errorf("act[%d] is an exec, and %w; nothing was done", i, ErrExec)
	}
	r.sites, err = sitesOf(r.spec.Target.URL, r.Allow)
	return r, err
}

// admit checks all that can be checked before anything happens.
func (r *runner) admit() (err error) {
	if r.args, err = r.spec.bind(r.Args, &r.hidden); err != nil {
		return err
	}
	for i, o := range r.spec.Observe {
		if o.Kind == "http" {
			if err := r.sites.check(r.address(o.URL)); err != nil {
				return fmt.Errorf("observe[%d]: %w; nothing was done", i, err)
			}
		}
	}
	r.evidence.Risk = riskWith(r.spec.Act, r.args)
	for i, a := range r.spec.Act {
		if a = r.args.action(a); a.isHigh() && !r.Confirm {
			return fmt.Errorf("act[%d], %s, is a high risk, so %w; nothing was done", i, r.hidden.hide(a.describe()), ErrUnconfirmed)
		}
		if a.Op == "navigate" {
			if err := r.sites.check(r.address(r.spec.Act[i].URL)); err != nil {
				return fmt.Errorf("act[%d]: %w; nothing was done", i, err)
			}
		}
	}
	return nil
}

func execute(ctx context.Context, tab *browser.Tab, spec *Spec, options *Options, narrow func(*Spec)) (*Evidence, error) {
	r, err := newRunner(tab, spec, options)
	if err != nil {
		return nil, err
	}
	// Whether an argument is a password may show only in the steps that are left out.
	_, _ = r.spec.bind(r.Args, &r.hidden)
	narrow(r.spec)
	if err := r.admit(); err != nil {
		return nil, err
	}
	start, loop, e := time.Now(), cmp.Or(r.spec.Loop, &Repeat{}), &r.evidence
	limit := time.Duration(loop.Budget.TimeMS) * time.Millisecond
	if _, bounded := ctx.Deadline(); !bounded {
		limit = cmp.Or(limit, defaultBudget)
	}
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	for r.iterate(ctx); r.mayRepeat(loop); r.iterate(ctx) {
		if e.Usage != nil && loop.Budget.Tokens > 0 && e.Usage.Tokens >= loop.Budget.Tokens {
			e.Errors = append(e.Errors, "the budget of tokens is spent")
			break
		}
		if pause(ctx, iterationPause) != nil {
			e.Errors = append(e.Errors, "the time ran out")
			break
		}
	}
	e.Timings.TotalMS = since(start)
	e.hide(&r.hidden)
	return e, nil
}

func (r *runner) mayRepeat(loop *Repeat) bool {
	e := &r.evidence
	stops := loop.StopOnFailure != nil && *loop.StopOnFailure
	return e.Status == Fail && e.Risk != High && !r.final && !stops && e.Iterations < loop.MaxIterations
}

func (r *runner) iterate(ctx context.Context) {
	e := &r.evidence
	e.Iterations++
	e.Status, e.Observations, e.Actions, e.Assertions, e.Errors = Pass, []Observed{}, []Acted{}, []Asserted{}, []string{}
	r.unjudged, r.responses, r.baseline = false, responses{}, nil
	r.tab, r.busy, r.silence, r.done = r.first, nil, nil, 0
	if len(r.spec.Observe)+len(r.spec.Act)+len(r.spec.Assert) == 0 {
		e.Status, e.Errors = Inconclusive, []string{"the spec has nothing to observe, do or assert here"}
		return
	}
	if err := r.arrive(ctx); err != nil {
		r.fail("target", err)
		return
	}
	timed := func(total *int, phase func(context.Context)) {
		start := time.Now()
		phase(ctx)
		*total += since(start)
	}
	if timed(&e.Timings.ObserveMS, r.observeAll); e.Status == Pass {
		timed(&e.Timings.ActMS, r.actAll)
	}
	if timed(&e.Timings.AssertMS, r.assertAll); e.Status == Pass && r.unjudged {
		e.Status = Inconclusive
	}
	if e.Status != Pass {
		return
	}
	if err := r.doubt(ctx); err != nil {
		e.Status, e.Errors = Inconclusive, append(e.Errors, "the outcome "+err.Error())
	}
}

// unjudgeable is why something can be called neither right nor wrong.
type unjudgeable string

func (u unjudgeable) Error() string { return "cannot be judged: " + string(u) }

// fail notes an error of the run, which is a failure unless it is unjudgeable.
func (r *runner) fail(place string, err error) {
	r.evidence.Errors = append(r.evidence.Errors, place+": "+fault.ForAgents(err).Error())
	r.weigh(err)
}

// weigh lets an outcome count in the verdict, and reports whether it is a failure.
func (r *runner) weigh(err error) (failed bool) {
	if _, ok := errors.AsType[unjudgeable](err); ok || err == nil {
		r.unjudged = r.unjudged || ok
		return false
	}
	r.evidence.Status = Fail
	for _, lasting := range []error{ErrUnconfirmed, ErrOffSite, fault.Paused, fault.BrowserGone, fault.DialogOpen, fault.Leased} {
		r.final = r.final || errors.Is(err, lasting)
	}
	return true
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// until tries again for as long as time may cure the error, and the deadline allows.
func until(ctx context.Context, deadline time.Time, try func() error) error {
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, 250*time.Millisecond) {
		err := try()
		kind := fault.KindOf(err)
		curable := kind == fault.NoMatch || kind == fault.NotActionable || kind == fault.Gone
		if !curable || time.Now().Add(wait).After(deadline) || pause(ctx, wait) != nil {
			return err
		}
	}
}
