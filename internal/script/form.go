package script

import (
	"context"
	"errors"
)

// Form is a form that is ready to be submitted.
type Form struct {
	// Button is the one that a person would press, or nil if none shows.
	Button *Element

	from *Element
}

// Form returns the form that e is or belongs to. If a field breaks the form's own
// rules, the error is fault.BadValue.
func (e *Element) Form(ctx context.Context) (*Form, error) {
	button, err := Ask[int](ctx, e.doc, "vetForm", e.id)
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
	return f.from.doc.Call(ctx, nil, "submitForm", f.from.id)
}

// WatchSubmit returns a function that reports whether the next click or [Form.Submit] submitted the form.
func (f *Form) WatchSubmit(ctx context.Context) (submitted func() bool) {
	wait := f.from.doc.start(ctx, "awaitSubmit", f.from.id)
	return func() (seen bool) { return errors.Is(wait(&seen), ErrLeft) || seen }
}
