package browser

import (
	"cmp"

	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/snapshot"
)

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
	// Points follow, such as "at 10,20". A navigation has its address, a dialog its type and answer, and a wait its kind and value.
	Input []string
	// Secret is the name of the secret that was entered. There is then no Input.
	Secret string
	// Enter means that Enter was pressed afterwards.
	Enter bool
	// The page as it was before: its controls, a list that has all of the element's role, and its prose.
	Controls, Peers *snapshot.Parts
	Text            string
	// Untargeted means that the call named no element, so it went to the focus or the page.
	Untargeted bool
	// Goal is where a drag went, and GoalPeers has all of its role.
	Goal      snapshot.Part
	GoalPeers *snapshot.Parts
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
	opts := cmp.Or(options, &ObserveOptions{})
	return b.actions.Observers.Add(&act.Observer{Tab: opts.Tab, Steps: opts.Steps, See: func(r act.Report) {
		a := Action{Tab: r.Tab, Verb: r.Verb, Role: r.Role, Name: r.Name}
		a.Result, a.Err = resultOf(r.Result, r.Err)
		for _, step := range r.Steps {
			a.Steps = append(a.Steps, Step(step))
		}
		see(a)
	}})
}

// Observe is [Browser.Observe] for one tab, with the steps.
func Observe(t *Tab, see func(Action)) (stop func()) {
	return t.browser.Observe(see, &ObserveOptions{Tab: t.ID(), Steps: true})
}
