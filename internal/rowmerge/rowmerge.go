// Package rowmerge joins the successive reads of a scrolling list into one list.
//
// Rows that say the same are still separate rows. One is left out only if an earlier
// read had that very row, or if a new batch begins by repeating the end of the list.
package rowmerge

import (
	"hash/maphash"
	"slices"

	"github.com/espai/espai/internal/script"
)

// memory is how many rows a List is sure to remember, so that its size does not grow with the list's.
const memory = 4096

// List tells the new rows in each read from those that it has seen. The zero value is empty.
type List struct {
	Repeats int // rows that were dropped as the overlap of two batches

	tail          []digest      // the content of the last rows that were new
	places, older map[place]int // the most rows that one read has had at each
	last          []row
	lastStep      script.Step
}

// digest stands for a text.
type digest uint64

var seed = maphash.MakeSeed()

func digestOf(parts [3]string) digest { return digest(maphash.Comparable(seed, parts)) }

type row struct {
	Ref, Offset int
	indexed     bool
	fields      digest // what was asked of it
	content     digest // all that it says
}

// place is some content at some point of the list. Rows side by side can share one.
type place struct {
	content digest
	offset  int
}

func (r row) place() place {
	if r.indexed {
		return place{content: r.content} // its index is surer than its offset
	}
	return place{r.content, r.Offset}
}

// NewPage notes that other rows have replaced the list's, so that none to come is one that was read.
func (l *List) NewPage() { l.places, l.older, l.last, l.lastStep = nil, nil, nil, script.Step{} }

// Add takes one read of the list, in the order shown, and the step that followed it. It returns the new rows' items.
func (l *List) Add(read []script.Row, step script.Step) (items []string) {
	if len(read) == 0 {
		return nil // the list is being redrawn
	}
	rows := make([]row, len(read))
	for i, r := range read {
		rows[i] = row{r.Ref, r.Offset, r.Index != "", digestOf([3]string{r.Item}), digestOf([3]string{r.Item, r.Index, r.Text})}
	}
	if l.places == nil || len(l.places) > memory {
		l.places, l.older = map[place]int{}, l.places
	}
	seen := func(p place) int { return max(l.places[p], l.older[p]) }
	was := align(l.last, rows)
	counts, kept := map[place]int{}, max(0, step.Skipped-l.lastStep.Skipped)
	var fresh []digest
	for i, r := range rows {
		counts[r.place()]++
		if was[i] >= 0 {
			kept++
		} else if counts[r.place()] > seen(r.place()) {
			fresh, items = append(fresh, r.content), append(items, read[i].Item)
		}
	}
	for p, count := range counts {
		l.places[p] = max(seen(p), count)
	}
	// What scrolling alone draws, in a virtual list, is no new batch. The sizes are those at the two reads,
	// since a batch may have come between a read and the end of its step.
	if !l.lastStep.Moved || kept == len(l.last) && step.Extent > l.lastStep.Extent {
		n := overlap(l.tail, fresh)
		l.Repeats, fresh, items = l.Repeats+n, fresh[n:], items[n:]
	}
	l.tail = append(l.tail[max(0, len(l.tail)-memory):], fresh...)
	l.last, l.lastStep = rows, step
	return items
}

// overlap returns how many rows at the start of batch repeat the end of list.
func overlap(list, batch []digest) int {
	for n := min(len(list), len(batch)); n > 0; n-- {
		if slices.Equal(list[len(list)-n:], batch[:n]) {
			return n
		}
	}
	return 0
}
