package proof

import (
	"slices"
	"strings"

	"github.com/espai/espai/snapshot"
)

// Other runners take the first of several matches, and a part of a name. This file
// follows them wherever that cannot act on the wrong thing.

// turning are words that make another command of the one that they follow.
var turning = []string{"all", "everything", "everyone", "not", "no", "without", "and", "as"}

// firstOf returns the first of several matches, if that is as good as any.
func firstOf(found []snapshot.Part, acts bool) (snapshot.Part, bool) {
	same := func(p snapshot.Part) bool {
		return p.Role == "link" && p.Leads == found[0].Leads && strings.HasPrefix(p.Leads, "http") && !strings.Contains(p.Leads, "#") && !p.InRow
	}
	return found[0], !acts || !slices.ContainsFunc(found, func(p snapshot.Part) bool { return !same(p) })
}

// byPartOfName returns the part whose name has e's within it. To be acted on it must be the only one, and the same control by its words.
func byPartOfName(parts []snapshot.Part, e Element, acts bool) (snapshot.Part, bool) {
	found := only(parts, func(p snapshot.Part) bool {
		return p.Role == e.role() && !p.Inert && strings.Contains(folded(p.Name), folded(e.Name))
	})
	nth := 0
	if e.Nth != nil {
		nth = *e.Nth
	}
	if nth >= len(found) {
		return snapshot.Part{}, false
	}
	part := found[nth]
	if !acts {
		return part, true
	}
	given, whole := wordsOf(e.Name), wordsOf(part.Name)
	if len(found) > 1 || len(given) == 0 || !strings.Contains("_"+strings.Join(whole, "_")+"_", "_"+strings.Join(given, "_")+"_") {
		return part, false
	}
	if part.Kind != "" {
		return part, !part.Secret || secretWords.MatchString(e.Name)
	}
	harmless := len(risksIn(part.Name)) == 0 && !publishes(part.Role, part.Name) && !slices.ContainsFunc(whole[len(given):], func(word string) bool { return slices.Contains(turning, word) })
	return part, harmless && (part.Role == "link" || slices.Equal(whole[:len(given)], given))
}

// isForeign reports a spec that espai did not write from a page, whose names may thus be parts of names.
func (s *Spec) isForeign() bool {
	return s.Provenance == nil || !strings.HasPrefix(s.Provenance.Synthesizer.Name, "espai")
}
