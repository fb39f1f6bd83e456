package act

import (
	"cmp"
	"context"
	"strconv"

	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/tabstate"
)

// AnswerDialog accepts or dismisses the open dialog. text answers a prompt; nil leaves its suggestion.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text *string, options Options) (*Result, error) {
	if p := t.conn.Prompts.Since(0); p != nil && t.conn.State.Status().Dialog == nil {
		return t.answerPrompt(ctx, p, accept, options)
	}
	r := newRun(t, actionInfo{verb: "dialog"}, options)
	r.pastQueue = true
	err := t.conn.Use(ctx, session.NeedsSession, func(ctx context.Context) error {
		dialog := t.conn.State.Status().Dialog
		if dialog == nil {
			return fault.NoMatch.Errorf("tab %d has no dialog open that espai has seen", t.conn.ID)
		}
		if earlier := t.interrupted.Swap(nil); earlier != nil && earlier.dialog == dialog {
			r.baseline, r.activity = earlier.baseline, earlier.activity
		}
		r.account.bare, r.account.input = true, []string{dialog.Type, strconv.FormatBool(accept)}
		if text != nil {
			r.account.input = append(r.account.input, *text)
		}
		r.mark()
		r.sent = true
		params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: *cmp.Or(text, &dialog.Default)}
		if err := protocol.Do(ctx, t.conn.Root, page.HandleJavaScriptDialog, params); err != nil {
			return err
		}
		_, err := t.conn.State.Await(ctx, func(s tabstate.Status) bool { return s.Dialog != dialog })
		return err
	})
	if err != nil {
		return r.notifyObservers(r.conclude(err))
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
