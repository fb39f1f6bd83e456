package apimap

import (
	"slices"
)

const (
	maxProperties = 200 // an object with more is keyed by data
	manyAlike     = 8   // as is one with this many unheard-of keys of one type
)

var formats = []struct {
	name string
	form pattern
}{
	{"date-time", lazy(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$`)},
	{"date", lazy(`^\d{4}-\d\d-\d\d$`)},
	{"uuid", lazy(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)},
	{"email", lazy(`^[^\s@/]+@[^\s@/]+\.[a-z]+$`)},
}

// A shape is what some values have in common. Its keys may still be data: schema decides.
type shape struct {
	types   map[string]int // how many values had each
	format  string         // of all the strings
	members map[string]*shape
	values  *shape // of the members whose keys are data
	items   *shape
}

func ensure(s **shape) *shape {
	if *s == nil {
		*s = &shape{types: map[string]int{}, members: map[string]*shape{}}
	}
	return *s
}

func (s *shape) member(key string) *shape {
	if s.members[key] == nil {
		if len(s.members) >= maxProperties || dataKey(key) {
			return ensure(&s.values)
		}
		s.members[key] = ensure(new(*shape))
	}
	return s.members[key]
}

// observe adds a value, and notes the identities in it. names says whether its field holds one.
func (s *shape) observe(value any, names bool, known identities, depth int) {
	if depth == maxDepth {
		return
	}
	switch v := value.(type) {
	case string:
		if names {
			known.add(v)
		}
		if s.types["string"] == 0 || s.format != "" {
			s.agree(formatOf(v))
		}
	case []any:
		for _, item := range v {
			ensure(&s.items).observe(item, names, known, depth+1)
		}
	case map[string]any:
		for _, key := range sortedKeys(v) {
			is := typeOf(v[key])
			s.member(key).observe(v[key], (is == "string" || is == "array") && key != "__typename" && identityField.MatchString(key), known, depth+1)
		}
	}
	s.types[typeOf(value)]++
}

func formatOf(text string) string {
	for _, format := range formats {
		if len(text) < 100 && format.form.MatchString(text) {
			return format.name
		}
	}
	return ""
}

func (s *shape) agree(format string) {
	if s.types["string"] == 0 {
		s.format = format
	} else if s.format != format {
		s.format = ""
	}
}

func (s *shape) merge(other *shape) {
	if other.types["string"] > 0 {
		s.agree(other.format)
	}
	for name, count := range other.types {
		s.types[name] += count
	}
	for _, key := range sortedKeys(other.members) {
		s.member(key).merge(other.members[key])
	}
	if other.values != nil {
		ensure(&s.values).merge(other.values)
	}
	if other.items != nil {
		ensure(&s.items).merge(other.items)
	}
}

func (s *shape) count() (n int) {
	for _, count := range s.types {
		n += count
	}
	return n
}

func (s *shape) typeNames() Types {
	types := sortedKeys(s.types)
	if s.types["number"] > 0 {
		types = slices.DeleteFunc(types, func(name string) bool { return name == "integer" })
	}
	return types
}

// alike reports whether two shapes have one type and, if they are objects, mostly the same keys.
func (s *shape) alike(other *shape) bool {
	kind := func(s *shape) int {
		return slices.IndexFunc([]string{"object", "array", "string", "boolean"}, func(name string) bool { return s.types[name] > 0 })
	}
	return kind(s) == kind(other) && (len(s.members)+len(other.members) == 0 || overlap(s.members, other.members) >= 0.5)
}

// overlap returns the share of all the keys that both maps have.
func overlap[V any](a, b map[string]V) float64 {
	both := 0
	for key := range a {
		if _, ok := b[key]; ok {
			both++
		}
	}
	return float64(both) / float64(max(1, len(a)+len(b)-both))
}

// uniform reports whether an object's members are all alike, nulls aside.
func (s *shape) uniform() bool {
	keys := slices.DeleteFunc(sortedKeys(s.members), func(key string) bool { return s.members[key].types["null"] == s.members[key].count() })
	return !slices.ContainsFunc(keys, func(key string) bool { return !s.members[keys[0]].alike(s.members[key]) })
}

// keyedByData reports whether an object that is found under name is a table rather than a record.
func (s *shape) keyedByData(name string, known identities) bool {
	keys := sortedKeys(s.members)
	if len(keys) == 0 {
		return false
	}
	if len(keys) == maxProperties || index.MatchString(name) {
		return true
	}
	if !s.uniform() {
		return false
	}
	first := s.members[keys[0]]
	if isCollection(name) || s.values != nil && first.alike(s.values) {
		return true
	}
	unheard := !slices.ContainsFunc(keys, common)
	return unheard && (slices.ContainsFunc(keys, known.has) || len(keys) >= manyAlike || len(keys) > 1 && len(first.members) > 0)
}

// schema describes the values that were found under name.
func (s *shape) schema(name string, known identities) *Schema {
	if s == nil {
		return nil
	}
	schema := &Schema{Type: s.typeNames(), Format: s.format, Items: s.items.schema("", known)}
	if s.types["array"] > 0 && schema.Items == nil {
		schema.Items = &Schema{}
	}
	var values *shape
	if s.values != nil {
		ensure(&values).merge(s.values)
	}
	table := s.keyedByData(name, known)
	for _, key := range sortedKeys(s.members) {
		member := s.members[key]
		if known.has(key) || table && !common(key) {
			ensure(&values).merge(member)
			continue
		}
		if schema.Properties == nil {
			schema.Properties = map[string]*Schema{}
		}
		schema.Properties[key] = member.schema(key, known)
		if member.count() == s.types["object"] {
			schema.Required = append(schema.Required, key)
		}
	}
	schema.Values = values.schema("", known)
	return schema
}

// loosen makes a schema of what the page sent fit for what a caller may send: a whole
// number shows no more than a number, null no type at all, and one request no requirement.
func (s *Schema) loosen(keepRequired bool) {
	if s == nil {
		return
	}
	if i := slices.Index(s.Type, "integer"); i >= 0 {
		s.Type[i] = "number"
	} else if slices.Equal(s.Type, Types{"null"}) {
		s.Type = nil
	}
	if !keepRequired {
		s.Required = nil
	}
	for _, property := range s.Properties {
		property.loosen(false)
	}
	s.Values.loosen(false)
	s.Items.loosen(false)
}
