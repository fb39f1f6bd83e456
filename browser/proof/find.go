package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

func partsOf(ctx context.Context, tab *browser.Tab, role string) (*snapshot.Parts, error) {
	return browser.Read(ctx, tab, func(ctx context.Context, page *snapshot.Page) (*snapshot.Parts, error) {
		return page.Parts(ctx, role)
	})
}

// role is as an outline spells it.
func (e Element) role() string {
	if role := strings.ToLower(e.Role); role != "image" {
		return role
	}
	return "img"
}

// sameName allows for letter case, spacing and the marks around a label, as in "Email: *".
func sameName(a, b string) bool {
	bare := func(name string) string {
		return strings.TrimFunc(strings.Join(strings.Fields(name), " "), func(r rune) bool {
			return strings.ContainsRune(" *:.…!?«»‹›←→", r) || unicode.In(r, unicode.So, unicode.Co)
		})
	}
	return bare(a) != "" && strings.EqualFold(bare(a), bare(b))
}

// matches returns the parts that fit e best, whatever its nth. What a dialog has shut off comes last.
func matches(parts []snapshot.Part, e Element) []snapshot.Part {
	for _, inert := range []bool{false, true} {
		for _, fits := range []func(snapshot.Part) bool{
			func(p snapshot.Part) bool { return e.Name == "" || p.Name == e.Name },
			func(p snapshot.Part) bool { return sameName(p.Name, e.Name) },
			func(p snapshot.Part) bool { return sameName(p.Text, e.Name) },
		} {
			if found := only(parts, func(p snapshot.Part) bool { return p.Role == e.role() && p.Inert == inert && fits(p) }); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func only[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// pick returns the one part that e means.
func pick(parts []snapshot.Part, e Element) (snapshot.Part, error) {
	found := matches(parts, e)
	switch {
	case e.Nth != nil && *e.Nth < len(found):
		return found[*e.Nth], nil
	case e.Nth != nil && len(found) > 0:
		return snapshot.Part{}, fault.NoMatch.Errorf("there is no %s: it has only %d matches", e, len(found))
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return snapshot.Part{}, fault.Ambiguous.Errorf("%s has %d matches; add nth, which counts from 0", e, len(found))
	}
	if editors := unnamedEditors(parts, e); e.Unnamed && len(editors) == 1 {
		return editors[0], nil
	}
	others := only(parts, func(p snapshot.Part) bool { return p.Role == e.role() })
	return snapshot.Part{}, fault.NoMatch.Errorf("there is no %s; the page has %s", e, listed(others))
}

func unnamedEditors(parts []snapshot.Part, e Element) []snapshot.Part {
	return only(parts, func(p snapshot.Part) bool {
		return p.Role == e.role() && p.Guessed && !p.Inert && (p.Kind == "code" || p.Kind == "rich")
	})
}

func listed(parts []snapshot.Part) string {
	const most = 8
	if len(parts) == 0 {
		return "none of that role"
	}
	var names []string
	for _, p := range parts[:min(len(parts), most)] {
		names = append(names, fmt.Sprintf("%s %q", p.Role, budget.Clip(p.Name, 200)))
	}
	if len(parts) > most {
		names = append(names, fmt.Sprintf("%d more", len(parts)-most))
	}
	return strings.Join(names, ", ")
}

// elementFor returns the target that picks part, under this name.
func elementFor(parts []snapshot.Part, part snapshot.Part, name string) Element {
	if placeholder.MatchString(name) {
		name = "" // the page's own braces would take an argument
	}
	e := Element{Role: part.Role, Name: name}
	if found := matches(parts, e); len(found) > 1 {
		e.Nth = new(max(slices.IndexFunc(found, func(p snapshot.Part) bool { return p.Ref == part.Ref }), 0))
	} else if editors := unnamedEditors(parts, e); name != "" && len(editors) == 1 {
		e.Unnamed = editors[0].Ref == part.Ref
	}
	return e
}

// look finds e as the page is now, on the spec's sites, by its whole name.
func (r *runner) look(ctx context.Context, e Element) (snapshot.Part, error) {
	part, _, err := r.lookAmong(ctx, e)
	return part, err
}

// lookAmong also returns the parts that it chose among.
func (r *runner) lookAmong(ctx context.Context, e Element) (part snapshot.Part, own []snapshot.Part, err error) {
	if e.Role == textRole || e.Role == fileRole {
		part, err = r.lookWithoutRole(ctx, e)
		return part, nil, err
	}
	parts, err := partsOf(ctx, r.tab, e.role())
	if err == nil {
		err = r.sites.check(parts.URL)
	}
	if err != nil {
		return part, nil, err
	}
	// Of another site's frames nothing is told, and they make no target ambiguous.
	own = r.sites.parts(parts)
	part, err = pick(own, e)
	if foreign, foreignErr := pick(parts.Items, e); fault.KindOf(err) == fault.NoMatch && foreignErr == nil {
		return part, nil, fmt.Errorf("%s is in a frame, and %w", e, r.sites.check(foreign.Origin))
	}
	return part, own, err
}

// looker returns look with other runners' ways of matching, for an element to act on or only to read. A part
// of a name counts only once the whole has had some time to appear, and never for a name that is to be whole.
func (r *runner) looker(e Element, deadline time.Time, acts, whole bool) func(context.Context) (snapshot.Part, error) {
	partFrom := time.Now().Add(min(r.Patience/5, time.Until(deadline)-time.Second))
	return func(ctx context.Context) (snapshot.Part, error) {
		part, own, err := r.lookAmong(ctx, e)
		if err == nil || own == nil || r.exact || !r.spec.isForeign() {
			return part, err
		}
		fits := false
		if found := matches(own, e); len(found) > 0 && e.Nth == nil {
			part, fits = firstOf(found, acts)
		} else if len(found) == 0 && !whole && !time.Now().Before(partFrom) {
			part, fits = byPartOfName(own, e, acts)
		}
		if !fits {
			return snapshot.Part{}, err
		}
		return part, nil
	}
}

// await gives e time to appear.
func (r *runner) await(ctx context.Context, e Element, deadline time.Time, acts bool) (part snapshot.Part, err error) {
	look := r.looker(e, deadline, acts, acts)
	err = until(ctx, deadline, func() (err error) {
		part, err = look(ctx)
		return err
	})
	return part, err
}

// anyOne is e for a question that any match answers.
func (e Element) anyOne() Element {
	if e.Nth == nil {
		e.Nth = new(0)
	}
	return e
}

func (r *runner) inspect(ctx context.Context, ref int) (*snapshot.Details, error) {
	return browser.Read(ctx, r.tab, func(ctx context.Context, page *snapshot.Page) (*snapshot.Details, error) {
		return page.Inspect(ctx, snapshot.Ref(ref))
	})
}
