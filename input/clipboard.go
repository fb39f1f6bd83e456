package input

import "context"

// Edit is what a clipboard key does.
type Edit string

// The edits.
const (
	Copy      Edit = "copy"
	Cut       Edit = "cut"
	Paste     Edit = "paste"
	PasteText Edit = "pasteText" // without formatting
)

// ClipboardFunc makes an edit in the place of the browser. It must call press, which sends the key down.
type ClipboardFunc func(ctx context.Context, edit Edit, press func() error) error

var clipboardKeys = map[string]Edit{
	"Control+c": Copy, "Meta+c": Copy, "Control+Insert": Copy,
	"Control+x": Cut, "Meta+x": Cut, "Shift+Delete": Cut,
	"Control+v": Paste, "Meta+v": Paste, "Shift+Insert": Paste,
	"Control+Shift+v": PasteText, "Shift+Meta+v": PasteText,
}

// SetClipboard keeps copy, cut and paste keys from the system's clipboard. The page still
// gets the keys, and f makes their edits. Nil, the default, leaves them to the browser.
func (k *Keyboard) SetClipboard(f ClipboardFunc) { k.clipboard = f }

// editOf returns the edit that k.clipboard makes for a chord, or "".
func (k *Keyboard) editOf(chord Chord) Edit {
	if k.clipboard == nil {
		return ""
	}
	return clipboardKeys[(k.held|chord.held()).String()+"+"+chord.key.name]
}

// pressEdit sends the press of a clipboard key's stroke.
func (k *Keyboard) pressEdit(ctx context.Context, edit Edit, s stroke) error {
	// A command that succeeds replaces the key's own, and this one does nothing without a value.
	last := &s.press[len(s.press)-1]
	*last = withEdit(*last, "defaultParagraphSeparator")
	return k.clipboard(ctx, edit, func() error { return play(ctx, k.session, stroke{press: s.press}) })
}
