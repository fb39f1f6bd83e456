package act

import (
	"cmp"
	"context"
	"errors"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/fieldvalue"
	"github.com/espai/espai/internal/script"
)

// fillCell edits a grid's cell as a person does: a double click opens its editor, and Enter closes it.
func (r *run) fillCell(ctx context.Context, cell *script.Field, text string, attempt int) error {
	widget, err := cell.CellChooser(ctx)
	if err != nil {
		return err
	}
	f, err := r.openCell(ctx, cell, attempt)
	if errors.Is(err, fault.NotApplied) {
		if found, _ := widget.Find(ctx, text, script.OptionQuery{}); found.Rows > 1 {
			return (&choosing{run: r, widget: widget}).chooseAll(ctx, []string{text}, attempt)
		}
	}
	if err != nil {
		return err
	}
	if err := r.editCell(ctx, f, text, attempt); err != nil {
		_ = r.keysTo(ctx, f, "Escape") // which leaves the cell as it was; err is the news
		return err
	}
	r.set = nil // the editor is gone by the end
	var shown *string
	same, err := soon(ctx, func() (bool, error) {
		open, err := cell.CellEditor(ctx)
		if err != nil || open != nil {
			return false, err
		}
		shown, err = cell.CellText(ctx)
		return shown != nil && (*shown == text || fieldvalue.Formatted(*shown, text)), err
	})
	switch {
	case err != nil:
		return r.unlessLeft(err)
	case same:
		r.setValue(cell, *shown)
		return nil
	case shown != nil:
		return fault.NotApplied.Errorf("the editor of %s took the text, but the cell now shows %q", cell.Description, echo(cell, *shown))
	}
	if open, _ := cell.CellEditor(ctx); open != nil && open.ID() == f.ID() {
		return fault.NotApplied.Errorf("the editor of %s holds the text, but Enter did not close it; key Escape drops the text", cell.Description)
	}
	r.note("the cell's editor took the text, but the cell could not be read back: see changes")
	return nil
}

// openCell returns the cell's editor.
func (r *run) openCell(ctx context.Context, cell *script.Field, attempt int) (*script.Field, error) {
	if invites, err := cell.InvitesEdit(ctx); err != nil {
		return nil, err
	} else if !invites {
		return nil, final{fault.NotActionable.Errorf(`%s is a table's cell with no sign of an editor; nothing was done. If a double click opens one, click with "clicks":2 and fill that`, cell.Description)}
	}
	if _, err := r.aim(ctx, cell.Element, script.Press, attempt); err != nil {
		return nil, err
	}
	if _, err := cell.CellText(ctx); err != nil {
		return nil, err
	}
	// A grid that opens its editor at the first click does not get the second.
	clickErr := r.click(ctx, cell.Element, attempt, input.ClickOptions{Clicks: 2})
	if !r.sent {
		return nil, clickErr
	}
	r.result.Note = ""
	var editor *script.Element
	_, err := soon(ctx, func() (open bool, err error) {
		editor, err = cell.CellEditor(ctx)
		return editor != nil, err
	})
	if editor == nil {
		return nil, cmp.Or(err, clickErr, fault.NotApplied.Errorf("%s is no field, and a double click opened no editor on it", cell.Description))
	}
	if _, err := r.activity.Quiet(ctx, reactionLimit/4); err != nil {
		return nil, err
	}
	return editor.TextField(ctx)
}

func (r *run) editCell(ctx context.Context, f *script.Field, text string, attempt int) error {
	held, err := vetFill(ctx, f, text)
	switch {
	case err != nil:
	case f.Kind == script.Line || f.Kind == script.Lines:
		_, _, err = r.write(ctx, f, held, atOnce, attempt)
	default:
		err = fill(text)(ctx, r, f.Element, attempt)
	}
	if err != nil {
		return err
	}
	if state, err := f.State(ctx, true); err != nil || !state.Focused {
		return context.Cause(ctx) // a choice has closed it
	}
	if err := f.BlockSubmit(ctx); err != nil {
		return err
	}
	err = r.keysTo(ctx, f, "Enter")
	allowErr := f.AllowSubmit(ctx)
	return cmp.Or(err, allowErr)
}
