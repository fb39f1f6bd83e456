package markdown

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func is(n *html.Node, tags ...string) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

func isHeading(n *html.Node) bool { return is(n, "h1", "h2", "h3", "h4", "h5", "h6") }

// first returns the first HTML element below root that has one of the tags, or nil.
func first(root *html.Node, tags ...string) *html.Node {
	for n := range root.Descendants() {
		if n.Namespace == "" && is(n, tags...) {
			return n
		}
	}
	return nil
}

func lookup(n *html.Node, name string) (value string, ok bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, name string) string {
	value, _ := lookup(n, name)
	return value
}

func unset(n *html.Node, names ...string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return slices.Contains(names, a.Key) })
}

func set(n *html.Node, name, value string) {
	unset(n, name)
	n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
}

func rename(n *html.Node, tag string) { n.Data, n.DataAtom = tag, atom.Lookup([]byte(tag)) }

func text(data string) *html.Node { return &html.Node{Type: html.TextNode, Data: data} }

func element(tag string, child *html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode}
	rename(n, tag)
	n.AppendChild(child)
	return n
}

// words is the text of n, which may be nil, on one line.
func words(n *html.Node) string {
	if n == nil {
		return ""
	}
	var b strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			b.WriteString(inner.Data)
		}
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// onlyChild returns the one node that n holds, white space aside, or nil.
func onlyChild(n *html.Node) (only *html.Node) {
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && strings.TrimSpace(child.Data) == "" {
			continue
		}
		if only != nil {
			return nil
		}
		only = child
	}
	return only
}

// unwrap puts n's children in its place.
func unwrap(n *html.Node) {
	for child := n.FirstChild; child != nil; child = n.FirstChild {
		n.RemoveChild(child)
		n.Parent.InsertBefore(child, n)
	}
	n.Parent.RemoveChild(n)
}
