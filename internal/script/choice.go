package script

import "context"

// Chooser is a widget that opens a list, while one action chooses in it. A document has one at a time.
type Chooser struct {
	*Element    `json:"-"`
	Description string `json:"description"`
	Native      bool   `json:"native"`   // a select that a person sees: use [Field.Choose], and no method of this
	Standing    bool   `json:"standing"` // its options show all the time
}

// Chooser returns the widget that e is a part of, or nil if pressing e could do more than open a list.
// It notes what the page shows now, so that the list is known by having appeared.
func (e *Element) Chooser(ctx context.Context) (*Chooser, error) {
	return e.chooser(func(result any) error { return e.doc.CallSurveyed(ctx, result, "beginChoice", e.id) })
}

// Autocomplete is Chooser for an input that offers values as it is typed into. For any other, and for a search box, it is nil.
func (e *Element) Autocomplete(ctx context.Context) (*Chooser, error) {
	return e.chooser(func(result any) error { return e.doc.Call(ctx, result, "beginSuggesting", e.id) })
}

// CellChooser is Chooser for a grid's cell, before its editor is opened.
func (e *Element) CellChooser(ctx context.Context) (*Chooser, error) {
	return e.chooser(func(result any) error { return e.doc.Call(ctx, result, "beginCellChoice", e.id) })
}

func (e *Element) chooser(begin func(result any) error) (*Chooser, error) {
	var found struct {
		Chooser `json:",inline"`
		ID      int `json:"id"`
	}
	if err := begin(&found); err != nil || found.ID == 0 {
		return nil, err
	}
	found.Element, found.Description = e.doc.element(found.ID), e.doc.WithRefs(found.Description)
	return &found.Chooser, nil
}

// OptionQuery says how to look for an option.
type OptionQuery struct {
	Scan  bool   `json:"scan"`  // scroll through the list, for a limited time
	Loose bool   `json:"loose"` // set [Listing.Fuller]
	Next  string `json:"next"`  // the value that follows, which may lie below this one
}

// Listing is what a look at a list has found.
type Listing struct {
	Rows      int      `json:"count"`    // how many show now
	Known     string   `json:"known"`    // some of the labels read, for a message
	More      bool     `json:"more"`     // the scan has not reached the end
	Fuller    string   `json:"fuller"`   // the one label of which the value is a part, such as "Norway +47"
	Expanded  bool     `json:"expanded"` // the widget says that it is open
	Closed    bool     `json:"closed"`   // a list that showed at first no longer does
	Loading   bool     `json:"loading"`  // the list says that more is coming
	Branches  bool     `json:"branches"` // some rows hide others
	SearchBox *Element `json:"-"`        // nil if there is none
	Wheel     *Wheel   `json:"wheel"`    // at the end of a scan, a turn that may bring more rows

	Option   *Element `json:"-"` // what to press, or nil if it was not found
	Words    *Element `json:"-"` // the row's text, where Option is its tick box
	Label    string   `json:"label"`
	Path     bool     `json:"path"` // it is a branch that leads to the next value
	Done     bool     `json:"done"` // it is chosen or, on a path, open, and a press would undo that
	Disabled bool     `json:"disabled"`
	Leaves   bool     `json:"leaves"` // it is a link to another page
}

// Find looks for an option by its whole label or its value.
func (c *Chooser) Find(ctx context.Context, value string, query OptionQuery) (Listing, error) {
	var found struct {
		Listing `json:",inline"`
		ID      int `json:"id"`
		Search  int `json:"search"`
		WordsID int `json:"words"`
	}
	err := c.doc.Call(ctx, &found, "findOption", value, query)
	found.Option, found.SearchBox = c.doc.element(found.ID), c.doc.element(found.Search)
	if found.WordsID != found.ID {
		found.Words = c.doc.element(found.WordsID)
	}
	found.Wheel.bind(c.doc)
	return found.Listing, err
}

// Remover returns the cross on the chip that shows a choice, or nil.
func (c *Chooser) Remover(ctx context.Context, label string) (*Element, error) {
	return c.doc.askElement(ctx, "choiceRemover", label)
}

// ForgetList notes the page anew, after a press has closed a list that was open from the start.
func (c *Chooser) ForgetList(ctx context.Context) error {
	return c.doc.Call(ctx, nil, "forgetClosedList")
}

// Follow keeps [Chooser.Find] to the rows below the option that it found last or, without down, lifts that.
func (c *Chooser) Follow(ctx context.Context, down bool) error {
	return c.doc.Call(ctx, nil, "followBranch", down)
}

// Searching says that box holds a search, which is no choice. With nil none does.
func (c *Chooser) Searching(ctx context.Context, box *Element) error {
	id := 0
	if box != nil {
		id = box.id
	}
	return c.doc.Call(ctx, nil, "noteSearch", id)
}

// Blur takes the focus from the widget and its list.
func (c *Chooser) Blur(ctx context.Context) error { return c.doc.Call(ctx, nil, "blurChoice") }

// Outcome is what came of pressing an option.
type Outcome string

// The outcomes.
const (
	Shown    Outcome = "shown"    // the widget shows the option
	Marked   Outcome = "marked"   // the list has ticked it
	Changed  Outcome = "changed"  // the widget shows something new, in words of its own
	Unread   Outcome = "unread"   // the list has closed, and the widget is not one that shows its choice
	Left     Outcome = "left"     // the widget has left the page
	Branched Outcome = "branched" // more options have appeared
	Undone   Outcome = "undone"   // it had been chosen, and now is not
	Refused  Outcome = "refused"  // nothing has changed, or the widget shows another option
)

// Outcome waits a frame, and judges the press on the option that was found last.
func (c *Chooser) Outcome(ctx context.Context) (Outcome, error) {
	outcome, err := Ask[string](ctx, c.doc, "choiceOutcome")
	return Outcome(outcome), err
}

// ChooserState is how a [Chooser] stands.
type ChooserState struct {
	Left    bool     `json:"left"`    // it has left the page
	Open    bool     `json:"open"`    // its list shows
	Shown   string   `json:"shown"`   // the choices that it shows
	Shows   []bool   `json:"shows"`   // whether each of the labels is among those
	Counts  bool     `json:"counts"`  // it gives a number in the place of some choices
	Escapes bool     `json:"escapes"` // Escape would close the list, and not a dialog around it
	Confirm *Element `json:"-"`       // the list's OK button, or nil
}

// State reads the widget.
func (c *Chooser) State(ctx context.Context, labels ...string) (ChooserState, error) {
	var found struct {
		ChooserState `json:",inline"`
		Confirm      int `json:"confirm"`
	}
	err := c.doc.Call(ctx, &found, "choiceState", append([]string{}, labels...))
	found.ChooserState.Confirm = c.doc.element(found.Confirm)
	if found.Left {
		found.Shows = make([]bool, len(labels))
	}
	return found.ChooserState, err
}
