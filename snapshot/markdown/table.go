package markdown

import (
	"slices"
	"strconv"

	"golang.org/x/net/html"
)

// shapeTable fits a table to Markdown's, whose cells hold no blocks. A table that
// lays out a page, or whose grid would be mostly filler, becomes a block a row.
func shapeTable(n *html.Node) {
	var rows []*html.Node
	for child := range n.ChildNodes() {
		for row := range child.ChildNodes() {
			if is(row, "tr") {
				rows = append(rows, row)
			}
		}
	}
	cells, filled, widest := 0, 0, 0
	for i, row := range rows {
		width := 0
		for cell := range row.ChildNodes() {
			if is(cell, "td", "th") {
				across, down := clampSpan(cell, "colspan", 100), clampSpan(cell, "rowspan", len(rows)-i)
				cells, filled, width = cells+1, filled+across*down, width+across
			}
		}
		widest = max(widest, width)
	}
	isLayout := attr(n, "role") == "presentation" || widest < 2 || first(n, "table", "h1", "h2") != nil ||
		first(n, "th") == nil && first(n, "pre") != nil
	if isLayout || max(filled, widest*len(rows)) > 20*cells {
		dissolve(n, rows)
		return
	}
	for _, inner := range slices.Collect(n.Descendants()) {
		switch {
		case is(inner, "th") && inner.Parent != rows[0]:
			rename(inner, "td") // or the converter moves its row to the top, as the header
		case is(inner, "pre"):
			rename(inner, "span")
		case isHeading(inner), is(inner, "p", "div", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "hr", "br"):
			separator := " "
			if next := inner.NextSibling; is(inner, "li") && next != nil && (is(next, "li") || is(next.NextSibling, "li")) {
				separator = "; "
			}
			rename(inner, "span")
			inner.InsertBefore(text(" "), inner.FirstChild)
			inner.AppendChild(text(separator))
		}
	}
}

func clampSpan(cell *html.Node, name string, most int) int {
	span, _ := strconv.Atoi(attr(cell, name))
	if unset(cell, name); span <= 1 {
		return 1
	}
	span = min(span, most)
	set(cell, name, strconv.Itoa(span))
	return span
}

func dissolve(n *html.Node, rows []*html.Node) {
	rename(n, "div")
	for _, row := range rows {
		rename(row.Parent, "div")
		rename(row, "div")
		for cell := range row.ChildNodes() {
			if is(cell, "td", "th") {
				rename(cell, "span")
				cell.AppendChild(text(" "))
			}
		}
	}
}
