package script

import (
	"context"
	"time"
)

// Element is an element of a page, or a whole document. It stays valid until it
// leaves the page, after which its methods return fault.Gone.
type Element struct {
	doc        *Document
	id         int    // 0 for the document itself
	phrase     string // the words in it that were asked for, if it was found by them
	occurrence int    // which of several in it
	line       string
	pin        *pin // set by [Element.At]
}

// Document returns the main frame's document.
func (p *Page) Document(ctx context.Context) (*Element, error) {
	return Read(ctx, p, 0, func(root *Element) (*Element, error) { return root, nil })
}

// Ref returns the element's number in outlines, or 0 for a document.
func (e *Element) Ref() int { return e.doc.Ref(e.id) }

// Line returns the element's outline line, without its states, if it was a [Match].
func (e *Element) Line() string { return e.line }

// URLs returns the addresses at which the tab's page, and the element's own frame, were first read.
func (e *Element) URLs() (page, frame string) {
	top := e.doc
	for top.parent != nil {
		top = top.parent
	}
	return top.url, e.doc.url
}

// FrameID returns the id of the frame that the element is in.
func (e *Element) FrameID() string { return e.doc.frameID }

// Box returns the element's place in the tab's viewport.
func (e *Element) Box(ctx context.Context) (Box, error) {
	place, err := e.doc.Placer(ctx)
	if err != nil {
		return Box{}, err
	}
	var box Box
	err = e.doc.Call(ctx, &box, "elementBox", e.id)
	return place(box), err
}

// Entered returns the document in e if e is a frame, and otherwise e.
func (e *Element) Entered(ctx context.Context) (*Element, error) {
	frame := false
	if e.id != 0 {
		if err := e.doc.Call(ctx, &frame, "isFrame", e.id); err != nil {
			return nil, err
		}
	}
	if !frame {
		return e, nil
	}
	d, err := e.doc.child(ctx, e.id)
	return &Element{doc: d}, err
}

// OrFocused returns e or, if e is a document, the element that has the focus in it
// or in its frames. That is the body if no other has.
func (e *Element) OrFocused(ctx context.Context) (*Element, error) {
	for e.id == 0 {
		id, err := Ask[int](ctx, e.doc, "focusedId")
		if err == nil {
			e, err = (&Element{doc: e.doc, id: id}).Entered(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}

// InnerFrameID returns the id of the frame that e shows if e is an iframe, and otherwise of the one that it is in.
func (e *Element) InnerFrameID(ctx context.Context) (string, error) {
	inner, err := e.Entered(ctx)
	if err != nil {
		return "", err
	}
	return inner.FrameID(), nil
}

// SetFocus gives e the focus, or takes it away. If the page undoes that, the error is fault.NotApplied.
func (e *Element) SetFocus(ctx context.Context, focused bool) error {
	return e.doc.Call(ctx, nil, "setFocus", e.id, focused)
}

// Highlight draws a ring round e for a time, as an animation, which leaves the DOM as it is.
func (e *Element) Highlight(ctx context.Context, lasting time.Duration) error {
	return e.doc.Call(ctx, nil, "highlight", e.id, lasting.Milliseconds())
}

// Element returns the element of a ref, if that is still in the page.
func (p *Page) Element(ctx context.Context, ref int) (*Element, error) {
	return Read(ctx, p, ref, func(e *Element) (*Element, error) { return e, e.doc.Call(ctx, nil, "check", e.id) })
}

// LayOut brings the style and layout of e's document up to date, as finding an element does.
func (e *Element) LayOut(ctx context.Context) error { return e.doc.Call(ctx, nil, "layOut") }

// Match is an element that the script has found for a target.
type Match struct {
	ID         int    `json:"id"`
	Phrase     bool   `json:"phrase"` // it was found by words in it
	Occurrence int    `json:"occurrence"`
	Line       string `json:"line"`
}

// Matched returns the element of a match for these words.
func (d *Document) Matched(m Match, words string) *Element {
	e := &Element{doc: d, id: m.ID, line: d.WithRefs(m.Line)}
	if m.Phrase {
		e.phrase, e.occurrence = words, m.Occurrence
	}
	return e
}

// Doc returns the document that the element is in.
func (e *Element) Doc() *Document { return e.doc }

// ID returns the element's id in its document, which is what the script's methods take.
func (e *Element) ID() int { return e.id }
