package sitefilter

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
)

// BlockedBoxes returns where the frames on blocked sites are in the tab's viewport.
func (t *Tab) BlockedBoxes(ctx context.Context) (boxes []image.Rectangle, err error) {
	frames, err := t.blockedFrames(ctx)
	for _, f := range frames {
		box, _, err := f.box(ctx)
		if err != nil {
			return nil, err
		} else if !box.Empty() {
			boxes = append(boxes, box)
		}
	}
	return boxes, err
}

// box returns where the frame is in the tab's viewport. Within a cross-site
// frame that is turned or scaled, it is not exact but all of that frame.
func (f blockedFrame) box(ctx context.Context) (box image.Rectangle, exact bool, err error) {
	own, err := boxOfFrame(ctx, f.around, f.id)
	box, exact = bounds(own.Border), true
	for s := f.around; s.Parent != nil && err == nil && !box.Empty(); s = s.Parent {
		var outer *dom.BoxModel
		if outer, err = boxOfFrame(ctx, s.Parent, s.Frame); isPlain(outer) {
			box = box.Add(bounds(outer.Content).Min).Inset(-1)
		} else {
			box, exact = bounds(outer.Border), false
		}
	}
	return box, exact, err
}

// bounds takes four corners, clockwise from the top left.
func bounds(q dom.Quad) image.Rectangle {
	if len(q) != 8 {
		return image.Rectangle{}
	}
	xs, ys := []float64{q[0], q[2], q[4], q[6]}, []float64{q[1], q[3], q[5], q[7]}
	return image.Rect(int(math.Floor(slices.Min(xs))), int(math.Floor(slices.Min(ys))), int(math.Ceil(slices.Max(xs))), int(math.Ceil(slices.Max(ys))))
}

// isPlain reports whether a box is neither turned nor scaled.
func isPlain(m *dom.BoxModel) bool {
	q := m.Border
	return m.Width > 0 && q[1] == q[3] && q[0] == q[6] && math.Abs(q[2]-q[0]-float64(m.Width)) < 1 && math.Abs(q[7]-q[1]-float64(m.Height)) < 1
}

// boxOfFrame is zero for a frame that is not laid out, or has gone.
func boxOfFrame(ctx context.Context, around *session.Session, id string) (*dom.BoxModel, error) {
	var reply dom.GetBoxModelResult
	owner, err := protocol.Call(ctx, around, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: cdp.FrameID(id)})
	if err == nil {
		reply, err = protocol.Call(ctx, around, dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: owner.BackendNodeID})
	}
	return cmp.Or(reply.Model, &dom.BoxModel{}), unlessRefused(err)
}
