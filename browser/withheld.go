package browser

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"errors"
	"image"
	"math"
	"slices"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/browser/webmcp"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/protocol"
)

//go:embed js/takesinput.js
var takesInputScript string

// withheld is a frame on a blocked site. It loads as usual, since the page is the user's too.
type withheld struct {
	id, parent string
	around     *session // the one that has the frame's element
}

// allowDocument is asked before a document is read.
func (t *Tab) allowDocument(url string) error {
	if !t.browser.sites.blocks(url) {
		return nil
	}
	if get(t, func() bool { return t.effects.acting == 0 }) {
		t.notice("left out a frame on a blocked site")
	}
	return errFrameBlocked
}

// withhold gives the frames within a blocked one its URL, and takes all their names.
func withhold(frames []Frame) []Frame {
	byID := map[string]Frame{}
	for _, f := range frames {
		byID[f.ID] = f
	}
	for i, f := range frames {
		for f.ID != "" && f.URL != BlockedURL {
			f = byID[f.Parent]
		}
		if f.ID != "" {
			frames[i].URL, frames[i].Name = BlockedURL, ""
		}
	}
	return frames
}

func isBlockedFrame(frames []Frame, id string) bool {
	return slices.ContainsFunc(frames, func(f Frame) bool { return f.ID == id && f.URL == BlockedURL })
}

func (t *Tab) withoutBlockedTools(ctx context.Context, tools []webmcp.Tool) []webmcp.Tool {
	if !t.browser.sites.areSet() || len(tools) == 0 {
		return tools
	}
	frames, owners := t.frameList(ctx, get(t, t.sessions))
	return slices.DeleteFunc(tools, func(tool webmcp.Tool) bool { return owners[tool.Frame] == nil || isBlockedFrame(frames, tool.Frame) })
}

// blockedFrames returns the outermost frames on blocked sites. One that does not answer may be such a frame.
func (t *Tab) blockedFrames(ctx context.Context) (blocked []withheld, _ error) {
	listing, cancel := context.WithTimeout(ctx, childPatience)
	defer cancel()
	frames, owners := t.frameList(listing, get(t, t.sessions))
	if owners[get(t, func() string { return t.mainFrame })] == nil {
		return nil, cmp.Or(context.Cause(listing), errDetached)
	}
	for _, f := range frames {
		if f.URL == BlockedURL && !isBlockedFrame(frames, f.Parent) && owners[f.Parent] != nil {
			blocked = append(blocked, withheld{f.ID, f.Parent, owners[f.Parent]})
		}
	}
	for _, s := range get(t, t.sessions) {
		if s.frame != "" && owners[s.frame] == nil {
			blocked = append(blocked, withheld{id: s.frame, around: s.parent})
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
	case event.Type == "keyDown", event.Type == "rawKeyDown", event.Type == "char", c.Method == "Input.insertText":
	default:
		return nil
	}
	frames, err := t.blockedFrames(ctx)
	for _, f := range frames {
		if takes, err := f.takes(ctx, at); err != nil || takes {
			return cmp.Or(err, errBlocked("the frame that this input would go to"))
		}
	}
	return err
}

// takes reports whether the frame would get a press at a point or, with none, the keys.
func (f withheld) takes(ctx context.Context, at *input.Point) (bool, error) {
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
	element := protocol.Params{}
	var world struct {
		ID int `json:"executionContextId"`
	}
	var resolved struct {
		Object struct {
			ID string `json:"objectId"`
		} `json:"object"`
	}
	err := f.around.Call(ctx, "DOM.getFrameOwner", protocol.Params{"frameId": f.id}, &element)
	if err == nil {
		err = f.around.Call(ctx, "Page.createIsolatedWorld", protocol.Params{"frameId": f.parent, "worldName": "espai-calls"}, &world)
	}
	if err == nil {
		err = f.around.Call(ctx, "DOM.resolveNode", protocol.Params{"backendNodeId": element["backendNodeId"], "executionContextId": world.ID}, &resolved)
	}
	if err != nil {
		return false, unlessRefused(err)
	}
	defer f.around.post("Runtime.releaseObject", protocol.Params{"objectId": resolved.Object.ID})
	var reply struct {
		Result struct {
			Value *bool `json:"value"`
		} `json:"result"`
	}
	argument := protocol.Params{"value": nil}
	if part != nil {
		argument["value"] = part
	}
	err = f.around.Call(ctx, "Runtime.callFunctionOn", protocol.Params{
		"objectId": resolved.Object.ID, "functionDeclaration": takesInputScript, "arguments": []protocol.Params{argument},
	}, &reply)
	return reply.Result.Value == nil || *reply.Result.Value, err
}

// box returns where the frame is in the tab's viewport. Within a cross-site
// frame that is turned or scaled, it is not exact but all of that frame.
func (f withheld) box(ctx context.Context) (box image.Rectangle, exact bool, err error) {
	own, err := boxOfFrame(ctx, f.around, f.id)
	box, exact = own.Border.bounds(), true
	for s := f.around; s.parent != nil && err == nil && !box.Empty(); s = s.parent {
		var outer boxModel
		if outer, err = boxOfFrame(ctx, s.parent, s.frame); outer.isPlain() {
			box = box.Add(outer.Content.bounds().Min).Inset(-1)
		} else {
			box, exact = outer.Border.bounds(), false
		}
	}
	return box, exact, err
}

type boxModel struct {
	Content quad    `json:"content"`
	Border  quad    `json:"border"`
	Width   float64 `json:"width"`
	Height  float64 `json:"height"`
}

// quad is four corners, clockwise from the top left.
type quad [8]float64

func (q quad) bounds() image.Rectangle {
	xs, ys := []float64{q[0], q[2], q[4], q[6]}, []float64{q[1], q[3], q[5], q[7]}
	return image.Rect(int(math.Floor(slices.Min(xs))), int(math.Floor(slices.Min(ys))), int(math.Ceil(slices.Max(xs))), int(math.Ceil(slices.Max(ys))))
}

func (m boxModel) isPlain() bool {
	q := m.Border
	return m.Width > 0 && q[1] == q[3] && q[0] == q[6] && math.Abs(q[2]-q[0]-m.Width) < 1 && math.Abs(q[7]-q[1]-m.Height) < 1
}

// boxOfFrame is zero for a frame that is not laid out, or has gone.
func boxOfFrame(ctx context.Context, around *session, id string) (boxModel, error) {
	element := protocol.Params{}
	var reply struct {
		Model boxModel `json:"model"`
	}
	err := around.Call(ctx, "DOM.getFrameOwner", protocol.Params{"frameId": id}, &element)
	if err == nil {
		err = around.Call(ctx, "DOM.getBoxModel", protocol.Params{"backendNodeId": element["backendNodeId"]}, &reply)
	}
	return reply.Model, unlessRefused(err)
}

// unlessRefused drops the page's own refusal, which is how it says that there is no such frame or box.
func unlessRefused(err error) error {
	if refusal, ok := errors.AsType[*transport.Error](err); ok && refusal.Code != 0 {
		return nil
	}
	return err
}
