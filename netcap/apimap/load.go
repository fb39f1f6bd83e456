package apimap

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/protocol"
)

const (
	// MaxBytes is the size of the largest map.
	MaxBytes      = 1 << 20
	maxOperations = 500
)

var (
	methods     = strings.Fields("GET HEAD POST PUT PATCH DELETE")
	placeholder = lazy(`\{(\w+)\}`)
	// With no %, ? or backslash, a path means the same to the browser as it does here.
	pathForm      = lazy(`^(/([\w.~:@$,=+()-]|\{\w+\})+)*/?$`)
	idForm        = lazy(`^[\w.-]{1,200}$`)
	statusForm    = lazy(`^[1-5]\d\d$`)
	mediaTypeForm = lazy(`^[a-z]{1,20}/[a-z0-9.+-]{1,80}$`)
)

// Load reads a map that [Scout] made, and validates it. What a map has no field for,
// such as examples and extensions, is dropped.
func Load(data []byte) (*Map, error) {
	if len(data) > MaxBytes {
		return nil, fault.TooLarge.Errorf("an API map is at most %d MiB: scout with a filter", MaxBytes>>20)
	}
	m := new(Map)
	if err := protocol.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), m); err != nil {
		return nil, fault.BadRequest.Errorf("the API map is not JSON of the form that scout writes: %.300s", err)
	}
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m, nil
}

// Validate reports the first thing that is wrong with a map, and where.
func (m *Map) Validate() error {
	if err := m.validate(); err != nil {
		return fault.BadRequest.Errorf("the API map is not valid: %w", err)
	}
	return nil
}

func (m *Map) validate() error {
	if m == nil || !strings.HasPrefix(m.OpenAPI, "3.1.") {
		return errors.New(`"openapi" must be 3.1.x`)
	}
	if len(m.Servers) != 1 || !isOrigin(m.Site()) {
		return errors.New(`"servers" must hold one origin, such as https://example.com`)
	}
	for path, operations := range m.Paths {
		for method := range operations {
			if method != strings.ToLower(method) {
				return fmt.Errorf("%.120q: the method %.20q must be in lower case", path, method)
			}
		}
	}
	endpoints := m.Endpoints()
	if len(endpoints) == 0 || len(endpoints) > maxOperations {
		return fmt.Errorf(`"paths" must hold from 1 to %d operations`, maxOperations)
	}
	ids := map[string]bool{}
	for _, e := range endpoints {
		if err := e.validate(m.Site()); err != nil {
			return fmt.Errorf("%.120q: %w", e, err)
		}
		if ids[e.ID] {
			return fmt.Errorf("two operations have the id %q", e.ID)
		}
		ids[e.ID] = true
	}
	return nil
}

func (e Endpoint) validate(site string) error {
	switch {
	case !slices.Contains(methods, e.Method):
		return fmt.Errorf("the method must be one of %v", methods)
	case e.address() == "" || len(e.Path) > 1000 || !pathForm.MatchString(e.address()) || climbs(e.address()):
		return errors.New("the path must begin with one slash, and hold no escape or dot segment")
	case e.Operation == nil || !idForm.MatchString(e.ID):
		return errors.New(`"operationId" must be letters, digits and underscores`)
	case !e.validRoute():
		return errors.New("the path must begin with one slash, and hold no query but a route, such as ?route=/cart, which is no parameter too")
	case len(e.Servers) > 1 || !isOrigin(e.Origin) || !sameSite(e.Origin, site):
		return fmt.Errorf(`"servers" must hold one origin of the same site as %s`, site)
	case len(e.Security) > 1 || slices.ContainsFunc(e.headers(), func(name string) bool { return !addedByPage(name) }):
		return errors.New(`"security" must be one set of headers that a page adds, in lower case`)
	}
	if err := cmp.Or(e.validateParameters(), e.validateGraphQL()); err != nil {
		return err
	}
	if e.Body != nil {
		if len(e.Body.Content) == 0 || e.Method == http.MethodGet || e.Method == http.MethodHead {
			return errors.New(`"requestBody" needs content, and a method that can send it`)
		}
		if err := validateContent(e.Body.Content); err != nil {
			return fmt.Errorf("requestBody: %w", err)
		}
	}
	for status, answer := range e.Responses {
		if !statusForm.MatchString(status) || answer == nil {
			return fmt.Errorf("responses: %.20q must be a status, and hold an object", status)
		}
		if err := validateContent(answer.Content); err != nil {
			return fmt.Errorf("response %s: %w", status, err)
		}
	}
	return nil
}

func (e Endpoint) validateParameters() error {
	taken := map[string]bool{bodyArg: e.Body != nil}
	for _, p := range e.Parameters {
		if p.In != "path" && p.In != "query" || !nameForm.MatchString(p.Name) || taken[p.Name] {
			return fmt.Errorf("parameter %.60q must be in the path or the query, with a plain name of its own", p.Name)
		}
		if err := p.Schema.validate(0); err != nil {
			return fmt.Errorf("parameter %q: %w", p.Name, err)
		}
		taken[p.Name] = true
	}
	if !slices.Equal(slices.Sorted(slices.Values(placeholders(e.Path))), slices.Sorted(slices.Values(e.parameters("path")))) {
		return errors.New("each {name} in the path must be a parameter in the path, once, and the other way round")
	}
	return nil
}

func (e Endpoint) validateGraphQL() error {
	if e.GraphQL == nil {
		if e.Path != e.address()+e.route() {
			return errors.New(`only the path of an operation with "x-graphql" has a #`)
		}
		return nil
	}
	if err := e.GraphQL.validate(); err != nil {
		return fmt.Errorf("x-graphql: %w", err)
	}
	mediaType, _ := e.sends()
	switch {
	case e.Path != e.address()+"#"+e.GraphQL.label():
		return fmt.Errorf("the path of this document must end in #%s", e.GraphQL.label())
	case e.Method != http.MethodPost || mediaType != "application/json" ||
		slices.ContainsFunc(e.parameters("query"), func(name string) bool { return !sessionField.MatchString(name) }):
		return errors.New("a GraphQL operation must POST JSON, with nothing but tokens in its query string")
	}
	return nil
}

func validateContent(content map[string]Content) error {
	for mediaType, c := range content {
		if !mediaTypeForm.MatchString(mediaType) {
			return fmt.Errorf("%.60q is not a media type", mediaType)
		}
		if err := c.Schema.validate(0); err != nil {
			return err
		}
	}
	return nil
}

func placeholders(path string) (names []string) {
	for _, match := range placeholder().FindAllStringSubmatch(path, -1) {
		names = append(names, match[1])
	}
	return names
}

// climbs reports a dot segment, by which a path could leave its place.
func climbs(path string) bool {
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	return slices.Contains(segments, ".") || slices.Contains(segments, "..")
}

func isOrigin(text string) bool { return text != "" && len(text) < 300 && originOf(text) == text }

// originOf returns "" for what is no web address.
func originOf(address string) string {
	parsed, _ := origin.Parse(address)
	return parsed
}

// sameSite reports whether two origins have one scheme and one registrable domain.
func sameSite(a, b string) bool {
	site := func(o string) string {
		scheme, _, _ := strings.Cut(o, ":")
		host := origin.Host(o)
		if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(strings.Trim(host, "[]")) == nil {
			host = domain
		}
		return scheme + "://" + host
	}
	return site(a) == site(b)
}
