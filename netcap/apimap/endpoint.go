package apimap

import (
	"fmt"
	"net/http"
	"net/url"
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
	Path   string // such as /orders/{orderId}, /index.php?route=/cart or /graphql#query.GetOrder
}

// String returns the method and the path.
func (e Endpoint) String() string { return e.Method + " " + e.Path }

// Writes reports whether a replay needs confirming: for all but GET, HEAD and a GraphQL query, and
// for those too if a parameter can stand in for the method, or the path ends in a verb such as delete.
func (e Endpoint) Writes() bool {
	overrides := slices.ContainsFunc(e.Parameters, func(p Parameter) bool { return methodOverride.MatchString(p.Name) })
	reads := e.Method == http.MethodGet || e.Method == http.MethodHead || e.GraphQL.reads()
	route, _ := url.ParseQuery(strings.TrimPrefix(e.route(), "?")) // a valid one has no escape
	return !reads || overrides || harmfulPath.MatchString(e.address()) || harmfulQuery(route)
}

// address is the path without a route, or the name of a GraphQL operation.
func (e Endpoint) address() string {
	path, _, _ := strings.Cut(e.Path, "#")
	path, _, _ = strings.Cut(path, "?")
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

// Find returns the operation that has this id, or this method and path, such as "GET /orders/{orderId}" or "GET /orders/8".
func (m *Map) Find(name string) (Endpoint, error) {
	e, _, err := m.find(name)
	return e, err
}

// find also returns the arguments in a concrete path. Of several operations that fit one, the most specific has it.
func (m *Map) find(name string) (best Endpoint, args map[string]any, err error) {
	known := []string{}
	for _, e := range m.Endpoints() {
		if e.ID == name || e.String() == name {
			return e, nil, nil
		}
		if given, fits := e.argumentsIn(name); fits && (args == nil || len(given) < len(args)) {
			best, args = e, given
		}
		known = append(known, e.ID, e.String())
	}
	if args != nil {
		return best, args, nil
	}
	hint := "scout lists them"
	if word := nearest.Word(name[:min(len(name), 200)], known); word != "" {
		hint = fmt.Sprintf("the nearest is %q", word)
	}
	return best, nil, fault.NoMatch.Errorf("the map has no operation %.80q; %s, and send makes any other request", name, hint)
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
