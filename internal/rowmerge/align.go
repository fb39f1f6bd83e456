package rowmerge

import "slices"

// alignment pairs the rows of two successive reads.
type alignment struct {
	old, now []row
	was      []int  // for each row of now, its index in old, or -1
	taken    []bool // for each row of old
}

// align returns, for each row of now, which row of old it is, or -1. It goes from the surest evidence to the weakest.
func align(old, now []row) []int {
	a := alignment{old, now, slices.Repeat([]int{-1}, len(now)), make([]bool, len(old))}
	type key struct {
		ref, offset int
		text        digest
	}
	anywhere := func(int, int) bool { return true }
	// A clock in a row may have changed its text.
	pair(&a, func(r row) key { return key{r.Ref, r.Offset, r.fields} }, anywhere)

	// An element that has left the start of the list for its end has been recycled, even if it says the same.
	firstKept, lastKept := slices.Index(a.taken, true), -1
	for i, place := range a.was {
		if place >= 0 {
			lastKept = i
		}
	}
	advanced := len(old) > 0 && now[0].Offset > old[0].Offset
	pair(&a, func(r row) key { return key{ref: r.Ref, text: r.content} }, func(i, place int) bool {
		return !advanced || place > firstKept || i < lastKept
	})

	// Rows that were drawn anew: where they were, or else in the order that they had.
	pair(&a, row.place, anywhere)
	a.pairInOrder()
	return a.was
}

// pair pairs rows that have the same key, where allowed lets now[i] be old[place].
func pair[K comparable](a *alignment, key func(row) K, allowed func(i, place int) bool) {
	free := freeRows(a, key)
	for i, r := range a.now {
		if places := free[key(r)]; a.was[i] < 0 && len(places) > 0 && allowed(i, places[0]) {
			a.was[i], a.taken[places[0]], free[key(r)] = places[0], true, places[1:]
		}
	}
}

// pairInOrder pairs each row with an equal one that came after the last that was paired.
// One that is equal by chance has other neighbours.
func (a *alignment) pairInOrder() {
	free := freeRows(a, func(r row) digest { return r.content })
	next := 0
	for i, r := range a.now {
		places := free[r.content]
		if n, _ := slices.BinarySearch(places, next); a.was[i] < 0 && n < len(places) {
			place := places[n]
			runsOn := place+1 < len(a.old) && i+1 < len(a.now) && a.old[place+1].content == a.now[i+1].content
			if runsOn || place == next && (i == 0 || a.was[i-1] >= 0) || i == 0 && place == len(a.old)-1 {
				a.was[i] = place
			}
		}
		next = max(next, a.was[i]+1)
	}
}

// freeRows lists the rows of old that have no pair, by key.
func freeRows[K comparable](a *alignment, key func(row) K) map[K][]int {
	free := map[K][]int{}
	for i, r := range a.old {
		if !a.taken[i] {
			free[key(r)] = append(free[key(r)], i)
		}
	}
	return free
}
