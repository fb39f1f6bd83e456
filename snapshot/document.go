package snapshot

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/protocol"
)

const (
	worldName = "espai"
	// invoke calls the object that it is called on, which is the script's `call`.
	invoke = "Function.prototype.call"
)

// document is one document of one frame, and the script that runs in it.
type document struct {
	page    *Page
	frameID string
	session cdp.Session
	parent  *document
	owner   int // the id of the frame's element in parent

	// turn guards the fields below it, which take calls to the browser to fill.
	turn    chan struct{}
	token   string    // names this run of the script
	earlier *document // the main document before this one, until the script has started
	context int
	// handle is the script's object. Context ids are reused after a cross-site
	// navigation, but a handle dies with its document.
	handle   string
	url      string      // or, for a blank document, that of the one that made it
	node     string      // the Document's handle
	pierces  bool        // whether the script sees closed shadow roots
	listened map[int]int // what the script has been told of listeners

	steady atomic.Bool // the last survey found the listeners unchanged

	blocks []block              // guarded by page.mu
	frames map[int]frameElement // by the element's id; guarded by page.mu
}

func newDocument(p *Page, frameID string, s cdp.Session, parent *document, owner int) *document {
	return &document{
		page: p, frameID: frameID, session: s, parent: parent, owner: owner,
		turn: make(chan struct{}, 1), token: rand.Text(), frames: map[int]frameElement{},
	}
}

func (d *document) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case d.turn <- struct{}{}:
		return func() { <-d.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// install starts the script, once.
func (d *document) install(ctx context.Context) error {
	unlock, err := d.lock(ctx)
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
	earlier := cmp.Or(d.earlier, &document{})
	params := protocol.Params{
		"functionDeclaration": script(), "arguments": []protocol.Params{{"value": d.token}, {"value": earlier.token}}, "silent": true,
	}
	if found {
		params["uniqueContextId"] = world.UniqueID
	} else {
		if world.ID, err = d.isolatedWorld(ctx); err != nil {
			return err
		}
		params["executionContextId"] = world.ID
	}
	var started evaluation
	if err := call(ctx, d.session, "Runtime.callFunctionOn", params, &started); err != nil {
		return err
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
	return err
}

// greet asks the script about itself. If it is the run that the last dropped document
// had, the debugger was detached but the page stayed, and so do its refs.
func (d *document) greet(ctx context.Context) error {
	// Not by ask, which would give the old ids new refs.
	var e evaluation
	if err := call(ctx, d.session, "Runtime.callFunctionOn", d.params("about", nil), &e); err != nil {
		return err
	}
	var about struct {
		Token   string `json:"token"`
		Pierces bool   `json:"pierces"`
	}
	if _, value, _ := strings.Cut(e.Result.Value, "\n"); protocol.Unmarshal([]byte(value), &about) != nil {
		return cmp.Or(e.thrown(), ErrLeft)
	}
	d.pierces = about.Pierces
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
func (d *document) pageHandle(ctx context.Context) (string, error) {
	own, err := d.object(ctx, "document")
	if err != nil {
		return "", err
	}
	var described struct {
		Node struct {
			ID   int    `json:"backendNodeId"`
			URL  string `json:"documentURL"`
			Base string `json:"baseURL"`
		} `json:"node"`
	}
	if err := call(ctx, d.session, "DOM.describeNode", protocol.Params{"objectId": own, "depth": 0}, &described); err != nil {
		return "", err
	}
	if d.url = described.Node.URL; strings.HasPrefix(d.url, "about:") {
		d.url = described.Node.Base
	}
	var resolved struct {
		Object struct {
			ID string `json:"objectId"`
		} `json:"object"`
	}
	err = call(ctx, d.session, "DOM.resolveNode", protocol.Params{"backendNodeId": described.Node.ID}, &resolved)
	return resolved.Object.ID, err
}

func (d *document) isolatedWorld(ctx context.Context) (int, error) {
	var world struct {
		ID int `json:"executionContextId"`
	}
	err := call(ctx, d.session, "Page.createIsolatedWorld", protocol.Params{"frameId": d.frameID, "worldName": worldName}, &world)
	return world.ID, err
}
