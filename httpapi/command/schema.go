package command

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/internal/protocol"
)

const (
	timeoutArg = "timeout_ms"
	secretsArg = "secrets"
	maxTimeout = time.Hour
)

// Ref is an argument that holds a number from an outline.
type Ref int

// Milliseconds is an argument that holds a span of time, of at most an hour.
type Milliseconds int

// Duration converts m.
func (m Milliseconds) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Strings is an argument that holds one string, or a list of them.
type Strings []string

// UnmarshalJSON reads either form.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = []byte("[" + string(data) + "]")
	}
	return protocol.Unmarshal(data, (*[]string)(s))
}

func timeoutSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Minimum: new(1.0), Maximum: new(float64(maxTimeout.Milliseconds()))}
}

// schemaOf panics on a type that JSON cannot hold, which is a mistake in the program.
func schemaOf[A any]() *jsonschema.Schema {
	schema, err := jsonschema.For[A](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Ref]():          {Type: "integer", Minimum: new(1.0)},
		reflect.TypeFor[Milliseconds](): timeoutSchema(),
		reflect.TypeFor[Strings]():      {Types: []string{"string", "array"}, Items: &jsonschema.Schema{Type: "string"}},
	}})
	if err != nil {
		panic(fmt.Sprintf("command: the arguments %s: %v", reflect.TypeFor[A](), err))
	}
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	tidy(schema)
	return schema
}

// tidy drops the null that a pointer or a slice allows, since null means an absent
// argument anyway. It reads a description that begins "one of a|b|c" as an enum.
func tidy(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if len(s.Types) == 2 && s.Types[0] == "null" {
		s.Type, s.Types = s.Types[1], nil
	}
	if rest, ok := strings.CutPrefix(s.Description, "one of "); ok {
		choices, description, _ := strings.Cut(rest, " ")
		for choice := range strings.SplitSeq(strings.TrimRight(choices, ":;,"), "|") {
			s.Enum = append(s.Enum, choice)
		}
		s.Description = description
	}
	tidy(s.Items)
	tidy(s.AdditionalProperties)
	for _, property := range s.Properties {
		tidy(property)
	}
}

// None is the arguments of a command that takes none.
type None struct{}
