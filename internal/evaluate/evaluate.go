// Package evaluate runs a caller's code in a page's own world, once, whatever the page's Content Security Policy.
package evaluate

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

	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
)

//go:embed evaluate.js
var evaluateSource string

// evaluateScript is sent with every call, so it goes without its comments and indentation.
var evaluateScript = sync.OnceValue(func() string {
	return regexp.MustCompile(`(?s)/\*\*.*?\*/|(?m)^ +`).ReplaceAllString(evaluateSource, "")
})

// ErrSyntax means that none of the code ran.
var ErrSyntax = errors.New("the code does not parse, so none of it ran")

// Run runs the body of an async function, and returns its value as JSON, or nil if that is undefined. ctx must have a deadline.
func Run(ctx context.Context, in session.Realm, body string) (json.RawMessage, error) {
	deadline, _ := ctx.Deadline()
	reply, err := protocol.Call(ctx, in.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "(" + evaluateScript() + ")(async () => {\n" + body + "\n})",
		ContextID:  runtime.ExecutionContextID(in.Context), AwaitPromise: new(true), Silent: new(true),
		Timeout: runtime.TimeDelta(max(time.Until(deadline).Milliseconds(), 1)), // ends an endless loop, which would hang the tab
	})
	switch reason := protocol.ReasonOf(err); {
	case errors.Is(err, context.DeadlineExceeded), reason == protocol.Terminated:
		return nil, fault.Timeout.Errorf("the code did not finish in time, or the page is not answering; it was not run again. Ask for the title: if the page is stuck, that names the cure. If not, %w", fault.LongerDeadline)
	case reason == protocol.DocumentGone:
		return nil, fault.ScriptError.Errorf("the page navigated while the code ran, so its value is lost; it was not run again")
	case err != nil:
		return nil, err
	case reply.ExceptionDetails != nil:
		thrown := cmp.Or(reply.ExceptionDetails.Exception, &runtime.RemoteObject{})
		return nil, fault.ScriptError.Errorf("%w: %s", ErrSyntax, budget.Clip(thrown.Description, 1000))
	}
	switch text := quoteMarked(cmp.Or(protocol.String(reply.Result), "u")); text[0] {
	case '=':
		if json.Valid([]byte(text[1:])) {
			return json.RawMessage(text[1:]), nil
		}
	case '!':
		return nil, fault.ScriptError.Errorf("the code threw %s", budget.Clip(text[1:], 4000))
	}
	return nil, nil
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
