package act

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// maxStepText bounds the page's text in a [Step].
const maxStepText = 256 << 10

// Report is an action that has ended. Package browser describes it, and its steps.
type Report struct {
	Tab              transport.TabID
	Verb, Role, Name string
	Result           *Result
	Err              error
	Steps            []Step
}

// Step is what an action did to one element: enough to do it again.
type Step struct {
	Element         snapshot.Part
	Input           []string
	Secret          string
	Enter           bool
	Controls, Peers *snapshot.Parts
	Text            string
	Untargeted      bool
	Goal            snapshot.Part
	GoalPeers       *snapshot.Parts
}

// Observer is told of actions as they end.
type Observer struct {
	Tab   transport.TabID // the only one to observe, or 0
	Steps bool            // whether to fill in [Report.Steps]
	See   func(Report)
}

// Observers is a list that is read without a lock. The zero value is empty.
type Observers struct {
	mu   sync.Mutex
	list atomic.Pointer[[]*Observer]
}

// Add adds an observer, until remove is called.
func (o *Observers) Add(one *Observer) (remove func()) {
	o.change(func(list []*Observer) []*Observer { return append(list, one) })
	return func() {
		o.change(func(list []*Observer) []*Observer {
			return slices.DeleteFunc(list, func(other *Observer) bool { return other == one })
		})
	}
}

func (o *Observers) change(edit func([]*Observer) []*Observer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.list.Store(new(edit(slices.Clone(*cmp.Or(o.list.Load(), new([]*Observer))))))
}

func (o *Observers) of(tab transport.TabID) (found []*Observer) {
	if list := o.list.Load(); list != nil {
		for _, one := range *list {
			if one.Tab == 0 || one.Tab == tab {
				found = append(found, one)
			}
		}
	}
	return found
}

// actionInfo is what an action is, for observers.
type actionInfo struct {
	verb         string
	input        []string
	enter        bool
	field        bool // it works on the field that its target stands for
	prefersField bool // a field wins over a link or a button of its name
	focused      bool // without a target it works on what has the focus
	bare         bool // it has no element, and its input alone is its step
}

// account is what observers will be told of a run.
type account struct {
	actionInfo
	current *Step // the one under way
	steps   []Step

	identifying sync.WaitGroup
}

// recordTarget describes e before anything is done to it. What cannot be read is left out, and fails no action.
func (r *run) recordTarget(ctx context.Context, e *script.Element) {
	t := r.tab
	watching := t.shared.Observers.of(t.conn.ID)
	if len(watching) == 0 {
		return
	}
	untargeted := e.Ref() == 0
	if r.account.focused {
		focused, _ := e.OrFocused(ctx)
		e = cmp.Or(focused, e)
	}
	step := &Step{Input: r.account.input, Enter: r.account.enter, Untargeted: untargeted}
	if s := r.namedSecret(ctx); s != nil {
		step.Input, step.Secret = nil, s.Name
	}
	r.account.current = step
	identify := func() { step.Element, _ = t.reader().Part(ctx, e.Ref()) }
	if !slices.ContainsFunc(watching, func(o *Observer) bool { return o.Steps }) {
		r.account.identifying.Go(identify) // a name alone is not worth holding the action up for
		return
	}
	if r.account.field && e.Ref() != 0 {
		if f, err := e.Field(ctx); err == nil {
			e = f.Element
		}
	}
	identify()
	step.Controls, _ = t.reader().Parts(ctx, "")
	step.Peers = t.peersOf(ctx, step.Element, step.Controls)
	text, _, _ := t.reader().Prose(ctx, nil)
	step.Text = budget.Clip(text, maxStepText)
}

// peersOf returns a list that has all the elements of a part's role.
func (t *Tab) peersOf(ctx context.Context, part snapshot.Part, controls *snapshot.Parts) *snapshot.Parts {
	if !part.Control && part.Role != "" || part.InRow {
		controls, _ = t.reader().Parts(ctx, part.Role)
	}
	return controls
}

// recordGoal describes where a drag goes, for those who observe steps.
func (r *run) recordGoal(ctx context.Context, goal *script.Element) {
	if step := r.account.current; step != nil && step.Controls != nil {
		step.Goal, _ = r.tab.reader().Part(ctx, goal.Ref())
		step.GoalPeers = r.tab.peersOf(ctx, step.Goal, step.Controls)
	}
}

// Waited tells those who observe steps of a wait that has ended well, with a step for each condition.
func (t *Tab) Waited(steps []Step, result *Result) {
	for _, o := range t.shared.Observers.of(t.conn.ID) {
		if o.Steps {
			o.See(Report{Tab: t.conn.ID, Verb: "wait", Result: result, Steps: steps})
		}
	}
}

// finishStep notes that the step under way went through.
func (a *account) finishStep() {
	a.identifying.Wait()
	if a.current != nil {
		a.steps, a.current = append(a.steps, *a.current), nil
	}
}

// notifyObservers gives the observers the outcome, and returns it.
func (r *run) notifyObservers(result *Result, err error) (*Result, error) {
	a := &r.account
	if err == nil || r.verified {
		if a.finishStep(); a.bare {
			a.steps = []Step{{Input: a.input}}
		}
	}
	for _, o := range r.tab.shared.Observers.of(r.tab.conn.ID) {
		action := Report{Tab: r.tab.conn.ID, Verb: a.verb, Result: result, Err: err}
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
		o.See(action)
	}
	return result, err
}
