// Package devtools implements transport.Transport over a browser-level DevTools connection.
package devtools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

// Transport drives a browser's tabs through flat sessions on one connection.
type Transport struct {
	link      *link.Link
	product   string
	opening   chan struct{}       // held while Open creates a target
	downloads map[string]download // by guid; the reader's own

	mu         sync.Mutex
	lastID     transport.TabID
	tabs       map[transport.TabID]*tab
	byTarget   map[string]*tab
	bySession  map[string]*tab
	shown      []transport.TabID // tabs that have been in front, the one there now last
	newInFront bool              // whether the next tab without an opener takes the front
	changed    chan struct{}     // closed and replaced when a tab moves or closes

	contexts       map[string]bool // those that NewContext made
	downloadFolder string          // empty for the browser's own
	holdsPopups    bool
}

var _ transport.Transport = (*Transport)(nil)

// New starts a transport, which owns conn. ctx bounds only the start.
func New(ctx context.Context, conn Conn) (*Transport, error) {
	t := &Transport{
		link:      link.New(conn),
		opening:   make(chan struct{}, 1),
		downloads: map[string]download{},
		contexts:  map[string]bool{},
		tabs:      map[transport.TabID]*tab{},
		byTarget:  map[string]*tab{},
		bySession: map[string]*tab{},
		changed:   make(chan struct{}),
	}
	t.link.Start(t.receive)
	if err := t.start(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Transport) start(ctx context.Context) error {
	var version struct {
		Product string `json:"product"`
	}
	if err := t.Call(ctx, browser.GetVersion.Method, nil, &version); err != nil {
		return err
	}
	t.product = version.Product
	if err := checkProduct(t.product); err != nil {
		return err
	}
	if err := t.followDownloads(ctx, ""); err != nil {
		return err
	}
	return t.Call(ctx, target.SetDiscoverTargets.Method, target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "page"}}}, nil)
}

// About implements transport.Transport.
func (t *Transport) About() transport.About { return transport.About{Browser: t.product} }

// Call runs a browser-level command. params and result may be nil.
func (t *Transport) Call(ctx context.Context, method string, params, result any) error {
	return t.CallIn(ctx, "", method, params, result)
}

// CallIn is Call in a session that the caller began with Target.attachToTarget.
// That session's events are dropped.
func (t *Transport) CallIn(ctx context.Context, session, method string, params, result any) error {
	data, err := t.call(ctx, link.Session{ID: session}, session, method, params)()
	if err != nil || result == nil {
		return err
	}
	return protocol.Unmarshal(data, result)
}

// Send implements transport.Transport. It never blocks.
func (t *Transport) Send(ctx context.Context, c transport.Command) func() ([]byte, error) {
	if err := link.CheckParams(c.Method, c.Params); err != nil {
		return link.Failed(err)
	}
	var params any
	if len(c.Params) > 0 {
		params = jsonv2.Value(c.Params)
	}
	// The lock keeps the session from ending between the look-up and the call.
	t.mu.Lock()
	defer t.mu.Unlock()
	session, err := t.sessionOf(c)
	if err != nil {
		return link.Failed(t.unlessEnded(ctx, err))
	}
	return t.call(ctx, link.Session{Tab: c.Tab, ID: c.Session}, session, c.Method, params)
}

// sessionOf refuses in Chromium's words, so that callers see the same on every transport.
func (t *Transport) sessionOf(c transport.Command) (string, error) {
	switch tab := t.tabs[c.Tab]; {
	case tab == nil:
		return "", noTab(c.Tab)
	case tab.session == "":
		return "", &transport.Error{Message: fmt.Sprintf("Debugger is not attached to the tab with id: %d.", c.Tab)}
	case c.Session == "":
		return tab.session, nil
	case t.link.TabOf(c.Session) != c.Tab:
		return "", &transport.Error{Message: "Session with given id not found."}
	}
	return c.Session, nil
}

func noTab(id transport.TabID) error {
	return &transport.Error{Message: fmt.Sprintf("No tab with id: %d.", id)}
}

// unlessEnded returns err, unless ctx or the link has ended, which matters more.
func (t *Transport) unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if ended := t.link.Err(); ended != nil {
		return ended
	}
	return err
}

// Listen implements transport.Transport.
func (t *Transport) Listen(handle func(transport.Event)) { t.link.Listen(handle) }

// Close implements transport.Transport.
func (t *Transport) Close() error { return t.link.Close() }

func (t *Transport) call(ctx context.Context, owner link.Session, session, method string, params any) link.Wait {
	return t.link.Call(ctx, owner, func(id int64) ([]byte, error) {
		return protocol.Marshal(struct {
			ID      int64  `json:"id"`
			Session string `json:"sessionId,omitzero"`
			Method  string `json:"method"`
			Params  any    `json:"params,omitzero"`
		}{id, session, method, params})
	})
}

type message struct {
	ID      int64        `json:"id"`
	Session string       `json:"sessionId"`
	Method  string       `json:"method"`
	Params  jsonv2.Value `json:"params"`
	Result  jsonv2.Value `json:"result"`
	Error   *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
		Data    string `json:"data"`
	} `json:"error"`
}

func (t *Transport) receive(data []byte) error {
	var m message
	if len(data) > link.MaxMessage {
		// A reply begins with its id. An event this large is lost.
		if _, err := fmt.Sscanf(string(data[:32]), `{"id":%d`, &m.ID); err == nil {
			t.link.Reply(m.ID, nil, link.ReplyTooLarge())
		}
		return nil
	}
	if err := protocol.Unmarshal(data, &m); err != nil {
		return fmt.Errorf("the browser sent something other than the DevTools protocol: %w", err)
	}
	switch {
	case m.Error != nil:
		text := strings.TrimSuffix(m.Error.Message+": "+m.Error.Data, ": ")
		t.link.Reply(m.ID, nil, &transport.Error{Code: m.Error.Code, Message: text})
	case m.ID != 0:
		t.link.Reply(m.ID, m.Result, nil)
	case m.Session == "":
		return t.browserEvent(m.Method, m.Params)
	default:
		t.sessionEvent(m)
	}
	return nil
}

func (t *Transport) sessionEvent(m message) {
	event := transport.Message{Method: m.Method, Params: m.Params}
	t.mu.Lock()
	tab := t.bySession[m.Session]
	t.mu.Unlock()
	if tab != nil {
		event.Tab = tab.id
	} else {
		event.Tab, event.Session = t.link.TabOf(m.Session), m.Session
	}
	if event.Tab != 0 {
		t.link.Emit(event)
	}
}
