package apimap

import (
	"net/http"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
)

// Endpoint is an operation with its place in a map.
type Endpoint struct {
	*Operation
	Method string // in upper case
	Origin string
	Path   string // such as /orders/{orderId}, or /graphql#query.GetOrder
}

// String returns the method and the path.
func (e Endpoint) String() string { return e.Method + " " + e.Path }

// Writes reports whether a replay needs confirming: for all but GET, HEAD and a GraphQL query, and
// for those too if a parameter can stand in for the method, or the path ends in a verb such as delete.
func (e Endpoint) Writes() bool {
	overrides := slices.ContainsFunc(e.Parameters, func(p Parameter) bool { return methodOverride.MatchString(p.Name) })
	reads := e.Method == http.MethodGet || e.Method == http.MethodHead || e.GraphQL.reads()
	return !reads || overrides || harmfulPath.MatchString(e.address())
}

// address is the path without the name of a GraphQL operation.
func (e Endpoint) address() string {
	path, _, _ := strings.Cut(e.Path, "#")
	return path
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
