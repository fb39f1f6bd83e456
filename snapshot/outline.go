package snapshot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// Unlimited as a ReadOptions.Max lifts the outline's default budget.
const Unlimited = -1

// ReadOptions choose the part of a page that a read returns. Nil means the whole
// page. What a budget leaves out is never silent: a last line says how much there is.
type ReadOptions struct {
	Within int // a ref: only that element, or that heading's section
	// Max is a budget in bytes, and 0 means none. Only an outline, which is made
	// for a model to read, folds into 16 KB unless Max is larger or [Unlimited].
	Max  int
	From int // where to go on, as an earlier reply said
}

func (o *ReadOptions) orZero() ReadOptions {
	if o == nil {
		return ReadOptions{}
	}
	return *o
}

// The flags of a line, as in walk.js.
const (
	inView = 1 << iota
	modal
	focused
	onHover
	ticking
	joined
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
	return b
}

func (l line) String() string { return string(l.appendTo(nil)) }

// outline is a page's lines, frames included.
type outline struct {
	doc   *document
	head  string // the page's own line
	lines []line
}

type walkOptions struct {
	Keep  int  `json:"keep,omitzero"`
	View  *int `json:"view,omitzero"`
	Ticks bool `json:"ticks,omitzero"`
}

// outline walks the document and its frames. keep, which may be nil, gets a line whatever it is.
func (d *document) outline(ctx context.Context, options walkOptions, keep *Element) (*outline, error) {
	own := options
	if keep != nil && keep.doc == d {
		own.Keep = keep.id
	}
	var text string
	if err := d.surveyed(ctx, &text, "outline", own); err != nil {
		return nil, err
	}
	o := &outline{doc: d, lines: make([]line, 0, strings.Count(text, "\n"))}
	o.head, text, _ = strings.Cut(text, "\n")
	var frameIDs, frameLines []int
	for record := range strings.Lines(text) {
		var l line
		var id int
		l.depth, record = cutNumber(record)
		id, record = cutNumber(record)
		l.flags, record = cutNumber(record)
		l.ref, l.body = d.ref(id), strings.TrimSuffix(record, "\n")
		if l.role() == "frame" {
			frameIDs, frameLines = append(frameIDs, id), append(frameLines, len(o.lines))
		}
		o.lines = append(o.lines, l)
	}
	if options.View != nil {
		options.View = new(0) // a frame cannot know how large the rest is
	}
	frames := inFrames(ctx, d, frameIDs, func(ctx context.Context, child *document) (*outline, error) {
		return child.outline(ctx, options, keep)
	})
	for i, frame := range slices.Backward(frames) {
		o.graft(frameLines[i], frame)
	}
	return o, context.Cause(ctx)
}

func cutNumber(record string) (int, string) {
	field, rest, _ := strings.Cut(record, " ")
	n, _ := strconv.Atoi(field)
	return n, rest
}

// graft puts a frame's lines beneath the frame's own.
func (o *outline) graft(at int, frame framed[*outline]) {
	owner := &o.lines[at]
	switch {
	case errors.Is(frame.err, ErrSiteBlocked):
		owner.body += " site-blocked"
		return
	case errors.Is(frame.err, errNoPage):
		owner.body += " failed-to-load"
		return
	case frame.err != nil:
		owner.body += " not-answering"
		return
	}
	inner := frame.value.lines
	for i := range inner {
		inner[i].depth += owner.depth + 1
		if owner.flags&inView == 0 {
			inner[i].flags &^= inView
		}
	}
	owner.flags &^= focused
	o.lines = slices.Insert(o.lines, at+1, inner...)
}

// outline returns the lines of the page or, with a ref, of that part of it.
func (p *Page) outline(ctx context.Context, within int, options walkOptions) (*outline, error) {
	var keep *Element
	if within != 0 {
		var err error
		if keep, err = p.Resolve(ctx, Ref(within)); err != nil {
			return nil, err
		}
	}
	o, err := read(ctx, p, 0, func(root *Element) (*outline, error) { return root.doc.outline(ctx, options, keep) })
	if err != nil || within == 0 {
		return o, err
	}
	at := slices.IndexFunc(o.lines, func(l line) bool { return l.ref == within })
	if at < 0 {
		return nil, fault.NotActionable.Errorf("[%d] is not shown, or is only a part of a control; use a ref from the outline", within)
	}
	o.lines = o.lines[at:newTree(o.lines).end[at]]
	for i := range slices.Backward(o.lines) {
		o.lines[i].depth -= o.lines[0].depth
	}
	return o, nil
}

// Outline returns the page as lines of roles, names and states, with a ref on
// everything that can be acted on. Over budget it keeps an open dialog, then what
// is in view, and folds the rest into regions and headings that Within opens.
func (p *Page) Outline(ctx context.Context, options *ReadOptions) (string, error) {
	opts := options.orZero()
	limit := budget.Resolve(cmp.Or(opts.Max, budget.Default))
	var walk walkOptions
	if opts.Max >= 0 && opts.From == 0 {
		walk.View = new(limit / 4) // frames and wide characters may add the rest
	}
	o, err := p.outline(ctx, opts.Within, walk)
	if err != nil {
		return "", err
	}
	return o.render(limit, opts)
}
