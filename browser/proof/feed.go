package proof

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/espai/espai/browser"
)

var relativeTime = regexp.MustCompile(`(?i)\b(ago|just now|yesterday|last (week|month|year))\b`)

// layout is what tells a page's own words from the entries of a feed. Its texts are folded.
type layout struct {
	notices []string // headings, alerts and status lines outside lists
	entries []string // the starts of lists' items and of articles
	links   []string
}

func layoutOf(ctx context.Context, tab *browser.Tab) (l layout) {
	for _, role := range []string{"", "listitem", "article"} {
		parts, err := partsOf(ctx, tab, role)
		if err != nil {
			break // fewer lines are then known for a feed's
		}
		for _, p := range parts.Items {
			switch text := folded(strings.TrimSuffix(p.Text, "…")); {
			case text == "":
			case role != "":
				l.entries = append(l.entries, text)
			case p.Role == "link":
				l.links = append(l.links, text)
			case !p.Control && (!p.InRow || p.Role != "heading"):
				l.notices = append(l.notices, text)
			}
		}
	}
	return l
}

// isPassing reports a line that reads like an entry of a feed: it is dated, in a list, or a sentence around a link.
func (l layout) isPassing(line string) bool {
	line = folded(line)
	overlaps := func(text string) bool { return strings.Contains(text, line) || strings.HasPrefix(line, text) }
	if slices.ContainsFunc(l.notices, overlaps) {
		return false
	}
	return relativeTime.MatchString(line) || slices.ContainsFunc(l.entries, overlaps) ||
		slices.ContainsFunc(l.links, func(link string) bool { return strings.HasPrefix(line, link+" ") })
}

// own returns the part of a line, with its placeholders in, that tells of this job. Of a feed's
// entry that is only an argument. What it says of the user who has signed in is not the job's at all.
func (d *draft) own(line string) string {
	text := d.withArguments(line, true)
	actor := slices.ContainsFunc(d.identities, func(placeholder string) bool { return strings.HasPrefix(text, placeholder+" ") })
	if !actor && !d.layout.isPassing(line) {
		return text
	}
	for _, key := range keysIn(text) {
		if argument := "{{" + key + "}}"; !slices.Contains(d.identities, argument) {
			return argument
		}
	}
	return ""
}
