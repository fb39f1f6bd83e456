package protocol

import (
	"context"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/fault"
)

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
