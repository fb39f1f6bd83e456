package command

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
	"github.com/espai/espai/internal/protocol"
)

func clip(text string) string { return budget.Clip(text, 60) }

func typesOf(s *jsonschema.Schema) []string {
	if s.Type != "" {
		return []string{s.Type}
	}
	return s.Types
}

func typeOf(value any) string {
	switch v := value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64:
		if v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
			return "integer"
		}
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

// check returns a copy of value without nulls and aliases, or says where it first
// departs from the schema. A validator's own messages would not name the nearest field.
func check(s *jsonschema.Schema, value any, path string) (any, error) {
	if s == nil || len(typesOf(s)) == 0 {
		return value, nil
	}
	is, types := typeOf(value), typesOf(s)
	if !slices.Contains(types, is) && (is != "integer" || !slices.Contains(types, "number")) {
		return nil, fmt.Errorf("%q must be of type %s, not %s", path, strings.Join(types, " or "), is)
	}
	switch v := value.(type) {
	case string:
		if len(s.Enum) > 0 && !slices.Contains(s.Enum, value) {
			return nil, fmt.Errorf("%q must be one of %v, not %q", path, s.Enum, clip(v))
		}
	case float64:
		least, most := *cmp.Or(s.Minimum, new(math.Inf(-1))), *cmp.Or(s.Maximum, new(math.Inf(1)))
		if s.Type == "integer" && s.Minimum == nil {
			least = 0 // they are counts, sizes and ids
		}
		if v < least {
			return nil, fmt.Errorf("%q must be at least %.0f", path, least)
		} else if v > most {
			return nil, fmt.Errorf("%q must be at most %.0f", path, most)
		}
	case []any:
		return checkArray(s, v, path)
	case map[string]any:
		return checkObject(s, v, path)
	}
	return value, nil
}

func checkArray(s *jsonschema.Schema, items []any, path string) (any, error) {
	if s.MaxItems != nil && len(items) != *s.MaxItems {
		return nil, fmt.Errorf("%q must have %d items", path, *s.MaxItems)
	}
	checked := make([]any, len(items))
	for i, item := range items {
		var err error
		if checked[i], err = check(s.Items, item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

func checkObject(s *jsonschema.Schema, object map[string]any, path string) (any, error) {
	if path != "" {
		path += "."
	}
	checked := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		name, value := unalias(s, name, object[name])
		property := s.Properties[name]
		if open := s.AdditionalProperties; property == nil && (open == nil || open.Not == nil) {
			property = open
		} else if property == nil {
			return nil, errUnknown(s, path, name)
		} else if value == nil {
			continue
		}
		if _, twice := checked[name]; twice {
			return nil, fmt.Errorf("%q is given twice", path+name)
		}
		var err error
		if checked[name], err = check(property, value, path+name); err != nil {
			return nil, err
		}
	}
	for _, name := range s.Required {
		if _, given := checked[name]; !given {
			return nil, fmt.Errorf("%q is required", path+name)
		}
	}
	return checked, nil
}

// unalias reads "selector" as "sel", and "@e4" in either as the ref 4.
func unalias(s *jsonschema.Schema, name string, value any) (string, any) {
	if name == "selector" && s.Properties[name] == nil && s.Properties["sel"] != nil {
		name = "sel"
	}
	text, _ := value.(string)
	if digits, ok := strings.CutPrefix(text, "@e"); ok && name == "sel" && s.Properties["ref"] != nil {
		if ref, err := strconv.Atoi(digits); err == nil {
			return "ref", float64(ref)
		}
	}
	return name, value
}

func errUnknown(s *jsonschema.Schema, path, name string) error {
	known := slices.Sorted(maps.Keys(s.Properties))
	if meant := nearest.Meant(name, known); meant != "" {
		return fmt.Errorf("there is no argument %q; the nearest is %q", path+clip(name), path+meant)
	}
	return fmt.Errorf("there is no argument %q, only %s", path+clip(name), strings.Join(known, ", "))
}

// FromQuery reads arguments from a URL's query, for [Command.Prepare], giving each
// the type that the command wants. A flag is set by 1, true or no value at all.
func (c *Command) FromQuery(query url.Values) (map[string]any, error) {
	args := map[string]any{}
	for name, texts := range query {
		wanted := "string"
		if property := c.Args.Properties[name]; property != nil {
			wanted = cmp.Or(property.Type, wanted)
		}
		if len(texts) > 1 && wanted != "array" {
			return nil, fault.BadRequest.Errorf("%q is given %d times", clip(name), len(texts))
		}
		args[name] = typed(texts, wanted)
	}
	return args, nil
}

// typed leaves as a string what it cannot convert, for check to refuse.
func typed(texts []string, wanted string) any {
	text := texts[0]
	var value any
	switch {
	case wanted == "string":
	case wanted == "boolean":
		if flag, err := strconv.ParseBool(cmp.Or(text, "1")); err == nil {
			return flag
		}
	case wanted == "array" && !strings.HasPrefix(text, "["):
		items := make([]any, len(texts))
		for i, item := range texts {
			items[i] = item
		}
		return items
	case protocol.Unmarshal([]byte(text), &value) == nil:
		return value
	}
	return text
}
