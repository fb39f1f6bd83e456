package specs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/browser/proof/directory"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

const maxTools = 50

// Tool converts to an mcp.Tool. It is declared here so that a host without MCP does not link it.
type Tool struct {
	Name        string
	Description string
	Args        *jsonschema.Schema
	ReadOnly    bool
	Step        func(args map[string]any) (command.Step, error)
}

// Tools returns a tool for the directory of a repository, whose path is absolute, and one for
// each of the first 50 specs that are saved there now. notes say which were left out. A repository
// with no .unsurf folder gets none, so that only those who use them pay for their tokens.
func Tools(ctx context.Context, repository string) (tools []Tool, notes []string) {
	local, err := directory.InRepository(repository)
	var listing *directory.Listing
	if err == nil {
		listing, err = local.List(ctx, "")
	}
	if err != nil {
		return nil, []string{err.Error()}
	}
	if _, err := os.Stat(filepath.Dir(local.Dir)); err != nil {
		return nil, nil
	}
	tools = []Tool{directoryTool(repository)}
	entries := slices.DeleteFunc(listing.Entries, func(e *directory.Entry) bool { return e.Spec == nil })
	if len(entries) > maxTools {
		listing.Notes = append(listing.Notes, fmt.Sprintf("only %d of %d specs are tools: the directory tool runs any", maxTools, len(entries)))
	}
	named := map[string]int{}
	for _, e := range entries {
		named[e.Name]++
	}
	for _, e := range entries[:min(len(entries), maxTools)] {
		tool := specTool(e, repository)
		// Many clients take 64 characters, and add the server's name.
		if stem, _, _ := strings.Cut(e.ID, "@"); named[e.Name] > 1 || len(e.Name) > 40 {
			tool.Name = fmt.Sprintf("spec_%.32s%s", e.Name, strings.TrimPrefix(stem, e.Name))
		}
		tools = append(tools, tool)
	}
	return tools, listing.Notes
}

// specTool keeps the spec's arguments under "args", where none can pass for the confirmation.
func specTool(e *directory.Entry, repository string) Tool {
	input := *e.Spec.InputSchema
	schema := &jsonschema.Schema{
		Type: "object", Defs: input.Defs, Definitions: input.Definitions, // a $ref starts from the root
		Properties: map[string]*jsonschema.Schema{"args": &input, "tab": {Type: "integer"}, "confirm": {Type: "boolean"}},
	}
	input.Defs, input.Definitions, input.ID, input.Schema = nil, nil, "", ""
	if len(input.Required) > 0 {
		schema.Required = []string{"args"}
	}
	description := fmt.Sprintf("Runs a saved spec on %s, in tab or a new one, and returns evidence. It says of itself: %q.", budget.Clip(e.URL, 200), e.Description)
	if e.Risk == proof.High {
		description += " High risk: it needs confirm:true, which only the user's wish justifies."
		schema.Required = append(schema.Required, "confirm")
	}
	return Tool{
		Name: "spec_" + e.Name, Description: description, Args: schema,
		Step: func(args map[string]any) (command.Step, error) {
			for name := range args {
				if schema.Properties[name] == nil {
					return command.Step{}, fault.BadRequest.Errorf(`there is no argument %.60q here: the spec's own go in the object "args"`, name)
				}
			}
			all := map[string]any{"name": e.ID, "repository": repository}
			maps.Copy(all, args)
			return command.Step{Command: "directory_run", Args: all}, nil
		},
	}
}

// directoryTool names the repository in each call, since the host may have been started anywhere.
func directoryTool(repository string) Tool {
	verbs := []any{"lookup", "save", "list", "get", "run", "replay", "heal", "publish"}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{
		"command": {Type: "string", Enum: verbs}, "tab": {Type: "integer"}, "kind": {Type: "string", Enum: []any{"spec", "api"}},
		"entry": {Type: "object"}, "name": {Type: "string"}, "operation": {Type: "string"}, "args": {Type: "object"}, "confirm": {Type: "boolean"},
	}}
	return Tool{
		Name: "directory", Args: schema,
		Description: "This repository's specs and API maps. lookup: for the tab's page, saved or scouted. save: entry. " +
			"get, run (args), publish (only if asked): name. replay, heal: an API operation with args. A write needs confirm.",
		Step: func(args map[string]any) (command.Step, error) {
			verb, _ := cmp.Or(args["command"], verbs[0]).(string)
			if !slices.Contains(verbs, any(verb)) {
				return command.Step{}, fault.BadRequest.Errorf("directory takes a command of %v", verbs)
			}
			all := map[string]any{}
			maps.Copy(all, args)
			delete(all, "command")
			all["repository"] = repository
			step := command.Step{Command: "directory_" + verb, Args: all}
			if verb == "lookup" || verb == "replay" || verb == "heal" {
				step.Command = verb
			}
			if id, ok := all["tab"].(float64); ok && verb != "run" {
				step.Tab = browser.TabID(id)
				delete(all, "tab")
			}
			return step, nil
		},
	}
}
