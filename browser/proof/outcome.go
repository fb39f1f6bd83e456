package proof

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/netcap"
)

// This file keeps a run from passing when nothing in it failed, but nothing shows that it worked.

// The values of [Spec.NewSince].
const (
	firstStep = "first"
	lastStep  = "last"
)

// baselineStep returns the step before which the page is tallied, or -1 if the spec asks for no change.
func (r *runner) baselineStep() (step int) {
	step = -1
	for i, a := range r.spec.Act {
		if a.touchesPage() && !r.args.skips(a) && (r.spec.NewSince == lastStep || r.spec.NewSince == firstStep && step < 0) {
			step = i
		}
	}
	return step
}

// tally returns how many times the page shows what each assertion asks for. It is
// nil if the page cannot be read.
func (r *runner) tally(ctx context.Context) map[int]int {
	prose, _, err := r.sites.prose(ctx, r.tab)
	if err != nil {
		return nil
	}
	prose = folded(prose)
	counts := map[int]int{}
	for i, a := range r.spec.Assert {
		switch a.Kind {
		case "textPresent":
			counts[i] = strings.Count(prose, folded(r.args.text(a.Value)))
		case "urlMatches", "elementExists":
			if _, err := r.assert(ctx, a); err == nil {
				counts[i] = 1
			}
		}
	}
	return counts
}

// grew reports whether the page shows more of something that is asserted than it did at the baseline.
func (r *runner) grew(ctx context.Context) bool {
	for i, count := range r.tally(ctx) {
		if r.baseline != nil && count > r.baseline[i] {
			return true
		}
	}
	return false
}

// touchesPage is false for a step that only reads, waits, moves, or finishes the one before it.
func (a Action) touchesPage() bool {
	return !slices.Contains([]string{"read", "wait", "dialog", "tab", "navigate", "reload", "go"}, a.Op)
}

// touchedPage reports whether the iteration has done such a step.
func (r *runner) touchedPage() bool {
	return slices.ContainsFunc(r.evidence.Actions, func(a Acted) bool { return !a.Skipped && (Action{Op: a.Op}).touchesPage() })
}

var complaint = regexp.MustCompile(`(?i)^\+ *(\[\d+\] )?alert\b.*\b(error|fail|invalid|wrong|incorrect|denied|cannot|could not|required)|^[+~].*" .*\binvalid\b[^"]*$`)

// weighEffect notes what an action has left unfinished, and whether a press shows any success, for a spec that asserts none.
func (r *runner) weighEffect(a Action, result *browser.Result) {
	if len(result.Busy) > 0 && len(result.Requests) > 0 {
		r.busy = result
	}
	if a.Op == "wait" {
		r.silence = nil
	}
	if a.Op != "click" && a.Op != "submit" && a.Op != "key" && a.Op != "dialog" {
		return
	}
	shown := len(result.Changes)+len(result.Requests) > 0 || result.URL+result.Selection != "" || result.NewTab != 0 || result.Download != nil || result.Closed
	if r.silence = nil; !shown {
		r.silence = unjudgeable("the last " + a.Op + " changed nothing that can be seen, and no assertion checks the outcome")
	} else if i := slices.IndexFunc(result.Changes, complaint.MatchString); i >= 0 {
		r.silence = unjudgeable("the page then showed " + result.Changes[i] + ", and no assertion checks the outcome")
	}
}

// checksTheAnswer reports whether the spec says itself what the site must answer, which may be an error.
func (s *Spec) checksTheAnswer() bool {
	return slices.ContainsFunc(s.Assert, func(a Assertion) bool { return a.Kind != "urlMatches" && a.Kind != "noErrors" })
}

// doubt returns what speaks against an iteration in which every entry held.
func (r *runner) doubt(ctx context.Context) error {
	actions := r.evidence.Actions
	switch {
	case r.done > 0 && !r.touchedPage():
		return r.doubtDone(ctx)
	case len(actions) > 0 && !slices.ContainsFunc(actions, func(a Acted) bool { return !a.Skipped }):
		return unjudgeable("every step was skipped, since its argument was left out")
	case len(r.spec.Assert) > 0 && r.baselineStep() >= 0 && !r.grew(ctx):
		return unjudgeable("all that is asserted was there before the " + r.spec.NewSince + " step, so it does not show that the step worked: " +
			"use other arguments, load the page again, or assert something else")
	case r.spec.checksTheAnswer():
		return nil
	case r.pageStatus >= http.StatusBadRequest:
		return unjudgeable(fmt.Sprintf("the run ended on a page that answered %d, and no assertion checks the outcome", r.pageStatus))
	}
	if refusal := r.refusal(); refusal != "" {
		return unjudgeable(refusal + ", and no assertion checks the outcome")
	}
	if !slices.ContainsFunc(r.spec.Assert, func(a Assertion) bool { return a.Kind != "noErrors" }) {
		return r.silence
	}
	return nil
}

// refusal tells of the last write that the actions brought about, if the server refused it.
func (r *runner) refusal() string {
	writes := only(r.ownRequests(), func(q netcap.Request) bool { return q.Method != http.MethodGet && q.Method != http.MethodHead })
	if n := len(writes) - 1; len(r.evidence.Actions) > 0 && n >= 0 && writes[n].Status >= http.StatusBadRequest {
		return fmt.Sprintf("the page's last write, to %s, answered %d", withoutAccess(writes[n].URL), writes[n].Status)
	}
	return ""
}
