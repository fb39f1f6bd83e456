package script

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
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
	known := d.page.documents[frame.frameID] != nil
	d.page.mu.Unlock()
	if !known {
		var err error
		if frame, err = d.describeFrame(ctx, id, frame.node); err != nil {
			return nil, err
		} else if isErrorPage(frame.url) {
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

// framed is what a read of one frame gave.
type framed[T any] struct {
	value T
	err   error
}

// inFrames reads the frames whose elements have these ids, all at once. One that
// fails does not fail the others, or its page.
func inFrames[T any](ctx context.Context, d *Document, ids []int, do func(context.Context, *Document) (T, error)) []framed[T] {
	results := make([]framed[T], len(ids))
	var wg sync.WaitGroup
	for i, id := range ids {
		wg.Go(func() {
			r := &results[i]
			for range 3 {
				var child *Document
				if child, r.err = d.child(ctx, id); r.err == nil {
					r.value, r.err = do(ctx, child)
				}
				if !errors.Is(r.err, ErrLeft) {
					return
				}
			}
		})
	}
	wg.Wait()
	return results
}

// Gather asks a document and each visible frame beneath it, and returns the
// answers with the outermost first. whole is false if a frame did not answer.
func Gather[T any](ctx context.Context, d *Document, ask func(context.Context, *Document) (T, []int, error)) (answers []T, whole bool, err error) {
	answer, frames, err := ask(ctx, d)
	if err != nil {
		return nil, false, err
	}
	type gathered struct {
		answers []T
		whole   bool
	}
	answers, whole = []T{answer}, true
	for _, r := range inFrames(ctx, d, frames, func(ctx context.Context, child *Document) (g gathered, err error) {
		g.answers, g.whole, err = Gather(ctx, child, ask)
		return g, err
	}) {
		answers, whole = append(answers, r.value.answers...), whole && (r.value.whole || errors.Is(r.err, fault.SiteBlocked) || errors.Is(r.err, errNoPage))
	}
	return answers, whole, context.Cause(ctx)
}

var frameMark = regexp.MustCompile("\x02([0-9]+)\x03")

// Stitched calls a method that returns text with a mark for each frame, and puts the frames' own in.
func (d *Document) Stitched(ctx context.Context, method string, id int, args ...any) (string, error) {
	if d.pdf != nil {
		return d.pdfAs(ctx, method)
	}
	var text string
	// Only its listeners tell a box that a script scrolls from one that cuts its text off.
	if err := d.CallSurveyed(ctx, &text, method, append([]any{id}, args...)...); err != nil {
		return "", err
	}
	var ids []int
	for _, mark := range frameMark.FindAllStringSubmatch(text, -1) {
		id, _ := strconv.Atoi(mark[1])
		ids = append(ids, id)
	}
	if len(ids) == 0 {
		return text, nil
	}
	parts := inFrames(ctx, d, ids, func(ctx context.Context, child *Document) (string, error) {
		return child.Stitched(ctx, method, 0, args...)
	})
	for _, part := range parts {
		if errors.Is(part.err, fault.TooLarge) {
			return "", part.err
		}
	}
	return frameMark.ReplaceAllStringFunc(text, func(string) string {
		part := parts[0]
		if parts = parts[1:]; errors.Is(part.err, fault.SiteBlocked) {
			return "(a frame on a blocked site)"
		} else if part.err != nil && !errors.Is(part.err, errNoPage) {
			return "(a frame did not answer)"
		}
		return part.value
	}), context.Cause(ctx)
}
