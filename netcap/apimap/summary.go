package apimap

import (
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
)

const maxOutlined = 120 // bytes of a line for a query, a body or an answer

// Summary describes the operation in a line: its name, its query, and the top of its body and its answer.
func (e Endpoint) Summary() string {
	line := e.String()
	if e.Servers != nil {
		line += " on " + e.Origin
	}
	line += " (" + e.ID + ")"
	if query := slices.DeleteFunc(e.parameters("query"), sessionField.MatchString); len(query) > 0 {
		line += " query " + budget.Clip(strings.Join(query, ","), maxOutlined)
	}
	if mediaType, schema := e.sends(); mediaType != "" {
		if e.GraphQL != nil && schema != nil {
			schema = schema.Properties[variablesArg]
			line += " body.variables "
		} else {
			line += " body "
		}
		line += budget.Clip(schema.outline(mediaType), maxOutlined)
	}
	if mediaType, schema := e.answers(); mediaType != "" {
		line += " → " + budget.Clip(schema.outline(mediaType), maxOutlined)
	}
	return line
}

// outline names the fields at the top of a schema. unknown stands for one that says nothing.
func (s *Schema) outline(unknown string) string {
	switch {
	case s == nil || len(s.Type) == 0:
		return unknown
	case s.Items != nil:
		return "[" + s.Items.outline("") + "]"
	case slices.Contains(s.Type, "object"):
		return "{" + strings.Join(sortedKeys(s.Properties), ",") + "}"
	}
	return strings.Join(s.Type, "|")
}
