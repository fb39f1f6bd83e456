// Package apimap turns the requests that a page has made into an OpenAPI 3.1
// document, and calls its operations again as the user.
//
// [Scout] makes a [Map] of a tab's traffic. A map holds names and types, and no
// values: no cookie, token or example. Parts of paths and keys of objects that look
// like data become parameters and additionalProperties.
//
// [Map.Replay] sends one operation with new arguments, by fetch inside the tab. The
// browser adds the cookies, and tokens are borrowed from the page for that one call.
// [Map.Heal] finds where an operation has moved.
//
// A map may come from anyone. It is never trusted to say where a request may go,
// or whether it writes.
package apimap

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
	"github.com/espai/espai/netcap"
)

// Errors to be matched with errors.Is.
var (
	// ErrBadRequest means a map that is not valid, or arguments that do not fit. Nothing was sent.
	ErrBadRequest error = fault.BadRequest
	// ErrUnconfirmed means that an operation writes, and the caller has not confirmed it. Nothing was sent.
	ErrUnconfirmed = fault.BadValue.Errorf(`it needs "confirm":true; nothing was sent`)
	// ErrElsewhere means that the tab is not on the map's site. Nothing was sent.
	ErrElsewhere = fault.BadValue.Errorf("nothing was sent")
	// ErrNoMatch means that there is no such operation, no traffic to map, or no token to borrow.
	ErrNoMatch error = fault.NoMatch
	// ErrAmbiguous means that several operations could stand for one that has moved.
	ErrAmbiguous error = fault.Ambiguous
	// ErrTooLarge means input past a stated limit.
	ErrTooLarge error = fault.TooLarge
)

// Tab is a page and the log of its requests. A *browser.Tab is one.
type Tab interface {
	cdp.Session
	Network(ctx context.Context) (*netcap.Log, error)
}

// Map is the API of one site. As JSON it is an OpenAPI 3.1 document.
type Map struct {
	OpenAPI string `json:"openapi"`
	Info    Info   `json:"info"`
	// Servers has one entry: the origin of the pages that use the API.
	Servers []Server `json:"servers"`
	// Paths holds the operations by path, and then by method in lower case.
	Paths      map[string]map[string]*Operation `json:"paths"`
	Components Components                       `json:"components,omitzero"`
}

// Info names a map.
type Info struct {
	Title   string `json:"title"`
	Version string `json:"version"`
}

// Server is an origin.
type Server struct {
	URL string `json:"url"`
}

// Components describes the headers that operations name under Security.
type Components struct {
	Headers map[string]Header `json:"securitySchemes,omitempty"`
}

// Header is one whose value is the page's to give.
type Header struct {
	Type string `json:"type"`
	In   string `json:"in"`
	Name string `json:"name"`
}

// Operation is one method on one path.
type Operation struct {
	ID string `json:"operationId"`
	// Servers has one entry if the operation is on another origin of the site, such as api.example.com.
	Servers    []Server           `json:"servers,omitempty"`
	Parameters []Parameter        `json:"parameters,omitempty"`
	Body       *Body              `json:"requestBody,omitempty"`
	Responses  map[string]*Answer `json:"responses"`
	// Security has at most one entry, whose keys are the headers that the page adds.
	Security []map[string][]string `json:"security,omitempty"`
}

// Parameter is a part of the path or of the query.
type Parameter struct {
	Name     string  `json:"name"`
	In       string  `json:"in"`
	Required bool    `json:"required,omitempty"`
	Schema   *Schema `json:"schema"`
}

// Body is what an operation sends, by media type.
type Body struct {
	Content map[string]Content `json:"content"`
}

// Answer is what an operation answers with one status, by media type.
type Answer struct {
	Description string             `json:"description"`
	Content     map[string]Content `json:"content,omitempty"`
}

// Content describes a body of one media type.
type Content struct {
	Schema *Schema `json:"schema,omitempty"`
}

// Site returns the origin of the pages that use the API.
func (m *Map) Site() string {
	if len(m.Servers) == 0 {
		return ""
	}
	return m.Servers[0].URL
}

// MarshalJSON writes the keys in order, so that equal maps are equal files.
func (m *Map) MarshalJSON() ([]byte, error) {
	type plain Map
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode((*plain)(m))
	return out.Bytes(), err
}

// Endpoint is an operation with its place in a map.
type Endpoint struct {
	*Operation
	Method string // in upper case
	Origin string
	Path   string // such as /orders/{orderId}
}

// String returns the method and the path.
func (e Endpoint) String() string { return e.Method + " " + e.Path }

// Writes reports whether a replay needs confirming: for any method but GET and HEAD,
// and for those too if a parameter can stand in for the method.
func (e Endpoint) Writes() bool {
	overrides := slices.ContainsFunc(e.Parameters, func(p Parameter) bool { return methodOverride.MatchString(p.Name) })
	return overrides || e.Method != http.MethodGet && e.Method != http.MethodHead
}

// Endpoints lists the operations, by path and then by method.
func (m *Map) Endpoints() []Endpoint {
	var all []Endpoint
	for _, path := range sortedKeys(m.Paths) {
		for _, method := range sortedKeys(m.Paths[path]) {
			e := Endpoint{m.Paths[path][method], strings.ToUpper(method), m.Site(), path}
			if e.Operation != nil && len(e.Servers) > 0 {
				e.Origin = e.Servers[0].URL
			}
			all = append(all, e)
		}
	}
	return all
}

// Find returns the operation that has this id, or this method and path, such as "GET /orders/{orderId}".
func (m *Map) Find(name string) (Endpoint, error) {
	known := []string{}
	for _, e := range m.Endpoints() {
		if e.ID == name || e.String() == name {
			return e, nil
		}
		known = append(known, e.ID, e.String())
	}
	return Endpoint{}, fault.NoMatch.Errorf("the map has no operation %.80q; the nearest is %q", name, nearest.Word(name[:min(len(name), 200)], known))
}

func newMap(site string, endpoints []Endpoint) *Map {
	m := &Map{OpenAPI: "3.1.0", Info: Info{site, "1"}, Servers: []Server{{site}}, Paths: map[string]map[string]*Operation{}}
	for _, e := range endpoints {
		if m.Paths[e.Path] == nil {
			m.Paths[e.Path] = map[string]*Operation{}
		}
		m.Paths[e.Path][strings.ToLower(e.Method)] = e.Operation
		for _, name := range e.headers() {
			if m.Components.Headers == nil {
				m.Components.Headers = map[string]Header{}
			}
			m.Components.Headers[name] = Header{"apiKey", "header", name}
		}
	}
	return m
}

func (o *Operation) headers() []string {
	if len(o.Security) == 0 {
		return nil
	}
	return sortedKeys(o.Security[0])
}

func (o *Operation) parameters(in string) (names []string) {
	for _, p := range o.Parameters {
		if p.In == in {
			names = append(names, p.Name)
		}
	}
	return names
}

// sends returns the operation's body, or "" if it has none.
func (o *Operation) sends() (mediaType string, schema *Schema) {
	if o.Body == nil {
		return "", nil
	}
	return preferred(o.Body.Content)
}

// answers returns the body of a success, or "" if none is known.
func (o *Operation) answers() (mediaType string, schema *Schema) {
	for _, status := range sortedKeys(o.Responses) {
		if content := o.Responses[status].Content; status[0] == '2' && len(content) > 0 {
			return preferred(content)
		}
	}
	return "", nil
}

func preferred(content map[string]Content) (string, *Schema) {
	types := sortedKeys(content)
	if len(types) == 0 {
		return "", nil
	}
	chosen := types[max(0, slices.IndexFunc(types, isJSON))]
	return chosen, content[chosen].Schema
}

func isJSON(mediaType string) bool { return strings.HasSuffix(mediaType, "json") }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
