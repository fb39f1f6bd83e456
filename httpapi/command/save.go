package command

import "github.com/espai/espai/browser"

// SaveArgs is the arguments of a command that can write its result to a file.
type SaveArgs struct {
	Save      string `json:"save,omitzero"      jsonschema:"an absolute path: write a new file, and answer with its size"`
	Overwrite bool   `json:"overwrite,omitzero" jsonschema:"let save replace a file"`
}

// To converts the arguments.
func (a SaveArgs) To() browser.SaveTo { return browser.SaveTo{Path: a.Save, Overwrite: a.Overwrite} }
