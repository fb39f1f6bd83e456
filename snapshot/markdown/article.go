package markdown

import (
	"regexp"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
)

// articleOf finds the main content, and leaves root as it is.
func articleOf(root *html.Node) (_ readability.Article, ok bool) {
	parser := readability.NewParser()
	parser.KeepClasses = true // they name a code block's language
	if !parser.CheckDocument(root) {
		return readability.Article{}, false
	}
	article, err := parser.ParseDocument(root, nil)
	if err != nil || article.Node == nil {
		return article, false
	}
	article.Node = article.Node.Parent // which holds all of the article's parts
	// A list or a table with a paragraph of small print is no article, and that paragraph is not its content.
	length := prose(article.Node)
	return article, length > 2000 || length*5 >= prose(root)
}

// affordable reports whether readability would end within seconds. It cannot be
// cancelled, and it reads each node again for every element around it.
func affordable(root *html.Node) bool {
	const most = 4_000_000
	work := 0
	var visit func(n *html.Node, depth int)
	visit = func(n *html.Node, depth int) {
		work += depth * (1 + len(n.Data)/32)
		for child := range n.ChildNodes() {
			visit(child, depth+1)
		}
	}
	visit(root, 0)
	return work <= most
}

// prose is the length of the text in n that is not a link's.
func prose(n *html.Node) (length int) {
	if n.Type == html.TextNode {
		return len(strings.TrimSpace(n.Data))
	}
	if !is(n, "a", "head", "nav", "footer", "aside") {
		for child := range n.ChildNodes() {
			length += prose(child)
		}
	}
	return length
}

var (
	sideBoxClass = regexp.MustCompile(`(?i)(info|fact)-?box|sidebar`)
	floatStyle   = regexp.MustCompile(`(?i)float\s*:\s*(left|right)`)
)

// leadFirst moves the boxes that stand beside an article's opening paragraphs to the end of
// those. In the markup they come first, and would use up the budget of a first reply.
func leadFirst(parent *html.Node) {
	var boxes []*html.Node
	var end *html.Node
	hasLead := false
	for n := range parent.ChildNodes() {
		if hasLead && (isHeading(n) || isHeading(firstElement(n))) {
			end = n
			break
		}
		switch {
		case isLead(n):
			hasLead = true
		case isHeading(n) && !is(n, "h1"):
			return // a section's box belongs where it is
		case hasLead:
		case isSideBox(n):
			boxes = append(boxes, n)
		default:
			leadFirst(n)
		}
	}
	if hasLead {
		for _, box := range boxes {
			parent.RemoveChild(box)
			parent.InsertBefore(box, end)
		}
	}
}

// isLead tells a paragraph of prose from a date, a byline or a place's coordinates.
func isLead(n *html.Node) bool { return is(n, "p") && len(words(n)) >= 80 }

// isSideBox recognises a table of facts that the text flows around.
func isSideBox(n *html.Node) bool {
	return is(n, "table") &&
		(sideBoxClass.MatchString(attr(n, "class")) || floatStyle.MatchString(attr(n, "style")) || attr(n, "align") == "right")
}
