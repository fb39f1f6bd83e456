package session

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
)

// Realm is where a frame's own scripts run.
type Realm struct {
	Session *Session
	Context int // 0 for the session's topmost frame
}

// Realm finds a frame by its id or name, or by a part of its URL. "" is the main frame.
func (t *Tab) Realm(ctx context.Context, wanted string) (Realm, error) {
	if wanted == "" || wanted == t.State.Status().MainFrame {
		return Realm{Session: t.Root}, nil
	}
	listing, cancel := context.WithTimeout(ctx, 5*time.Second) // another frame may be stuck
	defer cancel()
	frames := t.Frames(listing)
	if err := context.Cause(ctx); err != nil {
		return Realm{}, err
	}
	id, err := pickFrame(frames.List, wanted)
	if err != nil {
		return Realm{}, err
	}
	if frames.IsBlocked(id) {
		return Realm{}, policy.ErrFrameBlocked
	}
	in := Realm{Session: frames.Owners[id]}
	if in.Session.Frame == id {
		return in, nil
	}
	if in.Context, err = in.Session.contextOf(ctx, id); err != nil && ctx.Err() == nil {
		return in, fault.Gone.Errorf("the frame went or navigated just now (%w); none of the code ran", err)
	}
	return in, err
}

// NearRealm is Realm for the frames that can be found by id without asking other processes, which may be stuck.
func (t *Tab) NearRealm(ctx context.Context, frameID string) (Realm, bool) {
	if frameID == t.State.Status().MainFrame {
		return Realm{Session: t.Root}, true
	}
	for _, s := range t.Sessions() {
		if s.Frame == frameID {
			return Realm{Session: s}, true
		}
	}
	id, err := t.Root.contextOf(ctx, frameID)
	return Realm{t.Root, id}, err == nil
}

var frameList = fault.Hint{Go: "Tab.Info", Agent: "frames"}

func pickFrame(frames []Frame, wanted string) (id string, err error) {
	for _, fits := range []func(Frame) bool{
		func(f Frame) bool { return f.ID == wanted || f.Name == wanted },
		func(f Frame) bool { return strings.Contains(f.URL, wanted) },
	} {
		switch found := slices.DeleteFunc(slices.Clone(frames), func(f Frame) bool { return !fits(f) }); len(found) {
		case 0:
		case 1:
			return found[0].ID, nil
		default:
			return "", fault.Ambiguous.Errorf("%d frames fit %q; give an id from %w, such as %s", len(found), budget.Clip(wanted, 100), frameList, found[0].ID)
		}
	}
	return "", fault.NoMatch.Errorf("no frame has %q as its id or name, or in its URL; %w lists the %d that there are", budget.Clip(wanted, 100), frameList, len(frames))
}

// contextOf finds the page's own context in a frame that shares its parent's
// process. Only the Runtime domain lists contexts, and it stays off; but a node is
// resolved in that context, and a handle reads ISOLATE.CONTEXT.OBJECT.
func (s *Session) contextOf(ctx context.Context, frameID string) (int, error) {
	owner, err := protocol.Call(ctx, s, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: cdp.FrameID(frameID)})
	if err != nil {
		return 0, err
	}
	described, err := protocol.Call(ctx, s, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: owner.BackendNodeID})
	if err != nil {
		return 0, err
	}
	if described.Node.ContentDocument == nil {
		return 0, fmt.Errorf("frame %s has no document in this process", frameID)
	}
	resolved, err := protocol.Call(ctx, s, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.ContentDocument.BackendNodeID})
	if err != nil {
		return 0, err
	}
	handle := resolved.Object.ObjectID
	Post(s, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: handle})
	parts := strings.Split(string(handle), ".")
	if len(parts) != 3 {
		return 0, fmt.Errorf("the handle %q names no context", handle)
	}
	return strconv.Atoi(parts[1])
}
