package protocol

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/fault"
)

// CallIsolated calls a function in the session's main frame, in a world whose
// built-ins the page cannot have replaced. A throw is a fault.ScriptError.
func CallIsolated(ctx context.Context, s cdp.Session, function string, argument, result any) error {
	encoded, err := Marshal(argument)
	if err != nil {
		return err
	}
	frames, err := Call(ctx, s, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return err
	} else if frames.FrameTree == nil || frames.FrameTree.Frame == nil {
		return fault.Gone.Errorf("the page has no frame")
	}
	world, err := Call(ctx, s, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frames.FrameTree.Frame.ID, WorldName: "espai-calls"})
	var reply runtime.CallFunctionOnResult
	if err == nil {
		reply, err = Call(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: function, ExecutionContextID: world.ExecutionContextID, Arguments: []*runtime.CallArgument{{Value: encoded}},
			ReturnByValue: new(true), AwaitPromise: new(true), Silent: new(true),
		})
	}
	switch {
	case ReasonOf(err) == DocumentGone:
		return fault.Gone.Errorf("the page navigated during the call; make it again")
	case err != nil || reply.Result == nil:
		return err
	case reply.ExceptionDetails != nil:
		return fault.ScriptError.Errorf("%.300s", reply.Result.Description)
	case result == nil || len(reply.Result.Value) == 0:
		return nil
	}
	return Unmarshal(reply.Result.Value, result)
}
