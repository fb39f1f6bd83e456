package script

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/fault"
)

// Options configure a Page. The zero value is right for a plain DevTools session.
type Options struct {
	// World finds an extension's content-script world in a frame. There the script
	// sees closed shadow roots by itself, which is faster than asking the debugger.
	// If World is nil or finds none, the Page makes an isolated world.
	World func(ctx context.Context, s cdp.Session, frameID string) (world World, found bool)
	// Allow is asked about each document's URL before it is read or acted in. Its
	// error, which should be an fault.SiteBlocked, keeps the Page out. Nil allows all.
	Allow func(url string) error
	// Secret is told what a field for a password, a card or a code holds, once the Page has come
	// across it. The Page masks the field itself, but not where the value is repeated. It must not block.
	Secret func(value string)
	// ReadPDF returns the text of each page of a PDF. If it is nil, a PDF reads as a note that says so.
	ReadPDF func(ctx context.Context, file []byte) ([]string, error)
	// Told promises a call of [Page.Forget] for every document that is replaced or removed.
	Told bool
}

// World is a JavaScript execution context, as Runtime.executionContextCreated describes it.
type World struct {
	ID       runtime.ExecutionContextID `json:"id"`
	UniqueID string                     `json:"uniqueId"`
}

// Page reads one tab. Its methods are safe for concurrent use, but the steps of
// two actions must not overlap.
//
// A ref belongs to its element for life, and a Page never gives one out twice.
type Page struct {
	session cdp.Session
	options Options

	mu        sync.Mutex
	mainFrame string
	sessions  map[string]cdp.Session // of the frames that run in another process
	stuck     map[string]bool        // those of them that did not answer last time
	documents map[string]*Document   // by frame
	failed    map[string]bool        // the frames that show the browser's notice of a failure
	forgotten int                    // counts the calls of forget
	dropped   *Document              // the last main document that had refs
	refs      refTable
}

// New returns a Page for the tab of s. It sends nothing until it is used.
func New(s cdp.Session, options Options) *Page {
	return &Page{session: s, options: options, sessions: map[string]cdp.Session{}, stuck: map[string]bool{}, documents: map[string]*Document{}, failed: map[string]bool{}}
}

// AddFrame gives the Page the session of a cross-site frame, whose id is its
// target's. Frames in their parent's process need no introduction.
func (p *Page) AddFrame(frameID string, s cdp.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessions[frameID] = s
	p.forget(frameID)
}

// RemoveFrame undoes AddFrame, unless the frame has had another session since.
func (p *Page) RemoveFrame(frameID string, s cdp.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sessions[frameID] == s {
		delete(p.sessions, frameID)
		delete(p.stuck, frameID)
		p.drop(p.documents[frameID])
	}
}

// HasCrossSiteFrames reports whether any frame is added. Just after a scroll,
// the browser may then send input to the frame that was under the pointer before.
func (p *Page) HasCrossSiteFrames() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.sessions) > 0
}

// Forget releases what the Page holds of a frame's document, once that has been
// replaced or removed. A Page that is not told finds out at its next call.
func (p *Page) Forget(frameID string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forget(frameID)
}

// forget needs p.mu.
func (p *Page) forget(frameID string) {
	p.forgotten++
	delete(p.failed, frameID)
	p.drop(p.documents[frameID])
}

// drop needs p.mu.
func (p *Page) drop(d *Document) {
	if d == nil || p.documents[d.frameID] != d {
		return
	}
	delete(p.documents, d.frameID)
	p.refs.release(d)
	for _, frame := range d.frames {
		delete(p.failed, frame.frameID)
	}
	if d.parent == nil && len(d.blocks) > 0 {
		p.dropped = &Document{token: d.token, blocks: d.blocks}
	}
	for _, child := range p.documents {
		if child.parent == d {
			p.drop(child)
		}
	}
}

// top returns the main frame's document.
func (p *Page) top(ctx context.Context) (*Document, error) {
	p.mu.Lock()
	id := p.mainFrame
	p.mu.Unlock()
	if id == "" {
		tree, err := call(ctx, p.session, page.GetFrameTree, cdp.Empty{})
		if err != nil {
			return nil, err
		}
		id = string(tree.FrameTree.Frame.ID)
		p.mu.Lock()
		p.mainFrame = id
		p.mu.Unlock()
	}
	return p.installed(ctx, id, nil, 0)
}

// installed returns a frame's document, with the script running in it.
func (p *Page) installed(ctx context.Context, frameID string, parent *Document, owner int) (*Document, error) {
	p.mu.Lock()
	d := p.documents[frameID]
	if d != nil && d.parent != parent {
		p.drop(d)
		d = nil
	}
	if d == nil {
		s := p.sessions[frameID]
		if parent == nil {
			s = p.session
		} else if s == nil {
			s = parent.session
		}
		d = newDocument(p, frameID, s, parent, owner)
		if parent == nil {
			d.earlier = p.dropped
		}
		p.documents[frameID] = d
	}
	p.mu.Unlock()
	if err := d.checked(d.install(ctx)); err != nil || p.options.Allow == nil {
		return d, err
	}
	return d, p.options.Allow(d.url)
}

// Read runs a call that changes nothing on the main document, or on the element
// of a ref. If the page navigates under it, it starts again on the new one.
func Read[T any](ctx context.Context, p *Page, ref int, do func(*Element) (T, error)) (T, error) {
	const attempts = 8
	for attempt := 1; ; attempt++ {
		var value T
		root, err := p.root(ctx, ref)
		if err == nil {
			value, err = do(root)
		}
		if !errors.Is(err, ErrLeft) || ref != 0 || attempt == attempts {
			return value, err
		}
		p.mu.Lock()
		p.mainFrame = "" // a prerendered page brings its own
		p.mu.Unlock()
	}
}

// root returns the element of a ref, or for 0 the main document as an element.
func (p *Page) root(ctx context.Context, ref int) (*Element, error) {
	// Also for a ref: after a detach this is what brings the page's refs back.
	top, err := p.top(ctx)
	if ref == 0 || err != nil {
		return &Element{doc: top}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	d, id := p.refs.find(ref)
	if d == nil {
		return nil, fault.Gone.Errorf("[%d] is not in the page as it is now; take a new snapshot", ref)
	}
	return &Element{doc: d, id: id}, nil
}
