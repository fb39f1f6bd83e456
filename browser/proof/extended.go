package proof

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// This file has the steps that espai adds to the format.

// ExtendedVersion is the version of a spec that uses espai's additions to [Version], so that a runner which lacks them refuses all of it.
const ExtendedVersion = "v0+espai"

// The roles of elements that have none: one that is known by its text, and a hidden file input, by its name attribute.
const (
	textRole = "x-text"
	fileRole = "x-file"
)

// longWait is how many times the patience a wait step, or a slow answer, may take.
const longWait = 6

// Point is x and y, in CSS pixels.
type Point [2]float64

func (p *Point) input() *input.Point {
	if p == nil {
		return nil
	}
	return &input.Point{X: p[0], Y: p[1]}
}

// extends reports a step that plain v0 cannot hold.
func (s *Spec) extends(a Action) bool {
	return !slices.Contains([]string{"click", "submit", "fill", "select", "check", "read", "exec"}, a.Op) || a.Secret != "" || s.takesList(a) ||
		a.Op == "click" && (a.At != nil || a.Times > 0 || a.Modifiers+a.Button != "") || a.Target.Role == textRole || a.Target.Role == fileRole
}

func (s *Spec) takesList(a Action) bool {
	property := s.InputSchema.Properties[soleKey(a.Value)]
	return (a.Op == "select" || a.Op == "upload") && property != nil && property.Type == "array"
}

// checkExtensions finds the mistakes in their use.
func (s *Spec) checkExtensions() *SpecError {
	for i, a := range s.Act {
		path := fmt.Sprintf("act[%d]", i)
		switch {
		case s.Version == Version && s.extends(a):
			return mistake(path, `is more than plain v0 has, so "version" must be %q`, ExtendedVersion)
		case a.Op == "upload" && (soleKey(a.Value) == "" || s.InputSchema.Properties[soleKey(a.Value)].Default != nil):
			return mistake(path+".value", "must be one {{argument}} with no default: the caller chooses the files, and a spec never does")
		case a.Op == "key":
			if _, err := input.ParseChord(a.Value); err != nil {
				return mistake(path+".value", "is no key: %v", err)
			}
		case a.Op == "drag":
			if err := a.dragOptions(snapshot.Ref(1)).Validate(snapshot.Ref(1)); err != nil {
				return mistake(path, "is no drag: %v", err)
			}
		}
	}
	for i, span := range s.SkipIfDone {
		if span.From > span.To || span.To >= len(s.Act) || s.Act[span.From].Target.Role == "" {
			return mistake(fmt.Sprintf("x-skipIfDone[%d]", i), "must be a run of the spec's steps, the first of which has a target")
		}
	}
	return nil
}

func (a Action) dragOptions(goal snapshot.Target) *browser.DragOptions {
	options := &browser.DragOptions{At: a.At.input(), ToAt: a.ToAt.input(), By: a.By.input(), Place: browser.Place(a.Place)}
	if a.To.Role != "" {
		options.To = goal
	}
	for _, p := range a.Path {
		options.Path = append(options.Path, *p.input())
	}
	return options
}

func (a Action) clickOptions() (*browser.ClickOptions, error) {
	modifiers, err := input.ParseModifiers(strings.FieldsFunc(a.Modifiers, func(r rune) bool { return r == '+' }))
	return &browser.ClickOptions{At: a.At.input(), ClickOptions: input.ClickOptions{Modifiers: modifiers, Button: input.Button(a.Button), Clicks: a.Times}}, err
}

// list returns a step's value, or the members of an argument that is a list.
func (r *runner) list(a Action) (values []string) {
	if value := r.args.text(a.Value); !r.spec.takesList(a) || json.Unmarshal([]byte(value), &values) != nil {
		return []string{value}
	}
	return values
}

// performExtended does a step that is none of v0's. ref is zero if it has no target.
func (r *runner) performExtended(ctx context.Context, a Action, ref snapshot.Target) (*browser.Result, error) {
	switch value := r.args.text(a.Value); a.Op {
	case "key":
		return r.tab.Key(ctx, a.Value, &browser.KeyOptions{Target: ref, Times: a.Times})
	case "type":
		if ref.IsZero() {
			return browser.InsertText(ctx, r.tab, ref, value, nil)
		}
		return r.tab.Type(ctx, ref, value, nil)
	case "replace":
		return r.tab.Replace(ctx, ref, r.args.text(a.Old), value, nil)
	case "select_text":
		return r.tab.SelectText(ctx, ref, value, &browser.SelectTextOptions{Occurrence: a.Index})
	case "upload":
		return r.tab.Upload(ctx, ref, r.list(a), nil)
	case "drag":
		return r.drag(ctx, a, ref)
	case "dialog":
		return r.answer(ctx, a)
	case "navigate":
		address := r.address(a.URL)
		if err := r.sites.check(address); err != nil {
			return nil, err
		}
		return r.tab.Navigate(ctx, address)
	case "reload":
		return r.tab.Reload(ctx)
	case "go":
		steps, _ := strconv.Atoi(a.Value) // the shape has checked it
		return r.tab.Go(ctx, steps)
	case "tab":
		return &browser.Result{}, r.switchTo(ctx, *a.Index)
	}
	return r.wait(ctx, a)
}

func (r *runner) drag(ctx context.Context, a Action, from snapshot.Target) (_ *browser.Result, err error) {
	var goal snapshot.Part
	if a.To.Role != "" {
		if goal, err = r.await(ctx, r.args.element(a.To), time.Now().Add(r.Patience), true); err != nil {
			return nil, err
		}
		if len(risksIn(goal.Name)) > 0 {
			if r.evidence.Risk = High; !r.Confirm {
				return nil, fmt.Errorf("a drop on %q is a high risk, so %w", goal.Name, ErrUnconfirmed)
			}
		}
	}
	return r.tab.DragWith(ctx, from, a.dragOptions(snapshot.Ref(goal.Ref)))
}

// answer answers the dialog that the step before has opened, or is about to.
func (r *runner) answer(ctx context.Context, a Action) (*browser.Result, error) {
	if r.dialog == nil {
		waited, err := r.waitFor(ctx, browser.Condition{For: browser.ForDialog}, r.Patience)
		if err != nil {
			return nil, fmt.Errorf("the page opened no dialog: %w", err)
		}
		r.dialog = waited.Dialog
	}
	if r.dialog.Type != a.As {
		return nil, r.unanswered()
	}
	var text *string
	if a.Value != "" {
		text = new(r.args.text(a.Value))
	}
	r.dialog = nil
	return r.tab.AnswerDialog(ctx, *a.Accept, text, nil)
}

// unanswered is the error for an open dialog that the spec has no step for.
func (r *runner) unanswered() error {
	r.final = true
	return unjudgeable(fmt.Sprintf("the page opened a %s dialog, %q, which the spec does not answer: call dialog", r.dialog.Type, r.dialog.Message))
}

// answersNext reports whether the step after this one answers a dialog.
func (s *Spec) answersNext(step int) bool { return step+1 < len(s.Act) && s.Act[step+1].Op == "dialog" }

func (r *runner) waitFor(ctx context.Context, c browser.Condition, limit time.Duration) (*browser.Waited, error) {
	ctx, cancel := context.WithTimeout(ctx, max(limit, time.Second))
	defer cancel()
	return r.tab.Wait(ctx, c)
}

func (r *runner) wait(ctx context.Context, a Action) (*browser.Result, error) {
	value, limit := r.args.text(a.Value), cmp.Or(time.Duration(a.TimeoutMS)*time.Millisecond, longWait*r.Patience)
	var c browser.Condition
	switch a.Until {
	case "text":
		return &browser.Result{}, until(ctx, time.Now().Add(limit), func() error {
			_, err := r.textPresent(ctx, value)
			return err
		})
	case "gone":
		c.Gone = value
	case "sel":
		c.Selector = value
	case "url":
		c.URL = value
	case "network_idle":
		c.NetworkIdle = true
	default:
		c.For, c.URL = browser.Occasion(a.Until), value
	}
	waited, err := r.waitFor(ctx, c, limit)
	if err != nil {
		return nil, err
	}
	return &browser.Result{NewTab: waited.NewTab, Download: waited.Download}, nil
}

// switchTo goes on in the run's own tab, for 0, or in one of those that its steps have opened, in their order.
func (r *runner) switchTo(ctx context.Context, index int) (err error) {
	if index == len(r.tabs) {
		waited, err := r.waitFor(ctx, browser.Condition{For: browser.ForNewTab}, r.Patience)
		if err != nil {
			return fmt.Errorf("the page opened no tab: %w", err)
		}
		r.opened(waited.NewTab)
	}
	if index >= len(r.tabs) {
		return fault.NoMatch.Errorf("there is no tab %d: the steps have opened %d", index, len(r.tabs)-1)
	}
	tab, err := r.tab.Browser().Tab(ctx, r.tabs[index])
	if err != nil {
		return err
	}
	r.tab = tab
	// A new tab is blank at first. If it stays off the site, the check after the step says so.
	_ = until(ctx, time.Now().Add(r.Patience), func() error {
		if _, err := r.location(ctx); err != nil {
			return fault.NoMatch
		}
		return nil
	})
	return nil
}

func (r *runner) opened(tab browser.TabID) {
	if tab != 0 && !slices.Contains(r.tabs, tab) {
		r.tabs = append(r.tabs, tab)
	}
}

// lookWithoutRole finds an element of [textRole] or [fileRole].
func (r *runner) lookWithoutRole(ctx context.Context, e Element) (snapshot.Part, error) {
	target := snapshot.Target{Name: e.Name, Nth: e.Nth}
	if e.Role == fileRole {
		if target.Name, target.Selector = "", "input[type=file]"; e.Name != "" {
			target.Selector += fmt.Sprintf(":is([name=%q],[id=%[1]q])", e.Name)
		}
	}
	part, err := browser.Read(ctx, r.tab, func(ctx context.Context, page *snapshot.Page) (snapshot.Part, error) {
		found, err := page.Resolve(ctx, target)
		if err != nil {
			return snapshot.Part{}, err
		}
		return page.Part(ctx, found.Ref())
	})
	if err == nil {
		err = r.sites.check(part.Origin)
	}
	return part, err
}
