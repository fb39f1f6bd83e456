package proof

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

const fingerprintStrategy = "espai-controls-v1"

// Fingerprint returns the hash of the structure of a tab's page: the roles and names
// of its fields and buttons. Text, links, values, numbers and the rows of lists do not count.
func Fingerprint(ctx context.Context, tab *browser.Tab) (string, error) {
	p, err := survey(ctx, tab)
	if err != nil {
		return "", err
	}
	return p.fingerprint(), nil
}

// page is what a tab shows of one site.
type page struct {
	url   string
	parts []snapshot.Part
	hash  string
}

func survey(ctx context.Context, tab *browser.Tab) (*page, error) {
	parts, err := partsOf(ctx, tab, "")
	if err != nil {
		return nil, err
	}
	return pageOf(parts)
}

func pageOf(parts *snapshot.Parts) (*page, error) {
	own, err := sitesOf(parts.URL, nil)
	if err != nil {
		return nil, fault.BadValue.Errorf("the tab is on no web site, and a spec needs one; navigate to an http or https page")
	}
	// A brace would take an argument.
	return &page{url: strings.ReplaceAll(withoutAccess(parts.URL), "{", "%7B"), parts: own.parts(parts)}, nil
}

func (p *page) fingerprint() string {
	if p.hash != "" {
		return p.hash
	}
	var lines []string
	for _, part := range p.parts {
		if part.Control && (part.Form != 0 || part.Role != "link" && !part.InRow) {
			words := only(wordsOf(part.Name), func(word string) bool { return !strings.ContainsFunc(word, unicode.IsDigit) })
			lines = append(lines, fmt.Sprintln(part.Role, part.Type, words))
		}
	}
	slices.Sort(lines)
	// Pages with no controls would all be one, and so would the sign-in pages of all sites.
	p.hash = hashOf(authority.FindString(p.url) + "\n" + strings.Join(slices.Compact(lines), ""))
	return p.hash
}

func hashOf(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

func (p *page) newSpec(name, description, writer string) *Spec {
	return &Spec{
		Version: Version, Name: name, Description: budget.Clip(description, 300),
		Target:      Site{URL: p.url, Fingerprint: p.fingerprint(), FingerprintStrategy: fingerprintStrategy},
		InputSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}},
		Provenance:  &Provenance{SynthesizedAt: time.Now().UTC().Format(time.RFC3339), Synthesizer: Synthesizer{Name: writer}},
	}
}

func (p *page) element(part snapshot.Part) Element { return elementFor(p.parts, part, part.Name) }
