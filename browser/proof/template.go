package proof

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var placeholder = regexp.MustCompile(`\{\{\s*([\pL\pN_][\pL\pN_.-]*)\s*\}\}`)

func keysIn(template string) (keys []string) {
	for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
		keys = append(keys, match[1])
	}
	return keys
}

// soleKey returns the key of a template that is one placeholder and no more.
func soleKey(template string) string {
	if match := placeholder.FindStringSubmatch(template); match != nil && match[0] == template {
		return match[1]
	}
	return ""
}

// values are arguments as text.
type values map[string]string

// expand makes one pass, so a placeholder inside an argument stays as it is.
func (v values) expand(template string, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(template, func(match string) string { return escape(v[soleKey(match)]) })
}

func (v values) text(template string) string {
	return v.expand(template, func(value string) string { return value })
}

func (v values) element(e Element) Element {
	e.Name = v.text(e.Name)
	return e
}

// action puts the arguments into what a step's risk depends on.
func (v values) action(a Action) Action {
	a.Target, a.To, a.URL = v.element(a.Target), v.element(a.To), v.url(a.URL)
	return a
}

// url escapes each argument, so that it stays within its segment or parameter.
func (v values) url(template string) string {
	return v.expand(template, func(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") })
}

// pattern lets each argument match only itself, however a URL spells it.
func (v values) pattern(template string) (*regexp.Regexp, error) {
	return regexp.Compile(v.expand(template, spellings))
}

// missing returns the first key in the templates that has no argument, or with blank an empty one.
func (v values) missing(blank bool, templates ...string) string {
	for _, key := range keysIn(strings.Join(templates, "\n")) {
		if value, given := v[key]; !given || blank && strings.TrimSpace(value) == "" {
			return key
		}
	}
	return ""
}

// spellings returns a pattern for a text as it is, and as a URL or a quoted string would hold it.
func spellings(text string) string {
	var pattern strings.Builder
	for _, char := range text {
		if char < 0x80 && isWordChar(char) {
			pattern.WriteRune(char)
			continue
		}
		fmt.Fprintf(&pattern, `(?:\\?\x{%x}|(?i:`, char)
		for _, b := range []byte(string(char)) {
			fmt.Fprintf(&pattern, "%%%02x", b)
		}
		if pattern.WriteString(")"); char == ' ' {
			pattern.WriteString(`|\+`)
		}
		pattern.WriteString(")")
	}
	return "(?:" + pattern.String() + ")"
}

func asText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	data, _ := json.Marshal(value) // it was decoded from JSON
	return string(data)
}
