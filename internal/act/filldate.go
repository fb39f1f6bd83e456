package act

import (
	"cmp"
	"context"
	"slices"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/fieldvalue"
	"github.com/espai/espai/internal/script"
)

// enterDate enters a date, and closes the calendar that this opens. If the field will not have it typed, it is chosen there.
func (t *textFill) enterDate(ctx context.Context) (done bool, err error) {
	f := t.field
	if err = f.NoteCalendars(ctx); err == nil {
		err = t.enter(ctx)
	}
	if err != nil {
		return false, err
	}
	open, err := f.CalendarIsOpen(ctx)
	ignored := false
	switch {
	case err != nil:
	case !open && !f.Entry.Opens:
		err = t.commit(ctx, script.Return)
	case t.taken():
		ignored, err = t.confirmDate(ctx)
	}
	if err != nil || t.taken() && !ignored || !open && !f.Entry.Opens {
		return false, err
	}
	days, err := daysOf(f, t.text)
	if err == nil {
		err = t.chooseDays(ctx, f, days, t.before, t.attempt)
	}
	switch kind := fault.KindOf(err); {
	case kind != fault.BadValue && kind != fault.NotApplied && kind != fault.NotActionable:
		return true, err
	case ignored:
		return true, fault.NotApplied.Errorf("%s holds the text, but its calendar has not taken it for the date, and that could not be chosen there. "+
			"Give a day that it offers, written like 2031-03-09", f.Description)
	}
	state, err := f.State(ctx, true)
	t.got.Value = state.Value
	return false, err
}

// confirmDate makes a typed date final. ignored means that the widget's own calendar, which is then open, knows nothing of it.
func (t *textFill) confirmDate(ctx context.Context) (ignored bool, err error) {
	err = t.pressEnter(ctx)
	doubtful := err == nil && t.calendarLacks(ctx)
	commitErr := t.commitAnyway(ctx, script.Leave)
	if err = cmp.Or(err, commitErr); err != nil || !t.taken() {
		return false, err
	}
	if doubtful { // it may have read the text only as the focus left
		if err := t.clickInWidget(ctx, t.field.Element, t.attempt); err != nil {
			return false, err
		}
		if _, err := t.activity.Quiet(ctx, reactionLimit/2); err != nil || t.calendarLacks(ctx) {
			return err == nil, err
		}
	}
	return false, t.closeCalendar(ctx)
}

// calendarLacks reports whether a calendar is open that shows no day as chosen which the text could mean.
func (t *textFill) calendarLacks(ctx context.Context) bool {
	readings := fieldvalue.ParseDate(t.text)
	return len(readings) > 0 && !slices.ContainsFunc(readings, func(d fieldvalue.Date) bool {
		now, err := t.field.CalendarStep(ctx, d.Year(), int(d.Month()), d.Day())
		return err != nil || now.Step == "" || now.Step == script.CalendarLost && now.Distance == 0 || now.Chosen
	})
}

// closeCalendar presses Escape for a calendar that stays open over the next field.
func (t *textFill) closeCalendar(ctx context.Context) error {
	if t.field.Entry.InDialog { // which Escape might close instead
		return nil
	}
	if _, err := t.activity.Quiet(ctx, reactionLimit/2); err != nil {
		return err
	}
	if open, err := t.field.CalendarIsOpen(ctx); err != nil || !open {
		return err
	}
	if err := t.keys(ctx, "Escape"); err != nil {
		return err
	}
	return t.commitAnyway(ctx, script.Leave)
}
