package command

import (
	"cmp"
	"context"
	"io"
	"maps"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/secret"
)

// SaveArgs is the arguments of a command that can write its result to a file.
type SaveArgs struct {
	Save      string `json:"save,omitzero"      jsonschema:"an absolute path: write a new file, and answer with its size"`
	Overwrite bool   `json:"overwrite,omitzero" jsonschema:"let save replace a file"`
}

// To converts the arguments.
func (a SaveArgs) To() browser.SaveTo { return browser.SaveTo{Path: a.Save, Overwrite: a.Overwrite} }

const saveArg, overwriteArg = "save", "overwrite"

// savedFile is the result of a command that has written its file.
type savedFile struct {
	browser.Saved `json:",inline"`
	Scale         float64 `json:"scale,omitzero"`
}

// addSave gives a command whose result is a file the arguments of [SaveArgs].
func (c *Command) addSave() {
	maps.Copy(c.Args.Properties, schemaOf[SaveArgs]().Properties)
	bind := c.bind
	c.bind = func(encoded []byte) (handler, error) {
		var args SaveArgs
		handle, err := bind(encoded)
		if err = cmp.Or(err, protocol.Unmarshal(encoded, &args)); err != nil || args.Save == "" {
			return handle, err
		}
		return func(ctx context.Context, b *browser.Browser, tab *browser.Tab) (any, error) {
			if err := b.CheckSave(args.To()); err != nil {
				return nil, err
			}
			result, err := handle(ctx, b, tab)
			if err != nil {
				return nil, err
			}
			blob := result.(*Blob)
			if !secret.Revealed(ctx) {
				blob = browser.Masked(b, blob)
			} else {
				blob = browser.MaskedNamed(b, blob)
			}
			saved, err := b.Save(args.To(), func(w io.Writer) error {
				_, err := w.Write(blob.Data)
				return err
			})
			return savedFile{saved, blob.Scale}, err
		}, nil
	}
}

// SaveRoute returns the POST route of a command that only reads unless it is given "save", since a GET must not write.
// For any other command it returns "".
func (c *Command) SaveRoute() string {
	if path, reads := strings.CutPrefix(c.Route, "GET "); reads && c.Args.Properties[saveArg] != nil {
		return "POST " + path
	}
	return ""
}

// WithoutSave returns the command without the arguments by which one that only reads would write a file.
func (c *Command) WithoutSave() *Command {
	if c.SaveRoute() == "" {
		return c
	}
	reading := c.With(c.Spec, without(saveArg, overwriteArg))
	reading.base = c.base
	return reading
}
