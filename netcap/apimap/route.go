package apimap

import (
	"net/url"
	"slices"
	"strings"
)

// Some sites have one script for everything, and say in the query what it is to do: /index.php?route=/table/sql.
// Such a route is a part of the operation's path.

var (
	routeField = lazy(`^(_?route|rest_route|r|controller|module|action|act|do|op|cmd|task|wc-ajax)$`)
	routeForm  = lazy(`^([?&][\w-]+=([\w./-]|\{\w+\})+)*$`)
)

// takeRoute moves the route out of a query. Each of its fields becomes a mark, such as "?route=", and its value's segments.
func takeRoute(query url.Values) (segments []string) {
	separator := "?"
	for _, name := range sortedKeys(query) {
		value := query.Get(name)
		isPath := strings.Contains(value, "/")
		if !routeField.MatchString(name) || len(query[name]) > 1 || !routeForm.MatchString("?r="+value) || climbs(value) ||
			!isPath && (name == "r" || dataSegment(value)) {
			continue
		}
		segments = append(append(segments, separator+name+"="), strings.Split(value, "/")...)
		separator = "&"
		query.Del(name)
	}
	return segments
}

// isMark reports the start of a route's field, among the segments of a template.
func isMark(segment string) bool {
	return len(segment) > 2 && strings.HasSuffix(segment, "=") && strings.ContainsAny(segment[:1], "?&")
}

// joinSegments is the path of a template.
func joinSegments(segments []string) string {
	var path strings.Builder
	for i, segment := range segments {
		if i == 0 || !isMark(segment) && !isMark(segments[i-1]) {
			path.WriteString("/")
		}
		path.WriteString(segment)
	}
	return path.String()
}

// route is the part of the path from its question mark on, or "".
func (e Endpoint) route() string {
	path, _, _ := strings.Cut(e.Path, "#")
	return strings.TrimPrefix(path, e.address())
}

// validRoute reports that the route has only fields that name one, and that no argument can replace them.
func (e Endpoint) validRoute() bool {
	fields, _ := url.ParseQuery(strings.TrimPrefix(e.route(), "?")) // the form allows no escape
	return routeForm.MatchString(e.route()) && (e.GraphQL == nil || e.route() == "") &&
		!slices.ContainsFunc(sortedKeys(fields), func(name string) bool {
			return !routeField.MatchString(name) || slices.Contains(e.parameters("query"), name)
		})
}

// harmfulQuery reports a query by which a GET may change things.
func harmfulQuery(query url.Values) bool {
	for name, values := range query {
		if methodOverride.MatchString(name) || routeField.MatchString(name) && slices.ContainsFunc(values, func(value string) bool {
			return harmfulPath.MatchString("/"+value) || value == "trash"
		}) {
			return true
		}
	}
	return false
}

// argumentsIn returns what a concrete name, such as "GET /orders/8?expand=lines", gives the operation, if it is one of its names.
func (e Endpoint) argumentsIn(name string) (args map[string]any, ok bool) {
	method, address, spaced := strings.Cut(name, " ")
	if !spaced {
		method, address = "GET", name
	}
	u, err := url.Parse(address)
	if err != nil || !strings.EqualFold(method, e.Method) || e.GraphQL != nil || !strings.HasPrefix(u.Path, "/") || u.Host != "" && originOf(address) != e.Origin {
		return nil, false
	}
	args, query := map[string]any{}, u.Query()
	ok = matchSegments(strings.Split(e.address()[1:], "/"), segmentsOf(u), args)
	route, _ := url.ParseQuery(strings.TrimPrefix(e.route(), "?"))
	for field := range route {
		ok = ok && matchSegments(strings.Split(route.Get(field), "/"), strings.Split(query.Get(field), "/"), args)
		query.Del(field)
	}
	for field, values := range query {
		if args[field] = values[0]; len(values) > 1 {
			args[field] = values
		}
	}
	return args, ok
}

// matchSegments adds to args what stands in the places of a template's parameters.
func matchSegments(template, segments []string, args map[string]any) bool {
	return slices.EqualFunc(template, segments, func(want, got string) bool {
		name, suffix, isParameter := strings.Cut(strings.TrimPrefix(want, "{"), "}")
		if want == got || !isParameter {
			return want == got
		}
		value, fits := strings.CutSuffix(got, suffix)
		args[name] = value
		return fits && value != ""
	})
}
