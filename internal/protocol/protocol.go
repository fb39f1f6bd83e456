// Package protocol holds what every user of a cdp.Session needs: tolerant
// JSON, pipelined commands, and the meaning of Chromium's error messages.
package protocol

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// Params are a command's parameters where cdproto's struct cannot say them: it omits a zero
// that Chromium requires, lacks the command, or would drop what is only passed on.
type Params map[string]any

// Marshal encodes v, writing invalid UTF-8 as U+FFFD.
func Marshal(v any) ([]byte, error) {
	return jsonv2.Marshal(v, jsonv2.AllowInvalidUTF8(true))
}

// Size returns the length of v as JSON. v must be one that encodes.
func Size(v any) int {
	data, _ := Marshal(v)
	return len(data)
}

// Unmarshal decodes data, reading half an emoji as U+FFFD.
func Unmarshal(data []byte, v any) error {
	return jsonv2.Unmarshal(data, v, jsonv2.AllowInvalidUTF8(true))
}

// Pipeliner is a session that can send a command without waiting for the last one.
type Pipeliner interface {
	// Start sends the command. Commands reach the browser in the order of the
	// calls. wait may be called once, or never.
	Start(ctx context.Context, method string, params any) (wait func(result any) error)
}

// Start sends a command and returns a function that waits for its result, which
// may be nil. On a session that is no Pipeliner, the command has ended by the
// time Start returns, so the order holds there too.
func Start(ctx context.Context, s cdp.Session, method string, params any) (wait func(result any) error) {
	if p, ok := s.(Pipeliner); ok {
		return p.Start(ctx, method, params)
	}
	var raw jsonv2.Value
	err := s.Call(ctx, method, params, &raw)
	return func(result any) error {
		if err != nil || result == nil {
			return err
		}
		return Unmarshal(raw, result)
	}
}

// Command is a method with its parameters, to be sent later. [Bind] makes one.
type Command struct {
	Method string
	Params any
}

// Bind pairs a command with its parameters.
func Bind[P, R any](command cdp.Command[P, R], params P) Command {
	return Command{command.Method, params}
}

// Run pipelines commands whose results do not matter, and returns the first error.
func Run(ctx context.Context, s cdp.Session, commands ...Command) error {
	return StartAll(ctx, s, commands...)()
}

// StartAll sends commands whose results do not matter. wait returns the first error.
func StartAll(ctx context.Context, s cdp.Session, commands ...Command) (wait func() error) {
	waits := make([]func(any) error, len(commands))
	for i, c := range commands {
		waits[i] = Start(ctx, s, c.Method, c.Params)
	}
	return func() (first error) {
		for _, wait := range waits {
			first = cmp.Or(first, wait(nil))
		}
		return first
	}
}
