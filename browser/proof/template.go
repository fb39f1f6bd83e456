package proof

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/nearest"
	"github.com/espai/espai/internal/origin"
)

var (
	placeholder = regexp.MustCompile(`\{\{\s*([\pL\pN_][\pL\pN_.-]*)\s*\}\}`)
	// scriptOnly is what JavaScript's regular expressions have and Go's lack.
	scriptOnly = regexp.MustCompile(`\(\?<?[=!]|\\[1-9ku]`)
)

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

// template is a text of a spec that may take arguments.
type template struct{ path, text string }

func (s *Spec) templates() []template {
	all := []template{{"target.url", s.Target.URL}}
	add := func(list string, i int, pairs ...string) {
		for pair := range slices.Chunk(pairs, 2) {
			if pair[1] != "" {
				all = append(all, template{fmt.Sprintf("%s[%d].%s", list, i, pair[0]), pair[1]})
			}
		}
	}
	for i, o := range s.Observe {
		add("observe", i, "target.name", o.Target.Name, "url", o.URL, "expect.bodyIncludes", o.Expect.BodyIncludes)
	}
	for i, a := range s.Act {
		add("act", i, "target.name", a.Target.Name, "value", a.Value)
	}
	for i, a := range s.Assert {
		add("assert", i, "target.name", a.Target.Name, "value", a.Value, "pattern", a.Pattern, "url", a.URL, "expected", a.Expected)
	}
	return all
}

// checkTexts finds the mistakes that the shape of the JSON does not show.
func (s *Spec) checkTexts() *SpecError {
	for _, t := range s.templates() {
		for _, key := range keysIn(t.text) {
			if s.InputSchema.Properties[key] == nil {
				return mistake(t.path, "takes {{%s}}, which inputSchema lacks%s", clip(key), s.nearestArgument(key))
			}
		}
		var cause string
		switch {
		case strings.HasSuffix(t.path, ".url"):
			cause = checkURL(t.text, t.path == "target.url")
		case strings.HasSuffix(t.path, ".pattern"):
			cause = checkPattern(t.text)
		}
		if cause != "" {
			return mistake(t.path, "%s", cause)
		}
	}
	for i, a := range s.Act {
		if a.As == "attr" && a.Attr == "" {
			return mistake(fmt.Sprintf("act[%d].attr", i), "is missing: name the attribute to read")
		}
	}
	return nil
}

func (s *Spec) nearestArgument(key string) string {
	if len(s.InputSchema.Properties) == 0 {
		return "; it has no properties"
	}
	return fmt.Sprintf("; the nearest is %q", nearest.Word(key, slices.Sorted(maps.Keys(s.InputSchema.Properties))))
}

var authority = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*:|//)/*[^/?#\\]*`)

func checkURL(address string, absolute bool) (cause string) {
	site := authority.FindString(address)
	if site == "" && !absolute && !strings.HasPrefix(address, "{{") {
		return ""
	}
	if _, err := origin.Parse(address); strings.Contains(site, "{{") || strings.HasPrefix(address, "{{") {
		return "takes its site from an argument; only the path and the query may"
	} else if err != nil {
		return "must begin with http:// or https:// and a host"
	} else if strings.Contains(site, "@") {
		return "holds a user name or a password; leave them out, and call basic_auth on the tab"
	}
	return ""
}

func checkPattern(pattern string) (cause string) {
	_, err := values{}.pattern(pattern)
	if bad, ok := errors.AsType[*syntax.Error](err); ok && !scriptOnly.MatchString(pattern) {
		return fmt.Sprintf("is no regular expression: %s in %q", bad.Code, clip(bad.Expr))
	}
	return ""
}
