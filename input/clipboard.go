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
