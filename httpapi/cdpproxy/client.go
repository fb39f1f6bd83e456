package cdpproxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

// The protocol's error codes.
const (
	codeServer        = -32000
	codeNoSession     = -32001
	codeBadMessage    = -32600
	codeInvalidParams = -32602
)

// client plays the browser to one DevTools client. It answers the Target and Browser
// domains itself, and passes the rest to the leased tabs.
type client struct {
	lease *browser.Lease

	mu       sync.Mutex
	link     *link.Client // nil until the client has connected
	targets  []*target
	sessions []*session // the first is the connection's own

	downloadDir string // where the client wants its files, if anywhere
	nameByID    bool   // it wants them named by their guid
	downloads   []download
}

// request is a command from the client.
type request struct {
	ID      int64        `json:"id"`
	Session string       `json:"sessionId"`
	Method  string       `json:"method"`
	Params  jsonv2.Value `json:"params"`

	from *session
}

// message is a reply or an event for the client.
type message struct {
	ID      *int64           `json:"id,omitzero"`
	Result  any              `json:"result,omitzero"`
	Error   *transport.Error `json:"error,omitzero"`
	Method  string           `json:"method,omitzero"`
	Params  any              `json:"params,omitzero"`
	Session string           `json:"sessionId,omitzero"`
}

func newClient(lease *browser.Lease) *client {
	c := &client{lease: lease, sessions: []*session{{}}}
	lease.Listen(c.handle)
	return c
}

func (c *client) serve(ctx context.Context, conn link.Conn) {
	peer := link.NewClient(conn)
	c.mu.Lock()
	c.link = peer
	c.mu.Unlock()
	c.lease.Listen(c.handle) // again, to hear of an end that came before the connection
	peer.Serve(ctx, c.receive)
}

func (c *client) receive(ctx context.Context, data []byte) error {
	if len(data) > link.MaxMessage {
		return errors.New("a message is past the limit") // and its id may be in the part that was cut
	}
	r := &request{}
	if err := protocol.Unmarshal(data, r); err != nil || r.Method == "" {
		c.reply(r, nil, &transport.Error{Code: codeBadMessage, Message: `A message is a JSON object with an integer "id" and a "method".`})
		return nil
	}
	if r.Params.Kind() == 'n' {
		r.Params = nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.from = c.session(r.Session); r.from == nil {
		c.reply(r, nil, &transport.Error{Code: codeNoSession, Message: "Session with given id not found."})
	} else if result, err := c.dispatch(ctx, r); result != nil || err != nil {
		c.reply(r, result, err)
	}
	return nil
}

func (c *client) reply(r *request, result any, err error) {
	m := message{ID: &r.ID, Session: r.Session}
	if err == nil {
		m.Result = result
	} else {
		m.Error = &transport.Error{Code: codeServer, Message: err.Error()}
		if refusal, ok := errors.AsType[*transport.Error](err); ok {
			m.Error.Code = cmp.Or(refusal.Code, codeServer)
		}
	}
	if unsent := c.post(m); unsent != nil && err == nil {
		c.reply(r, nil, fmt.Errorf("the command ran, but its result cannot be passed on: %w", unsent))
	}
}

func (c *client) emit(s *session, method string, params any) {
	_ = c.post(message{Session: s.id, Method: method, Params: params}) // only JSON nested thousands deep fails
}

func (c *client) post(m message) error {
	data, err := protocol.Marshal(m)
	if err == nil {
		c.link.Post(data)
	}
	return err
}

// forward passes a command to a target, whose reply keeps its place among the events.
// Like later, it returns what dispatch does for a reply that is still to come.
func (c *client) forward(ctx context.Context, r *request, to *target) (any, error) {
	return nil, c.link.Forward(ctx, c.lease, to.command(r.Method, r.Params), func(result []byte, err error) {
		c.reply(r, jsonv2.Value(result), err)
	})
}

// getFrameTree keeps a target's news of its frames back until the reply. The browser
// lets events overtake its replies to an extension, and Playwright, which ignores
// frames that it has not been told of, would then wait for ever.
func (c *client) getFrameTree(ctx context.Context, r *request, t *target) error {
	err := c.link.Forward(ctx, c.lease, t.command(r.Method, r.Params), func(result []byte, err error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.reply(r, jsonv2.Value(result), err)
		t.treesAsked--
		c.flush(t)
	})
	if err == nil {
		t.treesAsked++
	}
	return err
}

// later replies with the outcome of work, which runs without the lock.
func (c *client) later(ctx context.Context, r *request, work func(context.Context) (any, error)) (any, error) {
	return nil, c.link.Go(func() {
		ctx, cancel := context.WithTimeout(ctx, browser.DefaultTimeout)
		defer cancel()
		result, err := work(ctx)
		c.reply(r, result, err)
	})
}
