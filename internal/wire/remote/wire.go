// Package remote carries a transport.Transport over a WebSocket, from a host to a
// Go program. Each message is one JSON object.
package remote

import (
	"errors"
	"reflect"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

const (
	// Path is where a host serves its transport. It changes when the messages do.
	Path = "/transport/1"
	// MaxMessage leaves room for an envelope round the longest reply.
	MaxMessage = link.MaxMessage + 1<<10
)

// request is a call of one of the transport's methods.
type request struct {
	ID        int64              `json:"id"`
	Call      string             `json:"call"` // tabs, open, attach, do, ask, send or close
	TimeoutMS int64              `json:"timeout_ms,omitzero"`
	Tab       transport.TabID    `json:"tab,omitzero"`
	Active    bool               `json:"active,omitzero"`
	Agent     string             `json:"agent,omitzero"`
	Question  transport.Question `json:"question,omitzero"`
	Op        transport.Op       `json:"op,omitzero"`
	Session   string             `json:"session,omitzero"`
	Method    string             `json:"method,omitzero"`
	Params    jsonv2.Value       `json:"params,omitzero"`
}

// message is the host's greeting if it has About, a reply if it has an ID, and else an event.
type message struct {
	About *transport.About `json:"about,omitzero"`

	ID      int64            `json:"id,omitzero"`
	Refusal *transport.Error `json:"refusal,omitzero"` // the browser's
	Failure *failure         `json:"failure,omitzero"` // espai's

	Event   string          `json:"event,omitzero"` // the name of its type
	Tab     transport.TabID `json:"tab,omitzero"`
	Session string          `json:"session,omitzero"`
	Method  string          `json:"method,omitzero"`

	// Data is a reply's result, a Message's parameters, or any other event whole.
	Data jsonv2.Value `json:"data,omitzero"`
}

// failure has the form of the HTTP API's errors.
type failure struct {
	Kind    fault.Kind `json:"error"`
	Message string     `json:"message"`
}

func (f *failure) err() error {
	if f.Kind == "" {
		return errors.New(f.Message)
	}
	return f.Kind.Errorf("%s", f.Message)
}

func replyMessage(id int64, result []byte, err error) message {
	if err == nil {
		return message{ID: id, Data: result}
	}
	kind := fault.KindOf(err)
	if refusal, ok := errors.AsType[*transport.Error](err); ok && kind == "" {
		return message{ID: id, Refusal: refusal}
	}
	return message{ID: id, Failure: &failure{kind, err.Error()}}
}

func eventMessage(event transport.Event) message {
	m := message{Event: reflect.TypeOf(event).Name()}
	if e, ok := event.(transport.Message); ok {
		m.Tab, m.Session, m.Method, m.Data = e.Tab, e.Session, e.Method, e.Params
	} else {
		m.Data, _ = protocol.Marshal(event) // numbers and strings
	}
	return m
}

// event returns nil for one that this version does not know.
func (m *message) event() (transport.Event, error) {
	switch m.Event {
	case "Message":
		return transport.Message{Tab: m.Tab, Session: m.Session, Method: m.Method, Params: m.Data}, nil
	case "Opened":
		return decode[transport.Opened](m.Data)
	case "Navigated":
		return decode[transport.Navigated](m.Data)
	case "Closed":
		return decode[transport.Closed](m.Data)
	case "Detached":
		return decode[transport.Detached](m.Data)
	case "Paused":
		return decode[transport.Paused](m.Data)
	case "Downloaded":
		return decode[transport.Downloaded](m.Data)
	}
	return nil, nil
}

func decode[T any](data []byte) (value T, err error) {
	err = protocol.Unmarshal(data, &value)
	return value, err
}
