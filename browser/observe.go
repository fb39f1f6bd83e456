package browser

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/snapshot"
)

// maxStepText bounds the page's text in a [Step].
const maxStepText = 256 << 10

// Action is an action that has ended, as an observer is told of it.
type Action struct {
	Tab TabID
	// Verb is such as "click", "fill" or "navigate".
	Verb string
	// Role and Name are those of its element or, for a form, of the last field. They are empty if it had none.
	Role, Name string
	// Result is nil if Err is not. Both may quote what was typed, though no password.
	Result *Result
	Err    error
	// Steps are those that went through, if the observer asked for them.
	Steps []Step
}

// Step is what an action did to one element: enough to do it again.
type Step struct {
	Element snapshot.Part
	// Input is what was given, even if it is a password: a text, a chord, the options to
	// select, "true" or "false", or for a click that is not a plain one its modifiers, button and count.
	Input []string
	// Enter means that Enter was pressed afterwards.
	Enter bool
	// The page as it was before: its controls, a list that has all of the element's role, and its prose.
	Controls, Peers *snapshot.Parts
	Text            string
}

// ObserveOptions configure [Browser.Observe]. Nil means every tab, and no steps.
type ObserveOptions struct {
	// Tab is the only one to observe.
	Tab TabID
	// Steps fills in [Action.Steps], which costs two or three more reads of the page for each.
	Steps bool
}

// Observe calls see as each action ends, before its caller has the result, until stop
// is called. see must be quick, and safe for concurrent use. While nobody observes,
// actions do no work for it.
func (b *Browser) Observe(see func(Action), options *ObserveOptions) (stop func()) {
	o := &observer{*cmp.Or(options, &ObserveOptions{}), see}
	b.observers.change(func(list []*observer) []*observer { return append(list, o) })
	return func() {
		b.observers.change(func(list []*observer) []*observer {
			return slices.DeleteFunc(list, func(other *observer) bool { return other == o })
		})
	}
}

// Observe is [Browser.Observe] for one tab, with the steps.
func Observe(t *Tab, see func(Action)) (stop func()) {
	return t.browser.Observe(see, &ObserveOptions{Tab: t.id, Steps: true})
}

type observer struct {
	ObserveOptions
	see func(Action)
}

// observers is a list that is read without a lock.
type observers struct {
	mu   sync.Mutex
	list atomic.Pointer[[]*observer]
}

func (o *observers) change(edit func([]*observer) []*observer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.list.Store(new(edit(slices.Clone(*cmp.Or(o.list.Load(), new([]*observer))))))
}

func (o *observers) of(tab TabID) (found []*observer) {
	if list := o.list.Load(); list != nil {
		for _, one := range *list {
			if one.Tab == 0 || one.Tab == tab {
				found = append(found, one)
			}
		}
	}
	return found
}

// deed is what an action is, for observers.
type deed struct {
	verb    string
	input   []string
	enter   bool
	field   bool // it works on the field that its target stands for
	focused bool // without a target it works on what has the focus
}

// account is what observers will be told of a run.
type account struct {
	deed
	current *Step // the one under way
	steps   []Step

	identifying sync.WaitGroup
}

// witness describes e before anything is done to it. What cannot be read is left out, and fails no action.
func (r *run) witness(ctx context.Context, e *snapshot.Element) {
	t := r.tab
	watching := t.browser.observers.of(t.id)
	if len(watching) == 0 {
		return
	}
	if r.account.focused {
		focused, _ := e.OrFocused(ctx)
		e = cmp.Or(focused, e)
	}
	step := &Step{Input: r.account.input, Enter: r.account.enter}
	r.account.current = step
	identify := func() { step.Element, _ = e.Part(ctx) }
	if !slices.ContainsFunc(watching, func(o *observer) bool { return o.Steps }) {
		r.account.identifying.Go(identify) // a name alone is not worth holding the action up for
		return
	}
	if r.account.field && e.Ref() != 0 {
		if f, err := e.Field(ctx); err == nil {
			e = f.Element
		}
	}
	if identify(); step.Element.Ref != 0 {
		step.Controls, _ = t.page.Parts(ctx, "")
		if step.Peers = step.Controls; !step.Element.Control && step.Element.Role != "" || step.Element.InRow {
			step.Peers, _ = t.page.Parts(ctx, step.Element.Role)
		}
		text, _, _ := t.page.Prose(ctx, nil)
		step.Text = budget.Clip(text, maxStepText)
	}
}

// finishStep notes that the step under way went through.
func (a *account) finishStep() {
	a.identifying.Wait()
	if a.current != nil {
		a.steps, a.current = append(a.steps, *a.current), nil
	}
}

// tell gives the observers the outcome, and returns it.
func (r *run) tell(result *Result, err error) (*Result, error) {
	a := &r.account
	if err == nil || r.verified {
		a.finishStep()
	}
	for _, o := range r.tab.browser.observers.of(r.tab.id) {
		action := Action{Tab: r.tab.id, Verb: a.verb, Result: result, Err: err}
		last := a.current
		if last == nil && len(a.steps) > 0 {
			last = &a.steps[len(a.steps)-1]
		}
		if last != nil {
			action.Role, action.Name = last.Element.Role, last.Element.Name
		}
		if o.Steps {
			action.Steps = a.steps
		}
		o.see(action)
	}
	return result, err
}
