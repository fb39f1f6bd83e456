package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/secret"
)

// ErrLeft means that a document was replaced during a call. It is a fault.Gone too.
var ErrLeft = fault.Gone.Errorf("the page has navigated, and its refs with it; take a new snapshot")

// handle passes an object of the script's world as an argument.
type handle = runtime.RemoteObjectID

// callFunction has a result of its own: cdproto's keeps the value as raw JSON, so a large outline would be parsed twice.
var callFunction = cdp.Command[runtime.CallFunctionOnParams, evaluation]{Method: runtime.CommandCallFunctionOn}

type evaluation struct {
	Result struct {
		Value    string `json:"value"`
		ObjectID handle `json:"objectId"`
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

func argument(value any) *runtime.CallArgument {
	if h, ok := value.(handle); ok {
		return &runtime.CallArgument{ObjectID: h}
	}
	encoded, _ := protocol.Marshal(value) // this module passes only plain data
	return &runtime.CallArgument{Value: encoded}
}

func (d *Document) params(method string, args []any) runtime.CallFunctionOnParams {
	arguments := []*runtime.CallArgument{{}, argument(method)}
	for _, arg := range args {
		arguments = append(arguments, argument(arg))
	}
	return runtime.CallFunctionOnParams{
		ObjectID: d.handle, FunctionDeclaration: invoke, Arguments: arguments, AwaitPromise: new(true), Silent: new(true),
	}
}

// start calls a method of api.js. wait decodes its value into result, which may
// be nil; a *string gets the value as it stands.
func (d *Document) start(ctx context.Context, method string, args ...any) (wait func(result any) error) {
	if secret.Revealed(ctx) {
		method, args = "revealing", append([]any{method}, args...)
	}
	return d.send(ctx, d.params(method, args))
}

func (d *Document) send(ctx context.Context, params runtime.CallFunctionOnParams) (wait func(result any) error) {
	reply := protocol.Send(ctx, d.session, callFunction, params)
	return func(result any) error {
		e, err := reply()
		if err = d.checked(err); err != nil {
			return err
		}
		value, err := d.unpack(&e)
		if channel, ok := errors.AsType[bridgeNeeded](err); ok {
			_ = d.connectEditors(ctx, string(channel)) // without it an editor is read by what it draws
			return d.send(ctx, params)(result)
		}
		if text, ok := result.(*string); ok {
			*text = value
		} else if err == nil && result != nil {
			return protocol.Unmarshal([]byte(value), result)
		}
		return err
	}
}

// Call calls a method of api.js, and decodes its value as start does.
func (d *Document) Call(ctx context.Context, result any, method string, args ...any) error {
	return d.start(ctx, method, args...)(result)
}

// Ask calls a method and returns its value.
func Ask[T any](ctx context.Context, d *Document, method string, args ...any) (T, error) {
	var value T
	err := d.Call(ctx, &value, method, args...)
	return value, err
}

// object calls a method that returns a node, and gives a handle on it.
func (d *Document) object(ctx context.Context, method string, args ...any) (handle, error) {
	e, err := call(ctx, d.session, callFunction, d.params(method, args))
	if err = d.checked(err); err != nil {
		return "", err
	}
	if e.Result.ObjectID != "" && e.Exception == nil {
		return e.Result.ObjectID, nil
	}
	_, err = d.unpack(&e)
	return "", cmp.Or(err, ErrLeft)
}

// release frees handles, which would keep their nodes alive.
func (d *Document) release(ctx context.Context, handles ...handle) {
	for _, h := range handles {
		protocol.Send(protocol.Unhurried(ctx), d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: h})
	}
}

func (d *Document) unpack(e *evaluation) (string, error) {
	if err := e.thrown(); err != nil {
		return "", err
	}
	line, value, _ := strings.Cut(e.Result.Value, "\n")
	var head struct {
		Next      int        `json:"next"`
		Secrets   []string   `json:"secrets"`
		Bridge    string     `json:"bridge"`
		Internals bool       `json:"internals"`
		Unasked   bool       `json:"unasked"`
		Left      bool       `json:"left"`
		Kind      fault.Kind `json:"kind"`
		Message   string     `json:"message"`
	}
	if err := protocol.Unmarshal([]byte(line), &head); err != nil {
		return "", fmt.Errorf("reading the page script's reply: %w", err)
	}
	if head.Left {
		return "", d.checked(ErrLeft)
	}
	d.internals.Store(head.Internals)
	d.unasked.Store(head.Unasked)
	if see := d.page.options.Secret; see != nil {
		for _, value := range head.Secrets {
			see(value)
		}
	}
	d.page.mu.Lock()
	d.page.refs.cover(d, head.Next, d.page.documents[d.frameID] == d)
	d.page.mu.Unlock()
	if head.Bridge != "" {
		return "", bridgeNeeded(head.Bridge)
	}
	switch head.Kind {
	case "":
		return value, nil
	case fault.Gone:
		head.Message += "; take a new snapshot"
	}
	return "", head.Kind.Errorf("%s", d.WithRefs(head.Message))
}

// checked drops the document if err says that it has been replaced.
func (d *Document) checked(err error) error {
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

func call[P, R any](ctx context.Context, s cdp.Session, command cdp.Command[P, R], params P) (R, error) {
	result, err := protocol.Call(ctx, s, command, params)
	return result, left(err)
}
