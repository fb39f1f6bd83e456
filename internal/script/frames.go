package script

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/fault"
)

// How long a frame that does not answer may hold up a read of its page: the first time, and until it answers again.
const (
	frameLimit      = 5 * time.Second
	stuckFrameLimit = 250 * time.Millisecond
)

// answers checks that a frame in another process is not stuck. One in its parent's would be stuck with it.
func (p *Page) answers(ctx context.Context, frameID string) error {
	p.mu.Lock()
	s, limit := p.sessions[frameID], frameLimit
	if p.stuck[frameID] {
		limit = stuckFrameLimit
	}
	p.mu.Unlock()
	if s == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_, err := call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	p.mu.Lock()
	defer p.mu.Unlock()
	if delete(p.stuck, frameID); errors.Is(err, context.DeadlineExceeded) {
		p.stuck[frameID] = true
	}
	return err
}

// errNoPage is for a frame that shows the browser's own notice of a failure, as a blocked advert does.
// Starting the script in each of those would take most of a read's time.
var errNoPage = fault.NotActionable.Errorf("that frame's page could not be loaded")

func isErrorPage(url string) bool { return strings.HasPrefix(url, "chrome-error:") }

// noteFailed remembers that a frame has no page, until it is next forgotten. forgotten is the count from before that was seen.
func (p *Page) noteFailed(frameID string, forgotten int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.options.Told && p.forgotten == forgotten {
		p.failed[frameID] = true
	}
}

// frameElement is what the debugger says of an element that holds a frame.
type frameElement struct {
	node    cdp.BackendNodeID
	frameID string
	url     string // of its document, if that is in the same process
}

// child returns the document in the frame whose element has this id.
func (d *Document) child(ctx context.Context, id int) (*Document, error) {
	d.page.mu.Lock()
	frame := d.frames[id]
	// An element that is moved gets a new frame.
	known, failed := d.page.documents[frame.frameID] != nil, d.page.failed[frame.frameID]
	forgotten := d.page.forgotten
	d.page.mu.Unlock()
	if failed {
		return nil, errNoPage
	}
	if !known {
		var err error
		if frame, err = d.describeFrame(ctx, id, frame.node); err != nil {
			return nil, err
		} else if isErrorPage(frame.url) {
			d.page.noteFailed(frame.frameID, forgotten)
			return nil, errNoPage
		}
	}
	if err := d.page.answers(ctx, frame.frameID); err != nil {
		return nil, err
	}
	child, err := d.page.installed(ctx, frame.frameID, d, id)
	if err == nil && isErrorPage(child.url) {
		err = cmp.Or(child.Call(ctx, nil, "location"), errNoPage) // unless it has since been replaced
	}
	return child, err
}

// describeFrame takes the debugger's id for the element, if that is known.
func (d *Document) describeFrame(ctx context.Context, id int, node cdp.BackendNodeID) (frameElement, error) {
	params := dom.DescribeNodeParams{BackendNodeID: node}
	if node == 0 {
		element, err := d.object(ctx, "element", id)
		if err != nil {
			return frameElement{}, err
		}
		defer d.release(ctx, element)
		params.ObjectID = element
	}
	described, err := call(ctx, d.session, dom.DescribeNode, params)
	if err != nil || described.Node.FrameID == "" {
		return frameElement{}, cmp.Or(err, ErrLeft)
	}
	n := described.Node
	frame := frameElement{n.BackendNodeID, string(n.FrameID), cmp.Or(n.ContentDocument, &cdp.Node{}).DocumentURL}
	d.page.mu.Lock()
	defer d.page.mu.Unlock()
	d.frames[id] = frame
	return frame, nil
}
