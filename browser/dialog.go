package browser

import "context"

// Dialog is a question that a page has put to its user. The page stands still until it is answered.
// It can also be a prompt of the browser's own, whose Message says how that can be answered.
type Dialog struct {
	// Type is alert, confirm, prompt or beforeunload, or the browser's permission, auth, passkey, print, external_app, resubmit or save.
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default,omitzero"` // a prompt's suggested answer
}

// AnswerDialog accepts or dismisses the open dialog. text answers a prompt; nil
// leaves its suggestion. The Result says what came of the action that opened the
// dialog, and of the answer.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text *string, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.AnswerDialog(ctx, accept, text, options.common()))
}
