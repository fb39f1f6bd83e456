package command

import (
	"context"
	"slices"

	"github.com/espai/espai/browser"
)

const (
	groupEmulate = "Emulation"
	groupStorage = "Cookies and storage"
	groupDebug   = "Export and debug"
)

// Removed is the result of a command that deletes.
type Removed struct {
	Removed int `json:"removed"`
}

func removed(n int, err error) (Removed, error) { return Removed{n}, err }

func environmentRows() Table {
	release := OnTab(Spec{
		Name: "release", Group: groupTabs,
		Summary: "Gives a tab back to its user: detaches, and ends its routes, emulation, permissions, init scripts and trace.",
		Help:    "The page stays as it is. The next call attaches again; take a new snapshot for refs.",
	}, func(ctx context.Context, tab *browser.Tab, _ None) (OK, error) { return Done(tab.Release(ctx)) })
	return slices.Concat(Table{release}, routeRows(), emulationRows(), storageRows(), debugRows())
}

// only is [Command.With] for a row that takes just these of c's arguments.
func (c *Command) only(spec Spec, names ...string) *Command {
	others := map[string]any{}
	for name := range c.Args.Properties {
		if name != timeoutArg && !slices.Contains(names, name) {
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
