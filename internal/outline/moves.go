package outline

import (
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
)

// placement is what has become of a matched line's place.
type placement byte

const (
	kept      placement = iota
	reordered           // among its siblings
	rehomed             // it has another holder
	carried             // by a holder that has moved
)

// placements says of each new line whether it has moved.
func (c comparison) placements() []placement {
	places := make([]placement, len(c.now.lines))
	staying := slices.Clone(c.now.twin)
	for i, was := range c.now.twin {
		if was < 0 {
			continue
		}
		if p := c.now.parent(i); p >= 0 && places[p] != kept {
			places[i], staying[i] = carried, -1
		} else if c.now.lines[i].ref != 0 && c.hasOtherHolder(i) {
			places[i], staying[i] = rehomed, -1
		}
	}
	for i, steady := range inOrder(staying) {
		if steady || staying[i] < 0 {
			continue
		}
		if p := c.now.parent(i); p >= 0 && places[p] != kept {
			places[i] = carried
		} else {
			places[i] = reordered
		}
	}
	return places
}

func (c comparison) hasOtherHolder(i int) bool {
	before, sureBefore := c.old.matchedHolder(c.now.twin[i])
	after, sureAfter := c.now.matchedHolder(i)
	if after >= 0 {
		after = c.now.twin[after]
	}
	return sureBefore && sureAfter && before != after
}

// matchedHolder returns the nearest holder that both versions have. A heading that has come or gone
// gives lines another holder without moving them, so past one the answer is not sure.
func (v *version) matchedHolder(i int) (holder int, sure bool) {
	for holder = v.owner[i]; holder >= 0 && v.twin[holder] < 0; holder = v.owner[holder] {
		if v.lines[holder].headingLevel() > 0 {
			return holder, false
		}
	}
	return holder, true
}

// whereabouts says where a line that has moved now is.
func (v *version) whereabouts(i int, place placement) string {
	text := " moved"
	holder := v.owner[i]
	if place == rehomed && holder >= 0 {
		text += " into " + v.lines[holder].label()
		if title := v.title(holder); title >= 0 {
			text += " under " + v.lines[title].label()
		}
	}
	for at := i - 1; at > holder; at-- {
		if v.lines[at].depth == v.lines[i].depth {
			return text + " after " + v.lines[at].label()
		}
	}
	if place == rehomed && holder >= 0 {
		return text
	}
	if text += " to the top"; holder >= 0 {
		text += " of " + v.lines[holder].label()
	}
	return text
}

// title returns the line that tells a holder with no name from its like, or -1: the text before it, or a holder of its own.
func (v *version) title(i int) int {
	if v.lines[i].isNamed() {
		return -1
	}
	if i > 0 && v.lines[i-1].role() == "text" && v.lines[i-1].depth == v.lines[i].depth {
		return i - 1
	}
	for i >= 0 && !v.lines[i].isNamed() {
		i = v.owner[i]
	}
	return i
}

func (l line) isNamed() bool { return strings.Contains(l.body, `"`) }

// label is a line in brief, for naming it within another.
func (l line) label() string {
	body := l.role()
	if name, _ := l.name(); name != "" {
		body += ` "` + clipQuoted(name, 40) + `"`
	} else if l.isNamed() {
		body = budget.Clip(l.body, 50)
	}
	return line{ref: l.ref, body: body}.String()
}
