package proof

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/unicode/norm"

	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// snakeCase makes a name of a label. One with no Latin letters or digits gives the fallback.
func snakeCase(label, fallback string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(label))
	words := strings.FieldsFunc(plain, func(r rune) bool { return r > unicode.MaxASCII || !isWordChar(r) })
	name := strings.Join(words[:min(len(words), 5)], "_")
	return cmp.Or(strings.TrimRight(name[:min(len(name), 50)], "_"), fallback)
}

func unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprint(name, "_", n)
	}
	taken[free] = true
	return free
}

// addParameter gives the spec an argument for a field, and returns its placeholder.
func (s *Spec) addParameter(field snapshot.Part, property *jsonschema.Schema, required bool) string {
	schema, taken := s.InputSchema, map[string]bool{}
	for key := range schema.Properties {
		taken[key] = true
	}
	key := unique(snakeCase(field.Name, snakeCase(field.Key, "value")), taken)
	property.Description = clip(field.Name)
	schema.Properties[key], schema.PropertyOrder = property, append(schema.PropertyOrder, key)
	if required {
		schema.Required = append(schema.Required, key)
	}
	return "{{" + key + "}}"
}

func propertyOf(field snapshot.Part) *jsonschema.Schema {
	property := &jsonschema.Schema{Type: "string"}
	switch {
	case field.Secret:
		property.Format, property.WriteOnly = "password", true
	case field.Kind == script.Checkbox:
		property.Type = "boolean"
	case field.Role == "spinbutton", field.Role == "slider":
		property.Type = "number"
	case field.Type == "email", field.Type == "date":
		property.Format = field.Type
	}
	property.Enum = enumOf(field.Options)
	return property
}

func enumOf(labels []string) (enum []any) {
	for _, label := range labels {
		if label != "" && !slices.Contains(enum, any(label)) {
			enum = append(enum, label)
		}
	}
	return enum
}

func opFor(field snapshot.Part) string {
	switch field.Kind {
	case script.Checkbox, script.Radio:
		return "check"
	case script.Select, script.Combobox:
		return "select"
	default:
		return "fill"
	}
}

// addFields gives the spec an argument and a step for each field, and one for each group of radio buttons.
func (p *page) addFields(spec *Spec, fields []snapshot.Part) {
	fields = fields[:min(len(fields), MaxSteps+1)]
	seen := map[string]bool{}
	for _, field := range fields {
		if field.Kind != script.Radio {
			value := spec.addParameter(field, propertyOf(field), field.Required || field.Secret)
			spec.Act = append(spec.Act, Action{Op: opFor(field), Target: p.element(field), Value: value})
		} else if group := groupOf(field); !seen[group] {
			seen[group] = true
			p.addRadios(spec, only(fields, func(other snapshot.Part) bool { return other.Kind == script.Radio && groupOf(other) == group }))
		}
	}
}

func groupOf(radio snapshot.Part) string {
	if radio.Type == "radio" {
		return radio.Key
	}
	return radio.Group
}

// addRadios takes the name of the one to check as an argument.
func (p *page) addRadios(spec *Spec, radios []snapshot.Part) {
	first := p.element(radios[0])
	var names []string
	for _, radio := range radios {
		e := p.element(radio)
		if names = append(names, e.Name); e.Name == "" || *cmp.Or(e.Nth, new(0)) != *cmp.Or(first.Nth, new(0)) {
			// One name and one nth cannot tell these from the radio buttons of other groups.
			for _, radio := range radios {
				value := spec.addParameter(radio, &jsonschema.Schema{Type: "boolean"}, false)
				spec.Act = append(spec.Act, Action{Op: "check", Target: p.element(radio), Value: value})
			}
			return
		}
		first.Nth = cmp.Or(first.Nth, e.Nth)
	}
	group := snapshot.Part{Name: cmp.Or(radios[0].Group, radios[0].Key)}
	required := slices.ContainsFunc(radios, func(radio snapshot.Part) bool { return radio.Required })
	first.Name = spec.addParameter(group, &jsonschema.Schema{Type: "string", Enum: enumOf(names)}, required)
	spec.Act = append(spec.Act, Action{Op: "check", Target: first, Value: "true"})
}

const anySegment = "[^/?#]+"

// pathPattern matches an address's path, with any id in the place of one, and arguments in the place of their values.
func pathPattern(address string, keyOf func(segment string) string) string {
	path, _, _ := strings.Cut(strings.TrimPrefix(address, authority.FindString(address)), "#")
	path, _, _ = strings.Cut(path, "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = regexp.QuoteMeta(strings.ReplaceAll(segment, "{", "%7B"))
		if strings.ContainsFunc(segment, unicode.IsDigit) {
			segments[i] = anySegment
		}
		if keyOf != nil {
			segments[i] = cmp.Or(keyOf(segment), segments[i])
		}
	}
	return "^https?://[^/]+" + strings.Join(segments, "/") + "([?#]|$)"
}
