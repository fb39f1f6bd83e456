package script

import "context"

// Caret is where typing is to begin.
type Caret string

// The places.
const (
	AtEnd   Caret = "end"  // after what is there
	OverAll Caret = "all"  // with everything selected
	AtCaret Caret = "keep" // with the caret and the selection as they are
)

// Typing is a field that has the focus. Keys that the page would send elsewhere are stopped.
// So are keys for the field that [Field.ExpectKeys] has not announced, until [Activity.End].
type Typing struct {
	Before  string `json:"value"`   // the value before any key
	Partial bool   `json:"partial"` // that is only what is drawn of a longer text
	Placed  bool   `json:"placed"`  // the caret is where it was asked for; otherwise only a key can put it there
	Blanks  bool   `json:"blanks"`  // it shows the blanks of a mask
	field   *Field
}

type focusReply struct {
	Frame int `json:"frame"`
}

// Focus gives the field the focus and places the caret. If the page takes the
// focus away or disables the field, the error is fault.NotApplied.
func (f *Field) Focus(ctx context.Context, caret Caret) (*Typing, error) {
	typing := &Typing{field: f}
	return typing, f.doc.Call(ctx, typing, "focusField", f.id, caret, false)
}

// Progress is how the keys that were announced so far have fared.
type Progress struct {
	Arrived int    `json:"arrived"` // how many the field got
	Problem string `json:"problem"` // why it gets no more, if so
}

// ExpectKeys announces the keys that are about to be sent, by their KeyboardEvent.key, or
// "" for inserted text. Any other key is taken for a person's. Without a [Typing] it does nothing.
func (f *Field) ExpectKeys(ctx context.Context, names []string) (Progress, error) {
	p, err := Ask[Progress](ctx, f.doc, "expectKeys", names)
	p.Problem = f.doc.WithRefs(p.Problem)
	return p, err
}

// GuardFrames stops keys in the tab's other frames, in case one takes the focus, until release is called.
func (t *Typing) GuardFrames(ctx context.Context) (release func()) {
	own := t.field.doc
	var others []*Document
	own.page.mu.Lock()
	for _, d := range own.page.documents {
		if d != own && len(d.blocks) > 0 { // one that has given out refs has the script
			others = append(others, d)
		}
	}
	own.page.mu.Unlock()
	for _, d := range others {
		d.start(ctx, "guardStrayKeys")
	}
	return func() {
		for _, d := range others {
			d.start(detachedContext(ctx), "releaseKeys")
		}
	}
}

// Rewritten reports whether the page has changed the value that a key gave the field.
func (t *Typing) Rewritten(ctx context.Context) (bool, error) {
	return Ask[bool](ctx, t.field.doc, "wasRewritten")
}

// KeepPace waits until a field that works on each key is ready for the next.
func (t *Typing) KeepPace(ctx context.Context) error {
	return t.field.doc.Call(ctx, nil, "keepPace")
}

// Stop keeps from the page the keys that are still on their way, and returns how many have arrived.
func (t *Typing) Stop(ctx context.Context) (arrived int, err error) {
	return Ask[int](ctx, t.field.doc, "stopKeys")
}

// Typed is what came of a [Typing].
type Typed struct {
	Verdict `json:",inline"`
	// Value is that of all the boxes or blocks, if the text went into several.
	Value   string `json:"value"`
	Partial bool   `json:"partial"` // the value is only what is drawn of a longer text
	Spread  bool   `json:"spread"`  // the text went into several
	Gone    bool   `json:"gone"`    // the field has left the page
	Foreign int    `json:"foreign"` // keys that were not announced, and were kept out
	FocusOn string `json:"focusOn"` // what has the focus, if the field no longer does
}

// End gives the page a frame in which to undo the keys, and reads the field.
func (t *Typing) End(ctx context.Context) (Typed, error) {
	d := t.field.doc
	typed, err := Ask[Typed](ctx, d, "readTyped", t.field.id)
	typed.Problem, typed.FocusOn = d.WithRefs(typed.Problem), d.WithRefs(typed.FocusOn)
	return typed, err
}

// Echoed reports whether the page shows text that the field has let go of: as a tag, a row of a list, or a console's echo.
func (f *Field) Echoed(ctx context.Context, text string) bool {
	echoed, _ := Ask[bool](ctx, f.doc, "hasEchoed", f.id, text) // a page that has left shows nothing
	return echoed
}

// BlockSubmit keeps Enter in the focused field from sending its form, until [Field.AllowSubmit] or [Field.Commit].
func (f *Field) BlockSubmit(ctx context.Context) error { return f.doc.Call(ctx, nil, "blockSubmit") }

// Leaving is what becomes of the focus when a field's value is made final.
type Leaving string

// The ways of leaving.
const (
	Stay   Leaving = "stay"   // the page gets only the change event
	Return Leaving = "return" // the focus leaves and comes back, so that a key can follow
	Leave  Leaving = "leave"
)

// Commit tells the page that the field's value is final, and returns what the field then shows.
func (f *Field) Commit(ctx context.Context, focus Leaving) (Typed, error) {
	return Ask[Typed](ctx, f.doc, "commitField", f.id, focus)
}

// AllowSubmit ends [Field.BlockSubmit].
func (f *Field) AllowSubmit(ctx context.Context) error { return f.doc.Call(ctx, nil, "allowSubmit") }
