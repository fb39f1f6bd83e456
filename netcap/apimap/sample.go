package apimap

import (
	"cmp"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A sample is an exchange without its bodies' values.
type sample struct {
	method, origin     string
	segments, template []string
	routeAt            int // where the segments of the route begin, or would
	query              url.Values
	headers            []string // that the page added
	status             int
	sent, answer       payload
	graphQL            *GraphQL
	refused            bool // by GraphQL, whose status is 200 all the same
}

type payload struct {
	mediaType string
	shape     *shape // nil if it has none that is known
}

// succeeded counts the redirect that follows a form, too.
func (s *sample) succeeded() bool {
	return s.status/100 == 2 && !s.refused || s.status == http.StatusNotModified ||
		s.method == http.MethodPost && (s.status == http.StatusFound || s.status == http.StatusSeeOther)
}

type builder struct {
	site    string
	known   identities
	samples []*sample
}

func (b *builder) add(x Exchange) {
	s := &sample{method: x.Method, origin: originOf(x.URL), status: x.Status}
	u, err := url.Parse(x.URL)
	if err != nil || s.origin == "" || !sameSite(s.origin, b.site) || !slices.Contains(methods, x.Method) || x.Status < 200 || x.Status > 599 {
		return
	}
	s.segments, s.query = segmentsOf(u), u.Query()
	if len(s.segments) > maxSegments || slices.Contains(s.segments[:len(s.segments)-1], "") {
		return
	}
	for name, values := range s.query {
		if identityField.MatchString(name) {
			b.known.add(values[0])
		}
	}
	for cookie := range strings.SplitSeq(x.Headers["cookie"], ";") {
		_, value, _ := strings.Cut(cookie, "=")
		b.known.add(value)
	}
	for _, name := range sortedKeys(x.Headers) {
		if addedByPage(name) {
			s.headers = append(s.headers, name)
			b.known.add(x.Headers[name][strings.LastIndexByte(x.Headers[name], ' ')+1:])
		}
	}
	if g, variables := graphQLOf(x.Body); g != nil && x.Method == http.MethodPost {
		s.graphQL, s.sent.mediaType = g, "application/json"
		s.refused = x.Response != "" && !graphAnswerOf(x.Response).hasData()
		ensure(&s.sent.shape).observe(map[string]any{variablesArg: variables}, false, b.known, 0)
	} else if x.Body != "" && x.Method != http.MethodGet && x.Method != http.MethodHead {
		s.sent = b.read(cmp.Or(x.Headers["content-type"], "text/plain"), x.Body)
	}
	if s.routeAt = len(s.segments); s.graphQL == nil {
		s.segments = append(s.segments, takeRoute(s.query)...)
	}
	if x.Status != http.StatusNoContent {
		s.answer = b.read(x.ResponseType, x.Response)
	}
	b.samples = append(b.samples, s)
}

func (b *builder) read(contentType, text string) (p payload) {
	p.mediaType, _, _ = mime.ParseMediaType(contentType)
	if !mediaTypeForm.MatchString(p.mediaType) {
		return payload{}
	}
	if value, ok := decode(contentType, text); ok {
		ensure(&p.shape).observe(value, false, b.known, 0)
	}
	return p
}

// decode reads a form, or JSON, which pages send under any type.
func decode(contentType, text string) (value any, ok bool) {
	mediaType, params, _ := mime.ParseMediaType(contentType)
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	decoder.UseNumber()
	if decoder.Decode(&value) == nil && (isJSON(mediaType) || typeOf(value) == "object" || typeOf(value) == "array") {
		return value, true
	}
	fields := url.Values{}
	switch mediaType {
	case typeForm:
		fields, _ = url.ParseQuery(text) // the fields that do parse are still of use
	case typeMultipart:
		parts := multipart.NewReader(strings.NewReader(text), params["boundary"])
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			content, _ := io.ReadAll(part) // the log leaves out the contents of files
			fields.Add(part.FormName(), string(content))
		}
	}
	object := map[string]any{}
	for name, values := range fields {
		if object[name] = values[0]; len(values) > 1 {
			object[name] = []any{values[0]}
		}
	}
	return object, len(object) > 0
}
