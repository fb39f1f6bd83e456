package browser

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// realm is where a frame's own scripts run.
type realm struct {
	session *session
	context int // 0 for the session's topmost frame
}

func (t *Tab) realmOf(ctx context.Context, wanted string) (realm, error) {
	if wanted == "" || wanted == get(t, func() string { return t.mainFrame }) {
		return realm{session: t.root}, nil
	}
	listing, cancel := context.WithTimeout(ctx, DefaultPatience) // another frame may be stuck
	defer cancel()
	frames, owners := t.frameList(listing, get(t, t.sessions))
	if err := context.Cause(ctx); err != nil {
		return realm{}, err
	}
	id, err := pickFrame(frames, wanted)
	if err != nil {
		return realm{}, err
	}
	if isBlockedFrame(frames, id) {
		return realm{}, errFrameBlocked
	}
	in := realm{session: owners[id]}
	if in.session.frame == id {
		return in, nil
	}
	if in.context, err = in.session.contextOf(ctx, id); err != nil && ctx.Err() == nil {
		return in, fault.Gone.Errorf("the frame went or navigated just now (%w); none of the code ran", err)
	}
	return in, err
}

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
			return "", fault.Ambiguous.Errorf("%d frames fit %q; give an id from frames, such as %s", len(found), budget.Clip(wanted, 100), found[0].ID)
		}
	}
	return "", fault.NoMatch.Errorf("no frame has %q as its id or name, or in its URL; frames lists the %d that there are", budget.Clip(wanted, 100), len(frames))
}

// contextOf finds the page's own context in a frame that shares its parent's
// process. Only the Runtime domain lists contexts, and it stays off; but a node is
// resolved in that context, and a handle reads ISOLATE.CONTEXT.OBJECT.
func (s *session) contextOf(ctx context.Context, frameID string) (int, error) {
	type node struct {
		ID int `json:"backendNodeId"`
	}
	var owner node
	if err := s.Call(ctx, "DOM.getFrameOwner", protocol.Params{"frameId": frameID}, &owner); err != nil {
		return 0, err
	}
	var described struct {
		Node struct {
			Document node `json:"contentDocument"`
		} `json:"node"`
	}
	if err := s.Call(ctx, "DOM.describeNode", owner, &described); err != nil {
		return 0, err
	}
	var resolved struct {
		Object struct {
			ID string `json:"objectId"`
		} `json:"object"`
	}
	if err := s.Call(ctx, "DOM.resolveNode", described.Node.Document, &resolved); err != nil {
		return 0, err
	}
	s.post("Runtime.releaseObject", protocol.Params{"objectId": resolved.Object.ID})
	parts := strings.Split(resolved.Object.ID, ".")
	if len(parts) != 3 {
		return 0, fmt.Errorf("the handle %q names no context", resolved.Object.ID)
	}
	return strconv.Atoi(parts[1])
}
