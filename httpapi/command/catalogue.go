package command

import (
	"context"
	"slices"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

const groupInput = "Mouse and keys"

// catalogueRows are the rarer actions and the reads of single elements.
func catalogueRows() Table {
	return slices.Concat(interactionRows(), mouseRows(), keyRows(), queryRows())
}

// row returns a command that the table is known to have.
func (t Table) row(name string) *Command {
	return t[slices.IndexFunc(t, func(c *Command) bool { return c.Name == name })]
}

// without is a preset that takes arguments away.
func without(names ...string) map[string]any {
	preset := map[string]any{}
	for _, name := range names {
		preset[name] = nil
	}
	return preset
}

// fixing is a preset that gives one argument, and takes others away.
func fixing(name string, value any, gone ...string) map[string]any {
	preset := without(gone...)
	preset[name] = value
	return preset
}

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
		action[targetedArgs](Spec{Name: "tap", Summary: "Touches a target with a finger: touch events, then a click."}, browser.Tap),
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

type mouseArgs struct {
	Action browser.MouseAction `json:"action"          jsonschema:"one of move|down|up|wheel"`
	X      *float64            `json:"x,omitzero"      jsonschema:"CSS pixels from the viewport's left; by default where the pointer is"`
	Y      *float64            `json:"y,omitzero"      jsonschema:"from its top"`
	Button input.Button        `json:"button,omitzero" jsonschema:"one of left|right|middle"`
	By     [2]float64          `json:"by,omitzero"     jsonschema:"[x,y]: the pixels to turn the wheel by"`
	ActionArgs
}

func (a mouseArgs) options() *browser.MouseOptions {
	options := &browser.MouseOptions{ActionOptions: *a.Options(), Button: a.Button, By: input.Point{X: a.By[0], Y: a.By[1]}}
	if a.X != nil && a.Y != nil {
		options.At = &input.Point{X: *a.X, Y: *a.Y}
	}
	return options
}

func (a mouseArgs) Validate() error {
	if (a.X == nil) != (a.Y == nil) {
		return fault.BadRequest.Errorf("give both x and y")
	}
	return a.options().Validate(a.Action)
}

func mouseRows() Table {
	const help = "The reply's note names the element that got the event. A button stays down until mouse_up: " +
		"moves drag meanwhile, also HTML5 drags, and click and drag are refused."
	mouse := OnTab(Spec{
		Name: "mouse", Group: groupInput, Example: `{"action":"down","x":40,"y":90}`,
		Summary: `Or "move", "up", "wheel" with "by":[0,300]. For a canvas or a map.`, Help: help,
	}, func(ctx context.Context, tab *browser.Tab, a mouseArgs) (Acted, error) {
		return Report(browser.Mouse(ctx, tab, a.Action, a.options()))
	})
	preset := func(action, summary string, gone ...string) *Command {
		return mouse.With(Spec{Name: "mouse_" + action, Group: groupInput, Summary: summary, Help: help}, fixing("action", action, gone...))
	}
	return Table{
		mouse,
		preset("move", "Moves the pointer to a point.", "button", "by"),
		preset("down", "Presses a button and leaves it down.", "by"),
		preset("up", "Lets a button go, and drops what it drags.", "by"),
		preset("wheel", "Turns the wheel over a point.", "button"),
	}
}

func keyRows() Table {
	hold := func(name, summary string, down bool) *Command {
		return OnTab(Spec{
			Name: name, Group: groupInput, Summary: summary,
			Help: "A modifier that is down applies to every later key, click and wheel in the tab, until key_up.",
		}, func(ctx context.Context, tab *browser.Tab, a keyArgs) (Acted, error) {
			options, _ := a.options() // validated
			return Report(browser.HoldKey(ctx, tab, a.Key, down,
				&browser.KeyOptions{ActionOptions: options.ActionOptions, Target: a.Target(), Modifiers: options.Modifiers}))
		})
	}
	return Table{
		hold("key_down", "Presses a key and leaves it down, where the focus is or on a target.", true),
		hold("key_up", "Lets a key go.", false),
	}
}
