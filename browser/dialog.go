package browser

import "context"

// Dialog is a question that a page has put to its user. The page stands still until it is answered.
type Dialog struct {
	Type    string `json:"type"` // alert, confirm, prompt or beforeunload
	Message string `json:"message"`
	Default string `json:"default,omitzero"` // a prompt's suggested answer
}

// AnswerDialog accepts or dismisses the open dialog. text answers a prompt; nil
// leaves its suggestion. The Result says what came of the action that opened the
// dialog, and of the answer.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text *string, options *ActionOptions) (*Result, error) {
	return resultOf(t.actor.AnswerDialog(ctx, accept, text, options.common()))
}
