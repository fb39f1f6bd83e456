package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

func (r *runner) actAll(ctx context.Context) {
	baselineStep := r.baselineStep()
	for i, a := range r.spec.Act {
		start := time.Now()
		acted := Acted{Op: a.Op, Skipped: r.args.skips(a)}
		var err error
		if !acted.Skipped {
			acted.ReadValue, err = r.act(ctx, a, i == baselineStep)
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
	a.Target = r.args.element(a.Target)
	var part snapshot.Part
	err = until(ctx, time.Now().Add(r.Patience), func() (err error) {
		// A control often gets its real name as it is enabled, so it is judged only then.
		if part, err = r.look(ctx, a.Target); err == nil && a.Op != "read" && (part.Disabled || part.Inert) {
			return fault.NotActionable.Errorf("%s is disabled, read-only or behind a dialog", a.Target)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if a.Op == "read" {
		text, err := r.read(ctx, part, a.As, a.Attr)
		if err != nil {
			return nil, err
		}
		return &text, nil
	}
	if err := r.permit(ctx, a, part); err != nil {
		return nil, err
	}
	if tally { // only now, since the page may have been loading
		r.baseline = r.tally(ctx)
	}
	result, err := r.perform(ctx, a, part)
	switch {
	case err != nil:
		return nil, err
	case result.Dialog != nil:
		r.final = true
		return nil, unjudgeable(fmt.Sprintf("the page opened a %s dialog, %q, which a spec cannot answer: call dialog", result.Dialog.Type, result.Dialog.Message))
	case result.Closed:
		return nil, nil
	}
	r.pageStatus = cmp.Or(result.Status, r.pageStatus)
	_, err = r.location(ctx)
	return nil, err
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
		return r.tab.Select(ctx, ref, []string{value}, nil)
	case a.Op == "check":
		return r.tab.Check(ctx, ref, value == "true", nil)
	case a.Op == "click", part.Role == "button" && !part.Submits:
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
