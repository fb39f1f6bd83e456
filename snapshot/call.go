package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/secret"
)

// handle passes an object of the script's world as an argument.
type handle string

// evaluation is the result of Runtime.evaluate and Runtime.callFunctionOn.
type evaluation struct {
	Result struct {
		Value    string `json:"value"`
		ObjectID string `json:"objectId"`
	} `json:"result"`
	Exception *struct {
		Text   string `json:"text"`
		Thrown struct {
			Description string `json:"description"`
		} `json:"exception"`
	} `json:"exceptionDetails"`
}

func (e *evaluation) thrown() error {
	if e.Exception == nil {
		return nil
	}
	return fmt.Errorf("espai's page script failed: %s", cmp.Or(e.Exception.Thrown.Description, e.Exception.Text))
}

func (d *document) params(method string, args []any) protocol.Params {
	arguments := []protocol.Params{{}, {"value": method}}
	for _, arg := range args {
		if h, ok := arg.(handle); ok {
			arguments = append(arguments, protocol.Params{"objectId": h})
		} else {
			arguments = append(arguments, protocol.Params{"value": arg})
		}
	}
	return protocol.Params{
		"objectId": d.handle, "functionDeclaration": invoke, "arguments": arguments, "awaitPromise": true, "silent": true,
	}
}

// start calls a method of api.js. wait decodes its value into result, which may
// be nil; a *string gets the value as it stands.
func (d *document) start(ctx context.Context, method string, args ...any) (wait func(result any) error) {
	if secret.Revealed(ctx) {
		method, args = "revealing", append([]any{method}, args...)
	}
	reply := protocol.Start(ctx, d.session, "Runtime.callFunctionOn", d.params(method, args))
	return func(result any) error {
		var e evaluation
		if err := d.checked(reply(&e)); err != nil {
			return err
		}
		value, err := d.unpack(&e)
		if text, ok := result.(*string); ok {
			*text = value
		} else if err == nil && result != nil {
			return protocol.Unmarshal([]byte(value), result)
		}
		return err
	}
}

func (d *document) call(ctx context.Context, result any, method string, args ...any) error {
	return d.start(ctx, method, args...)(result)
}

// ask calls a method and returns its value.
func ask[T any](ctx context.Context, d *document, method string, args ...any) (T, error) {
	var value T
	err := d.call(ctx, &value, method, args...)
	return value, err
}

// object calls a method that returns a node, and gives a handle on it.
func (d *document) object(ctx context.Context, method string, args ...any) (string, error) {
	params := d.params(method, args)
	var e evaluation
	if err := d.checked(call(ctx, d.session, "Runtime.callFunctionOn", params, &e)); err != nil {
		return "", err
	}
	if e.Result.ObjectID != "" && e.Exception == nil {
		return e.Result.ObjectID, nil
	}
	_, err := d.unpack(&e)
	return "", cmp.Or(err, ErrLeft)
}

// release frees handles, which would keep their nodes alive.
func (d *document) release(ctx context.Context, handles ...string) {
	for _, h := range handles {
		protocol.Start(ctx, d.session, "Runtime.releaseObject", protocol.Params{"objectId": h})
	}
}

func (d *document) unpack(e *evaluation) (string, error) {
	if err := e.thrown(); err != nil {
		return "", err
	}
	line, value, _ := strings.Cut(e.Result.Value, "\n")
	var head struct {
		Next    int        `json:"next"`
		Secrets []string   `json:"secrets"`
		Left    bool       `json:"left"`
		Kind    fault.Kind `json:"kind"`
		Message string     `json:"message"`
	}
	if err := protocol.Unmarshal([]byte(line), &head); err != nil {
		return "", fmt.Errorf("reading the page script's reply: %w", err)
	}
	if head.Left {
		return "", d.checked(ErrLeft)
	}
	if see := d.page.options.Secret; see != nil {
		for _, value := range head.Secrets {
			see(value)
		}
	}
	d.page.mu.Lock()
	d.page.refs.cover(d, head.Next, d.page.documents[d.frameID] == d)
	d.page.mu.Unlock()
	switch head.Kind {
	case "":
		return value, nil
	case fault.Gone:
		head.Message += "; take a new snapshot"
	}
	return "", head.Kind.Errorf("%s", d.withRefs(head.Message))
}

// checked drops the document if err says that it has been replaced.
func (d *document) checked(err error) error {
	if err = left(err); errors.Is(err, ErrLeft) {
		d.page.mu.Lock()
		defer d.page.mu.Unlock()
		d.page.drop(d)
	}
	return err
}

// left turns the browser's ways of saying that a document has gone into ErrLeft.
func left(err error) error {
	if fault.KindOf(err) != "" {
		return err // ours, and it may quote the page
	}
	if reason := protocol.ReasonOf(err); reason == protocol.DocumentGone || reason == protocol.Detached {
		return ErrLeft
	}
	return err
}

func call(ctx context.Context, s cdp.Session, method string, params protocol.Params, result any) error {
	return left(protocol.Start(ctx, s, method, params)(result))
}
