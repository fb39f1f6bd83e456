package command

import (
	"slices"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
)

// The groups of the core commands.
const (
	groupTabs    = "Tabs"
	groupRead    = "Read"
	groupAct     = "Act"
	groupWait    = "Wait and script"
	groupCapture = "Network and console"
	groupInput   = "Mouse and keys"
	groupQuery   = "Find and query"
	groupEmulate = "Emulation"
	groupStorage = "Cookies and storage"
	groupDebug   = "Export and debug"
)

// Table is a list of commands, in the order in which the guide gives them.
type Table []*Command

// Core returns the commands that need only a browser.
func Core() Table {
	return slices.Concat(
		tabRows(), readRows(), actionRows(), fieldRows(), waitRows(), peopleRows(), captureRows(), interactionRows(),
		mouseRows(), keyRows(), clipboardRows(), queryRows(), routeRows(), emulationRows(), storageRows(), debugRows(), cdpRows(),
	)
}

// Lookup finds a command by name. The error names the one that was probably meant.
func (t Table) Lookup(name string) (*Command, error) {
	names := make([]string, len(t))
	for i, c := range t {
		if names[i] = c.Name; c.Name == name {
			return c, nil
		}
	}
	if meant := nearest.Meant(name, names); meant != "" {
		return nil, fault.BadRequest.Errorf("there is no command %q; the nearest is %q, and GET / lists them all", clip(name), meant)
	}
	return nil, fault.BadRequest.Errorf("there is no command %q; GET / lists them all", clip(name))
}

// Only returns the commands that keep accepts. One that it accepts only for being ReadOnly loses its argument "save".
func (t Table) Only(keep func(*Command) bool) Table {
	kept := slices.DeleteFunc(slices.Clone(t), func(c *Command) bool { return !keep(c) })
	for i, c := range kept {
		writing := *c
		if writing.ReadOnly = false; c.SaveRoute() != "" && !keep(&writing) {
			kept[i] = c.WithoutSave()
		}
	}
	return kept
}
