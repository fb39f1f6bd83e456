package script

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
)

// refTable maps the ids that each document counts from 1 onto the tab's refs.
// Ids come in runs, so it keeps a block for each run and nothing for each element.
type refTable struct {
	blocks []block // in the order of their refs
	last   int
}

type block struct {
	doc            *Document
	ref, id, count int
}

// cover gives refs to all of a document's ids below next.
func (t *refTable) cover(d *Document, next int, live bool) {
	first := 1
	if n := len(d.blocks); n > 0 {
		first = d.blocks[n-1].id + d.blocks[n-1].count
	}
	if next <= first {
		return
	}
	b := block{d, t.last + 1, first, next - first}
	t.last += b.count
	d.blocks = extend(d.blocks, b)
	if live {
		t.blocks = extend(t.blocks, b)
	}
}

func extend(blocks []block, b block) []block {
	if n := len(blocks) - 1; n >= 0 && blocks[n].doc == b.doc && blocks[n].ref+blocks[n].count == b.ref {
		blocks[n].count += b.count
		return blocks
	}
	return append(blocks, b)
}

func (t *refTable) release(d *Document) {
	t.blocks = slices.DeleteFunc(t.blocks, func(b block) bool { return b.doc == d })
}

// restore gives a document the blocks that it had before it was released.
func (t *refTable) restore(d *Document, blocks []block) {
	for _, b := range blocks {
		b.doc = d
		d.blocks, t.blocks = append(d.blocks, b), append(t.blocks, b)
	}
	slices.SortFunc(t.blocks, func(a, b block) int { return a.ref - b.ref })
}

func (t *refTable) find(ref int) (d *Document, id int) {
	i := sort.Search(len(t.blocks), func(i int) bool { return t.blocks[i].ref > ref }) - 1
	if i < 0 || ref >= t.blocks[i].ref+t.blocks[i].count {
		return nil, 0
	}
	b := t.blocks[i]
	return b.doc, b.id + ref - b.ref
}

// Ref returns the ref for an id that the document has reported, and 0 for 0.
func (d *Document) Ref(id int) int {
	d.page.mu.Lock()
	defer d.page.mu.Unlock()
	i := sort.Search(len(d.blocks), func(i int) bool { return d.blocks[i].id > id }) - 1
	if i < 0 {
		return 0
	}
	return d.blocks[i].ref + id - d.blocks[i].id
}

var idMark = regexp.MustCompile("\x01[0-9]+")

// WithRefs replaces the ids in a message from the script by their refs.
func (d *Document) WithRefs(message string) string {
	return idMark.ReplaceAllStringFunc(message, func(mark string) string {
		id, _ := strconv.Atoi(mark[1:])
		return strconv.Itoa(d.Ref(id))
	})
}
