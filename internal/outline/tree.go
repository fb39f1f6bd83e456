package outline

import "strings"

// tree says which lines of an outline lie within which. A heading holds its
// section, though the section's lines are not indented beneath it.
type tree struct {
	owner []int // the nearest line that holds this one, or -1
	end   []int // one past the last line that this one holds
}

func newTree(lines []line) tree {
	t := tree{make([]int, len(lines)), make([]int, len(lines))}
	var open []int
	for i, l := range lines {
		for len(open) > 0 && !holds(lines[open[len(open)-1]], l) {
			t.end[open[len(open)-1]] = i
			open = open[:len(open)-1]
		}
		t.owner[i] = -1
		if len(open) > 0 {
			t.owner[i] = open[len(open)-1]
		}
		open = append(open, i)
	}
	for _, i := range open {
		t.end[i] = len(lines)
	}
	return t
}

// holds reports whether outer, which holds every line up to l, holds l too.
func holds(outer, l line) bool {
	if l.depth != outer.depth {
		return l.depth > outer.depth
	}
	level := outer.headingLevel()
	if level == 0 || landmarks[l.role()] && level > 1 || l.role() == "contentinfo" || l.flags&modal != 0 {
		return false
	}
	next := l.headingLevel()
	return next == 0 || next > level
}

var landmarks = map[string]bool{"main": true, "banner": true, "contentinfo": true}

// headingLevel is 0 for a line that is no heading.
func (l line) headingLevel() int {
	if !strings.HasPrefix(l.body, "heading ") {
		return 0
	}
	_, states := l.name()
	_, level, _ := strings.Cut(states, " level=")
	if level == "" {
		return 2
	}
	return int(level[0] - '0')
}

// name splits off a line's name, which keeps its escapes.
func (l line) name() (name, states string) {
	_, rest, _ := strings.Cut(l.body, " ")
	if !strings.HasPrefix(rest, `"`) {
		return "", " " + rest
	}
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '"':
			return rest[1:i], rest[i+1:]
		}
	}
	return rest, ""
}

// choose marks a line to be shown, with those that hold it and the title of any heading among them.
func (t tree) choose(lines []line, shown []bool, i int) {
	for ; i >= 0 && !shown[i]; i = t.owner[i] {
		shown[i] = true
		if lines[i].headingLevel() == 0 {
			continue
		}
		for title := i + 1; title < len(lines) && lines[title].depth > lines[i].depth; title++ {
			shown[title] = true
		}
	}
}

// isSmall reports whether a line and what it holds make one item, as a row or a card does.
func (t tree) isSmall(i int) bool { return i >= 0 && t.end[i]-i <= maxRowLines }
