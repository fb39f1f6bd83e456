package markdown

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var (
	// The ways in which Prism, highlight.js, GitHub, Sphinx, MediaWiki, MDN and Pandoc name a language.
	languageClass = regexp.MustCompile(`(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|mw-highlight-lang-|brush:\s*|sourceCode\s+)([\w+#.-]+)`)
	languageName  = regexp.MustCompile(`^[\w+#.-]{1,30}$`)
)

// flattenCode leaves a block its text and its language. A highlighter's spans have
// classes such as "comment", which readability removes.
func flattenCode(pre *html.Node) {
	var b strings.Builder
	endLine := func() {
		if b.Len() > 0 && !strings.HasSuffix(b.String(), "\n") {
			b.WriteByte('\n')
		}
	}
	var visit func(*html.Node)
	visit = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			switch {
			case n.Type == html.TextNode:
				b.WriteString(n.Data)
			case is(n, "br"):
				b.WriteByte('\n')
			case is(n, "button"), isUnread(n), hasClass(n, "linenos"), hasClass(n, "line-number"):
			case is(n, "div", "p", "li", "tr"):
				endLine()
				visit(n)
				endLine()
			default:
				visit(n)
			}
		}
	}
	visit(pre)
	code := element("code", text(b.String()))
	if language := languageOf(pre); language != "" {
		set(code, "class", "language-"+language)
	}
	for pre.FirstChild != nil {
		pre.RemoveChild(pre.FirstChild)
	}
	pre.Attr = nil
	pre.AppendChild(code)
}

func languageOf(pre *html.Node) string {
	for _, n := range []*html.Node{first(pre, "code"), pre, pre.Parent, pre.Parent.Parent} {
		if n == nil || is(n, "body", "html") {
			continue
		}
		name := cmp.Or(attr(n, "data-language"), attr(n, "data-lang"))
		if match := languageClass.FindStringSubmatch(attr(n, "class")); match != nil {
			name = match[1]
		}
		if languageName.MatchString(name) && name != "default" && name != "none" {
			return name
		}
	}
	return ""
}
