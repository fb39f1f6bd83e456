package outline

import (
	"fmt"
	"strings"

	"github.com/espai/espai/internal/budget"
)

const (
	maxChangesBytes = 2000
	maxChangeBytes  = 400
)

// Changes lists the lines that have appeared ("+"), gone ("-") or changed ("~"), in at most 2 KB. It leaves
// out the focus, and clocks and tickers that were running before. It is empty, but not nil, if nothing changed.
func Changes(old, now *Outline) []string { return fit(diff(old.lines, now.lines)) }

// change is one entry of a list of changes.
type change struct {
	text string
	rank int // what is kept when there are too many: the lowest first
}

const (
	rankNotice = iota // dialogs, alerts and status lines
	rankChanged
	rankAdded
	rankRemoved
	rankMoved
)

func changeOf(sign string, l line, rank int) change {
	return change{budget.Clip(sign+l.String(), maxChangeBytes), rank}
}

// notices marks the lines by which a page tells its user something.
func notices(lines []line) []bool {
	marked := make([]bool, len(lines))
	depth := -1
	for i, l := range lines {
		if l.depth <= depth {
			depth = -1
		}
		if role := l.role(); depth < 0 && (l.flags&modal != 0 || role == "alert" || role == "status") {
			depth = l.depth
		}
		marked[i] = depth >= 0
	}
	return marked
}

// NewPage is [Changes] for a new document. It gives a small page whole, and of a large one only what it says first.
func NewPage(o *Outline) []string {
	noticed := notices(o.lines)
	var all, chief []change
	for i, l := range o.lines {
		c := changeOf("+ ", l, rankAdded)
		all = append(all, c)
		if noticed[i] && len(chief) < 6 || l.headingLevel() == 1 && len(chief) < 8 {
			chief = append(chief, c)
		}
	}
	if sizeOf(all) <= maxChangesBytes {
		return fit(all)
	}
	return fit(append(chief, change{text: fmt.Sprintf("… a new page of %d lines: snapshot or find reads it", len(o.lines))}))
}

func sizeOf(changes []change) int {
	size := 0
	for _, c := range changes {
		size += len(c.text) + strings.Count(c.text, `"`) + strings.Count(c.text, `\`) + len(`"",`)
	}
	return size
}

// fit keeps the changes that matter most, in their order.
func fit(changes []change) []string {
	const noteRoom = 60
	kept := make([]bool, len(changes))
	room := maxChangesBytes - noteRoom
	for rank := rankNotice; rank <= rankMoved; rank++ {
		for i, c := range changes {
			if c.rank == rank && room > 0 {
				room -= sizeOf(changes[i : i+1])
				kept[i] = room >= 0
			}
		}
	}
	texts := []string{}
	for i, c := range changes {
		if kept[i] {
			texts = append(texts, c.text)
		}
	}
	if rest := len(changes) - len(texts); rest > 0 {
		texts = append(texts, fmt.Sprintf("… %d more changes: snapshot shows the page", rest))
	}
	return texts
}
