package act

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/fieldvalue"
	"github.com/espai/espai/internal/script"
)

// method is how text gets into an input or a textarea.
type method int

const (
	atOnce  method = iota
	byKeys         // which masks and the boxes of a code may need
	byPaste        // which a date that is edited part by part may need
)

// write replaces what an input or a textarea holds, and reads it back.
func (r *run) write(ctx context.Context, f *script.Field, text string, how method, attempt int) (before string, typed script.Typed, err error) {
	typing, err := r.focus(ctx, f, script.OverAll, attempt)
	if err != nil {
		return "", typed, err
	}
	if typing.Before != "" && (text == "" || how == byKeys && !f.Entry.Overwrites) {
		err = r.keysTo(ctx, f, "Backspace")
	}
	switch {
	case err != nil || text == "":
	case how == byKeys:
		err = r.sendKeys(ctx, f, typing, text, true)
	case how == byPaste:
		_, err = f.Paste(ctx, text)
	default:
		if err = r.tab.keyboard.Insert(ctx, text); err == nil {
			err = f.AnnounceKeyUp(ctx)
		}
	}
	if err == nil {
		typed, err = r.readBack(ctx, typing)
	}
	if err == nil && typed.Problem != "" {
		err = fault.NotApplied.Errorf("%s was not filled: %s. It holds %q", f.Description, typed.Problem, echo(f, typed.Value))
	}
	return typing.Before, typed, err
}

// undo puts back what a field held before it made something else of its text, and returns the error that says so.
func (r *run) undo(ctx context.Context, f *script.Field, before, made string, attempt int) error {
	now := made
	for _, how := range []method{atOnce, byKeys} {
		if now == before || how == byKeys && len(before) > maxPaced {
			break
		}
		_, typed, err := r.write(ctx, f, before, how, attempt)
		if err != nil {
			return fault.NotApplied.Errorf("%s was given the text, but made it %q, and its value could not be put back", f.Description, echo(f, made))
		}
		if now = typed.Value; holds(f, now, before) {
			committed, _ := f.Commit(ctx, leaving(f, before)) // the failure is the news
			now = cmp.Or(committed.Value, now)
			break
		}
	}
	if now == made {
		return fault.NotApplied.Errorf("%s was given the text, but holds %q", f.Description, echo(f, made))
	}
	return fault.NotApplied.Errorf("%s was given the text, but made it %q; it was set back, and holds %q", f.Description, echo(f, made), echo(f, now))
}

// leaving says how to tell the page that a text is final. Leaving the field would close its suggestions.
func leaving(f *script.Field, text string) script.Leaving {
	words := strings.ContainsFunc(text, unicode.IsLetter)
	if f.Entry.Suggests && !isDate(text) || !f.Entry.Autofills && words && !f.Secret {
		return script.Stay
	}
	return script.Return
}

// isDate reports whether text is a date, or a range of them.
func isDate(text string) bool {
	return len(fieldvalue.ParseDate(text)) > 0 || len(fieldvalue.ParseRange(text)) > 0
}

// textFill is one fill of an input or a textarea.
type textFill struct {
	*run
	field   *script.Field
	text    string
	attempt int

	before string
	got    script.Typed // what the field last showed
}

// fillText enters text, makes it final as a person does by moving on, and judges by what the field then shows.
func (r *run) fillText(ctx context.Context, f *script.Field, text string, attempt int) error {
	t := &textFill{run: r, field: f, text: fieldvalue.InPattern(text, f.Entry.Placeholder), attempt: attempt}
	var done bool
	var err error
	switch {
	case f.Kind == script.Line && isDate(text):
		done, err = t.enterDate(ctx)
	case f.Entry.Tags && text != "":
		done, err = t.enterTags(ctx)
	default:
		done, err = r.enterSuggested(ctx, f, text, func() error { return t.enter(ctx) })
		if !done && err == nil {
			err = t.finish(ctx)
		}
	}
	if done || err != nil {
		return r.unlessLeft(err)
	}
	return t.judge(ctx)
}

func (t *textFill) taken() bool { return holds(t.field, t.got.Value, t.text) }

// enter puts the text in. A field that refuses it whole may take it pasted, key by key, or with its own decimal mark.
func (t *textFill) enter(ctx context.Context) (err error) {
	f := t.field
	t.typed = true
	how := atOnce
	if f.CodeBox {
		how = byKeys
	}
	if t.before, t.got, err = t.write(ctx, f, t.text, how, t.attempt); err != nil || f.Kind != script.Line || f.CodeBox {
		return err
	}
	if whole := fieldvalue.AfterCountryCode(t.before, t.text, t.got.Value); whole != "" {
		t.text = whole
		if _, t.got, err = t.write(ctx, f, t.text, how, t.attempt); err != nil {
			return err
		}
	}
	// In a field that holds the parts of a date, keys go to whichever part it takes for the current one.
	if ignored := t.got.Value == t.before && !t.got.Gone && !t.taken(); ignored && (isDate(t.text) || fieldvalue.IsClock(t.text)) {
		if _, t.got, err = t.write(ctx, f, t.text, byPaste, t.attempt); err != nil {
			return err
		}
	}
	return t.retype(ctx, func() error { return nil })
}

// retype types the text key by key, if the field has not taken it, and runs then after each try.
func (t *textFill) retype(ctx context.Context, then func() error) (err error) {
	f := t.field
	for _, text := range []string{t.text, fieldvalue.OtherMark(t.text)} {
		if err != nil || t.taken() || t.got.Gone || text == "" || len(text) > maxPaced || f.Echoed(ctx, t.text) {
			break
		}
		first := t.got
		if _, t.got, err = t.write(ctx, f, text, byKeys, t.attempt); errors.Is(err, fault.Gone) && !errors.Is(err, script.ErrLeft) {
			t.got = first // the page has redrawn the field without the text
			return nil
		} else if err == nil {
			err = then()
		}
	}
	return err
}

// finish commits the text. A field that keeps a value of its own, made from the keys, drops text that came without any.
func (t *textFill) finish(ctx context.Context) error {
	f := t.field
	if !t.taken() {
		return nil
	}
	if f.Entry.Suggests && fieldvalue.IsClock(t.text) { // its list of times is open, and has only the round ones
		return t.confirmByEnter(ctx, script.Return)
	}
	commit := func() error { return t.commit(ctx, leaving(f, t.text)) }
	if err := commit(); err != nil || f.Kind != script.Line || t.got.Value != t.before && t.got.Value != "" {
		return err
	}
	return t.retype(ctx, commit)
}

// commit makes the text final, if the field has taken it.
func (t *textFill) commit(ctx context.Context, focus script.Leaving) error {
	if !t.taken() || t.got.Spread {
		return nil
	}
	return t.commitAnyway(ctx, focus)
}

func (t *textFill) commitAnyway(ctx context.Context, focus script.Leaving) error {
	got, err := t.field.Commit(ctx, focus)
	if err == nil && got.Gone {
		got.Value = t.got.Value
	}
	t.got = got
	return err
}

// confirmByEnter presses Enter for a widget that takes its text only so. The form is not sent.
func (t *textFill) confirmByEnter(ctx context.Context, focus script.Leaving) error {
	err := t.pressEnter(ctx)
	commitErr := t.commitAnyway(ctx, focus)
	return cmp.Or(err, commitErr)
}

func (t *textFill) pressEnter(ctx context.Context) error {
	err := t.field.BlockSubmit(ctx)
	if err == nil {
		err = t.keysTo(ctx, t.field, "End", "Enter") // some widgets read the text only when a key comes up
	}
	if err == nil {
		_, err = t.activity.Quiet(ctx, 0)
	}
	return err
}

// enterTags makes a tag of each part of the text. A field that keeps its text after Enter is an ordinary one.
func (t *textFill) enterTags(ctx context.Context) (done bool, err error) {
	whole := t.text
	var tags []string
	for part := range strings.SplitSeq(whole, ",") {
		if t.text = strings.TrimSpace(part); t.text == "" {
			continue
		}
		if err = t.enter(ctx); err == nil {
			err = t.confirmByEnter(ctx, script.Return)
		}
		if err != nil {
			return false, err
		}
		if t.got.Value != "" && tags == nil {
			break
		}
		if made, _ := soon(ctx, func() (bool, error) { return t.field.Echoed(ctx, t.text), nil }); !made {
			return false, fault.NotApplied.Errorf("%s made no new tag of %q, after making %d", t.field.Description, t.text, len(tags))
		}
		tags = append(tags, t.text)
	}
	if tags != nil {
		t.setValue(t.field, strings.Join(tags, ", "))
		t.note("the text became tags, beside any that were there")
		return true, nil
	}
	before := t.before
	t.text = whole
	if err = t.enter(ctx); err == nil {
		err = t.commit(ctx, leaving(t.field, whole))
	}
	t.before = before
	return false, err
}

func (t *textFill) judge(ctx context.Context) error {
	f, value := t.field, t.got.Value
	switch {
	case t.taken():
		if t.got.Gone {
			t.note("the field then left the page: see changes")
		} else if !t.got.Spread {
			t.expect(f, t.before, value)
		}
		if f.HasOptions && t.text != "" && !isDate(t.text) && !fieldvalue.IsClock(t.text) {
			t.note("no option says the same, so none was chosen")
		}
		return t.confirm(f, value, t.text)
	case f.Echoed(ctx, t.text):
		t.noteEcho()
		return nil
	case t.text == "" && fieldvalue.Blank(value):
		t.setValue(f, value)
		return nil
	}
	err := t.undo(ctx, f, t.before, value, t.attempt)
	if cause := context.Cause(ctx); cause != nil && !errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	return err
}

func (r *run) noteEcho() {
	r.result.Value = nil
	r.note("the field has passed the text on, and the page shows it")
}
