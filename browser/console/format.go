package console

import (
	"regexp"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/protocol"
)

const maxText = 4 << 10 // bytes of a line

var specifier = regexp.MustCompile(`%[sdifoOc%]`)

// A message is the arguments of a console call, after some fixed text.
type message struct {
	prefix string
	args   []object
}

func (m message) size() int {
	if len(m.args) == 0 {
		return 0
	}
	return len(m.prefix) + protocol.Size(m.args)
}

// text joins the arguments as the console does. V8 has already converted those
// of %s, %d, %i and %f.
func (m message) text(in *inspector) string {
	var parts []string
	if m.prefix != "" {
		parts = append(parts, m.prefix)
	}
	args := m.args
	if len(args) > 1 && args[0].Type == "string" {
		format := in.argument(args[0])
		args = args[1:]
		parts = append(parts, specifier.ReplaceAllStringFunc(format, func(found string) string {
			if found == "%%" {
				return "%"
			}
			if len(args) == 0 {
				return found
			}
			arg := args[0]
			args = args[1:]
			if found == "%c" {
				return ""
			}
			return in.argument(arg)
		}))
	}
	for _, arg := range args {
		parts = append(parts, in.argument(arg))
	}
	return budget.Shorten(strings.Join(parts, " "), maxText)
}
