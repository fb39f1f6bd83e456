package script

import "context"

// The sorts of [Code] field. The zero value is one of which nothing tells.
const (
	Editor   = "editor"
	Terminal = "terminal"
)

// Entry is what entering text needs to know of a field. Only [Element.TextField] fills it in.
type Entry struct {
	Sort        string    `json:"sort"`       // Editor or Terminal
	SurfaceID   int       `json:"surface"`    // what a person sees of an input that is not drawn
	Segments    []Segment `json:"segments"`   // those of a group, or this one and those after it
	Overwrites  bool      `json:"overwrites"` // a key replaces what it shows
	Placeholder string    `json:"placeholder"`
	Caption     string    `json:"caption"`    // the text on a button that sends no form
	Suggests    bool      `json:"suggests"`   // it may open a list, which leaving it would close
	Autofills   bool      `json:"autofills"`  // it has not turned off the browser's suggestions in favour of its own
	Opens       bool      `json:"opens"`      // it says that it opens a popup
	Tags        bool      `json:"tags"`       // Enter may turn its text into a tag
	Slides      bool      `json:"slides"`     // it has a thumb, which a spin button lacks
	Undeclared  bool      `json:"undeclared"` // a slider whose value is only a number that stands near it
	Calendar    bool      `json:"calendar"`   // it is a calendar that stands in the page, or a part of one
	InDialog    bool      `json:"inDialog"`
	Min         float64   `json:"min"` // of a slider
	Max         float64   `json:"max"`
}

// Segment is one of a row of small fields that hold one value.
type Segment struct {
	ID    int    `json:"id"`
	Unit  string `json:"unit"` // "year", "month", "day", "hour", "minute", "second", "meridiem" or ""
	Size  int    `json:"size"` // the most characters that it takes, if it says
	Value string `json:"value"`
}

// TextField is [Element.Field] for entering text. It also knows editors by any part, rows of segments, and the cells of grids.
func (e *Element) TextField(ctx context.Context) (*Field, error) { return e.field(ctx, "entryOf") }

// Surface returns what a person sees of the field.
func (f *Field) Surface() *Element {
	if f.Entry.SurfaceID == 0 {
		return f.Element
	}
	return f.doc.element(f.Entry.SurfaceID)
}

func (d *Document) askElement(ctx context.Context, method string, args ...any) (*Element, error) {
	id, err := Ask[int](ctx, d, method, args...)
	return d.element(id), err
}

// Segment returns the field of one of f's segments.
func (f *Field) Segment(ctx context.Context, i int) (*Field, error) {
	return f.doc.element(f.Entry.Segments[i].ID).TextField(ctx)
}

// SegmentValues returns what each of the field's segments shows now.
func (f *Field) SegmentValues(ctx context.Context) ([]string, error) {
	ids := make([]int, len(f.Entry.Segments))
	for i, s := range f.Entry.Segments {
		ids[i] = s.ID
	}
	return Ask[[]string](ctx, f.doc, "segmentValues", ids)
}

// Track returns what the thumb of a [Slider] moves along.
func (f *Field) Track(ctx context.Context) (*Element, error) {
	return f.doc.askElement(ctx, "sliderTrack", f.id)
}

// Number is one that the page shows or holds. Its Key stays the same as it changes.
type Number struct {
	Key   string  `json:"key"`
	Value float64 `json:"value"`
}

// Numbers are those around a slider's thumb, likeliest to be its value first.
type Numbers []Number

// Value returns the number that has this key.
func (all Numbers) Value(key string) (value float64, ok bool) {
	for _, n := range all {
		if n.Key == key {
			return n.Value, true
		}
	}
	return 0, false
}

// NumbersAround reads the numbers around a thumb.
func (f *Field) NumbersAround(ctx context.Context) (Numbers, error) {
	return Ask[Numbers](ctx, f.doc, "numbersAround", f.id)
}

// InvitesEdit reports whether anything suggests that a [Cell] can be edited.
func (f *Field) InvitesEdit(ctx context.Context) (invites bool, err error) {
	err = f.doc.CallSurveyed(ctx, &invites, "cellInvitesEdit", f.id)
	return invites, err
}

// CellText returns what a [Cell] shows, or nil if it has gone.
func (f *Field) CellText(ctx context.Context) (*string, error) {
	var cell struct {
		Text *string `json:"text"`
	}
	err := f.doc.Call(ctx, &cell, "cellText", f.id)
	return cell.Text, err
}

// CellEditor returns the focused field on the cell that [Field.CellText] last read, or nil.
func (f *Field) CellEditor(ctx context.Context) (*Element, error) {
	return f.doc.askElement(ctx, "cellEditor")
}

// NoteCalendars notes the calendars that show before the field is touched, which are not its own.
func (f *Field) NoteCalendars(ctx context.Context) error {
	return f.doc.Call(ctx, nil, "noteCalendars", f.id)
}

// NoteOtherCalendars notes the calendars that show beside the one that the field is a part of.
func (f *Field) NoteOtherCalendars(ctx context.Context) error {
	return f.doc.Call(ctx, nil, "noteOtherCalendars", f.id)
}

// The steps towards a day in a calendar. The zero value means that none is open.
const (
	PressDay     = "day"
	PressArrow   = "arrow"
	EnterYear    = "year"
	DayDisabled  = "disabled"
	CalendarLost = "lost" // its month cannot be read, or no arrow leads on
)

// CalendarStep is what to do next to choose a day.
type CalendarStep struct {
	On       *Element `json:"-"`
	Step     string   `json:"step"`
	Distance int      `json:"distance"` // in months
	Chosen   bool     `json:"chosen"`   // the day to press is marked as chosen
	Marks    bool     `json:"marks"`    // some day of its month is
}

// CalendarStep looks at the calendar that the field has opened.
func (f *Field) CalendarStep(ctx context.Context, year, month, day int) (CalendarStep, error) {
	var found struct {
		CalendarStep `json:",inline"`
		ID           int `json:"id"`
	}
	err := f.doc.Call(ctx, &found, "calendarStep", year, month, day)
	found.On = f.doc.element(found.ID)
	return found.CalendarStep, err
}

// CalendarIsOpen reports whether the field has opened a calendar.
func (f *Field) CalendarIsOpen(ctx context.Context) (bool, error) {
	anyDay, err := f.CalendarStep(ctx, 1, 1, 1)
	return anyDay.Step != "", err
}

// CalendarButton returns the button that confirms the choice in the field's calendar, or nil.
func (f *Field) CalendarButton(ctx context.Context) (*Element, error) {
	return f.doc.askElement(ctx, "calendarButton", f.id)
}

// Stretch is a phrase in a text.
type Stretch struct {
	Before   string `json:"before"`
	After    string `json:"after"`
	Selected string `json:"selected"` // what is selected in the document now
}

// FindPhrase finds the nth occurrence of a phrase in a field, an editor or prose. With a negative nth there must be only one.
func (e *Element) FindPhrase(ctx context.Context, phrase string, nth int) (Stretch, error) {
	return Ask[Stretch](ctx, e.doc, "selectPhrase", e.id, phrase, nth, true)
}

// SelectPhrase selects what [Element.FindPhrase] finds, and focuses the field that it is in.
func (e *Element) SelectPhrase(ctx context.Context, phrase string, nth int) (Stretch, error) {
	return Ask[Stretch](ctx, e.doc, "selectPhrase", e.id, phrase, nth, false)
}

// Selection asks for the text that the action has selected, if any.
func (a *Activity) Selection(ctx context.Context) (wait func() string) {
	reply := a.docs[0].start(ctx, "newSelection")
	return func() (text string) {
		_ = reply(&text) // a page that has left has none
		return text
	}
}

// TextHolder returns the field or the editor that e stands for, unless e's own text has the phrase, or it stands for none.
func (e *Element) TextHolder(ctx context.Context, phrase string) (*Element, error) {
	return e.doc.askElement(ctx, "textHolder", e.id, phrase)
}
