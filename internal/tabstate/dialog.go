package tabstate

import (
	"fmt"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// Dialog is a question that a page has put to its user. The page stands still until it is answered.
type Dialog struct {
	Type    string // alert, confirm, prompt or beforeunload
	Message string
	Default string // a prompt's suggested answer
}

var answer = fault.Hint{Go: "Tab.AnswerDialog", Agent: `dialog {"accept":true} or false`}

// DialogError ends the calls that a dialog would hang.
type DialogError struct{ Dialog *Dialog }

// Error names the dialog, and how to answer it.
func (e DialogError) Error() string {
	return fmt.Sprintf("the page has a %s dialog open, %q; answer it with %s", e.Dialog.Type, budget.Clip(e.Dialog.Message, 300), answer)
}

// Unwrap returns the error's kind, and its hint.
func (DialogError) Unwrap() []error { return []error{fault.DialogOpen, answer} }

// Err returns the error for a call that the dialog blocks, and nil for no dialog.
func (d *Dialog) Err() error {
	if d == nil {
		return nil
	}
	return DialogError{d}
}

func (s *State) followDialog(method string, e *pageEvent) {
	const maxMessage = 2000
	switch method {
	case page.JavascriptDialogOpening.Method:
		s.dialog = &Dialog{e.Type, budget.Clip(e.Message, maxMessage), budget.Clip(e.DefaultPrompt, maxMessage)}
		s.listener.DialogOpened(s.dialog, s.attribution.on)
	case page.JavascriptDialogClosed.Method:
		if f := s.frame(s.mainFrame); s.dialog != nil && s.dialog.Type == "beforeunload" {
			if !e.Result {
				s.endNavigation(f)
			} else if f.phase != started {
				f.begun++
				f.phase, f.until = requested, time.Now().Add(requestGrace)
			}
		}
		s.dialog, s.probe = nil, nil
	}
}
