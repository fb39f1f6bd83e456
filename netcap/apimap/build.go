package apimap

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/fault"
)

const (
	bodyArg       = "body"
	typeForm      = "application/x-www-form-urlencoded"
	typeMultipart = "multipart/form-data"
)

var pagingField = lazy(`(?i)^(page|limit|offset|skip|count|size|per_?page|page_?size)$`)

// Exchange is a request and its answer, from any source.
type Exchange struct {
	Method       string
	URL          string
	Headers      map[string]string // the request's, with names in lower case
	Body         string            // the request's
	Status       int
	ResponseType string // a media type
	Response     string // empty if it is not known
}

// Build maps the exchanges, oldest first, that a page on site had with that site.
// An operation is left out unless it succeeded at least once.
func Build(site string, exchanges []Exchange) (*Map, error) {
	b := builder{site: originOf(site), known: identities{}}
	for _, exchange := range exchanges {
		b.add(exchange)
	}
	return b.build()
}

func (b *builder) build() (*Map, error) {
	usage := usageOf(b.samples)
	for _, s := range b.samples {
		s.template = s.templateOf(b.known, usage)
	}
	joinSiblings(b.samples)
	groups := map[string][]*sample{}
	for _, s := range b.samples {
		key := strings.Join(s.template, "/") + " " + s.method
		if s.graphQL != nil {
			key += " " + s.graphQL.label()
		}
		groups[key] = append(groups[key], s)
	}
	var endpoints []Endpoint
	ids := map[string]bool{}
	for _, key := range sortedKeys(groups) {
		if e, ok := b.endpoint(groups[key]); ok {
			e.ID = unique(e.ID, "_", func(id string) bool { return ids[id] })
			endpoints, ids[e.ID] = append(endpoints, e), true
		}
	}
	m := newMap(b.site, endpoints)
	if len(endpoints) == 0 {
		return nil, fault.NoMatch.Errorf("the page has made no successful call to its own site by fetch or XMLHttpRequest that espai saw: load it again or use it, and then scout")
	}
	if data, _ := m.MarshalJSON(); len(endpoints) > maxOperations || len(data) > MaxBytes {
		return nil, fault.TooLarge.Errorf("a map holds at most %d operations in %d MiB: scout with a filter", maxOperations, MaxBytes>>20)
	}
	return m, m.Validate()
}

// endpoint merges the samples of one method and path. Failures add only their answers.
func (b *builder) endpoint(samples []*sample) (Endpoint, bool) {
	good := slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool { return !s.succeeded() })
	if len(good) == 0 {
		return Endpoint{}, false
	}
	// OpenAPI has one operation for a method and a path, so the latest origin has it, and the latest document.
	latest := good[len(good)-1]
	elsewhere := func(s *sample) bool {
		return s.origin != latest.origin || s.graphQL != nil && s.graphQL.Query != latest.graphQL.Query
	}
	good, samples = slices.DeleteFunc(good, elsewhere), slices.DeleteFunc(samples, elsewhere)

	e := Endpoint{Operation: &Operation{ID: idOf(latest.method, latest.template), Responses: map[string]*Answer{}}, Method: latest.method, Origin: latest.origin}
	e.Path, e.Parameters = pathOf(good)
	if e.GraphQL = latest.graphQL; e.GraphQL != nil {
		e.ID, e.Path = strings.Join(words(e.GraphQL.label()), "_"), e.Path+"#"+e.GraphQL.label()
	}
	if e.Origin != b.site {
		e.Servers = []Server{{e.Origin}}
	}
	for _, name := range latest.headers {
		if e.Security == nil {
			e.Security = []map[string][]string{{}}
		}
		e.Security[0][name] = []string{}
	}
	var sent []payload
	for _, s := range good {
		sent = append(sent, s.sent)
	}
	if content := b.content(sent, ""); len(content) > 0 {
		for _, c := range content {
			c.Schema.loosen(len(good) > 1 && e.Method != http.MethodPatch)
		}
		e.Body = &Body{content}
	}
	e.Parameters = append(e.Parameters, b.query(e, good)...)
	answers := map[int][]payload{}
	for _, s := range samples {
		answers[s.status] = append(answers[s.status], s.answer)
	}
	for status, payloads := range answers {
		e.Responses[strconv.Itoa(status)] = &Answer{cmp.Or(http.StatusText(status), "Unknown"), b.content(payloads, latest.template[len(latest.template)-1])}
	}
	return e, len(e.Path) <= 1000
}

// content merges payloads. resource is the last part of their path: an object
// of one type throughout under /balances is a table, as it would be under that key.
func (b *builder) content(payloads []payload, resource string) map[string]Content {
	shapes := map[string]*shape{}
	for _, p := range payloads {
		merged := shapes[p.mediaType]
		if p.shape != nil {
			ensure(&merged).merge(p.shape)
		}
		shapes[p.mediaType] = merged
	}
	delete(shapes, "")
	content := map[string]Content{}
	for mediaType, s := range shapes {
		name := ""
		if s != nil && len(s.members) > 1 {
			name = resource
		}
		content[mediaType] = Content{s.schema(name, b.known)}
	}
	return content
}

func (b *builder) query(e Endpoint, samples []*sample) (parameters []Parameter) {
	repeated, textual := map[string]bool{}, map[string]bool{}
	for _, s := range samples {
		for name, values := range s.query {
			if len(s.query) == 1 && values[0] == "" && !common(name) {
				continue // the whole query is a value, as in /search?ada
			}
			repeated[name] = repeated[name] || len(values) > 1 || strings.HasSuffix(name, "[]")
			textual[name] = textual[name] || !digits.MatchString(values[0])
		}
	}
	for _, name := range sortedKeys(repeated) {
		if dataKey(name) || b.known.has(name) || strings.Contains(strings.Replace(e.route(), "?", "&", 1), "&"+name+"=") || name == bodyArg && e.Body != nil || slices.Contains(e.parameters("path"), name) {
			continue
		}
		if e.GraphQL != nil && !sessionField.MatchString(name) {
			continue // a server may read it in place of the body's
		}
		// That a search was once for 2024 does not make its parameter a number.
		schema := &Schema{Type: Types{"string"}}
		if !textual[name] && pagingField.MatchString(name) {
			schema.Type = Types{"integer"}
		}
		if repeated[name] {
			schema = &Schema{Type: Types{"array"}, Items: schema}
		}
		parameters = append(parameters, Parameter{Name: name, In: "query", Schema: schema})
	}
	return parameters
}
