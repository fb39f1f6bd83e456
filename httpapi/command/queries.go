package command

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// locatorArgs has the fields of [snapshot.Locator].
type locatorArgs struct {
	Selector    string `json:"sel,omitzero"         jsonschema:"CSS that it must match"`
	Role        string `json:"role,omitzero"        jsonschema:"such as button, link, heading or row"`
	Name        string `json:"name,omitzero"        jsonschema:"its accessible name"`
	Text        string `json:"text,omitzero"        jsonschema:"visible text; of nested matches the innermost counts"`
	Label       string `json:"label,omitzero"       jsonschema:"its label, aria-label or aria-labelledby"`
	Placeholder string `json:"placeholder,omitzero"`
	Alt         string `json:"alt,omitzero"`
	Title       string `json:"title,omitzero"`
	TestID      string `json:"test_id,omitzero"     jsonschema:"the whole of data-testid, data-test-id, data-test, data-qa or data-cy"`
	Exact       bool   `json:"exact,omitzero"       jsonschema:"texts match only whole, and in their own letter case"`
	Hidden      bool   `json:"hidden,omitzero"      jsonschema:"list the matches that are not visible too"`
}

func (a locatorArgs) Validate() error { return snapshot.Locator(a).Validate() }

type locateArgs struct {
	locatorArgs
	Since int `json:"since,omitzero" jsonschema:"how many to skip"`
	Limit int `json:"limit,omitzero" jsonschema:"at most this many: 30 by default"`
}

func locate(ctx context.Context, tab *browser.Tab, a locateArgs) (*snapshot.Locations, error) {
	return browser.Read(ctx, tab, func(ctx context.Context, p *snapshot.Page) (*snapshot.Locations, error) {
		return p.Locate(ctx, snapshot.Locator(a.locatorArgs), &snapshot.QueryOptions{Since: a.Since, Limit: cmp.Or(a.Limit, 30)})
	})
}

type counted struct {
	Value   int `json:"value"`
	Visible int `json:"visible"`
}

type getArgs struct {
	What string `json:"what" jsonschema:"one of text|value|attribute|box|styles|visible|enabled|checked|editable"`
	TargetArgs
	Attribute string  `json:"attribute,omitzero" jsonschema:"the attribute's name"`
	Styles    Strings `json:"styles,omitzero"    jsonschema:"CSS properties, as a list or with commas; by default the common ones"`
	Budget
}

func (a getArgs) Validate() error {
	if (a.What == "attribute") != (a.Attribute != "") || a.What != "styles" && a.Styles != nil {
		return fault.BadRequest.Errorf(`to get an attribute, name it in "attribute"; that and "styles" go with nothing else`)
	}
	return a.TargetArgs.Validate()
}

func (a getArgs) styles() []string {
	if a.What != "styles" {
		return nil
	}
	const common = "display,visibility,opacity,position,color,background-color,font-family,font-size,font-weight,margin,padding,border"
	return strings.FieldsFunc(cmp.Or(strings.Join(a.Styles, ","), common), func(r rune) bool { return r == ',' || r == ' ' })
}

type got struct {
	Ref     int  `json:"ref,omitzero"`
	Value   any  `json:"value"`
	Partial bool `json:"partial,omitzero"`
}

func get(ctx context.Context, tab *browser.Tab, a getArgs) (got, error) {
	return browser.Read(ctx, tab, func(ctx context.Context, p *snapshot.Page) (got, error) {
		d, err := p.Inspect(ctx, a.Target(), a.styles()...)
		if a.What == "visible" && (errors.Is(err, fault.NoMatch) || a.Ref != 0 && errors.Is(err, fault.Gone)) {
			return got{Value: false}, nil
		} else if err != nil {
			return got{}, err
		}
		var value any
		if a.What == "text" {
			value, err = p.Text(ctx, a.Options(Ref(d.Ref)))
		} else {
			value, err = a.pick(d)
		}
		return got{d.Ref, value, d.Partial && (a.What == "value" || a.What == "text")}, err
	})
}

func (a getArgs) pick(d *snapshot.Details) (any, error) {
	cut := func(text string) (any, error) { return budget.Cut(text, a.From, a.Options(0).Max) }
	switch a.What {
	case "value":
		if d.Value == nil {
			return nil, fault.BadValue.Errorf("[%d] is no field, and holds no value; get_text reads it", d.Ref)
		}
		return cut(*d.Value)
	case "attribute":
		for _, name := range []string{a.Attribute, strings.ToLower(a.Attribute)} {
			if text, has := d.Attributes[name]; has {
				return cut(text)
			}
		}
		return nil, nil //nolint:nilnil // as getAttribute has it
	case "checked":
		if d.Checked == nil {
			return nil, fault.BadValue.Errorf("[%d] is no checkbox, radio button or switch", d.Ref)
		}
		return *d.Checked, nil
	}
	return map[string]any{"box": d.Box, "styles": d.Styles, "visible": d.Visible, "enabled": d.Enabled, "editable": d.Editable}[a.What], nil
}

func queryRows() Table { return slices.Concat(locateRows(), getRows()) }

func locateRows() Table {
	const help = "All that is given must fit, and texts match as a part, in any letter case. It reaches into shadow roots and frames, " +
		"and does not wait. count is all matches, and visible those that show."
	all := OnTab(Spec{
		Name: "locate", Group: groupQuery, ReadOnly: true, Example: "role=button&name=Save",
		Summary: "The refs of all matches. Or text, label, placeholder, alt, title, test_id, sel.", Help: help,
	}, locate)
	rows := Table{all}
	ways := []string{"role", "text", "label", "placeholder", "alt", "title", "test_id"}
	for i, way := range ways {
		others := slices.Concat(ways[:i], ways[i+1:], []string{"sel"})
		if way != "role" {
			others = append(others, "name")
		}
		by := all.With(Spec{
			Name: "find_by_" + way, Group: groupQuery, ReadOnly: true,
			Summary: "The refs of the elements that have this " + way + ".", Help: help,
		}, without(others...))
		by.Args.Required = []string{way}
		rows = append(rows, by)
	}
	count := OnTab(Spec{}, func(ctx context.Context, tab *browser.Tab, a locatorArgs) (counted, error) {
		found, err := locate(ctx, tab, locateArgs{locatorArgs: a, Limit: 1})
		if err != nil {
			return counted{}, err
		}
		return counted{found.Count, found.Visible}, nil
	})
	return append(rows, count.With(Spec{
		Name: "count", Group: groupQuery, ReadOnly: true,
		Summary: `How many elements locate would match: {"value":5,"visible":3}.`,
	}, without("hidden")))
}

func getRows() Table {
	const help = `The reply is {"ref":17,"value":…}. It reads the page as it is, and does not wait.`
	all := OnTab(Spec{
		Name: "get", Group: groupQuery, ReadOnly: true, Example: "what=value&ref=17",
		Summary: "One fact of a target. Or text, attribute, box, styles, visible, enabled, checked, editable.", Help: help,
	}, get)
	preset := func(name, summary string, kept ...string) *Command {
		_, what, _ := strings.Cut(name, "_")
		gone := slices.DeleteFunc([]string{"attribute", "styles", "max", "from"}, func(arg string) bool { return slices.Contains(kept, arg) })
		return all.With(Spec{Name: name, Group: groupQuery, ReadOnly: true, Summary: summary, Help: help}, fixing("what", what, gone...))
	}
	return Table{
		all,
		preset("get_text", "A target's visible text.", "max", "from"),
		preset("get_value", "What a field holds. A password is masked, and a select gives its option's value.", "max", "from"),
		preset("get_attribute", "An attribute of a target, or null. A password's value is masked.", "attribute", "max", "from"),
		preset("get_box", "A target's x, y, width and height in the viewport, or null if it is hidden."),
		preset("get_styles", "A target's computed styles.", "styles"),
		preset("is_visible", "Whether a target is rendered, even if covered or out of view. One that is not there is not visible."),
		preset("is_enabled", "Whether a target is not disabled, by itself, its fieldset or ARIA."),
		preset("is_checked", "Whether a checkbox, radio button or switch is on."),
		preset("is_editable", "Whether a target is a field that is neither disabled nor read-only."),
	}
}
