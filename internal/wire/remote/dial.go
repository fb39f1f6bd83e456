package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
	"github.com/espai/espai/internal/wire/socket"
)

const (
	// hostGrace is how much longer than the program the host waits for a reply, so
	// that the program's own deadline is the one that it sees.
	hostGrace = time.Second
	// leaveTimeout is how long Close waits for the host to take its tabs back.
	leaveTimeout = 5 * time.Second
)

// Transport is a running host's transport.
type Transport struct {
	link    *link.Link
	about   transport.About
	greet   sync.Once
	greeted chan struct{}
}

var _ transport.Transport = (*Transport)(nil)

// Dial connects to the host at an http:// address. ctx bounds only the start.
func Dial(ctx context.Context, host, token string) (*Transport, error) {
	address, err := url.Parse(host + Path)
	if err != nil {
		return nil, err
	}
	conn, err := socket.Dial(ctx, address, http.Header{"X-Espai": {"1"}, "Authorization": {"Bearer " + token}}, MaxMessage)
	if err != nil {
		return nil, explain(err)
	}
	t := &Transport{link: link.New(conn), greeted: make(chan struct{})}
	t.link.Start(t.receive)
	select {
	case <-t.greeted:
		return t, nil
	case <-t.link.Done():
	case <-ctx.Done():
	}
	return nil, fmt.Errorf("the host at %s did not greet: %w", address.Host, errors.Join(context.Cause(ctx), t.link.Err(), t.link.Close()))
}

func explain(err error) error {
	refusal, ok := errors.AsType[*socket.Refusal](err)
	if !ok {
		return err
	}
	if f, _ := decode[failure](refusal.Body); f.Message != "" {
		return f.err()
	}
	return fault.Unsupported.Errorf("%w: it lends no tabs, or is of another version than this program; upgrade the older", err)
}

// About implements transport.Transport.
func (t *Transport) About() transport.About { return t.about }

// Tabs implements transport.Transport.
func (t *Transport) Tabs(ctx context.Context) ([]transport.Tab, error) {
	return ask[[]transport.Tab](ctx, t, request{Call: "tabs"})
}

// Open implements transport.Transport.
func (t *Transport) Open(ctx context.Context, active bool) (transport.TabID, error) {
	return ask[transport.TabID](ctx, t, request{Call: "open", Active: active, Agent: transport.AgentOf(ctx)})
}

// Ask implements transport.Asker.
func (t *Transport) Ask(ctx context.Context, tab transport.TabID, question transport.Question) (transport.Answer, error) {
	return ask[transport.Answer](ctx, t, request{Call: "ask", Tab: tab, Question: question})
}

// Attach implements transport.Transport.
func (t *Transport) Attach(ctx context.Context, tab transport.TabID) error {
	t.link.EndSession(link.Session{Tab: tab})
	_, err := t.call(ctx, link.Session{}, request{Call: "attach", Tab: tab})()
	return err
}

// Do implements transport.Transport.
func (t *Transport) Do(ctx context.Context, tab transport.TabID, op transport.Op) error {
	if op == transport.Detach {
		t.link.EndSession(link.Session{Tab: tab})
	}
	_, err := t.call(ctx, link.Session{}, request{Call: "do", Tab: tab, Op: op})()
	return err
}

// Send implements transport.Transport. It never blocks.
func (t *Transport) Send(ctx context.Context, c transport.Command) func() ([]byte, error) {
	if err := link.CheckParams(c.Method, c.Params); err != nil {
		return link.Failed(err)
	}
	r := request{Call: "send", Tab: c.Tab, Session: c.Session, Method: c.Method}
	if len(c.Params) > 0 {
		r.Params = c.Params
	}
	return t.call(ctx, link.Session{Tab: c.Tab, ID: c.Session}, r)
}

// Listen implements transport.Transport.
func (t *Transport) Listen(handle func(transport.Event)) { t.link.Listen(handle) }

// Close implements transport.Transport. By the time it returns, the host has its tabs back.
func (t *Transport) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	_, _ = t.call(ctx, link.Session{}, request{Call: "close"})() // the host answers by hanging up
	return t.link.Close()
}

func ask[T any](ctx context.Context, t *Transport, r request) (result T, err error) {
	data, err := t.call(ctx, link.Session{}, r)()
	if err != nil {
		return result, err
	}
	return decode[T](data)
}

func (t *Transport) call(ctx context.Context, session link.Session, r request) link.Wait {
	if deadline, ok := ctx.Deadline(); ok {
		r.TimeoutMS = (time.Until(deadline) + hostGrace).Milliseconds()
	}
	return t.link.Call(ctx, session, func(id int64) ([]byte, error) {
		r.ID = id
		return protocol.Marshal(r)
	})
}

func (t *Transport) receive(data []byte) error {
	m, err := decode[message](data)
	switch {
	case err != nil:
		return fmt.Errorf("%d bytes are not a message from an espai host", len(data))
	case m.About != nil:
		t.greet.Do(func() {
			t.about = *m.About
			close(t.greeted)
		})
	case m.Refusal != nil:
		t.link.Reply(m.ID, nil, m.Refusal)
	case m.Failure != nil:
		t.link.Reply(m.ID, nil, m.Failure.err())
	case m.ID != 0:
		t.link.Reply(m.ID, m.Data, nil)
	default:
		event, err := m.event()
		if err == nil && event != nil {
			t.link.Emit(event)
		}
		return err
	}
	return nil
}
