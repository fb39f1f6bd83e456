package protocol

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
)

// Call runs a command and returns its result. Unlike cdp.Call it reads half an emoji as U+FFFD on any session.
func Call[P, R any](ctx context.Context, s cdp.Session, command cdp.Command[P, R], params P) (R, error) {
	return Send(ctx, s, command, params)()
}

// Send sends a command, and returns a function that waits for its result. That may be called once, or never.
func Send[P, R any](ctx context.Context, s cdp.Session, command cdp.Command[P, R], params P) (wait func() (R, error)) {
	reply := Start(ctx, s, command.Method, params)
	return func() (result R, err error) {
		err = reply(&result)
		return result, err
	}
}

// Do runs a command whose result does not matter.
func Do[P, R any](ctx context.Context, s cdp.Session, command cdp.Command[P, R], params P) error {
	return Start(ctx, s, command.Method, params)(nil)
}

// String returns a value that is a string, and otherwise "".
func String(value *runtime.RemoteObject) (text string) {
	if value != nil {
		_ = Unmarshal(value.Value, &text)
	}
	return text
}
