package script

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Row is one element that [List.Read] read.
type Row struct {
	Ref    int    `json:"id"`
	Index  string `json:"place"`  // its aria-rowindex or aria-posinset
	Offset int    `json:"offset"` // from the top of its pane's content
	Text   string `json:"text"`
	Item   string `json:"item"` // a JSON object, whose members are strings, lists of strings or null
}

// RowQuery says which elements are rows, and what to read of each.
type RowQuery struct {
	Selector string            `json:"sel,omitzero"`
	Role     string            `json:"role,omitzero"` // with neither, the root is a table or a list
	Fields   map[string]string `json:"fields,omitzero"`
	Records  bool              `json:"records,omitzero"` // key the cells by their headers
}

// List reads the rows in an element, and finds that again when the page is drawn or loaded anew.
type List struct {
	// Note is something that the caller should know of the rows.
	Note string

	root   *Element
	anchor jsonv2.Value
	wanted struct {
		RowQuery `json:",inline"`
		Anchor   jsonv2.Value `json:"anchor,omitzero"`
		First    bool         `json:"first,omitzero"`
		Rewind   bool         `json:"rewind,omitzero"`
	}
}

// List returns the rows in e. If e has none, they are those of its first frame that has.
func (e *Element) List(ctx context.Context, query RowQuery) (*List, error) {
	l := &List{root: e}
	l.wanted.RowQuery, l.wanted.First = query, true
	if e.id == 0 {
		return l, nil
	}
	return l, e.doc.Call(ctx, &l.anchor, "anchorOf", e.id)
}

// Glimpse tells one page of rows from another. It is zero while there are none.
type Glimpse struct {
	First string `json:"first"`
	Ends  string `json:"ends"`
	Count int    `json:"count"`
	Size  int    `json:"size"`
}

// Extends reports whether g is an earlier page with more rows.
func (g Glimpse) Extends(earlier Glimpse) bool {
	return g.First == earlier.First && (g.Count > earlier.Count || g.Size > earlier.Size && g.Ends == earlier.Ends)
}

type listReply struct {
	Step    `json:",inline"`
	Rows    []Row  `json:"rows"`
	Frames  []int  `json:"frames"`
	Note    string `json:"note"`
	Rewound bool   `json:"rewound"`
	First   string `json:"first"`
	Ends    string `json:"ends"`
	Count   int    `json:"count"`
}

func (r listReply) found() bool { return len(r.Rows) > 0 || r.Count > 0 || r.Rewound }

// Read reads visible rows in the order shown, and then scrolls their pane as [Pane.Seek] does.
// A long list comes in parts that overlap.
func (l *List) Read(ctx context.Context) ([]Row, Step, error) {
	reply, err := l.ask(ctx, "collectStep")
	if len(reply.Rows) > 0 {
		l.wanted.First, l.Note = false, reply.Note
	}
	return reply.Rows, reply.Step, err
}

// Rewind takes a step towards the start of the list, and makes the next read the first of a page.
func (l *List) Rewind(ctx context.Context) (Step, error) {
	l.wanted.First, l.wanted.Rewind = true, true
	defer func() { l.wanted.Rewind = false }()
	reply, err := l.ask(ctx, "collectStep")
	return reply.Step, err
}

// Peek looks at the rows without reading them.
func (l *List) Peek(ctx context.Context) (Glimpse, error) {
	reply, err := l.ask(ctx, "peekRows")
	return Glimpse{reply.First, reply.Ends, reply.Count, reply.Size}, err
}

func (l *List) ask(ctx context.Context, method string) (listReply, error) {
	reply, err := l.askIn(ctx, l.root, method)
	if !errors.Is(err, fault.Gone) {
		return reply, err
	}
	document, err := l.root.doc.page.Document(ctx)
	if err != nil {
		return listReply{}, err
	}
	l.root, l.wanted.Anchor = document, l.anchor
	return l.askIn(ctx, l.root, method)
}

func (l *List) askIn(ctx context.Context, e *Element, method string) (reply listReply, err error) {
	wanted, _ := protocol.Marshal(l.wanted) // plain data
	if l.wanted.First {
		if err := e.doc.survey(ctx); err != nil {
			return reply, err
		}
	}
	if err := e.doc.CallWithRoots(ctx, &reply, method, e.id, string(wanted)); err != nil {
		return listReply{}, err
	}
	reply.Wheel.bind(e.doc)
	for i := range reply.Rows {
		reply.Rows[i].Ref = e.doc.Ref(reply.Rows[i].Ref)
	}
	for _, id := range reply.Frames {
		inner := inFrames(ctx, e.doc, []int{id}, func(ctx context.Context, d *Document) (listReply, error) {
			return l.askIn(ctx, &Element{doc: d}, method)
		})[0]
		if inner.value.found() {
			return inner.value, nil
		}
	}
	return reply, nil
}
