package snapshot

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/espai/espai/internal/fault"
)

// AtCaret leaves the caret and the selection as they are.
const AtCaret Caret = "keep"

// arrivalLimit is how long input that the browser has acknowledged may take to reach the page.
const arrivalLimit = time.Second

// OrFocused returns e or, if e is a document, the element that has the focus in it
// or in its frames. That is the body if no other has.
func (e *Element) OrFocused(ctx context.Context) (*Element, error) {
	for e.id == 0 {
		id, err := ask[int](ctx, e.doc, "focusedId")
		if err == nil {
			e, err = (&Element{doc: e.doc, id: id}).entered(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}

// InnerFrameID returns the id of the frame that e shows if e is an iframe, and otherwise of the one that it is in.
func (e *Element) InnerFrameID(ctx context.Context) (string, error) {
	inner, err := e.entered(ctx)
	if err != nil {
		return "", err
	}
	return inner.FrameID(), nil
}

// SetFocus gives e the focus, or takes it away. If the page undoes that, the error is [ErrNotApplied].
func (e *Element) SetFocus(ctx context.Context, focused bool) error {
	return e.doc.call(ctx, nil, "setFocus", e.id, focused)
}

// Highlight draws a ring round e for a time, as an animation, which leaves the DOM as it is.
func (e *Element) Highlight(ctx context.Context, lasting time.Duration) error {
	return e.doc.call(ctx, nil, "highlight", e.id, lasting.Milliseconds())
}

// WatchTap watches for a touch on e, and for the click that follows. scrolled is from [Element.Aim].
func (e *Element) WatchTap(ctx context.Context, scrolled bool) (*Watch, error) {
	w := e.doc.expecting(ctx)
	if err := e.doc.call(ctx, nil, "watchTap", e.id, scrolled); err != nil {
		return nil, err
	}
	return w, w.watchOuter(ctx)
}

// Form is a form that is ready to be submitted.
type Form struct {
	// Button is the one that a person would press, or nil if none shows.
	Button *Element

	from *Element
}

// Form returns the form that e is or belongs to. If a field breaks the form's own
// rules, the error is [ErrBadValue].
func (e *Element) Form(ctx context.Context) (*Form, error) {
	button, err := ask[int](ctx, e.doc, "vetForm", e.id)
	if err != nil {
		return nil, err
	}
	form := &Form{from: e}
	if button != 0 {
		form.Button = &Element{doc: e.doc, id: button}
	}
	return form, nil
}

// Submit submits the form as a button would, so that the page's handlers run.
func (f *Form) Submit(ctx context.Context) error {
	return f.from.doc.call(ctx, nil, "submitForm", f.from.id)
}

// WatchSubmit returns a function that reports whether the next click or [Form.Submit] submitted the form.
func (f *Form) WatchSubmit(ctx context.Context) (submitted func() bool) {
	wait := f.from.doc.start(ctx, "awaitSubmit", f.from.id)
	return func() (seen bool) { return errors.Is(wait(&seen), ErrLeft) || seen }
}

// CheckPoint refuses, with [ErrBadValue], a point outside the tab's viewport.
func (p *Page) CheckPoint(ctx context.Context, point Point) error {
	_, err := read(ctx, p, 0, func(root *Element) (any, error) { return nil, root.doc.call(ctx, nil, "checkPoint", point) })
	return err
}

// Confirm calls send, and waits for a trusted event of one of these types, which
// spaces separate, to reach any frame. If none does, the error is [ErrNotApplied].
// receiver describes the element that got it, unless that is the body.
func (p *Page) Confirm(ctx context.Context, events string, send func() error) (receiver string, err error) {
	types := strings.Fields(events)
	docs, err := read(ctx, p, 0, func(root *Element) ([]*document, error) {
		docs, _, err := gather(ctx, root.doc, func(ctx context.Context, d *document) (*document, []int, error) {
			frames, err := ask[[]int](ctx, d, "watchInput", types)
			return d, frames, err
		})
		return docs, err
	})
	if err != nil {
		return "", err
	}
	var wg sync.WaitGroup
	defer wg.Wait()
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() {
		for _, d := range docs {
			d.start(outlasting(ctx), "endWatch")
		}
	}()
	received := make(chan string, len(docs))
	for _, d := range docs {
		wait := d.start(watching, "awaitVerdict")
		wg.Go(func() {
			var v Verdict
			if wait(&v) == nil && v.Received {
				received <- d.withRefs(v.Note)
			}
		})
	}
	if err := send(); err != nil {
		return "", err
	}
	select {
	case receiver = <-received:
		return receiver, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-time.After(arrivalLimit):
		return "", fault.NotApplied.Errorf("the input was sent, but no frame saw a %s event; a key or button that it pressed is still down", types[0])
	}
}
