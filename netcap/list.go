package netcap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/secret"
)

const listedURL = 500 // bytes of a URL in a list that has a budget

// Query selects requests. Nil means all, without bodies.
type Query struct {
	Filter  string  // a part of the URL, in any letter case
	Since   int     // only requests with a higher id
	Limit   int     // at most this many; 0 means no limit
	Body    *Window // adds this part of each response's and request's body
	Secrets bool    // shows what is otherwise masked
	// Max is a budget in bytes, and 0 means none. It cuts long URLs and, without a Limit, keeps the first requests that fit.
	Max int
}

// Listing is the requests that a [Query] selects, oldest first.
type Listing struct {
	Items   []Item `json:"items"`
	More    int    `json:"more"`             // later matches that were left out
	Dropped int    `json:"dropped,omitzero"` // old requests that the log no longer has
	Note    string `json:"note,omitzero"`    // how to get what was left out
}

// Item is a request with windows on its bodies. The body of a WebSocket or an
// EventSource is its messages, a line each, after "> " if sent and "< " if received.
type Item struct {
	Request
	Body              *string `json:"body,omitzero"`        // nil if not asked for, binary or not held
	BodyLength        int     `json:"body_length,omitzero"` // in characters, if Body is only a part
	RequestBody       string  `json:"request_body,omitzero"`
	RequestBodyLength int     `json:"request_body_length,omitzero"`
	Note              string  `json:"note,omitzero"` // why a body is missing or incomplete
}

// List returns the requests that match q. A body that cannot be read gets a
// note, and does not fail the list.
func (l *Log) List(ctx context.Context, q *Query) (*Listing, error) {
	q = cmp.Or(q, &Query{})
	if q.Limit < 0 || q.Since < 0 {
		return nil, fault.BadRequest.Errorf("limit and since cannot be negative")
	}
	if err := q.Body.check(); err != nil {
		return nil, err
	}
	matches, dropped := l.matching(q)
	listing := &Listing{Items: []Item{}, Dropped: dropped}
	r := l.reader(q.Secrets)
	size := 0
	for _, e := range matches {
		if q.Limit > 0 && len(listing.Items) == q.Limit {
			break
		}
		item := Item{Request: e.Request}
		if item.URL = e.url; !q.Secrets {
			item.URL = secret.URL(e.url)
		}
		if q.Max > 0 {
			item.URL = cutURL(item.URL, listedURL)
		}
		if q.Body != nil {
			if err := r.addBodies(ctx, &item, e, *q.Body); err != nil {
				return nil, err
			}
		}
		if size += protocol.Size(item) + 1; q.Limit == 0 && size > budget.ForItems(q.Max) && len(listing.Items) > 0 {
			break
		}
		listing.Items = append(listing.Items, item)
	}
	if listing.More = len(matches) - len(listing.Items); listing.More > 0 {
		listing.Note = fmt.Sprintf("since=%d gets the next ones, and the last is %d; filter narrows the list",
			listing.Items[len(listing.Items)-1].ID, matches[len(matches)-1].ID)
	}
	return listing, nil
}

// matching returns copies of the entries that q selects.
func (l *Log) matching(q *Query) (matches []*entry, dropped int) {
	filter := strings.ToLower(q.Filter)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.entries {
		if e.ID > q.Since && !l.hides(e) && (strings.Contains(strings.ToLower(e.url), filter) || strings.Contains(strings.ToLower(e.URL), filter)) {
			matches = append(matches, new(*e))
		}
	}
	return matches, l.dropped
}

// A reader puts bodies into the items of one reply.
type reader struct {
	secrets bool
	known   func(string) string // see Options.Mask
	stuck   error               // the page has not answered once, so it is not waited for again
}

func (l *Log) reader(secrets bool) reader { return reader{secrets: secrets, known: l.limits.Mask} }

func (r *reader) addBodies(ctx context.Context, item *Item, e *entry, w Window) error {
	if binaryMime.MatchString(e.Mime) {
		item.note("the body is binary: raw=1 on this request gets its bytes")
	} else if text, ok := r.responseText(ctx, item, e); ok {
		part, length := w.of(text)
		item.Body, item.BodyLength = &part, length
	}
	return r.addRequestBody(ctx, item, e, w)
}

func (r *reader) addRequestBody(ctx context.Context, item *Item, e *entry, w Window) error {
	if r.stuck != nil {
		e.sessions = nil
	}
	sent, err := e.requestBody(ctx)
	switch text, ok := sent.text(); {
	case err != nil:
		item.note(cmp.Or(r.stuck, err).Error())
	case !ok:
		item.note(fmt.Sprintf("the request's body is binary, %d bytes", len(sent.bytes)))
	default:
		item.note(sent.note)
		item.RequestBody, item.RequestBodyLength = w.of(r.mask("", text))
	}
	return context.Cause(ctx)
}

func (r *reader) responseText(ctx context.Context, item *Item, e *entry) (string, bool) {
	if r.stuck != nil && !e.done && !e.hasTranscript() {
		item.note(r.stuck.Error())
		return "", false
	}
	b, err := e.responseBody(ctx)
	if err != nil {
		if errors.Is(err, fault.Timeout) {
			r.stuck = err
		}
		item.note(err.Error())
		return "", false
	}
	item.note(b.note)
	text, ok := b.text()
	if !ok {
		item.note("the body is binary: raw=1 on this request gets its bytes")
	}
	return r.mask(e.Type+" "+e.Mime, text), ok
}

// mask works on a whole body, since a window on it may part a secret from its name.
func (r *reader) mask(kind, text string) string {
	if r.secrets {
		return text
	}
	if text = secret.Content(kind, text); r.known != nil {
		text = r.known(text)
	}
	return text
}

func (i *Item) note(text string) {
	if i.Note != "" && text != "" {
		i.Note += "; "
	}
	i.Note += text
}
