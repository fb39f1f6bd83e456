package jsonpart

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/espai/espai/internal/budget"
)

const (
	maxShape      = 4 << 10 // bytes; a larger shape loses its deepest levels
	maxShapeDepth = 10
	maxFields     = 100 // an object with more keys is taken for a table by id,
	tableKeys     = 3   // and shows this many
	maxShownKey   = 60
)

var plainKey = regexp.MustCompile(`^[\pL\pN_$@.-]+$`)

// A shape is what all the values at one place in a document have looked like.
type shape struct {
	seen  int
	types []string // in the order met

	shortest, longest int
	item              *shape

	objects, widest int
	keys            []string
	fields          map[string]*shape
	rest            *shape // of the fields past maxFields
}

// String describes the structure, to the depth that fits.
func (s *shape) String() string {
	for depth := maxShapeDepth; ; depth-- {
		if text := s.describe(depth); len(text) <= maxShape || depth == 1 {
			return text
		}
	}
}

func typeName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	default:
		return kind.String()
	}
}

// add merges the decoder's next value into the shape.
func (s *shape) add(decoder *jsontext.Decoder, depth int) error {
	kind := decoder.PeekKind()
	s.seen++
	if name := typeName(kind); !slices.Contains(s.types, name) {
		s.types = append(s.types, name)
	}
	if depth == 0 || kind != '[' && kind != '{' {
		return decoder.SkipValue()
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	members := s.addFields
	if kind == '[' {
		members = s.addItems
	}
	if err := members(decoder, depth-1); err != nil {
		return err
	}
	_, err := decoder.ReadToken()
	return err
}

func (s *shape) addItems(decoder *jsontext.Decoder, depth int) error {
	first := s.item == nil
	if first {
		s.item = &shape{}
	}
	length := 0
	for ; decoder.PeekKind() != ']'; length++ {
		if err := s.item.add(decoder, depth); err != nil {
			return err
		}
	}
	if first || length < s.shortest {
		s.shortest = length
	}
	s.longest = max(s.longest, length)
	return nil
}

func (s *shape) addFields(decoder *jsontext.Decoder, depth int) error {
	s.objects++
	for count := 1; decoder.PeekKind() != '}'; count++ {
		key, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		s.widest = max(s.widest, count)
		if err := s.field(key.String()).add(decoder, depth); err != nil {
			return err
		}
	}
	return nil
}

func (s *shape) field(key string) *shape {
	switch {
	case s.fields[key] != nil:
		return s.fields[key]
	case len(s.keys) == maxFields:
		if s.rest == nil {
			s.rest = &shape{}
		}
		return s.rest
	case s.fields == nil:
		s.fields = map[string]*shape{}
	}
	s.keys = append(s.keys, key)
	s.fields[key] = &shape{}
	return s.fields[key]
}

func (s *shape) describe(depth int) string {
	types := slices.Clone(s.types)
	for i, name := range types {
		switch {
		case name == "array" && depth == 0:
			types[i] = "[…]"
		case name == "array":
			types[i] = "[" + s.describeItems(depth-1) + "]"
		case name == "object" && depth == 0:
			types[i] = "{…}"
		case name == "object":
			types[i] = "{" + s.describeFields(depth-1) + "}"
		}
	}
	return strings.Join(types, "|")
}

func (s *shape) describeItems(depth int) string {
	switch s.longest {
	case 0:
		return ""
	case s.shortest:
		return fmt.Sprintf("%d×%s", s.longest, s.item.describe(depth))
	default:
		return fmt.Sprintf("%d-%d×%s", s.shortest, s.longest, s.item.describe(depth))
	}
}

func (s *shape) describeFields(depth int) string {
	keys := s.keys
	table := s.rest != nil && len(s.rest.types) == 1 && s.rest.seen >= tableKeys
	if table {
		keys = keys[:tableKeys]
	}
	var fields []string
	for _, key := range keys {
		field := s.fields[key]
		if len(key) > maxShownKey {
			key = budget.Head(key, maxShownKey) + "…"
		}
		if !plainKey.MatchString(key) {
			key = strconv.Quote(key)
		}
		if !table {
			if field.seen < s.objects {
				key += "?"
			}
			key += ":" + field.describe(depth)
		}
		fields = append(fields, key)
	}
	if s.rest != nil {
		fields = append(fields, fmt.Sprintf("…(%d keys):%s", s.widest, s.rest.describe(depth)))
	}
	return strings.Join(fields, ",")
}
