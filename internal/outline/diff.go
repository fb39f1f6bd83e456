package outline

import (
	"fmt"
	"slices"
)

// diff lists what has changed: the new version's lines in their order, and then what has gone.
func diff(old, now []line) []change {
	if slices.Equal(old, now) {
		return nil
	}
	return compare(old, now).changes()
}

func (c comparison) changes() []change {
	places := c.placements()
	c.unlinkTexts(places)
	ranks := rankLines(c.now.lines)
	added := map[string]int{} // lines that are back with a new ref need not be listed as gone too
	var changes []change
	cursor := 0         // just past the last old line that has been accounted for
	rowEnd := 0         // of the new row that is being listed
	const maxUnseen = 5 // new lines that no person can see, such as a list that has closed
	hidden := 0
	for i, l := range c.now.lines {
		was := c.now.twin[i]
		if was < 0 && l.flags&unseen != 0 {
			if hidden++; hidden > maxUnseen {
				continue
			}
		}
		if was >= 0 && places[i] == kept {
			cursor = was + 1
		}
		edited := was >= 0 && differs(c.old.lines[was], l)
		if was < 0 && l.ref == 0 && !c.inNewItem(i) {
			if was = c.predecessor(cursor, l); was >= 0 {
				c.link(was, i)
				cursor, edited = was+1, !c.onlyTicked(was, i)
			}
		}
		moved := places[i] == reordered || places[i] == rehomed
		entry := change{line: i}
		switch {
		case was < 0 && c.now.isTicker(i), was >= 0 && c.isNew(i) && c.now.isTicker(i):
			continue
		case was < 0:
			added[l.body]++
			entry.text, entry.rank = entryOf("+ ", l), rankAdded
		case c.isNew(i):
			entry.text, entry.rank = entryOf("+ ", l), rankRedrawn
		case edited:
			entry.text, entry.rank = entryOf("~ ", l.nearEdit(c.old.lines[was])), rankChanged
		case moved:
			entry.text, entry.rank = entryOf("~ ", l), rankMoved
		default:
			continue
		}
		if moved {
			entry.text, entry.rank = entry.text+c.now.whereabouts(i, places[i]), min(entry.rank, rankMoved)
		}
		if entry.rank = ranks[i].or(entry.rank); l.isError() {
			entry.rank = rankAlert
		}
		if entry.sameRow = i < rowEnd; !entry.sameRow && c.isNew(i) && rowRoles[l.role()] && c.now.isSmall(i) {
			rowEnd = c.now.end[i]
		}
		changes = append(changes, entry)
	}
	if hidden > maxUnseen {
		changes = append(changes, change{text: fmt.Sprintf("+ and %d more unseen lines", hidden-maxUnseen), rank: rankRemoved, line: -1})
	}
	return append(changes, c.removals(added)...)
}

// unlinkTexts undoes the matches of text that is other text: the same words elsewhere, or in a new row.
func (c comparison) unlinkTexts(places []placement) {
	for i, was := range c.now.twin {
		if was >= 0 && c.now.lines[i].ref == 0 && (places[i] == reordered || c.inNewItem(i)) {
			c.old.twin[was], c.now.twin[i], places[i] = -1, -1, kept
		}
	}
}

func (c comparison) inNewItem(i int) bool {
	p := c.now.parent(i)
	return c.now.isSmall(p) && c.isNew(p)
}

// predecessor returns the text that a new one has replaced: of those that went from the same spot, the most alike.
func (c comparison) predecessor(from int, text line) int {
	const reach = 50
	best, most := -1, -1
	for i := from; i < min(len(c.old.lines), from+reach) && c.old.twin[i] < 0; i++ {
		old := c.old.lines[i]
		if old.ref != 0 || old.depth != text.depth {
			continue
		}
		if head, tail := sharedEnds(old.body, text.body); head+tail > most {
			best, most = i, head+tail
		}
	}
	return best
}

// sharedEnds counts the bytes with which two texts both begin, and those with which they both end.
func sharedEnds(a, b string) (head, tail int) {
	for ; a != "" && b != "" && a[0] == b[0]; head++ {
		a, b = a[1:], b[1:]
	}
	for ; a != "" && b != "" && a[len(a)-1] == b[len(b)-1]; tail++ {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return head, tail
}

// nearEdit cuts a long name down to where it differs from what it was, which an entry's size might leave out.
func (l line) nearEdit(was line) line {
	const reach = maxChangeBytes / 4
	name, _ := l.name()
	before, _ := was.name()
	if len(l.body) <= maxChangeBytes-20 || name == "" {
		return l
	}
	head, tail := sharedEnds(before, name)
	if before == name {
		head = 0 // a state has changed, and those come last
	}
	return l.withName(excerpt(name, []span{{head, max(head, min(len(name)-tail, head+reach))}}, reach))
}

// removals lists what has gone, each with what was beneath it as one entry.
func (c comparison) removals(added map[string]int) []change {
	var changes []change
	var ranks []rank
	old := c.old.lines
	const maxRun = 12 // of entries for lines that stood together, such as the days of a calendar that has closed
	run, runEnd, unlisted := 0, 0, 0
	for i := 0; i < len(old); i++ {
		l := old[i]
		if c.old.twin[i] >= 0 || c.old.isTicker(i) {
			continue
		}
		if added[l.body] > 0 {
			added[l.body]--
			continue
		}
		if ranks == nil {
			ranks = rankLines(old)
		}
		l.flags = 0
		entry := change{text: entryOf("- ", l), rank: max(rankRemoved, ranks[i]), line: -1}
		first := i
		for i+1 < len(old) && old[i+1].depth > l.depth && c.old.twin[i+1] < 0 {
			i++
		}
		if i > first {
			entry.text += fmt.Sprintf(" and %d lines in it", i-first)
		}
		if first != runEnd {
			run, unlisted = 0, 0
		}
		if run, runEnd = run+1, i+1; run > maxRun {
			unlisted += runEnd - first
		}
		if run > maxRun+1 {
			changes[len(changes)-1].text = fmt.Sprintf("- and the next %d lines", unlisted)
			continue
		}
		changes = append(changes, entry)
	}
	return changes
}
