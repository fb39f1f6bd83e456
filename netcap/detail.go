package netcap

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/jsonpart"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/secret"
)

const (
	maxHeader      = 1 << 10 // bytes shown of a header's value under a budget, unless secrets are asked for
	messagesWindow = 4000    // characters of a transcript shown unasked under a budget
)

// DetailOptions say what [Log.Get] reads. Nil means the headers alone.
type DetailOptions struct {
	Body    *Window // this part of the bodies or, with Path, of the JSON text there
	Shape   bool    // the structure of a JSON response or, with Path, of the value there
	Path    string  // a JSON Pointer into the response, such as /items/0
	Secrets bool    // shows what is otherwise masked, and long headers whole
	// RequestOnly has Body read only what was sent. The response, which may be large, stays in the browser.
	RequestOnly bool
	// Max is a budget in bytes, and 0 means none. It cuts long headers and a socket's
	// messages, and a value at Path that is past it gives way to its shape.
	Max int
}

// Detail is one request. The answer to a Shape or Path comes without headers.
type Detail struct {
	Item
	RequestHeaders  map[string]string `json:"request_headers,omitempty"` // names are in lower case
	ResponseHeaders map[string]string `json:"response_headers,omitempty"`
	// Shape reads like {total:number,items:[200×{id:number,tag?:string|null}]}.
	// It stands in for a Value that is past [DetailOptions.Max].
	Shape string          `json:"shape,omitzero"`
	Value json.RawMessage `json:"value,omitempty"` // what is at Path, numbers digit for digit
}

// Get returns the request with this id.
func (l *Log) Get(ctx context.Context, id int, options *DetailOptions) (*Detail, error) {
	o := cmp.Or(options, &DetailOptions{})
	if err := o.Body.check(); err != nil {
		return nil, err
	}
	e, err := l.find(id)
	if err != nil {
		return nil, err
	}
	d := &Detail{Item: Item{Request: e.Request}}
	if o.Shape || o.Path != "" {
		if err := d.addAnswer(ctx, e, o, l.reader(o.Secrets)); err != nil {
			return nil, err
		}
		return d, nil
	}
	e = l.withWire(ctx, e)
	d.URL = e.url
	d.RequestHeaders = l.sentHeaders(e, o.Secrets)
	d.ResponseHeaders = headersOf(e.responseHeaders, e.wire.responses)
	if !o.Secrets {
		d.URL = secret.URL(e.url)
		for _, headers := range []map[string]string{d.RequestHeaders, d.ResponseHeaders} {
			if maskHeaders(headers); o.Max > 0 {
				cutHeaders(headers)
			}
		}
	}
	window := o.Body
	if window == nil && e.hasTranscript() {
		if window = (&Window{To: math.MaxInt32}); o.Max > 0 {
			window.To = messagesWindow
		}
	}
	if window != nil {
		r := l.reader(o.Secrets)
		add := r.addBodies
		if o.RequestOnly {
			add = r.addRequestBody
		}
		if err := add(ctx, &d.Item, e, *window); err != nil {
			return nil, err
		}
	}
	if o.Max > 0 && o.Body == nil && (d.BodyLength > 0 || window == nil && e.Size > 0) {
		d.note("body=FROM:TO reads the body")
	}
	return d, nil
}

// addAnswer answers a question about a JSON response.
func (d *Detail) addAnswer(ctx context.Context, e *entry, o *DetailOptions, r reader) error {
	most := budget.ForItems(o.Max) - protocol.Size(d)
	if o.Body != nil || o.Max == 0 && !o.Shape {
		most = -1
	} else if o.Shape || most < 0 {
		most = 0
	}
	var part jsonpart.Part
	var err error
	if unread := e.readText(ctx, func(text io.Reader) { part, err = jsonpart.Read(text, o.Path, most) }); unread != nil {
		return unread
	}
	if errors.Is(err, jsonpart.ErrNotJSON) {
		return fmt.Errorf("the body of request %d (%s) %w; read it with body=0:400 or raw=1", e.ID, cmp.Or(e.Mime, "no type"), err)
	} else if err != nil {
		return err
	}
	if !o.Secrets && part.Value != nil {
		part.Value = jsonpart.Masked(part.Value, o.Path)
	}
	if o.Body != nil {
		text, length := o.Body.of(r.mask(e.Mime, string(part.Value)))
		d.Body, d.BodyLength = &text, length
	}
	switch {
	case o.Shape:
		d.Shape = part.Shape
	case o.Body != nil:
	case part.Value != nil:
		d.Value = part.Value
	default:
		d.Shape = part.Shape
		d.note(fmt.Sprintf("the value has %d bytes, so this is its shape: give a longer path, or add body=FROM:TO for its text", part.Size))
	}
	return nil
}

// headersOf prefers the headers on the wire to those that the page saw.
func headersOf(seen jsonv2.Value, wire []jsonv2.Value) map[string]string {
	if len(wire) > 0 {
		seen = wire[len(wire)-1] // a request is sent again after a challenge to authenticate
	}
	var sent map[string]string
	if protocol.Unmarshal(seen, &sent) != nil {
		return nil
	}
	headers := make(map[string]string, len(sent))
	for name, value := range sent {
		headers[strings.ToLower(name)] = value
	}
	return headers
}

func maskHeaders(headers map[string]string) {
	for name, value := range headers {
		headers[name] = secret.Header(name, value)
	}
}

func cutHeaders(headers map[string]string) {
	for name, value := range headers {
		if len(value) > maxHeader {
			headers[name] = fmt.Sprintf("%s…(%d bytes in all: secrets=1 shows them)", budget.Head(value, maxHeader), len(value))
		}
	}
}
