package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
)

const (
	maxChangesBytes = 2000
	maxChangeBytes  = 400
)

// Changes lists the lines that have appeared ("+"), gone ("-") or changed ("~"), in at most 2 KB. It leaves
// out the focus, and clocks and tickers that were running before. It is empty, but not nil, if nothing changed.
func Changes(old, now *Outline) []string {
	return fit(append(diff(old.lines, now.lines), restyled(old.formats, now.formats)...))
}

// Scrolled is [Changes] for a scroll, of outlines that mark what is in view. It lists what has come into
// view as having appeared. Of what is out of view it gives only dialogs, alerts and errors.
func Scrolled(old, now *Outline) []string {
	c := compare(old.lines, now.lines)
	listed := map[int]change{}
	for _, entry := range c.changes() {
		listed[entry.line] = entry
	}
	ranks := rankLines(c.now.lines)
	var changes []change
	for i, l := range c.now.lines {
		entry, changed := listed[i]
		was := c.now.twin[i]
		switch shown := l.flags&inView != 0; {
		case changed && (shown || entry.rank.isNotice()):
			changes = append(changes, entry)
		case shown && was >= 0 && c.old.lines[was].flags&inView == 0:
			changes = append(changes, change{text: entryOf("+ ", l), rank: ranks[i].or(rankAdded)})
		}
	}
	return fit(changes)
}

// Notices is [Changes] with only dialogs, alerts and errors.
func Notices(old, now *Outline) []string {
	return fit(slices.DeleteFunc(diff(old.lines, now.lines), func(c change) bool { return !c.rank.isNotice() }))
}

// change is one entry of a list of changes.
type change struct {
	text    string
	rank    rank
	line    int  // of the new outline, or -1
	sameRow bool // it is a part of the new row that the entry before it belongs to
}

func entryOf(sign string, l line) string { return budget.Clip(sign+l.String(), maxChangeBytes) }

// NewPage is [Changes] for a new document. It gives a small page whole, and of a large one only what it says first.
func NewPage(o *Outline) []string {
	ranks := rankLines(o.lines)
	var all, chief []change
	size := 0
	rankOutcomes(o.lines, ranks)
	for i, l := range o.lines {
		isChief := ranks[i].isNotice() && len(chief) < 6 || l.headingLevel() == 1 && len(chief) < 8
		if size > maxChangesBytes && !isChief {
			continue
		}
		c := change{text: entryOf("+ ", l), rank: rankAdded}
		if all, size = append(all, c), size+sizeOf(c); isChief {
			chief = append(chief, c)
		}
	}
	if size <= maxChangesBytes {
		return fit(all)
	}
	return fit(append(chief, change{text: fmt.Sprintf("… a new page of %d lines: snapshot or find reads it", len(o.lines))}))
}

func sizeOf(changes ...change) int {
	size := 0
	for _, c := range changes {
		size += len(c.text) + strings.Count(c.text, `"`) + strings.Count(c.text, `\`) + len(`"",`)
	}
	return size
}

// fit keeps the changes that matter most, in their order. A new row is kept whole or not at all, unless it is a large one.
func fit(changes []change) []string {
	const noteRoom = 60
	type unit struct {
		from, to int
		rank     rank
	}
	var units []unit
	for i, c := range changes {
		if last := len(units) - 1; c.sameRow && last >= 0 && sizeOf(changes[units[last].from:i+1]...) <= maxChangesBytes/2 {
			units[last].to, units[last].rank = i+1, min(units[last].rank, c.rank)
		} else {
			units = append(units, unit{i, i + 1, c.rank})
		}
	}
	slices.SortStableFunc(units, func(a, b unit) int { return int(a.rank) - int(b.rank) })
	room := maxChangesBytes - noteRoom
	for n, u := range units {
		if room -= sizeOf(changes[u.from:u.to]...); room < 0 {
			units = units[:n]
			break
		}
	}
	slices.SortFunc(units, func(a, b unit) int { return a.from - b.from })
	texts := []string{}
	for _, u := range units {
		for _, c := range changes[u.from:u.to] {
			texts = append(texts, c.text)
		}
	}
	if rest := len(changes) - len(texts); rest > 0 {
		texts = append(texts, fmt.Sprintf("… %d more changes: snapshot shows the page", rest))
	}
	return texts
}
