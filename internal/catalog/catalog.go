// Package catalog is how a host describes its commands at GET /commands, for a client that links none of the engine.
package catalog

import (
	"encoding/json"
	"slices"
)

// Entry is one command. Its fields are those of a command.Command.
type Entry struct {
	Name     string `json:"name"`
	Group    string `json:"group,omitzero"`
	Summary  string `json:"summary,omitzero"`
	Help     string `json:"help,omitzero"`
	Example  string `json:"example,omitzero"`
	NeedsTab bool   `json:"needs_tab,omitzero"`
	Args     Schema `json:"args"`
}

// Schema is the part of JSON Schema that says how to write a value.
type Schema struct {
	Type        any                `json:"type,omitzero"` // a name, a list of names, or nil for any value
	Description string             `json:"description,omitzero"`
	Enum        []string           `json:"enum,omitzero"`
	Items       *Schema            `json:"items,omitzero"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitzero"`
}

// UnmarshalJSON also reads true, which is how a schema says that any value fits.
func (s *Schema) UnmarshalJSON(data []byte) error {
	type plain Schema
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, (*plain)(s))
}

// Allows reports whether the schema names a type.
func (s *Schema) Allows(kind string) bool {
	list, _ := s.Type.([]any)
	return s.Type == kind || slices.Contains(list, any(kind))
}

// IsTarget reports whether the schema is that of an object which names an element.
func (s *Schema) IsTarget() bool { return s.Properties["ref"] != nil && s.Properties["name"] != nil }
