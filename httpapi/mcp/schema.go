package mcp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/httpapi/command"
)

// unlisted are arguments that a model seldom needs, in any tool or in one. They still work, and help pages have them.
var unlisted = strings.Fields(`timeout_ms changes clicks back forward reload raw secrets provider label placeholder test_id alt title
	modifiers state since limit exact hidden styles format max_results overwrite frame args act.path
	accuracy upload_kbps download_kbps latency_ms cpu latitude longitude media mobile reduced_motion scale site touch user_agent
	observe.ref observe.role observe.near observe.nth find.from find.max find.nth
	screenshot.ref screenshot.role screenshot.near screenshot.nth screenshot.sel extract.near extract.nth extract.within extract.whole
	observe.name observe.sel screenshot.name extract.name`)

func tabSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Description: "default: last used"}
}

// schema joins the commands' arguments. Where two have one of the same name, the first says its type.
func (in intent) schema(commands command.Table) *jsonschema.Schema {
	properties := map[string]*jsonschema.Schema{"tab": tabSchema()}
	choice := &jsonschema.Schema{Type: "string", Description: "optional if the arguments tell"}
	for _, c := range commands {
		choice.Enum = append(choice.Enum, c.Name)
		for name, schema := range c.Args.Properties {
			hidden := slices.Contains(unlisted, name) || slices.Contains(unlisted, in.name+"."+name)
			if hidden && (name != "timeout_ms" || in.name != "wait") {
				continue
			}
			first := properties[name]
			if first == nil {
				first = plain(schema)
				properties[name] = first
			} else if !slices.Equal(first.Enum, schema.Enum) {
				first.Enum = nil
			}
			first.Description = cmp.Or(first.Description, brief(schema.Description), "for "+c.Name)
		}
	}
	if in.name == "tabs" {
		properties[profileArg] = &jsonschema.Schema{Type: "string", Description: "which browser, if several run"}
	}
	if len(commands) > 1 {
		properties["command"] = choice
	}
	return &jsonschema.Schema{Type: "object", Properties: properties}
}

// plain keeps of a schema what a model needs to write a value. It has one type, since
// Gemini's clients refuse a list of them, and with it every message.
func plain(s *jsonschema.Schema) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	out := &jsonschema.Schema{Type: cmp.Or(s.Type, "string"), Enum: s.Enum}
	if s.Type == "array" || slices.Contains(s.Types, "array") {
		out.Type, out.Items = "array", plain(cmp.Or(s.Items, &jsonschema.Schema{}))
	}
	// A target within an argument is written as the tool's own, so two of its members show the way.
	isTarget := s.Properties["ref"] != nil
	for name, property := range s.Properties {
		if !isTarget || name == "ref" || name == "name" || slices.Contains(s.Required, name) || name == "text" {
			if out.Properties == nil {
				out.Properties = map[string]*jsonschema.Schema{}
			}
			out.Properties[name] = plain(property)
		}
	}
	return out
}

// brief keeps a description's first clause. The help page has the rest.
func brief(description string) string {
	for _, end := range []string{". ", "; ", ", which "} {
		description, _, _ = strings.Cut(description, end)
	}
	if i := strings.Index(description, ": "); i > 20 {
		return description[:i]
	}
	return description
}
