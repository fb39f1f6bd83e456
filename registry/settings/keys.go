package settings

import (
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/sitelist"
)

// key is a place in the layout: a value, or a table of more keys.
type key struct {
	path  string // such as search.brave.api_key
	tag   reflect.StructTag
	value reflect.Value
}

// keysOf lists the keys of a struct, each table before its own.
func keysOf(table reflect.Value, prefix string) (keys []key) {
	for field, value := range table.Fields() {
		k := key{prefix + field.Tag.Get("toml"), field.Tag, value}
		if keys = append(keys, k); k.isTable() && !k.isNamed() {
			keys = append(keys, keysOf(value, k.path+".")...)
		}
	}
	return keys
}

func (k key) isTable() bool { return k.value.Kind() == reflect.Struct || k.isNamed() }

// isNamed reports whether the key is a table of tables that the user names.
func (k key) isNamed() bool { return k.value.Kind() == reflect.Map }

func (k key) variable() string {
	return "ESPAI_" + strings.ToUpper(strings.ReplaceAll(k.path, ".", "_"))
}

// set stores a value as TOML decodes it. The error says what it must be, and never what it is.
func (k key) set(value any) error {
	switch k.value.Kind() {
	case reflect.Bool:
		flag, ok := value.(bool)
		if !ok {
			return errors.New("must be true or false, without quotes")
		}
		k.value.SetBool(flag)
	case reflect.Int:
		var least, most int64
		_, _ = fmt.Sscan(k.tag.Get("range"), &least, &most) // without the tag no value fits, which a test finds
		number, ok := value.(int64)
		if !ok || number < least || number > most {
			return fmt.Errorf("must be a whole number from %d to %d, without quotes or a unit", least, most)
		}
		k.value.SetInt(number)
	case reflect.Slice:
		items, ok := value.([]any)
		if !ok {
			return errors.New(`must be a list, such as ["a", "b"]`)
		}
		texts := make([]string, len(items)) // not nil: an empty list is not an absent one
		for i, item := range items {
			var err error
			if texts[i], err = k.text(item); err != nil {
				return fmt.Errorf("item %d %w", i+1, err)
			}
		}
		k.value.Set(reflect.ValueOf(texts))
	default:
		text, err := k.text(value)
		if err != nil {
			return err
		}
		k.value.SetString(text)
	}
	return nil
}

func (k key) text(value any) (string, error) {
	text, ok := value.(string)
	if !ok {
		return "", errors.New("must be text in quotes")
	}
	if k.tag.Get("form") == "exact" {
		return text, nil
	}
	text = strings.TrimSpace(text)
	if choices := strings.Fields(k.tag.Get("oneof")); len(choices) > 0 {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			return "", errors.New("must be one of " + strings.Join(choices, ", "))
		}
	}
	switch k.tag.Get("form") {
	case "word":
		if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return "", errors.New("must be ASCII with no spaces; copy it again")
		}
	case "id":
		if len(text) != 32 || strings.Trim(text, "abcdefghijklmnop") != "" {
			return "", errors.New("must be 32 letters from a to p, as chrome://extensions shows it")
		}
	case "site":
		return text, sitelist.CheckPattern(text)
	case "place":
		return text, policy.CheckPlace(text)
	case "url":
		u, err := url.Parse(text)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(text, "?#") {
			return "", errors.New("must be an http:// or https:// URL with no query")
		}
	}
	return text, nil
}

// typed reads a variable as the key's type. It leaves as text what it cannot, for set to refuse.
func (k key) typed(text string) any {
	switch k.value.Kind() {
	case reflect.Bool:
		if flag, err := strconv.ParseBool(text); err == nil {
			return flag
		}
	case reflect.Int:
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	case reflect.Slice:
		var items []any
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, item)
		}
		return items
	}
	return text
}
