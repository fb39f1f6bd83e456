package outline

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// lineKey matches a line across two outlines: by its ref, or text by its words and what holds it.
type lineKey struct {
	ref  int
	body string
	nth  int
}

func keysOf(lines []line) []lineKey {
	keys := make([]lineKey, len(lines))
	seen := map[lineKey]int{}
	for i, l := range lines {
		key := lineKey{ref: l.ref}
		if l.ref == 0 {
			key.body = l.body
		}
		keys[i] = key
		keys[i].nth = seen[key]
		seen[key]++
	}
	return keys
}

// match returns, for each new line, the old line that it is, or -1.
func match(old, now []line) []int {
	was := make([]int, len(now))
	same := func(a, b line) bool { return a.ref == b.ref && (a.ref != 0 || a.body == b.body) }
	// Most of a page stays as it is, and trimming that keeps repeated texts with their own rows.
	start := 0
	for ; start < min(len(old), len(now)) && same(old[start], now[start]); start++ {
		was[start] = start
	}
	oldEnd, nowEnd := len(old), len(now)
	for ; oldEnd > start && nowEnd > start && same(old[oldEnd-1], now[nowEnd-1]); oldEnd, nowEnd = oldEnd-1, nowEnd-1 {
		was[nowEnd-1] = oldEnd - 1
	}
	places := map[lineKey]int{}
	for i, key := range keysOf(old[start:oldEnd]) {
		places[key] = start + i + 1
	}
	for i, key := range keysOf(now[start:nowEnd]) {
		was[start+i] = places[key] - 1
	}
	return was
}

// inOrder marks the longest run of matched lines that have kept their order. The others have moved.
func inOrder(was []int) []bool {
	var tails []int
	previous := make([]int, len(was))
	for i, place := range was {
		if place < 0 {
			continue
		}
		n := sort.Search(len(tails), func(k int) bool { return was[tails[k]] > place })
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

func diff(old, now []line) []change {
	was := match(old, now)
	steady := inOrder(was)
	stays := make([]bool, len(old))
	for i, place := range was {
		if place >= 0 && !steady[i] && now[i].ref == 0 {
			was[i] = -1 // text has no identity: the same words elsewhere are other text
		} else if place >= 0 {
			stays[place] = true
		}
	}
	noticed := notices(now)
	redrawn := map[string]int{} // lines that are back with a new ref need not be listed as gone too
	var changes []change
	add := func(sign string, i, rank int) {
		if noticed[i] {
			rank = rankNotice
		}
		changes = append(changes, changeOf(sign, now[i], rank))
	}
	cursor := 0 // just past the last old line that has been accounted for
	for i, l := range now {
		place := was[i]
		if steady[i] {
			cursor = place + 1
		}
		replaced := -1
		if place < 0 && l.ref == 0 {
			replaced = predecessor(old, stays, cursor, l)
		}
		switch {
		case place >= 0 && differs(old[place], l):
			add("~ ", i, rankChanged)
		case place >= 0 && !steady[i] && (i == 0 || steady[i-1] || now[i-1].depth >= l.depth):
			changes = append(changes, change{changeOf("~ ", l, 0).text + " moved" + after(now, i), rankMoved})
		case place >= 0:
		case replaced >= 0:
			stays[replaced], cursor = true, replaced+1
			if l.flags&ticking == 0 {
				add("~ ", i, rankChanged)
			}
		case l.flags&ticking == 0:
			redrawn[l.body]++
			add("+ ", i, rankAdded)
		}
	}
	return slices.Concat(changes, removals(old, stays, redrawn))
}

// predecessor returns the text that a new one has replaced: of those that went from the same spot, the most alike.
func predecessor(old []line, stays []bool, from int, text line) int {
	const reach = 50
	best, most := -1, -1
	for i := from; i < min(len(old), from+reach) && !stays[i]; i++ {
		if old[i].ref != 0 || old[i].depth != text.depth {
			continue
		}
		if shared := sharedEnds(old[i].body, text.body); shared > most {
			best, most = i, shared
		}
	}
	return best
}

// sharedEnds counts the bytes with which two texts both begin or both end.
func sharedEnds(a, b string) (n int) {
	for ; a != "" && b != "" && a[0] == b[0]; n++ {
		a, b = a[1:], b[1:]
	}
	for ; a != "" && b != "" && a[len(a)-1] == b[len(b)-1]; n++ {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return n
}

// after says where a line now is.
func after(lines []line, i int) string {
	for _, l := range slices.Backward(lines[:i]) {
		if l.depth < lines[i].depth {
			return fmt.Sprintf(" to the top of [%d]", l.ref)
		}
		if l.depth == lines[i].depth && l.ref != 0 {
			return fmt.Sprintf(" after [%d]", l.ref)
		}
	}
	return " to the top"
}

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

// removals lists what has gone, each with what was beneath it as one entry.
func removals(old []line, stays []bool, redrawn map[string]int) []change {
	var changes []change
	for i := 0; i < len(old); i++ {
		l := old[i]
		if stays[i] || l.flags&ticking != 0 {
			continue
		}
		if redrawn[l.body] > 0 {
			redrawn[l.body]--
			continue
		}
		l.flags = 0
		c := changeOf("- ", l, rankRemoved)
		first := i
		for i+1 < len(old) && old[i+1].depth > l.depth && !stays[i+1] {
			i++
		}
		if i > first {
			c.text += fmt.Sprintf(" and %d lines in it", i-first)
		}
		changes = append(changes, c)
	}
	return changes
}
