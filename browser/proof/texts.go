package proof

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/espai/espai/internal/nearest"
	"github.com/espai/espai/internal/origin"
)

// scriptOnly is what JavaScript's regular expressions have and Go's lack.
var scriptOnly = regexp.MustCompile(`\(\?<?[=!]|\\[1-9ku]`)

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
		add("act", i, "target.name", a.Target.Name, "value", a.Value, "to.name", a.To.Name, "old", a.Old, "url", a.URL)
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
	return s.checkExtensions()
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
