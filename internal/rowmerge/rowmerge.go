// Package rowmerge joins the successive reads of a scrolling list into one list.
//
// Rows that say the same are still separate rows. One is left out only if an earlier
// read had that very row, or if a new batch begins by repeating the end of the list.
package rowmerge

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/script"
)

// List is the rows that have been read so far. The zero value is empty.
type List struct {
	Items   []map[string]*string
	Repeats int // rows that were dropped as the overlap of two batches

	contents []string      // of Items
	places   map[place]int // the most rows that one read has had at each
	last     []row
	lastStep script.Step
}

type row struct {
	script.Row
	fields  string // Fields as one text
	content string // all that it says
}

// place is some content at some point of the list. Rows side by side can share one.
type place struct {
	content string
	offset  int
}

func (r row) place() place {
	if r.Index != "" {
		return place{content: r.content} // its index is surer than its offset
	}
	return place{r.content, r.Offset}
}

func newRow(r script.Row) row {
	var fields strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		if value := r.Fields[name]; value != nil {
			fields.WriteString(strconv.Quote(*value))
		}
		fields.WriteByte(',')
	}
	return row{r, fields.String(), fields.String() + strconv.Quote(r.Index) + r.Text}
}

// Add takes one read of the list, in the order shown, and the step that followed it.
func (l *List) Add(read []script.Row, step script.Step) {
	if len(read) == 0 {
		return // the list is being redrawn
	}
	rows := make([]row, len(read))
	for i, r := range read {
		rows[i] = newRow(r)
	}
	if l.places == nil {
		l.places = map[place]int{}
	}
	was := align(l.last, rows)
	counts, kept := map[place]int{}, 0
	var fresh []row
	for i, r := range rows {
		counts[r.place()]++
		if was[i] >= 0 {
			kept++
		} else if counts[r.place()] > l.places[r.place()] {
			fresh = append(fresh, r)
		}
	}
	for p, count := range counts {
		l.places[p] = max(l.places[p], count)
	}
	// What scrolling alone draws, in a virtual list, is no new batch.
	if !l.lastStep.Moved || kept == len(l.last) && step.Size > l.lastStep.Size {
		n := overlap(l.contents, fresh)
		l.Repeats, fresh = l.Repeats+n, fresh[n:]
	}
	for _, r := range fresh {
		l.Items, l.contents = append(l.Items, r.Fields), append(l.contents, r.content)
	}
	l.last, l.lastStep = rows, step
}

// overlap returns how many rows at the start of batch repeat the end of list.
func overlap(list []string, batch []row) int {
	for n := min(len(list), len(batch)); n > 0; n-- {
		if slices.EqualFunc(list[len(list)-n:], batch[:n], func(content string, r row) bool { return content == r.content }) {
			return n
		}
	}
	return 0
}
