package command

import (
	"cmp"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/input"
)

// pointArgs name a target, a point of it, or a point of the viewport.
type pointArgs struct {
	TargetArgs
	At *[2]float64 `json:"at,omitzero" jsonschema:"[x,y] from the top left of the target, or with none of the viewport"`
}

func (a pointArgs) Validate() error {
	if a.At != nil {
		return a.validateOptional()
	}
	return a.TargetArgs.Validate()
}

func point(xy *[2]float64) *input.Point {
	if xy == nil {
		return nil
	}
	return &input.Point{X: xy[0], Y: xy[1]}
}

type tapArgs struct {
	pointArgs
	ActionArgs
}

type hoverArgs struct {
	pointArgs
	Modifiers []string `json:"modifiers,omitzero" jsonschema:"Shift, Control, Alt, Meta"`
	ActionArgs
}

func (a hoverArgs) options() (*browser.ClickOptions, error) {
	modifiers, err := input.ParseModifiers(a.Modifiers)
	return &browser.ClickOptions{ActionOptions: *a.Options(), ClickOptions: input.ClickOptions{Modifiers: modifiers}, At: point(a.At)}, err
}

func (a hoverArgs) Validate() error {
	_, err := a.options()
	return cmp.Or(a.pointArgs.Validate(), err)
}

type clickArgs struct {
	hoverArgs
	Button input.Button `json:"button,omitzero" jsonschema:"one of left|right|middle"`
	Clicks int          `json:"clicks,omitzero" jsonschema:"2 for a double click"`
}

func (a clickArgs) options() (*browser.ClickOptions, error) {
	options, err := a.hoverArgs.options()
	options.Button, options.Clicks = a.Button, a.Clicks
	return options, cmp.Or(err, options.Validate())
}

func (a clickArgs) Validate() error {
	_, err := a.options()
	return cmp.Or(a.pointArgs.Validate(), err)
}

type dragArgs struct {
	pointArgs
	To    pointArgs     `json:"to,omitzero"    jsonschema:"the target to drop on, which may have at"`
	Place browser.Place `json:"place,omitzero" jsonschema:"one of before|after|into: by default a row takes the goal's place"`
	By    *[2]float64   `json:"by,omitzero"    jsonschema:"[x,y] in pixels"`
	Path  [][2]float64  `json:"path,omitzero"  jsonschema:"points counted as at is; the first is pressed"`
	ActionArgs
}

func (a dragArgs) options() *browser.DragOptions {
	options := &browser.DragOptions{ActionOptions: *a.Options(), At: point(a.At), To: a.To.Target(), ToAt: point(a.To.At), Place: a.Place, By: point(a.By)}
	for _, xy := range a.Path {
		options.Path = append(options.Path, *point(&xy))
	}
	return options
}

func (a dragArgs) Validate() error { return a.options().Validate(a.Target()) }
