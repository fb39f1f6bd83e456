package proof

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/espai/espai/internal/fault"
)

const serverSide = unjudgeable("only a runner on a server knows this kind")

func (r *runner) observeAll(ctx context.Context) {
	deadline := time.Now().Add(r.Patience)
	for i, o := range r.spec.Observe {
		start := time.Now()
		detail, err := r.observe(ctx, o, deadline)
		if err != nil {
			detail = err.Error()
		}
		r.evidence.Observations = append(r.evidence.Observations, Observed{o.Kind, err == nil, detail, since(start)})
		if r.weigh(err) {
			r.fail(fmt.Sprintf("observe[%d]", i), err)
		}
	}
}

// lacks makes a check unjudgeable if an argument of it is absent or empty, since an empty text is in any page.
func (r *runner) lacks(templates ...string) error {
	if key := r.args.missing(true, templates...); key != "" {
		return unjudgeable("the argument " + quote(key) + " is absent or empty")
	}
	return nil
}

func (r *runner) observe(ctx context.Context, o Observation, deadline time.Time) (detail string, err error) {
	if err := r.lacks(o.Target.Name, o.URL, o.Expect.BodyIncludes); err != nil {
		return "", err
	}
	target := r.args.element(o.Target)
	switch {
	case o.Kind == "http":
		return r.observeHTTP(ctx, o)
	case o.Kind != "dom":
		return "", serverSide
	case o.As == "" || o.As == "exists":
		_, err := r.await(ctx, target.anyOne(), deadline, false)
		return target.String(), err
	}
	part, err := r.await(ctx, target, deadline, false)
	if err != nil {
		return "", err
	}
	return r.read(ctx, part, o.As, "")
}

func (r *runner) assertAll(ctx context.Context) {
	e := &r.evidence
	deadline := time.Now().Add(r.Patience)
	if len(e.Errors) > 0 {
		deadline = time.Now() // they only tell how things stand
	}
	interrupted := len(e.Errors) > 0 && e.Status != Fail
	for _, a := range r.spec.Assert {
		var detail string
		err := until(ctx, deadline, func() (err error) {
			detail, err = r.assert(ctx, a)
			return err
		})
		if interrupted {
			err = unjudgeable("the actions did not finish")
		} else if fault.KindOf(err) == fault.Timeout {
			err = unjudgeable(err.Error())
		}
		if r.weigh(err); err != nil {
			detail = err.Error()
			if refusal := r.refusal(); refusal != "" && a.Kind == "textPresent" {
				detail += "; " + refusal
			}
		}
		e.Assertions = append(e.Assertions, Asserted{a.Kind, err == nil, detail})
	}
}

// assert returns an error of kind NoMatch if the assertion may yet come to hold.
func (r *runner) assert(ctx context.Context, a Assertion) (detail string, err error) {
	if err := r.lacks(a.Value, a.Pattern, a.Target.Name, a.URL, a.Expected); err != nil {
		return "", err
	}
	switch a.Kind {
	case "textPresent":
		return r.textPresent(ctx, r.args.text(a.Value))
	case "urlMatches":
		return r.urlMatches(ctx, a.Pattern)
	case "elementExists":
		target := r.args.element(a.Target)
		_, err := r.looker(target.anyOne(), time.Now(), false, placeholder.MatchString(a.Target.Name))(ctx)
		return target.String(), err
	case "httpResponse":
		return r.httpResponse(ctx, a)
	case "responseBodyIncludes":
		return r.responseBodyIncludes(ctx, r.args.text(a.Value))
	case "noErrors":
		if errs := r.evidence.Errors; len(errs) > 0 {
			return "", fmt.Errorf("there were errors: %s", strings.Join(errs, "; "))
		}
		return "", nil
	case "judgeScore":
		return r.judge(ctx, a)
	}
	return "", serverSide
}

func (r *runner) textPresent(ctx context.Context, text string) (string, error) {
	if _, err := r.location(ctx); err != nil {
		return "", err
	}
	prose, whole, err := r.sites.prose(ctx, r.tab)
	switch {
	case err != nil:
		return "", err
	case strings.Contains(folded(prose), folded(text)):
		return `the page shows "` + text + `"`, nil
	case !whole:
		return "", unjudgeable("a frame did not answer")
	}
	return "", fault.NoMatch.Errorf(`the page does not show "%s"`, text)
}

// folded is a text without its letter case and spacing.
func folded(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, "\u00ad", "")), " "))
}

func (r *runner) urlMatches(ctx context.Context, template string) (string, error) {
	pattern, err := r.args.pattern(template)
	if err != nil {
		return "", unjudgeable("espai reads patterns as RE2, which has no look-around and no back-references, and takes no very long argument")
	}
	address, err := r.location(ctx)
	if err == nil && !pattern.MatchString(address) {
		err = fault.NoMatch.Errorf("the address %s does not match %s", withoutAccess(address), template)
	}
	return withoutAccess(address), err
}
