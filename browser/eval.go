package browser

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/espai/espai/internal/evaluate"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/tabstate"
)

// Evaluation is what evaluated code returned.
type Evaluation struct {
	// Value is JSON, as untouched built-ins would write it. What JSON cannot hold is
	// described in a string, such as "[circular]"; a Map or a Set is a list.
	Value json.RawMessage `json:"value"`
	// Undefined means that the code returned nothing, and Value is null.
	Undefined bool `json:"undefined,omitzero"`
	// Dialog is set if the code opened one. It goes on once that is answered, but its value is lost.
	Dialog *Dialog `json:"dialog,omitzero"`
}

// Eval runs JavaScript once, in the page's own world, whatever the page's Content Security Policy.
// js is an expression, a function, or the body of an async function. args are passed as JSON: to a
// function as its arguments, and otherwise in the array args. A throw is an [ErrScript].
func (t *Tab) Eval(ctx context.Context, js string, args ...any) (*Evaluation, error) {
	return EvalIn(ctx, t, "", js, args...)
}

// EvalInto is [Tab.Eval], and decodes the value into out as encoding/json does. Code that opens a dialog gives an [ErrDialogOpen].
func (t *Tab) EvalInto(ctx context.Context, out any, js string, args ...any) error {
	result, err := t.Eval(ctx, js, args...)
	if err != nil {
		return err
	}
	if err := (*tabstate.Dialog)(result.Dialog).Err(); err != nil {
		return err
	}
	if err := json.Unmarshal(result.Value, out); err != nil {
		return fault.BadValue.Errorf("the code ran, but its value does not fit: %w", err)
	}
	return nil
}

// EvalIn is [Tab.Eval] in a frame of any site. frame is an id or a name from
// [Tab.Info], or a part of one frame's URL; "" is the main frame.
func EvalIn(ctx context.Context, t *Tab, frame, js string, args ...any) (*Evaluation, error) {
	sent := false
	value, err := session.Do(ctx, t.conn, session.NeedsPage, func(ctx context.Context) (json.RawMessage, error) {
		in, err := t.conn.Realm(ctx, frame)
		if err != nil {
			return nil, err
		}
		sent = true
		defer t.conn.State.BeginScript()()
		defer t.conn.WakeIfSlow()()
		return evaluate.Code(ctx, in, js, args)
	})
	t.showOn("eval", err)
	switch opened, isDialog := errors.AsType[tabstate.DialogError](err); {
	case isDialog && sent:
		return &Evaluation{Value: json.RawMessage("null"), Dialog: (*Dialog)(opened.Dialog)}, nil
	case err != nil:
		return nil, err
	case value == nil:
		return &Evaluation{Value: json.RawMessage("null"), Undefined: true}, nil
	}
	return &Evaluation{Value: value}, nil
}
