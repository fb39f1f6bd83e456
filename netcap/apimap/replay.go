package apimap

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

const (
	maxReply     = 16 << 20
	longestToken = 8 << 10 // kept past the budget, so that a cut leaves no part of one unmasked
)

// Call is one use of an operation.
type Call struct {
	// Operation is as [Map.Find] takes it.
	Operation string
	// Args holds the parameters of the path and the query by name, and the body as "body".
	Args map[string]any
	// Confirm allows an operation that writes.
	Confirm bool
	// Max is the most bytes of the answer to return: 0 means all of it, up to 16 MiB.
	Max int
}

// Reply is what the site answered.
type Reply struct {
	// OK means a 2xx status, with the kind of body that the map expects. Note says why it is false.
	OK     bool   `json:"ok"`
	Status int    `json:"status"`
	Type   string `json:"type,omitzero"` // a media type
	// Body is an answer that is JSON and fits, digit for digit. Text is any other.
	Body json.RawMessage `json:"body,omitzero"`
	Text string          `json:"text,omitzero"`
	// Shape is the structure of the answer, if [Request.Shape] asks for it or the value at [Request.Path] is too large.
	Shape string `json:"shape,omitzero"`
	Note  string `json:"note,omitzero"`
}

// Replay sends an operation once, by fetch in the tab, which must be on the map's site.
// Any answer is a Reply, whatever its status.
func (m *Map) Replay(ctx context.Context, tab Tab, call Call) (*Reply, error) {
	e, err := m.findValid(&call)
	if err != nil {
		return nil, err
	}
	r, err := e.request(call.Args)
	if err != nil {
		return nil, err
	}
	if r.confirmed = call.Confirm; (e.Writes() || r.harmful()) && !r.confirmed {
		return nil, fmt.Errorf("%s on %s writes, so %w", e, e.Origin, ErrUnconfirmed)
	}
	p, err := m.open(ctx, tab)
	if err != nil {
		return nil, err
	}
	return p.send(ctx, e, r, call.Max)
}

// findValid is Find for a map that may not have come through Load. It adds the arguments in a concrete name to the call's.
func (m *Map) findValid(call *Call) (Endpoint, error) {
	if err := m.Validate(); err != nil {
		return Endpoint{}, err
	}
	e, args, err := m.find(call.Operation)
	if len(args) > 0 {
		maps.Copy(args, call.Args)
		call.Args = args
	}
	return e, err
}

func (m *Map) open(ctx context.Context, tab Tab) (*page, error) {
	p, err := look(ctx, tab)
	if err == nil && p.Origin != m.Site() {
		err = fault.BadValue.Errorf("the map is for %s and the tab is on %s, so navigate first: %w", m.Site(), p.Origin, ErrElsewhere)
	}
	return p, err
}

func (p *page) send(ctx context.Context, e Endpoint, r *request, most int) (*Reply, error) {
	ctx, cancel := withDeadline(ctx, false)
	defer cancel()
	l, err := p.tokenSourceFor(ctx, e.Origin)
	if err == nil {
		err = l.complete(ctx, e, r)
	}
	if err != nil {
		return nil, err
	}
	if e.GraphQL != nil && !r.confirmed && !l.speaksGraphQL(ctx, r.path) {
		return nil, fmt.Errorf("this page has not been seen to use GraphQL at %s, so the POST could be a write. Use the page first, or else %w", r.path, ErrUnconfirmed)
	}
	call := fetchCall{URL: e.Origin + r.address(), Headers: r.headers, writes: e.Writes()}
	if mediaType, _ := e.answers(); mediaType != "" {
		r.headers["accept"] = mediaType + ", */*;q=0.1"
	}
	if mediaType, _ := e.sends(); mediaType != "" {
		call.Body = new("")
		*call.Body, r.headers["content-type"] = r.encode(mediaType)
	}
	return p.exchange(ctx, e, l, call, most)
}

// judge says whether an answer is a success.
func (e Endpoint) judge(o outcome) *Reply {
	r := &Reply{Status: o.Status}
	r.Type, _, _ = mime.ParseMediaType(o.Type)
	expected, _ := e.answers()
	switch {
	case o.Status == 0 || o.Redirect != "" && e.Writes():
		r.Note = fmt.Sprintf("the site redirected it to %.100q, as it would after a success or for a login: look at the page", cmp.Or(o.Redirect, "another address"))
	case o.Status == http.StatusNotFound || o.Status == http.StatusMethodNotAllowed || o.Status == http.StatusGone:
		if r.Note = "there is no such thing"; e.ID != "" {
			r.Note += ", or the operation has moved: heal looks for it"
		}
	case o.Status == http.StatusUnauthorized || o.Status == http.StatusForbidden:
		r.Note = "the site refused: the user is logged out or may not do this, or it needs a token that the page has not sent since it loaded. Do the like once in the page, and try again"
	case o.Status/100 != 2:
		r.Note = "the site answered with an error"
	case r.Type == "text/html" && expected != r.Type && o.Size > 0 && (expected != "" || e.Writes()):
		if r.Note = "a web page came in place of the API's answer: log in or, if the operation has moved, heal"; e.ID == "" {
			r.Note = "a web page came as the answer, so it may or may not have taken effect: look before you send it again"
		}
	case e.answersGraphQL() && len(graphAnswerOf(o.Text).Errors) > 0:
		r.Note = "GraphQL reports errors, in the answer; a part of the operation may have taken effect"
	case e.GraphQL != nil && !graphAnswerOf(o.Text).hasData():
		r.Note = "the answer has no GraphQL data that could be read"
	default:
		if r.OK = true; o.Redirect != "" {
			r.Note = fmt.Sprintf("the site redirected it to %.100q", o.Redirect)
		}
	}
	return r
}

func (e Endpoint) reply(o outcome, most int) *Reply {
	r := e.judge(o)
	switch {
	case o.Size > maxReply:
		r.Text = budget.Clip(o.Text, max(most, len("…")))
		r.Note = strings.TrimPrefix(r.Note+"; this is the start of an answer that is over 16 MiB, and was not read to its end", "; ")
	case o.Size > most:
		r.Text = budget.Clip(o.Text, max(most, len("…")))
		r.Note = strings.TrimPrefix(fmt.Sprintf("%s; this is the start of %d bytes: the tab's request log has the rest, with no need to send it again", r.Note, o.Size), "; ")
	case isJSON(r.Type) && json.Valid([]byte(o.Text)):
		r.Body = json.RawMessage(o.Text)
	default:
		r.Text = o.Text
	}
	return r
}
