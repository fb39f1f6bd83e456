package markdown

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const (
	// maxCredit is the length past which a text is an author's biography.
	maxCredit = 160
	// creditReach is how much text may lie between an article's title and its byline or date.
	creditReach = 1200
)

var creditClass = regexp.MustCompile(`(?i)byline|dateline|author|timestamp|publish|(^|[^a-z]|pub|post|entry)date($|[^a-z])|posted`)

// credits returns the byline and the dates that stand near the title, which readability takes for clutter.
func credits(root *html.Node, title string) []string {
	type credit struct {
		text string
		at   int
	}
	var found []credit
	at, titleAt, exact := 0, -1, false
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		switch {
		case n.Type == html.TextNode:
			at += len(strings.TrimSpace(n.Data))
		case is(n, "head", "nav", "aside"):
			return
		case is(n, "h1", "h2") && !exact:
			heading := words(n)
			if exact = heading != "" && strings.Contains(title, heading) && 2*len(heading) > len(title); exact || titleAt < 0 && is(n, "h1") {
				titleAt = at
			}
		case isCredit(n):
			if text := spacedWords(n, maxCredit); text != "" && first(n, "h1") == nil {
				found = append(found, credit{text, at})
				at += len(text)
				return
			}
		}
		for child := range n.ChildNodes() {
			visit(child)
		}
	}
	visit(root)
	var near []string
	for _, c := range found {
		if c.at >= titleAt-maxCredit && c.at <= titleAt+creditReach && len(near) < 4 && !slices.Contains(near, c.text) {
			near = append(near, c.text)
		}
	}
	return near
}

func isCredit(n *html.Node) bool {
	return is(n, "time", "address") || n.Type == html.ElementNode &&
		creditClass.MatchString(attr(n, "class")+" "+attr(n, "id")+" "+attr(n, "rel")+" "+attr(n, "itemprop"))
}

// spacedWords is the text of n with its parts kept apart, or "" if that is longer than limit.
func spacedWords(n *html.Node, limit int) string {
	var parts []string
	for inner := range n.Descendants() {
		if inner.Type != html.TextNode {
			continue
		}
		for word := range strings.FieldsSeq(inner.Data) {
			if limit -= len(word) + 1; limit < 0 {
				return ""
			}
			parts = append(parts, word)
		}
	}
	return strings.ReplaceAll(strings.Join(parts, " "), " ,", ",")
}

// addCredits puts those credits that an article has lost below its title.
func addCredits(body *html.Node, credits []string) {
	unspaced := func(s string) string { return strings.ReplaceAll(s, " ", "") }
	kept := unspaced(words(body))
	kept = kept[:min(len(kept), 2*creditReach)]
	lost := slices.DeleteFunc(credits, func(credit string) bool { return strings.Contains(kept, unspaced(credit)) })
	if len(lost) == 0 {
		return
	}
	line := element("p", text(strings.Join(lost, " · ")))
	if title := first(body, "h1"); title != nil {
		title.Parent.InsertBefore(line, title.NextSibling)
	} else {
		body.InsertBefore(line, body.FirstChild)
	}
}
