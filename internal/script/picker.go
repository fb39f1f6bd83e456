package script

import (
	"context"
	_ "embed" // for the script
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
)

//go:embed picker.js
var pickerSource string

// ReplacePickers makes showOpenFilePicker and showDirectoryPicker, in e's frame, open a chooser
// that [Element.AnswerChooser] can answer. That lasts until restore is called.
func (e *Element) ReplacePickers(ctx context.Context) (restore func(), err error) {
	d := e.doc
	reply, err := call(ctx, d.session, callFunction, runtime.CallFunctionOnParams{
		ObjectID: d.node, FunctionDeclaration: strings.TrimSpace(pickerSource), Silent: new(true),
		Arguments: []*runtime.CallArgument{argument(timeLeft(ctx).Milliseconds())},
	})
	return func() {
		if undo := reply.Result.ObjectID; undo != "" && reply.Exception == nil {
			parting := detachedContext(ctx)
			protocol.Send(parting, d.session, callFunction, runtime.CallFunctionOnParams{ObjectID: undo, FunctionDeclaration: "function () { this() }", Silent: new(true)})
			d.release(parting, undo)
		}
	}, d.checked(err)
}
