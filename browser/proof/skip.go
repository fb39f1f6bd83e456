package proof

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/internal/fault"
)

// Span is a run of steps, counted from 0. Both ends are in it.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// identityWords name a field that says who the user is.
var identityWords = regexp.MustCompile(`(?i)user|login|e-?mail|account`)

// alreadyDone returns the step to go on with: this one or, if it begins a span that is done already, the one after that.
// A span is done if its first element is not there, and the page is as the rest of the spec needs it.
func (r *runner) alreadyDone(ctx context.Context, step int) int {
	i := slices.IndexFunc(r.spec.SkipIfDone, func(s Span) bool { return s.From == step })
	if i < 0 {
		return step
	}
	next, start := r.spec.SkipIfDone[i].To+1, time.Now()
	err := until(ctx, start.Add(r.Patience), func() error {
		_, err := r.look(ctx, r.args.element(r.spec.Act[step].Target).anyOne())
		if fault.KindOf(err) != fault.NoMatch {
			next = step // the step itself deals with any other error
			return nil
		} else if r.isReadyFor(ctx, next, time.Since(start)) {
			return nil
		}
		return err
	})
	if err != nil {
		return step
	}
	return next
}

func (r *runner) isReadyFor(ctx context.Context, step int, waited time.Duration) bool {
	if step == len(r.spec.Act) {
		return len(r.spec.Assert) > 0 && !slices.ContainsFunc(r.spec.Assert, func(a Assertion) bool {
			_, err := r.assert(ctx, a)
			return err != nil
		})
	}
	if target := r.spec.Act[step].Target; target.Role != "" {
		_, err := r.look(ctx, r.args.element(target).anyOne())
		return err == nil
	}
	return waited >= r.Patience/5
}

// doubtDone returns what speaks against a run that found all its steps done.
func (r *runner) doubtDone(ctx context.Context) error {
	prose, _, _ := r.sites.prose(ctx, r.tab) // a page that cannot be read shows nobody
	for _, a := range r.spec.Act {
		if key := soleKey(a.Value); key != "" && identityWords.MatchString(a.Target.Name) && !r.spec.isSecret(key) && !strings.Contains(folded(prose), folded(r.args[key])) {
			return unjudgeable("the steps were done already, but the page does not show that it was with this " + quote(key))
		}
	}
	return nil
}

// insert adds a step, and keeps the spans on theirs.
func (s *Spec) insert(at int, a Action) {
	s.Act = slices.Insert(s.Act, at, a)
	for i := range s.SkipIfDone {
		span := &s.SkipIfDone[i]
		if at < span.From {
			span.From++
		}
		if at <= span.To {
			span.To++
		}
	}
}

// signIn returns the steps with which a recording signs in: its first few, up to the press that sends their one password.
func signIn(steps []recorded) []Span {
	const mostSteps = 8
	passwords := 0
	for i, step := range steps[:min(len(steps), mostSteps)] {
		switch {
		case step.Target.Role == "", len(risksIn(step.Target.Name)) > 0, step.Op == "upload", step.Op == "drag":
			return nil
		case step.sets() && step.field.Type == "password":
			passwords++
		case passwords == 1 && step.presses() && step.field.Role != "checkbox":
			return []Span{{0, i}}
		}
	}
	return nil
}
