package command

import (
	"cmp"
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/input"
	"github.com/espai/espai/snapshot"
)

// TargetArgs is the arguments that name an element.
type TargetArgs struct {
	Ref         Ref    `json:"ref,omitzero"  jsonschema:"a number from the outline"`
	Selector    string `json:"sel,omitzero"  jsonschema:"CSS, which reaches into shadow roots and frames"`
	Name        string `json:"name,omitzero" jsonschema:"a control's whole name; failing that, visible text"`
	Role        string `json:"role,omitzero" jsonschema:"the first word of its outline line"`
	Label       string `json:"label,omitzero" jsonschema:"a field's label"`
	Placeholder string `json:"placeholder,omitzero" jsonschema:"a field's placeholder"`
	TestID      string `json:"test_id,omitzero" jsonschema:"its data-testid or the like"`
	Near        string `json:"near,omitzero" jsonschema:"text in the same row or group"`
	Nth         *int   `json:"nth,omitzero"  jsonschema:"which of several matches, from 0"`
}

// Target converts the arguments.
func (a TargetArgs) Target() snapshot.Target {
	return snapshot.Target{
		Ref: int(a.Ref), Selector: a.Selector, Name: a.Name, Role: a.Role, Near: a.Near, Nth: a.Nth,
		Label: a.Label, Placeholder: a.Placeholder, TestID: a.TestID,
	}
}

// Validate requires a target.
func (a TargetArgs) Validate() error { return a.Target().Validate() }

// validateOptional accepts no target too.
func (a TargetArgs) validateOptional() error {
	if a.Target().IsZero() {
		return nil
	}
	return a.Validate()
}

// ActionArgs is the arguments that every action takes.
type ActionArgs struct {
	Changes *bool        `json:"changes,omitzero"    jsonschema:"false skips the settling and the comparison, but none of the checks"`
	Timeout Milliseconds `json:"timeout_ms,omitzero" jsonschema:"how long to wait for the target (5000) and for a navigation (30000)"`
}

// Options converts the arguments.
func (a ActionArgs) Options() *browser.ActionOptions {
	return &browser.ActionOptions{Timeout: a.Timeout.Duration(), NoChanges: a.Changes != nil && !*a.Changes}
}

// Acted is the result of an action.
type Acted struct {
	OK              bool `json:"ok"`
	*browser.Result `json:",inline"`
}

// Report converts what an action of a tab returns.
func Report(result *browser.Result, err error) (Acted, error) { return Acted{err == nil, result}, err }

// scrollResult tells where the pane is even if that is 0,0 and it did not move, which a [browser.Result] leaves out.
type scrollResult struct {
	Acted    `json:",inline"`
	Position [2]int `json:"position"`
	Max      [2]int `json:"max"`
	Moved    bool   `json:"moved"`
}

type keyArgs struct {
	Key   string `json:"key" jsonschema:"a key or a chord: Enter, a, Control+a"`
	Times int    `json:"times,omitzero" jsonschema:"how often to press it"`
	TargetArgs
	Modifiers []string `json:"modifiers,omitzero" jsonschema:"Shift, Control, Alt, Meta"`
	ActionArgs
}

func (a keyArgs) options() (*browser.ClickOptions, error) {
	return hoverArgs{Modifiers: a.Modifiers, ActionArgs: a.ActionArgs}.options()
}

func (a keyArgs) Validate() error {
	_, chordErr := input.ParseChord(a.Key)
	_, err := a.options()
	return cmp.Or(a.validateOptional(), chordErr, err, (&browser.KeyOptions{Times: a.Times}).Validate())
}

type scrollArgs struct {
	By    *[2]float64 `json:"by,omitzero"    jsonschema:"[x,y] in pixels"`
	To    *[2]float64 `json:"to,omitzero"    jsonschema:"[x,y] in pixels"`
	Until string      `json:"until,omitzero" jsonschema:"scroll down until this text shows"`
	TargetArgs
	ActionArgs
}

func (a scrollArgs) options() *browser.ScrollOptions {
	return &browser.ScrollOptions{ActionOptions: *a.Options(), Target: a.Target(), By: a.By, To: a.To, Until: a.Until}
}

func (a scrollArgs) Validate() error { return a.options().Validate() }

type dialogArgs struct {
	Accept bool    `json:"accept"`
	Text   *string `json:"text,omitzero" jsonschema:"the answer to a prompt"`
	ActionArgs
}

func actionRows() Table {
	return Table{
		OnTab(Spec{
			Name: "click", Group: groupAct, Example: `{"ref":17}`,
			Summary: `Clicks a target. Also "clicks":2, "button":"right", "modifiers":["Shift"], "at":[x,y] from its top left.`,
			Help:    "It scrolls the target into view, hovers its row if only that shows it, presses a point that is its own, and confirms that it got the click.",
		}, func(ctx context.Context, tab *browser.Tab, a clickArgs) (Acted, error) {
			options, _ := a.options() // validated
			return Report(tab.Click(ctx, a.Target(), options))
		}),

		OnTab(Spec{
			Name: "key", Group: groupAct, Example: `{"key":"ControlOrMeta+a"}`,
			Summary: "Presses a key where the focus is, or on a target. times repeats it.",
		}, func(ctx context.Context, tab *browser.Tab, a keyArgs) (Acted, error) {
			options, _ := a.options() // validated
			return Report(tab.Key(ctx, a.Key, &browser.KeyOptions{ActionOptions: options.ActionOptions, Target: a.Target(), Modifiers: options.Modifiers, Times: a.Times}))
		}),

		OnTab(Spec{
			Name: "hover", Group: groupAct, Example: `{"ref":17}`,
			Summary: "Puts the pointer on a target, to open a menu or a tooltip.",
		}, func(ctx context.Context, tab *browser.Tab, a hoverArgs) (Acted, error) {
			options, _ := a.options() // validated
			return Report(tab.Hover(ctx, a.Target(), options))
		}),

		OnTab(Spec{
			Name: "scroll", Group: groupAct, Example: `{"by":[0,800]}`,
			Summary: `Scrolls by pixels. Or "to":[0,0], or "until":"TEXT"; in a target, else the window or main pane. A target alone comes into view.`,
		}, func(ctx context.Context, tab *browser.Tab, a scrollArgs) (scrollResult, error) {
			result, err := tab.Scroll(ctx, a.options())
			if err != nil {
				return scrollResult{}, err
			}
			return scrollResult{Acted{true, result}, result.Position, result.Max, result.Moved}, nil
		}),

		OnTab(Spec{
			Name: "drag", Group: groupAct, Example: `{"ref":17,"to":{"ref":20}}`,
			Summary: `Drags onto a target. Also "place":"before", "after" or "into"; or "by":[x,y], or "path":[[x,y],…]. note says where it went.`,
			Help: "Without place, a row of a list takes the goal's place. Both ends may have at. " +
				"A thing that lands elsewhere, or that the page puts back, is not_applied.",
		}, func(ctx context.Context, tab *browser.Tab, a dragArgs) (Acted, error) {
			return Report(tab.DragWith(ctx, a.Target(), a.options()))
		}),

		OnTab(Spec{
			Name: "dialog", Group: groupAct, Example: `{"accept":true}`,
			Summary: `Answers an alert, confirm or prompt ("text"). Nothing is answered for you.`,
			Help:    "It also answers those of the browser's own prompts that can be answered: the dialog's message says which.",
		}, func(ctx context.Context, tab *browser.Tab, a dialogArgs) (Acted, error) {
			return Report(tab.AnswerDialog(ctx, a.Accept, a.Text, a.Options()))
		}),
	}
}
