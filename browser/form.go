package browser

import (
	"context"

	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/snapshot"
)

// Fill replaces the value of any control at once, and reads it back: a field, a
// date, a slider, a select, a checkbox ("true" or "false"), a grid's cell, or a rich or
// code editor. The page has then had its change event. A field that will not take the text is set back.
func (t *Tab) Fill(ctx context.Context, target snapshot.Target, text string, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Fill(ctx, target, text, options.common()))
}

// Replace changes the one stretch of a field or an editor that says old, and leaves the rest.
func (t *Tab) Replace(ctx context.Context, target snapshot.Target, old, text string, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Replace(ctx, target, old, text, options.common()))
}

// FormField is one control of a form, and the text for it.
type FormField struct {
	Target snapshot.Target
	Text   string
	// Secret names a secret to enter in place of Text: see [Tab.FillSecret].
	Secret string
}

// FillForm fills fields in order, as one action. It first checks those that are
// already in the page, so that one bad value changes none of them.
func (t *Tab) FillForm(ctx context.Context, fields []FormField, options *ActionOptions) (*Result, error) {
	return t.fillForm(ctx, t.actor.FillForm, fields, options)
}

// FillAndEnter is [Tab.FillForm], and then presses Enter in the last field. The result is that of the key, with the fields' values.
func FillAndEnter(ctx context.Context, t *Tab, fields []FormField, options *ActionOptions) (*Result, error) {
	return t.fillForm(ctx, t.actor.FillAndEnter, fields, options)
}

func (t *Tab) fillForm(ctx context.Context, fill func(context.Context, []act.FormField, act.Options) (*act.Result, error), fields []FormField, options *ActionOptions) (*Result, error) {
	ctx, all, err := t.fieldsOf(ctx, fields)
	if err != nil {
		return nil, err
	}
	result, err := resultOf(fill(ctx, all, options.common()))
	return MaskedNamed(t.browser, result), MaskedNamed(t.browser, err)
}

// Select chooses options by whole label or value, in anything that opens a list. A native select
// keeps only those, and any other widget adds them to its choices. In a cascade or a tree they are a path.
func (t *Tab) Select(ctx context.Context, target snapshot.Target, values []string, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Select(ctx, target, values, options.common()))
}

// Check sets a checkbox, radio button, switch or toggle button. One that is right already is left alone.
func (t *Tab) Check(ctx context.Context, target snapshot.Target, checked bool, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Check(ctx, target, checked, options.common()))
}

// Upload gives local files, by absolute path, to a file input (hidden or not), to
// the chooser that a button opens, or to a drop zone.
func (t *Tab) Upload(ctx context.Context, target snapshot.Target, paths []string, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Upload(ctx, target, paths, options.common()))
}

// Submit submits the form that the target is or belongs to or, if that is zero, the
// one that has the focus. It clicks the form's submit button if one shows. A field
// that the form's own rules refuse is an [ErrBadValue], and nothing is sent.
func Submit(ctx context.Context, t *Tab, target snapshot.Target, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.Submit(ctx, target, options.common()))
}
