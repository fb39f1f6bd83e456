package testbrowser

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
)

// subscriptionSize is how many events a subscriber may leave unread before its test fails.
const subscriptionSize = 1 << 14

//go:embed loaded.js
var loadedScript string

// Session is a bare cdp.Session on a tab, a frame or a worker, for testing a part without the engine.
type Session struct {
	Tab transport.TabID
	ID  string // empty for the tab's own session

	t           testing.TB
	browser     *Browser
	transport   transport.Transport
	subscribers map[string][]chan jsonv2.Value // by method, under browser.mu
}

var (
	_ cdp.Session        = (*Session)(nil)
	_ protocol.Pipeliner = (*Session)(nil)
)

type sessionKey struct {
	tab transport.TabID
	id  string
}

// NewSession opens a tab in front that closes with the test, attaches to it, and
// loads url unless that is empty. Only the Page domain is enabled.
// It takes over Transport.Listen, so a browser serves either sessions or an engine.
func (b *Browser) NewSession(t testing.TB, url string) *Session {
	t.Helper()
	Need(t)
	ctx, link := Context(t), b.Transport
	link.Listen(b.route)
	tab, err := link.Open(ctx, true)
	if err != nil {
		t.Fatalf("open a tab: %v", err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), Timeout)
		defer cancel()
		_ = link.Do(ctx, tab, transport.Remove) // the test may have closed it
	})
	s := b.session(t, sessionKey{tab: tab})
	if err := link.Attach(ctx, tab); err != nil {
		t.Fatalf("attach: %v", err)
	}
	if err := s.Call(ctx, "Page.enable", nil, nil); err != nil {
		t.Fatalf("enable Page: %v", err)
	}
	if url != "" {
		s.Navigate(url)
	}
	return s
}

// Child returns the session that Target.attachedToTarget announced with this id.
func (s *Session) Child(id string) *Session {
	return s.browser.session(s.t, sessionKey{s.Tab, id})
}

// Navigate loads url, waits for its load event, and then for two frames, before which input can be lost.
func (s *Session) Navigate(url string) {
	s.t.Helper()
	var reply struct {
		Failure string `json:"errorText"`
	}
	if err := s.Call(Context(s.t), "Page.navigate", protocol.Params{"url": url}, &reply); err != nil || reply.Failure != "" {
		s.t.Fatalf("navigate to %s: %v %s", url, err, reply.Failure)
	}
	// Commands wait for the new document once Page.navigate has answered.
	s.Eval(loadedScript, nil)
}

// Eval evaluates an expression in the page's world and decodes its awaited value
// into result, which may be nil. A throw fails the test.
func (s *Session) Eval(expression string, result any) {
	s.t.Helper()
	var reply evaluation
	err := s.Call(Context(s.t), "Runtime.evaluate", evaluate(expression), &reply)
	if err == nil {
		err = reply.decode(result)
	}
	if err != nil {
		s.t.Fatalf("evaluate %.200s: %v", expression, err)
	}
}

// Call implements cdp.Session.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	return s.Start(ctx, method, params)(result)
}

// Start implements protocol.Pipeliner.
func (s *Session) Start(ctx context.Context, method string, params any) func(result any) error {
	data, err := protocol.Marshal(params)
	if err != nil {
		return func(any) error { return err }
	}
	if string(data) == "null" {
		data = nil
	}
	wait := s.transport.Send(ctx, transport.Command{Tab: s.Tab, Session: s.ID, Method: method, Params: data})
	return func(result any) error {
		data, err := wait()
		if err != nil || result == nil {
			return err
		}
		return protocol.Unmarshal(data, result)
	}
}

// Subscribe implements cdp.Session. Cancelling closes the channel.
func (s *Session) Subscribe(method string) (<-chan jsonv2.Value, func()) {
	events := make(chan jsonv2.Value, subscriptionSize)
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	s.subscribers[method] = append(s.subscribers[method], events)
	return events, func() {
		s.browser.mu.Lock()
		defer s.browser.mu.Unlock()
		if i := slices.Index(s.subscribers[method], events); i >= 0 {
			s.subscribers[method] = slices.Delete(s.subscribers[method], i, i+1)
			close(events)
		}
	}
}

func (b *Browser) session(t testing.TB, key sessionKey) *Session {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.sessions[key]; s != nil {
		return s
	}
	if b.sessions == nil {
		b.sessions = map[sessionKey]*Session{}
	}
	s := &Session{Tab: key.tab, ID: key.id, t: t, browser: b, transport: b.Transport, subscribers: map[string][]chan jsonv2.Value{}}
	b.sessions[key] = s
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.sessions, key)
	})
	return s
}

func (b *Browser) route(event transport.Event) {
	message, ok := event.(transport.Message)
	if !ok {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.sessions[sessionKey{message.Tab, message.Session}]
	if s == nil {
		return
	}
	for _, events := range s.subscribers[message.Method] {
		select {
		case events <- message.Params:
		default:
			s.t.Errorf("a subscriber has left %d %s events unread", subscriptionSize, message.Method)
		}
	}
}

func evaluate(expression string) protocol.Params {
	return protocol.Params{"expression": expression, "awaitPromise": true, "returnByValue": true}
}

type evaluation struct {
	Result struct {
		Value       jsonv2.Value `json:"value"`
		Description string       `json:"description"`
	} `json:"result"`
	Exception *struct {
		Text string `json:"text"`
	} `json:"exceptionDetails"`
}

func (e *evaluation) decode(result any) error {
	switch {
	case e.Exception != nil:
		return errors.New(e.Exception.Text + " " + e.Result.Description + string(e.Result.Value))
	case result == nil:
		return nil
	case len(e.Result.Value) == 0:
		return errors.New("the value is undefined")
	}
	return protocol.Unmarshal(e.Result.Value, result)
}
