package remote

import (
	"context"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

// Serve lets the program at the other end of conn call t, until it leaves or t or
// ctx ends. It closes conn, and t only if the program asks.
func Serve(ctx context.Context, conn link.Conn, t transport.Transport) {
	s := server{link.NewClient(conn), t}
	t.Listen(func(event transport.Event) {
		if event == (transport.Ended{}) {
			s.client.HangUp()
		} else {
			s.post(eventMessage(event))
		}
	})
	// After Listen, so that a program knows of a pause by the time it has connected.
	s.post(message{About: new(t.About())})
	s.client.Serve(ctx, s.receive)
}

type server struct {
	client    *link.Client
	transport transport.Transport
}

func (s server) post(m message) {
	data, err := protocol.Marshal(m)
	if err == nil {
		s.client.Post(data)
	} else if m.ID != 0 {
		s.post(replyMessage(m.ID, nil, err))
	}
}

func (s server) receive(ctx context.Context, data []byte) error {
	r, err := decode[request](data)
	if err != nil {
		return err
	}
	cancel := func() {}
	if r.TimeoutMS > 0 {
		ctx, cancel = context.WithTimeout(ctx, time.Duration(r.TimeoutMS)*time.Millisecond)
	}
	reply := func(result []byte, err error) {
		defer cancel()
		s.post(replyMessage(r.ID, result, err))
	}
	if r.Call == "send" {
		err = s.client.Forward(ctx, s.transport, transport.Command{Tab: r.Tab, Session: r.Session, Method: r.Method, Params: r.Params}, reply)
	} else {
		err = s.client.Go(func() { reply(s.call(ctx, r)) })
	}
	if err != nil {
		reply(nil, err)
	}
	return nil
}

func (s server) call(ctx context.Context, r request) ([]byte, error) {
	switch r.Call {
	case "tabs":
		return encode(s.transport.Tabs(ctx))
	case "open":
		return encode(s.transport.Open(transport.WithAgent(ctx, r.Agent), r.Active))
	case "ask":
		return encode(transport.Ask(ctx, s.transport, r.Tab, r.Question))
	case "attach":
		return nil, s.transport.Attach(ctx, r.Tab)
	case "do":
		return nil, s.transport.Do(ctx, r.Tab, r.Op)
	case "close":
		return nil, s.transport.Close()
	}
	return nil, fault.Unsupported.Errorf("the host does not know this call: if it is older than the program, upgrade it")
}

func encode(result any, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(result)
}
