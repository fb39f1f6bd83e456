package command

import (
	"cmp"
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
)

type typeArgs struct {
	TargetArgs
	Text   *string `json:"text,omitzero"`
	Secret string  `json:"secret,omitzero" jsonschema:"in place of text, the name of one of the user's secrets"`
	Clear  bool    `json:"clear,omitzero"  jsonschema:"delete what is there first"`
	Submit bool    `json:"submit,omitzero" jsonschema:"press Enter afterwards"`
	ActionArgs
}

func (a typeArgs) options() *browser.TypeOptions {
	return &browser.TypeOptions{ActionOptions: *a.Options(), Clear: a.Clear, Submit: a.Submit}
}

func (a typeArgs) Validate() error {
	return cmp.Or(formField{a.TargetArgs, a.Text, a.Secret}.Validate(), a.options().Validate(*cmp.Or(a.Text, new(""))))
}

type formField struct {
	TargetArgs
	Text   *string `json:"text,omitzero"`
	Secret string  `json:"secret,omitzero"`
}

func (f formField) Validate() error {
	if (f.Text == nil) == (f.Secret == "") {
		return fault.BadRequest.Errorf(`give either "text", or "secret" with a name that secrets lists; GET /help/type and /help/fill list the arguments`)
	}
	return f.TargetArgs.Validate()
}

type fillArgs struct {
	TargetArgs
	Text    *string     `json:"text,omitzero"`
	Secret  string      `json:"secret,omitzero" jsonschema:"in place of text, the name of one of the user's secrets"`
	Replace *string     `json:"replace,omitzero" jsonschema:"the one stretch to change, leaving the rest"`
	Fields  []formField `json:"fields,omitzero" jsonschema:"several targets, each with its text"`
	Submit  bool        `json:"submit,omitzero" jsonschema:"press Enter in the last of the fields"`
	ActionArgs
}

func (a fillArgs) Validate() error {
	if a.Submit && a.Fields == nil {
		return fault.BadRequest.Errorf(`"submit" goes with "fields"; for one field, use type with "clear" and "submit"`)
	}
	if a.Fields == nil && (a.Text != nil || a.Secret != "" && a.Replace == nil) {
		return formField{a.TargetArgs, a.Text, a.Secret}.Validate()
	}
	if a.Fields == nil || a.Text != nil || a.Secret != "" || a.Replace != nil || !a.Target().IsZero() {
		return fault.BadRequest.Errorf(`give either a target and "text", or "fields"`)
	}
	for i, field := range a.Fields {
		if err := field.Validate(); err != nil {
			return fault.BadRequest.Errorf("fields[%d]: %w", i, err)
		}
	}
	return nil
}

type selectTextArgs struct {
	TargetArgs
	Text string `json:"text" jsonschema:"the phrase; nth says which of several"`
	ActionArgs
}

// target leaves out nth, which counts the phrase's occurrences.
func (a selectTextArgs) target() TargetArgs {
	target := a.TargetArgs
	target.Nth = nil
	return target
}

func (a selectTextArgs) Validate() error { return a.target().validateOptional() }

type selectArgs struct {
	TargetArgs
	Value Strings `json:"value" jsonschema:"an option's value or whole label, or a list of them"`
	ActionArgs
}

type checkArgs struct {
	TargetArgs
	Checked *bool `json:"checked,omitzero" jsonschema:"true by default"`
	ActionArgs
}

type uploadArgs struct {
	TargetArgs
	Files Strings `json:"files" jsonschema:"absolute paths on this machine"`
	ActionArgs
}

func fieldRows() Table {
	return Table{
		OnTab(Spec{
			Name: "type", Group: groupAct, Example: `{"ref":17,"text":"hi","submit":true}`,
			Summary: `Real keys, after what is there unless "clear":true. submit presses Enter. Returns the value.`,
			Help:    `A line break is inserted as text, and is Enter only in a terminal. If the page moves the focus, typing stops, unless that is to the next box of a code. "sel":":focus" is the field that has it. At most 20,000 bytes.`,
		}, func(ctx context.Context, tab *browser.Tab, a typeArgs) (Acted, error) {
			if a.Secret != "" {
				return Report(tab.TypeSecret(ctx, a.Target(), a.Secret, a.options()))
			}
			return Report(tab.Type(ctx, a.Target(), *a.Text, a.options()))
		}),

		OnTab(Spec{
			Name: "fill", Group: groupAct, Example: `{"ref":17,"text":"…"}`,
			Summary: `Replaces any control's value at once: field, date, slider, cell, editor. "replace":"old" changes only that. {"fields":[{"name":"City","text":"Oslo"},…]} fills a form.`,
			Help:    `With fields, "submit":true presses Enter in the last. A select takes an option, and a checkbox "true" or "false". Dates are written 2031-03-09, times 18:45. The command secrets lists the names for secret.`,
		}, func(ctx context.Context, tab *browser.Tab, a fillArgs) (Acted, error) {
			if a.Secret != "" {
				return Report(tab.FillSecret(ctx, a.Target(), a.Secret, a.Options()))
			}
			if a.Replace != nil {
				return Report(tab.Replace(ctx, a.Target(), *a.Replace, *a.Text, a.Options()))
			}
			if a.Fields == nil {
				return Report(tab.Fill(ctx, a.Target(), *a.Text, a.Options()))
			}
			fields := make([]browser.FormField, len(a.Fields))
			for i, field := range a.Fields {
				fields[i] = browser.FormField{Target: field.Target(), Text: *cmp.Or(field.Text, new("")), Secret: field.Secret}
			}
			if a.Submit {
				return Report(browser.FillAndEnter(ctx, tab, fields, a.Options()))
			}
			return Report(tab.FillForm(ctx, fields, a.Options()))
		}),

		OnTab(Spec{
			Name: "select_text", Group: groupAct, Example: `{"ref":17,"text":"two words"}`,
			Summary: "Selects a phrase in a field, an editor or prose.",
			Help:    "nth picks among several occurrences, from 0. With no target it looks in the whole page.",
		}, func(ctx context.Context, tab *browser.Tab, a selectTextArgs) (Acted, error) {
			return Report(tab.SelectText(ctx, a.target().Target(), a.Text, &browser.SelectTextOptions{ActionOptions: *a.Options(), Occurrence: a.Nth}))
		}),

		OnTab(Spec{
			Name: "select", Group: groupAct, Example: `{"ref":17,"value":"Label"}`,
			Summary: "Chooses in anything that opens a list. A list is several, or a path.",
		}, func(ctx context.Context, tab *browser.Tab, a selectArgs) (Acted, error) {
			return Report(tab.Select(ctx, a.Target(), a.Value, a.Options()))
		}),

		OnTab(Spec{
			Name: "check", Group: groupAct, Example: `{"ref":17,"checked":true}`,
			Summary: "Sets a checkbox, radio or switch, if it is not so already.",
		}, func(ctx context.Context, tab *browser.Tab, a checkArgs) (Acted, error) {
			return Report(tab.Check(ctx, a.Target(), a.Checked == nil || *a.Checked, a.Options()))
		}),

		OnTab(Spec{
			Name: "upload", Group: groupAct, Example: `{"ref":17,"files":["/abs/path"]}`,
			Summary: "Gives files to a file input, a button that opens a chooser, or a drop zone.",
		}, func(ctx context.Context, tab *browser.Tab, a uploadArgs) (Acted, error) {
			return Report(tab.Upload(ctx, a.Target(), a.Files, a.Options()))
		}),
	}
}
