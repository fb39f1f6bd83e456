package command

import (
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
)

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
		Summary: `Presses at a point. Or "move", "up", "wheel" with "by":[0,300]. For a canvas or a map.`, Help: help,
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
