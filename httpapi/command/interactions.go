package command

import (
	"context"
	"slices"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

type targetedArgs struct {
	TargetArgs
	ActionArgs
}

// focusedArgs go without a target to whatever has the focus.
type focusedArgs struct{ targetedArgs }

func (a focusedArgs) Validate() error { return a.validateOptional() }

type insertArgs struct {
	Text string `json:"text"`
	focusedArgs
}

func (a insertArgs) Validate() error {
	if a.Text == "" {
		return fault.BadRequest.Errorf("there is no text to insert")
	}
	return a.focusedArgs.Validate()
}

type highlightArgs struct {
	TargetArgs
	Duration Milliseconds `json:"duration_ms,omitzero" jsonschema:"5000 by default"`
	Timeout  Milliseconds `json:"timeout_ms,omitzero"  jsonschema:"how long to wait for the target (5000)"`
}

// action makes a row of a function that needs only a target.
func action[A interface {
	Target() snapshot.Target
	Options() *browser.ActionOptions
}](spec Spec, do func(context.Context, *browser.Tab, snapshot.Target, *browser.ActionOptions) (*browser.Result, error)) *Command {
	spec.Group = groupAct
	return OnTab(spec, func(ctx context.Context, tab *browser.Tab, a A) (Acted, error) {
		return Report(do(ctx, tab, a.Target(), a.Options()))
	})
}

func interactionRows() Table {
	basic := slices.Concat(actionRows(), fieldRows())
	return Table{
		basic.row("click").With(Spec{Name: "dblclick", Group: groupAct, Summary: "Double-clicks a target."}, fixing("clicks", 2)),
		basic.row("check").With(Spec{Name: "uncheck", Group: groupAct, Summary: "Clears a checkbox or a switch, if it is set."}, fixing("checked", false)),
		basic.row("fill").With(Spec{Name: "clear", Group: groupAct, Summary: "Empties a field or an editor."}, fixing("text", "", "fields")),

		action[targetedArgs](Spec{Name: "focus", Summary: "Gives a target the keyboard's focus, within the page."}, browser.Focus),
		action[focusedArgs](Spec{
			Name: "blur", Summary: "Takes the focus from a target, or from whatever has it.",
			Help: "That is when many forms check a field.",
		}, browser.Blur),
		OnTab(Spec{
			Name: "tap", Group: groupAct, Summary: "Touches a target with a finger: touch events, then a click.",
		}, func(ctx context.Context, tab *browser.Tab, a tapArgs) (Acted, error) {
			if a.At != nil {
				return Report(browser.TapAt(ctx, tab, a.Target(), *point(a.At), a.Options()))
			}
			return Report(browser.Tap(ctx, tab, a.Target(), a.Options()))
		}),
		action[focusedArgs](Spec{
			Name: "submit", Summary: "Submits the form that a target is or belongs to; with no target, the one that has the focus.",
			Help: "It clicks the form's submit button if one shows. A field that the form's own rules refuse is bad_value, and nothing is sent.",
		}, browser.Submit),

		OnTab(Spec{
			Name: "insert_text", Group: groupAct,
			Summary: "Enters text at once with no key events: at the end of a target, or with none at the caret. Returns the value.",
		}, func(ctx context.Context, tab *browser.Tab, a insertArgs) (Acted, error) {
			return Report(browser.InsertText(ctx, tab, a.Target(), a.Text, a.Options()))
		}),

		OnTab(Spec{
			Name: "highlight", Group: groupAct,
			Summary: "Scrolls to a target and draws a ring round it, for the user or a screenshot to see.",
			Help:    "It returns at once. The ring goes by itself, and the DOM is not changed.",
		}, func(ctx context.Context, tab *browser.Tab, a highlightArgs) (OK, error) {
			_, err := browser.Highlight(ctx, tab, a.Target(), a.Duration.Duration(), &browser.ActionOptions{Timeout: a.Timeout.Duration()})
			return Done(err)
		}),
	}
}
