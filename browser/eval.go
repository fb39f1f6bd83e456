package browser

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

//go:embed js/evaluate.js
var evaluateSource string

// evaluateScript is sent with every call, so it goes without its comments and indentation.
var evaluateScript = sync.OnceValue(func() string {
	return regexp.MustCompile(`(?s)/\*\*.*?\*/|(?m)^ +`).ReplaceAllString(evaluateSource, "")
})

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

var errSyntax = errors.New("the code does not parse, so none of it ran")

// Eval runs the body of an async function once, in the page's own world, whatever
// the page's Content Security Policy. A throw is an [ErrScript].
func (t *Tab) Eval(ctx context.Context, body string) (*Evaluation, error) {
	return EvalIn(ctx, t, "", body)
}

// EvalIn is [Tab.Eval] in a frame of any site. frame is an id or a name from
// [Tab.Info], or a part of one frame's URL; "" is the main frame.
func EvalIn(ctx context.Context, t *Tab, frame, body string) (*Evaluation, error) {
	sent := false
	result, err := using(ctx, t, needsPage, func(ctx context.Context) (*Evaluation, error) {
		in, err := t.realmOf(ctx, frame)
		if err != nil {
			return nil, err
		}
		sent = true
		defer t.evaluating()()
		defer t.wakeIfSlow()()
		return in.evaluate(ctx, body)
	})
	t.showOn("eval", err)
	if opened, ok := errors.AsType[dialogError](err); ok && sent {
		return &Evaluation{Value: json.RawMessage("null"), Dialog: opened.dialog}, nil
	}
	return result, err
}

func (in realm) evaluate(ctx context.Context, body string) (*Evaluation, error) {
	deadline, _ := ctx.Deadline()
	var reply struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
		Exception *struct {
			Thrown struct {
				Description string `json:"description"`
			} `json:"exception"`
		} `json:"exceptionDetails"`
	}
	params := protocol.Params{
		"expression":   "(" + evaluateScript() + ")(async () => {\n" + body + "\n})",
		"awaitPromise": true,
		"silent":       true,
		"timeout":      max(time.Until(deadline).Milliseconds(), 1), // ends an endless loop, which would hang the tab
	}
	if in.context != 0 {
		params["contextId"] = in.context
	}
	err := in.session.Call(ctx, "Runtime.evaluate", params, &reply)
	switch reason := protocol.ReasonOf(err); {
	case errors.Is(err, context.DeadlineExceeded), reason == protocol.Terminated:
		return nil, fault.Timeout.Errorf("the code did not finish in time, or the page is not answering; it was not run again. Raise timeout_ms, or ask for the title: if the page is stuck, that names the cure")
	case reason == protocol.DocumentGone:
		return nil, fault.ScriptError.Errorf("the page navigated while the code ran, so its value is lost; it was not run again")
	case err != nil:
		return nil, err
	case reply.Exception != nil:
		return nil, fault.ScriptError.Errorf("%w: %s", errSyntax, budget.Clip(reply.Exception.Thrown.Description, 1000))
	}
	switch text := quoteMarked(cmp.Or(reply.Result.Value, "u")); text[0] {
	case '=':
		if json.Valid([]byte(text[1:])) {
			return &Evaluation{Value: json.RawMessage(text[1:])}, nil
		}
	case '!':
		return nil, fault.ScriptError.Errorf("the code threw %s", budget.Clip(text[1:], 4000))
	}
	return &Evaluation{Value: json.RawMessage("null"), Undefined: true}, nil
}

// quoteMarked writes as JSON the strings that evaluate.js has left between two marks.
func quoteMarked(text string) string {
	parts := strings.Split(text, "\x01")
	for i := 1; i < len(parts); i += 2 {
		quoted, _ := protocol.Marshal(parts[i]) // any string encodes
		parts[i] = string(quoted)
	}
	return strings.Join(parts, "")
}
