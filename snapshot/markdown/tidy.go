package markdown

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var hidingStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)

// tidy removes what nobody reads, makes links absolute, and takes away the markup
// for which readability would mistake a part of an article for clutter.
func tidy(ctx context.Context, root *html.Node, base *url.URL) {
	if tag := first(root, "base"); tag != nil {
		if stated, err := base.Parse(strings.TrimSpace(attr(tag, "href"))); err == nil {
			base = stated
		}
	}
	tidyChildren(ctx, root, base)
	joinHeaders(root)
}

func tidyChildren(ctx context.Context, parent *html.Node, base *url.URL) {
	var next *html.Node
	for n := parent.FirstChild; n != nil; n = next {
		next = n.NextSibling
		switch {
		case n.Type == html.CommentNode, n.Type == html.ElementNode && isUnread(n):
			parent.RemoveChild(n)
		case is(n, "pre"):
			flattenCode(n)
		case n.Type == html.ElementNode:
			tidyChildren(ctx, n, base)
			if ctx.Err() != nil {
				return // an element may be read again for each one around it
			}
			tidyElement(n, base)
		}
	}
}

func isUnread(n *html.Node) bool {
	if is(n, "html", "body") {
		return false // hidden only until a script has run
	}
	if _, hidden := lookup(n, "hidden"); hidden && attr(n, "hidden") != "until-found" {
		return true
	}
	if is(n, "template") {
		return attr(n, "shadowrootmode") == ""
	}
	return is(n, "script", "style", "svg", "select", "datalist", "annotation", "iframe") ||
		hasClass(n, "mw-editsection") || hidingStyle.MatchString(attr(n, "style"))
}

func tidyElement(n *html.Node, base *url.URL) {
	// Readability drops what is hidden from screen readers, as a whole page is behind a consent dialog.
	if attr(n, "aria-hidden") != "" && first(n, "p") != nil {
		unset(n, "aria-hidden")
	}
	switch {
	case is(n, "a"):
		tidyLink(n, base)
	case is(n, "img"):
		tidyImage(n, base)
	case is(n, "template"):
		rename(n, "div")
	case is(n, "sup") && beginsWithNumber(n):
		n.InsertBefore(text("^"), n.FirstChild) // or ten to the sixth reads as 106
	case is(n, "sub") && beginsWithNumber(n):
		n.InsertBefore(text("_"), n.FirstChild)
	case isGrid(n) && !is(n, "table"):
		gridToTable(n)
	case is(n, "button", "label"):
		n.AppendChild(text(" ")) // neighbours are apart on the screen, with no space in the markup
	case isHeading(n):
		n.Attr = nil // an id is made of the heading's words, which may be "comments" or "related"
	case is(n, "section") && isHeading(firstElement(n)) && attr(n, "class") == "" && is(n.Parent, "section"):
		unset(n, "id") // the same, as Sphinx writes it
	case is(n, "div"):
		// A wrapper is judged by its class and by how little prose it has.
		if only := onlyChild(n); isHeading(only) || is(only, "pre", "table") && attr(n, "role") == "" && !isMenu(only) {
			unwrap(n)
		}
	}
}

func firstElement(n *html.Node) *html.Node {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && child.FirstChild != nil {
			return child
		}
	}
	return nil
}

func beginsWithNumber(n *html.Node) bool {
	for n.FirstChild != nil {
		n = n.FirstChild
	}
	return n.Type == html.TextNode && strings.IndexAny(n.Data, "0123456789+-−") == 0
}

// isMenu reports whether most of n's text is links.
func isMenu(n *html.Node) bool { return prose(n)*2 < len(words(n)) }

func tidyLink(n *html.Node, base *url.URL) {
	href, isLink := lookup(n, "href")
	unset(n, "title")
	if strings.Contains(href, "#") && isPermalink(n) {
		n.Parent.RemoveChild(n)
	} else if href = absolute(href, base); !isLink || href == "" || isMarker(n, href, base) {
		unwrap(n)
	} else {
		set(n, "href", href)
	}
}

// isMarker recognises a link within the page that is a heading, or a footnote's mark. Its address tells a reader nothing.
func isMarker(n *html.Node, href string, base *url.URL) bool {
	page, _, hasFragment := strings.Cut(href, "#")
	own, _, _ := strings.Cut(base.String(), "#")
	return hasFragment && page == own && (isHeading(n.Parent) || is(n.Parent, "sup") || len(words(n)) <= 3)
}

// isPermalink recognises the sign beside a heading that links to it.
func isPermalink(n *html.Node) bool {
	return strings.Trim(words(n), "#¶§🔗\u200b") == "" && first(n, "img") == nil
}

func hasClass(n *html.Node, name string) bool {
	return strings.Contains(" "+attr(n, "class")+" ", " "+name+" ")
}

func tidyImage(n *html.Node, base *url.URL) {
	alt, described := lookup(n, "alt")
	src := cmp.Or(absolute(attr(n, "data-src"), base), absolute(attr(n, "src"), base))
	switch {
	case described && alt == "", attr(n, "width") == "1": // decoration, or a tracker
	case src == "":
		n.Parent.InsertBefore(text(alt), n)
	default:
		n.Attr = []html.Attribute{{Key: "src", Val: src}, {Key: "alt", Val: alt}}
		return
	}
	n.Parent.RemoveChild(n)
}

// absolute resolves an address. It is empty for one that leads nowhere outside the page.
func absolute(address string, base *url.URL) string {
	if address = strings.TrimSpace(address); address == "" {
		return ""
	}
	resolved, err := url.Parse(address)
	if err != nil {
		if strings.HasPrefix(address, "http") {
			return address // such as one with a bare %, which browsers take
		}
		return ""
	}
	if base.IsAbs() {
		resolved = base.ResolveReference(resolved)
	}
	switch resolved.Scheme {
	case "javascript", "data", "blob":
		return ""
	}
	return resolved.String()
}
