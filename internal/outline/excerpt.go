package outline

import (
	"strings"
	"unicode/utf8"
)

// span is a part of a text, in bytes.
type span struct{ from, to int }

// excerpt keeps of a name, as it stands between its quotes, what lies within reach of some spans, which are in order.
func excerpt(name string, spans []span, reach int) string {
	var b strings.Builder
	done := 0
	for _, s := range spans {
		from := max(done, cutPoint(name, s.from-reach, s.from))
		if from > done {
			b.WriteString("…")
		}
		done = max(from, cutPoint(name, s.to+reach, s.to))
		b.WriteString(name[from:done])
	}
	if done < len(name) {
		b.WriteString("…")
	}
	return b.String()
}

// cutPoint returns a place near at that splits no character and no escape. It prefers a space a little towards keep.
func cutPoint(name string, at, keep int) int {
	const slack = 16
	if at <= 0 || at >= len(name) {
		return min(max(at, 0), len(name))
	}
	if at < keep {
		if i := strings.IndexByte(name[at:min(keep, at+slack, len(name))], ' '); i >= 0 {
			return at + i + 1
		}
	} else if from := max(keep, at-slack); strings.Contains(name[from:at], " ") {
		return from + strings.LastIndexByte(name[from:at], ' ')
	}
	end := 0
	for end < at {
		_, size := utf8.DecodeRuneInString(name[end:])
		if strings.HasPrefix(name[end:], `\u`) {
			size = len(`\u0000`)
		} else if name[end] == '\\' {
			size = len(`\n`)
		}
		end += size
	}
	return min(end, len(name))
}

// clipQuoted cuts a name, as it stands between its quotes, to about size bytes.
func clipQuoted(name string, size int) string { return excerpt(name, []span{{}}, size) }

// withName returns a line that has a name with another.
func (l line) withName(name string) line {
	_, states := l.name()
	l.body = l.role() + ` "` + name + `"` + states
	return l
}
