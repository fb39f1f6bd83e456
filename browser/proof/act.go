package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

func (r *runner) actAll(ctx context.Context) {
	baselineStep, next := r.baselineStep(), 0
	for i, a := range r.spec.Act {
		start := time.Now()
		if i >= next {
			next = r.alreadyDone(ctx, i)
			r.done += next - i
		}
		acted := Acted{Op: a.Op, Skipped: i < next || r.args.skips(a)}
		var err error
		if !acted.Skipped {
			acted.ReadValue, err = r.act(ctx, a, i == baselineStep)
		} else if i == baselineStep {
			baselineStep = max(next, i+1)
		}
		if err == nil && r.dialog != nil && !r.spec.answersNext(i) {
			err = r.unanswered()
		}
		if acted.OK, acted.DurationMS = err == nil, since(start); err != nil {
			acted.Error = fault.ForAgents(err).Error()
		}
		if r.evidence.Actions = append(r.evidence.Actions, acted); err != nil {
			r.fail(fmt.Sprintf("act[%d]", i), err)
			return
		}
	}
}

// act finds the action's element, judges what it found, and acts on that very one.
func (r *runner) act(ctx context.Context, a Action, tally bool) (read *string, err error) {
	if a.Op == "read" {
		return r.readStep(ctx, a)
	}
	var part snapshot.Part
	if a.Target.Role != "" {
		if part, err = r.usable(ctx, a.Target); err != nil {
			return nil, err
		}
		a.Target = r.args.element(a.Target)
		if err := r.permit(ctx, a, part); err != nil {
			return nil, err
		}
	} else if a.Op == "key" || a.Op == "type" {
		if err := r.permitFocus(ctx); err != nil {
			return nil, err
		}
	}
	if tally { // only now, since the page may have been loading
		r.baseline = r.tally(ctx)
	}
	result, err := r.perform(ctx, a, part)
	if err != nil {
		return nil, err
	}
	r.weighEffect(a, result)
	if r.opened(result.NewTab); result.Closed {
		r.tab = r.first
	}
	if r.dialog = result.Dialog; r.dialog != nil || result.Closed {
		return nil, nil
	}
	r.pageStatus = cmp.Or(result.Status, r.pageStatus)
	_, err = r.location(ctx)
	return nil, err
}

// usable waits for an element that can be acted on. A control often gets its real name as it is enabled, so it is judged only then.
func (r *runner) usable(ctx context.Context, template Element) (part snapshot.Part, err error) {
	e, deadline := r.args.element(template), time.Now().Add(r.Patience)
	look := r.looker(e, deadline, true, placeholder.MatchString(template.Name))
	err = until(ctx, deadline, func() (err error) {
		if part, err = look(ctx); err == nil && (part.Disabled || part.Inert) {
			return fault.NotActionable.Errorf("%s is disabled, read-only or behind a dialog", e)
		}
		return err
	})
	return part, err
}

// permitFocus keeps keys and text that have no target out of other sites' frames.
func (r *runner) permitFocus(ctx context.Context) error {
	part, err := browser.Read(ctx, r.tab, func(ctx context.Context, page *snapshot.Page) (snapshot.Part, error) { return page.Focused(ctx) })
	if err != nil || part.Ref == 0 {
		return err
	}
	return r.sites.check(part.Origin)
}

// readStep reads once the page has the answer that the last action asked for.
func (r *runner) readStep(ctx context.Context, a Action) (*string, error) {
	if err := r.awaitAnswer(ctx); err != nil {
		return nil, err
	}
	part, err := r.await(ctx, r.args.element(a.Target), time.Now().Add(r.Patience), false)
	if err != nil {
		return nil, err
	}
	text, err := r.read(ctx, part, a.As, a.Attr)
	if err != nil {
		return nil, err
	}
	r.silence = nil
	return &text, nil
}

// awaitAnswer waits for the requests that outlasted an action, and for those that follow on them.
func (r *runner) awaitAnswer(ctx context.Context) error {
	busy := r.busy
	if r.busy = nil; busy == nil {
		return nil
	}
	log, err := r.tab.Network(ctx)
	if err != nil {
		return err
	}
	const quiet = 250 * time.Millisecond // for the page to show the answer, or ask the next question
	last := time.Now()
	err = until(ctx, last.Add(longWait*r.Patience), func() error {
		if slices.ContainsFunc(log.Pending(), func(q netcap.Request) bool { return q.ID >= busy.Requests[0].ID && !q.Recurring }) {
			last = time.Now()
			return fault.NoMatch
		} else if time.Since(last) < quiet {
			return fault.NoMatch
		}
		return nil
	})
	if err != nil {
		return unjudgeable("the answer to the last action has not come, so there is nothing to read yet")
	}
	return nil
}

// permit checks the risk, and where the action leads, on the element that was found.
func (r *runner) permit(ctx context.Context, a Action, part snapshot.Part) (err error) {
	if part.Secret {
		r.hidden.add(r.args.text(a.Value))
		for _, key := range keysIn(a.Value) {
			r.hidden.add(r.args[key])
		}
	}
	var m markup
	if a.Op == "click" {
		if m, err = r.markupOf(ctx, part); err != nil {
			return err
		}
	}
	if why := a.harmOn(part, m); why != "" {
		if r.evidence.Risk = High; !r.Confirm {
			return fmt.Errorf("the element found for %s %s. That is a high risk, so %w", a.Target, why, ErrUnconfirmed)
		}
	}
	goes := a.Op == "submit" || a.Op == "click" && (part.Submits || part.Role == "link" || part.Form == 0)
	if goes && strings.HasPrefix(part.Leads, "http") {
		if err := r.sites.check(part.Leads); err != nil {
			return fmt.Errorf("%s was left alone, since it leads elsewhere: %w", a.Target, err)
		}
	}
	return nil
}

func (r *runner) perform(ctx context.Context, a Action, part snapshot.Part) (*browser.Result, error) {
	ref, value := snapshot.Ref(part.Ref), r.args.text(a.Value)
	switch {
	case a.Op == "fill" && a.Secret != "":
		return r.tab.FillSecret(ctx, ref, a.Secret, nil)
	case a.Op == "fill":
		return r.tab.Fill(ctx, ref, value, nil)
	case a.Op == "select":
		return r.tab.Select(ctx, ref, r.list(a), nil)
	case a.Op == "check":
		return r.tab.Check(ctx, ref, value == "true", nil)
	case a.Op == "click":
		options, err := a.clickOptions()
		if err != nil {
			return nil, err
		}
		return r.tab.Click(ctx, ref, options)
	case a.Op != "submit":
		return r.performExtended(ctx, a, ref)
	case part.Role == "button" && !part.Submits:
		return r.tab.Click(ctx, ref, nil)
	case part.Form == 0 && part.Kind != "":
		return r.tab.Key(ctx, "Enter", &browser.KeyOptions{Target: ref})
	}
	return browser.Submit(ctx, r.tab, ref, nil)
}

func (r *runner) read(ctx context.Context, part snapshot.Part, as, attr string) (string, error) {
	if as == "" || as == "text" {
		text, err := r.tab.Text(ctx, &snapshot.ReadOptions{Within: part.Ref, Max: -1})
		return strings.TrimSpace(text), err
	}
	details, err := r.inspect(ctx, part.Ref)
	if err != nil {
		return "", err
	}
	if as == "value" {
		if details.Value == nil {
			return "", errors.New(`it holds no value; read it as "text"`)
		}
		return *details.Value, nil
	}
	for name, value := range details.Attributes {
		if strings.EqualFold(name, attr) {
			return value, nil
		}
	}
	return "", fmt.Errorf("it has no attribute %s", quote(attr))
}
