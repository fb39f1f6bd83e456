// Package apimap turns the requests that a page has made into an OpenAPI 3.1
// document, and calls its operations again as the user.
//
// [Scout] makes a [Map] of a tab's traffic. A map holds names and types, and no
// values: no cookie, token or example. Parts of paths and keys of objects that look
// like data become parameters and additionalProperties.
//
// Each GraphQL document is an operation of its own.
//
// [Map.Replay] sends one operation with new arguments, by fetch inside the tab. The
// browser adds the cookies, and tokens are borrowed from the page for that one call.
// [Map.Heal] finds where an operation has moved. [Send] makes a request that no map describes, under the same rules.
//
// A map may come from anyone. It is never trusted to say where a request may go,
// or whether it writes: a GraphQL query goes unconfirmed only where the page sends its own.
//
// Match its errors with errors.Is and browser.ErrBadRequest, browser.ErrNoMatch, browser.ErrAmbiguous
// or browser.ErrTooLarge.
package apimap

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
)

// Errors to be matched with errors.Is.
var (
	// ErrUnconfirmed means that an operation writes, and the caller has not confirmed it. Nothing was sent.
	ErrUnconfirmed = fault.BadValue.Errorf(`it needs "confirm":true; nothing was sent`)
	// ErrElsewhere means that the tab is not on the map's site. Nothing was sent.
	ErrElsewhere = fault.BadValue.Errorf("nothing was sent")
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
	// GraphQL is set for one of the operations that share a path. Its name follows a # in the path.
	GraphQL *GraphQL `json:"x-graphql,omitempty"`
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
	return json.Marshal((*plain)(m))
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

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
