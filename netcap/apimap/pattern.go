package apimap

import (
	"regexp"
	"sync"
)

// A pattern is a regular expression that is compiled at its first use, so that no program pays for it as it starts.
type pattern func() *regexp.Regexp

func lazy(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func (p pattern) MatchString(text string) bool { return p().MatchString(text) }
