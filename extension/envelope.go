package extension

import (
	"github.com/mailru/easyjson"

	"github.com/espai/espai/browser/transport"
)

//go:generate go tool easyjson -no_std_marshalers envelope.go

// request is a message to the worker. Op names an entry of its operations.js.
//
//easyjson:json
type request struct {
	ID      int64               `json:"id"`
	Op      string              `json:"op"`
	Tab     transport.TabID     `json:"tab,omitempty"`
	Session string              `json:"session,omitempty"`
	Method  string              `json:"method,omitempty"`
	Params  easyjson.RawMessage `json:"params,omitempty"`
	Active  bool                `json:"active,omitempty"`
	Silent  bool                `json:"silent,omitempty"` // no reply is wanted
}

// envelope is a message from the worker: a reply if it has an ID, else an event.
// Result and Params point into the frame that it was decoded from.
//
//easyjson:json
type envelope struct {
	ID      int64               `json:"id"`
	Result  easyjson.RawMessage `json:"result"`
	Error   *transport.Error    `json:"error"`   // the browser's refusal
	Refusal string              `json:"refusal"` // the worker's: paused, too_large or unsupported

	Event     string              `json:"event"`
	Tab       transport.TabID     `json:"tab"`
	Session   string              `json:"session"`
	Method    string              `json:"method"`
	Params    easyjson.RawMessage `json:"params"`
	URL       string              `json:"url"`
	Opener    transport.TabID     `json:"opener"`
	Displaced transport.TabID     `json:"displaced"`
	Path      string              `json:"path"`
	Failure   string              `json:"failure"`
	Paused    bool                `json:"paused"`
	Version   string              `json:"version"`
	Stamp     string              `json:"stamp"`
	Browser   string              `json:"browser"`
	Origin    string              `json:"origin"`
}

// event returns nil for an event that this version does not know.
func (e *envelope) event() transport.Event {
	switch e.Event {
	case "message":
		if len(e.Params) == 0 {
			e.Params = []byte("{}")
		}
		return transport.Message{Tab: e.Tab, Session: e.Session, Method: e.Method, Params: e.Params}
	case "opened":
		return transport.Opened{Tab: e.Tab, URL: e.URL, Opener: e.Opener, Displaced: e.Displaced}
	case "navigated":
		return transport.Navigated{Tab: e.Tab, URL: e.URL}
	case "closed":
		return transport.Closed{Tab: e.Tab}
	case "detached":
		return transport.Detached{Tab: e.Tab}
	case "paused":
		return transport.Paused{Paused: e.Paused}
	case "downloaded":
		return transport.Downloaded{Tab: e.Tab, URL: e.URL, Path: e.Path, Error: e.Failure}
	}
	return nil
}
