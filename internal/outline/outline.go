// Package outline holds a page's outline as lines, and folds, searches and compares them. It needs no browser.
package outline

import (
	"slices"
	"strconv"
	"strings"
)

// The flags of a line, as in walk.js.
const (
	inView = 1 << iota
	modal
	focused
	onHover
	ticking
	joined
	inert
	unseen
)

// line is one line of an outline.
type line struct {
	depth, ref, flags int
	body              string // role, name and states
}

func (l line) role() string {
	role, _, _ := strings.Cut(l.body, " ")
	return role
}

// appendTo writes the line without its indentation or its end.
func (l line) appendTo(b []byte) []byte {
	if l.ref != 0 {
		b = append(strconv.AppendInt(append(b, '['), int64(l.ref), 10), "] "...)
	}
	b = append(b, l.body...)
	if l.flags&focused != 0 {
		b = append(b, " focused"...)
	}
	if l.flags&onHover != 0 {
		b = append(b, " on-hover"...)
	}
	if l.flags&inert != 0 {
		b = append(b, " inert"...)
	}
	if l.flags&unseen != 0 {
		b = append(b, " unseen"...)
	}
	return b
}

func (l line) String() string { return string(l.appendTo(nil)) }

// Outline is a page's lines, frames included.
type Outline struct {
	head  string // the page's own line
	lines []line

	formats []format
}

// Frame is the line of a frame's element, whose content has yet to be put in.
type Frame struct {
	ID   int // the element's, in its document
	line int
}

// Parse reads what the page script writes of one document. ref turns its ids into refs.
func Parse(text string, ref func(id int) int) (o *Outline, frames []Frame) {
	o = &Outline{lines: make([]line, 0, strings.Count(text, "\n"))}
	o.head, text, _ = strings.Cut(text, "\n")
	for record := range strings.Lines(text) {
		var l line
		var id int
		l.depth, record = cutNumber(record)
		id, record = cutNumber(record)
		l.flags, record = cutNumber(record)
		l.ref, l.body = ref(id), strings.TrimSuffix(record, "\n")
		if l.depth < 0 {
			o.formats = append(o.formats, format{l.ref, l.body})
			continue
		}
		if l.role() == "frame" {
			frames = append(frames, Frame{id, len(o.lines)})
		}
		o.lines = append(o.lines, l)
	}
	return o, frames
}

func cutNumber(record string) (int, string) {
	field, rest, _ := strings.Cut(record, " ")
	n, _ := strconv.Atoi(field)
	return n, rest
}

// Mark adds a state to the line of a frame that has no content to show.
func (o *Outline) Mark(f Frame, state string) { o.lines[f.line].body += " " + state }

// Graft puts a frame's lines beneath the frame's own. That moves later frames, so the last goes first.
func (o *Outline) Graft(f Frame, content *Outline) {
	owner, inner := &o.lines[f.line], content.lines
	for i := range inner {
		inner[i].depth += owner.depth + 1
		if owner.flags&inView == 0 {
			inner[i].flags &^= inView
		}
	}
	owner.flags &^= focused
	o.formats = append(o.formats, content.formats...)
	o.lines = slices.Insert(o.lines, f.line+1, inner...)
}

// Narrow keeps only a ref's line and those that it holds, and reports whether the ref has a line.
func (o *Outline) Narrow(ref int) bool {
	at := slices.IndexFunc(o.lines, func(l line) bool { return l.ref == ref })
	if at < 0 {
		return false
	}
	o.lines = o.lines[at:newTree(o.lines).end[at]]
	for i := range slices.Backward(o.lines) {
		o.lines[i].depth -= o.lines[0].depth
	}
	return true
}

// Window says how much of an outline to write.
type Window struct {
	Limit    int  // in bytes
	From     int  // the line to begin with, from 1; 0 folds instead of paging
	Narrowed bool // the reader has asked for this part of the page
}
