package apimap

import (
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
)

// The shares of their fields that two operations must have in common.
const (
	related   = 0.5 // if their paths say the same
	identical = 0.8 // if the fields are the only evidence
)

// successor returns the operation of now that does what old, one of before, did, and the evidence.
func successor(old Endpoint, before, now []Endpoint) (Endpoint, string, error) {
	if i := slices.IndexFunc(now, old.continuesAs); i >= 0 {
		return now[i], "", nil
	}
	// An operation that the map has already is another one, however alike.
	others := map[string]bool{}
	for _, e := range before {
		others[unnamed(e.String())] = e != old
	}
	candidates := where(now, func(e Endpoint) bool { return !others[unnamed(e.String())] && old.compatible(e) })
	why := "the path names the same thing, under another prefix or origin"
	fits := func(old, e Endpoint) bool { return meaning(old.Path) == meaning(e.Path) }
	if !slices.ContainsFunc(candidates, func(e Endpoint) bool { return fits(old, e) }) {
		why, fits = "its answer has the same fields, and no other new call's has", sameFields
		if old.Writes() {
			// Bodies cannot tell archive from delete, so only the reads can show a new name.
			why = "the reads of the same resource have moved there too"
			renames := renamedReads(before, now)
			fits = func(old, e Endpoint) bool {
				return slices.ContainsFunc(renames, func(r [2]string) bool {
					rest, ok := strings.CutPrefix(meaning(old.Path), r[0])
					return ok && meaning(e.Path) == r[1]+rest
				})
			}
		}
	}
	candidates = where(candidates, func(e Endpoint) bool { return fits(old, e) })
	if len(candidates) == 0 {
		return Endpoint{}, "", fault.NoMatch.Errorf("since it loaded, the page has made no call that is clearly %s: load it again, do there what the operation does, and heal again; or scout anew", old)
	}
	if len(candidates) > 1 {
		return Endpoint{}, "", fault.Ambiguous.Errorf("%s could now be any of %.1000s, so nothing was changed: scout anew, and choose", old, fmt.Sprint(candidates))
	}
	found := candidates[0]
	competing := where(before, func(e Endpoint) bool {
		return e != old && e.compatible(found) && (fits(e, found) || meaning(e.Path) == meaning(found.Path)) && !slices.ContainsFunc(now, e.continuesAs)
	})
	if len(competing) > 0 {
		return Endpoint{}, "", fault.Ambiguous.Errorf("%s could stand for %s as well as for %s, so nothing was changed: scout anew, and choose", found, competing[0], old)
	}
	return found, fmt.Sprintf("the page now calls %s and not %s; %s", found, old, why), nil
}

// renamedReads returns the old and new meanings of the resources whose reads have a clear successor.
func renamedReads(before, now []Endpoint) (renames [][2]string) {
	for _, old := range where(before, func(e Endpoint) bool { return !e.Writes() }) {
		if found, _, err := successor(old, before, now); err == nil {
			renames = append(renames, [2]string{strings.TrimSuffix(meaning(old.Path), hole+"/"), strings.TrimSuffix(meaning(found.Path), hole+"/")})
		}
	}
	return renames
}

func (e Endpoint) samePath(other Endpoint) bool { return unnamed(e.Path) == unnamed(other.Path) }

// continuesAs reports that other is e, still in its place. Many sites answer a path that has gone with their front page.
func (e Endpoint) continuesAs(other Endpoint) bool {
	was, _ := e.answers()
	is, _ := other.answers()
	return e.Method == other.Method && e.Writes() == other.Writes() && e.Origin == other.Origin && e.samePath(other) && (is != "text/html" || was == is)
}

// compatible reports that nothing speaks against other being e's successor.
func (e Endpoint) compatible(other Endpoint) bool {
	if e.Method != other.Method || e.Writes() != other.Writes() || (e.GraphQL == nil) != (other.GraphQL == nil) ||
		len(placeholders(e.Path)) != len(placeholders(other.Path)) {
		return false
	}
	agree := func(of func(*Operation) (string, *Schema)) bool {
		was, old := of(e.Operation)
		is, now := of(other.Operation)
		before, after := fieldsOf(old, now)
		return (was == "text/html") == (is == "text/html") && (len(before) == 0 || len(after) == 0 || overlap(before, after) >= related)
	}
	return agree((*Operation).answers) && (e.Body == nil) == (other.Body == nil) &&
		(meaning(e.Path) == meaning(other.Path) || agree((*Operation).sends))
}

func sameFields(a, b Endpoint) bool {
	const fewest = 2 // {"ok":true} is everyone's answer
	_, old := a.answers()
	_, now := b.answers()
	before, after := fieldsOf(old, now)
	return len(before) >= fewest && overlap(before, after) >= identical
}

// fieldsOf returns the fields of two schemas, as far as both can show them.
func fieldsOf(a, b *Schema) (ofA, ofB map[string]bool) {
	return a.comparable(b).fields("", map[string]bool{}), b.comparable(a).fields("", map[string]bool{})
}

// meaning returns what a path names, without its prefix and its spelling: "order/{}/" for /api/v2/orders/{id}.
func meaning(path string) string {
	var text strings.Builder
	for segment := range strings.SplitSeq(unnamed(path), "/") {
		if strings.Contains(segment, hole) {
			text.WriteString(hole + "/")
		} else if !isPrefix(segment) {
			text.WriteString(singular(strings.Join(words(extension().ReplaceAllString(segment, "")), "")) + "/")
		}
	}
	return text.String()
}

func where(endpoints []Endpoint, keep func(Endpoint) bool) []Endpoint {
	return slices.DeleteFunc(slices.Clone(endpoints), func(e Endpoint) bool { return !keep(e) })
}
