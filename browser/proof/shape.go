package proof

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/nearest"
)

const (
	maxIterations = 1000
	dayMS         = 24 * 60 * 60 * 1000
)

// shape checks a decoded JSON value, and removes from it what is to be ignored.
// A schema validator would say neither which kind was meant nor which field is nearest.
type shape func(path string, value any) *SpecError

// fields are an object's. A name that ends in "?" is optional.
type fields map[string]shape

// specShape is the format.
func specShape() shape {
	element := object(fields{"role": matching(`^[a-zA-Z-]+$`, `an ARIA role, such as "button"`), "name": text, "nth?": whole(0, 100_000), "x-unnamed?": flag})
	status, point := whole(100, 599), pair(number(-1e6, 1e6))
	return topLevel(lenient(fields{
		"version": oneOf(Version, ExtendedVersion),
		"target": object(fields{
			"url": filled, "fingerprintStrategy?": text, "fingerprint?": text,
		}),
		"name":         matching(`^[a-z0-9][a-z0-9_]{0,63}$`, `in snake_case and at most 64 long, such as "sign_in"`),
		"description?": text,
		"inputSchema?": inputSchema,
		"observe?": list(tagged("kind", map[string]fields{
			"dom":  {"target": element, "as?": oneOf("exists", "text", "value")},
			"http": {"url": filled, "expect?": object(fields{"status?": status, "bodyIncludes?": text})},
			"exec": {"command": text, "expect?": object(fields{"exitCode?": whole(-255, 255), "stdoutIncludes?": text})},
			"note": {"source?": text, "field?": text},
		})),
		"act?": list(tagged("op", map[string]fields{
			"click":  {"target": element, "at?": point, "times?": whole(1, 3), "modifiers?": text, "button?": oneOf("left", "middle", "right")},
			"submit": {"target": element},
			"fill":   {"target": element, "value": text, "x-secret?": filled},
			"select": {"target": element, "value": text},
			"check":  {"target": element, "value": flagOrArgument},
			"read":   {"target": element, "as?": oneOf("text", "value", "attr"), "attr?": filled},
			"exec":   {"command": text, "timeoutMs?": whole(0, dayMS)},

			"key":         {"target?": element, "value": text, "times?": whole(1, browser.MaxKeyTimes)},
			"type":        {"target?": element, "value": text},
			"replace":     {"target": element, "old": text, "value": text},
			"select_text": {"target?": element, "value": filled, "index?": whole(0, 100_000)},
			"upload":      {"target": element, "value": filled},
			"drag":        {"target": element, "at?": point, "to?": element, "toAt?": point, "place?": text, "by?": point, "path?": list(point)},
			"dialog":      {"as": oneOf("alert", "confirm", "prompt", "beforeunload"), "accept": flag, "value?": text},
			"navigate":    {"url": filled},
			"reload":      {},
			"go":          {"value": matching(`^-?[1-9]\d?$`, `a number of pages in quotes, such as "-1"`)},
			"tab":         {"index": whole(0, MaxSteps)},
			"wait": {
				"until":  oneOf("text", "gone", "sel", "url", "network_idle", "domcontentloaded", "load", "request", "response", "download"),
				"value?": text, "timeoutMs?": whole(0, dayMS),
			},
		})),
		"assert?": list(tagged("kind", map[string]fields{
			"textPresent":          {"value": filled},
			"urlMatches":           {"pattern": filled},
			"elementExists":        {"target": element},
			"httpResponse":         {"url?": filled, "status?": status, "durationUnder?": number(0.001, dayMS)},
			"responseBodyIncludes": {"value": filled},
			"noErrors":             {},
			"hasAction":            {"id": filled},
			"numericDeltaFromEnv":  {"key": filled, "threshold?": number(-math.MaxFloat64, math.MaxFloat64)},
			"judgeScore":           {"scorer": filled, "expected?": text, "threshold?": number(0, 1), "judgeModel?": text},
		})),
		"x-skipIfDone?": list(object(fields{"from": whole(0, MaxSteps), "to": whole(0, MaxSteps)})),
		"x-newSince?":   oneOf(firstStep, lastStep),
		"loop?": object(fields{
			"maxIterations?": whole(1, maxIterations), "stopOnFailure?": flag,
			"budget?": object(fields{"timeMs?": whole(1, dayMS), "tokens?": whole(1, math.MaxInt32)}),
		}),
		"risk?": oneOf(string(Low), string(Medium), string(High)),
		"provenance?": lenient(fields{
			"synthesizedAt?": text,
			"synthesizer?":   lenient(fields{"name?": text, "model?": text, "promptHash?": text}),
			"author?":        lenient(fields{"name?": text, "email?": text}),
		}),
	}))
}

func clip(text string) string { return budget.Clip(text, 60) }

func wrongType(path string, value any, wanted string) *SpecError {
	is := "null"
	switch value.(type) {
	case string:
		is = "a text"
	case float64:
		is = "a number"
	case bool:
		is = "true or false"
	case []any:
		is = "a list"
	case map[string]any:
		is = "an object"
	}
	return mistake(path, "must be %s, not %s", wanted, is)
}

func text(path string, value any) *SpecError {
	if _, ok := value.(string); !ok {
		return wrongType(path, value, "a text in quotes")
	}
	return nil
}

func filled(path string, value any) *SpecError {
	if s, ok := value.(string); ok && strings.TrimSpace(s) == "" {
		return mistake(path, "is empty")
	}
	return text(path, value)
}

func flag(path string, value any) *SpecError {
	if _, ok := value.(bool); !ok {
		return wrongType(path, value, "true or false without quotes")
	}
	return nil
}

func flagOrArgument(path string, value any) *SpecError {
	if s, _ := value.(string); soleKey(s) != "" {
		return nil
	}
	return flag(path, value)
}

func matching(pattern, wanted string) shape {
	return func(path string, value any) *SpecError {
		if s, ok := value.(string); ok {
			if fits, _ := regexp.MatchString(pattern, s); !fits {
				return mistake(path, "must be %s, not %q", wanted, clip(s))
			}
		}
		return text(path, value)
	}
}

func oneOf(choices ...string) shape {
	return func(path string, value any) *SpecError {
		if s, ok := value.(string); ok && !slices.Contains(choices, s) {
			return mistake(path, "cannot be %q; the nearest is %q, of %s", clip(s), nearest.Word(s, choices), strings.Join(choices, ", "))
		}
		return text(path, value)
	}
}

func number(least, most float64) shape {
	return func(path string, value any) *SpecError {
		n, ok := value.(float64)
		if !ok {
			return wrongType(path, value, "a number without quotes")
		} else if n < least || n > most {
			return mistake(path, "must be from %s to %s, not %v", asText(least), asText(most), n)
		}
		return nil
	}
}

func whole(least, most float64) shape {
	return func(path string, value any) *SpecError {
		if n, ok := value.(float64); ok && n != math.Trunc(n) {
			return mistake(path, "must be a whole number, not %v", n)
		}
		return number(least, most)(path, value)
	}
}

func list(item shape) shape {
	return func(path string, value any) *SpecError {
		items, ok := value.([]any)
		if !ok {
			return wrongType(path, value, "a list")
		} else if len(items) > MaxSteps {
			return mistake(path, "has %d entries, and may have %d", len(items), MaxSteps)
		}
		for i, value := range items {
			if bad := item(fmt.Sprintf("%s[%d]", path, i), value); bad != nil {
				return bad
			}
		}
		return nil
	}
}

func pair(item shape) shape {
	return func(path string, value any) *SpecError {
		if items, ok := value.([]any); ok && len(items) != 2 {
			return mistake(path, "must be [x, y]")
		}
		return list(item)(path, value)
	}
}

// object refuses an unknown field, since a misspelt expectation would otherwise hold.
func object(known fields) shape {
	return func(path string, value any) *SpecError {
		members, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if !known.has(name) {
				return mistake(join(path, name), "is no field here; the nearest is %q", nearest.Word(name, known.names()))
			}
		}
		return lenient(known)(path, value)
	}
}

// lenient ignores an unknown field. Null is an absent one.
func lenient(known fields) shape {
	return func(path string, value any) *SpecError {
		members, ok := value.(map[string]any)
		if !ok {
			return wrongType(path, value, "an object")
		}
		maps.DeleteFunc(members, func(name string, member any) bool { return member == nil || !known.has(name) })
		for _, key := range slices.Sorted(maps.Keys(known)) {
			name, optional := strings.CutSuffix(key, "?")
			if member, given := members[name]; given {
				if bad := known[key](join(path, name), member); bad != nil {
					return bad
				}
			} else if !optional {
				return mistake(join(path, name), "is missing")
			}
		}
		return nil
	}
}

func (f fields) has(name string) bool { return slices.Contains(f.names(), name) }

func (f fields) names() []string {
	names := slices.Sorted(maps.Keys(f))
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], "?")
	}
	return names
}

// tagged is an object whose fields depend on one of them.
func tagged(tag string, kinds map[string]fields) shape {
	for _, known := range kinds {
		known[tag] = text
	}
	names := slices.Sorted(maps.Keys(kinds))
	return func(path string, value any) *SpecError {
		members, ok := value.(map[string]any)
		if !ok {
			return wrongType(path, value, "an object")
		} else if members[tag] == nil {
			return mistake(join(path, tag), "is missing: give one of %s", strings.Join(names, ", "))
		} else if bad := oneOf(names...)(join(path, tag), members[tag]); bad != nil {
			return bad
		}
		kind, _ := members[tag].(string)
		return object(kinds[kind])(path, value)
	}
}

// topLevel refuses a list under a near name, which would be ignored, and the spec pass without it.
func topLevel(rest shape) shape {
	meant := map[string]string{
		"observe": "observe", "observes": "observe", "observations": "observe",
		"act": "act", "acts": "act", "actions": "act",
		"assert": "assert", "asserts": "assert", "assertions": "assert",
	}
	return func(path string, value any) *SpecError {
		members, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if right := meant[strings.ToLower(name)]; right != "" && right != name && members[right] == nil {
				return mistake(name, "must be called %q", right)
			}
		}
		return rest(path, value)
	}
}

func inputSchema(path string, value any) *SpecError {
	members, ok := value.(map[string]any)
	if !ok {
		return wrongType(path, value, "an object")
	} else if members["type"] != "object" {
		return mistake(join(path, "type"), `must be "object"`)
	}
	return checkRefs(path, value, false)
}

var definition = regexp.MustCompile(`^#/(\$defs|definitions)/[^/%]+$`)

// checkRefs leaves no way to write a circle, which would overflow the validator's stack.
func checkRefs(path string, value any, defining bool) (bad *SpecError) {
	switch value := value.(type) {
	case []any:
		for i := 0; i < len(value) && bad == nil; i++ {
			bad = checkRefs(fmt.Sprintf("%s[%d]", path, i), value[i], defining)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			ref, isText := value[name].(string)
			isRef := strings.EqualFold(name, "$ref") || strings.EqualFold(name, "$dynamicRef")
			if isText && isRef && (defining || !definition.MatchString(ref)) {
				return mistake(join(path, name), "may only name an entry of $defs, from outside $defs; write the schema in its place")
			}
			defines := strings.EqualFold(name, "$defs") || strings.EqualFold(name, "definitions")
			if bad = checkRefs(join(path, name), value[name], defining || defines); bad != nil {
				break
			}
		}
	}
	return bad
}
