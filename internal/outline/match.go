package outline

import (
	"sort"
	"strings"
)

// version is one of the two outlines that are compared.
type version struct {
	lines []line
	tree
	twin   []int            // for each line, the same one in the other version, or -1
	steady map[int][]string // see joinTickers
}

func newVersion(lines []line) *version {
	v := &version{}
	v.lines, v.steady = joinTickers(lines)
	v.tree, v.twin = newTree(v.lines), make([]int, len(v.lines))
	for i := range v.twin {
		v.twin[i] = -1
	}
	return v
}

// parent is the line beneath which line i is indented, or -1.
func (v *version) parent(i int) int {
	at := v.owner[i]
	for at >= 0 && v.lines[at].depth == v.lines[i].depth {
		at = v.owner[at]
	}
	return at
}

func (v *version) parentRef(i int) int {
	if p := v.parent(i); p >= 0 {
		return v.lines[p].ref
	}
	return 0
}

// comparison is two versions of a page, with their lines matched.
type comparison struct{ old, now *version }

func compare(old, now []line) comparison {
	c := comparison{newVersion(old), newVersion(now)}
	a, b := c.old.lines, c.now.lines
	same := func(a, b line) bool { return a.ref == b.ref && (a.ref != 0 || a.body == b.body) }
	// Most of a page stays as it is, and trimming that keeps repeated texts with their own rows.
	start := 0
	for ; start < min(len(a), len(b)) && same(a[start], b[start]); start++ {
		c.link(start, start)
	}
	oldEnd, nowEnd := len(a), len(b)
	for ; oldEnd > start && nowEnd > start && same(a[oldEnd-1], b[nowEnd-1]); oldEnd, nowEnd = oldEnd-1, nowEnd-1 {
		if a[oldEnd-1].ref == 0 && c.old.parentRef(oldEnd-1) != c.now.parentRef(nowEnd-1) {
			break
		}
		c.link(oldEnd-1, nowEnd-1)
	}
	linkBy := func(key func(v *version, i int) (lineKey, bool)) {
		places := map[lineKey][]int{}
		for i := start; i < oldEnd; i++ {
			if k, ok := key(c.old, i); ok && c.old.twin[i] < 0 {
				places[k] = append(places[k], i)
			}
		}
		for i := start; i < nowEnd; i++ {
			if k, ok := key(c.now, i); ok && c.now.twin[i] < 0 && len(places[k]) > 0 {
				c.link(places[k][0], i)
				places[k] = places[k][1:]
			}
		}
	}
	linkBy(func(v *version, i int) (lineKey, bool) { return lineKey{ref: v.lines[i].ref}, v.lines[i].ref != 0 })
	c.linkRedrawn()
	linkBy(func(v *version, i int) (lineKey, bool) {
		key := lineKey{body: v.lines[i].body}
		if p := v.parent(i); p >= 0 && v.twin[p] >= 0 && v == c.old {
			key.ref = a[p].ref
		} else if p >= 0 && v.twin[p] >= 0 {
			key.ref = a[v.twin[p]].ref
		}
		return key, v.lines[i].ref == 0
	})
	return c
}

// lineKey matches a line by its ref, or text by its words and the ref of what holds it.
type lineKey struct {
	ref  int
	body string
}

func (c comparison) link(old, now int) { c.old.twin[old], c.now.twin[now] = now, old }

// isNew reports whether a line has a ref that the old version lacks.
func (c comparison) isNew(i int) bool {
	ref, was := c.now.lines[i].ref, c.now.twin[i]
	return ref != 0 && (was < 0 || c.old.lines[was].ref != ref)
}

// linkRedrawn matches what has a new element, but says what only one line said before.
func (c comparison) linkRedrawn() {
	before, after := c.old.unmatchedByLooks(), c.now.unmatchedByLooks()
	if len(before) == 0 || len(after) == 0 {
		return
	}
	for i, l := range c.now.lines {
		if l.ref == 0 || c.now.twin[i] >= 0 {
			continue
		}
		if p := c.now.parent(i); p >= 0 && c.now.twin[p] < 0 && rowRoles[c.now.lines[p].role()] {
			continue // the Delete button of a new row is not that of a row that has gone
		}
		looks := c.now.looks(i)
		if was, ok := before[looks]; ok && was >= 0 && after[looks] == i && strings.Contains(looks, `"`) {
			c.link(was, i)
		}
	}
}

// unmatchedByLooks indexes the unmatched lines that have refs. Looks that several of them share give -1.
func (v *version) unmatchedByLooks() map[string]int {
	index := map[string]int{}
	for i, l := range v.lines {
		if l.ref == 0 || v.twin[i] >= 0 {
			continue
		}
		looks := v.looks(i)
		_, shared := index[looks]
		if index[looks] = i; shared {
			index[looks] = -1
		}
	}
	return index
}

// looks is what a line says or, if it has no name, what it holds.
func (v *version) looks(i int) string {
	if body := v.lines[i].body; strings.Contains(body, `"`) || !v.isSmall(i) {
		return body
	}
	var b strings.Builder
	for _, l := range v.lines[i:v.end[i]] {
		b.WriteString(l.body + "\n")
	}
	return b.String()
}

// inOrder marks the longest run of matched lines that have kept their order. The others have moved.
func inOrder(was []int) []bool {
	var tails []int
	previous := make([]int, len(was))
	for i, place := range was {
		if place < 0 {
			continue
		}
		n := len(tails)
		if n > 0 && was[tails[n-1]] > place {
			n = sort.Search(n, func(k int) bool { return was[tails[k]] > place })
		}
		if previous[i] = -1; n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	steady := make([]bool, len(was))
	if len(tails) > 0 {
		for i := tails[len(tails)-1]; i >= 0; i = previous[i] {
			steady[i] = true
		}
	}
	return steady
}
