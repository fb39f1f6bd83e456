package command

import (
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// With returns another command, which is c with some arguments already given.
// An argument that is preset to nil is only taken away.
func (c *Command) With(spec Spec, preset map[string]any) *Command {
	derived := *c
	derived.Spec, derived.Args = spec.routed(c.NeedsTab), c.Args.CloneSchemas()
	derived.base = c
	derived.preset = map[string]any{}
	maps.Copy(derived.preset, c.preset)
	maps.Copy(derived.preset, preset)
	isPreset := func(name string) bool { _, ok := preset[name]; return ok }
	maps.DeleteFunc(derived.Args.Properties, func(name string, _ *jsonschema.Schema) bool { return isPreset(name) })
	derived.Args.Required = slices.DeleteFunc(slices.Clone(c.Args.Required), isPreset)
	derived.Args.PropertyOrder = slices.DeleteFunc(slices.Clone(c.Args.PropertyOrder), isPreset)
	return &derived
}

// Base returns the command that [Command.With] made c from, or nil.
func (c *Command) Base() *Command { return c.base }

// only is [Command.With] for a row that takes just these of c's arguments.
func (c *Command) only(spec Spec, names ...string) *Command {
	others := map[string]any{}
	for name := range c.Args.Properties {
		if name != timeoutArg && name != secretsArg && !slices.Contains(names, name) {
			others[name] = nil
		}
	}
	return c.With(spec, others)
}

// requiring makes arguments of a row from [Command.With] required.
func (c *Command) requiring(names ...string) *Command {
	c.Args.Required = append(c.Args.Required, names...)
	return c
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
