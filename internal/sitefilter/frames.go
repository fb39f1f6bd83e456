package sitefilter

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"errors"
	"image"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
)

//go:embed takesinput.js
var takesInputScript string

// blockedFrame is a frame on a blocked site. It loads as usual, since the page is the user's too.
type blockedFrame struct {
	id, parent string
	around     *session.Session // the one that has the frame's element
}

// blockedFrames returns the outermost frames on blocked sites. One that does not answer may be such a frame.
func (t *Tab) blockedFrames(ctx context.Context) (blocked []blockedFrame, _ error) {
	listing, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	frames := t.tab.Frames(listing)
	if frames.Owners[t.tab.State.Status().MainFrame] == nil {
		return nil, cmp.Or(context.Cause(listing), session.ErrDetached)
	}
	for _, f := range frames.List {
		if f.URL == policy.BlockedURL && !frames.IsBlocked(f.Parent) && frames.Owners[f.Parent] != nil {
			blocked = append(blocked, blockedFrame{f.ID, f.Parent, frames.Owners[f.Parent]})
		}
	}
	for _, s := range t.tab.Sessions() {
		if s.Frame != "" && frames.Owners[s.Frame] == nil {
			blocked = append(blocked, blockedFrame{id: s.Frame, around: s.Parent})
		}
	}
	return blocked, nil
}

// checkInput refuses a press or a key that would go to a blocked frame. Moves and releases pass.
func (t *Tab) checkInput(ctx context.Context, c transport.Command) error {
	type point struct {
		X float64 `json:"x"`
		Y float64 `json:"y"`
	}
	var event struct {
		point   `json:",inline"`
		Type    string  `json:"type"`
		Touches []point `json:"touchPoints"`
	}
	if err := protocol.Unmarshal(c.Params, &event); err != nil {
		return err
	}
	var at *input.Point
	switch {
	case event.Type == "mousePressed", event.Type == "mouseWheel", event.Type == "drop":
		at = new(input.Point(event.point))
	case event.Type == "touchStart" && len(event.Touches) > 0:
		at = new(input.Point(event.Touches[0]))
	case event.Type == "keyDown", event.Type == "rawKeyDown", event.Type == "char", c.Method == cdpinput.CommandInsertText:
	default:
		return nil
	}
	frames, err := t.blockedFrames(ctx)
	for _, f := range frames {
		if takes, err := f.takes(ctx, at); err != nil || takes {
			return cmp.Or(err, policy.Blocked("the frame that this input would go to"))
		}
	}
	return err
}

// takes reports whether the frame would get a press at a point or, with none, the keys.
func (f blockedFrame) takes(ctx context.Context, at *input.Point) (bool, error) {
	var part []float64
	if at != nil {
		box, exact, err := f.box(ctx)
		if err != nil || !image.Pt(int(at.X), int(at.Y)).In(box) {
			return false, err
		} else if !exact {
			return true, nil
		}
		part = []float64{(at.X - float64(box.Min.X)) / float64(box.Dx()), (at.Y - float64(box.Min.Y)) / float64(box.Dy())}
	}
	if f.parent == "" {
		return true, nil
	}
	element, err := f.element(ctx)
	if err != nil {
		return false, unlessRefused(err)
	}
	defer session.Post(f.around, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: element})
	argument := []byte("null")
	if part != nil {
		argument, _ = protocol.Marshal(part) // two numbers
	}
	reply, err := protocol.Call(ctx, f.around, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: element, FunctionDeclaration: takesInputScript, Arguments: []*runtime.CallArgument{{Value: argument}},
	})
	return reply.Result == nil || string(reply.Result.Value) != "false", err
}

// element returns a handle on the frame's element, in a world whose built-ins the page cannot have replaced.
func (f blockedFrame) element(ctx context.Context) (runtime.RemoteObjectID, error) {
	owner, err := protocol.Call(ctx, f.around, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: cdp.FrameID(f.id)})
	if err != nil {
		return "", err
	}
	world, err := protocol.Call(ctx, f.around, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(f.parent), WorldName: "espai-calls"})
	if err != nil {
		return "", err
	}
	resolved, err := protocol.Call(ctx, f.around, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: owner.BackendNodeID, ExecutionContextID: world.ExecutionContextID})
	if err != nil {
		return "", err
	}
	return resolved.Object.ObjectID, nil
}

// unlessRefused drops the page's own refusal, which is how it says that there is no such frame or box.
func unlessRefused(err error) error {
	if refusal, ok := errors.AsType[*transport.Error](err); ok && refusal.Code != 0 {
		return nil
	}
	return err
}
