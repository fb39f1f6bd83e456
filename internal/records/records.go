// Package records reads the rows that were collected from a page, and writes them as JSON, JSON lines or CSV.
//
// A row is a JSON object whose members are strings, lists of strings or null, in the order of its columns.
package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Cell is one member of a row.
type Cell struct {
	Key    string
	Values []string // nil for null
}

// Text returns the values, a line each.
func (c Cell) Text() string { return strings.Join(c.Values, "\n") }

// Parse returns a row's cells in order.
func Parse(row []byte) ([]Cell, error) {
	decoder := json.NewDecoder(bytes.NewReader(row))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, fmt.Errorf("the row %.40q is no JSON object", row)
	}
	var cells []Cell
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return nil, err
		}
		if value[0] == '"' {
			value = []byte("[" + string(value) + "]")
		}
		cell := Cell{Key: fmt.Sprint(key)}
		if err := json.Unmarshal(value, &cell.Values); err != nil {
			return nil, err
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

// Decode reads rows into a pointer to a slice. For a struct, it finds each field's cell by its json tag or its
// name, whatever their case and spacing, and converts the text to the field's type. An empty cell leaves it zero.
func Decode(rows []json.RawMessage, into any) error {
	target := reflect.TypeOf(into)
	if target == nil || target.Kind() != reflect.Pointer || target.Elem().Kind() != reflect.Slice {
		return fmt.Errorf("rows decode into a pointer to a slice, not %T", into)
	}
	fields := fieldsOf(indirect(target.Elem().Elem()))
	all := reflect.MakeSlice(target.Elem(), len(rows), len(rows))
	for i, row := range rows {
		var err error
		if fields != nil {
			row, err = convert(row, fields)
		}
		if err == nil {
			err = json.Unmarshal(row, all.Index(i).Addr().Interface())
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", i, err)
		}
	}
	reflect.ValueOf(into).Elem().Set(all)
	return nil
}

func indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// fieldsOf returns a struct's fields, named as encoding/json names them, by their plain names.
func fieldsOf(t reflect.Type) map[string]reflect.StructField {
	if t.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(t) {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && tag != "-" {
			if tag != "" {
				field.Name = tag
			}
			fields[plain(field.Name)] = field
		}
	}
	return fields
}

func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func convert(row []byte, fields map[string]reflect.StructField) ([]byte, error) {
	cells, err := Parse(row)
	if err != nil {
		return nil, err
	}
	object := map[string]any{}
	for _, cell := range cells {
		if field, ok := fields[plain(cell.Key)]; ok && cell.Text() != "" {
			if object[field.Name], err = valueFor(indirect(field.Type), cell); err != nil {
				return nil, fmt.Errorf("%q: %w", cell.Key, err)
			}
		}
	}
	return json.Marshal(object)
}

// number is one that reads the same in any country's manner, or has commas between its thousands.
var number = regexp.MustCompile(`^[-+]?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?([eE][-+]?\d+)?$`)

func valueFor(t reflect.Type, cell Cell) (any, error) {
	text := cell.Text()
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.Slice:
		return cell.Values, nil
	case t.Kind() == reflect.Bool:
		return strconv.ParseBool(text)
	case !zero.CanInt() && !zero.CanUint() && !zero.CanFloat():
		return text, nil
	case !number.MatchString(text):
		return nil, fmt.Errorf("%.40q is no number", text)
	}
	text = strings.NewReplacer(",", "", "+", "").Replace(text)
	if zero.CanFloat() {
		return strconv.ParseFloat(text, 64)
	}
	return strconv.ParseInt(text, 10, 64)
}
