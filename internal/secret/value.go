package secret

import (
	"encoding/json"
	"reflect"

	"github.com/espai/espai/internal/fault"
)

// maxDepth ends the walk of a value that refers to itself, which no encoder would take either.
const maxDepth = 10_000

// Value returns a copy of a result, of the same type, with [Mask.Text] applied to all the strings
// that it exports. Raw JSON is masked as JSON. A struct with the fields Type and Data is a file
// of that media type. An error keeps its chain, and gets a masked message.
func (m *Mask) Value(value any) any {
	v := m.view()
	switch value := value.(type) {
	case nil:
		return nil
	case error:
		if changes := fault.ChangesOf(value); len(changes) > 0 {
			masked := make([]string, len(changes))
			for i, change := range changes {
				masked[i] = v.text(change)
			}
			value = fault.WithChanges(value, masked)
		}
		if message := v.text(value.Error()); message != value.Error() {
			return &maskedError{message, value}
		}
		return value
	}
	masked := reflect.New(reflect.TypeOf(value)).Elem()
	masked.Set(reflect.ValueOf(value))
	v.walk(masked, 0)
	return masked.Interface()
}

type maskedError struct {
	message string
	cause   error
}

func (e *maskedError) Error() string { return e.message }
func (e *maskedError) Unwrap() error { return e.cause }

// walk masks a value in place. It first copies what that points to, which others may hold too.
func (v *view) walk(value reflect.Value, depth int) {
	kind := value.Kind()
	if depth++; depth > maxDepth || kind != reflect.Struct && (!value.CanSet() || value.IsZero()) {
		return
	}
	switch kind {
	case reflect.String:
		value.SetString(v.text(value.String()))
	case reflect.Pointer:
		value.Set(v.copyOf(value.Elem(), depth).Addr())
	case reflect.Interface:
		value.Set(v.copyOf(value.Elem(), depth))
	case reflect.Struct:
		v.walkStruct(value, depth)
	case reflect.Map:
		v.walkMap(value, depth)
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Uint8 {
			if value.Type().Implements(reflect.TypeFor[json.Marshaler]()) {
				value.SetBytes([]byte(v.json(string(value.Bytes()))))
			}
			return
		}
		value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		fallthrough
	case reflect.Array:
		for i := range value.Len() {
			v.walk(value.Index(i), depth)
		}
	default:
	}
}

func (v *view) copyOf(value reflect.Value, depth int) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	v.walk(copied, depth)
	return copied
}

func (v *view) walkStruct(value reflect.Value, depth int) {
	for field, member := range value.Fields() {
		switch {
		case !field.IsExported() && !field.Anonymous, field.Tag.Get("json") == "-":
		case field.Name == "Data" && field.Type == reflect.TypeFor[[]byte]():
			if mediaType := value.FieldByName("Type"); mediaType.Kind() == reflect.String && member.CanSet() {
				member.SetBytes(v.file(mediaType.String(), member.Bytes()))
			}
		default:
			v.walk(member, depth)
		}
	}
}

func (v *view) walkMap(value reflect.Value, depth int) {
	copied := reflect.MakeMapWithSize(value.Type(), value.Len())
	for key, item := range value.Seq2() {
		item = v.copyOf(item, depth)
		if text, ok := item.Interface().(string); ok && !v.valuesOnly && key.Kind() == reflect.String && looksGenerated(text) && isSecret(key.String(), text) {
			item = reflect.ValueOf(Stars)
		}
		copied.SetMapIndex(v.copyOf(key, depth), item)
	}
	value.Set(copied)
}
