package search

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Result is a page that was found. Each of its fields is one line.
type Result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet,omitzero"`
}

// Answer is what a provider found.
type Answer struct {
	Provider Provider `json:"provider"`
	// Summary is Markdown that cites the results. Only [Native] writes one.
	Summary string   `json:"summary,omitzero"`
	Results []Result `json:"results"`
	// Notes say why other providers did not answer, or why the results end early.
	Notes []string `json:"notes,omitzero"`
}

// add keeps a result that leads to a web page and is new, since a provider's pages overlap.
func (a *Answer) add(title, address, snippet string) (added bool) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || len(a.Results) >= MaxResults {
		return false
	}
	if address = u.String(); slices.ContainsFunc(a.Results, func(r Result) bool { return r.URL == address }) {
		return false
	}
	a.Results = append(a.Results, Result{cmp.Or(oneLine(title), u.Host), address, oneLine(snippet)})
	return true
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// String writes the answer for a reader: who answered, who did not, and a numbered list.
func (a *Answer) String() string {
	var b strings.Builder
	switch len(a.Results) {
	case 0:
		fmt.Fprintf(&b, "no results from %s\n", a.Provider)
	case 1:
		fmt.Fprintf(&b, "1 result from %s\n", a.Provider)
	default:
		fmt.Fprintf(&b, "%d results from %s\n", len(a.Results), a.Provider)
	}
	for _, note := range a.Notes {
		fmt.Fprintf(&b, "(%s)\n", note)
	}
	if a.Summary != "" {
		fmt.Fprintf(&b, "\n> %s\n", strings.ReplaceAll(a.Summary, "\n", "\n> "))
	}
	for i, r := range a.Results {
		fmt.Fprintf(&b, "\n%d. %s\n   %s\n", i+1, r.Title, r.URL)
		if r.Snippet != "" {
			fmt.Fprintf(&b, "   %s\n", r.Snippet)
		}
	}
	return b.String()
}
