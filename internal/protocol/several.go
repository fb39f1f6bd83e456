package protocol

import (
	"cmp"
	"context"
	"encoding/base64"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/fault"
)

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

// ReadStream reads one of the IO domain's streams to its end, and closes it.
func ReadStream(ctx context.Context, s cdp.Session, handle string, limit int) ([]byte, error) {
	defer Start(ctx, s, "IO.close", Params{"handle": handle})
	var data []byte
	for {
		var chunk struct {
			Data   string `json:"data"`
			Base64 bool   `json:"base64Encoded"`
			EOF    bool   `json:"eof"`
		}
		err := Start(ctx, s, "IO.read", Params{"handle": handle, "size": 1 << 20})(&chunk)
		if chunk.Base64 {
			data, err = base64.StdEncoding.AppendDecode(data, []byte(chunk.Data))
		} else {
			data = append(data, chunk.Data...)
		}
		switch {
		case err != nil:
			return nil, err
		case len(data) > limit:
			return nil, fault.TooLarge.Errorf("the result is past the limit of %d MiB", limit>>20)
		case chunk.EOF:
			return data, nil
		}
	}
}

// CallIsolated calls a function in the session's main frame, in a world whose
// built-ins the page cannot have replaced. A throw is a fault.ScriptError.
func CallIsolated(ctx context.Context, s cdp.Session, function string, argument, result any) error {
	var frames struct {
		Tree struct {
			Frame struct {
				ID string `json:"id"`
			} `json:"frame"`
		} `json:"frameTree"`
	}
	if err := Start(ctx, s, "Page.getFrameTree", nil)(&frames); err != nil {
		return err
	}
	var world struct {
		ID int `json:"executionContextId"`
	}
	err := Start(ctx, s, "Page.createIsolatedWorld", Params{"frameId": frames.Tree.Frame.ID, "worldName": "espai-calls"})(&world)
	var reply struct {
		Result struct {
			Value       any    `json:"value"`
			Description string `json:"description"`
		} `json:"result"`
		Exception *struct{} `json:"exceptionDetails"`
	}
	reply.Result.Value = result
	if err == nil {
		err = Start(ctx, s, "Runtime.callFunctionOn", Params{
			"functionDeclaration": function, "executionContextId": world.ID, "arguments": []Params{{"value": argument}},
			"returnByValue": true, "awaitPromise": true, "silent": true,
		})(&reply)
	}
	switch {
	case ReasonOf(err) == DocumentGone:
		return fault.Gone.Errorf("the page navigated during the call; make it again")
	case err == nil && reply.Exception != nil:
		return fault.ScriptError.Errorf("%.300s", reply.Result.Description)
	}
	return err
}
