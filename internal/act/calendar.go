package act

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/fieldvalue"
	"github.com/espai/espai/internal/script"
)

// needsCalendar reports whether text is a date for a field that takes no keys, or for a button that opens a popup or shows a date.
func needsCalendar(f *script.Field, text string) bool {
	return (f.Kind == script.Line && f.ReadOnly || f.Kind == "" && (f.Entry.Opens || isDate(f.Entry.Caption))) && isDate(text)
}

// daysOf reads a date, or the two ends of a range, for choosing in a calendar.
func daysOf(f *script.Field, text string) ([]fieldvalue.Date, error) {
	readings := fieldvalue.ParseRange(text)
	for _, d := range fieldvalue.ParseDate(text) {
		if !d.HasClock && fieldvalue.InPattern(d.Format(time.DateOnly), f.Entry.Placeholder) == text {
			return []fieldvalue.Date{d}, nil
		}
		readings = append(readings, []fieldvalue.Date{d})
	}
	if len(readings) != 1 || slices.ContainsFunc(readings[0], func(d fieldvalue.Date) bool { return d.HasClock }) {
		return nil, fault.BadValue.Errorf("%s takes a day from its calendar: write it like 2031-03-09, or a range like 2031-03-09 - 2031-03-20, with no time; nothing was changed", f.Description)
	}
	return readings[0], nil
}

func (r *run) fillFromCalendar(ctx context.Context, f *script.Field, text string, attempt int) error {
	days, err := daysOf(f, text)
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
	return r.unlessLeft(r.chooseDays(ctx, f, days, before.Value, attempt))
}

// isCalendar reports whether text is one date for a calendar that stands in the page, with no field of its own.
func isCalendar(f *script.Field, text string) bool {
	return f.Entry.Calendar && !needsCalendar(f, text) && len(fieldvalue.ParseDate(text)) > 0
}

// fillCalendar presses a day in a calendar that stands in the page, and judges by which day is then marked.
func (r *run) fillCalendar(ctx context.Context, f *script.Field, text string, attempt int) error {
	days, err := daysOf(f, text)
	if err == nil {
		err = f.NoteOtherCalendars(ctx)
	}
	if err != nil {
		return err
	}
	day := days[0].Time
	now, err := r.turnTo(ctx, f, day, false, attempt)
	if err == nil && !now.Chosen { // a second press may undo the choice
		if err = r.clickInWidget(ctx, now.On, attempt); err == nil {
			_, err = soon(ctx, func() (chosen bool, err error) {
				now, err = f.CalendarStep(ctx, day.Year(), int(day.Month()), day.Day())
				return now.Chosen || !now.Marks, err
			})
		}
	}
	switch {
	case err != nil:
		return r.unlessLeft(err)
	case now.Chosen:
		r.result.Value = new(day.Format(time.DateOnly))
	case now.Marks:
		return fault.NotApplied.Errorf("%s was pressed in the calendar of %s, but another day is marked as chosen", day.Format(time.DateOnly), f.Description)
	default:
		r.note("the day was pressed, but the calendar does not show it as chosen: see changes")
	}
	return nil
}

// chooseDays presses a day in a field's calendar, or the two ends of a range.
func (r *run) chooseDays(ctx context.Context, f *script.Field, days []fieldvalue.Date, before string, attempt int) error {
	for i, day := range days {
		found, err := r.turnTo(ctx, f, day.Time, i == 0, attempt)
		if err == nil {
			err = r.clickInWidget(ctx, found.On, attempt)
		}
		if i > 0 && (errors.Is(err, fault.BadValue) || errors.Is(err, fault.NotApplied)) {
			return fault.NotApplied.Errorf("%s was pressed in the calendar of %s, but %s could then not be chosen as the end of a range",
				days[0].Format(time.DateOnly), f.Description, day.Format(time.DateOnly))
		} else if err != nil {
			return err
		}
	}
	return r.confirmDays(ctx, f, days, before, attempt)
}

// turnTo turns a field's calendar to the month, and finds the day. With open, it first opens one that is closed.
func (r *run) turnTo(ctx context.Context, f *script.Field, day time.Time, open bool, attempt int) (script.CalendarStep, error) {
	look := func() (script.CalendarStep, error) {
		if _, err := r.activity.Quiet(ctx, reactionLimit/2); err != nil {
			return script.CalendarStep{}, err
		}
		return f.CalendarStep(ctx, day.Year(), int(day.Month()), day.Day())
	}
	next, err := look()
	if err == nil && next.Step == "" && open {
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
	case next.Step == "":
		err = fault.NotApplied.Errorf("%s takes no keys, and a click on it opened no calendar; its value is unchanged", f.Description)
	case next.Step == script.DayDisabled:
		err = fault.BadValue.Errorf("the calendar of %s does not offer %s; it is open, and no day was chosen", f.Description, day.Format(time.DateOnly))
	case next.Step != script.PressDay:
		err = fault.NotApplied.Errorf("the calendar of %s could not be turned to %s; it is open, and no day was chosen", f.Description, day.Format("January 2006"))
	}
	return next, err
}

// confirmDays presses the calendar's own OK if it has one, and reads the field.
func (r *run) confirmDays(ctx context.Context, f *script.Field, days []fieldvalue.Date, before string, attempt int) error {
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
	first := days[0].Format(time.DateOnly)
	wanted := first
	if len(days) > 1 {
		wanted += " - " + days[1].Format(time.DateOnly)
	}
	var state script.State
	same, err := soon(ctx, func() (same bool, err error) {
		state, err = f.State(ctx, true)
		return fieldvalue.Formatted(state.Value, wanted), err
	})
	r.setValue(f, state.Value)
	var endsElsewhere bool // a range may have a field for each end, and its calendar closes once it has both
	if err == nil && !same && fieldvalue.Formatted(state.Value, first) {
		var open bool
		open, err = f.CalendarIsOpen(ctx)
		endsElsewhere = !open
	}
	switch {
	case err != nil:
		return err
	case endsElsewhere:
		r.note("both days were pressed in the calendar, and the field holds the first: see changes for the last")
	case !same && (state.Value == before || isDate(strings.TrimRight(state.Value, " -–—~→"))):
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
