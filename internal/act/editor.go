package act

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// fillEditor replaces the whole document of a rich-text or code editor.
func (r *run) fillEditor(ctx context.Context, f *script.Field, text string, attempt int) error {
	if f.Entry.Sort == script.Terminal {
		r.note("a terminal has no value to replace, so the text was typed")
		return r.typeCommand(ctx, f, text, TypeOptions{}, attempt)
	}
	typing, err := r.focus(ctx, f, script.OverAll, attempt)
	if err != nil {
		return err
	}
	err = r.overwrite(ctx, f, typing, text, text)
	if f.Kind != script.Rich || !errors.Is(err, fault.NotApplied) || r.result.Value == nil || *r.result.Value != echo(f, typing.Before) {
		return err
	}
	// An editor that learns of the selection on a timer drops what comes sooner. Replacing all twice does no harm.
	if typing, err = r.focus(ctx, f, script.OverAll, attempt); err == nil {
		err = async.Sleep(ctx, reactionLimit/4)
	}
	if err != nil {
		return err
	}
	return r.overwrite(ctx, f, typing, text, text)
}

// overwrite puts text in place of an editor's selection, and confirms that its document is then as wanted.
func (r *run) overwrite(ctx context.Context, f *script.Field, typing *script.Typing, text, wanted string) error {
	if err := r.put(ctx, f, typing, text, text == wanted); err != nil {
		return r.unlessLeft(err)
	}
	typed, err := r.readBack(ctx, typing)
	r.typed = true
	switch {
	case err != nil:
		return r.unlessLeft(err)
	case typed.Problem != "":
		return fault.NotApplied.Errorf("%s was not filled: %s", f.Description, typed.Problem)
	case typed.Gone:
		r.note("the editor took the text and then left the page, so it could not be read back: see changes")
		return nil
	case typed.Partial:
		return r.confirmPart(f, typing.Before, typed.Value, text)
	case f.Kind == script.Rich && !holds(f, typed.Value, wanted) && typed.Value == "" && f.Echoed(ctx, text):
		r.noteEcho()
		return nil
	case !typed.Spread:
		r.expect(f, typing.Before, typed.Value)
	}
	if err = r.confirm(f, typed.Value, wanted); err != nil && typed.Value != typing.Before && !typed.Spread {
		return fault.NotApplied.Errorf("%s was given the text, but made it %q; %s", f.Description, echo(f, typed.Value), r.restore(ctx, f, typing.Before, text == wanted))
	}
	return err
}

// restore puts back an editor's document, and says what came of that. The editor's own undo keeps the formatting.
// It is pressed once, since a second step may be the user's work.
func (r *run) restore(ctx context.Context, f *script.Field, before string, replacedAll bool) string {
	var state script.State
	restored := func() bool {
		same, _ := soon(ctx, func() (same bool, err error) {
			state, err = f.State(ctx, true)
			return sameText(f, state.Value, before), err
		})
		return same && context.Cause(ctx) == nil
	}
	if mayBeTerminal(f) {
		return "it was not set back"
	}
	if r.keysTo(ctx, f, "ControlOrMeta+z") == nil && restored() {
		return "that was undone"
	}
	// Writing over rich text would cost the formatting that a replacement has left alone.
	if f.Kind == script.Code || replacedAll {
		if typing, err := r.focus(ctx, f, script.OverAll, 0); err == nil {
			err = r.put(ctx, f, typing, before, true)
			if _, endErr := typing.End(ctx); err == nil && endErr == nil && restored() {
				return "its earlier text was written back, as plain text"
			}
		}
	}
	return fmt.Sprintf("it could not be set back, and holds %q", echo(f, state.Value))
}

// put enters text over an editor's selection.
func (r *run) put(ctx context.Context, f *script.Field, typing *script.Typing, text string, whole bool) (err error) {
	pasted := false
	// Within a line of rich text, inserted words take on the formatting around them.
	if f.Kind == script.Code || whole || strings.ContainsAny(text, "\r\n") {
		pasted, err = r.paste(ctx, f, typing, text)
	}
	switch {
	case err != nil || pasted:
	case text != "":
		err = r.tab.keyboard.Insert(ctx, text)
	case typing.Before != "":
		err = r.keysTo(ctx, f, "Backspace")
	}
	return err
}

// paste offers text to an editor as a paste, and waits for one that takes its time over it.
func (r *run) paste(ctx context.Context, f *script.Field, typing *script.Typing, text string) (taken bool, err error) {
	if taken, err = f.Paste(ctx, text); !taken || err != nil || text == typing.Before {
		return taken, err
	}
	_, err = soon(ctx, func() (bool, error) {
		state, err := f.State(ctx, true)
		return state.Value != typing.Before || !state.Focused, err
	})
	if errors.Is(err, fault.Gone) && !errors.Is(err, script.ErrLeft) {
		err = nil // a block has been replaced by those of the text
	}
	return true, err
}

// confirmPart judges an editor by the part of its text that it draws.
func (r *run) confirmPart(f *script.Field, before, shown, text string) error {
	r.result.Value = nil
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	lines := strings.Split(strings.TrimSpace(text), "\n")
	seen := text != "" && strings.Contains(squeeze(shown), squeeze(lines[len(lines)-1]))
	if shown == before && shown != "" && !seen {
		return fault.NotApplied.Errorf("the text was sent, but what %s shows has not changed", f.Description)
	}
	r.note("the editor got the text, but gives only the part that it draws, so the whole could not be read back")
	return nil
}

// Replace changes the one stretch of a field or an editor that says old, and leaves the rest.
func (t *Tab) Replace(ctx context.Context, target snapshot.Target, old, text string, options Options) (*Result, error) {
	if old == "" {
		return nil, fault.BadRequest.Errorf("there is no text to replace")
	}
	what := actionInfo{verb: "replace", input: []string{old, text}, field: true, prefersField: true}
	return t.actOn(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		f, err := e.TextField(ctx)
		if err != nil {
			return err
		}
		if f.Kind == script.Combobox || f.Entry.Sort == script.Terminal {
			return final{fault.NotActionable.Errorf("%s has no text that could be edited", f.Description)}
		}
		if err := checkTypable(f, text); err != nil {
			return err
		}
		around, err := f.FindPhrase(ctx, old, -1)
		if err != nil {
			return err
		}
		wanted := around.Before + text + around.After
		if len(wanted) > maxEcho { // its beginning would say nothing of the edit
			defer func() { r.result.Value = nil }()
		}
		if f.Kind == script.Line || f.Kind == script.Lines {
			return fill(wanted)(ctx, r, f.Element, attempt)
		}
		if err := r.readyForFocus(ctx, f.Surface(), script.Keys, attempt); err != nil {
			return err
		}
		r.sent = true
		if _, err := f.SelectPhrase(ctx, old, -1); err != nil {
			return err
		}
		typing, err := f.Focus(ctx, script.AtCaret)
		if err != nil {
			return err
		}
		return r.overwrite(ctx, f, typing, text, wanted)
	})
}

// SelectText selects the nth occurrence of a phrase in a field, an editor or prose. With a negative nth there must be only one.
func (t *Tab) SelectText(ctx context.Context, target snapshot.Target, phrase string, nth int, options Options) (*Result, error) {
	if strings.TrimSpace(phrase) == "" {
		return nil, fault.BadRequest.Errorf("there is no text to select")
	}
	what := actionInfo{verb: "select_text", input: []string{phrase}}
	return t.act(ctx, what, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) (err error) {
		if e, err = e.Entered(ctx); err == nil && e.ID() != 0 {
			if e, err = e.TextHolder(ctx, phrase); err == nil {
				err = r.readyForSelection(ctx, e, attempt)
			}
		}
		if err == nil {
			_, err = e.FindPhrase(ctx, phrase, nth)
		}
		if err != nil {
			return err
		}
		r.sent = true
		found, err := e.SelectPhrase(ctx, phrase, nth)
		got, wanted := strings.Join(strings.Fields(found.Selected), ""), strings.Join(strings.Fields(phrase), "")
		got, cut := strings.CutSuffix(got, "…")
		if err == nil && !strings.EqualFold(got, strings.TrimSuffix(wanted, "…")) && (!cut || !strings.HasPrefix(wanted, got)) {
			return fault.NotApplied.Errorf("the page did not let the text be selected; the selection is %q", found.Selected)
		}
		r.result.Selection = found.Selected
		return err
	})
}

func (r *run) readyForSelection(ctx context.Context, e *script.Element, attempt int) error {
	f, err := e.TextField(ctx)
	if err != nil {
		return err
	}
	if f.Kind == script.Code {
		e = f.Surface()
	}
	return r.readyForFocus(ctx, e, script.Focus, attempt)
}
