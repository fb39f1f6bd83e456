package outline

import (
	"slices"
	"strings"
	"unicode"
)

// joinTickers makes one line again of a text that the walk has split round a part that ticks, since
// no piece is what the page shows. steady has, for each such line, the pieces that do not tick.
func joinTickers(lines []line) (whole []line, steady map[int][]string) {
	ticks := func(l line) bool { return l.flags&ticking != 0 }
	if !slices.ContainsFunc(lines, ticks) {
		return lines, nil
	}
	steady = map[int][]string{}
	var to int
	for from := 0; from < len(lines); from = to {
		first := lines[from]
		for to = from + 1; to < len(lines) && first.role() == "text"; to++ {
			if l := lines[to]; l.role() != "text" || l.flags&joined == 0 || l.depth != first.depth {
				break
			}
		}
		pieces := lines[from:to]
		if len(pieces) == 1 || !slices.ContainsFunc(pieces, ticks) {
			whole = append(whole, pieces...)
			continue
		}
		text := ""
		for _, piece := range pieces {
			name, _ := piece.name()
			if !ticks(piece) {
				steady[len(whole)] = append(steady[len(whole)], name)
			}
			// The pieces have lost the spaces between them.
			if text != "" && name != "" && !strings.ContainsAny(text[len(text)-1:], "([$#") && !strings.ContainsAny(name[:1], ")].,;:!?%") {
				text += " "
			}
			text += name
		}
		first.body, first.flags = `text "`+text+`"`, first.flags|ticking
		whole = append(whole, first)
	}
	return whole, steady
}

// onlyTicked reports whether a text differs from the one that it has replaced in nothing but what ticks.
func (c comparison) onlyTicked(old, now int) bool {
	if c.now.lines[now].flags&ticking == 0 {
		return false
	}
	if before, split := c.old.steady[old]; split {
		return slices.Equal(before, c.now.steady[now])
	}
	return !slices.ContainsFunc(c.now.steady[now], func(piece string) bool { return !strings.Contains(c.old.lines[old].body, piece) })
}

// isTicker reports whether all of a line ticks.
func (v *version) isTicker(i int) bool { return v.lines[i].flags&ticking != 0 && len(v.steady[i]) == 0 }

// differs reports whether a line has changed by more than its ticking.
func differs(was, now line) bool {
	if now.flags&ticking == 0 {
		return was.body != now.body
	}
	// A countdown on a button ticks, but the button's being enabled does not.
	withoutDigits := func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}
	_, before := was.name()
	_, states := now.name()
	return now.role() != "row" && strings.Map(withoutDigits, before) != strings.Map(withoutDigits, states)
}
