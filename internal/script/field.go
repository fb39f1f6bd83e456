package script

import "context"

// Kind is how a field takes a value.
type Kind = string

// The kinds of field. The zero Kind is an element that holds no value.
const (
	Line     Kind = "line"     // an input for one line of text
	Lines    Kind = "text"     // a textarea
	Rich     Kind = "rich"     // contenteditable
	Code     Kind = "code"     // an editor that takes keys in one place and draws its text in another
	Picker   Kind = "picker"   // a date, time, colour or range input
	Select   Kind = "select"   // a native select
	Combobox Kind = "combobox" // an ARIA combobox or listbox that is no input
	Checkbox Kind = "checkbox" // also switches and toggle buttons
	Radio    Kind = "radio"
	Slider   Kind = "slider" // an ARIA slider or spin button that is no input
	File     Kind = "file"
	Segments Kind = "segments" // a group of small fields that hold one value
	Cell     Kind = "cell"     // of a table or a grid, which may open an editor
)

// Field is an element, seen as something that takes a value.
type Field struct {
	*Element    `json:"-"`
	Kind        Kind   `json:"kind"`
	Description string `json:"description"` // as an outline line begins
	Secret      bool   `json:"secret"`      // a password
	HasOptions  bool   `json:"combobox"`    // an ARIA combobox, which may be an input too
	CodeBox     bool   `json:"boxes"`       // one of a row of small inputs, which hand the focus on
	Multiple    bool   `json:"multiple"`    // takes several options or files
	ReadOnly    bool   `json:"readOnly"`
	Disabled    bool   `json:"disabled"`
	Pressable   bool   `json:"pressable"` // a button, a link or the like
	DropZone    bool   `json:"dropZone"`  // it or an ancestor listens for drops
	Entry       Entry  `json:"entry"`
}

// Field returns the field that e stands for: itself, its label's control, its
// editor, or the only one in it. If there is none, the Kind is zero.
func (e *Element) Field(ctx context.Context) (*Field, error) { return e.field(ctx, "fieldOf") }

func (e *Element) field(ctx context.Context, method string) (*Field, error) {
	var found struct {
		Field `json:",inline"`
		ID    int `json:"id"`
	}
	if err := e.doc.Call(ctx, &found, method, e.id); err != nil {
		return nil, err
	}
	found.Element = &Element{doc: e.doc, id: found.ID}
	found.Description = e.doc.WithRefs(found.Description)
	return &found.Field, nil
}

// State is what a field holds now.
type State struct {
	Value    string `json:"value"`   // not masked
	Checked  string `json:"checked"` // "true", "false" or "mixed"
	Focused  bool   `json:"focused"`
	Expanded bool   `json:"expanded"`
}

// State reads the field. With afterFrame the page first gets a frame in which to react.
func (f *Field) State(ctx context.Context, afterFrame bool) (State, error) {
	if err := f.doc.readInternals(ctx); err != nil {
		return State{}, err
	}
	return Ask[State](ctx, f.doc, "fieldState", f.id, afterFrame)
}

// Vet refuses, with fault.BadValue, text that the field cannot hold. It returns
// the text as the field would hold it, and changes nothing.
func (f *Field) Vet(ctx context.Context, text string) (held string, err error) {
	return Ask[string](ctx, f.doc, "vetValue", f.id, text)
}

// Set sets a [Picker], and tells the page as a person's choice would.
func (f *Field) Set(ctx context.Context, value string) error {
	return f.doc.Call(ctx, nil, "setValue", f.id, value)
}

// Paste offers text to a focused editor as a paste, and reports whether it took
// it. The user's clipboard is not touched.
func (f *Field) Paste(ctx context.Context, text string) (taken bool, err error) {
	return Ask[bool](ctx, f.doc, "paste", f.id, text)
}

// AnnounceKeyUp sends the keyup event that inserted text lacks.
func (f *Field) AnnounceKeyUp(ctx context.Context) error {
	return f.doc.Call(ctx, nil, "announceKeyUp", f.id)
}

// Choose selects the options of a [Select] by value or whole label, and returns their labels.
func (f *Field) Choose(ctx context.Context, values []string) (labels string, err error) {
	return Ask[string](ctx, f.doc, "selectOptions", f.id, values)
}
