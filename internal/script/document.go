package script

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/protocol"
)

const (
	worldName = "espai"
	// invoke calls the object that it is called on, which is the script's `call`.
	invoke = "Function.prototype.call"
)

// Document is one document of one frame, and the script that runs in it.
type Document struct {
	page    *Page
	frameID string
	session cdp.Session
	parent  *Document
	owner   int // the id of the frame's element in parent

	// filling guards the fields below it, which take calls to the browser to fill.
	filling async.Mutex
	token   string    // names this run of the script
	earlier *Document // the main document before this one, until the script has started
	context runtime.ExecutionContextID
	// handle is the script's object. Context ids are reused after a cross-site
	// navigation, but a handle dies with its document.
	handle   handle
	url      string      // or, for a blank document, that of the one that made it
	node     handle      // the Document's handle
	bridge   handle      // on the function of bridge.js, once an editor has needed it
	pierces  bool        // whether the script sees closed shadow roots
	listened map[int]int // what the script has been told of listeners

	ready     atomic.Bool // install has succeeded
	steady    atomic.Bool // the last survey found the listeners unchanged
	internals atomic.Bool // some elements may have ElementInternals
	unasked   atomic.Bool // the script has met more of them

	pdf         *pdfFile // set by install if the document is one
	last        lastWalk
	lastPressed atomic.Int64          // an element's id
	lastFrames  atomic.Pointer[[]int] // the ids that the last read listed

	blocks []block              // guarded by page.mu
	frames map[int]frameElement // by the element's id; guarded by page.mu
}

func newDocument(p *Page, frameID string, s cdp.Session, parent *Document, owner int) *Document {
	return &Document{
		page: p, frameID: frameID, session: s, parent: parent, owner: owner,
		token: rand.Text(), frames: map[int]frameElement{},
	}
}

// install starts the script, once.
func (d *Document) install(ctx context.Context) error {
	unlock, err := d.filling.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if d.node != "" {
		return nil
	}
	var world World
	var found bool
	if find := d.page.options.World; find != nil {
		world, found = find(ctx, d.session, d.frameID)
	}
	earlier := cmp.Or(d.earlier, &Document{})
	params := runtime.CallFunctionOnParams{
		Arguments: []*runtime.CallArgument{argument(d.token), argument(earlier.token)}, Silent: new(true),
	}
	var started evaluation
	if found {
		// The script's text would take longer to cross the relay than to start.
		params.UniqueContextID, params.FunctionDeclaration = world.UniqueID, Reference()
		started, _ = call(ctx, d.session, callFunction, params) // the next try meets the same error, or this is another build's extension
	} else {
		if world.ID, err = d.isolatedWorld(ctx); err != nil {
			return err
		}
		params.ExecutionContextID = world.ID
	}
	if started.Result.ObjectID == "" || started.Exception != nil {
		params.FunctionDeclaration = script()
		if started, err = call(ctx, d.session, callFunction, params); err != nil {
			return err
		}
	}
	if err := started.thrown(); err != nil {
		return err
	}
	if !found {
		// Had the frame navigated meanwhile, the id might have named the new page's own world.
		if again, err := d.isolatedWorld(ctx); err != nil || again != world.ID {
			return cmp.Or(err, ErrLeft)
		}
	}
	d.context, d.handle = world.ID, started.Result.ObjectID
	if err := d.greet(ctx); err != nil {
		return err
	}
	d.node, err = d.pageHandle(ctx)
	d.ready.Store(err == nil)
	return err
}

// greet asks the script about itself. If it is the run that the last dropped document
// had, the debugger was detached but the page stayed, and so do its refs.
func (d *Document) greet(ctx context.Context) error {
	// Not by ask, which would give the old ids new refs.
	e, err := call(ctx, d.session, callFunction, d.params("about", nil))
	if err != nil {
		return err
	}
	var about struct {
		Token   string `json:"token"`
		Pierces bool   `json:"pierces"`
		PDF     bool   `json:"pdf"`
	}
	if _, value, _ := strings.Cut(e.Result.Value, "\n"); protocol.Unmarshal([]byte(value), &about) != nil {
		return cmp.Or(e.thrown(), ErrLeft)
	}
	if d.pierces = about.Pierces; about.PDF {
		d.pdf = &pdfFile{}
	}
	d.page.mu.Lock()
	defer d.page.mu.Unlock()
	if d.earlier != nil && about.Token == d.earlier.token && d.page.documents[d.frameID] == d {
		d.token = about.Token
		d.page.refs.restore(d, d.earlier.blocks)
	}
	d.earlier = nil
	return nil
}

// pageHandle returns a handle on the Document in the page's own world. Asking for
// the page's listeners through a handle in an isolated world crashes the renderer soon after.
func (d *Document) pageHandle(ctx context.Context) (handle, error) {
	own, err := d.object(ctx, "document")
	if err != nil {
		return "", err
	}
	described, err := call(ctx, d.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: own, Depth: new(int64(0))})
	if err != nil {
		return "", err
	}
	if d.url = described.Node.DocumentURL; strings.HasPrefix(d.url, "about:") {
		d.url = described.Node.BaseURL
	}
	resolved, err := call(ctx, d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID})
	if err != nil {
		return "", err
	}
	return resolved.Object.ObjectID, nil
}

func (d *Document) isolatedWorld(ctx context.Context) (runtime.ExecutionContextID, error) {
	world, err := call(ctx, d.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(d.frameID), WorldName: worldName})
	return world.ExecutionContextID, err
}
