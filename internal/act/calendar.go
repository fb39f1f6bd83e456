package act

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/fieldvalue"
	"github.com/espai/espai/internal/script"
)

// needsCalendar reports whether text is a date for a field that takes no keys, or for a button that opens a popup.
func needsCalendar(f *script.Field, text string) bool {
	return (f.Kind == script.Line && f.ReadOnly || f.Kind == "" && f.Entry.Opens) && isDate(text)
}

// oneDay reads a date for choosing in a calendar.
func oneDay(f *script.Field, text string) (time.Time, error) {
	dates := fieldvalue.ParseDate(text)
	for _, d := range dates {
		if len(dates) > 1 && fieldvalue.InPattern(d.Format(time.DateOnly), f.Entry.Placeholder) == text {
			return d.Time, nil
		}
	}
	if len(dates) != 1 || dates[0].HasClock {
		return time.Time{}, fault.BadValue.Errorf("%s takes a day from its calendar: write it like 2031-03-09, with no time; nothing was changed", f.Description)
	}
	return dates[0].Time, nil
}

func (r *run) fillFromCalendar(ctx context.Context, f *script.Field, text string, attempt int) error {
	day, err := oneDay(f, text)
	if err == nil {
		err = f.NoteCalendars(ctx)
	}
	if err != nil {
		return err
	}
	before, err := f.State(ctx, false)
	if err != nil {
		return err
	}
	return r.unlessLeft(r.chooseDay(ctx, f, day, before.Value, attempt))
}

// chooseDay opens a field's calendar, turns to the month, and presses the day.
func (r *run) chooseDay(ctx context.Context, f *script.Field, day time.Time, before string, attempt int) error {
	look := func() (script.CalendarStep, error) {
		if _, err := r.activity.Quiet(ctx, reactionLimit/2); err != nil {
			return script.CalendarStep{}, err
		}
		return f.CalendarStep(ctx, day.Year(), int(day.Month()), day.Day())
	}
	next, err := look()
	if err == nil && next.Step == "" {
		if err = r.clickInWidget(ctx, f.Element, attempt); err == nil {
			_, err = soon(ctx, func() (opened bool, err error) {
				next, err = look()
				return next.Step != "", err
			})
		}
	}
	for err == nil && (next.Step == script.PressArrow || next.Step == script.EnterYear) {
		last := next
		if next.Step == script.EnterYear {
			err = r.enterYear(ctx, next.On, day.Year())
		} else {
			err = r.clickInWidget(ctx, next.On, attempt)
		}
		if err == nil {
			next, err = look()
		}
		if err == nil && max(next.Distance, -next.Distance) >= max(last.Distance, -last.Distance) {
			next.Step = script.CalendarLost
		}
	}
	switch {
	case err != nil:
		return err
	case next.Step == "":
		return fault.NotApplied.Errorf("%s takes no keys, and a click on it opened no calendar; its value is unchanged", f.Description)
	case next.Step == script.DayDisabled:
		return fault.BadValue.Errorf("the calendar of %s does not offer %s; it is open, and no day was chosen", f.Description, day.Format(time.DateOnly))
	case next.Step != script.PressDay:
		return fault.NotApplied.Errorf("the calendar of %s could not be turned to %s; it is open, and no day was chosen", f.Description, day.Format("January 2006"))
	}
	if err := r.clickInWidget(ctx, next.On, attempt); err != nil {
		return err
	}
	return r.confirmDay(ctx, f, day, before, attempt)
}

// confirmDay presses the calendar's own OK if it has one, and reads the field.
func (r *run) confirmDay(ctx context.Context, f *script.Field, day time.Time, before string, attempt int) error {
	_, err := r.activity.Quiet(ctx, reactionLimit/2)
	if err != nil {
		return err
	}
	button, err := f.CalendarButton(ctx)
	if button != nil {
		err = r.clickInWidget(ctx, button, attempt)
	}
	if err != nil {
		return err
	}
	var state script.State
	same, err := soon(ctx, func() (same bool, err error) {
		state, err = f.State(ctx, true)
		return fieldvalue.Formatted(state.Value, day.Format(time.DateOnly)), err
	})
	r.setValue(f, state.Value)
	switch {
	case err != nil:
		return err
	case !same && (state.Value == before || isDate(state.Value)):
		return fault.NotApplied.Errorf("the day was pressed in the calendar, but %s holds %q", f.Description, *r.result.Value)
	case !same:
		r.note("the day was pressed in the calendar; see value for what the field has made of it")
	}
	r.expect(f, before, state.Value)
	return nil
}

func (r *run) enterYear(ctx context.Context, e *script.Element, year int) error {
	f, err := e.Field(ctx)
	if err != nil {
		return err
	}
	if f.Kind == script.Select {
		return f.Set(ctx, strconv.Itoa(year)) // without the focus, whose loss may close the calendar
	}
	if _, _, err = r.write(ctx, f, strconv.Itoa(year), byKeys, 0); err == nil {
		_, err = f.Commit(ctx, script.Stay)
	}
	return err
}

// clickInWidget clicks a part of a widget. Once the action has begun, it waits for one that is still moving.
func (r *run) clickInWidget(ctx context.Context, e *script.Element, attempt int) error {
	note := r.result.Note
	defer func() { r.result.Note = note }()
	if !r.sent {
		return r.click(ctx, e, attempt, input.ClickOptions{})
	}
	defer func() { r.sent = true }()
	return r.until(ctx, func(ctx context.Context, attempt int) error {
		r.sent = false
		err := r.click(ctx, e, attempt, input.ClickOptions{})
		if r.sent && errors.Is(err, fault.NotApplied) {
			return final{} // it may have acted on the press, which what the widget shows next will tell
		}
		if r.sent || errors.Is(err, fault.Gone) {
			return final{err}
		}
		return err
	})
}
