package apimap

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	hole        = "{}" // a parameter that has no name yet
	maxSegments = 20
)

var (
	extension = lazy(`\.(json|xml|csv|html|txt|pdf|php|aspx?)$`)
	digits    = lazy(`^(0|[1-9]\d*)$`)
)

// segmentsOf splits a URL's path, and decodes each part.
func segmentsOf(u *url.URL) []string {
	segments := strings.Split(strings.TrimPrefix(u.EscapedPath(), "/"), "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment) // EscapedPath is well formed
	}
	return segments
}

// usage is what all the traffic shows of the beginnings of paths.
type usage struct {
	numbered map[string]bool // collections whose members go by number
	read     map[string]bool // those that a GET has
}

func usageOf(samples []*sample) usage {
	u := usage{map[string]bool{}, map[string]bool{}}
	for _, s := range samples {
		for i, segment := range s.segments {
			if digits.MatchString(segment) {
				u.numbered[s.prefix(i)] = true
			}
			if s.method == http.MethodGet {
				u.read[s.prefix(i+1)] = true
			}
		}
	}
	return u
}

func (s *sample) prefix(segments int) string {
	return s.origin + "/" + strings.Join(s.segments[:segments], "/")
}

// namesAnAction reports a word after a collection that is none of its members: those go by number,
// or the word is only ever posted to. What follows people may always be someone's name.
func (u usage) namesAnAction(s *sample, i int) bool {
	if people.MatchString(singular(s.segments[i-1])) {
		return false
	}
	return u.numbered[s.prefix(i)] || s.method == http.MethodPost && i == len(s.segments)-1 && len(words(s.segments[i])) == 1 && !u.read[s.prefix(i+1)]
}

// templateOf puts a hole in each segment that is data.
func (s *sample) templateOf(known identities, u usage) []string {
	const shortestName = 3 // a shorter word, such as wp, matches some value by chance
	template := slices.Clone(s.segments)
	for i, segment := range s.segments {
		if segment == "" || i >= s.routeAt && isMark(segment) {
			continue
		}
		suffix := extension().FindString(segment)
		stem := strings.TrimSuffix(segment, suffix)
		follows := i > 0 && (isCollection(template[i-1]) || people.MatchString(template[i-1]))
		if dataSegment(stem) || known.has(stem) && (follows || len(stem) >= shortestName) ||
			follows && !common(stem) && !versionForm.MatchString(stem) && !u.namesAnAction(s, i) {
			template[i] = hole + suffix
		}
	}
	return template
}

// isPrefix reports a segment that says where an API is mounted, and nothing of what an operation does.
func isPrefix(segment string) bool {
	return versionForm.MatchString(segment) || slices.Contains([]string{"", "api", "_api", "rest", "ajax", "internal", "public", "web"}, segment)
}

// joinSiblings finds parameters by comparison: reads that differ in one unheard-of word
// and answer alike, such as /weather/oslo and /weather/lima. Writes follow their reads.
func joinSiblings(samples []*sample) {
	for i := 1; i < maxSegments; i++ {
		first, varies := map[string]*sample{}, map[string]bool{}
		candidates := slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool {
			return i >= s.routeAt || i+1 < s.routeAt && versionForm.MatchString(s.template[i+1]) || isPrefix(s.template[i-1]) || strings.HasPrefix(s.template[i-1], hole) ||
				isPrefix(s.template[i]) || strings.HasPrefix(s.template[i], hole) || common(s.template[i])
		})
		parent := func(s *sample) string { return s.origin + "/" + strings.Join(s.template[:i], "/") }
		for _, s := range candidates {
			if s.method != "GET" || !s.succeeded() || s.answer.shape == nil {
				continue
			}
			key := parent(s) + "/*/" + strings.Join(s.template[i+1:], "/")
			if other := first[key]; other == nil {
				first[key] = s
			} else if other.template[i] != s.template[i] && len(s.answer.shape.members) > 0 && s.answer.shape.alike(other.answer.shape) {
				varies[parent(s)] = true
			}
		}
		for _, s := range candidates {
			if varies[parent(s)] {
				s.template[i] = hole
			}
		}
	}
}

// pathOf names the holes in the samples' template after what they follow: /orders/{orderId}.
func pathOf(samples []*sample) (string, []Parameter) {
	template := samples[0].template
	named := slices.Clone(template)
	var parameters []Parameter
	for i, segment := range template {
		suffix, isHole := strings.CutPrefix(segment, hole)
		if !isHole {
			continue
		}
		base := "id"
		if i > 0 && !isPrefix(template[i-1]) && !strings.HasPrefix(template[i-1], hole) {
			if parts := words(template[i-1]); len(parts) > 0 {
				base = singular(parts[len(parts)-1]) + "Id"
			}
		}
		name := unique(base, "", func(name string) bool {
			return slices.ContainsFunc(parameters, func(p Parameter) bool { return p.Name == name })
		})
		kind := "integer"
		if slices.ContainsFunc(samples, func(s *sample) bool { return !digits.MatchString(strings.TrimSuffix(s.segments[i], suffix)) }) {
			kind = "string"
		}
		named[i] = "{" + name + "}" + suffix
		parameters = append(parameters, Parameter{name, "path", true, &Schema{Type: Types{kind}}})
	}
	return joinSegments(named), parameters
}

// idOf names an operation, such as get_orders_by_id.
func idOf(method string, template []string) string {
	parts := []string{strings.ToLower(method)}
	for i, segment := range template {
		switch {
		case isMark(segment):
		case !strings.HasPrefix(segment, hole) && !isPrefix(segment):
			parts = append(parts, words(segment)...)
		case strings.HasPrefix(segment, hole) && i == len(template)-1:
			parts = append(parts, "by_id")
		}
	}
	return fmt.Sprintf("%.100s", strings.Join(parts, "_"))
}

// unique numbers a name until it is free.
func unique(base, separator string, taken func(string) bool) string {
	name := base
	for n := 2; taken(name); n++ {
		name = fmt.Sprint(base, separator, n)
	}
	return name
}

// unnamed returns a path with holes for its parameters.
func unnamed(path string) string { return placeholder().ReplaceAllString(path, hole) }
