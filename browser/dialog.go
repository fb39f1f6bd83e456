package browser

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Dialog is a question that a page has put to its user. The page stands still until it is answered.
type Dialog struct {
	Type    string `json:"type"` // alert, confirm, prompt or beforeunload
	Message string `json:"message"`
	Default string `json:"default,omitzero"` // a prompt's suggested answer
}

// dialogError ends the calls that a dialog would hang.
type dialogError struct{ dialog *Dialog }

func (e dialogError) Error() string {
	return fmt.Sprintf(`the page has a %s dialog open, %q; answer it with dialog {"accept":true} or false`,
		e.dialog.Type, budget.Clip(e.dialog.Message, 300))
}

func (dialogError) Unwrap() error { return fault.DialogOpen }

func (d *Dialog) blocks() error { return dialogError{d} }

// followDialog needs t.mu.
func (t *Tab) followDialog(method string, e *pageEvent) {
	const maxMessage = 2000
	switch method {
	case "Page.javascriptDialogOpening":
		t.dialog = &Dialog{e.Type, budget.Clip(e.Message, maxMessage), budget.Clip(e.DefaultPrompt, maxMessage)}
		t.browser.events.add(Event{Type: "dialog", Tab: t.id, Dialog: t.dialog})
		if e.Type == "beforeunload" && (t.effects.intercepting || len(t.calls) > 0) {
			t.stepBack(t.id)
		}
		t.interrupt(needsFrame, t.dialog.blocks())
	case "Page.javascriptDialogClosed":
		if f := t.frame(t.mainFrame); t.dialog != nil && t.dialog.Type == "beforeunload" {
			if !e.Result {
				t.endNavigation(f)
			} else if f.phase != started {
				f.begun++
				f.phase, f.until = requested, time.Now().Add(requestGrace)
			}
		}
		t.dialog, t.probe = nil, nil
	}
}

// AnswerDialog accepts or dismisses the open dialog. text answers a prompt; nil
// leaves its suggestion. The Result says what came of the action that opened the
// dialog, and of the answer.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text *string, options *ActionOptions) (*Result, error) {
	r := newRun(t, deed{verb: "dialog"}, options)
	r.pastQueue = true
	err := t.use(ctx, needsSession, func(ctx context.Context) error {
		var dialog *Dialog
		t.update(func() {
			dialog = t.dialog
			if earlier := t.interrupted; dialog != nil && earlier != nil {
				r.baseline, r.activity, t.interrupted = earlier.baseline, earlier.activity, nil
			}
		})
		if dialog == nil {
			return fault.NoMatch.Errorf("tab %d has no dialog open that espai has seen", t.id)
		}
		r.mark()
		r.sent = true
		params := protocol.Params{"accept": accept, "promptText": *cmp.Or(text, &dialog.Default)}
		if err := t.root.Call(ctx, "Page.handleJavaScriptDialog", params, nil); err != nil {
			return err
		}
		return t.await(ctx, func() (bool, time.Time) { return t.dialog != dialog, time.Time{} })
	})
	if err != nil {
		return r.tell(r.conclude(err))
	}
	return r.perform(ctx, r.resume)
}

// resume takes over the tracking of the action that opened a dialog. The page runs on
// as soon as it has its answer, so tracking that began now would miss what that started.
func (r *run) resume(ctx context.Context) error {
	if r.activity != nil && r.activity.Alive() {
		r.activity.Resume(ctx)
	} else {
		r.activity = nil
	}
	return nil
}
