package apimap

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
)

const maxDepth = 24 // of a schema

// Schema is the part of JSON Schema that traffic can show. It has no field that could
// hold a value, and none that makes a stranger's schema costly to check. Nil allows anything.
type Schema struct {
	Type       Types              `json:"type,omitempty"`
	Format     string             `json:"format,omitempty"`
	Properties map[string]*Schema `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`
	// Values describes the members of an object whose keys are data.
	Values *Schema `json:"additionalProperties,omitempty"`
	Items  *Schema `json:"items,omitempty"`
}

// Types are the JSON types that a value may have. One alone is written as a string.
type Types []string

// MarshalJSON writes a string or a list.
func (t Types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// UnmarshalJSON reads either form.
func (t *Types) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]string)(t))
}

var typeNames = strings.Fields("object array string integer number boolean null")

func (s *Schema) validate(depth int) error {
	if s == nil {
		return nil
	}
	if depth > maxDepth {
		return fmt.Errorf("a schema nests at most %d deep", maxDepth)
	}
	for _, name := range s.Type {
		if !slices.Contains(typeNames, name) {
			return fmt.Errorf("%.30q is not a JSON type", name)
		}
	}
	for name, property := range s.Properties {
		if property == nil || !nameForm.MatchString(name) {
			return fmt.Errorf("the property %.60q needs a plain name and a schema", name)
		}
		if err := property.validate(depth + 1); err != nil {
			return err
		}
	}
	if err := s.Values.validate(depth + 1); err != nil {
		return err
	}
	return s.Items.validate(depth + 1)
}

// typeOf names the type of what encoding/json has decoded with UseNumber.
func typeOf(value any) string {
	switch v := value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case json.Number:
		if strings.ContainsAny(string(v), ".eE") {
			return "number"
		}
		return "integer"
	}
	return "null"
}

// check says where a value first departs from the schema. A field that the page never
// sent is refused too: a server would pass over a misspelt one in silence.
func (s *Schema) check(value any, place string) error {
	if s == nil {
		return nil
	}
	is := typeOf(value)
	if len(s.Type) > 0 && !slices.Contains(s.Type, is) && (is != "integer" || !slices.Contains(s.Type, "number")) {
		return fmt.Errorf("%q must be of type %s, not %s", place, strings.Join(s.Type, " or "), is)
	}
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			if err := s.Items.check(item, fmt.Sprintf("%s[%d]", place, i)); err != nil {
				return err
			}
		}
	case map[string]any:
		return s.checkObject(v, place)
	}
	return nil
}

func (s *Schema) checkObject(object map[string]any, place string) error {
	for _, name := range sortedKeys(object) {
		property, known := s.Properties[name]
		if !known {
			if property = s.Values; property == nil && len(s.Properties) > 0 {
				return errUnknown(place+".", name, sortedKeys(s.Properties))
			}
		}
		if err := property.check(object[name], fmt.Sprintf("%s.%.60s", place, name)); err != nil {
			return err
		}
	}
	for _, name := range s.Required {
		if _, given := object[name]; !given && !sessionField.MatchString(name) && !hiddenField.MatchString(name) {
			return fmt.Errorf("%.200q is required", place+"."+name)
		}
	}
	return nil
}

func errUnknown(prefix, name string, known []string) error {
	name = fmt.Sprintf("%.60s", name)
	if len(known) == 0 {
		return fmt.Errorf("there is no argument %q, nor any other", name)
	}
	return fmt.Errorf("there is no argument %q; the nearest is %q", prefix+name, prefix+nearest.Word(name, known))
}

// CheckNumbers refuses decoded JSON that holds a number of 2^53 or more, whose last digits are lost.
func CheckNumbers(value any) error {
	if inexact(value) {
		return fault.BadRequest.Errorf("a number of 2^53 or more loses digits on its way here: give it as a string, or the JSON as the body's text; nothing was sent")
	}
	return nil
}

// inexact reports a float that is too large to be the whole number that its sender wrote.
func inexact(value any) bool {
	switch v := value.(type) {
	case float64:
		return math.Abs(v) >= 1<<53
	case []any:
		return slices.ContainsFunc(v, inexact)
	case map[string]any:
		for _, member := range v {
			if inexact(member) {
				return true
			}
		}
	}
	return false
}

// fields adds the places of a schema's named members to a set, such as ".items[].id".
func (s *Schema) fields(place string, into map[string]bool) map[string]bool {
	if s == nil {
		return into
	}
	for name, property := range s.Properties {
		into[place+"."+name] = true
		property.fields(place+"."+name, into)
	}
	s.Values.fields(place+".*", into)
	return s.Items.fields(place+"[]", into)
}

// comparable returns the schema without what other cannot show, because its list was empty or its value null.
func (s *Schema) comparable(other *Schema) *Schema {
	switch {
	case s == nil || other == nil:
		return s
	case !slices.ContainsFunc(other.Type, func(name string) bool { return name != "null" }) && other.Properties == nil && other.Items == nil:
		return nil
	}
	pruned := &Schema{Properties: map[string]*Schema{}, Items: s.Items.comparable(other.Items), Values: s.Values.comparable(other.Values)}
	if other.Values == nil && other.Properties == nil {
		pruned.Values = nil // a table with no rows
	}
	for name, property := range s.Properties {
		pruned.Properties[name] = property.comparable(other.Properties[name])
	}
	return pruned
}
