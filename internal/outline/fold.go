package outline

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// regions are the roles that stand for their content when that is folded.
var regions = map[string]bool{
	"main": true, "banner": true, "contentinfo": true, "navigation": true, "complementary": true, "search": true,
	"form": true, "region": true, "heading": true, "dialog": true, "alertdialog": true, "alert": true, "frame": true,
	"table": true, "grid": true, "treegrid": true, "tree": true, "feed": true, "tabpanel": true, "list": true,
}

func appendLine(b []byte, l line) []byte {
	for range l.depth {
		b = append(b, "  "...)
	}
	return l.appendTo(b)
}

// Render writes the outline within a budget.
func (o *Outline) Render(w Window) (string, error) {
	limit := w.Limit
	head := budget.Clip(o.head, limit/4) + "\n"
	whole := []byte(head)
	for _, l := range o.lines {
		whole = append(appendLine(whole, l), '\n')
	}
	thinned := limit < budget.Resolve(0) && !w.Narrowed && slices.Contains(chartMarks(o.lines), true)
	if len(whole) <= limit && w.From == 0 && !thinned {
		return string(whole), nil
	}
	lines := dialogsFirst(o.lines)
	if w.From != 0 {
		return paged(head, lines, w.From, limit)
	}
	// Of a long page the reader will want one section. Filling the budget with its start would waste the most.
	filled := limit
	if !w.Narrowed && len(whole) > 3*limit {
		filled = limit / 2
	}
	f := folding{head: head, lines: lines, tree: newTree(lines), shown: make([]bool, len(lines))}
	if thinned {
		f.marks = chartMarks(lines)
		if rest := f.with(f.where(func(int) bool { return true })); len(f.write(rest, limit)) <= limit {
			return string(f.write(rest, limit)), nil
		}
	}
	f.add(f.where(func(i int) bool { return lines[i].flags&modal != 0 || f.inDialog(i) }), limit)
	f.add(f.where(func(i int) bool { return lines[i].flags&(inView|focused) != 0 }), limit)
	start := max(0, slices.IndexFunc(lines, func(l line) bool { return l.flags&(inView|modal) == inView }))
	f.add(f.skeleton(), limit)
	f.add(f.where(func(i int) bool { return i >= start || w.Narrowed }), filled)
	if !slices.Contains(f.shown, true) {
		return paged(head, lines, 1, limit)
	}
	return string(f.write(f.shown, limit)), nil
}

// chartMarks finds the long runs of shapes without a name, such as the days of a heat map. The first few of each
// stand for it, and are not marked.
func chartMarks(lines []line) []bool {
	const shortest, samples = 100, 3
	marks := make([]bool, len(lines))
	var to int
	for from := 0; from < len(lines); from = to + 1 {
		for to = from; to < len(lines) && lines[to].isBareShape(); {
			to++
		}
		for i := from + samples; to-from >= shortest && i < to; i++ {
			marks[i] = true
		}
	}
	return marks
}

func (l line) isBareShape() bool {
	name, states := l.name()
	return name == "" && strings.Contains(states, " shape=")
}

// dialogsFirst moves open dialogs, which pages put at their end, to the top.
func dialogsFirst(lines []line) []line {
	var first, rest []line
	depth := -1
	for _, l := range lines {
		if l.depth <= depth {
			depth = -1
		}
		if depth < 0 && l.flags&modal != 0 {
			depth = l.depth
		}
		if depth < 0 {
			rest = append(rest, l)
			continue
		}
		l.depth -= depth
		first = append(first, l)
	}
	return append(first, rest...)
}

// paged writes lines in order, from the one numbered from. Lines count from 1.
func paged(head string, lines []line, from, limit int) (string, error) {
	if from < 1 || from > len(lines) {
		return "", fault.BadRequest.Errorf("from=%d is outside the %d lines that there are now; read again without it", from, len(lines))
	}
	const noteRoom = 64
	b := []byte(head)
	for i := from - 1; i < len(lines); i++ {
		next := append(appendLine(b, lines[i]), '\n')
		if len(next) <= limit-noteRoom {
			b = next
			continue
		}
		if i == from-1 {
			// One line is over the whole budget. Its start at least lets paging go on.
			b = append(append(b, budget.Clip(string(next[len(b):]), max(8, limit-noteRoom-len(b)))...), '\n')
			i++
		}
		if i < len(lines) {
			b = fmt.Appendf(b, "… %d more lines: from=%d reads on, max=0 gives all\n", len(lines)-i, i+1)
		}
		break
	}
	return string(b), nil
}

// folding chooses the lines of an outline that is over its budget.
type folding struct {
	head  string
	lines []line
	tree  tree
	shown []bool
	marks []bool // see chartMarks; nil if none are left out
}

func (f *folding) where(test func(i int) bool) []int {
	var chosen []int
	for i := range f.lines {
		if !f.shown[i] && (f.marks == nil || !f.marks[i]) && test(i) {
			chosen = append(chosen, i)
		}
	}
	return chosen
}

func (f *folding) inDialog(i int) bool {
	for i >= 0 && f.lines[i].flags&modal == 0 {
		i = f.tree.owner[i]
	}
	return i >= 0
}

// skeleton lists regions and headings, the outermost first.
func (f *folding) skeleton() []int {
	nesting := make([]int, len(f.lines))
	for i, owner := range f.tree.owner {
		if owner >= 0 {
			nesting[i] = nesting[owner] + 1
		}
	}
	chosen := f.where(func(i int) bool {
		if owner := f.tree.owner[i]; f.lines[i].role() == "table" && owner >= 0 && f.lines[owner].depth < f.lines[i].depth && !regions[f.lines[owner].role()] {
			return false // in a cell, where it is only layout
		}
		return regions[f.lines[i].role()] || strings.HasSuffix(f.lines[i].body, " scrolls")
	})
	slices.SortStableFunc(chosen, func(a, b int) int { return nesting[a] - nesting[b] })
	return chosen
}

// add shows as many of the wanted lines, in their order, as keep the outline within limit.
func (f *folding) add(wanted []int, limit int) {
	wanted = wanted[:min(len(wanted), limit/8)]
	count := sort.Search(len(wanted), func(i int) bool { return len(f.write(f.with(wanted[:i+1]), limit)) > limit })
	f.shown = f.with(wanted[:count])
}

// with returns the lines that are shown, and more.
func (f *folding) with(more []int) []bool {
	shown := slices.Clone(f.shown)
	for _, i := range more {
		f.tree.choose(f.lines, shown, i)
	}
	return shown
}

// write gives up soon after limit.
func (f *folding) write(shown []bool, limit int) []byte {
	b := []byte(f.head)
	hidden := 0
	holder := -1 // the line just written
	for i := 0; i < len(f.lines) && len(b) <= limit; {
		if shown[i] {
			b = append(appendLine(b, f.lines[i]), '\n')
			holder = i
			i++
			continue
		}
		end := i
		for end < len(shown) && !shown[end] {
			end++
		}
		hidden += end - i
		if holder >= 0 && f.lines[holder].ref != 0 && f.tree.end[holder] > i && f.tree.end[holder] <= end {
			b = fmt.Appendf(b[:len(b)-1], " folded=%d\n", f.tree.end[holder]-i)
			i = f.tree.end[holder]
		}
		if i < end {
			b = fmt.Appendf(b, "%s… %d lines: from=%d\n", strings.Repeat("  ", f.lines[i].depth), end-i, i+1)
		}
		i = end
	}
	return fmt.Appendf(b, "… %d of %d lines left out: within=REF or from=N gets a part, find searches, max=0 gives all\n", hidden, len(f.lines))
}
