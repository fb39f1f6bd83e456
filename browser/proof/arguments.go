package proof

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

const (
	maxArgumentBytes = 1 << 20
	// maxExpanded bounds a spec's texts with their arguments in them, since one may be taken many times.
	maxExpanded = 8 << 20
)

// bind checks arguments against the schema, adds its defaults, and tells hidden of the secret ones.
func (s *Spec) bind(args map[string]any, hidden *secrets) (values, error) {
	data, err := json.Marshal(args) // a Go caller's may be of any type
	if len(data) > maxArgumentBytes {
		return nil, fault.TooLarge.Errorf("the arguments are over 1 MiB; nothing was done")
	}
	var given map[string]any
	if err = cmp.Or(err, json.Unmarshal(data, &given)); err != nil {
		return nil, fault.BadRequest.Errorf("the arguments are not JSON (%w); nothing was done", err)
	}
	all := map[string]any{}
	for key, property := range s.InputSchema.Properties {
		var value any
		if json.Unmarshal(property.Default, &value) == nil && value != nil {
			all[key] = value
		}
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	maps.Copy(all, given)
	bound := values{}
	for key, value := range all {
		if n, ok := value.(float64); ok && math.Abs(n) >= 1<<53 {
			return nil, fault.BadRequest.Errorf("the argument %s is a number of 2^53 or more, which loses digits: make it a string; nothing was done", quote(key))
		}
		bound[key] = asText(value)
		if _, isFlag := value.(bool); !isFlag && s.InputSchema.Properties[key] != nil && s.isSecret(key) {
			hidden.add(bound[key])
		}
	}
	for _, a := range s.Act {
		if a.Op == "fill" && secretWords.MatchString(a.Target.Name) && !placeholder.MatchString(a.Value) {
			hidden.add(a.Value) // another runner's spec may hold one
		}
	}
	if hidden.full() {
		return nil, fault.TooLarge.Errorf("the secret arguments are over %d lines or %d characters; nothing was done", maxPieces, maxPieces*pieceRunes)
	}
	if cause := cmp.Or(s.mismatch(all), s.unusable(bound)); cause != "" {
		return nil, fault.BadRequest.Errorf("%s; nothing was done", budget.Clip(hidden.hide(cause), 500))
	}
	return bound, nil
}

func (s *Spec) mismatch(args map[string]any) (cause string) {
	schema := s.InputSchema
	open := schema.PatternProperties != nil || schema.AdditionalProperties != nil && schema.AdditionalProperties.Not == nil
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if schema.Properties[key] == nil && !open {
			return "the spec takes no argument " + quote(key) + s.nearestArgument(key)
		}
	}
	for _, key := range schema.Required {
		if _, given := args[key]; !given {
			return "the argument " + quote(key) + " is required"
		}
	}
	resolved, err := resolveSchema(schema)
	if err == nil {
		err = resolved.Validate(args)
	}
	if err != nil {
		return "the arguments do not fit inputSchema: " + strings.NewReplacer("validating root: ", "", "validating /properties/", "").Replace(err.Error())
	}
	return ""
}

// unusable finds arguments that fit the schema, but would change what a step means.
func (s *Spec) unusable(v values) (cause string) {
	size := 0
	for _, t := range s.templates() {
		isURL := strings.HasSuffix(t.path, ".url")
		for _, key := range keysIn(t.text) {
			if size += len(v[key]); size > maxExpanded {
				return "the spec is over 8 MiB with its arguments in it"
			} else if isURL && (v[key] == "." || v[key] == "..") {
				return "the argument " + quote(key) + " would lead " + t.path + " to another path"
			}
		}
	}
	if key := v.missing(false, s.Target.URL); key != "" {
		return "target.url needs the argument " + quote(key)
	}
	for _, a := range s.Act {
		if v.skips(a) {
			continue
		}
		// An empty name would fit any element.
		if key := v.missing(true, a.Target.Name, a.To.Name, a.URL, a.Old); key != "" {
			return "the " + a.Op + " on " + a.Target.String() + " needs the argument " + quote(key)
		}
		if value := v.text(a.Value); a.Op == "check" && value != "true" && value != "false" {
			return "the argument " + quote(soleKey(a.Value)) + " must be true or false"
		}
	}
	return ""
}

// skips reports whether an action only sets a field from an optional argument that was left out.
func (v values) skips(a Action) bool {
	absent := func(template string) bool { return soleKey(template) != "" && v.missing(false, template) != "" }
	return (a.sets() || a.Op == "upload" || a.Op == "type") && (absent(a.Value) || absent(a.Target.Name))
}

func quote(text string) string { return `"` + clip(text) + `"` }
